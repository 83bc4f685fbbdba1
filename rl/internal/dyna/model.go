package dyna

import (
	"context"
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	// modelAlignment is how far the model's metrics follow what it has learned.
	modelAlignment = 0.9
	// margin is how far a rollout may go beyond the states that were seen, as a share of their range.
	margin = 0.2
	// An ending is good if its last step paid more than so many usual steps do.
	worthOfGoingOn = 10
)

// model is what the agent believes about the task.
type model struct {
	dynamics dynamics
	reward   reward
	events   events

	strayScales []linalg.Ramp // nil unless only a fall tells the states apart
}

// experience is the replay, sorted for the fits.
type experience struct {
	all       decisions
	going     decisions // those after which the episode went on
	bad, good []float32 // for each of all, 1 if it ended the episode that way
	switches  []int     // the observations that are only ever 0 or 1
}

func (a *agent) experience() *experience {
	x := &experience{all: a.replay, bad: make([]float32, len(a.replay)), good: make([]float32, len(a.replay))}
	x.going = x.all.where(func(d decision) bool { return !d.terminated })
	usual, _ := machine.Moments(x.going.rewards())
	usual /= float32(a.hold)
	for j, d := range x.all {
		switch {
		case d.terminated && d.lastReward > worthOfGoingOn*usual:
			x.good[j] = 1
		case d.terminated:
			x.bad[j] = 1
		}
	}
	if len(x.going) == 0 { // every episode is one decision long
		x.going = x.all
	}
	nexts := x.all.nexts()
	for i := range nexts.Rows {
		if a.uses(switches) && isSwitch(nexts.Row(i)) {
			x.switches = append(x.switches, i)
		}
	}
	return x
}

func isSwitch(values []float32) bool {
	other := func(x float32) bool { return x != 0 && x != 1 }
	return slices.Contains(values, 1) && !slices.ContainsFunc(values, other)
}

func sum(values []float32) (total float32) {
	for _, x := range values {
		total += x
	}
	return total
}

func (a *agent) fitModel(ctx context.Context, rng *rand.Rand) (m *model, err error) {
	x := a.experience()
	m = &model{}
	a.balancing = a.uses(balance) && isBalancing(x)
	if a.balancing {
		m.strayScales = a.strayScales(x)
	}
	if m.dynamics, err = a.fitDynamics(x, rng); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if m.reward, err = a.fitReward(x, rng); err != nil {
		return nil, err
	}
	m.events, err = a.fitEvents(ctx, x, rng)
	return m, err
}
