package cli

import (
	"context"
	"errors"
	"os"

	"rlsweep/sweep"
)

type arrayCmd struct {
	Grid string `arg:"" default:"grid.yaml" help:"The grid file."`
	gridFlags
	arrayFlags
	Array string `short:"a" hidden:""`
}

func (c *arrayCmd) Run(ctx context.Context, a *app) error {
	if c.Array != "" {
		return badInput{errors.New("sbatch reads only the options before the script's name: sbatch --array=" + c.Array + " slurm/array.sh")}
	}
	plan, err := gridArgs{c.Grid, c.gridFlags}.load(a)
	if err != nil {
		return err
	}
	o := c.options(a)
	o.Command = os.Args[2:]
	return refusalIsBadInput(plan.RunBatch(ctx, o))
}

type taskCmd struct {
	Order string `arg:"" help:"The array's folder under state/slurm."`
}

func (c *taskCmd) Run(ctx context.Context, a *app) error {
	return refusalIsBadInput(sweep.RunTask(ctx, c.Order, a.catalog, sweep.RunOptions{Version: a.version, Log: a.stderr}))
}
