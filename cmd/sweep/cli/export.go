package cli

import (
	"context"
	"fmt"
	"rlsweep/results/export"
)

type exportCmd struct {
	folderArg
	To          string `required:"" placeholder:"FILE" help:"The file to write: .parquet or .csv, or .npz for checkpoints."`
	Evals       bool   `xor:"what" help:"Export the evaluation episodes in place of the training ones."`
	Checkpoints string `xor:"what" placeholder:"JOB" help:"Gather this job's checkpoints: a job's or config's id, or \"best\"."`
}

func (c *exportCmd) Run(ctx context.Context, a *app) (err error) {
	folder, count, unit := c.open(a), 0, "rows"
	if c.Checkpoints != "" {
		unit = "frames"
		count, err = export.Checkpoints(ctx, folder, findBest(ctx, a, folder, c.Checkpoints), c.To)
	} else {
		count, err = export.Table(ctx, folder, export.Options{To: c.To, Evals: c.Evals})
	}
	if err != nil {
		return blameRequest(err)
	}
	fmt.Fprintf(a.stdout, "Wrote %s (%s: %d)\n", c.To, unit, count)
	return nil
}
