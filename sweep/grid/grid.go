// Package grid reads a grid file and expands it into a plan, and writes grid files.
//
// Reading has three steps. The YAML becomes nodes whose scalars stay as they were typed
// (document.go). The nodes become sections, and layers of keys with their values
// (sections.go, layer.go). Each variant's layers then make a space, whose points are
// walked or drawn, and resolved into configs by package plan (space.go, expand.go).
//
// Only resolving tells which keys a point uses, so the walk skips the axes that are
// idle there, and unknown keys are found last (check.go).
//
// No step stops at a fault. Each is noted with its place and remedy, and all are
// reported at once. foreign_keys.go and foreign_values.go answer other tools' spellings.
package grid

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rlsweep/sweep/internal/plan"
)

// Limits on a grid, which docs/grid.md states.
const (
	maxFileBytes     = 1 << 20
	maxExpandedBytes = 8 << 20
	maxDepth         = 32
	maxKeys          = 1000
	maxVariants      = 20_000
	maxJobs          = 1_000_000
	maxJobBytes      = 64 << 30
)

// Load expands the grid file at path. Each of overrides is KEY=VALUE, and beats the file.
func Load(path string, catalog plan.Catalog, overrides []string) (p *plan.Plan, warnings []string, err error) {
	text, err := readFile(path)
	if err != nil {
		return nil, nil, err
	}
	return parse(path, text, catalog, overrides, maxJobs)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file; sweep init writes a starter grid", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%w; give a grid file, such as grid.yaml", err)
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s: a grid file may hold at most %d MiB; use lists and ranges in place of variants, or split it", path, maxFileBytes>>20)
	}
	return text, nil
}

func parse(path string, text []byte, catalog plan.Catalog, overrides []string, jobLimit int) (*plan.Plan, []string, error) {
	source := plan.Source{Path: path, Text: text, Overrides: overrides}
	x, warnings, err := expandText(source, catalog, jobLimit)
	if err != nil {
		return nil, nil, err
	}
	if x.Search != nil {
		x.Search.Source = source
	}
	x.Text = text
	return &x.Plan, warnings, nil
}

func expandText(source plan.Source, catalog plan.Catalog, jobLimit int) (x *expansion, warnings []string, err error) {
	r := &reader{report: report{notes{}, notes{}}, words: newVocabulary(catalog), nesting: map[string]string{}}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source.Text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w; save it as UTF-8", source.Path, err)
	}
	file := &document{faults: r.faults, source: source.Path, lined: true}
	if root := file.parse(text); root != nil {
		if g := r.readGrid(root, source.Path, source.Overrides); g != nil {
			x = g.expand(r, catalog, jobLimit)
		}
	}
	if len(r.faults) > 0 {
		file.blamePasting(text)
		return nil, nil, r.faults.err()
	}
	return x, r.warnings.lines(), nil
}
