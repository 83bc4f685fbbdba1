// Package cli is the sweep command line. A program of your own gets the whole
// tool, with its own agents and environments added, by calling [Main].
//
// Each command is a struct in a file of its name. Kong fills its fields from the flags
// and calls its Run method, which calls package sweep or results and prints what comes
// back. An error that is marked as badInput gives exit status 2, and any other 1.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"rlsweep/sweep"
)

const (
	exitFailed   = 1
	exitBadInput = 2
	exitSignal   = 128 // plus the signal's number
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Grid    gridCommands    `embed:""`
	Slurm   slurmCommands   `embed:""`
	Follow  followCommands  `embed:""`
	Results resultsCommands `embed:""`
	Serve   serveCommands   `embed:""`
}

// app is what a command's Run method is given, beside a context that a signal
// ends. Results go to stdout; progress and logs go to stderr.
type app struct {
	catalog        sweep.Catalog
	version        string
	stdin          io.Reader
	stdout, stderr io.Writer
}

// badInput marks an error as the user's to put right, found before anything ran.
type badInput struct{ error }

func (b badInput) Unwrap() error { return b.error }

// Main runs the command in os.Args and returns the exit status: 0 if all went
// well, 1 after a failure, 2 for bad input, and 128+n if signal n stopped it.
func Main(catalog sweep.Catalog) int {
	a := &app{catalog: catalog, version: programVersion(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	ctx, release := untilSignal()
	defer release()

	err := a.execute(ctx, os.Args[1:])
	if err == nil {
		return 0
	}
	if stop, ok := errors.AsType[stoppedBy](context.Cause(ctx)); ok {
		fmt.Fprintln(a.stderr, "sweep:", stop)
		return exitSignal + int(stop)
	}
	fmt.Fprintln(a.stderr, "sweep:", err)
	if _, ok := errors.AsType[badInput](err); ok {
		return exitBadInput
	}
	return exitFailed
}

func (a *app) execute(ctx context.Context, args []string) error {
	parser := kong.Must(&commands{},
		kong.Name("sweep"),
		kong.Description("Train reinforcement-learning agents over a grid of parameters and seeds."),
		kong.Vars{"version": "sweep " + a.version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(a),
	)
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help" || args[0] == "version": // as git and go take them
		args = append(args[1:], "--"+args[0])
	}
	command, err := parser.Parse(args)
	if err != nil {
		return badInput{fmt.Errorf("%w; see sweep --help", err)}
	}
	return command.Run()
}
