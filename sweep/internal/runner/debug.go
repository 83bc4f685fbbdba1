package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/rl"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"

	"gonum.org/v1/gonum/stat"
)

// Debug runs one job in the foreground, and prints what came of it. It stores no result.
func Debug(ctx context.Context, folder *results.Folder, job plan.Job, setup plan.Setup, terminal trainer.Terminal) error {
	r := &run{Options: Options{Findings: new(Findings), Log: terminal.Err}, folder: folder, memory: newBudget()}
	r.tracker = newTracker(folder.Dir(), []plan.Job{job}, r.Options)
	defer r.tracker.close()
	a, end := r.begin(ctx, job)
	defer end()
	pipe, err := leadIn(folder.Path("terminal"), terminal.In)
	if err != nil {
		return err
	}
	a.place, a.programs.Log, a.programs.Patient = &place{Share: plan.Share{CPUs: job.Config.Share.CPUs}, leave: func() {}}, terminal.Err, true
	fmt.Fprintln(terminal.Err, "Debugging", name(job))
	result, err := a.train(ctx, debugged{newTraining(setup), setup, terminal, pipe})
	if err != nil {
		return Blame(job, err)
	}
	var returns []float64
	steps := 0
	for e := range result.episodes {
		returns, steps = append(returns, e.Return), steps+e.Steps
	}
	recent := returns[max(0, len(returns)-recentEpisodes):]
	fmt.Fprintf(terminal.Err, "The job gave %s in %s, and %s. The mean return of the last %d is %.5g. Nothing was stored.\n",
		words.Counted(len(returns), "episode"), words.Counted(steps, "step"), words.Counted(len(result.Evaluations), "evaluation"), len(recent), stat.Mean(recent, nil))
	return nil
}

// leadIn makes a pipe that gives the terminal's input to whoever opens it, and takes none until then.
func leadIn(path string, terminal io.Reader) (string, error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return "", err
	}
	go func() {
		if pipe, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			_, _ = io.Copy(pipe, terminal) // until either side ends
			_ = pipe.Close()
		}
	}()
	return path, nil
}

// debugged is a training in the foreground.
type debugged struct {
	training
	setup    plan.Setup
	terminal trainer.Terminal
	pipe     string
}

func (d debugged) train(ctx context.Context, a *attempt) (trained, error) {
	a.programs.Defaults = append(a.programs.Defaults, child.DebugVariable+"="+d.pipe)
	if program, ok := d.training.(byProgram); ok {
		reported, err := program.Trainer.Debug(ctx, program.job(a), d.terminal)
		return trained{rl.Result{Evaluations: reported.Evaluations}, reported.Episodes}, err
	}
	// With no probe before it, the job is the first to meet a breakpoint.
	session := d.setup.Session
	session.Seed, session.EvalEpisodes = a.job.Seed, a.job.Config.Outputs.EvalEpisodes
	session.Env = a.bound(session)
	result, err := session.Run(ctx)
	return trained{result, slices.Values(result.Episodes)}, err
}
