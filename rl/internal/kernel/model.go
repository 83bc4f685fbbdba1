package kernel

import (
	"fmt"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/arrays"
	"rlsweep/rl/internal/linalg"
)

// Model is a function with one or more outputs, each a weighted sum of features.
type Model struct {
	*Basis
	Weights linalg.Matrix[float64] // a row for each output

	features []float64
}

// NewModel joins a basis and its weights, which it does not copy.
func NewModel(basis *Basis, weights linalg.Matrix[float64]) *Model {
	return &Model{Basis: basis, Weights: weights, features: make([]float64, basis.Size())}
}

// Predict writes the outputs at x to out.
func (m *Model) Predict(out, x []float64) {
	m.Features(m.features, x)
	for i := range out {
		out[i] = linalg.Dot(m.features, m.Weights.Row(i))
	}
}

// Value returns the first output at x.
func (m *Model) Value(x []float64) float64 {
	var out [1]float64
	m.Predict(out[:], x)
	return out[0]
}

// Save returns the model as the arrays name.kernel, name.order, name.centre,
// name.scale or name.projection, name.landmarks and name.weights (features × outputs).
func (m *Model) Save(name string) []rl.Array {
	weights := linalg.New[float64](m.Weights.Cols, m.Weights.Rows)
	linalg.Transpose(weights, m.Weights)
	vector := func(part string, values ...float64) rl.Array {
		return rl.Array{Name: name + part, Shape: []int{len(values)}, Values: slices.Clone(values)}
	}
	scaling := vector(".scale", m.Scaling.Scale...)
	if m.Scaling.Scale == nil {
		scaling = vector(".projection", m.Scaling.Projection.Data...)
		scaling.Shape = []int{m.Landmarks.Cols, m.Landmarks.Cols}
	}
	return []rl.Array{
		vector(".kernel", float64(m.Kind)),
		vector(".order", float64(m.Order)),
		vector(".centre", m.Scaling.Centre...),
		scaling,
		{Name: name + ".landmarks", Shape: []int{m.Landmarks.Rows, m.Landmarks.Cols}, Values: slices.Clone(m.Landmarks.Data)},
		{Name: name + ".weights", Shape: []int{weights.Rows, weights.Cols}, Values: weights.Data},
	}
}

// Saved reports whether there is a model of that name to load.
func Saved(saved []rl.Array, name string) bool {
	return has(saved, name+".weights")
}

func has(saved []rl.Array, name string) bool {
	return slices.ContainsFunc(saved, func(a rl.Array) bool { return a.Name == name })
}

// Load restores what Save gave, which must have that many inputs and outputs.
func Load(saved []rl.Array, name string, inputs, outputs int) (*Model, error) {
	var err error
	find := func(part string, shape ...int) (a rl.Array) {
		if err == nil {
			a, err = arrays.Find(saved, name+part, shape...)
		}
		return a
	}
	kind, order := find(".kernel", 1), find(".order", 1)
	scaling, landmarks := Scaling{Centre: slices.Clone(find(".centre", inputs).Values)}, find(".landmarks", arrays.AnySize, inputs)
	if has(saved, name+".projection") {
		scaling.Projection = linalg.New[float64](inputs, inputs)
		copy(scaling.Projection.Data, find(".projection", inputs, inputs).Values)
	} else {
		scaling.Scale = slices.Clone(find(".scale", inputs).Values)
	}
	if err != nil {
		return nil, err
	}
	if !wholeUpTo(kind.Values[0], len(kindNames)-1) || !wholeUpTo(order.Values[0], maxOrder) {
		return nil, fmt.Errorf("the checkpoint's %s has an unknown kernel %v or order %v", name, kind.Values, order.Values)
	}
	points := linalg.Shape(landmarks.Values, landmarks.Shape[0], inputs)
	basis := NewBasis(linalg.Kernel(kind.Values[0]), int(order.Values[0]), scaling, points, nil)
	stored := find(".weights", basis.Size(), outputs)
	if err != nil {
		return nil, err
	}
	weights := linalg.New[float64](outputs, basis.Size())
	linalg.Transpose(weights, linalg.Shape(stored.Values, basis.Size(), outputs))
	return NewModel(basis, weights), nil
}

func wholeUpTo(x float64, most int) bool {
	return x >= 0 && x <= float64(most) && x == float64(int(x))
}
