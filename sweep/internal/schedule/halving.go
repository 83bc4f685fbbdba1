package schedule

import (
	"fmt"
	"iter"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// halving is successive halving. A short rung is an ordinary plan, with a run folder of
// its own under state/rungs, so nothing that reads the main folder can take it for a full run.
type halving struct {
	Sweep
	rungs []plan.Rung
}

func (halving) Words() (method, stage string) { return "Halving", "rung" }

func (h halving) Outlines() []Outline {
	var snapshotBytes float64 // of the mean config
	for i := range h.Plan.Configs {
		if c := &h.Plan.Configs[i]; c.Saving.Seconds > 0 {
			snapshotBytes += c.Saving.Bytes / float64(len(h.Plan.Configs))
		}
	}
	outlines, first := make([]Outline, len(h.rungs)), &h.Plan.Configs[0]
	for k, rung := range h.rungs {
		o := outline(h.Plan, rung.Configs)
		o.Summary = fmt.Sprintf("%s for %s", words.Counted(rung.Configs, "config"), words.Counted(rung.Length, first.Unit()))
		if o.Seconds *= float64(rung.Length) / float64(first.Length()); k < len(h.rungs)-1 {
			o.Files, o.SnapshotBytes = float64(o.Jobs), float64(o.Jobs)*snapshotBytes
		}
		outlines[k] = o
	}
	return outlines
}

func (h halving) Stages() iter.Seq2[Stage, error] {
	return func(yield func(Stage, error) bool) {
		left, stage := h.Plan.Configs, Stage{Sweep: h.Sweep}
		for k, rung := range h.rungs[:len(h.rungs)-1] {
			short, err := h.shorten(left, rung.Length)
			stage.Index, stage.Plan, stage.Dir = k, short, results.Open(h.Dir, "").RungDir(rung.Length)
			if !yield(stage, err) || err != nil {
				return
			}
			kept, err := promote(short, stage.Dir, h.rungs[k+1].Configs)
			if err != nil {
				yield(Stage{}, err)
			}
			if kept == nil {
				return
			}
			var promoted []plan.Config
			stage.dropped = nil
			for i, config := range short.Configs {
				if kept[config.ID] {
					promoted = append(promoted, left[i])
				} else {
					stage.dropped = append(stage.dropped, left[i])
				}
			}
			left = promoted
		}
		stage.Index, stage.Plan, stage.Dir = len(h.rungs)-1, h.Plan.With(left), h.Dir
		yield(stage, nil)
	}
}

func (h halving) shorten(configs []plan.Config, length int) (_ *plan.Plan, err error) {
	resolver, short := plan.NewResolver(h.Catalog), make([]plan.Config, len(configs))
	for i, config := range configs {
		if short[i], err = resolver.Shorten(config, length); err != nil {
			return nil, err
		}
	}
	return h.Plan.With(short), nil
}
