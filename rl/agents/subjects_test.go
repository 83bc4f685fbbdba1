package agents

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

const (
	cartPole = "CartPole-v1"
	pendulum = "InvertedPendulum-v5"
	lander   = "LunarLander-v3"

	continuousLander = "LunarLanderContinuous-v3"
)

// values are parameters as a user would type them.
type values map[string]string

func (v values) with(more values) values {
	both := values{}
	maps.Copy(both, v)
	maps.Copy(both, more)
	return both
}

// small shrinks every agent, so that each part of it has work in a short run.
// An agent passes over the keys that it does not have.
var small = values{
	"max_nystrom": "24", "capacity": "200",
	"starts": "80", "horizon": "3", "updates": "2",
	"hidden": "8", "rollout_steps": "48", "batch_size": "16", "epochs": "3", "clip": "0.02", "learning_starts": "16",
}

// subject is an agent in one of its forms.
type subject struct {
	rl.Definition
	given values
}

func (s subject) with(more values) subject { return subject{s.Definition, s.given.with(more)} }

func (s subject) describe() []param.Info {
	return param.Describe(func(p *param.Set) { s.Settings().Declare(p, physics.Spec{}) })
}

// options are forms whose keys make no others active, but give the agent more state.
var options = map[string]map[string]values{
	"ppo": {
		"normalized": {"normalize_observations": "true", "normalize_rewards": "true"},
		"falling":    {"lr_schedule": "linear"},
		"narrowing":  {"clip_schedule": "linear"},
	},
	"dqn": {"falling": {"lr_schedule": "linear"}},
	"sac": {"falling": {"lr_schedule": "linear"}},
}

// forms returns s, its options, and s with each other choice of every key that makes other keys active.
func (s subject) forms() map[string]subject {
	forms, described := map[string]subject{s.Name: s}, s.describe()
	for name, option := range options[s.Name] {
		forms[s.Name+","+name] = s.with(option)
	}
	for _, info := range described {
		if slices.ContainsFunc(described, func(other param.Info) bool { return strings.Contains(" "+other.When, " "+info.Key+": ") }) {
			for choice := range strings.SplitSeq(info.Allowed, ", ") {
				if choice != info.Default {
					forms[s.Name+","+info.Key+"="+choice] = s.with(values{info.Key: choice})
				}
			}
		}
	}
	return forms
}

// forEachSubject runs a subtest for every form of every built-in agent.
func forEachSubject(t *testing.T, test func(*testing.T, subject)) {
	for _, definition := range Builtin() {
		forms := subject{Definition: definition}.forms()
		for _, name := range slices.Sorted(maps.Keys(forms)) {
			t.Run(name, func(t *testing.T) { test(t, forms[name]) })
		}
	}
}

// forEachLearner is forEachSubject without the random agent.
func forEachLearner(t *testing.T, test func(*testing.T, subject)) {
	forEachSubject(t, func(t *testing.T, s subject) {
		if s.Name != randomDefinition.Name {
			test(t, s)
		}
	})
}

// setup is a session, and how its agent's parameters were resolved.
type setup struct {
	rl.Session
	param.Resolved
}

// in prepares a short run. ok is false if the agent refuses it.
func (s subject) in(envName string) (run setup, ok bool) {
	all := physics.Builtin()
	env := all[slices.IndexFunc(all, func(d physics.Definition) bool { return d.Name == envName })].Settings()
	param.Resolve(nil, env.Declare)
	given, agent := map[string][]string{}, s.Settings()
	for key, text := range s.given {
		given[key] = strings.Split(strings.Trim(text, "[]"), ", ")
	}
	run.Resolved = param.Resolve(given, func(p *param.Set) { agent.Declare(p, env.Spec()) })
	run.Session = rl.Session{Env: env, Agent: agent, Seed: 1, Episodes: 24, MaxSteps: 40}
	return run, len(run.Faults) == 0 && agent.Check(env.Spec()) == nil
}

// shortRuns prepares a small agent's run in each of the environments that it accepts.
func (s subject) shortRuns(t *testing.T, envNames ...string) []setup {
	var runs []setup
	for _, name := range envNames {
		if run, ok := s.with(small).in(name); ok {
			runs = append(runs, run)
		}
	}
	if len(runs) == 0 {
		t.Fatalf("the agent refuses all of %v", envNames)
	}
	return runs
}

// result runs the session, and leaves out the times.
func (s setup) result(t *testing.T) rl.Result {
	t.Helper()
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return timeless(result)
}

func timeless(result rl.Result) rl.Result {
	for _, batch := range append([]rl.Evaluation{{Episodes: result.Episodes}}, result.Evaluations...) {
		for i := range batch.Episodes {
			batch.Episodes[i].PlaySeconds, batch.Episodes[i].TrainSeconds = 0, 0
		}
	}
	return result
}
