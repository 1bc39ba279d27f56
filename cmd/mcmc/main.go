// Command mcmc does Bayesian inference: it samples a model, integrates it
// exactly, checks the one against the other, and reports what it found.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcmc/mcmc/internal/format"
	"github.com/mcmc/mcmc/models"
	"github.com/mcmc/mcmc/models/bugs"
	"github.com/mcmc/mcmc/models/profile"
	"github.com/mcmc/mcmc/models/spline"
)

const version = "0.1.0"

// families is the one list of the built-in models.
func families() []models.Family {
	return []models.Family{
		profile.Family(),
		spline.Family(),
		bugs.Family(),
	}
}

// The exit statuses.
const (
	exitDone = iota
	exitFailure
	exitUsage
	exitUntrusted
)

// errUntrusted ends a command that has already printed its result, and why not to trust it.
var errUntrusted = errors.New("finished, but not to be trusted")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one kills at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "mcmc",
		Short: "Bayesian inference by sampling, checked against exact quadrature",
		Long: `Bayesian inference by sampling, checked against exact quadrature.

Exit status: 0 done, 1 bad input or failure, 2 bad usage, 3 finished but not to be trusted.`,
		Example:       "  mcmc run profile --chains 4",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			return unknown(cmd, "command", args[0])
		},
	}
	root.AddCommand(runCommand(), gridCommand(), checkCommand(), compareCommand(), simulateCommand(), summaryCommand(), reportCommand(), templateCommand())
	root.SetFlagErrorFunc(badFlag)
	return root
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(nameFamily(args))
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	switch _, isUsage := errors.AsType[models.UsageError](err); {
	case err == nil:
		return exitDone
	case errors.Is(err, errUntrusted):
		return exitUntrusted
	case isUsage:
		fmt.Fprintf(stderr, "mcmc: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		return exitUsage
	}
	for line := range strings.SplitSeq(strings.Replace(err.Error(), context.Canceled.Error(), "interrupted", 1), "\n") {
		fmt.Fprintln(stderr, "mcmc:", format.Plain(line))
	}
	return exitFailure
}
