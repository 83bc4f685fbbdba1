package schedule

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// halving is successive halving, of which a plain grid is the case with one rung. A short rung is an ordinary
// plan, with a run folder of its own under state/rungs, so nothing that reads the main folder can take it for a full run.
type halving struct {
	Sweep
	rungs   []plan.Rung
	left    []plan.Config // at their full length
	current Stage
}

func (s Sweep) halvingSchedule() Schedule {
	rungs := s.Plan.Rungs()
	var snapshotBytes float64 // of the mean config
	for i := range s.Plan.Configs {
		if c := &s.Plan.Configs[i]; c.Saving.Seconds > 0 {
			snapshotBytes += c.Saving.Bytes / float64(len(s.Plan.Configs))
		}
	}
	outlines, first := make([]Outline, len(rungs)), &s.Plan.Configs[0]
	for k, rung := range rungs {
		o := outline(s.Plan, rung.Configs*len(s.Plan.Seeds), words.Counted(rung.Configs, "config")+" for "+words.Counted(rung.Length, first.Unit()))
		if k < len(rungs)-1 {
			o.Seconds *= float64(rung.Length) / float64(first.Length())
			o.Files, o.SnapshotBytes = float64(o.Jobs), float64(o.Jobs)*snapshotBytes
		}
		outlines[k] = o
	}
	start := func() course { return &halving{Sweep: s, rungs: rungs, left: s.Plan.Configs} }
	return Schedule{Sweep: s, Method: "Halving", Stage: "rung", Outlines: outlines, start: start}
}

func (h *halving) stage(int) Stage { return h.current }

func (h *halving) decide(k int) (follow func(), err error) {
	left, next := h.left, Stage{Sweep: h.Sweep, Index: k, Dir: h.Dir}
	if k > 0 {
		kept, err := h.promote(h.rungs[k].Configs)
		if kept == nil {
			return nil, err
		}
		left = nil
		for i, short := range h.current.Plan.Configs {
			if kept[short.ID] {
				left = append(left, h.left[i])
			} else {
				next.dropped = append(next.dropped, h.left[i])
			}
		}
	}
	next.Plan = h.Plan.With(left)
	if length := h.rungs[k].Length; k < len(h.rungs)-1 {
		next.Dir = results.Open(h.Dir, "").RungDir(length)
		if next.Plan, err = h.shorten(left, length); err != nil {
			return nil, err
		}
	}
	return func() { h.left, h.current = left, next }, nil
}

func (h *halving) shorten(configs []plan.Config, length int) (_ *plan.Plan, err error) {
	resolver, short := plan.NewResolver(h.Catalog), make([]plan.Config, len(configs))
	for i, config := range configs {
		if short[i], err = resolver.Shorten(config, length); err != nil {
			return nil, err
		}
	}
	return h.Plan.With(short), nil
}

// promote returns the ids of the current rung's best configs, or nil if it is unfinished.
func (h *halving) promote(keep int) (map[string]bool, error) {
	field := h.current.Plan.With(slices.SortedFunc(slices.Values(h.current.Plan.Configs), func(a, b plan.Config) int { return cmp.Compare(a.ID, b.ID) }))
	field.Seeds = slices.Sorted(slices.Values(field.Seeds)) // which fixes the order of summation
	ids, folder := idsOf(field.Configs), results.Open(h.current.Dir, h.Version)
	key := results.ID(fmt.Append(nil, ids, field.Seeds, keep))
	if kept := folder.Decisions(key).Promoted(); len(kept) == keep && isSubset(kept, ids) {
		return setOf(kept), nil
	}
	return h.sift(folder, key, "promoted", field, score.Rule{SecondHalf: true}, func(scores [][]float64) (kept []string) {
		lost, sums, order := make([]int, len(ids)), make([]float64, len(ids)), make([]int, len(ids))
		for c, own := range scores {
			order[c] = c
			for _, value := range own {
				if math.IsNaN(value) {
					lost[c]++
				} else {
					sums[c] += value
				}
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(lost[a]-lost[b], cmp.Compare(sums[b], sums[a])) })
		for _, c := range order[:keep] {
			kept = append(kept, ids[c])
		}
		return kept
	})
}
