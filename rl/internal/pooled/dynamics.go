package pooled

import (
	"context"
	"math"

	"rlsweep/rl/internal/linalg"
)

// dynamics is a model of each action's effect: the state's change F and the reward R.
type dynamics struct {
	advantages linalg.Matrix[float64] // actions × points

	ridge     ridge
	targets   linalg.Matrix[float64] // F's rows and then R's, as are the next two
	weights   linalg.Matrix[float64]
	predicted linalg.Matrix[float64]
	next      []float64
}

// lookAhead fits the model, and sets m.advantages to R(s,a) + γV(s + F(s,a)) − V(s)
// for every action at every point, given the critic's weights.
func (m *dynamics) lookAhead(ctx context.Context, s *settings, d *design, r *replay, value linalg.Matrix[float64]) error {
	reshape(&m.advantages, len(d.grams), len(r.points))
	m.next = resize(m.next, r.dims)
	discount := math.Pow(s.gamma, float64(s.repeat))
	for action := range d.grams {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.fit(s, d, r, action); err != nil {
			return err
		}
		d.apply(&m.predicted, m.weights)
		advantages, rewards := m.advantages.Row(action), m.predicted.Row(r.dims)
		for i := range r.points {
			for dim, x := range r.state(i) {
				m.next[dim] = x + m.predicted.Data[dim*m.predicted.Stride+i]
			}
			d.basis.Features32(d.narrow, m.next)
			linalg.Widen(d.wide, d.narrow)
			advantages[i] = rewards[i] + float64(discount*linalg.Dot(d.wide, value.Data)) - r.points[i].value
		}
	}
	return nil
}

// fit solves (ΦₐᵀΦₐ + reg·P)θ = Φₐᵀy for each coordinate of s′ − s, and for the reward.
func (m *dynamics) fit(s *settings, d *design, r *replay, action int) error {
	reshape(&m.targets, r.dims+1, len(r.points))
	taken := 0
	for i := range r.points {
		if r.points[i].action != action {
			continue
		}
		for dim, x := range r.state(i) {
			m.targets.Row(dim)[taken] = r.state(i + 1)[dim] - x
		}
		m.targets.Row(r.dims)[taken] = r.points[i].reward
		taken++
	}
	reshape(&m.weights, r.dims+1, d.features.Cols)
	d.projectAction(m.weights, r.points, action, m.targets.View(0, 0, r.dims+1, taken))
	if err := m.ridge.factor(d, s.model, d.grams[action]); err != nil {
		return err
	}
	m.ridge.solveRows(m.weights.View(0, 0, r.dims, m.weights.Cols))
	if s.reward != s.model {
		if err := m.ridge.factor(d, s.reward, d.grams[action]); err != nil {
			return err
		}
	}
	m.ridge.solve(m.weights.Row(r.dims))
	return nil
}
