package results

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// ErrRequest matches the errors that the caller's arguments caused, such as a
// folder without results or a job that does not exist.
var ErrRequest = errors.New("bad request")

type requestError struct{ error }

func (requestError) Is(target error) bool { return target == ErrRequest }

func BadRequest(format string, args ...any) error { return requestError{fmt.Errorf(format, args...)} }

// Exists tells whether the path is that of a run folder, be it damaged.
func (f *Folder) Exists() bool { return exists(f.Path(episodesDir)) || exists(f.Path(stateDir)) }

// ListForReading is List for those who need the folder to be there.
func (f *Folder) ListForReading() (*Listing, error) {
	const hint = "give a run folder, such as runs/NAME, which `sweep run` makes"
	info, err := os.Stat(f.dir)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, BadRequest("%s does not exist; %s", f.dir, hint)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, BadRequest("%s is a file; %s", f.dir, hint)
	case f.Exists():
		return f.List()
	case exists(f.Path("..", episodesDir)):
		return nil, BadRequest("%s is inside a run folder; give %s", f.dir, filepath.Clean(f.Path("..")))
	}
	return nil, BadRequest("%s holds no results; %s", f.dir, hint)
}

// NothingFinished is the error for a folder that shows no finished job. That may be for the damage that it names.
func (f *Folder) NothingFinished() error {
	if err := f.unreadablePack(); err != nil {
		return err
	}
	return BadRequest("no job in %s has finished yet; `sweep status` tells how far they are", f.dir)
}

func (f *Folder) NoEvaluations() error {
	return BadRequest("%s has no evaluations; set eval_episodes in the grid and run it again", f.dir)
}

// InOrder runs read on all processors, and hands the outcomes to use in the order
// of items. It holds few at a time, so memory does not grow with the folder.
func InOrder[Item, Outcome any](ctx context.Context, items []Item, read func(Item) (Outcome, error), use func(Outcome) error) error {
	const mostWorkers, ahead = 8, 16
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(1 + min(runtime.GOMAXPROCS(0), mostWorkers))
	queue := make(chan chan Outcome, ahead)
	group.Go(func() error {
		for outcome := range queue {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case ready := <-outcome:
				if err := use(ready); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	})
	for i := 0; i < len(items) && ctx.Err() == nil; i++ {
		outcome := make(chan Outcome, 1)
		select {
		case <-ctx.Done():
		case queue <- outcome:
			group.Go(func() error {
				ready, err := read(items[i])
				if err == nil {
					outcome <- ready
				}
				return err
			})
		}
	}
	close(queue)
	return group.Wait()
}

// WasRun tells whether the folder has a plan or a pack, which a user's own episodes/ or state/ would not.
func (f *Folder) WasRun() bool {
	return exists(f.Path(plannedDir)) || exists(f.Path(packedDir)) || exists(f.Path(codeDir, codeGrids))
}
