package results

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"rlsweep/results/internal/table"
	"rlsweep/rl"
)

// The keys of a Parquet file's metadata.
const (
	formatKey    = "sweep.format"
	versionKey   = "sweep.version"
	thresholdKey = "sweep.threshold" // the return that counts as success, if any
	unhashedKey  = "sweep.unhashed"  // the keys of params that are no part of the ids, if any
	metricsKey   = "sweep.metrics"   // a JSON list of the keys in the metrics column, if any
)

// row is what one line of a file is made from.
type row struct {
	job       *Job
	params    map[string]any
	threshold *float64
	rl.Episode
	cumulativeReturn float64
	totalSteps       int
	after            rl.Evaluation
	metricKeys       map[string]bool // of this row and those before it
}

// column is a field, and how a row fills it. Nil is null.
type column struct {
	table.Field
	value func(r *row) any
}

// jobColumns have one value throughout a file.
var jobColumns = []string{
	"job_id", "config_id", "label", "env", "agent", "seed", "agent_revision", "env_revision",
	"reg", "gamma", "max_nystrom", "capacity", "params",
}

// statColumns are the keys of [Episode.Stats] that stay out of "metrics".
var statColumns = []string{"bellman_error", "loss", "entropy", "model_size"}

// episodeColumns is the one schema. Files of all releases are read together, so it can never change.
var episodeColumns = []column{
	required("job_id", table.Text, func(r *row) any { return r.job.ID }),
	required("config_id", table.Text, func(r *row) any { return r.job.ConfigID }),
	required("label", table.Text, func(r *row) any { return r.job.Label }),
	required("env", table.Text, func(r *row) any { return r.job.Env }),
	required("agent", table.Text, func(r *row) any { return r.job.Agent }),
	required("seed", table.Int, func(r *row) any { return r.job.Seed }),
	required("episode", table.Int, func(r *row) any { return int64(r.Index) }),
	optional("env_seed", table.Int, (*row).envSeed),
	required("agent_revision", table.Int, func(r *row) any { return int64(r.job.AgentRevision) }),
	required("env_revision", table.Int, func(r *row) any { return int64(r.job.EnvRevision) }),
	parameter("reg", table.Float),
	parameter("gamma", table.Float),
	parameter("max_nystrom", table.Int),
	parameter("capacity", table.Int),
	required("params", table.Text, func(r *row) any { return r.job.Params }),
	required("episode_return", table.Float, func(r *row) any { return r.Return }),
	required("cumulative_return", table.Float, func(r *row) any { return r.cumulativeReturn }),
	required("steps", table.Int, func(r *row) any { return int64(r.Steps) }),
	required("total_steps", table.Int, func(r *row) any { return int64(r.totalSteps) }),
	required("updates", table.Int, func(r *row) any { return int64(r.Updates) }),
	required("terminated", table.Bool, func(r *row) any { return r.Terminated }),
	required("truncated", table.Bool, func(r *row) any { return r.Truncated }),
	optional("success", table.Bool, (*row).success),
	required("trained", table.Bool, func(r *row) any { return r.Trained }),
	required("play_seconds", table.Float, func(r *row) any { return r.PlaySeconds }),
	required("train_seconds", table.Float, func(r *row) any { return r.TrainSeconds }),
	statistic("bellman_error", table.Float),
	statistic("loss", table.Float),
	statistic("entropy", table.Float),
	statistic("model_size", table.Int),
	optional("metrics", table.Text, (*row).metrics),
}

var evalColumns = slices.Concat(episodeColumns, []column{
	required("after_episode", table.Int, func(r *row) any { return int64(r.after.AfterEpisodes) }),
	required("after_steps", table.Int, func(r *row) any { return int64(r.after.AfterSteps) }),
})

func columnNamed(name string) column {
	return evalColumns[slices.IndexFunc(evalColumns, func(c column) bool { return c.Name == name })]
}

func required(name string, kind table.Kind, value func(*row) any) column {
	return column{table.Field{Name: name, Kind: kind, Repeats: slices.Contains(jobColumns, name)}, value}
}

func optional(name string, kind table.Kind, value func(*row) any) column {
	c := required(name, kind, value)
	c.Optional = true
	return c
}

