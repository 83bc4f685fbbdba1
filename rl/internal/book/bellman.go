package book

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// bellman is the optimality equation on one episode's steps,
//
//	Q(s, a) = r + γ·mean over the step's successors s′ of max Q(s′, ·),
//
// and a kernel expansion Q that meets it more or less.
type bellman struct {
	pairs      pairs
	gamma, reg float64
	reach      int // see greedy
	steps      []transition
	rewards    []float64
	successors [][][]float64 // for each step, equally likely next states

	q        *kernel.Model
	table    []float64 // of q; see tabulate
	residual float64   // q's mean absolute Bellman error
}

// lineSearchSteps is how many evenly spaced points of a line search are tried.
const lineSearchSteps = 16

// observedBellman takes rewards and next states as they were seen.
func observedBellman(p pairs, gamma float64, steps []transition) *bellman {
	b := &bellman{pairs: p, gamma: gamma, steps: steps, rewards: rewards(steps)}
	for _, t := range steps {
		b.successors = append(b.successors, [][]float64{t.next})
	}
	return b
}

// returns gives the discounted sum of rewards from each step on.
func (b *bellman) returns() []float64 {
	sums := slices.Clone(b.rewards)
	for i := len(sums) - 2; i >= 0; i-- {
		sums[i] += float64(b.gamma * sums[i+1])
	}
	return sums
}

// start makes q the current answer.
func (b *bellman) start(ctx context.Context, q *kernel.Model, reg float64) (err error) {
	b.q, b.reg = q, reg
	if b.table, err = b.tabulate(ctx, q); err == nil {
		b.residual = b.meanResidual(b.table)
	}
	return err
}

// tabulate lists, step by step, q at the pair taken and then at each successor
// with each action. The table is linear in q's weights.
func (b *bellman) tabulate(ctx context.Context, q *kernel.Model) ([]float64, error) {
	table := make([]float64, 0, len(b.table))
	for i, t := range b.steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		table = append(table, q.Value(b.pairs.of(t.state, t.action)))
		for _, next := range b.successors[i] {
			for action := range b.pairs.actions {
				table = append(table, q.Value(b.pairs.of(next, action)))
			}
		}
	}
	return table, nil
}

// entries returns from a table step i's own value, and a row of action values
// for each of its successors.
func (b *bellman) entries(table []float64, i int) (taken float64, following linalg.Matrix[float64]) {
	own := table[i*len(table)/len(b.steps):]
	return own[0], linalg.Shape(own[1:], len(b.successors[i]), b.pairs.actions)
}

// greedy returns the best action after step i, of those that the episode took within
// reach steps of the next one, or of all if reach is 0. The values of the others are
// extrapolated, and a maximum would pick their errors. Forbidden actions never count.
func (b *bellman) greedy(i int, values []float64) int {
	mask := b.steps[i].nextMask
	if b.reach == 0 {
		return bestAllowed(values, mask)
	}
	near := b.steps[max(0, i+1-b.reach):min(len(b.steps), i+2+min(b.reach, len(b.steps)))]
	best := -1
	for _, t := range near {
		if discrete.Allowed(mask, t.action) && (best < 0 || values[t.action] > values[best]) {
			best = t.action
		}
	}
	if best < 0 {
		return bestAllowed(values, mask)
	}
	return best
}

func bestAllowed(values []float64, mask []bool) int {
	if mask != nil {
		values = slices.Clone(values)
		discrete.Forbid(values, mask)
	}
	return floats.MaxIdx(values)
}

func (b *bellman) meanResidual(table []float64) float64 {
	sum := 0.0
	for i, t := range b.steps {
		taken, following := b.entries(table, i)
		best := 0.0
		for j := range following.Rows {
			best += following.Row(j)[b.greedy(i, following.Row(j))]
		}
		sum += math.Abs(b.rewards[i] + t.discount(b.gamma)*best/float64(following.Rows) - taken)
	}
	return sum / float64(len(b.steps))
}

// improve does one round of policy iteration, and returns how far the residual
// fell. It solves (K − γK′)θ = r by ridge least squares, with K′ taken at the
// successors' greedy actions, and moves towards that θ.
func (b *bellman) improve(ctx context.Context, fitter *kernel.Fitter) (gain float64, err error) {
	basis := b.q.Basis
	features := make([]float64, basis.Size())
	goal, err := fitter.Solve(ctx, basis, b.reg, linalg.RowVector(b.rewards), func(row []float64, i int) {
		t := b.steps[i]
		basis.Features(row, b.pairs.of(t.state, t.action))
		_, following := b.entries(b.table, i)
		for j, next := range b.successors[i] {
			basis.Features(features, b.pairs.of(next, b.greedy(i, following.Row(j))))
			linalg.Axpy(row, -t.discount(b.gamma)/float64(following.Rows), features)
		}
	})
	if err != nil {
		return 0, err
	}
	goalTable, err := b.tabulate(ctx, goal)
	if err != nil {
		return 0, err
	}
	before := b.residual
	b.moveTowards(goal, goalTable)
	return before - b.residual, nil
}

// moveTowards takes the point between q and goal with the least residual.
func (b *bellman) moveTowards(goal *kernel.Model, goalTable []float64) {
	trial, best := make([]float64, len(b.table)), 0.0
	for k := 1; k <= lineSearchSteps; k++ {
		share := float64(k) / lineSearchSteps
		copy(trial, b.table)
		blend(trial, share, goalTable)
		if residual := b.meanResidual(trial); residual < b.residual {
			best, b.residual = share, residual
		}
	}
	blend(b.table, best, goalTable)
	blend(b.q.Weights.Data, best, goal.Weights.Data)
}

// blend sets x to (1 − share)·x + share·y.
func blend(x []float64, share float64, y []float64) {
	linalg.Scale(x, 1-share, x)
	linalg.Axpy(x, share, y)
}

// levelled returns q, shifted so that its mean over the steps is that of their
// returns. The maximum over actions that the episode never tried lifts q by an
// amount of its own, which would swamp any comparison with another episode.
func (b *bellman) levelled() *kernel.Model {
	lift := 0.0
	for i, sum := range b.returns() {
		taken, _ := b.entries(b.table, i)
		lift += (taken - sum) / float64(len(b.steps))
	}
	weights := slices.Clone(b.q.Weights.Data)
	weights[0] -= lift // the constant term's
	return kernel.NewModel(b.q.Basis, linalg.RowVector(weights))
}
