package offpolicy

import (
	"testing"

	"rlsweep/rl"
)

func TestStepsBeforeLearningStartsCostNoMinibatches(t *testing.T) {
	s := Settings{LearningStarts: 900, TrainEvery: 4, GradientSteps: 2}
	for steps, want := range map[int]float64{500: 0, 900: 0, 1000: 50} {
		if got := s.Estimate(rl.Job{TotalSteps: steps}, 0, 1).Seconds; got != want {
			t.Errorf("%d steps cost %v minibatches, want %v", steps, got, want)
		}
	}
}
