package runner

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"rlsweep/physics"
	"rlsweep/sweep/internal/machine"
)

// The first play ends at whichever of these comes first.
const (
	mostEpisodes = 8
	mostSteps    = 300
	mostTime     = time.Second
)

// episodeSteps leaves room for a second episode, which shows what the first left behind.
const episodeSteps = 200

// probeReport is what a probe found. An environment that fails leaves the rest of it
// zero, and its jobs to say why.
type probeReport struct {
	Spec       physics.Spec
	Bytes      float64 // that one process of it takes
	Length     float64 // mean steps of a random episode; 0 if none ended
	Difference string  // what did not repeat, if anything
	Warning    string  // the environment's own
}

// probedEpisode is a start, and what came of each action.
type probedEpisode struct {
	seed     int64
	first    []float64
	actions  [][]float64
	outcomes []physics.Outcome
}

// probeEnv tries out another program's environment, in processes that no job uses.
// It plays a few episodes at random. It then plays them again in a new process,
// the last one first, so that what lasts from one to the next shows too.
func probeEnv(ctx context.Context, settings physics.Settings, maxSteps int) (report probeReport) {
	env, err := settings.Open(ctx, maxSteps)
	if err != nil {
		return report
	}
	report.Spec = env.Spec()
	if program, ok := env.(interface{ Warning() string }); ok {
		report.Warning = program.Warning()
	}
	episodes, err := play(physics.Limit(env, maxSteps))
	report.Length = meanLength(episodes)
	if program, ok := env.(interface{ ProcessID() int }); ok {
		report.Bytes = machine.TreeMemory(program.ProcessID())
	}
	if errors.Join(err, env.Close()) != nil {
		return report
	}
	if env, err = settings.Open(ctx, maxSteps); err != nil {
		return report
	}
	defer func() { _ = env.Close() }()
	limited := physics.Limit(env, maxSteps)
	for _, e := range slices.Backward(episodes) {
		if report.Difference, err = e.compare(limited); report.Difference != "" || err != nil {
			break
		}
	}
	return report
}

func play(env physics.Env) (episodes []probedEpisode, err error) {
	random, began, steps := rand.New(rand.NewPCG(1, 1)), time.Now(), 0
	spent := func() bool { return steps >= mostSteps || time.Since(began) > mostTime }
	// Two episodes of a step at least, however slow they are.
	for len(episodes) < 2 || len(episodes) < mostEpisodes && !spent() {
		e := probedEpisode{seed: int64(random.Int32())}
		first, err := env.Reset(e.seed)
		if err != nil {
			return nil, err
		}
		e.first = slices.Clone(first)
		for over := false; !over; steps++ {
			action := anyAction(env.Spec(), random)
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

func anyAction(spec physics.Spec, random *rand.Rand) []float64 {
	if spec.Actions > 0 {
		return []float64{float64(random.IntN(spec.Actions))}
	}
	action := make([]float64, len(spec.Low))
	for i, low := range spec.Low {
		action[i] = low + (spec.High[i]-low)*random.Float64()
	}
	return action
}

// compare plays the episode again, and words the first difference.
func (e probedEpisode) compare(env physics.Env) (string, error) {
	first, err := env.Reset(e.seed)
	if err != nil {
		return "", err
	}
	if !slices.Equal(first, e.first) {
		return "an episode's first observation differs", nil
	}
	for i, want := range e.outcomes {
		switch got, err := env.Step(e.actions[i]); {
		case err != nil:
			return "", err
		case !slices.Equal(got.Observation, want.Observation):
			return "an observation differs", nil
		case got.Reward != want.Reward:
			return "a reward differs", nil
		case got.Terminated != want.Terminated || got.Truncated != want.Truncated:
			return "an episode ends at another step", nil
		}
	}
	return "", nil
}
