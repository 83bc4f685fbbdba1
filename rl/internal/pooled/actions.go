package pooled

import (
	"fmt"
	"math"
	"math/rand/v2"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
)

const (
	// mostDimensions is where one residual is shared by too many causes to learn from.
	mostDimensions = 16
	// A bound beyond this stands for none: some environments give float32's largest.
	largestBound = 1e30
	// parabolaLevels is how many values fix a parabola: those at −1, 0 and 1.
	parabolaLevels = 3
	// sampledLevels is how many evenly spaced values a continuous choice is drawn from.
	sampledLevels = 33
)

// space is how an agent sees the actions: as groups that are chosen independently, each
// with a score for a few levels. Discrete actions are the levels of one group. Each
// continuous dimension is a group, scaled to run from −1 to 1, whose score is the
// parabola through three levels. A choice has one number for each group.
type space struct {
	groups, levels int
	low, high      []float64
}

func spaceOf(env physics.Spec) space {
	if len(env.Low) == 0 {
		return space{groups: 1, levels: env.Actions}
	}
	return space{len(env.Low), parabolaLevels, env.Low, env.High}
}

func checkActions(env physics.Spec) error {
	if len(env.Low) > mostDimensions {
		return fmt.Errorf("the kernel agents serve up to %d dimensions of action, and %s has %d; use ppo or sac", mostDimensions, env.Name, len(env.Low))
	}
	for i, low := range env.Low {
		if !(math.Abs(low) < largestBound && math.Abs(env.High[i]) < largestBound) {
			return fmt.Errorf("the kernel agents need bounded actions, and those of %s run from %g to %g; use ppo or controller", env.Name, low, env.High[i])
		}
	}
	return nil
}

func (s space) continuous() bool { return len(s.low) > 0 }

// mask returns the step's mask if it bears on the agent's choice. An action of several
// choices is taken for a continuous one, and the loop moves it to the nearest allowed.
func (s space) mask(step *rl.Step) []bool {
	if s.continuous() {
		return nil
	}
	return step.Mask
}

// outputs is the number of scores at a state.
func (s space) outputs() int { return s.groups * s.levels }

// act writes a choice as the environment's action.
func (s space) act(action, choice []float64) {
	copy(action, choice)
	for i, low := range s.low {
		action[i] = min(s.high[i], low+float64((choice[i]+1)/2*(s.high[i]-low)))
	}
}

func (s space) random(choice []float64, mask []bool, rng *rand.Rand) {
	if !s.continuous() {
		choice[0] = float64(discrete.Uniform(s.levels, mask, rng))
	}
	for i := range s.low {
		choice[i] = signed(rng)
	}
}

// signed draws from −1 to 1.
func signed(rng *rand.Rand) float64 { return float64(2*float64(rng.Float64())) - 1 }

// jitter moves a continuous choice by up to size, to show the slope around it.
func (s space) jitter(choice []float64, size float64, rng *rand.Rand) {
	for i := range s.low {
		choice[i] = max(-1, min(1, choice[i]+float64(size*signed(rng))))
	}
}

// best makes the choice with the highest score.
func (s space) best(choice, scores []float64, rng *rand.Rand) {
	if !s.continuous() {
		choice[0] = float64(discrete.Argmax(scores, rng))
	}
	for i := range s.low {
		choice[i] = parabolaOf(scores[i*parabolaLevels:]).peak()
	}
}

// sample draws from softmax(scores), and spoils them.
func (s space) sample(choice, scores []float64, rng *rand.Rand) {
	if !s.continuous() {
		discrete.Softmax(scores)
		choice[0] = float64(discrete.Sample(scores, rng))
	}
	level := func(k int) float64 { return float64(2*k-(sampledLevels-1)) / (sampledLevels - 1) }
	for i := range s.low {
		var chances [sampledLevels]float64
		for k := range chances {
			chances[k] = parabolaOf(scores[i*parabolaLevels:]).at(level(k))
		}
		discrete.Softmax(chances[:])
		choice[i] = level(discrete.Sample(chances[:], rng))
	}
}

// regret is how far a group's choice scores below its best.
func (s space) regret(scores []float32, choice float64) float64 {
	if s.continuous() {
		p := parabolaOf(scores)
		return p.at(p.peak()) - p.at(choice)
	}
	best := scores[0]
	for _, score := range scores[1:s.levels] {
		if score > best {
			best = score
		}
	}
	return float64(best - scores[int(choice)])
}

// parabola is slope·u + bend·u².
type parabola struct{ slope, bend float64 }

func parabolaOf[T float32 | float64](levels []T) parabola {
	left, middle, right := float64(levels[0]), float64(levels[1]), float64(levels[2])
	return parabola{float64((right - left) / 2), float64((right+left)/2) - middle}
}

func (p parabola) at(u float64) float64 { return float64((p.slope + float64(p.bend*u)) * u) }

// peak is where the parabola is highest between −1 and 1.
func (p parabola) peak() float64 {
	switch {
	case math.Abs(p.slope) < -2*p.bend:
		return p.slope / (-2 * p.bend)
	case p.slope == 0 && p.bend == 0:
		return 0
	default:
		return math.Copysign(1, p.slope)
	}
}
