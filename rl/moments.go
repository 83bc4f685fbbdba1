package rl

import (
	"fmt"
	"slices"
	"strings"

	"rlsweep/physics"
)

const (
	// loanSteps is how many steps a lane takes before it is given the job's statistics again.
	// Its tape keeps each loan, so a loan at every step would cost as much as a replay buffer.
	loanSteps = 16
	// envPrefix starts the names of a checkpoint's arrays that belong to the environment.
	envPrefix = "env."
)

// loan is the job's statistics, as a lane was given them after so many steps of an episode.
type loan struct {
	afterSteps int
	moments    []physics.Moments
}

// normaliserOf returns nil for an environment that keeps no statistics.
func normaliserOf(env physics.Env) physics.Normaliser {
	if normaliser, ok := physics.Find[physics.Normaliser](env); ok && len(normaliser.Moments()) > 0 {
		return normaliser
	}
	return nil
}

// pool adds what a lane's step saw to the job's statistics, and now and then lends them back.
// It happens in the order of the steps, so it does not matter which lanes worked at once.
func (t *training) pool(l *lane) {
	if l.normaliser == nil {
		return
	}
	for i, rows := range l.normaliser.Samples() {
		t.moments[i].Add(rows)
	}
	if !l.playing || l.episode.Steps%loanSteps == 0 {
		lent := physics.CloneMoments(t.moments)
		l.tape.loans = append(l.tape.loans, loan{l.episode.Steps, lent})
		l.normaliser.SetMoments(lent, false)
	}
}

func momentArrays(moments []physics.Moments) (arrays []Array) {
	for _, m := range moments {
		name, shape := envPrefix+m.Name, []int{len(m.Mean)}
		arrays = append(arrays,
			Array{Name: name + ".mean", Shape: shape, Values: slices.Clone(m.Mean)},
			Array{Name: name + ".variance", Shape: shape, Values: slices.Clone(m.Variance)},
			Array{Name: name + ".count", Shape: []int{1}, Values: []float64{m.Count}},
		)
	}
	return arrays
}

// Restore loads a checkpoint into a new agent. If the checkpoint holds the statistics of a
// [physics.Normaliser], it also gives them to env, frozen, as in the job's evaluations.
func Restore(agent Agent, env physics.Env, checkpoint []Array) error {
	var agents []Array
	envs := map[string][]float64{}
	normaliser := normaliserOf(env)
	for _, array := range checkpoint {
		if name, ok := strings.CutPrefix(array.Name, envPrefix); ok && normaliser != nil {
			envs[name] = array.Values
		} else {
			agents = append(agents, array)
		}
	}
	if len(envs) > 0 {
		if err := freeze(normaliser, envs); err != nil {
			return err
		}
	}
	return agent.Load(agents)
}

func freeze(normaliser physics.Normaliser, saved map[string][]float64) error {
	moments := physics.CloneMoments(normaliser.Moments())
	for i, m := range moments {
		mean, variance, count := saved[m.Name+".mean"], saved[m.Name+".variance"], saved[m.Name+".count"]
		if len(mean) != len(m.Mean) || len(variance) != len(m.Mean) || len(count) != 1 {
			return fmt.Errorf("the checkpoint lacks the statistics %s%s for %d numbers; the environment's wrappers have changed since the job ran", envPrefix, m.Name, len(m.Mean))
		}
		moments[i] = physics.Moments{Name: m.Name, Count: count[0], Mean: mean, Variance: variance}
	}
	normaliser.SetMoments(moments, true)
	return nil
}
