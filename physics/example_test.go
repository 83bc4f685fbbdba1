package physics_test

import (
	"context"
	"fmt"

	"rlsweep/param"
	"rlsweep/physics"
)

// corridor is an environment, and its own settings. Action 1 goes right, and action 0 left.
type corridor struct{ length, position int }

func (c *corridor) Declare(p *param.Set) {
	c.length = p.Int("length", 2, param.AtLeast(1), "steps from end to end")
}

func (*corridor) Spec() physics.Spec {
	return physics.Spec{Name: "Corridor", ObservationSize: 1, Actions: 2, MaxSteps: 100}
}

func (c *corridor) Open(context.Context, int) (physics.Env, error) { return new(*c), nil }
func (*corridor) Close() error                                     { return nil }

func (c *corridor) Reset(int64) ([]float64, error) {
	c.position = 0
	return []float64{0}, nil
}

func (c *corridor) Step(action []float64) (physics.Outcome, error) {
	c.position += 2*int(action[0]) - 1
	return physics.Outcome{Observation: []float64{float64(c.position)}, Reward: -1, Terminated: c.position == c.length}, nil
}

// Mask forbids walking into the wall.
func (c *corridor) Mask() []bool { return []bool{c.position > 0, true} }

func ExampleDefinition() {
	definition := physics.Definition{Name: "Corridor", Revision: 1, Settings: func() physics.Settings { return &corridor{} }}

	settings := definition.Settings()
	param.Resolve(nil, settings.Declare)
	env, _ := settings.Open(context.Background(), 0)
	_, _ = env.Reset(0)
	for range 2 {
		outcome, _ := env.Step([]float64{1})
		fmt.Println(outcome.Observation, outcome.Terminated)
	}
	// Output:
	// [1] false
	// [2] true
}

// Limit's wrapper has the method PassesStepsTo, so the mask is found beneath it.
func ExampleMasker() {
	env := physics.Limit(&corridor{length: 2}, 10)
	masker, _ := physics.Find[physics.Masker](env)
	fmt.Println(masker.Mask())
	// Output: [false true]
}

// eager does its work when a step begins, as an environment in another process would.
type eager struct{ corridor }

func (*eager) BeginStep(action []float64) { fmt.Println("began", action) }

func ExampleBeginSteps() {
	envs, actions := []physics.Env{&eager{}, physics.Limit(&eager{}, 10)}, [][]float64{{1}, {0}}
	physics.BeginSteps(envs, actions)
	for i, env := range envs {
		outcome, _ := env.Step(actions[i])
		fmt.Println("reached", outcome.Observation)
	}
	// Output:
	// began [1]
	// began [0]
	// reached [1]
	// reached [-1]
}
