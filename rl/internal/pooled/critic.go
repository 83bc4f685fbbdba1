package pooled

import (
	"context"

	"rlsweep/rl/internal/linalg"
)

// critic is the value function V.
type critic struct {
	weights linalg.Matrix[float64] // one row
	ridge   ridge
	traces  []float64
	values  linalg.Matrix[float64]
}

// sweep fits V to its own λ-returns a few times, starting from the points' values:
//
//	(ΦᵀΦ + reg·P)θ = Φᵀ(V + Σₖ (γλ)ᵏ δₜ₊ₖ)
func (c *critic) sweep(ctx context.Context, s *settings, d *design, points []point) error {
	if err := c.ridge.factor(d, s.critic, d.grams...); err != nil {
		return err
	}
	for range s.sweeps {
		if err := ctx.Err(); err != nil {
			return err
		}
		returns := c.residuals(points, s.valueLambda, s.greediness)
		for i := range points {
			if points[i].isStep() {
				returns[i] += points[i].value
			}
		}
		d.project(&c.weights, linalg.RowVector(returns))
		c.ridge.solveRows(c.weights)
		d.apply(&c.values, c.weights)
		for i, value := range c.values.Data {
			points[i].value = value
		}
	}
	return nil
}

// residuals returns Σₖ (γλ)ᵏ δₜ₊ₖ for each step, as far as its run is stored, and 0
// for other points, where δ = r + γV(s′) − V(s) + greediness·regret. The result
// is valid until the next call.
func (c *critic) residuals(points []point, lambda, greediness float64) []float64 {
	c.traces = resize(c.traces, len(points))
	for i := len(points) - 1; i >= 0; i-- {
		p, trace := &points[i], 0.0
		if p.isStep() {
			ahead := points[i+1].value + float64(lambda*c.traces[i+1])
			trace = p.reward + float64(p.discount*ahead) - p.value + float64(greediness*p.regret)
		}
		c.traces[i] = trace
	}
	return c.traces
}
