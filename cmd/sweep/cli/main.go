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

	Run   runCmd   `cmd:"" help:"Run the jobs of a grid that are not done."`
	Plan  planCmd  `cmd:"" help:"Show a grid's configs and jobs, and what is done; run nothing."`
	Debug debugCmd `cmd:"" help:"Run one job in the foreground, where breakpoint() works; store nothing."`
	List  listCmd  `cmd:"" help:"List the agents and environments, or the parameters of one."`

	Init   initCmd   `cmd:"" help:"Write a starter grid."`
	Submit submitCmd `cmd:"" help:"Run the jobs of a grid that are not done, as a Slurm array."`
	Status statusCmd `cmd:"" help:"Show which jobs are done, failed, running, queued or pending."`
	Array  arrayCmd  `cmd:"" hidden:"" help:"What slurm/array.sh calls."`
	Task   taskCmd   `cmd:"" hidden:"" help:"What each task of a Slurm array calls."`

	Watch watchCmd `cmd:"" help:"Show a sweep live: running jobs, the leaders so far, and an ETA."`
	Logs  logsCmd  `cmd:"" help:"Print what a job's programs printed, over all its attempts."`
	About aboutCmd `cmd:"" help:"Tell what made a run folder's rows: versions, commits, hosts, dates and CPU time."`

	Best    bestCmd    `cmd:"" help:"Rank a run folder's configs over their seeds."`
	Report  reportCmd  `cmd:"" help:"Write a run folder's ranking and figures as one HTML page."`
	Compare compareCmd `cmd:"" help:"Set labels side by side over environments: aggregates, a LaTeX table and figures."`
	Export  exportCmd  `cmd:"" help:"Write a run folder as one flat table, or a job's checkpoints as one archive."`
	Pack    packCmd    `cmd:"" help:"Merge, filter and compact run folders into a new one."`
	Restore restoreCmd `cmd:"" help:"Write out the grids and the code that a run folder's jobs ran."`
	Replay  replayCmd  `cmd:"" help:"Play a checkpoint, print its returns and draw a GIF."`

	ServeEnv serveEnvCmd `cmd:"" help:"Play a built-in environment for another program, as JSON lines on stdin and stdout."`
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
