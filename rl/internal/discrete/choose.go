// Package discrete chooses among a few actions: greedily, ε-greedily or through a softmax.
//
// Each way works on a slice of scores. To obey a mask, call [Forbid] on the scores first: the
// forbidden actions then lose every maximum, and a softmax gives them no chance.
package discrete

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/physics"
)

// Check refuses an environment with continuous actions.
func Check(env physics.Spec) error {
	if env.Choices != nil {
		return fmt.Errorf("this agent makes one choice at a step, and %s takes %d; use ppo", env.Name, len(env.Choices))
	} else if len(env.Low) > 0 {
		return fmt.Errorf("this agent needs discrete actions, and those of %s are continuous; use ppo or controller", env.Name)
	}
	return nil
}

// Argmax returns the index of the largest value. Ties break at random, and only
// they draw from rng.
func Argmax(values []float64, rng *rand.Rand) int {
	best, ties := 0, 1
	for i := 1; i < len(values); i++ {
		switch {
		case values[i] > values[best]:
			best, ties = i, 1
		case values[i] == values[best]:
			if ties++; rng.IntN(ties) == 0 {
				best = i
			}
		}
	}
	return best
}

// Softmax turns preferences into probabilities, in place.
func Softmax(preferences []float64) {
	top, total := slices.Max(preferences), 0.0
	for i, h := range preferences {
		preferences[i] = math.Exp(h - top)
		total += preferences[i]
	}
	for i := range preferences {
		preferences[i] /= total
	}
}

// Sample draws an index with the given probabilities.
func Sample(probabilities []float64, rng *rand.Rand) int {
	left, last := rng.Float64(), len(probabilities)-1
	for last > 0 && probabilities[last] == 0 { // or rounding could pick a forbidden action
		last--
	}
	for i, p := range probabilities[:last] {
		if left -= p; left < 0 {
			return i
		}
	}
	return last
}

// Entropy is −Σ p log p.
func Entropy(probabilities []float64) float64 {
	sum := 0.0
	for _, p := range probabilities {
		if p > 0 {
			sum -= float64(p * math.Log(p))
		}
	}
	return sum
}
