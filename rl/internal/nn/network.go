package nn

import (
	"math"
	"slices"

	"rlsweep/rl/internal/linalg"
)

// Batch has a row for each example.
type Batch = linalg.Matrix[float32]

// Parameters are trainable numbers, and the gradient gathered since their last step.
type Parameters struct{ Values, Gradient []float32 }

// NewParameters returns n zeros.
func NewParameters(n int) Parameters { return Parameters{make([]float32, n), make([]float32, n)} }

// Network is a multi-layer perceptron: each layer gives activation(x·weight + bias).
type Network struct {
	Parameters
	layers []layer
	lone   Batch // Predict's input
	ones   []float32
	live   liveUnits
}

type layer struct {
	affine
	gradient affine
	activation

	// Of the latest batch.
	input, output, inputGradient Batch
}

// affine is one layer's share of a network's values, or of their gradient.
type affine struct {
	weight linalg.Matrix[float32] // inputs × outputs
	bias   []float32
}

type activation struct {
	forward   func(x []float32)
	backward  func(gradient, y []float32)
	rectified bool // many of its outputs are zero
}

func activationNamed(name string) activation {
	switch name {
	case "tanh":
		return activation{linalg.Tanh, linalg.TanhBackward, false}
	case "relu":
		return activation{linalg.ReLU, linalg.ReLUBackward, true}
	default:
		return activation{func([]float32) {}, func(_, _ []float32) {}, false}
	}
}

// New returns a network whose weights are all zero; see [Settings.Initialise].
func (s Settings) New(inputs, outputs int) *Network {
	shapes, size := s.shapes(inputs, outputs), 0
	for _, shape := range shapes {
		size += (shape[0] + 1) * shape[1]
	}
	n := &Network{Parameters: NewParameters(size), lone: linalg.New[float32](1, inputs), ones: slices.Repeat([]float32{1}, Chunk)}
	offset := 0
	for _, shape := range shapes {
		share := func(all []float32) affine {
			m := linalg.Shape(all[offset:], shape[0]+1, shape[1])
			return affine{linalg.Shape(m.Data, shape[0], shape[1]), m.Row(shape[0])}
		}
		n.layers = append(n.layers, layer{affine: share(n.Values), gradient: share(n.Gradient), activation: activationNamed(s.Activation)})
		offset += (shape[0] + 1) * shape[1]
	}
	n.layers[len(s.Hidden)].activation = activationNamed(s.OutputActivation)
	return n
}

// Forward returns the outputs for at most [Chunk] rows, valid until the next
// call. A row's outputs have the same bits in any batch.
func (n *Network) Forward(x Batch) Batch {
	for i := range n.layers {
		l := &n.layers[i]
		l.input = x
		l.output.Resize(x.Rows, len(l.bias))
		linalg.Affine(l.output, x, l.weight, l.bias)
		l.forward(l.output.Data)
		x = l.output
	}
	return x
}

// Predict is Forward for one observation.
func (n *Network) Predict(observation []float64) []float32 {
	Narrow(n.lone.Data, observation)
	return n.Forward(n.lone).Data
}

// Backward takes a loss's gradient at the outputs of the latest Forward, and adds
// that at the weights to n.Gradient. It overwrites its contiguous argument.
func (n *Network) Backward(gradient Batch) {
	dropNegligible(gradient.Data)
	ones := linalg.RowVector(n.ones[:gradient.Rows])
	for i := len(n.layers) - 1; i >= 0; i-- {
		l := &n.layers[i]
		l.backward(gradient.Data, l.output.Data)
		linalg.Mul(linalg.RowVector(l.gradient.bias), 1, ones, linalg.Plain, gradient, linalg.Plain, 1)
		if i == 0 {
			l.addWeightGradient(gradient)
			return
		}
		l.inputGradient.Resize(gradient.Rows, l.weight.Rows)
		if n.live.find(l, gradient) {
			n.live.backward(l)
		} else {
			l.addWeightGradient(gradient)
			linalg.Mul(l.inputGradient, 1, gradient, linalg.Plain, l.weight, linalg.Transposed, 0)
		}
		gradient = l.inputGradient
	}
}

func (l *layer) addWeightGradient(gradient Batch) {
	linalg.Mul(l.gradient.weight, 1, l.input, linalg.Transposed, gradient, linalg.Plain, 1)
}

// dropNegligible zeroes what would turn subnormal on the way back, as the
// gradient of a confident softmax does, and slow some processors a hundredfold.
func dropNegligible(gradient []float32) {
	for i, g := range gradient {
		if math.Abs(float64(g)) < 1e-18 {
			gradient[i] = 0
		}
	}
}

// MoveTowards moves each weight that share of the way to the other network's.
func (n *Network) MoveTowards(other *Network, share float64) {
	linalg.Scale(n.Values, float32(1-share), n.Values)
	linalg.Axpy(n.Values, float32(share), other.Values)
}

// Narrow copies x to the start of row, rounded to float32.
func Narrow(row []float32, x []float64) {
	for i, value := range x {
		row[i] = float32(value)
	}
}

// Gather makes batch the listed rows of a table whose rows have that width.
func Gather(batch *Batch, table []float32, width int, rows []int) {
	batch.Resize(len(rows), width)
	for i, row := range rows {
		copy(batch.Row(i), table[row*width:])
	}
}
