package dyna

import (
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
)

type matrix = machine.Matrix

// decision is an action while it was held, and what came of it.
type decision struct {
	input      []float32 // the state, and then the control
	next       []float32
	reward     float32 // summed over the steps
	lastReward float32
	terminated bool
}

// leadsTo reports whether the other began where this one left off.
func (d decision) leadsTo(other decision) bool {
	return !d.terminated && slices.Equal(d.next, other.input[:len(d.next)])
}

// decisions are kept in the order in which they were made.
type decisions []decision

func (all decisions) where(keep func(decision) bool) decisions {
	return slices.DeleteFunc(slices.Clone(all), func(d decision) bool { return !keep(d) })
}

// table returns a column for each decision, of which there must be one.
func (all decisions) table(column func(decision) []float32) matrix {
	out := machine.New(len(column(all[0])), len(all))
	for j, d := range all {
		for i, x := range column(d) {
			out.Data[i*out.Stride+j] = x
		}
	}
	return out
}

func (all decisions) inputs() matrix {
	return all.table(func(d decision) []float32 { return d.input })
}

func (all decisions) states() matrix {
	return all.table(func(d decision) []float32 { return d.input[:len(d.next)] })
}

func (all decisions) controls() matrix {
	return all.table(func(d decision) []float32 { return d.input[len(d.next):] })
}

func (all decisions) nexts() matrix {
	return all.table(func(d decision) []float32 { return d.next })
}

func (all decisions) rewards() []float32 {
	rewards := make([]float32, len(all))
	for j, d := range all {
		rewards[j] = d.reward
	}
	return rewards
}

// sample returns up to that many decisions: the terminations, which are rare and matter
// most, and others at random.
func (all decisions) sample(most int, rng *rand.Rand) decisions {
	if len(all) <= most {
		return all
	}
	var ends []int
	for j, d := range slices.Backward(all) {
		if d.terminated && len(ends) < (most+1)/2 {
			ends = append(ends, j)
		}
	}
	chosen := make([]bool, len(all))
	for _, j := range slices.Concat(ends, rng.Perm(len(all))) {
		if most > 0 && !chosen[j] {
			chosen[j] = true
			most--
		}
	}
	var kept decisions
	for j, d := range all {
		if chosen[j] {
			kept = append(kept, d)
		}
	}
	return kept
}

// store moves the finished episode into the replay.
func (a *agent) store(rng *rand.Rand) {
	episode := a.episode.sample(a.episodeCapacity, rng)
	a.episode = nil
	a.replay = append(a.replay, episode...).sample(a.capacity, rng)
	a.seen += len(episode)
}

const (
	longestHold = 4
	// stride is how far a decision should move a typical observation, in standard deviations.
	stride = 0.25
)

// suitableHold returns for how many steps to hold an action, given single random steps.
// Where a step changes little, holding makes an action's effect stand out from the
// model's errors, and lets a rollout see further.
func suitableHold(steps decisions) int {
	states, nexts := steps.states(), steps.nexts()
	var paces []float64
	for i := range states.Rows {
		changes := make([]float64, len(steps))
		for j := range changes {
			changes[j] = math.Abs(float64(nexts.Row(i)[j] - states.Row(i)[j]))
		}
		_, spread := machine.Moments(states.Row(i))
		if change := median(changes); change > 0 && spread > 0 {
			paces = append(paces, change/float64(spread))
		}
	}
	if len(paces) == 0 {
		return 1
	}
	return int(max(1, min(stride/median(paces), longestHold)))
}

// median sorts the values, of which there must be one.
func median[T float32 | float64](values []T) T {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
