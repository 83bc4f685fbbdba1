package cli

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"rlsweep/rl/rltest"
	"rlsweep/sweep"
)

// TestMain puts a "sweep" with the toy agents on the PATH, for scripts and for
// tests that start it.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"sweep": func() {
			catalog := sweep.Builtin()
			catalog.Agents, catalog.Envs = append(catalog.Agents, rltest.Agents()...), append(catalog.Envs, rltest.Envs()...)
			os.Exit(Main(catalog))
		},
	})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/scripts") }

// runScripts plays each .txtar scenario in dir.
func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir:  dir,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command "exits STATUS PROGRAM ARGS...".
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGS...")
	}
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
