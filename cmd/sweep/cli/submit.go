package cli

import (
	"context"
	"errors"
	"os"

	"rlsweep/sweep"
)

type submitCmd struct {
	gridArgs
	arrayFlags
	Wait   bool     `help:"Show progress until the tasks have ended, and exit by what they finished."`
	DryRun bool     `help:"Print the sbatch command; write and submit nothing."`
	Sbatch []string `arg:"" optional:"" sep:"none" help:"After --, options for sbatch, like -- --time=2:00:00 --cpus-per-task=4."`
}

type arrayFlags struct {
	runFlags
	Tasks    int `placeholder:"N" help:"How many tasks share the jobs (default: by the jobs' estimated cost)."`
	Throttle int `placeholder:"N" help:"The most tasks that run at once."`
}

// Validate is called by kong.
func (f arrayFlags) Validate() error {
	if f.Tasks < 0 || f.Throttle < 0 {
		return errors.New("--tasks and --throttle take a number of tasks, like --tasks 20")
	}
	return f.runFlags.Validate()
}

func (f arrayFlags) options(a *app) sweep.SubmitOptions {
	return sweep.SubmitOptions{
		RunOptions: sweep.RunOptions{
			Workers: f.Workers, Shard: f.Shard, RetryFailed: f.RetryFailed,
			Version: a.version, Out: a.stdout, Log: a.stderr,
		},
		Tasks: f.Tasks, Throttle: f.Throttle,
	}
}

func (c *submitCmd) Run(ctx context.Context, a *app) error {
	plan, err := c.load(a)
	if err != nil {
		return err
	}
	o := c.options(a)
	o.Sbatch, o.Wait, o.DryRun, o.Command = c.Sbatch, c.Wait, c.DryRun, os.Args
	return refusalIsBadInput(plan.Submit(ctx, o))
}

func refusalIsBadInput(err error) error {
	if errors.Is(err, sweep.ErrRefused) {
		return badInput{err}
	}
	return err
}
