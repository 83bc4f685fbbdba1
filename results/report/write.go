package report

import (
	"context"

	"rlsweep/results"
	"rlsweep/results/rank"
)

// Options say what [Write] writes.
type Options struct {
	rank.Query
	To      string   // the HTML file
	Figures string   // if set, a folder that gets each figure as a file
	Formats []string // of those files: svg, png or pdf
	Ranges  []string // ENV=LOW:HIGH, the scores that the comparison over environments maps to 0 and 1
}

// Write writes one HTML page that needs nothing else to open.
func Write(ctx context.Context, f *results.Folder, o Options) error {
	if o.Figures != "" {
		if err := f.CheckDestination(o.Figures); err != nil {
			return err
		}
	}
	o.Curves = true
	r, err := rank.Read(ctx, o.Query, f)
	if err != nil {
		return err
	}
	page := New(f.Name(), f.Version(), r)
	if r.Rule.Open() {
		o.ToCompare = true
		if r, err = rank.Read(ctx, o.Query, f); err != nil {
			return err
		}
	}
	if err := page.Compare(ctx, r, o.Ranges); err != nil {
		return err
	}
	if err := f.WriteFile(o.To, page.WriteHTML); err != nil || o.Figures == "" {
		return err
	}
	for _, format := range o.Formats {
		if err := page.Figures(format, Into(ctx, f, o.Figures)); err != nil {
			return err
		}
	}
	return nil
}
