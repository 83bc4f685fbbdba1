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
	"slices"
	"strconv"
	"strings"
)

// Plan is what a grid asked for: each of its configs with each of its seeds.
type Plan struct {
	Grid    string // the grid file, as the user named it
	Seeds   []int64
	Configs []PlannedConfig
	Terms
}

// Terms say how a plan's configs were chosen, and how they are to be judged.
type Terms struct {
	Search  *Search         `json:"search,omitzero"`   // nil if it ends in no pick
	Race    *Race           `json:"race,omitzero"`     // nil if it is none
	Arms    []string        `json:"arms,omitempty"`    // the keys of the search's arms, or of the race's tables
	Sampled bool            `json:"sampled,omitzero"`  // its grid has a search or halving
	Scoring json.RawMessage `json:"scoring,omitempty"` // a score.Rule, if the grid gives one, and has no Search
	Set     []string        `json:"set,omitempty"`     // what --set laid over the grid
	Given   []string        `json:"given,omitempty"`   // the keys that the grid sets; older plans do not tell
}

// PlannedConfig is one config of a plan.
type PlannedConfig struct {
	ID      string   `json:"id"`
	Label   string   `json:"label"`
	Outputs Outputs  `json:"outputs,omitzero"`
	Seeds   []int64  `json:"seeds,omitzero"`   // in place of the plan's, if set
	Confirm []int64  `json:"confirm,omitzero"` // those of Seeds that confirm a search's pick
	Heard   []int64  `json:"heard,omitzero"`   // the seeds of its other jobs that had a say in the search
	Given   []string `json:"given,omitzero"`   // in place of the plan's, if set
	Base    string   `json:"base,omitzero"`    // the id of the config that it is an ablation of

	MayStopEarly bool `json:"may_stop_early,omitzero"` // which also holds for jobs that ran before the grid said so
}

// A plan is stored as state/planned/<sequence>-<hash>.jsonl.gz: a header line,
// then a line for each config. The sequence orders plans, since copies lose their times.
const planExt = ".jsonl.gz"

type planHeader struct {
	stamp
	Grid   string  `json:"grid"`
	Seeds  []int64 `json:"seeds"`
	Origin string  `json:"origin,omitempty"` // older plans have none
	Terms

	Place    string   `json:"place,omitempty"`    // of the grid file, from the folder; older plans have none
	Succeeds []string `json:"succeeds,omitempty"` // the origins that its grid had before a move

	// A packed plan has these in place of its Origin, and of the plans that had replaced it.
	Origins []string `json:"origins,omitempty"`
	Retired bool     `json:"retired,omitempty"`

	name     string
	sequence int
	gridNow  string // see gridOf
	replaced bool   // by a later plan of its grid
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
	earlier, err := p.names()
	if err != nil {
		return p.folder.explain(err)
	}
	data, err := encodeLines(plan.Configs, planHeader{
		stamp: p.folder.stamp(), Grid: plan.Grid, Seeds: plan.Seeds, Terms: plan.Terms,
		Origin: p.folder.origin(plan.Grid), Place: p.folder.placeOf(plan.Grid), Succeeds: p.formerOrigins(plan.Grid, earlier),
	})
	if err != nil {
		return err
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

// decodeHeader also returns the lines that follow it.
func decodeHeader(name string, data []byte) (*planHeader, *json.Decoder, error) {
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	lines, header := json.NewDecoder(text), &planHeader{name: name}
	header.sequence, _ = planSequence(name)
	if err := lines.Decode(header); err != nil {
		return nil, nil, err
	}
	return header, lines, header.check()
}

func decodePlan(name string, data []byte) (*planHeader, []PlannedConfig, error) {
	header, lines, err := decodeHeader(name, data)
	if err != nil {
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
