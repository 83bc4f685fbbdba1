package discrete

import (
	"math/rand/v2"
	"slices"
)

// forbidden is the score of an action that a mask forbids. No real score comes near it, and
// a softmax gives it exactly 0. Unlike −∞, it leaves 0·log p at 0.
const forbidden = -1e37

// Allowed reports whether a mask allows an action. A nil mask allows all.
func Allowed(mask []bool, action int) bool { return mask == nil || mask[action] }

// Forbid lowers the scores of forbidden actions so far that no maximum or softmax picks them.
func Forbid[T float32 | float64](scores []T, mask []bool) {
	for action, allowed := range mask {
		if !allowed {
			scores[action] = forbidden
		}
	}
}

// Uniform draws one of so many actions, with equal chances for those that the mask allows.
func Uniform(actions int, mask []bool, rng *rand.Rand) int {
	if mask == nil {
		return rng.IntN(actions)
	}
	for {
		if action := rng.IntN(actions); mask[action] {
			return action
		}
	}
}

// Masks holds a mask for each of an agent's stored steps. It takes no memory until it is
// given a mask that is not nil.
type Masks [][]bool

// At returns the mask of step i.
func (m Masks) At(i int) []bool {
	if i >= len(m) {
		return nil
	}
	return m[i]
}

// Set stores a copy of a mask for step i.
func (m *Masks) Set(i int, mask []bool) {
	if mask != nil && i >= len(*m) {
		*m = append(*m, make(Masks, i+1-len(*m))...)
	}
	if i < len(*m) {
		(*m)[i] = slices.Clone(mask)
	}
}
