//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// longRun spends about as long in warm-up as after it, and takes several looks at its diagnostics.
var longRun = strings.Fields("run profile --sampler metropolis --warmup 20000 --thin 6 --max-draws 6000 --no-criteria")

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// goOn returns the command that starts a run in a folder, or resumes it.
func goOn(start []string, dir string, flags ...string) *exec.Cmd {
	args := slices.Concat(start, []string{"--out", dir})
	if exists(filepath.Join(dir, "manifest.json")) {
		args = []string{"run", "--resume", dir}
	}
	return exec.Command("mcmc", append(args, flags...)...)
}

func finishes(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != exitUntrusted {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func readIn(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func sameRun(t *testing.T, dir, whole string) {
	t.Helper()
	for _, name := range []string{"draws/chain-1.csv", "draws/chain-2.csv", "draws/chain-3.csv", "draws/chain-4.csv", "summary.json"} {
		if !bytes.Equal(readIn(t, dir, name), readIn(t, whole, name)) {
			t.Fatalf("%s differs from that of the unbroken run", name)
		}
	}
}

// stopped signals a command after a delay, and reports whether it was still running.
func stopped(t *testing.T, cmd *exec.Cmd, delay time.Duration, signal os.Signal) bool {
	t.Helper()
	var output bytes.Buffer
	cmd.Stderr = &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(delay, func() { _ = cmd.Process.Signal(signal) }).Stop()
	_ = cmd.Wait()
	status := cmd.ProcessState.ExitCode()
	if status == exitUsage || status == exitFailure && !strings.Contains(output.String(), "interrupted") {
		t.Fatalf("%s: %s", cmd, &output)
	}
	return status != exitDone && status != exitUntrusted
}

// The clock only chooses the moments: wherever they fall, the draws must be the same.
func TestFiftyKills(t *testing.T) {
	wanted := 50
	if testing.Short() {
		wanted = 8
	}
	whole, began := t.TempDir(), time.Now()
	finishes(t, goOn(longRun, whole))
	longest, rng := time.Since(began)/12, rand.New(rand.NewPCG(1, 2))
	stages := map[string]int{}
	for kills := 0; kills < wanted; {
		dir := t.TempDir()
		for kills < wanted && !exists(dir+"/summary.json") && stopped(t, goOn(longRun, dir, "--checkpoint-every", "2ms"), time.Duration(rng.Int64N(int64(longest))), os.Kill) {
			stage := "starting"
			for _, later := range []string{"checkpoints", "draws", "summary.json"} {
				if exists(filepath.Join(dir, later)) {
					stage = "with " + later
				}
			}
			stages[stage]++
			kills++
		}
		finishes(t, goOn(longRun, dir))
		sameRun(t, dir, whole)
	}
	t.Log("kills:", stages)
}

func TestInterruptLeavesFilesOfEqualLengthAndLosesNothing(t *testing.T) {
	start, dir, whole := strings.Fields("run profile --bases 1 --thin 20 --no-criteria --draws"), t.TempDir(), t.TempDir()
	cmd := goOn(append(start, "100000"), dir, "--checkpoint-every", "20ms")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for id, giveUp := 1, time.Now().Add(time.Minute); id <= 4 && time.Now().Before(giveUp); time.Sleep(2 * time.Millisecond) {
		if info, err := os.Stat(fmt.Sprintf("%s/draws/chain-%d.csv", dir, id)); err == nil && info.Size() > 1000 {
			id++
		}
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailure {
		t.Fatal(cmd.ProcessState)
	}

	lengths, longest := map[int]bool{}, 0
	for id := 1; id <= 4; id++ {
		text := readIn(t, dir, fmt.Sprintf("draws/chain-%d.csv", id))
		rows := bytes.Count(text, []byte("\n")) - bytes.Count(text, []byte("#")) - 1
		if lengths[rows] = true; rows == 0 || !bytes.Contains(text, fmt.Appendf(nil, "num_samples = %d ", 20*rows)) {
			t.Errorf("chain %d has %d rows, and does not say so", id, rows)
		}
		var saved struct{ Draws int }
		if err := json.Unmarshal(readIn(t, dir, fmt.Sprintf("checkpoints/chain-%d.json", id)), &saved); err != nil {
			t.Fatal(err)
		}
		longest = max(longest, saved.Draws)
	}
	if len(lengths) != 1 {
		t.Errorf("the chains have the lengths %v", lengths)
	}
	draws := fmt.Sprint(longest + 10)
	finishes(t, goOn(nil, dir, "--draws", draws))
	finishes(t, goOn(append(start, draws), whole))
	sameRun(t, dir, whole)
}

func TestRivalProcessesCannotCorruptAChain(t *testing.T) {
	start, dir, whole := strings.Fields("run profile --bases 1 --draws 1000 --thin 10 --no-criteria"), t.TempDir()+"/shared", t.TempDir()
	var rivals sync.WaitGroup
	for i := range 12 {
		rivals.Go(func() {
			cmd := exec.Command("mcmc", slices.Concat(start, []string{"--out", dir, "--checkpoint-every", "2ms", "--chain-id", fmt.Sprint(i%4 + 1)})...)
			if output, err := cmd.CombinedOutput(); err != nil && !bytes.Contains(output, []byte("another process is running chain")) {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	rivals.Wait()
	finishes(t, goOn(start, whole))
	sameRun(t, dir, whole)
}
