package report

import (
	"math"
	"slices"
	"testing"

	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
)

func TestCurvesCoverTheStepsThatAllSeedsReached(t *testing.T) {
	// Both earn at a steady rate, of 1 and of 3 a step.
	run := func(rate float64, steps ...float64) (r rank.Run) {
		for _, n := range steps {
			r.Totals = append(r.Totals, rank.Point{Steps: n, CumulativeReturn: rate * n})
		}
		return r
	}
	c := &rank.Config{Runs: []rank.Run{run(1, 4, 8, 24), run(3, 8, 40, 72), {Diverged: true}}}
	line, outline := trace(c.Runs, bySteps, cumulativeMeasures[0])
	if want := []figure.XY{{X: 8, Y: 16}, {X: 16, Y: 32}, {X: 24, Y: 48}}; !slices.Equal(line, want) {
		t.Errorf("line = %v, want %v", line, want)
	}
	if low, high, deviation := outline[0].Y, outline[5].Y, 8*math.Sqrt2; math.Abs(low-16+deviation)+math.Abs(high-16-deviation) > 1e-9 {
		t.Errorf("the band starts at %v to %v, want 16 ± %v", low, high, deviation)
	}
}
