package controller

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"rlsweep/physics"
	"rlsweep/physics/exact"
)

const (
	sightsPerTrial = 32
	probeCount     = 128
	probedShare    = 0.3 // of the trials, from the best down
)

// see keeps a uniform sample of the trial's observations, by reservoir sampling.
func (t *trial) see(observation []float64, rng *rand.Rand) {
	if len(t.sights) < sightsPerTrial {
		t.sights = append(t.sights, slices.Clone(observation))
	} else if slot := rng.IntN(int(t.steps) + 1); slot < sightsPerTrial {
		copy(t.sights[slot], observation)
	}
}

// behaviour describes weights by what they do at some observations. Weights that
// are far apart but act alike, such as a rescaled law, then share their evidence.
type behaviour struct {
	env    physics.Spec
	law    law
	chart  chart
	probes [][]float64

	vector []float64
}

// pickProbes draws observations from the best trials, where the actions matter.
func (b *behaviour) pickProbes(trials []trial, scores []float64, rng *rand.Rand) {
	order := make([]int, len(trials))
	floats.ArgsortStable(slices.Clone(scores), order)
	best := order[len(order)-max(1, int(probedShare*float64(len(order)))):]
	b.probes = b.probes[:0]
	for range probeCount {
		sights := trials[best[rng.IntN(len(best))]].sights
		b.probes = append(b.probes, sights[rng.IntN(len(sights))])
	}
}

// of returns a vector, valid until the next call, whose squared distance from
// another is the share of probes where two laws differ. A continuous action
// differs by the square of the share of its range between them.
func (b *behaviour) of(point []float64) []float64 {
	weights, action := b.chart.weights(point), make([]float64, b.env.ActionSize())
	b.vector = b.vector[:0]
	for _, probe := range b.probes {
		b.law.act(action, weights, probe, nil)
		if start := len(b.vector); b.env.Actions > 0 {
			b.vector = append(b.vector, make([]float64, b.env.Actions)...)
			b.vector[start+int(action[0])] = 1 / math.Sqrt2
		}
		for i, low := range b.env.Low {
			share := action[i] / (b.env.High[i] - low)
			if math.IsInf(b.env.High[i]-low, 0) {
				share = exact.Tanh(action[i]) / 2
			}
			b.vector = append(b.vector, share)
		}
	}
	floats.Scale(1/math.Sqrt(float64(len(b.probes)*len(action))), b.vector)
	return b.vector
}
