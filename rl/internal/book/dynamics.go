package book

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"rlsweep/param"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// dynamics are the settings of kernel-hjb's models of an episode.
type dynamics struct {
	model, reward, noise kernel.Settings
}

func declareDynamics(p *param.Set, all kernel.Settings) dynamics {
	noise := all.WithReg(max(all.Reg, 1e-4))
	noise.Order = 3
	return dynamics{
		model:  all.DeclareRole(p, "model", "the change of state"),
		reward: all.DeclareRole(p, "reward", "the reward"),
		noise:  noise.DeclareRole(p, "noise", "the model's errors"),
	}
}

// substitute fits the reward R, the change of state F and the noise N to b's steps.
// It then gives b the rewards R(s, a) and the two successors s + F(s, a) ± N(s, a).
func (d dynamics) substitute(ctx context.Context, b *bellman, fitter *kernel.Fitter, rng *rand.Rand) error {
	points := b.pairs.taken(b.steps)
	reward, err := fitter.Regress(ctx, d.reward, points, linalg.RowVector(b.rewards), rng)
	if err != nil {
		return err
	}
	model, err := fitter.Regress(ctx, d.model, points, changes(b.steps), rng)
	if err != nil {
		return err
	}
	misses, err := d.heldOutMisses(ctx, b, fitter, rng)
	if err != nil {
		return err
	}
	noise, err := fitter.Regress(ctx, d.noise, points, misses, rng)
	if err != nil {
		return err
	}
	deviation := make([]float64, misses.Rows)
	for i, t := range b.steps {
		above, below := make([]float64, len(t.state)), make([]float64, len(t.state))
		model.Predict(above, points.Row(i))
		noise.Predict(deviation, points.Row(i))
		floats.Add(above, t.state)
		floats.SubTo(below, above, deviation)
		floats.Add(above, deviation)
		b.rewards[i], b.successors[i] = reward.Value(points.Row(i)), [][]float64{above, below}
	}
	return nil
}

// changes returns next − state, with a column for each step.
func changes(steps []transition) linalg.Matrix[float64] {
	change := linalg.New[float64](len(steps[0].state), len(steps))
	for i, t := range steps {
		for d, x := range t.state {
			change.Row(d)[i] = t.next[d] - x
		}
	}
	return change
}

// heldOutMisses returns, like changes, the errors at even steps of a model fitted
// to the odd ones, and the reverse. On its own steps a model with a tiny ridge
// makes no errors, and would claim that there is no noise.
func (d dynamics) heldOutMisses(ctx context.Context, b *bellman, fitter *kernel.Fitter, rng *rand.Rand) (linalg.Matrix[float64], error) {
	misses := changes(b.steps)
	if len(b.steps) == 1 {
		clear(misses.Data)
		return misses, nil
	}
	predicted := make([]float64, misses.Rows)
	for parity := range 2 {
		var others []transition
		for i := 1 - parity; i < len(b.steps); i += 2 {
			others = append(others, b.steps[i])
		}
		model, err := fitter.Regress(ctx, d.model, b.pairs.taken(others), changes(others), rng)
		if err != nil {
			return misses, err
		}
		for i := parity; i < len(b.steps); i += 2 {
			model.Predict(predicted, b.pairs.of(b.steps[i].state, b.steps[i].action))
			for dim, change := range predicted {
				misses.Row(dim)[i] -= change
			}
		}
	}
	return misses, nil
}
