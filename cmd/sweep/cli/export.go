package cli

import (
	"context"
	"fmt"

	"rlsweep/results"
	"rlsweep/results/export"
	"rlsweep/sweep"
)

type exportCmd struct {
	folderArg
	To          string `required:"" placeholder:"FILE" help:"The file to write: .parquet or .csv, or .npz for checkpoints; or a folder for a policy."`
	Evals       bool   `xor:"what" help:"Export the evaluation episodes in place of the training ones."`
	Checkpoints string `xor:"what" placeholder:"JOB" help:"Gather this job's checkpoints: a job's or config's id, or \"best\"."`
	Policy      string `xor:"what" placeholder:"JOB" help:"Write this job's policy as policy.py and params.npz, which need only NumPy."`
	Trust       bool   `help:"With --policy: start the job's environment if its checkpoint does not describe it."`
}

func (c *exportCmd) Run(ctx context.Context, a *app) (err error) {
	folder, count, unit := c.open(a), 0, "rows"
	if c.Policy != "" {
		return c.exportPolicy(ctx, a, folder)
	}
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

func (c *exportCmd) exportPolicy(ctx context.Context, a *app, folder *results.Folder) error {
	options := sweep.PolicyOptions{Job: findBest(ctx, a, folder, c.Policy), To: c.To, Trust: c.Trust, Log: a.stderr}
	job, err := sweep.ExportPolicy(ctx, a.catalog, folder, options)
	if err != nil {
		return blameRequest(err)
	}
	fmt.Fprintf(a.stdout, "Wrote policy.py and params.npz in %s (job %s: %s on %s, seed %d)\n", c.To, job.ID, job.Agent, job.Env, job.Seed)
	return nil
}
