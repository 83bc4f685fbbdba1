package results

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Plan is what a grid asked for: each of its configs with each of its seeds.
type Plan struct {
	Grid    string // the grid file, as the user named it
	Seeds   []int64
	Configs []PlannedConfig
	Search  *Search  // nil if it ends in no pick
	Arms    []string // the keys of that search's arms
}

// PlannedConfig is one config of a plan.
type PlannedConfig struct {
	ID      string  `json:"id"`
	Label   string  `json:"label"`
	Outputs Outputs `json:"outputs,omitzero"`
	Seeds   []int64 `json:"seeds,omitzero"`   // in place of the plan's, if set
	Confirm []int64 `json:"confirm,omitzero"` // those of Seeds that confirm a search's pick
}

// A plan is stored as state/planned/<sequence>-<hash>.jsonl.gz: a header line,
// then a line for each config. The sequence orders plans, since copies lose their times.
const planExt = ".jsonl.gz"

type planHeader struct {
	stamp
	Grid   string   `json:"grid"`
	Seeds  []int64  `json:"seeds"`
	Origin string   `json:"origin,omitempty"` // older plans have none
	Search *Search  `json:"search,omitzero"`
	Arms   []string `json:"arms,omitempty"`

	// A packed plan has these in place of its Origin, and of the plans that had replaced it.
	Origins []string `json:"origins,omitempty"`
	Retired bool     `json:"retired,omitempty"`

	name     string
	sequence int
	replaced bool // by a later plan of its grid
}

// origin stands for a grid file and this folder together, however they were named.
// Plans that were copied in from another folder thus replace none of this one's.
func (f *Folder) origin(grid string) string {
	hash := sha256.Sum256([]byte(realPath(grid) + "\n" + realPath(f.dir)))
	return fmt.Sprintf("%x", hash[:8])
}

// realPath follows links as far as the path exists.
func realPath(path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		return path // at worst, two grids count as one
	}
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// searchedIn reports whether the other plan has all of this one's search, at whatever stage or budget.
// Unlike an origin, that can be told after the folder or the grid has moved.
func (p *planHeader) searchedIn(other *planHeader) bool {
	return len(p.Arms) > 0 && !slices.ContainsFunc(p.Arms, func(key string) bool { return !slices.Contains(other.Arms, key) })
}

func (p *planHeader) replacedBy(later *planHeader) bool {
	if later.sequence > p.sequence && p.searchedIn(later) {
		return true
	}
	if len(p.Origins) > 0 {
		return later.sequence > p.sequence && slices.Contains(p.Origins, later.Origin)
	}
	if p.Origin == "" || later.Origin == "" {
		return later.sequence > p.sequence && filepath.Clean(later.Grid) == filepath.Clean(p.Grid)
	}
	return later.sequence > p.sequence && later.Origin == p.Origin
}

// Plans record what each run was asked for, so that the folder alone can tell what is missing.
type Plans struct{ folder *Folder }

// Plans returns the folder's plans.
func (f *Folder) Plans() Plans { return Plans{f} }

// Record notes what is about to run, so that the folder alone can tell what
// is missing. It writes nothing if the latest plan is the same.
func (p Plans) Record(plan Plan) error {
	if err := p.folder.readyPacks(); err != nil {
		return err
	}
	if err := p.record(plan); err != nil {
		return fmt.Errorf("recording the plan in %s: %w", p.folder.dir, err)
	}
	p.folder.removeStaleTemporaries()
	return nil
}

func (p Plans) record(plan Plan) error {
	data, err := p.encode(plan)
	if err != nil {
		return err
	}
	earlier, err := p.names()
	if err != nil {
		return p.folder.explain(err)
	}
	hash := sha256.Sum256(data)
	suffix, sequence := fmt.Sprintf("-%x%s", hash[:8], planExt), 0
	if len(earlier) > 0 {
		if stored, _ := os.ReadFile(p.folder.Path(plannedDir, earlier[0])); bytes.Equal(stored, data) {
			return nil
		}
		sequence, _ = planSequence(earlier[0])
	}
	if err := p.folder.publish(p.folder.Path(plannedDir, fmt.Sprintf("%06d%s", sequence+1, suffix)), data); err != nil {
		return err
	}
	for i, name := range earlier {
		if strings.HasSuffix(name, suffix) || i == 0 && p.extends(plan, name) {
			err = errors.Join(err, p.folder.disk.Remove(p.folder.Path(plannedDir, name)))
		}
	}
	return err
}

func (p Plans) encode(plan Plan) ([]byte, error) {
	header := planHeader{stamp: p.folder.stamp(), Grid: plan.Grid, Seeds: plan.Seeds, Origin: p.folder.origin(plan.Grid), Search: plan.Search, Arms: plan.Arms}
	return encodeLines(plan.Configs, header)
}

// encodeLines makes gzipped JSON lines of a header, if any, and configs.
func encodeLines(configs []PlannedConfig, header ...planHeader) ([]byte, error) {
	var file bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	lines := json.NewEncoder(compressor)
	if len(header) > 0 {
		err = lines.Encode(header[0])
	}
	for i := 0; i < len(configs) && err == nil; i++ {
		err = lines.Encode(&configs[i])
	}
	err = errors.Join(err, compressor.Close())
	return file.Bytes(), err
}

func planSequence(name string) (sequence int, ok bool) {
	digits, _, _ := strings.Cut(name, "-")
	sequence, err := strconv.Atoi(digits)
	return sequence, err == nil && strings.HasSuffix(name, planExt)
}

// names lists the stored plans, the latest first.
func (p Plans) names() ([]string, error) {
	names, err := p.folder.names(plannedDir)
	names = slices.DeleteFunc(append(names, p.folder.packed().recordsIn(plannedDir)...), func(name string) bool {
		_, ok := planSequence(name)
		return !ok
	})
	slices.Sort(names)
	slices.Reverse(names)
	return names, err
}

// read reads one of planNames. at is the file that holds it.
func (p Plans) read(name string) (at string, header *planHeader, configs []PlannedConfig, err error) {
	data, at, err := p.folder.record(plannedDir, name)
	if err == nil {
		header, configs, err = decodePlan(name, data)
	}
	return at, header, configs, err
}

func decodePlan(name string, data []byte) (*planHeader, []PlannedConfig, error) {
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	lines, header := json.NewDecoder(text), &planHeader{name: name}
	header.sequence, _ = planSequence(name)
	if err := lines.Decode(header); err != nil {
		return nil, nil, err
	}
	if err := header.check(); err != nil {
		return nil, nil, err
	}
	var configs []PlannedConfig
	for {
		var config PlannedConfig
		if err := lines.Decode(&config); errors.Is(err, io.EOF) {
			return header, configs, nil
		} else if err != nil {
			return nil, nil, err
		}
		configs = append(configs, config)
	}
}
