package rl_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// climber is an agent, and its own settings. Its one action grows by a stride after each episode.
type climber struct{ stride, action float64 }

func (c *climber) Declare(p *param.Set, _ physics.Spec) {
	c.stride = p.Float("stride", 0.25, param.Above(0), "how much the action grows")
}

func (*climber) Check(physics.Spec) error    { return nil }
func (*climber) Estimate(rl.Job) rl.Estimate { return rl.Estimate{} }
func (c *climber) New(rl.Job) rl.Agent       { return &climber{stride: c.stride} }

func (c *climber) Act(step *rl.Step)        { step.Action[0] = c.action }
func (c *climber) Greedy(step *rl.Step)     { c.Act(step) }
func (*climber) Observe(step *rl.Step) bool { return step.Last() }

func (c *climber) Train(context.Context) (rl.Stats, error) {
	if c.action += c.stride; math.IsInf(c.action, 0) {
		return nil, fmt.Errorf("%w: the action is not finite; try a smaller stride", rl.ErrDiverged)
	}
	return rl.Stats{"action": c.action}, nil
}

func (c *climber) Save() []rl.Array {
	return []rl.Array{{Name: "action", Shape: []int{1}, Values: []float64{c.action}}}
}

func (c *climber) Load(saved []rl.Array) error {
	c.action = saved[0].Values[0]
	return nil
}

func (c *climber) WriteState(w io.Writer) error {
	return binary.Write(w, binary.LittleEndian, c.action)
}
func (c *climber) ReadState(r io.Reader) error { return binary.Read(r, binary.LittleEndian, &c.action) }
func (*climber) TiedToLength() bool            { return false }

func ExampleDefinition() {
	definition := rl.Definition{Name: "climber", Revision: 1, Settings: func() rl.Settings { return &climber{} }}

	env, settings := count("1"), definition.Settings() // the environment pays each action's value
	param.Resolve(nil, func(p *param.Set) { settings.Declare(p, env.Spec()) })
	result, _ := rl.Session{Env: env, Agent: settings, Episodes: 3}.Run(context.Background())
	for _, episode := range result.Episodes {
		fmt.Println(episode.Return)
	}
	// Output:
	// 0
	// 0.25
	// 0.5
}

func ExampleErrDiverged() {
	_, err := rl.Session{Env: count("1"), Agent: &climber{stride: math.MaxFloat64}, Episodes: 3}.Run(context.Background())
	fmt.Println(errors.Is(err, rl.ErrDiverged))
	// Output: true
}

func ExampleResumable() {
	var before, after rl.Resumable = &climber{action: 0.75}, &climber{}
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(before.WriteState(writer)) }()
	fmt.Println(after.ReadState(reader), after.(*climber).action)
	// Output: <nil> 0.75
}

// pair is a climber that plays two environments, and decides for both at once.
type pair struct{ climber }

func (p *pair) New(rl.Job) rl.Agent { return &pair{} }
func (*pair) Lanes() int            { return 2 }
func (*pair) Horizon() int          { return 2 }
func (*pair) Observe(*rl.Step) bool { return false }

func (p *pair) ActTogether(steps []*rl.Step) {
	fmt.Println("deciding in", len(steps), "lanes")
	for _, step := range steps {
		p.Act(step)
	}
}

func ExampleBatcher() {
	_, _ = rl.Session{Env: count("1"), Agent: &pair{}, Episodes: 4}.Run(context.Background())
	// Output:
	// deciding in 2 lanes
	// deciding in 2 lanes
}

func ExampleJob_Rand() {
	job := rl.Job{Seed: 7}
	weights := job.Rand("weights", 0).Uint64()
	fmt.Println(weights == job.Rand("weights", 0).Uint64(), weights == job.Rand("minibatches", 0).Uint64())
	// Output: true false
}

func ExampleStep_Allows() {
	masked, free := rl.Step{Mask: []bool{false, true}}, rl.Step{}
	fmt.Println(masked.Allows(0), masked.Allows(1), free.Allows(0))
	// Output: false true true
}
