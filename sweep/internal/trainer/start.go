package trainer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rlsweep/slurm"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// HasDir reports whether the program gets a folder, which all attempts at its job share.
func (s *Settings) HasDir(request Request) bool {
	return s.Resume || s.Read.Format != "" || s.asksFor(dirPlaceholder, request)
}

// command says how the program starts. cleanUp must follow its end.
func (s *Settings) command(job Job) (command child.Command, cleanUp func(), err error) {
	command = child.Command{Timeout: seconds(s.Timeout), TimeoutKey: timeoutKey, Grace: seconds(s.Grace), Chatty: true}
	cleanUp = func() {}
	if command.Args, err = s.arguments(job.Request); err != nil {
		return command, cleanUp, err
	}
	logged, err := filepath.Abs(job.record.files.Logged)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(logged), 0o777)); err != nil {
		return command, cleanUp, err
	}
	command.Env = []string{"SWEEP_WANDB_LOG=" + logged}
	if s.Read.Format == scriptlog.Wandb {
		command.Env = append(command.Env, "WANDB_MODE=disabled", "WANDB_ERROR_REPORTING=false", "SWEEP_WANDB_CONFIG="+argumentText(s.wandbConfig(job.Request)))
	}
	if !s.startsInDir(job.Request) {
		return command, cleanUp, nil
	}
	here, err := os.Getwd()
	command.Dir, command.PythonPath, command.Env = job.Dir, []string{here}, append(command.Env, "PWD="+job.Dir)
	if job.Code == nil || err != nil {
		return command, cleanUp, err
	}
	source, err := s.source(job.Request)
	if err != nil {
		return command, cleanUp, err
	}
	var variables []string
	dir := code.JobDir{Path: job.Dir, Training: job.Training}
	command.Args, variables, err = job.Code.Fill(dir, command.Args, fmt.Sprint(s.Read), source.IsLog)
	command.Env = append(command.Env, variables...)
	return command, func() { job.Code.Clear(dir) }, err
}

// wandbConfig is what wandb.config must hold: the arguments and the seed, if the command passes on nothing.
func (s *Settings) wandbConfig(request Request) map[string]any {
	config := map[string]any{}
	if !slices.ContainsFunc(s.Placeholders(), request.isSetting) {
		config["seed"] = request.Seed
		maps.Copy(config, request.Args)
	}
	return config
}

// running is a program under way.
type running struct {
	*child.Process
	job     Job
	output  *output
	began   time.Time
	cleanUp func()
}

func (s *Settings) start(ctx context.Context, job Job) (*running, error) {
	command, cleanUp, err := s.command(job)
	p := &running{job: job, output: s.newOutput(job.record), began: time.Now(), cleanUp: cleanUp}
	if command.Printed = p.output; err == nil {
		if job.Starting != nil {
			job.Starting(slurm.ShellLine(child.LaunchOf(ctx).Command(command.Args)...))
		}
		p.Process, err = child.Start(ctx, command)
	}
	if err != nil {
		cleanUp()
		return nil, err
	}
	if err := p.Send(job.Request); err != nil {
		p.close()
		return nil, err
	}
	p.CloseInput()
	return p, nil
}

// close stops the program, and notes its time. It may be called again.
func (p *running) close() {
	if p.cleanUp == nil {
		return
	}
	p.Close()
	p.cleanUp()
	t := p.job.record
	p.cleanUp, t.Seconds, t.Cut = nil, t.Seconds+time.Since(p.began).Seconds(), p.output.close() || t.Cut
}

// endedWell notes that the training need not run again.
func (p *running) endedWell() {
	t := p.job.record
	t.Ended, t.Attempts = true, p.job.Attempt.Attempts()
	t.save()
}

// leftEarly reports whether a program that exited with status 0 did so because the run is being
// stopped. Slurm's signal may reach it first, so this waits a moment, unless nothing is missing.
func (j Job) leftEarly(spent *budget) bool { return !spent.reached() && j.Attempt.Interrupted() }

const hungNote = "reported all that it was asked for, and then hung until its timeout; its rows are kept"

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