func parameter(name string, kind table.Kind) column {
	return optional(name, kind, func(r *row) any {
		value, ok := r.params[name].(float64)
		return number(kind, value, ok)
	})
}

func statistic(name string, kind table.Kind) column {
	return optional(name, kind, func(r *row) any {
		value, ok := r.Stats[name]
		return number(kind, value, ok)
	})
}

func number(kind table.Kind, value float64, present bool) any {
	switch {
	case !present || !finite(value):
		return nil
	case kind == table.Int:
		return int64(value)
	}
	return value
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (r *row) envSeed() any {
	if r.EnvSeed < 0 {
		return nil
	}
	return r.EnvSeed
}

func (r *row) success() any {
	if said, ok := r.Stats["is_success"]; ok && finite(said) { // as Gymnasium's environments name it
		return said != 0
	}
	if r.threshold == nil {
		return nil
	}
	return r.Return >= *r.threshold
}

func (r *row) metrics() any {
	others := maps.Clone(r.Stats)
	maps.DeleteFunc(others, func(key string, value float64) bool { return slices.Contains(statColumns, key) || !finite(value) })
	if len(others) == 0 {
		return nil
	}
	for key := range others {
		r.metricKeys[key] = true
	}
	text, _ := json.Marshal(others) // cannot fail on finite numbers
	return string(text)
}

// encodedRows is the size of a row group, and so bounds the memory that a long job's columns take.
const encodedRows = 1 << 14

// batch is the episodes of a training, or of the evaluation that came after so much of it.
type batch struct {
	after    rl.Evaluation
	episodes iter.Seq[rl.Episode]
}

// encode makes a Parquet file of batches of episodes. Running sums start again with each batch.
func (f *Folder) encode(out io.Writer, schema []column, job Job, threshold *float64, attempts []Attempt, batches ...batch) error {
	r := row{job: &job, threshold: threshold, metricKeys: map[string]bool{}}
	if err := json.Unmarshal([]byte(job.Params), &r.params); err != nil {
		return fmt.Errorf("params: %w", err)
	}
	w, columns := table.NewWriter(out, fields(schema)), make([]table.Column, len(schema))
	for _, b := range batches {
		r.after, r.cumulativeReturn, r.totalSteps = b.after, 0, 0
		for r.Episode = range b.episodes {
			if columns[0].Len() == encodedRows {
				if err := w.Write(columns); err != nil {
					return err
				}
				for i := range columns {
					columns[i].Clear()
				}
			}
			r.cumulativeReturn += r.Return
			r.totalSteps += r.Steps
			for i, c := range schema {
				columns[i].Append(c.Field, c.value(&r))
			}
		}
	}
	if err := w.Write(columns); err != nil {
		return err
	}
	metadata := f.Metadata()
	noteAttempts(metadata, attempts)
	noteNonFinite(metadata, batches)
	if job.Unhashed != "" {
		metadata[unhashedKey] = job.Unhashed
	}
	if threshold != nil {
		metadata[thresholdKey] = strconv.FormatFloat(*threshold, 'g', -1, 64)
	}
	noteMetrics(metadata, slices.Collect(maps.Keys(r.metricKeys)))
	return w.Close(metadata)
}

func noteMetrics(metadata map[string]string, keys []string) {
	if slices.Sort(keys); len(keys) > 0 {
		text, _ := json.Marshal(slices.Compact(keys)) // cannot fail on strings
		metadata[metricsKey] = string(text)
	}
}

func (f *Folder) Metadata() map[string]string {
	return map[string]string{formatKey: strconv.Itoa(formatVersion), versionKey: f.version}
}

func fields(schema []column) []table.Field {
	all := make([]table.Field, len(schema))
	for i, c := range schema {
		all[i] = c.Field
	}
	return all
}

// JobColumn gives the one value of a column that is the same in all of a job's rows. params are job.Params, decoded.
func JobColumn(name string, job *Job, params map[string]any) (value table.Column, ok bool) {
	if !slices.Contains(jobColumns, name) {
		return value, false
	}
	c := columnNamed(name)
	value.Append(c.Field, c.value(&row{job: job, params: params}))
	return value, true
}
