package physics

// Find returns env as a T, which is an interface with some optional methods. If env lacks
// them, Find looks beneath it, through every wrapper that has the method PassesStepsTo() Env.
func Find[T any](env Env) (found T, ok bool) {
	for {
		if found, ok = env.(T); ok {
			return found, true
		}
		wrapper, wraps := env.(passer)
		if !wraps {
			return found, false
		}
		env = wrapper.PassesStepsTo()
	}
}

// passer is a wrapper whose Step hands on each action, once and unchanged.
type passer interface{ PassesStepsTo() Env }

// Masker is an [Env] that forbids some of its actions in some states.
type Masker interface {
	// Mask says which actions the latest observation allows, or is nil if it allows all.
	// It has [Spec.MaskSize] entries, and is valid until the environment's next call.
	Mask() []bool
}

// Parts gives the number of choices in each part of an action. A discrete action has one
// part, and a continuous one has none.
func (s Spec) Parts() []int {
	if s.Actions > 0 {
		return []int{s.Actions}
	}
	return s.Choices
}

// MaskSize is the length of a mask. It has an entry for each discrete action, or for each
// choice of each part of an action in turn. Continuous actions have no mask.
func (s Spec) MaskSize() int {
	size := 0
	for _, choices := range s.Parts() {
		size += choices
	}
	return size
}
