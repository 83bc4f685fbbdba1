package pooled

import (
	"fmt"
	"math"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

const (
	// sizeSample is about how many points the size of a direction is taken at.
	sizeSample = 400
	// settlingSteps is the unit of the replay's size in which settling is given.
	settlingSteps = 10000
	// gradientSoftness scales h in the softmax behind the plain gradient. At full
	// sharpness that gradient vanishes wherever the policy is sure, right or wrong.
	gradientSoftness = 0.12
)

// actor is the preferences h(s,a).
type actor struct {
	weights linalg.Matrix[float32]
	policy  *kernel.Model // the same on the plain features; nil until the first round
	ridge   ridge

	// Scratch memory.
	direction, values, preferences linalg.Matrix[float32]
	chances                        []float64
	sample                         []int
}

// updatePreferences makes, for the agent's direction D,
//
//	h ← h + pace·(step·D/rms(D) − (1 − momentum)·h)
//
// Scaling D frees the step from the rewards' units. The pace falls from 1 as the replay
// fills, so that h comes to average the noise of many rounds.
func (a *agent) updatePreferences() error {
	h, direction := &a.actor, a.judge.weights
	if a.fitsDirection() {
		direction = a.fitDirection()
	}
	h.sample = h.sample[:0]
	for rows := range slices.Chunk(a.design.rows, len(a.design.rows)/sizeSample+1) {
		h.sample = append(h.sample, rows[0])
	}
	a.design.apply(&h.values, h.sample, direction)
	size := 0.0
	for _, value := range h.values.Data {
		size += float64(float64(value) * float64(value))
	}
	if size = math.Sqrt(size / float64(len(h.values.Data))); math.IsNaN(size) || math.IsInf(size, 0) {
		return fmt.Errorf("%w: the advantages are not finite; try a larger reg", rl.ErrDiverged)
	}
	pace := 1 / (1 + a.settling*float64(a.replay.steps)/settlingSteps)
	linalg.Scale(h.weights.Data, float32(1-float64(pace*(1-a.momentum))), h.weights.Data)
	for output := range h.weights.Rows {
		linalg.Axpy(h.weights.Row(output)[:direction.Cols], float32(pace*a.step/max(size, 1e-20)), direction.Row(output))
	}
	return nil
}

// fitsDirection reports whether D lies outside the actor's basis. Otherwise the
// advantages' own weights serve.
func (a *agent) fitsDirection() bool {
	own, effects := a.roles.actor, a.roles.widestEffect()
	return a.method == PG || own.MaxNystrom < effects.MaxNystrom || own.Order < effects.Order
}

// fitDirection solves (ΨᵀΨ + reg·P)θ = ΨᵀD.
func (a *agent) fitDirection() linalg.Matrix[float32] {
	h, d := &a.actor, &a.design
	h.direction.Resize(h.weights.Rows, h.weights.Cols)
	clear(h.direction.Data)
	for first := 0; first < len(d.rows); first += blockRows {
		rows := d.rows[first:min(first+blockRows, len(d.rows))]
		if d.apply(&h.values, rows, a.judge.weights); a.method == PG {
			d.apply(&h.preferences, rows, h.weights)
			for k := range rows {
				discrete.Forbid(h.preferences.Row(k), a.replay.masks.At(first+k))
			}
			h.toPlainGradient(a.space)
		}
		d.project(h.direction, &a.replay, first, h.values)
	}
	for output := range h.direction.Rows {
		h.ridge.Solve(h.direction.Row(output))
	}
	return h.direction
}

// toPlainGradient multiplies each group's advantages, which are the natural gradient, by
// the policy's Fisher information. For discrete actions that gives π(a)·(A(a) − ΣπA). A
// continuous choice is taken as a draw about a mean, for which it is π's variance.
func (h *actor) toPlainGradient(s space) {
	h.chances = resize(h.chances, s.levels)
	for first := 0; first < len(h.values.Data); first += s.levels {
		advantages := h.values.Data[first:][:s.levels]
		for level := range h.chances {
			h.chances[level] = gradientSoftness * float64(h.preferences.Data[first+level])
		}
		if discrete.Softmax(h.chances); s.continuous() {
			left, right := h.chances[0], h.chances[2]
			linalg.Scale(advantages, float32(left+right-float64((right-left)*(right-left))), advantages)
			continue
		}
		expected := 0.0
		for level, chance := range h.chances {
			expected += float64(chance * float64(advantages[level]))
		}
		for level, chance := range h.chances {
			advantages[level] = float32(chance * (float64(advantages[level]) - expected))
		}
	}
}
