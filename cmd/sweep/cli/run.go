package cli

import (
	"context"
	"errors"

	"rlsweep/sweep"
)

type runCmd struct {
	gridArgs
	runFlags
}

type runFlags struct {
	Workers     int         `short:"j" placeholder:"N" help:"Jobs at once (default: the CPUs that this process was given)."`
	Shard       sweep.Shard `placeholder:"I/N" help:"Run only share I of N, counting from 0."`
	RetryFailed bool        `help:"Also run the jobs that diverged."`
}

// Validate is called by kong.
func (f runFlags) Validate() error {
	if f.Workers < 0 {
		return errors.New("-j takes how many jobs run at once, like -j 4")
	}
	return nil
}

func (c *runCmd) Run(ctx context.Context, a *app) error {
	plan, err := c.load(a)
	if err != nil {
		return err
	}
	return refusalIsBadInput(plan.Run(ctx, sweep.RunOptions{
		Workers: c.Workers, Shard: c.Shard, RetryFailed: c.RetryFailed,
		Version: a.version, Out: a.stdout, Log: a.stderr,
	}))
}
