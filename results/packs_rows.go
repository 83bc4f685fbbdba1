package results

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"sync"

	"rlsweep/results/internal/table"
)

// A pack of rows is a Parquet file in which no job straddles two row groups. Between
// the last group and the footer, where other readers never look, lie JSON texts:
// a [table.Group] for each group, a packEntry for each job, and last a packIndex.
type packIndex struct {
	stamp
	Jobs []indexedJob `json:"jobs"`
}

type indexedJob struct {
	ID       string       `json:"id"`
	Receipts string       `json:"receipts,omitempty"` // parted by spaces
	Entry    table.Extent `json:"entry"`
}

type packEntry struct {
	Job      Job               `json:"job"`
	Metadata map[string]string `json:"metadata"` // of the job's own file
	Group    table.Extent      `json:"group"`
	First    int               `json:"first"` // row, within the group
	Rows     int               `json:"rows"`
}

// rowPack is an open pack of rows.
type rowPack struct {
	path   string
	schema []column
	groups *recentCache[groupKey, *rowGroup] // shared with the folder's other packs of its kind
}

type groupKey struct {
	path   string
	offset int64
}

// rowGroup decodes each column once for all of its jobs.
type rowGroup struct {
	table.Group
	columns []func() (table.Column, error)
}

// packedRows is where a job's rows lie.
type packedRows struct {
	pack     *rowPack
	entry    table.Extent
	receipts string
}

func readIndex(path string) (index packIndex, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return index, err
	}
	data, err := table.ReadLast(closedFile(path), info.Size())
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err != nil {
		return index, err
	}
	return index, index.check()
}

// rowsInto returns a function that adds a pack's jobs to those given.
func rowsInto(jobs map[string]packedRows, schema []column) func(path string) error {
	groups := &recentCache[groupKey, *rowGroup]{}
	return func(path string) error {
		index, err := readIndex(path)
		if err != nil {
			return err
		}
		pack := &rowPack{path, schema, groups}
		for _, job := range index.Jobs {
			if other, ok := jobs[job.ID]; ok {
				err = cmp.Or(err, twice(job.ID, other.pack.path))
			} else {
				jobs[job.ID] = packedRows{pack, job.Entry, job.Receipts}
			}
		}
		return err
	}
}

func (p *rowPack) decode(at table.Extent, value any) error {
	data, err := at.Read(closedFile(p.path))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func (p *rowPack) group(at table.Extent) (*rowGroup, error) {
	return p.groups.Get(groupKey{p.path, at.Offset}, func() (*rowGroup, error) {
		g := &rowGroup{}
		for i, c := range p.schema {
			g.columns = append(g.columns, sync.OnceValues(func() (table.Column, error) { return g.Read(closedFile(p.path), i, c.Field) }))
		}
		return g, p.decode(at, &g.Group)
	})
}

func (r packedRows) open() (*JobFile, Job, error) {
	source := &packSource{pack: r.pack}
	if err := r.pack.decode(r.entry, &source.entry); err != nil {
		return nil, Job{}, err
	}
	return &JobFile{reader: source, job: source.entry.Job}, source.entry.Job, nil
}

// packSource is the rowSource of a packed job.
type packSource struct {
	pack  *rowPack
	entry packEntry
}

func (s *packSource) Metadata(key string) string     { return s.entry.Metadata[key] }
func (s *packSource) AllMetadata() map[string]string { return s.entry.Metadata }
func (s *packSource) Rows() int                      { return s.entry.Rows }

func (s *packSource) Read(f table.Field) (own table.Column, err error) {
	group, err := s.pack.group(s.entry.Group)
	if err != nil {
		return own, err
	}
	index := slices.IndexFunc(s.pack.schema, func(c column) bool { return c.Name == f.Name })
	if index < 0 {
		return own, noColumn(f)
	}
	if s.entry.Rows == group.Rows { // it may be large, and serves no other job
		return group.Read(closedFile(s.pack.path), index, f)
	}
	all, err := group.columns[index]()
	own.Extend(all.Slice(s.entry.First, s.entry.First+s.entry.Rows), s.entry.Rows)
	return own, err
}
