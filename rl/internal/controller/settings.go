// Package controller is the agent that plays a fixed control law, and tunes its weights with one
// episode for each trial.
//
// The law (law.go) is written for the lander, and linear for any other task. After each episode a
// tuner proposes the next weights. Ours (ucb.go) fits a Gaussian process to the trials' returns
// (process.go), and also compares weights by how they act (behaviour.go). The book's is in book.go.
package controller

import (
	"fmt"
	"slices"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/kernel"
)

// Definition is the agent "controller".
var Definition = rl.Definition{
	Name:     "controller",
	Summary:  "a fixed control law whose weights are tuned, one episode to a trial",
	Revision: 1,
	Settings: func() rl.Settings { return &settings{} },
}

const firstWeight = 0.5

type settings struct {
	weights  []float64 // empty if the law is not known before the environment opens
	capacity int
	useBook  bool
	book     bookTuner
	ucb      ucbTuner
}

func (s *settings) Declare(p *param.Set, env physics.Spec) {
	l := lawFor(env)
	s.weights = p.Floats("weights", slices.Repeat([]float64{firstWeight}, l.size()), param.Between(l.low, 1),
		"the first trial's weights; all 0.5 unless set")
	if err := s.Check(env); err != nil && l.size() > 0 {
		p.Fault("weights", "%v", err)
	}
	s.useBook = p.Choice("tuner", "ucb", []string{"ucb", "book"}, "our way of choosing trials, or the book's") == "book"
	p.When(!s.useBook, "tuner: ucb", func() {
		s.capacity = declareCapacity(p, 200)
		s.ucb = declareUCBTuner(p)
	})
	p.When(s.useBook, "tuner: book", func() {
		s.capacity = declareCapacity(p, 10000)
		s.book = declareBookTuner(p, l)
	})
	p.Main("tuner", "weights")
}

func declareCapacity(p *param.Set, def int) int {
	return p.Int("capacity", def, param.AtLeast(1), "most trials remembered; the oldest go")
}

func (s *settings) Check(env physics.Spec) error {
	switch size := lawFor(env).size(); {
	case env.Actions == 1:
		return fmt.Errorf("%s has only one action, so there is nothing to tune; use random", env.Name)
	case size > 0 && len(s.weights) > 0 && len(s.weights) != size:
		return fmt.Errorf("the control law of %s takes %d weights, not %d; give that many, or leave weights out", env.Name, size, len(s.weights))
	}
	return nil
}

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	episodes, steps := job.ExpectedSize()
	size, trials := lawFor(job.Env).size(), min(episodes, float64(s.capacity))
	m := trials
	if s.useBook {
		m += kernel.CountTerms(size, s.book.fit.Order)
	}
	return rl.Estimate{
		Bytes:   8 * (4*m*m + trials*float64(4*size+sightsPerTrial*job.Env.ObservationSize+probeCount*max(job.Env.Actions, len(job.Env.Low)))),
		Seconds: steps*1e-5 + episodes*(5e-3+m*m*m/2e10),
	}
}

func (s *settings) New(job rl.Job) rl.Agent {
	a := &agent{job: job, law: lawFor(job.Env), capacity: s.capacity, trying: s.weights}
	if len(a.trying) == 0 {
		a.trying = slices.Repeat([]float64{firstWeight}, a.law.size())
	}
	a.best = a.trying
	if s.useBook {
		a.tuner, a.chart = new(s.book), chart{a.law.low, 1}
	} else {
		tuner := s.ucb
		a.tuner, a.chart = &tuner, chart{a.law.low, ucbChartPower}
		tuner.behaviour = behaviour{env: job.Env, law: a.law, chart: a.chart}
	}
	return a
}
