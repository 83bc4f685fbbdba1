package main

import (
	"context"

	"rlsweep/param"
	"rlsweep/physics"
)

var corridorDefinition = physics.Definition{
	Name:     "Corridor",
	Summary:  "walk to the right-hand end in few steps",
	Revision: 1,
	Settings: func() physics.Settings { return &corridorSettings{} },
}

type corridorSettings struct{ length int }

func (s *corridorSettings) Declare(p *param.Set) {
	s.length = p.Int("length", 8, param.Between(1, 50), "steps from end to end")
}

func (s *corridorSettings) Spec() physics.Spec {
	return physics.Spec{Name: "Corridor", ObservationSize: 1, Actions: 2, MaxSteps: 200}
}

func (s *corridorSettings) Open(context.Context, int) (physics.Env, error) {
	return &corridor{corridorSettings: s}, nil
}

type corridor struct {
	*corridorSettings
	position int
}

func (c *corridor) Reset(int64) ([]float64, error) {
	c.position = 0
	return []float64{0}, nil
}

// Step goes left for action 0 and right for 1.
func (c *corridor) Step(action []float64) (physics.Outcome, error) {
	c.position = max(0, c.position+2*int(action[0])-1)
	return physics.Outcome{Observation: []float64{float64(c.position)}, Reward: -1, Terminated: c.position == c.length}, nil
}

func (*corridor) Close() error { return nil }
