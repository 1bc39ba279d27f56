//go:build unix

// Command posteriordb samples one reference posterior with the defaults, and prints the draws and the CPU time as JSON.
// race.py runs it beside the peers.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"syscall"
	"time"

	"github.com/mcmc/mcmc/diagnostics"
	"github.com/mcmc/mcmc/internal/posteriordb"
	"github.com/mcmc/mcmc/sampler"
)

func main() {
	seed := flag.Uint64("seed", 1, "the random seed")
	flag.Parse()
	model, err := posteriordb.Load(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	before := cpuTime()
	result, err := sampler.Run(context.Background(), model, sampler.Options{Seed: *seed})
	used := cpuTime() - before
	if err != nil {
		log.Fatal(err)
	}
	if !result.Verdict.Converged {
		log.Print(result.Verdict.Warnings)
	}
	out := struct {
		Draws      map[string]diagnostics.Draws `json:"draws"`
		CPUSeconds float64                      `json:"cpu_seconds"`
	}{map[string]diagnostics.Draws{}, used.Seconds()}
	for i, name := range result.Names {
		out.Draws[name] = result.Draws[i]
	}
	if err := json.NewEncoder(os.Stdout).Encode(out); err != nil {
		log.Fatal(err)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
