package agents

import (
	"testing"

	"gonum.org/v1/gonum/stat"
)

// Random play balances for about 22 steps.
func TestEveryLearnerClearlyLearnsCartPole(t *testing.T) {
	const seeds, last, bar = 2, 10, 70
	forEachLearner(t, func(t *testing.T, s subject) {
		run, ok := s.with(values{"max_nystrom": "60", "hidden": "32x32"}).in(cartPole)
		if !ok {
			t.Fatalf("refused: %v", run.Faults)
		}
		run.Episodes, run.TotalSteps, run.MaxSteps = 0, 6000, 150
		mean := 0.0
		for run.Seed = range int64(seeds) {
			all := returns(run.result(t).Episodes)
			mean += stat.Mean(all[len(all)-last:], nil) / seeds
		}
		if t.Logf("mean return %.0f", mean); mean < bar {
			t.Errorf("the last %d episodes' mean return is under %d", last, bar)
		}
	})
}
