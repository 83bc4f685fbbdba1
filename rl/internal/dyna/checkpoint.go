package dyna

import (
	"fmt"
	"io"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/arrays"
	"rlsweep/rl/internal/linalg"
	"rlsweep/rl/internal/state"
)

const (
	holdArray       = "action_repeat"
	inputsArray     = "policy.inputs"
	projectionArray = "policy.projection"
	landmarksArray  = "policy.landmarks"
	weightsArray    = "policy.weights"
)

func (a *agent) Save() []rl.Array {
	saved := []rl.Array{{Name: holdArray, Shape: []int{1}, Values: []float64{float64(max(1, a.hold))}}}
	add := func(name string, m linalg.Matrix[float64]) {
		saved = append(saved, rl.Array{Name: name, Shape: []int{m.Rows, m.Cols}, Values: slices.Clone(m.Data), Float32: true})
	}
	if p := a.policy; p != nil {
		add(inputsArray, p.inputs)
		add(projectionArray, p.projection)
		add(landmarksArray, p.landmarks)
		add(weightsArray, p.weights)
	}
	return saved
}

func (a *agent) Load(saved []rl.Array) error {
	hold, err := arrays.Find(saved, holdArray, 1)
	if err != nil {
		return err
	}
	if !(hold.Values[0] >= 1) {
		return fmt.Errorf("the checkpoint's %s is %v, not a number of steps", holdArray, hold.Values[0])
	}
	a.hold = int(min(hold.Values[0], 1<<53))
	if len(saved) == 1 { // saved before the first round
		return nil
	}
	find := func(name string, rows, cols int) (m linalg.Matrix[float64]) {
		var array rl.Array
		if err == nil {
			array, err = arrays.Find(saved, name, rows, cols)
		}
		if err != nil {
			return m
		}
		return linalg.Shape(slices.Clone(array.Values), array.Shape[0], array.Shape[1])
	}
	inputs := find(inputsArray, a.dims, 4)
	projection := find(projectionArray, a.dims, a.dims)
	landmarks := find(landmarksArray, arrays.AnySize, a.dims)
	weights := find(weightsArray, a.space.size, landmarks.Rows+1+a.dims)
	if err == nil {
		a.policy = newPolicy(inputs, projection, landmarks, weights)
	}
	return err
}

func (a *agent) WriteState(w io.Writer) error { return state.Fields{&a.progress}.Write(w) }

func (a *agent) ReadState(r io.Reader) error { return state.Fields{&a.progress}.Read(r) }

func (*agent) TiedToLength() bool { return false }

// StateBytes guesses the size of a snapshot: the replay, the carried states and the actor.
func (s *settings) StateBytes(job rl.Job) float64 {
	stored, width := s.expectedStored(job), float64(2*job.Env.ObservationSize+spaceOf(job.Env).size+8)
	landmarks := min(2*stored, float64(s.landmarks))
	return 4*(stored+float64(s.starts)+4*landmarks)*width + 4*landmarks*(landmarks+lanes)
}
