package physics

import "rlsweep/physics/internal/rigid"

// BeginSteps sets several environments to work at once, each on its action. The next call
// of each must be Step with that action, which gives what it would have given anyway, or Close.
//
// Landers are simulated side by side, on the caller's goroutine. An environment of another
// kind takes part if it has one of these methods, and otherwise does all its work in Step.
//
//	BeginStep(action []float64) // starts the step without waiting for it; Step reports any error
//	PassesStepsTo() Env         // for a wrapper whose Step hands on each action, once and unchanged
func BeginSteps(envs []Env, actions [][]float64) {
	worlds := make([]*rigid.World, 0, rigid.Lanes)
	for i, env := range envs {
		switch env := innermost(env).(type) {
		case *simulator:
			if l, ok := env.simulation.(*lander); ok && env.playing && env.spec.checkAction(actions[i]) == nil {
				l.ignite(l.throttles(actions[i]))
				l.flown, worlds = true, append(worlds, &l.world)
			}
		case interface{ BeginStep(action []float64) }:
			env.BeginStep(actions[i])
		}
	}
	rigid.StepAll(worlds)
}

func innermost(env Env) Env {
	for {
		wrapper, ok := env.(passer)
		if !ok {
			return env
		}
		env = wrapper.PassesStepsTo()
	}
}
