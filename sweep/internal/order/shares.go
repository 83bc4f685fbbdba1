package order

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"rlsweep/sweep/internal/plan"
)

// Share is the work of one task.
type Share struct {
	Dir  string // the run folder, or that of a short rung
	Jobs []plan.Job
}

// Shares are an array's, by task index. They are stored in a zip file since a
// task can then read its own and nothing else, while an array adds only one
// file to the user's quota.
type Shares map[int]Share

func shareEntry(task int) string { return fmt.Sprintf("%d.json", task) }
func idsEntry(task int) string   { return fmt.Sprintf("%d.ids.json", task) }

// ShareOut stores what divide returns, unless the order has shares already. Of
// tasks that call it together, one divides and the others wait.
func (o Order) ShareOut(ctx context.Context, divide func() (Shares, error)) error {
	return once(ctx, o.path(sharesFile), func() error {
		shares, err := divide()
		if err != nil {
			return err
		}
		return publish(o.path(sharesFile), shares.write)
	})
}

func (s Shares) write(w io.Writer) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, value any) error {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		return json.NewEncoder(entry).Encode(value)
	}
	for task, share := range s {
		ids := make([]string, len(share.Jobs))
		for i, job := range share.Jobs {
			ids[i] = job.ID
		}
		if err := errors.Join(add(idsEntry(task), ids), add(shareEntry(task), share)); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Shared reports whether the order's jobs have been shared out.
func (o Order) Shared() bool { return exists(o.path(sharesFile)) }

// Share returns one task's share, which may be empty.
func (o Order) Share(task int) (Share, error) {
	shares, err := readEntries[Share](o, shareEntry, task)
	if err != nil {
		return Share{}, err
	}
	return shares[0], nil
}

// JobIDs returns the ids of the jobs in the given tasks' shares.
func (o Order) JobIDs(tasks []int) ([]string, error) {
	ids, err := readEntries[[]string](o, idsEntry, tasks...)
	return slices.Concat(ids...), err
}

func readEntries[T any](o Order, name func(int) string, tasks ...int) (all []T, err error) {
	archive, err := zip.OpenReader(o.path(sharesFile))
	if err != nil {
		return nil, fmt.Errorf("reading the jobs of the array in %s: %w", o.Dir, err)
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	for _, task := range tasks {
		var item T
		text, err := fs.ReadFile(archive, name(task))
		if err == nil {
			err = json.Unmarshal(text, &item)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a task may have no share
			return nil, fmt.Errorf("%s: %w", o.path(sharesFile), err)
		}
		all = append(all, item)
	}
	return all, nil
}
