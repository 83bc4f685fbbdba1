package runner

import (
	"context"
	"iter"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/snapshot"
	"rlsweep/sweep/internal/trainer"
)

// training is whatever makes a job's rows.
type training interface {
	// exclusive names what no two attempts may have at once, lest they mix their files; or nothing.
	exclusive(plan.Job) string
	// words is the command of the user's that it runs, if any.
	words(plan.Job) []string
	train(context.Context, *attempt) (trained, error)
	// tidy removes what was kept for another attempt, once the job's outcome is stored.
	tidy(*attempt)
	// discard sees that no later attempt builds on this one.
	discard(*attempt)
}

// trained is a result whose episodes may be too many to hold.
type trained struct {
	rl.Result
	episodes iter.Seq[rl.Episode]
}

func newTraining(setup plan.Setup) training {
	if setup.Trainer != nil {
		return byProgram(setup)
	}
	return byAgent(setup)
}

// byAgent is the training of a built-in agent, in this process.
type byAgent plan.Setup

func (byAgent) exclusive(plan.Job) string { return "" }

func (byAgent) words(job plan.Job) []string { return job.Config.Users.Words }

func (t byAgent) train(ctx context.Context, a *attempt) (trained, error) {
	session, job, outputs := t.Session, a.job, a.outputs()
	session.Seed, session.CheckpointEvery = job.Seed, outputs.CheckpointEvery
	session.EvalEpisodes, session.EvalEvery, session.EvalEverySteps = outputs.EvalEpisodes, outputs.EvalEvery, outputs.EvalEverySteps
	session.Checkpoint = func(afterEpisodes int, arrays []rl.Array) error {
		return keep(job, func() error { return a.folder.Checkpoints().Save(Stored(job), afterEpisodes, arrays) })
	}
	session.Env = a.spreadOut(ctx, job.Config, session)
	session.Env = a.bound(session)
	result, err := t.snapshots(a).Train(ctx, session)
	return trained{result, slices.Values(result.Episodes)}, err
}

func (t byAgent) tidy(a *attempt) { t.snapshots(a).Finish(int(a.steps.Load())) }

func (t byAgent) discard(a *attempt) { t.tidy(a) }

func (t byAgent) snapshots(a *attempt) snapshot.Job {
	return snapshot.Job{Job: Stored(a.job), Saving: a.job.Config.Saving, Lineage: results.JobID(t.Lineage, a.job.Seed), Folder: a.folder, Run: a}
}

// byProgram is the training of the user's own program.
type byProgram plan.Setup

func (t byProgram) exclusive(job plan.Job) string {
	if !t.Trainer.HasDir(t.Request) {
		return ""
	}
	return results.JobID(t.Training, job.Seed)
}

func (t byProgram) request(job plan.Job) trainer.Request {
	request := t.Request
	request.JobID, request.Seed = job.ID, job.Seed
	return request
}

func (t byProgram) words(job plan.Job) []string { return t.Trainer.Words(t.request(job)) }

func (t byProgram) job(a *attempt) trainer.Job {
	const garbage = 2 // the heap grows to so many times what is live
	return trainer.Job{
		Request: t.request(a.job), Training: results.JobID(t.Training, a.job.Seed), Folder: a.folder, Attempt: a, Code: a.use,
		Starting: a.log.Announce, Afresh: a.afresh, MostBytes: int(min(a.memory.heap()/garbage, math.MaxInt64/2)),
	}
}

func (t byProgram) train(ctx context.Context, a *attempt) (trained, error) {
	reported, err := t.Trainer.Run(ctx, t.job(a))
	result := trained{rl.Result{Evaluations: reported.Evaluations}, reported.Episodes}
	if env := t.Session.Env; env != nil {
		result.Env = env.Spec() // for its threshold of success
	}
	return result, err
}

func (t byProgram) tidy(a *attempt) { t.Trainer.Finish(t.job(a)) }

func (t byProgram) discard(a *attempt) { trainer.Discard(t.job(a)) }
