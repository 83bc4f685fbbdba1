package rltest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/physics/exact"
	"rlsweep/rl"
)

// Agents lists echo, whose action is its reg; net, which has other kinds of key;
// and faulty, which fails on demand.
func Agents() []rl.Definition {
	define := func(name, summary string, declare func(*settings, *param.Set)) rl.Definition {
		return rl.Definition{Name: name, Summary: summary, Revision: 1, Settings: func() rl.Settings { return &settings{declare: declare} }}
	}
	return []rl.Definition{
		define("echo", "its action is its reg", (*settings).declareEcho),
		define("net", "has sizes and weights, and no reg", (*settings).declareNet),
		define("faulty", "fails on demand", (*settings).declareFaulty),
	}
}

type settings struct {
	declare func(*settings, *param.Set)

	reg, noise       float64
	landmarks        int
	fault, whileFile string
	fromSeed         int
}

func (s *settings) Declare(p *param.Set, _ physics.Spec) { s.declare(s, p) }

func (s *settings) declareEcho(p *param.Set) {
	if s.reg = p.Float("reg", 0.5, param.Above(0), "the action"); s.reg < 1e-12 {
		p.Warn("reg", "is too small to matter")
	}
	s.noise = p.Float("noise", 0, param.AtLeast(0), "the spread of the action")
	s.landmarks = p.Int("max_nystrom", 100, param.AtLeast(1), "its square is the memory that it claims")
	p.Int("capacity", 1000, param.AtLeast(1), "unused")
	declareGamma(p)
}

func (s *settings) declareNet(p *param.Set) {
	p.Sizes("hidden", "64x64", "unused")
	p.Floats("weights", nil, param.Between(0, 1), "unused")
	declareGamma(p)
}

func declareGamma(p *param.Set) { p.Float("gamma", 0.99, param.Between(0, 1), "unused") }

func (s *settings) declareFaulty(p *param.Set) {
	s.fault = p.Choice("fault", "panic", []string{"panic", "diverge", "hang"}, "what happens in the second episode")
	s.fromSeed = p.Int("from_seed", 0, param.AtLeast(0), "lower seeds are spared")
	s.whileFile = p.Text("while_file", ".", "all are spared once this file is gone")
}

func (*settings) Check(env physics.Spec) error {
	if env.Actions > 0 {
		return errors.New("needs continuous actions; use Count")
	}
	return nil
}

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	return rl.Estimate{Bytes: 8 * float64(s.landmarks) * float64(s.landmarks), Seconds: 1e-6 * float64(job.Episodes)}
}

func (s *settings) New(job rl.Job) rl.Agent { return &agent{s, job.Seed} }

type agent struct {
	*settings
	seed int64
}

func (a *agent) Act(step *rl.Step) {
	step.Action[0] = a.reg + a.noise*exact.Normal(step.Rand)
	if a.fault == "" || step.Episode != 1 || a.seed < int64(a.fromSeed) {
		return
	}
	if _, err := os.Stat(a.whileFile); err != nil {
		return
	}
	switch a.fault {
	case "panic":
		panic("as asked")
	case "diverge":
		step.Action[0] = math.NaN()
	case "hang": // deaf to the context, as a stuck agent would be
		fmt.Fprintln(os.Stderr, "hanging")
		time.Sleep(time.Hour)
	}
}

func (a *agent) Greedy(step *rl.Step)                  { step.Action[0] = a.reg }
func (*agent) Observe(*rl.Step) bool                   { return false }
func (*agent) Train(context.Context) (rl.Stats, error) { return nil, nil }
func (*agent) Load([]rl.Array) error                   { return nil }

func (a *agent) Save() []rl.Array {
	return []rl.Array{{Name: "reg", Shape: []int{1}, Values: []float64{a.reg}}}
}
