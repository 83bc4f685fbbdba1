package controller

import (
	"math"
	"strings"

	"rlsweep/physics"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/linalg"
)

// law turns an observation into an action, given weights from low to 1.
type law struct {
	name  string // of the weights in a checkpoint
	shape []int  // of the weights
	low   float64
	act   func(action, weights, observation []float64, mask []bool)
}

const (
	landerLaw = "lander_weights"
	linearLaw = "linear_weights"
)

// lawFor picks env's law. If only env's name is known, a linear law has size 0.
func lawFor(env physics.Spec) law {
	name := strings.TrimPrefix(strings.ToLower(env.Name), "gym:")
	lander := strings.HasPrefix(name, "lunarlander") && (env.ObservationSize == 8 || env.ObservationSize == 0)
	switch {
	case lander && len(env.Low) == 2:
		return law{landerLaw, []int{12}, 0, throttleLander}
	case lander && (env.Actions == 4 || env.ActionSize() == 0):
		return law{landerLaw, []int{12}, 0, fireLander}
	case env.Actions > 0:
		return law{linearLaw, []int{env.Actions - 1, env.ObservationSize}, -1, chooseLinearly}
	default:
		return law{linearLaw, []int{len(env.Low), env.ObservationSize}, -1, pushLinearly(env)}
	}
}

func (l law) size() int {
	size := 1
	for _, length := range l.shape {
		size *= length
	}
	return size
}

// steerLander says how much the lander should turn and climb.
func steerLander(w, o []float64) (turn, lift float64) {
	if o[6] != 0 || o[7] != 0 {
		return w[8], -o[3] * w[9]
	}
	turn = float64((clamp(float64(o[0]*w[0])+float64(o[2]*w[1]), -w[2], w[2])-o[4])*w[4]) - float64(o[5]*w[5])
	lift = float64((float64(w[3]*math.Abs(o[0]))-o[1])*w[6]) - float64(o[3]*w[7])
	return turn, lift
}

func fireLander(action, w, o []float64, _ []bool) {
	switch turn, lift := steerLander(w, o); {
	case lift > math.Abs(turn) && lift > w[10]:
		action[0] = 2
	case turn < -w[11]:
		action[0] = 3
	case turn > w[11]:
		action[0] = 1
	default:
		action[0] = 0
	}
}

// throttleLander starts each engine at the same threshold as fireLander, and
// opens it further beyond.
func throttleLander(action, w, o []float64, _ []bool) {
	const gain, sideThreshold = 20, 0.5
	turn, lift := steerLander(w, o)
	action[0], action[1] = clamp(gain*(lift-w[10]), -1, 1), 0
	if beyond := math.Abs(turn) - w[11]; beyond > 0 {
		action[1] = math.Copysign(min(sideThreshold+float64(gain*beyond), 1), -turn)
	}
}

// chooseLinearly takes the first allowed action of the highest score. Action 0 scores 0,
// and each other one its row of weights times the observation.
func chooseLinearly(action, w, o []float64, mask []bool) {
	best := 0.0
	if !discrete.Allowed(mask, 0) {
		best = math.Inf(-1)
	}
	action[0] = 0
	for row := range len(w) / len(o) {
		if score := linalg.Dot(w[row*len(o):][:len(o)], o); score > best && discrete.Allowed(mask, row+1) {
			action[0], best = float64(row+1), score
		}
	}
}

// pushLinearly maps each row of weights times the observation from [−1, 1] onto
// its action's bounds. An unbounded action takes the product as it is.
func pushLinearly(env physics.Spec) func(action, w, o []float64, _ []bool) {
	return func(action, w, o []float64, _ []bool) {
		for i, low := range env.Low {
			push, high := linalg.Dot(w[i*len(o):][:len(o)], o), env.High[i]
			if !math.IsInf(high-low, 0) {
				push = float64((low+high)/2) + float64(push*(high-low)/2)
			}
			action[i] = clamp(push, low, high)
		}
	}
}

func clamp(x, low, high float64) float64 { return max(low, min(x, high)) }
