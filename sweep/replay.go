package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"rlsweep/physics"
	"rlsweep/physics/film"
	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/words"
	"rlsweep/rl"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
)

// ReplayOptions say which checkpoint [Replay] plays, and how.
type ReplayOptions struct {
	Job      string // as for [rank.FindJob]
	After    int    // the checkpoint saved after so many episodes; 0 for the latest
	Episodes int
	GIF      string // default: replay-<job_id>.gif in the run folder
	Trust    bool   // run the programs and modules that the job names

	Out, Log io.Writer // for the returns, and for remarks
}

// Replay plays a checkpoint greedily on its job's evaluation episodes, prints
// their returns, and draws them if the environment can be drawn.
func Replay(ctx context.Context, catalog Catalog, folder *results.Folder, o ReplayOptions) error {
	job, arrays, err := loadCheckpoint(ctx, folder, o)
	if err != nil {
		return err
	}
	setup, err := restore(catalog, job)
	if err != nil {
		return err
	}
	if err := checkTrust(job, setup.Session.Env, o.Trust); err != nil {
		return err
	}
	if setup.AgentRevision != job.AgentRevision || setup.EnvRevision != job.EnvRevision {
		fmt.Fprintf(o.Log, "warning: %s or %s has changed since this job ran, so returns may differ\n", job.Agent, job.Env)
	}
	warnOfEdits(o.Log, folder, job)
	setup.Session.Seed = job.Seed
	var recording film.Film
	episodes, err := playCheckpoint(setup.Launch.Apply(ctx), setup.Session, arrays, o, &recording)
	if err != nil {
		return fmt.Errorf("replaying job %s: %w", job.ID, err)
	}
	printReturns(o.Out, job, episodes)

	if recording.Empty() {
		fmt.Fprintf(o.Log, "%s cannot be drawn, so there is no GIF\n", job.Env)
		return nil
	}
	if recording.Cut {
		fmt.Fprintln(o.Log, "the GIF stops after two minutes")
	}
	path := cmp.Or(o.GIF, filepath.Join(folder.Dir(), "replay-"+job.ID+".gif"))
	if err := folder.WriteFile(path, recording.Encode); err != nil {
		return err
	}
	_, err = fmt.Fprintln(o.Out, "Wrote", path)
	return err
}

func restore(catalog Catalog, job results.Job) (plan.Setup, error) {
	setup, err := plan.Catalog(catalog).Restore(job.Params)
	if err != nil {
		return setup, fmt.Errorf("this program cannot rebuild job %s; use the one that ran it: %w", job.ID, err)
	}
	return setup, nil
}

func loadCheckpoint(ctx context.Context, folder *results.Folder, o ReplayOptions) (results.Job, []rl.Array, error) {
	jobID, saved, err := rank.FindCheckpoints(ctx, folder, o.Job)
	if err != nil {
		return results.Job{}, nil, err
	}
	checkpoints, after := folder.Checkpoints(), cmp.Or(o.After, saved[len(saved)-1])
	if !slices.Contains(saved, after) {
		return results.Job{}, nil, results.BadRequest("job %s has no checkpoint after %d episodes; %s holds those that checkpoint_every asked for",
			jobID, after, checkpoints.Place(jobID))
	}
	if o.After == 0 && after != results.LastCheckpoint {
		fmt.Fprintf(o.Log, "warning: job %s has no checkpoint of its end, so this is the one after %s; running its grid with checkpoint: true adds that\n",
			jobID, words.Counted(after, "episode"))
	}
	job, arrays, err := checkpoints.Read(jobID, after)
	return job, arrays, folder.Unreadable(checkpoints.Path(jobID, after), err)
}

func playCheckpoint(ctx context.Context, s rl.Session, arrays []rl.Array, o ReplayOptions, recording *film.Film) (_ []rl.Episode, err error) {
	env, err := s.Env.Open(ctx, s.MaxSteps)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	env = physics.Limit(recording.Record(env), s.MaxSteps)

	job := rl.Job{Env: env.Spec(), Seed: s.Seed, Episodes: s.Episodes, TotalSteps: s.TotalSteps}
	if err := s.Agent.Check(job.Env); err != nil {
		return nil, err
	}
	agent := s.Agent.New(job)
	if err := rl.Restore(agent, env, arrays); err != nil {
		return nil, err
	}
	if job.Env.MaxSteps > 0 {
		return rl.Evaluate(ctx, job, env, agent, o.Episodes)
	}
	fmt.Fprintf(o.Log, "warning: the job has no max_steps and %s has no step limit, so episodes are truncated after %d steps\n", job.Env.Name, runner.GreedySteps)
	return rl.Evaluate(ctx, job, physics.Limit(env, runner.GreedySteps), agent, o.Episodes)
}

func printReturns(w io.Writer, job results.Job, episodes []rl.Episode) {
	fmt.Fprintf(w, "Job %s: %s on %s, config %s, seed %d\n", job.ID, job.Agent, job.Env, job.ConfigID, job.Seed)
	fmt.Fprintln(w, "episode    env_seed   steps     return")
	var sum float64
	for _, e := range episodes {
		fmt.Fprintf(w, "%7d  %10d  %6d  %9.2f\n", e.Index, e.EnvSeed, e.Steps, e.Return)
		sum += e.Return
	}
	fmt.Fprintf(w, "%7s  %29.2f\n", "mean", sum/float64(len(episodes)))
}
