package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// These are the rules of docs/architecture.md. They hold for all that a package links, however indirectly.
func TestPackagesKeepApart(t *testing.T) {
	const (
		module   = "github.com/mcmc/mcmc/"
		builtIn  = "mcmc/models/."
		frontEnd = "plot|table|excelize|cobra|pflag|mpb"
	)
	for name, forbidden := range map[string]string{
		"models":          builtIn + "|mcmc/(sampler|gridref|diagnostics)|" + frontEnd,
		"diagnostics":     "mcmc/(models|sampler|gridref)|" + frontEnd,
		"sampler":         builtIn + "|mcmc/gridref|" + frontEnd,
		"gridref":         builtIn + "|mcmc/sampler|" + frontEnd,
		"internal/job":    builtIn + "|cobra|pflag",
		"internal/report": builtIn + "|mcmc/(sampler|gridref)",
	} {
		linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+name).Output()
		if err != nil || !strings.Contains(string(linked), module+name) {
			t.Fatalf("cannot list what %s links: %v", name, err)
		}
		if found := regexp.MustCompile(".*("+forbidden+").*").FindAllString(string(linked), -1); found != nil {
			t.Errorf("%s links %q", name, found)
		}
	}
}
