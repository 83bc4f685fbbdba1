package rl

import (
	"fmt"
	"math"
	"slices"

	"rlsweep/physics"
)

// Allows reports whether the step's mask allows a discrete action.
func (s *Step) Allows(action int) bool { return s.Mask == nil || s.Mask[action] }

// maskOf returns an environment's latest mask, or nil if it forbids nothing.
func maskOf(masker physics.Masker) []bool {
	if masker == nil {
		return nil
	}
	mask := masker.Mask()
	if !slices.Contains(mask, false) {
		return nil
	}
	return mask
}

// seeMask copies the mask that goes with the latest observation. At the end of an episode
// many environments allow nothing, and that counts as no mask.
func (l *lane) seeMask(last bool) error {
	mask := maskOf(l.masker)
	spare := l.step.NextMask[:0]
	l.step.NextMask = nil
	if mask == nil {
		return nil
	}
	if size := l.spec.MaskSize(); len(mask) != size {
		return fmt.Errorf("episode %d: an action mask has %d entries, and the environment's actions need %d", l.episode.Index, len(mask), size)
	}
	if allowsSomething(mask, l.spec.Parts()) {
		l.step.NextMask = append(spare, mask...)
	} else if !last {
		return fmt.Errorf("episode %d, step %d: the action mask allows nothing; allow an action there, or end the episode", l.episode.Index, l.episode.Steps)
	}
	return nil
}

func allowsSomething(mask []bool, parts []int) bool {
	for _, choices := range parts {
		if !slices.Contains(mask[:choices], true) {
			return false
		}
		mask = mask[choices:]
	}
	return true
}

// obeyMask moves a forbidden action to the nearest allowed one, so that not even an agent
// that knows nothing of masks can take it. Such an agent then observes the action taken.
func (l *lane) obeyMask() {
	mask := l.step.Mask
	if mask == nil || !finite(l.step.Action...) {
		return
	}
	for part, choices := range l.spec.Parts() {
		wanted := l.step.Action[part]
		if chosen := int(max(0, min(math.Round(wanted), float64(choices-1)))); !mask[chosen] {
			l.step.Action[part] = float64(nearestAllowed(wanted, mask[:choices]))
		}
		mask = mask[choices:]
	}
}

// nearestAllowed takes the lower of two that are equally near.
func nearestAllowed(wanted float64, mask []bool) int {
	nearest := slices.Index(mask, true)
	for choice, allowed := range mask {
		if allowed && math.Abs(float64(choice)-wanted) < math.Abs(float64(nearest)-wanted) {
			nearest = choice
		}
	}
	return nearest
}
