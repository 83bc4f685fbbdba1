package runner

import (
	"context"
	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/snapshot"
	"rlsweep/sweep/internal/trainer"
)

// training is whatever makes a job's rows.
type training interface {
	// exclusive reports whether two attempts at once would mix their files.
	exclusive() bool
	train(context.Context, *attempt) (rl.Result, error)
	// tidy removes what was kept for another attempt, once the job's outcome is stored.
	tidy(*attempt)
}

func newTraining(setup plan.Setup) training {
	if setup.Trainer != nil {
		return byProgram(setup)
	}
	return byAgent(setup)
}

// byAgent is the training of a built-in agent, in this process.
type byAgent plan.Setup

func (byAgent) exclusive() bool { return false }

func (t byAgent) train(ctx context.Context, a *attempt) (rl.Result, error) {
	session, job, outputs := t.Session, a.job, a.outputs()
	session.Seed, session.CheckpointEvery = job.Seed, outputs.CheckpointEvery
	session.EvalEpisodes, session.EvalEvery, session.EvalEverySteps = outputs.EvalEpisodes, outputs.EvalEvery, outputs.EvalEverySteps
	session.Checkpoint = func(afterEpisodes int, arrays []rl.Array) error {
		return keep(job, func() error { return a.folder.Checkpoints().Save(Stored(job), afterEpisodes, arrays) })
	}
	session.Env = a.spreadOut(ctx, job.Config, session)
	session.Env = a.bound(session)
	return t.snapshots(a).Train(ctx, session)
}

func (t byAgent) tidy(a *attempt) { t.snapshots(a).Finish(int(a.steps.Load())) }

func (t byAgent) snapshots(a *attempt) snapshot.Job {
	return snapshot.Job{Job: Stored(a.job), Saving: a.job.Config.Saving, Lineage: results.JobID(t.Lineage, a.job.Seed), Folder: a.folder, Run: a}
}

// byProgram is the training of the user's own program.
type byProgram plan.Setup

func (t byProgram) exclusive() bool { return t.Trainer.HasDir(t.Request) }

func (t byProgram) train(ctx context.Context, a *attempt) (rl.Result, error) {
	job := trainer.Job{Request: t.Request, Folder: a.folder, Attempt: a}
	job.JobID, job.Seed = a.job.ID, a.job.Seed
	result, err := t.Trainer.Run(ctx, job)
	if env := t.Session.Env; env != nil {
		result.Env = env.Spec() // for its threshold of success
	}
	return result, err
}

func (byProgram) tidy(a *attempt) { trainer.Finish(a.folder, a.job.ID) }
