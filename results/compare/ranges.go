package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rlsweep/results"
	"rlsweep/results/rank"
)

// Range is the scores that are mapped to 0 and to 1.
type Range struct {
	Low, High float64
	Source    string
}

// A range's sources.
const (
	given    = "given"
	builtIn  = "built-in"
	observed = "observed"
)

// Normalised maps Low to 0 and High to 1.
func (r Range) Normalised(score float64) float64 { return (score - r.Low) / (r.High - r.Low) }

func (r Range) String() string { return fmt.Sprintf("%.6g to %.6g", r.Low, r.High) }

// standard is a built-in environment's range, and the settings under which it holds.
type standard struct {
	random, solved float64
	settings       map[string]string
}

func limit(steps int, options ...string) map[string]string {
	settings := map[string]string{"max_steps": strconv.Itoa(steps)}
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		settings["env."+key] = value
	}
	return settings
}

// standards go from the mean return of 10,000 episodes of the agent random to the threshold of success.
// Users' published figures rest on them, so they must not change.
var standards = map[string]standard{
	"LunarLander-v3":           {-183, 200, limit(1000, "gravity=-10", "enable_wind=false", "continuous=false")},
	"LunarLanderContinuous-v3": {-213, 200, limit(1000, "gravity=-10", "enable_wind=false", "continuous=true")},
	"CartPole-v1":              {22, 475, limit(500, "sutton_barto_reward=false")},
	"InvertedPendulum-v5":      {5.1, 950, limit(1000, "reset_noise_scale=0.01")},
	"InvertedPendulum-v2":      {6.1, 950, limit(1000, "reset_noise_scale=0.01")},
	"Acrobot-v1":               {-499, -100, limit(500)},
	"MountainCar-v0":           {-200, -110, limit(200, "goal_velocity=0")},
	"MountainCarContinuous-v0": {-33, 90, limit(999, "goal_velocity=0")},
	"Pendulum-v1":              {-1231, -200, limit(200, "g=10")}, // it has no threshold; a prompt swing up earns this
}

func (c *Comparison) setRanges(texts []string) error {
	for _, text := range texts {
		if err := c.giveRange(text); err != nil {
			return err
		}
	}
	var altered, seen []string
	for _, t := range c.Tasks {
		s, known := standards[t.Env]
		switch {
		case t.Range.Source == given:
		case known && c.Rule().ByReturn() && !c.Rule().Minimize:
			t.Range = Range{s.random, s.solved, builtIn}
			if changes := s.changesIn(t); len(changes) > 0 {
				altered = append(altered, t.Env+" with "+strings.Join(changes, " and "))
			}
		default:
			t.Range = c.observedRange(t)
			if span := math.Abs(t.Range.High - t.Range.Low); (span == 0 || math.IsInf(span, 0)) && slices.Contains(c.Shared, t) {
				return results.BadRequest("the scores on %s, %s, give no range; add --range %s=LOW:HIGH", t.Name, t.Range, rank.Printable(t.Env))
			}
			seen = append(seen, fmt.Sprintf("%s, %s", t.Name, t.Range))
		}
	}
	c.warnOf("The built-in range is for the default settings, and may not suit", altered, "--range ENV=LOW:HIGH gives another.")
	c.warnOf("No range is known, so the worst and best job's scores stand in", seen, "They move with the jobs compared; give --range ENV=LOW:HIGH.")
	return nil
}

func (s standard) changesIn(t *Task) (changes []string) {
	for _, p := range t.groups[0].Task {
		if !rank.IsLength(p.Key) && s.settings[p.Key] != p.Canonical() {
			changes = append(changes, p.Key+"="+rank.Display(p))
		}
	}
	return changes
}

func (c *Comparison) observedRange(t *Task) Range {
	merit := c.Rule().Merit
	worst, best := math.Inf(1), math.Inf(-1)
	for _, cell := range t.Cells {
		for _, run := range cell.Runs {
			worst, best = min(worst, merit(run.Score)), max(best, merit(run.Score))
		}
	}
	return Range{merit(worst), merit(best), observed}
}

// giveRange takes an environment's name, or that of one task. Names may hold = and : themselves.
func (c *Comparison) giveRange(text string) error {
	equals := strings.LastIndex(text, "=")
	lowText, highText, _ := strings.Cut(text[equals+1:], ":")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(lowText), 64)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(highText), 64)
	switch span := high - low; {
	case equals < 1 || lowErr != nil || highErr != nil || math.IsNaN(span) || math.IsInf(span, 0):
		return results.BadRequest("--range %q is not of the form ENV=LOW:HIGH, as in --range Hopper-v5=20:3500", text)
	case c.Rule().Merit(span) <= 0:
		return results.BadRequest("--range %q must go from a bad score to a better one: a higher one, or a lower with --minimize", text)
	}
	name, found := strings.TrimSpace(text[:equals]), false
	var names []string
	for _, t := range c.Tasks {
		names = append(names, t.Name)
		if !slices.ContainsFunc([]string{t.Name, t.Env, strings.TrimPrefix(t.Env, "gym:")}, func(own string) bool { return strings.EqualFold(own, name) }) {
			continue
		}
		r := Range{low, high, given}
		if t.Range.Source == given && t.Range != r {
			return results.BadRequest("--range gives %s two ranges; keep one", t.Name)
		}
		t.Range, found = r, true
	}
	if !found {
		return results.BadRequest("--range %q names no environment of these jobs; there are %s", text, list(names))
	}
	return nil
}
