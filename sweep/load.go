package sweep

import (
	"cmp"
	"fmt"
	"path/filepath"

	"rlsweep/results"
	"rlsweep/sweep/grid"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/schedule"
)

// Plan is a checked grid, expanded into jobs, and the run folder that they go to.
type Plan struct {
	sweep    schedule.Sweep
	warnings []string
	grid     code.Grid
	review   *code.Review // nil if it runs none of the user's code
}

// LoadOptions change a grid as it is read.
type LoadOptions struct {
	Dir string   // the run folder; runs/<name> if empty
	Set []string // KEY=VALUE, each of which beats the file
	// Code answers for an edit of the user's code that would supersede costly jobs: "new" runs
	// them afresh, and "same" says that the edit changes no result.
	Code string
}

// Load reads and checks a grid file, and writes nothing. The error lists every
// fault, with its place and remedy.
func Load(path string, catalog Catalog, o LoadOptions) (*Plan, error) {
	expanded, warnings, err := grid.Load(path, plan.Catalog(catalog), o.Set)
	if err != nil {
		return nil, err
	}
	dir := cmp.Or(o.Dir, filepath.Join("runs", expanded.Name))
	if err := results.Open(dir, "").CheckPlace(); err != nil {
		return nil, fmt.Errorf("%w; choose another run folder with --out", err)
	}
	sweep := schedule.Sweep{Plan: expanded, Catalog: plan.Catalog(catalog), Dir: dir, Grid: path}
	if o.Dir != "" {
		sweep.Flags = []string{"--out", o.Dir}
	}
	for _, override := range o.Set {
		sweep.Flags = append(sweep.Flags, "--set", override)
	}
	p := &Plan{sweep: sweep, warnings: warnings, grid: code.Grid{Path: path, Text: expanded.Text, Set: o.Set}}
	if err := p.reviewCode(o.Code); err != nil {
		return nil, err
	}
	return p, nil
}

// Dir is the run folder.
func (p *Plan) Dir() string { return p.sweep.Dir }

// Warnings tells of settings that are allowed but unwise, each with its place.
func (p *Plan) Warnings() []string { return p.warnings }
