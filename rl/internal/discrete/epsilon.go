package discrete

import (
	"math"

	"rlsweep/param"
	"rlsweep/rl"
)

// Epsilon is the chance of a random action: max(End, Start·Decayᵗ), where t
// counts episodes, or steps if PerStep is set.
type Epsilon struct {
	Start, End, Decay float64
	PerStep           bool
}

// DeclareEpsilon declares eps_start, eps_end, eps_decay and eps_decay_per.
func DeclareEpsilon(p *param.Set, def Epsilon) Epsilon {
	unit, per := param.Between(0, 1), "episode"
	if def.PerStep {
		per = "step"
	}
	return Epsilon{
		Start:   p.Float("eps_start", def.Start, unit, "chance of a random action at first"),
		End:     p.Float("eps_end", def.End, unit, "least chance of a random action"),
		Decay:   p.Float("eps_decay", def.Decay, unit, "factor by which that chance shrinks"),
		PerStep: p.Choice("eps_decay_per", per, []string{"episode", "step"}, "how often it shrinks") == "step",
	}
}

// At returns the chance at step.
func (e Epsilon) At(step *rl.Step) float64 {
	elapsed := step.Episode
	if e.PerStep {
		elapsed = step.Taken
	}
	return max(e.End, e.Start*math.Pow(e.Decay, float64(elapsed)))
}

// Explores draws whether step's action is to be random.
func (e Epsilon) Explores(step *rl.Step) bool { return step.Rand.Float64() < e.At(step) }
