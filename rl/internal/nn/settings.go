// Package nn has multi-layer perceptrons in float32, and Adam to train them.
//
// A [Network] keeps all its weights in one slice and their gradients in another, so that [Adam] and
// snapshots treat it as one vector. Forward takes a batch of rows and remembers each layer's
// activations. Backward takes the gradient at the outputs, and adds to that of the weights. There
// is no automatic differentiation: each agent works out the gradient of its own loss.
package nn

import (
	"rlsweep/param"
	"rlsweep/rl"
)

// Settings describe a network and its optimiser.
type Settings struct {
	Hidden           []int
	Activation       string
	OutputActivation string
	Init             string

	Rate, Epsilon, WeightDecay float64
	Schedule                   Schedule // of the rate
	MaxGradNorm                float64  // 0 leaves gradients as they are
}

// Defaults are those that differ between agents.
type Defaults struct {
	Hidden, Activation, Init   string
	Rate, Epsilon, MaxGradNorm float64
}

// Declare declares the keys that all network agents share.
func Declare(p *param.Set, def Defaults) Settings {
	names := []string{"tanh", "relu", "none"}
	return Settings{
		Hidden:           p.Sizes("hidden", def.Hidden, "widths of the hidden layers"),
		Activation:       p.Choice("activation", def.Activation, names, "function after each hidden layer"),
		OutputActivation: p.Choice("output_activation", "none", names, "function after the last layer of the network that acts"),
		Init:             p.Choice("init", def.Init, []string{"orthogonal", "normc", "uniform"}, "how the first weights are drawn"),
		Rate:             p.Float("lr", def.Rate, param.Above(0), "Adam's learning rate"),
		Schedule:         DeclareSchedule(p, "lr"),
		Epsilon:          p.Float("adam_epsilon", def.Epsilon, param.Between(1e-12, 1), "added to the denominator of Adam's step"),
		WeightDecay:      p.Float("weight_decay", 0, param.AtLeast(0), "decoupled weight decay, as in AdamW"),
		MaxGradNorm:      p.Float("max_grad_norm", def.MaxGradNorm, param.AtLeast(0), "longer gradients are shortened to this; 0 is no limit"),
	}
}

// ReportRate adds the learning rate to a round's figures, if it falls.
func (s Settings) ReportRate(stats rl.Stats, left float64) {
	if s.Schedule.Falls {
		stats["lr"] = s.Schedule.At(s.Rate, left)
	}
}

// Chunk is the most rows to give a network at once. Larger batches go in pieces,
// which stay in cache and let a long round notice that it should stop.
const Chunk = 256

// Cost is what one network needs, roughly.
type Cost struct {
	Bytes          float64 // while it trains
	TargetBytes    float64 // of a copy that is only read
	ForwardSeconds float64 // for a row of a batch; a lone row takes a few times that
	StepSeconds    float64 // for a step of the optimiser
}

// Cost estimates a network with so many inputs and outputs.
func (s Settings) Cost(inputs, outputs int) Cost {
	var weights, units, largest float64
	for _, shape := range s.shapes(inputs, outputs) {
		layer := float64(shape[0]+1) * float64(shape[1])
		weights, units, largest = weights+layer, units+float64(shape[1]), max(largest, layer)
	}
	return Cost{
		// Weights, gradients, Adam's averages and a checkpoint; activations and
		// their gradients; the float64 matrices of an orthogonal start.
		Bytes:          32*weights + 8*Chunk*(float64(inputs)+units) + 16*largest,
		TargetBytes:    8*weights + 4*Chunk*units,
		ForwardSeconds: 4e-11*weights + 1e-9*units,
		StepSeconds:    2e-6 + 6e-10*weights,
	}
}

// shapes lists each layer's inputs and outputs.
func (s Settings) shapes(inputs, outputs int) [][2]int {
	var shapes [][2]int
	for _, width := range s.Hidden {
		shapes, inputs = append(shapes, [2]int{inputs, width}), width
	}
	return append(shapes, [2]int{inputs, outputs})
}
