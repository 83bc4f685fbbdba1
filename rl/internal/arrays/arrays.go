// Package arrays helps agents to restore themselves from a checkpoint.
package arrays

import (
	"fmt"
	"slices"

	"rlsweep/rl"
)

// AnySize matches a dimension of any length.
const AnySize = -1

// Find returns the array of that name, or says why a checkpoint does not fit.
func Find(saved []rl.Array, name string, shape ...int) (rl.Array, error) {
	i := slices.IndexFunc(saved, func(a rl.Array) bool { return a.Name == name })
	if i < 0 {
		return rl.Array{}, fmt.Errorf("the checkpoint has no array %q", name)
	}
	if !slices.EqualFunc(saved[i].Shape, shape, func(got, want int) bool { return want == AnySize || got == want }) {
		return rl.Array{}, fmt.Errorf("the checkpoint's array %q has shape %v, not %v", name, saved[i].Shape, shape)
	}
	return saved[i], nil
}
