package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"rlsweep/results/internal/table"
)

// heldRows is a rowSource in memory. It holds one value for each of jobColumns.
type heldRows struct {
	job      Job
	metadata map[string]string
	schema   []column
	columns  []table.Column
	rows     int
}

func (h *heldRows) Metadata(key string) string     { return h.metadata[key] }
func (h *heldRows) AllMetadata() map[string]string { return h.metadata }
func (h *heldRows) Rows() int                      { return h.rows }

func (h *heldRows) Read(f table.Field) (c table.Column, err error) {
	if h.column(f.Name) == nil {
		return c, noColumn(f)
	}
	c.Extend(h.column(f.Name), h.rows)
	return c, nil
}

func noColumn(f table.Field) error { return fmt.Errorf("column %s is missing", f.Name) }

func (h *heldRows) column(name string) *table.Column {
	if i := slices.IndexFunc(h.schema, func(c column) bool { return c.Name == name }); i >= 0 {
		return &h.columns[i]
	}
	return nil
}

func (h *heldRows) file() *JobFile { return &JobFile{reader: h, job: h.job} }

// hold reads all of a job's rows.
func (j *JobFile) hold(schema []column) (*heldRows, error) {
	if h, ok := j.reader.(*heldRows); ok {
		return h, nil
	}
	var params map[string]any
	if err := json.Unmarshal([]byte(j.job.Params), &params); err != nil {
		return nil, fmt.Errorf("params: %w", err)
	}
	h := &heldRows{j.job, j.reader.AllMetadata(), schema, make([]table.Column, len(schema)), j.Rows()}
	for i, c := range schema {
		var same bool
		if h.columns[i], same = JobColumn(c.Name, &j.job, params); !same {
			h.columns[i] = j.Column(c.Name)
		}
	}
	return h, j.err
}

// appendTo adds the rows to columns of the same schema.
func (h *heldRows) appendTo(columns []table.Column) {
	for i := range columns {
		columns[i].Extend(&h.columns[i], h.rows)
	}
}

// rowOf is one row of a job's.
type rowOf struct {
	*heldRows
	row int
}

// with returns the same job with these rows in place of its own.
func (h *heldRows) with(rows []rowOf) *heldRows {
	other := &heldRows{h.job, maps.Clone(h.metadata), h.schema, make([]table.Column, len(h.schema)), len(rows)}
	for i, c := range h.schema {
		if c.Repeats {
			other.columns[i] = h.columns[i]
			continue
		}
		for _, r := range rows {
			other.columns[i].Extend(r.columns[i].Slice(r.row, r.row+1), 1)
		}
	}
	return other
}

// difference says how two rows differ, if in more than timings. The columns that only
// describe the job are not compared: its id covers all of them that bear on its rows.
func (a rowOf) difference(b rowOf) error {
	for i, c := range a.schema {
		if c.Repeats || c.Name == "play_seconds" || c.Name == "train_seconds" {
			continue
		}
		if ours, theirs := a.columns[i].Value(a.row), b.columns[i].Value(b.row); ours != theirs {
			return fmt.Errorf("%s of episode %d is %v in one and %v in the other",
				c.Name, a.column("episode").Ints[a.row], cmp.Or[any](ours, "null"), cmp.Or[any](theirs, "null"))
		}
	}
	return nil
}

// sameEpisodes says how two copies of a job's training differ, if they do.
func sameEpisodes(a, b *heldRows) error {
	if a.rows != b.rows {
		return fmt.Errorf("one has %d episodes and the other %d", a.rows, b.rows)
	}
	for row := range a.rows {
		if err := (rowOf{a, row}).difference(rowOf{b, row}); err != nil {
			return err
		}
	}
	return nil
}

// evaluationKey tells a job's evaluation episodes apart, and puts them in order.
type evaluationKey [3]int64

func (a rowOf) evaluationKey() evaluationKey {
	at := func(name string) int64 { return a.column(name).Ints[a.row] }
	return evaluationKey{at("after_steps"), at("after_episode"), at("episode")}
}

// evaluationsBeyond returns the rows that h has and base lacks. Those that both have must agree.
func (h *heldRows) evaluationsBeyond(base *heldRows) (beyond []rowOf, err error) {
	known := make(map[evaluationKey][]rowOf, base.rows)
	for row := range base.rows {
		r := rowOf{base, row}
		known[r.evaluationKey()] = append(known[r.evaluationKey()], r)
	}
	for row := range h.rows {
		r := rowOf{h, row}
		key := r.evaluationKey()
		if len(known[key]) == 0 {
			beyond = append(beyond, r)
		} else if err := known[key][0].difference(r); err != nil {
			return nil, fmt.Errorf("in the evaluation after %d steps, %w", key[0], err)
		} else {
			known[key] = known[key][1:]
		}
	}
	return beyond, nil
}

// uniteEvaluations returns each evaluation episode that either has, once.
func uniteEvaluations(base, more *heldRows) (*heldRows, error) {
	rows, err := more.evaluationsBeyond(base)
	if len(rows) == 0 {
		return base, err
	}
	for row := range base.rows {
		rows = append(rows, rowOf{base, row})
	}
	slices.SortStableFunc(rows, func(a, b rowOf) int {
		first, second := a.evaluationKey(), b.evaluationKey()
		return slices.Compare(first[:], second[:])
	})
	united := base.with(rows)
	ours, ourErr := base.file().Metrics()
	theirs, err := more.file().Metrics()
	noteMetrics(united.metadata, slices.Concat(ours, theirs))
	return united, cmp.Or(ourErr, err)
}
