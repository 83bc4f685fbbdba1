package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"

	"rlsweep/results"
	"rlsweep/results/export"
	"rlsweep/sweep/remote"
)

// PolicyOptions say whose policy [ExportPolicy] writes, and where.
type PolicyOptions struct {
	Job   string // as for [rank.FindJob]
	To    string // the folder
	Trust bool   // as for [Replay]; it matters only if the checkpoint does not describe its environment
	Log   io.Writer
}

// ExportPolicy writes a job's latest checkpoint with a Python player for it, and returns the job.
func ExportPolicy(ctx context.Context, catalog Catalog, folder *results.Folder, o PolicyOptions) (results.Job, error) {
	job, arrays, err := loadCheckpoint(ctx, folder, ReplayOptions{Job: o.Job, Log: o.Log})
	if err != nil {
		return job, err
	}
	if !export.HasPlayer(job.Agent) {
		return job, results.BadRequest("only the built-in agents have a Python player, and job %s is of %s; --checkpoints exports its arrays", job.ID, job.Agent)
	}
	env := folder.Checkpoints().Env(job.ID)
	if env == "" {
		if env, err = describeEnv(ctx, catalog, job, o.Trust); err != nil {
			return job, err
		}
	}
	return job, export.Policy(folder, export.Checkpoint{Job: job, Arrays: arrays, Env: env}, o.To)
}

// describeEnv opens a job's environment only if nothing else tells its spec.
func describeEnv(ctx context.Context, catalog Catalog, job results.Job, trusted bool) (_ string, err error) {
	setup, err := restore(catalog, job)
	if err != nil {
		return "", err
	}
	settings := setup.Session.Env
	if !remote.IsProgram(settings) && settings.Spec().ObservationSize > 0 {
		return results.DescribeEnv(settings.Spec()), nil
	}
	if err := checkTrust(job, settings, trusted); err != nil {
		return "", err
	}
	env, err := settings.Open(setup.Launch.Apply(ctx), setup.Session.MaxSteps)
	if err != nil {
		return "", fmt.Errorf("asking job %s's environment for its actions: %w", job.ID, err)
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	return results.DescribeEnv(env.Spec()), nil
}
