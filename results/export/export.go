// Package export writes a run folder in forms that other tools read at once.
//
// [Table] writes all episodes or evaluations as one Parquet or CSV file, with a column for each
// parameter and metric. It first goes through the jobs to find those columns (layout.go), and then
// writes job after job. [Checkpoints] gathers one job's checkpoints into one NumPy archive. [Policy]
// writes a checkpoint beside a Python player, which it joins from the modules in scripts/policy.
package export

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/internal/table"
)

// Options say what [Table] writes.
type Options struct {
	To    string // a file that ends in .parquet or .csv
	Evals bool   // the evaluation episodes, in place of the training ones
}

// Table writes all finished jobs as one table, in which each parameter and
// metric has a column. It returns how many rows that made.
func Table(ctx context.Context, f *results.Folder, o Options) (rows int, err error) {
	ext := strings.ToLower(filepath.Ext(o.To))
	if ext != ".parquet" && ext != ".csv" {
		return 0, results.BadRequest("cannot tell the format of %s; end its name in .parquet or .csv, or add --checkpoints JOB for an .npz", o.To)
	}
	if err := f.CheckDestination(filepath.Dir(o.To)); err != nil {
		return 0, err
	}
	e, err := survey(ctx, f, o.Evals)
	if err != nil {
		return 0, err
	}
	err = f.WriteFile(o.To, func(w io.Writer) error {
		if ext == ".parquet" {
			return e.write(ctx, newParquet(w, e.layout.Fields(), f.Metadata()))
		}
		out, err := newCSV(w, e.layout.Fields())
		if err != nil {
			return err
		}
		return e.write(ctx, out)
	})
	return e.rows, err
}

// export makes two passes: one over the files' first rows to learn the columns, and one over all rows.
type export struct {
	folder  *results.Folder
	source  results.Rows
	jobs    []exportedJob
	configs map[string]*exportedConfig
	layout  *layout
	rows    int
}

type exportedJob struct {
	id, configID string
	seed         int64
	metrics      []string
}

type exportedConfig struct {
	results.Job // any one of its jobs
	params      param.Object
	values      map[string]any // the same, decoded
}

func survey(ctx context.Context, f *results.Folder, evals bool) (*export, error) {
	listing, err := f.ListForReading()
	if err != nil {
		return nil, err
	}
	ids := listing.With(results.HasEpisodes)
	e := &export{folder: f, source: f.Episodes(), configs: map[string]*exportedConfig{}}
	if len(ids) == 0 {
		return nil, f.NothingFinished()
	}
	if evals {
		ids = slices.DeleteFunc(ids, func(id string) bool { return !listing.Has(id, results.HasEvals) })
		if e.source = f.Evals(); len(ids) == 0 {
			return nil, f.NoEvaluations()
		}
	}
	e.layout = newLayout(e.source.Fields())
	if err := results.InOrder(ctx, ids, e.readHeading, e.add); err != nil {
		return nil, err
	}
	slices.SortFunc(e.jobs, func(a, b exportedJob) int {
		return cmp.Or(cmp.Compare(a.configID, b.configID), cmp.Compare(a.seed, b.seed))
	})
	account, err := f.Plans().Account()
	if err != nil {
		return nil, err
	}
	for id, c := range e.configs {
		if planned := account.Config(id); planned != nil {
			c.Label = planned.Label
		}
	}
	return e, nil
}

type heading struct {
	job     results.Job
	rows    int
	metrics []string
}

func (e *export) readHeading(jobID string) (h heading, err error) {
	path := e.source.Path(jobID)
	file, job, err := e.source.Open(jobID)
	if h.job = job; err == nil {
		h.rows = file.Rows()
		h.metrics, err = file.Metrics()
	}
	return h, e.folder.Unreadable(path, err)
}

func (e *export) add(h heading) error {
	if e.configs[h.job.ConfigID] == nil {
		params, err := param.ParseObject(h.job.Params)
		var values map[string]any
		if err := cmp.Or(err, json.Unmarshal([]byte(h.job.Params), &values)); err != nil {
			return e.folder.Unreadable(e.source.Path(h.job.ID), err)
		}
		e.configs[h.job.ConfigID] = &exportedConfig{h.job, params, values}
		e.layout.AddParams(params)
	}
	e.layout.AddMetrics(h.metrics)
	e.rows += h.rows
	e.jobs = append(e.jobs, exportedJob{h.job.ID, h.job.ConfigID, h.job.Seed, h.metrics})
	return nil
}

func (e *export) write(ctx context.Context, out blockWriter) error {
	prepare := func(job exportedJob) (func() error, error) {
		block, err := e.readBlock(job)
		if err != nil {
			return nil, err
		}
		return out.Prepare(block), nil
	}
	if err := results.InOrder(ctx, e.jobs, prepare, func(write func() error) error { return write() }); err != nil {
		return err
	}
	return out.Close()
}

func (e *export) readBlock(job exportedJob) (block, error) {
	path, config := e.source.Path(job.id), e.configs[job.configID]
	file, _, err := e.source.Open(job.id)
	if err != nil {
		return block{}, e.folder.Unreadable(path, err)
	}
	// Opening a column costs as much as reading a thousand rows, so those that are known are not read.
	known := config.Job
	known.ID, known.Seed = job.id, job.seed
	block, err := e.layout.Block(file.Rows(), config.params, job.metrics, func(name string) table.Column {
		if value, ok := results.JobColumn(name, &known, config.values); ok {
			return value
		}
		return file.Column(name)
	})
	return block, e.folder.Unreadable(path, cmp.Or(file.Err(), err))
}
