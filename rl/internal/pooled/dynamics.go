package pooled

import (
	"context"

	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

const (
	// modelRounds is for how many rounds a model serves, unless the landmarks change.
	modelRounds = 4
	// modelTrust shrinks the model's advantages, which magnify its errors by V's slope.
	modelTrust = 0.3
)

// dynamics is a model of each choice's effect: the state's change F, the discount G of
// what follows, and the reward R. It is needed only at the landmarks.
type dynamics struct {
	// For each coordinate of F, then G, then R: landmarks × outputs.
	predicted  []linalg.Matrix[float32]
	advantages linalg.Matrix[float32] // weights

	// Scratch memory.
	weights, landmarks, values linalg.Matrix[float32]
	next                       []float64
}

// figure is what the model learns of step i. G is taken from 1, which it is mostly near.
func (r *replay) figure(figure, i int) float64 {
	switch figure {
	case r.dims:
		return r.points[i].discount - 1
	case r.dims + 1:
		return r.points[i].reward
	default:
		return r.state(i + 1)[figure] - r.state(i)[figure]
	}
}

// fitModel borrows the judge's systems, before they are factored for the round.
func (a *agent) fitModel(ctx context.Context) error {
	m, d, r, fit := &a.model, &a.design, &a.replay, &a.judge.effects
	m.predicted = resize(m.predicted, r.dims+2)
	fit.begin(d, len(m.predicted))
	m.values.Resize(len(m.predicted), blockRows)
	for first := 0; first < len(r.points); first += blockRows {
		end := min(first+blockRows, len(r.points))
		for figure := range m.predicted {
			for i := first; i < end; i++ {
				if r.points[i].isStep {
					m.values.Row(figure)[i-first] = float32(r.figure(figure, i))
				}
			}
		}
		fit.gather(d, r, first, end, m.values)
	}
	count := min(d.basis.Landmarks.Rows, d.effectWidth()-d.basis.Terms())
	d.whitening.Features(&m.landmarks, d.basis.Landmarks.View(0, 0, max(0, count), r.dims))
	var factored kernel.Settings
	for figure := range m.predicted {
		role := a.roles.model
		if figure > r.dims {
			role = a.roles.reward
		}
		if role != factored {
			if err := fit.factor(ctx, d, role, a.taper); err != nil {
				return err
			}
			factored = role
		}
		fit.solve(d, figure, &a.critic.ridge, linalg.Matrix[float32]{}, &m.weights)
		m.predicted[figure].Resize(m.landmarks.Rows, m.weights.Rows)
		linalg.Mul(m.predicted[figure], 1, m.landmarks.View(0, 0, m.landmarks.Rows, m.weights.Cols), linalg.Plain, m.weights, linalg.Transposed, 0)
	}
	return nil
}

// lookAhead sets the model's advantages to R(s,a) + G(s,a)·V(s + F(s,a)), centred, and
// interpolated between the landmarks.
func (a *agent) lookAhead() {
	m, d, dims := &a.model, &a.design, a.replay.dims
	value := d.whitening.Model(a.critic.weights)
	m.next = resize(m.next, dims)
	m.values.Resize(a.space.outputs(), m.predicted[0].Rows)
	for output := range m.values.Rows {
		for i := range m.values.Cols {
			predict := func(figure int) float64 { return float64(m.predicted[figure].Row(i)[output]) }
			for dim, x := range d.basis.Landmarks.Row(i) {
				m.next[dim] = x + predict(dim)
			}
			discount := max(0, min(1, 1+predict(dims)))
			m.values.Row(output)[i] = float32(modelTrust * (predict(dims+1) + float64(discount*value.Value(m.next))))
		}
	}
	m.advantages.Resize(m.values.Rows, d.effectWidth())
	d.whitening.Interpolate(m.advantages, m.values)
	d.centre(m.advantages)
}
