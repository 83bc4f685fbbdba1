package dyna

import (
	"fmt"
	"math"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// Definition makes the agent available to grids.
var Definition = rl.Definition{
	Name: "kernel-dyna", Revision: 1,
	Summary:  "learns a kernel model of the task, and practises in it: few real steps",
	Settings: func() rl.Settings { return &settings{} },
}

// mostObservations is where a few hundred landmarks stop being a model of the dynamics.
const mostObservations = 32

// device names a part of the agent that the key "without" can switch off.
type device string

const (
	noDevice device = "none"
	balance  device = "balance"
	blame    device = "blame"
	boldness device = "boldness"
	novelty  device = "novelty"
	switches device = "switches"
	metric   device = "metric"
	carry    device = "carry"
	rest     device = "rest"
)

var devices = []device{noDevice, balance, blame, boldness, novelty, switches, metric, carry, rest}

type settings struct {
	reg, gamma                float64
	landmarks                 int
	capacity, episodeCapacity int
	actionRepeat              int
	roundShare                float64
	updates, starts, horizon  int
	dither                    float64
	without                   device
}

func (s *settings) uses(d device) bool { return s.without != d }

func (s *settings) Declare(p *param.Set, _ physics.Spec) {
	unit := param.Between(0, 1)
	s.reg = p.Float("reg", 0.3, param.AtLeast(0), "ridge on each update of the actor; the model sets its own")
	s.landmarks = p.Int("max_nystrom", 160, param.AtLeast(1), "most landmarks of the actor; the model's parts take shares of it")
	s.gamma = p.Float("gamma", 0.997, unit, "discount per step")
	s.capacity = p.Int("capacity", 6000, param.AtLeast(1), "most decisions stored")
	s.episodeCapacity = p.Int("episode_capacity", 120, param.AtLeast(1), "most decisions stored from one episode")
	s.actionRepeat = p.Int("action_repeat", 0, param.AtLeast(0), "steps for which a decision is held; 0 to choose by how fast the state moves")
	s.roundShare = p.Float("round_share", 0.15, unit, "share of all episodes so far that must be new for a round to run")
	s.updates = p.Int("updates", 10, param.Between(1, 1000), "updates of the actor in a round")
	s.starts = p.Int("starts", 640, param.AtLeast(1), "states from which each update imagines")
	s.horizon = p.Int("horizon", 8, param.Between(1, 1000), "decisions in an imagined rollout")
	s.dither = p.Float("dither", 0.2, param.Between(0, 10), "noise in early training: its size on continuous actions, or the chance of a random discrete one")
	var names []string
	for _, d := range devices {
		names = append(names, string(d))
	}
	s.without = device(p.Choice("without", string(noDevice), names, "a device to switch off, to measure what it gives"))
	p.Main("reg", "max_nystrom", "gamma", "capacity", "action_repeat")
}

func (*settings) Check(env physics.Spec) error {
	if env.ObservationSize > mostObservations {
		return fmt.Errorf("kernel-dyna models up to %d observations, and %s has %d; use kernel-ac or ppo", mostObservations, env.Name, env.ObservationSize)
	}
	return checkActions(env)
}

// Estimate counts the flops of the rollouts and of the Gram matrices.
func (s *settings) Estimate(job rl.Job) rl.Estimate {
	const flopsPerSecond, secondsPerStep, gramsPerRound = 4e10, 1e-5, 14
	episodes, steps := job.ExpectedSize()
	stored := s.expectedStored(job)
	landmarks, starts := min(2*stored, float64(s.landmarks)), float64(s.starts)
	dims := max(8, float64(job.Env.ObservationSize+spaceOf(job.Env).size))
	features := landmarks + min(dims*dims/2, 150)
	rounds := min(episodes, 1/s.roundShare*(1+math.Log(max(1, episodes*s.roundShare))))
	perStart := mostOptions*float64(s.horizon)*12*dims*features + 3*features*features
	perRound := float64(s.updates)*(starts*perStart+features*features*features) + gramsPerRound*stored*features*features
	return rl.Estimate{
		Bytes:   2e7 + 40*(stored+starts)*(features+dims) + 200*features*features,
		Seconds: rounds*perRound/flopsPerSecond + steps*secondsPerStep,
	}
}

func (s *settings) expectedStored(job rl.Job) float64 {
	episodes, steps := job.ExpectedSize()
	return min(steps, episodes*float64(s.episodeCapacity), float64(s.capacity))
}
