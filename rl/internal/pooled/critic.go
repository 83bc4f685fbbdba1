package pooled

import (
	"math"
	"slices"

	"rlsweep/rl/internal/linalg"
)

const (
	// medianSample is about how many residuals the median is taken of.
	medianSample = 300
	// smallRegret, in medians of the residuals, is where an action is half a mistake.
	smallRegret = 0.2
)

// critic is the value function V.
type critic struct {
	weights linalg.Matrix[float32] // one row
	ridge   ridge

	// Sizes of the residuals at the last sweep. They free the toll and the clip from the
	// rewards' units, and let both fade as the value comes to fit.
	medianError, medianSmoothed, meanError float64

	// Scratch memory.
	change           []float32
	errors, smoothed []float64
	values           linalg.Matrix[float32]
}

// trace says how residuals are summed along a run. The zero value takes each alone.
type trace struct {
	lambda, greediness float64
	// Old runs were played by a worse policy. Blaming a state for all that followed
	// it then would teach the agent to stall short of it for ever.
	optimism float64
	// What followed a mistake says little of where the policy now leads.
	cut float64
}

// passBack is the part of a decision's Δ that reaches the decision before it.
func (t trace) passBack(sum, regret, small float64) float64 {
	if regret <= 0 {
		return sum
	}
	return sum * (1 - t.cut*regret/(regret+small))
}

// extend returns Δ = δ + greediness·regret + γλΔ′, where a negative Δ′ counts only
// 1 − optimism times.
func (t trace) extend(residual, regret, discount, later float64) float64 {
	if later < 0 {
		later *= 1 - t.optimism
	}
	return residual + float64(t.greediness*regret) + float64(discount*t.lambda*later)
}

// sweep fits V to its own λ-returns V + Δ, by
//
//	(ΨᵀΨ + reg·P)·change = ΨᵀΔ − reg·P·θ
//
// which corrects float32's errors as it goes, and notes each decision's surprise. It reads
// the features once, from the last block to the first, as each Δ builds on the next.
func (a *agent) sweep() {
	c, d, r := &a.critic, &a.design, &a.replay
	c.change = resize(c.change, c.weights.Cols)
	c.ridge.pull(c.change, -1, c.weights.Data)
	c.errors, c.smoothed, c.meanError = c.errors[:0], c.smoothed[:0], 0
	a.judge.surprises = resize(a.judge.surprises, len(r.points))
	toll := a.crowdingCost * c.medianError
	var nextValue, ahead, smoothed float64
	var returns [blockRows]float32
	sampled, stride := 0, len(r.points)/medianSample+1
	for end := len(r.points); end > 0; end -= blockRows {
		first := max(0, end-blockRows)
		d.apply(&c.values, d.rows[first:end], c.weights)
		if !a.judge.regretsKnown {
			a.noteRegrets(first, end)
		}
		for k := end - first - 1; k >= 0; k-- {
			p, value := &r.points[first+k], float64(c.values.Data[k])
			if !p.isStep {
				nextValue, ahead, smoothed, returns[k] = value, 0, 0, 0
				continue
			}
			regret := 0.0
			for _, own := range a.judge.regrets[(first+k)*r.groups:][:r.groups] {
				regret += own
			}
			plain := p.reward + float64(p.discount*nextValue) - value
			residual := plain - float64(toll*r.crowding[p.cell])
			nextValue, ahead = value, a.valueTrace.extend(residual, regret, p.discount, ahead)
			smoothed = a.advantageTrace.extend(residual, 0, p.discount, smoothed)
			returns[k], ahead = float32(ahead), a.valueTrace.passBack(ahead, regret, float64(smallRegret*c.medianSmoothed))
			a.judge.surprises[first+k] = surprise{plain: residual + regret, smoothed: smoothed + regret}
			c.meanError += math.Abs(residual)
			if sampled--; sampled <= 0 {
				sampled, c.errors, c.smoothed = stride, append(c.errors, plain), append(c.smoothed, smoothed)
			}
		}
		d.features.CombineAhead(c.change, d.rows[first:end], returns[:end-first], d.rows[max(0, first-blockRows):])
	}
	a.judge.regretsKnown = true
	c.ridge.Solve(c.change)
	linalg.Axpy(c.weights.Data, 1, c.change)
	c.medianError, c.medianSmoothed = medianSize(c.errors), medianSize(c.smoothed)
	c.meanError /= float64(r.steps)
}

// medianSize is the median size of the values that are not zero, which it spoils.
func medianSize(values []float64) float64 {
	values = slices.DeleteFunc(values, func(x float64) bool { return x == 0 })
	if len(values) == 0 {
		return 0
	}
	for i, x := range values {
		values[i] = math.Abs(x)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
