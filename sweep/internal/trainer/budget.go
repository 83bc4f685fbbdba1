package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"rlsweep/rl"
)

// Limits on a program that does not stop.
const (
	maxReportBytes = 256 << 20
	maxSurplus     = 1_000_000 // episodes past those asked for
)

var errRunaway = errors.New("reported over")

// budget sets what a program has reported against what it was asked for.
type budget struct {
	Request
	mayStopEarly           bool
	parallelEnvs, attempts int
	logs                   int // of which each environment may write one

	episodes, surplus, longest, bytes int
	steps, sum                        float64 // the former cannot overflow
}

func (s *Settings) budget(request Request) budget {
	return budget{Request: request, mayStopEarly: s.MayStopEarly, parallelEnvs: s.ParallelEnvs}
}

// spend counts an episode that came in a line of so many bytes.
func (b *budget) spend(e rl.Episode, bytes int) error {
	if b.sum += e.Return; math.IsNaN(e.Return) || math.IsInf(e.Return, 0) {
		return fmt.Errorf("%w: the return of episode %d is not a finite number", rl.ErrDiverged, e.Index)
	} else if math.IsInf(b.sum, 0) {
		return fmt.Errorf("%w: the returns up to episode %d have no finite sum", rl.ErrDiverged, e.Index)
	}
	if b.Episodes > 0 && b.episodes >= b.Episodes || b.TotalSteps > 0 && max(b.steps, float64(b.episodes)) >= float64(b.TotalSteps) {
		b.surplus++
	}
	b.episodes++
	b.steps, b.longest, b.bytes = b.steps+float64(e.Steps), max(b.longest, e.Steps), b.bytes+bytes
	switch {
	case b.surplus > maxSurplus:
		return fmt.Errorf("%w %d episodes more than were asked for; have it stop at the episodes or total_steps that it is sent", errRunaway, maxSurplus)
	case b.bytes > maxReportBytes:
		return fmt.Errorf("%w %d MiB, the limit; report fewer episodes or metrics", errRunaway, maxReportBytes>>20)
	}
	return nil
}

// shortError is that of a program which ended early.
type shortError struct{ error }

var errNoEpisode = errors.New("reported no episode; have it print a line like " + exampleLine +
	" for each, or set read to the logs that it writes: monitor, tensorboard, wandb, csv, jsonl or text")

// shortfall refuses a program that ended early. With several environments, half its steps may lie in unfinished episodes.
func (b *budget) shortfall() error {
	const remedy = "have it play them all, or set " + mayStopEarlyKey + ": true if it stops once it has solved the task"
	switch {
	case b.episodes == 0:
		return errNoEpisode
	case b.mayStopEarly:
	case b.episodes < b.Episodes:
		return shortError{fmt.Errorf("reported %d of the %d episodes asked for; %s", b.episodes, b.Episodes, remedy)}
	case b.steps+max(b.unreportedSteps(), b.steps) < float64(b.TotalSteps):
		return shortError{fmt.Errorf("reported %.0f of the %d steps asked for; %s. If the budget cut long episodes or many at once, set max_steps or %s",
			b.steps, b.TotalSteps, remedy, parallelEnvsKey)}
	}
	return nil
}

// reached reports whether the program has surely reported all that it was asked for.
func (b *budget) reached() bool {
	return b.Episodes > 0 && b.episodes >= b.Episodes || b.TotalSteps > 0 && b.steps >= float64(b.TotalSteps)
}

// nearlyReached also allows for the episodes that total_steps has cut.
func (b *budget) nearlyReached() bool {
	unfinished := max(1, b.parallelEnvs, b.logs) * b.longest
	return b.reached() || b.TotalSteps > 0 && b.steps+float64(unfinished) > float64(b.TotalSteps)
}

// spentTwice reports whether the episodes after the kept ones are a whole run by themselves.
func (b *budget) spentTwice(kept Kept) bool {
	slack := b.unreportedSteps()
	return b.Episodes > 0 && kept.KeptEpisodes > 0 && b.episodes-kept.KeptEpisodes >= b.Episodes ||
		b.TotalSteps > 0 && float64(kept.KeptSteps) > slack && b.steps-float64(kept.KeptSteps) >= float64(b.TotalSteps)
}

// trim drops the episodes past those asked for, so that the job is ranked on the same footing
// as others. A program that only finished its last rollout keeps those after total_steps.
func (b *budget) trim(episodes iter.Seq[rl.Episode], most int, evaluations []rl.Evaluation) Result {
	ignored := b.TotalSteps > 0 && b.steps > 2*float64(b.TotalSteps)
	n := min(most, cmp.Or(b.Episodes, most))
	if taken := 0; ignored {
		for e := range episodes {
			if taken += e.Steps; taken >= b.TotalSteps {
				n = min(n, e.Index+1)
				break
			}
		}
	}
	evaluations = slices.DeleteFunc(evaluations, func(e rl.Evaluation) bool {
		return e.AfterEpisodes > n && (ignored || e.AfterEpisodes > 2*n)
	})
	for i, e := range evaluations {
		evaluations[i].AfterEpisodes = min(e.AfterEpisodes, n)
	}
	return Result{Evaluations: evaluations, Episodes: func(yield func(rl.Episode) bool) {
		for e := range episodes {
			if e.Index >= n || !yield(e) {
				return
			}
		}
	}}
}

// unreportedSteps is the most that an honest program may leave out: an unfinished
// episode in each environment and attempt, or a budget rounded down to whole rollouts.
func (b *budget) unreportedSteps() float64 {
	const rounding = 0.05
	episode := max(b.longest, cmp.Or(b.MaxSteps, b.EnvLimit, 2*b.longest))
	envs := max(1, b.logs)
	for _, name := range []string{"n_envs", "n-envs", "num_envs", "num-envs"} {
		n, _ := b.Args[name].(int)
		envs = max(envs, n)
	}
	envs = cmp.Or(b.parallelEnvs, envs)
	return max(float64(envs)*float64(max(1, b.attempts))*float64(episode), rounding*float64(b.TotalSteps))
}
