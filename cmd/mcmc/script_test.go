package main

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"mcmc": main}) }

// TestScripts runs the commands as a user would. A script finds the repository's
// testdata in $TESTDATA, and has the condition [shared] where $MCMC_SHARED is set.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			env.Setenv("MCMC_SHARED", os.Getenv("MCMC_SHARED"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Getenv("MCMC_SHARED") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "near": near, "json": jsonIs},
	})
}

// exits STATUS PROGRAM ARGS... runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// near FILE PATH VALUE TOLERANCE checks a number in a JSON file, which may be stdout.
func near(ts *testscript.TestScript, negated bool, args []string) {
	var numbers [3]float64
	for i, text := range []string{lookUp(ts, args[0], args[1]), args[2], args[3]} {
		var err error
		numbers[i], err = strconv.ParseFloat(text, 64)
		ts.Check(err)
	}
	if (math.Abs(numbers[0]-numbers[1]) <= numbers[2]) == negated {
		ts.Fatalf("%s is %g", args[1], numbers[0])
	}
}

// json FILE PATH TEXT checks a value in a JSON file against its text, without any quotes.
func jsonIs(ts *testscript.TestScript, negated bool, args []string) {
	if got := strings.Trim(lookUp(ts, args[0], args[1]), `"`); (got == args[2]) == negated {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

// lookUp follows a path such as parameters/0/mean.
func lookUp(ts *testscript.TestScript, file, path string) string {
	value := json.RawMessage(ts.ReadFile(file))
	for key := range strings.SplitSeq(path, "/") {
		var members map[string]json.RawMessage
		var elements []json.RawMessage
		if index, err := strconv.Atoi(key); err != nil {
			ts.Check(json.Unmarshal(value, &members))
			value = members[key]
		} else if ts.Check(json.Unmarshal(value, &elements)); index < len(elements) {
			value = elements[index]
		} else {
			value = nil
		}
		if value == nil {
			ts.Fatalf("%s has no %s", path, key)
		}
	}
	return string(value)
}
