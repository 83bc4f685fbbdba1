package nn

import (
	"fmt"

	"rlsweep/rl"
	"rlsweep/rl/internal/arrays"
	"rlsweep/rl/internal/linalg"
)

// Tensor is live memory under the name that checkpoints give it.
type Tensor struct {
	Name   string
	Shape  []int
	Values []float32
}

// Tensors lists prefix.0.weight, prefix.0.bias, prefix.1.weight and so on.
func (n *Network) Tensors(prefix string) []Tensor {
	var tensors []Tensor
	for i, l := range n.layers {
		tensors = append(tensors,
			Tensor{fmt.Sprintf("%s.%d.weight", prefix, i), []int{l.weight.Rows, l.weight.Cols}, l.weight.Data},
			Tensor{fmt.Sprintf("%s.%d.bias", prefix, i), []int{len(l.bias)}, l.bias})
	}
	return tensors
}

// Save copies tensors for a checkpoint.
func Save(tensors []Tensor) []rl.Array {
	saved := make([]rl.Array, len(tensors))
	for i, t := range tensors {
		saved[i] = rl.Array{Name: t.Name, Shape: t.Shape, Values: make([]float64, len(t.Values)), Float32: true}
		linalg.Widen(saved[i].Values, t.Values)
	}
	return saved
}

// Load fills tensors from a checkpoint.
func Load(tensors []Tensor, saved []rl.Array) error {
	for _, t := range tensors {
		array, err := arrays.Find(saved, t.Name, t.Shape...)
		if err != nil {
			return err
		}
		Narrow(t.Values, array.Values)
	}
	return nil
}
