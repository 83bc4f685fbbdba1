package results

import (
	"encoding/json"
	"io"
	"strconv"

	"rlsweep/results/internal/table"
)

// A row group's limits. Larger groups are quicker to read whole, and smaller ones to take one job from.
const (
	groupRows = 1 << 14 // but a longer job has a group to itself
	groupJobs = 500
)

// rowWriter makes a pack of rows, as packIndex describes it.
type rowWriter struct {
	table   *table.Writer
	columns []table.Column // of the group that is being gathered
	groups  []table.Group
	entries [][]packEntry // by group, the one that is being gathered last
	index   packIndex
}

func newRowWriter(out io.Writer, schema []column) *rowWriter {
	return &rowWriter{table: table.NewWriter(out, fields(schema)), columns: make([]table.Column, len(schema)), entries: [][]packEntry{nil}}
}

func (w *rowWriter) add(h *heldRows, receipts string) error {
	if w.columns[0].Len()+h.rows > groupRows || len(w.entries[len(w.groups)]) == groupJobs {
		if err := w.endGroup(); err != nil {
			return err
		}
	}
	gathered := &w.entries[len(w.groups)]
	*gathered = append(*gathered, packEntry{Job: h.job, Metadata: h.metadata, First: w.columns[0].Len(), Rows: h.rows})
	w.index.Jobs = append(w.index.Jobs, indexedJob{ID: h.job.ID, Receipts: receipts})
	h.appendTo(w.columns)
	return nil
}

func (w *rowWriter) endGroup() error {
	if w.columns[0].Len() == 0 {
		return nil
	}
	group, err := w.table.WriteGroup(w.columns)
	w.groups, w.entries = append(w.groups, group), append(w.entries, nil)
	for i := range w.columns {
		w.columns[i].Clear()
	}
	return err
}

func (w *rowWriter) close(s stamp) error {
	err := w.endGroup()
	add := func(value any) (at table.Extent) {
		data, _ := json.Marshal(value) // cannot fail on strings and integers
		if err == nil {
			at, err = w.table.Append(data)
		}
		return at
	}
	job := 0
	for g, group := range w.groups {
		at := add(group)
		for _, entry := range w.entries[g] {
			entry.Group = at
			w.index.Jobs[job].Entry = add(entry)
			job++
		}
	}
	w.index.stamp = s
	data, _ := json.Marshal(w.index) // as above
	if err == nil {
		err = w.table.AppendLast(data)
	}
	if err != nil {
		return err
	}
	return w.table.Close(map[string]string{formatKey: strconv.Itoa(s.Format), versionKey: s.Version})
}
