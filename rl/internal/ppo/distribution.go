package ppo

import (
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/physics/exact"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/nn"
)

// distribution is the policy at one state.
type distribution interface {
	// set takes the policy network's outputs at that state.
	set(outputs []float32)
	sample(action []float64, rng *rand.Rand)
	mode(action []float64, rng *rand.Rand)
	// confine brings an action within the environment's bounds.
	confine(action []float64)
	logProb(action []float64) float64
	entropy() float64
	// backward differentiates logProbWeight·logProb(action) + entropyWeight·entropy().
	// It sets the gradient at the outputs, and adds to that of its own parameters.
	backward(gradient []float32, action []float64, logProbWeight, entropyWeight float64)
}

// categorical is the softmax of the outputs.
type categorical struct{ p, logP []float64 }

func newCategorical(actions int) *categorical {
	return &categorical{make([]float64, actions), make([]float64, actions)}
}

func (c *categorical) set(logits []float32) {
	top, total := float64(slices.Max(logits)), 0.0
	for i, logit := range logits {
		c.logP[i] = float64(logit) - top
		c.p[i] = math.Exp(c.logP[i])
		total += c.p[i]
	}
	logTotal := math.Log(total)
	for i := range c.p {
		c.p[i] /= total
		c.logP[i] -= logTotal
	}
}

func (c *categorical) sample(action []float64, rng *rand.Rand) {
	action[0] = float64(discrete.Sample(c.p, rng))
}

func (c *categorical) mode(action []float64, rng *rand.Rand) {
	action[0] = float64(discrete.Argmax(c.logP, rng))
}

func (*categorical) confine([]float64) {}

func (c *categorical) logProb(action []float64) float64 { return c.logP[int(action[0])] }

func (c *categorical) entropy() float64 {
	sum := 0.0
	for i, p := range c.p {
		sum -= float64(p * c.logP[i])
	}
	return sum
}

func (c *categorical) backward(gradient []float32, action []float64, logProbWeight, entropyWeight float64) {
	entropy := c.entropy()
	for i, p := range c.p {
		g := float64(-p * (logProbWeight + float64(entropyWeight*(c.logP[i]+entropy))))
		if i == int(action[0]) {
			g += logProbWeight
		}
		gradient[i] = float32(g)
	}
}

// gaussian has the outputs as its mean, and a trainable standard deviation for
// each dimension that does not depend on the state.
type gaussian struct {
	logStd    nn.Parameters
	low, high []float64
	mean, std []float64
	stdOf     []float32 // the log σ that std was worked out from
}

// halfLog2Pi is ½·log 2π.
const halfLog2Pi = 0.91893853320467274178

func newGaussian(low, high []float64, logStd float64) *gaussian {
	g := &gaussian{nn.NewParameters(len(low)), low, high, make([]float64, len(low)), slices.Repeat([]float64{1}, len(low)), make([]float32, len(low))}
	for i := range low {
		g.logStd.Values[i] = float32(logStd)
	}
	return g
}

func (g *gaussian) set(means []float32) {
	for i, mean := range means {
		g.mean[i] = float64(mean)
		if logStd := g.logStd.Values[i]; logStd != g.stdOf[i] {
			g.std[i], g.stdOf[i] = math.Exp(float64(logStd)), logStd
		}
	}
}

func (g *gaussian) sample(action []float64, rng *rand.Rand) {
	for i := range action {
		action[i] = g.mean[i] + float64(g.std[i]*exact.Normal(rng))
	}
}

func (g *gaussian) mode(action []float64, _ *rand.Rand) { copy(action, g.mean) }

func (g *gaussian) confine(action []float64) {
	for i, x := range action {
		action[i] = max(g.low[i], min(x, g.high[i]))
	}
}

func (g *gaussian) logProb(action []float64) float64 {
	sum := 0.0
	for i, x := range action {
		z := (x - g.mean[i]) / g.std[i]
		sum -= float64(z*z/2) + float64(g.logStd.Values[i]) + halfLog2Pi
	}
	return sum
}

func (g *gaussian) entropy() float64 {
	sum := 0.0
	for _, logStd := range g.logStd.Values {
		sum += float64(logStd) + 0.5 + halfLog2Pi
	}
	return sum
}

func (g *gaussian) backward(gradient []float32, action []float64, logProbWeight, entropyWeight float64) {
	for i, x := range action {
		z := (x - g.mean[i]) / g.std[i]
		gradient[i] = float32(logProbWeight * z / g.std[i])
		g.logStd.Gradient[i] += float32(float64(logProbWeight*(float64(z*z)-1)) + entropyWeight)
	}
}
