package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"rlsweep/rl"
)

// resume tries the snapshots that may serve the session, the furthest first.
func (k *keeper) resume(ctx context.Context, session rl.Session) (rl.Result, error) {
	files := k.candidates(session)
	defer func() {
		for _, f := range files {
			_ = f.Close() // it was only read
		}
	}()
	for _, f := range files {
		k.furthest = max(k.furthest, f.Furthest)
	}
	for _, f := range files {
		err := k.gatherCheckpoints(f.header, session.CheckpointEvery)
		if err == nil {
			result, err := k.resumeFrom(ctx, f, session)
			if !errors.Is(err, rl.ErrUnusableSnapshot) {
				return result, err
			}
			k.passOver(err)
		} else {
			k.passOver(fmt.Errorf("the checkpoints that go with it cannot be had: %w", withoutPath(err)))
		}
	}
	k.saved = 0
	k.Run.Resuming(nil)
	return session.Run(ctx)
}

func (k *keeper) resumeFrom(ctx context.Context, f *file, session rl.Session) (rl.Result, error) {
	for i := range f.Attempts {
		f.Attempts[i].Inherited = f.Attempts[i].Inherited || f.JobID != k.ID
	}
	k.Run.Resuming(f.Attempts)
	session.Resume, k.saved = f, f.Steps
	return session.Run(ctx)
}

func (k *keeper) passOver(reason error) {
	k.Run.Note(fmt.Sprintf("trains again, and passes over a snapshot: %v", reason))
}

// candidates opens the job's own snapshot, and those that its shorter relatives left.
func (k *keeper) candidates(session rl.Session) (files []*file) {
	for _, name := range []string{k.ID, k.Lineage + rungExt, k.Lineage + keptExt} {
		f, err := open(k.Folder.Snapshots().Path(name))
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
			k.passOver(withoutPath(err))
			continue
		case f.Lineage != k.Lineage:
			k.passOver(errors.New("it is another job's"))
		case f.JobID == k.ID || f.Episodes <= session.Episodes || f.Steps <= session.TotalSteps:
			files = append(files, f)
			continue
		}
		_ = f.Close()
	}
	slices.SortStableFunc(files, func(a, b *file) int { return b.Steps - a.Steps })
	return files
}

// gatherCheckpoints sees that the job has those on the way to a snapshot.
func (k *keeper) gatherCheckpoints(h header, every int) error {
	for after := every; every > 0 && after <= h.Episodes; after += every {
		if err := k.Folder.Checkpoints().Inherit(k.Job.Job, after, h.Stage, h.JobID); err != nil {
			return err
		}
	}
	return nil
}

// withoutPath leaves what many jobs' errors have in common, so that it is said once.
func withoutPath(err error) error {
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		return cause
	}
	return err
}
