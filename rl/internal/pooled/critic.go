package pooled

import (
	"context"

	"rlsweep/rl/internal/linalg"
)

// critic is the value function V.
type critic struct {
	weights linalg.Matrix[float64] // one row
	ridge   ridge                  // factored once a round
	traces  []float64
	values  linalg.Matrix[float64]
}

// sweep fits V to its own λ-returns a few times, starting from the points' values:
//
//	(ΦᵀΦ + reg·P)θ = Φᵀ(V + Δ)
func (c *critic) sweep(ctx context.Context, s *settings, d *design, points []point) error {
	for range s.sweeps {
		if err := ctx.Err(); err != nil {
			return err
		}
		returns := c.residuals(points, s.valueTrace)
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

// trace says how residuals are summed along a run. The zero value takes each alone.
type trace struct {
	lambda, greediness float64
	// Old runs were played by a worse policy. Blaming a state for all that followed
	// it then would teach the agent to stall short of it for ever.
	optimism float64
}

// residuals returns Δ = δ + γλΔ′ for each step, as far as its run is stored, and 0
// for other points, where δ = r − toll + γV(s′) − V(s) + greediness·regret. A negative
// Δ′ counts only 1 − optimism times. The result is valid until the next call.
func (c *critic) residuals(points []point, t trace) []float64 {
	c.traces = resize(c.traces, len(points))
	for i := len(points) - 1; i >= 0; i-- {
		p, sum := &points[i], 0.0
		if p.isStep() {
			later := max(c.traces[i+1], (1-t.optimism)*c.traces[i+1])
			ahead := points[i+1].value + float64(t.lambda*later)
			sum = p.reward - p.toll + float64(p.discount*ahead) - p.value + float64(t.greediness*p.regret)
		}
		c.traces[i] = sum
	}
	return c.traces
}
