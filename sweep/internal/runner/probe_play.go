package runner

import (
	"math/rand/v2"
	"slices"
	"time"

	"rlsweep/physics"
)

// A probe's first play ends at whichever of these comes first.
const (
	mostEpisodes = 8
	mostSteps    = 300
	mostTime     = time.Second
)

// episodeSteps leaves room for a second episode, which shows what the first left behind.
const episodeSteps = 200

// probedEpisode is a start, and what came of each action.
type probedEpisode struct {
	seed     int64
	first    []float64
	actions  [][]float64
	outcomes []physics.Outcome
}

// start begins an episode from the environment's first statistics, as a job's do not count as its memory.
func start(env physics.Env, seed int64) ([]float64, error) {
	if normaliser, ok := physics.Find[physics.Normaliser](env); ok && len(normaliser.Moments()) > 0 {
		normaliser.SetMoments(normaliser.Moments(), false)
	}
	return env.Reset(seed)
}

func playAtRandom(env physics.Env) (episodes []probedEpisode, err error) {
	random, began, steps := rand.New(rand.NewPCG(1, 1)), time.Now(), 0
	spent := func() bool { return steps >= mostSteps || time.Since(began) > mostTime }
	// Two episodes of a step at least, however slow they are.
	for len(episodes) < 2 || len(episodes) < mostEpisodes && !spent() {
		e := probedEpisode{seed: int64(random.Int32())}
		first, err := start(env, e.seed)
		if err != nil {
			return nil, err
		}
		e.first = slices.Clone(first)
		for over := false; !over; steps++ {
			action := anyAction(env, random)
			outcome, err := env.Step(action)
			if err != nil {
				return nil, err
			}
			outcome.Observation = slices.Clone(outcome.Observation)
			e.actions, e.outcomes = append(e.actions, action), append(e.outcomes, outcome)
			over = outcome.Terminated || outcome.Truncated || len(e.actions) == episodeSteps || spent()
		}
		episodes = append(episodes, e)
	}
	return episodes, nil
}

func meanLength(episodes []probedEpisode) float64 {
	var steps, ended float64
	for _, e := range episodes {
		steps += float64(len(e.outcomes))
		if last := e.outcomes[len(e.outcomes)-1]; last.Terminated || last.Truncated {
			ended++
		}
	}
	if ended == 0 {
		return 0
	}
	return steps / ended
}

// anyAction draws an action that the environment's mask allows.
func anyAction(env physics.Env, random *rand.Rand) []float64 {
	spec := env.Spec()
	mask := slices.Repeat([]bool{true}, spec.MaskSize())
	if masker, ok := physics.Find[physics.Masker](env); ok {
		copy(mask, masker.Mask())
	}
	var action []float64
	for _, choices := range spec.Parts() {
		choice := random.IntN(choices)
		for !mask[choice] && slices.Contains(mask[:choices], true) {
			choice = random.IntN(choices)
		}
		action, mask = append(action, float64(choice)), mask[choices:]
	}
	for i := len(action); i < len(spec.Low); i++ {
		action = append(action, spec.Low[i]+(spec.High[i]-spec.Low[i])*random.Float64())
	}
	return action
}

// repetition plays some episodes again, one reset or step at a time.
type repetition struct {
	env      physics.Env
	episodes []probedEpisode // those left, of which the first may be under way
	step     int             // that it takes next, or -1 before its reset
}

func newRepetition(env physics.Env, episodes []probedEpisode) *repetition {
	return &repetition{env, episodes, -1}
}

func (r *repetition) done() bool { return len(r.episodes) == 0 }

// next takes a reset or a step, and words any difference from the first time.
func (r *repetition) next() (difference string, err error) {
	e, step := r.episodes[0], r.step
	if r.step++; r.step == len(e.actions) {
		r.episodes, r.step = r.episodes[1:], -1
	}
	if step < 0 {
		first, err := start(r.env, e.seed)
		if err == nil && !slices.Equal(first, e.first) {
			difference = "an episode's first observation differs"
		}
		return difference, err
	}
	want := e.outcomes[step]
	switch got, err := r.env.Step(e.actions[step]); {
	case err != nil:
		return "", err
	case !slices.Equal(got.Observation, want.Observation):
		return "an observation differs", nil
	case got.Reward != want.Reward:
		return "a reward differs", nil
	case got.Terminated != want.Terminated || got.Truncated != want.Truncated:
		return "an episode ends at another step", nil
	}
	return "", nil
}
