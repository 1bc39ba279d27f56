package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(content)
	}
	return texts
}

// TestDocumentedCommands runs the mcmc commands in each page's sh blocks, in order, in a folder that holds a copy of docs.
func TestDocumentedCommands(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || testing.Short() {
		t.Skip("this needs bash, and is not short")
	}
	block, command := regexp.MustCompile("(?s)```sh\n(.*?)```"), regexp.MustCompile(`(?m)^(mcmc|cd docs)\b.*\n`)
	for path, text := range pages(t) {
		script := ""
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			script += strings.Join(command.FindAllString(strings.ReplaceAll(match[1], "go run ./cmd/mcmc", "mcmc"), -1), "")
		}
		if script == "" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			shell := exec.CommandContext(t.Context(), "bash", "-exc", script)
			shell.Dir = t.TempDir()
			if err := os.CopyFS(filepath.Join(shell.Dir, "docs"), os.DirFS("../../docs")); err != nil {
				t.Fatal(err)
			}
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output[max(0, len(output)-3000):])
			}
		})
	}
}

func TestLinksBetweenPages(t *testing.T) {
	link, texts := regexp.MustCompile(`\]\(([^)#:]*)(#[^)]*)?\)`), pages(t)
	for path, text := range texts {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			heading := regexp.MustCompile("(?im)^#+ " + strings.ReplaceAll(strings.TrimPrefix(match[2], "#"), "-", `\W+`) + "$")
			if _, err := os.Stat(target); err != nil || match[2] != "" && !heading.MatchString(texts[target]) {
				t.Errorf("%s has a broken link %s", path, match[0])
			}
		}
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	commands := []string{"", "summary", "report", "template"}
	for _, command := range []string{"run", "grid", "check", "compare", "simulate"} {
		commands = append(commands, command, command+" profile", command+" spline", command+" model.bug")
	}
	for _, command := range commands {
		var help strings.Builder
		if status := execute(t.Context(), append(strings.Fields(command), "--help"), &help, &help); status != 0 || !strings.Contains(help.String(), "Examples:\n  mcmc ") {
			t.Errorf("mcmc %s --help exits %d:\n%s", command, status, help.String())
		}
	}
}
