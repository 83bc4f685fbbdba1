package runner

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"rlsweep/rl"
	"rlsweep/sweep/internal/activity"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/plan"
)

// joinFamily tells a config's programs how to start, and where on the node they are.
func (r *run) joinFamily(family *child.Family, config *plan.Config, place *place) error {
	if family.Defaults, family.Env = place.variables(); config.Users != nil {
		family.Launch = config.Users.Launch
	}
	if !config.Users.Watched() {
		return nil
	}
	hold, err := r.hold(config.Users.Hold)
	if err == nil {
		family.PythonPath = []string{hold.PythonPath()}
	}
	return err
}

func (r *run) hold(id string) (*code.Hold, error) {
	open, _ := r.Findings.holds.LoadOrStore(id, sync.OnceValues(func() (*code.Hold, error) { return code.OpenHold(r.folder, id) }))
	return open.(func() (*code.Hold, error))()
}

// watchCode starts to note which of the user's files the attempt uses, and has its programs find them as they were held.
func (a *attempt) watchCode(words []string) error {
	users := a.job.Config.Users
	hold, err := a.hold(users.Hold)
	if err != nil {
		return err
	}
	program := users.Program
	program.Words = words
	a.use, err = hold.Begin(code.Job{ID: a.job.ID, ConfigID: a.job.Config.ID, Digest: users.Digest, Program: &program, Folder: a.folder})
	if err == nil {
		a.programs.Env, a.programs.Prepare = append(a.programs.Env, a.use.Variable()), a.use.Mirror
	}
	return err
}

// endWatch returns what the attempt has come to, given how its training ended.
func (a *attempt) endWatch(t training, ending error) error {
	err := a.use.End(code.Ending{Started: len(a.programs.Programs()) > 0, Finished: ending == nil || errors.Is(ending, rl.ErrDiverged)})
	if errors.As(err, new(code.ChangedError)) {
		t.discard(a)
		return err
	}
	return cmp.Or(ending, err)
}

// clearAbandoned removes the copies that killed runs have left in their jobs' folders, since some may be secrets.
func (r *run) clearAbandoned() {
	dirs := code.Nested(r.folder.JobFiles("").Dir)
	if len(dirs) == 0 {
		return
	}
	var busy []string
	for _, report := range activity.Read(r.folder.Dir()) {
		busy = append(busy, report.Jobs...)
	}
	for _, dir := range dirs {
		if slices.Contains(busy, dir.Training) {
			continue
		}
		if _, claimed := r.tracker.activity.Claim(dir.Training); claimed {
			dir.Clear()
			r.tracker.activity.End(dir.Training)
		}
	}
}
