package cli

import (
	"context"

	"rlsweep/sweep"
)

type debugCmd struct {
	gridArgs
	Job   string `arg:"" optional:"" help:"A job's id, a config's id (for its first seed), or the start of either (default: the first job)."`
	Print bool   `help:"Print the shell line that would run it, and run nothing."`
}

func (c *debugCmd) Run(ctx context.Context, a *app) error {
	plan, err := c.load(a)
	if err != nil {
		return err
	}
	return blameRequest(refusalIsBadInput(plan.Debug(ctx, sweep.DebugOptions{Job: c.Job, Print: c.Print, In: a.stdin, Out: a.stdout, Log: a.stderr})))
}
