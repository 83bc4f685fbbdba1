package pooled

import "rlsweep/rl"

// expectedSizes guesses the steps stored at the end, and the features in all and of an effect.
func (s *settings) expectedSizes(job rl.Job) (n, m, effects float64) {
	_, steps := job.ExpectedSize()
	n = min(float64(s.capacity), steps)
	return n, s.roles.widest().Features(n, job.Env.ObservationSize), s.roles.widestEffect().Features(n, job.Env.ObservationSize)
}

func (s *settings) Estimate(job rl.Job) rl.Estimate {
	const flopsPerSecond, secondsPerStep, scratchBytes = 5e10, 1e-5, 2e6
	episodes, steps := job.ExpectedSize()
	n, m, effects := s.expectedSizes(job)
	actions, dims := spaceOf(job.Env), float64(job.Env.ObservationSize)
	actions.levels = max(actions.levels, 2) // another program's environment has yet to say
	systems, outputs := float64(actions.systems()), float64(actions.outputs())
	// In float32: the whitening and its float64 factor, and the critic's and actor's factors.
	squares, perRow := 5*m*m, 2*m*m
	if actions.continuous() {
		effects = min(effects, termShares[0]*m) + min(effects, termShares[1]*m) + min(effects, termShares[2]*m)
		squares, perRow = squares+m*m+2*systems*effects*effects, perRow+systems*effects*effects
	} else {
		squares += systems * (m*m + effects*effects)
	}
	// A pass waits for memory, which costs as much as ten flops for each feature.
	passes := float64(s.iterations*s.sweeps+1)*12 + 2*outputs
	switch s.method {
	case PG:
		passes += float64(s.iterations) * (10 + 6*outputs)
	case HJB:
		passes += 2 * (dims + 2) * float64(actions.groups)
	}
	rounds := min(episodes, 3/s.roundShare+steps/(roundRows*float64(s.capacity)))
	perRound := (m*m*m+systems*effects*effects*effects)/2 + passes*n*m/2
	decisions := steps / min(2, float64(s.hold.steps))
	return rl.Estimate{
		Bytes:   4*squares + (1+2*spareRows)*n*(2*m+16*(dims+outputs+10)) + scratchBytes,
		Seconds: (rounds*perRound+decisions*perRow*(1+1/rebuildShare))/flopsPerSecond + steps*secondsPerStep,
	}
}
