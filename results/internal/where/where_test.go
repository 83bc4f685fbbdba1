package where

import (
	"errors"
	"strings"
	"testing"

	"rlsweep/results"
)

var job = results.Job{
	ID: "j", ConfigID: "c", Label: "a=b, c", Env: "CartPole-v1", Agent: "ppo", Seed: 1<<60 + 1, AgentRevision: 2,
	Params: `{"lr":0.001,"total_steps":100000,"hidden":[64,64.0],"env.wind":true,"args.mode":"010"}`,
}

func parse(t *testing.T, conditions string) *Filter {
	t.Helper()
	f, err := Parse("--where", strings.Split(conditions, ";"))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAValueMatchesHoweverItIsSpelt(t *testing.T) {
	for conditions, want := range map[string]bool{
		"lr=1e-3": true, " lr = .001 ": true, "lr=0.002": false, "total_steps=1e5": true, "total_steps=100_000": true,
		"hidden=[64, 64]": true, "hidden=[64]": false, "env.wind=True": true, "env.wind=false": false,
		"args.mode=010": true, "args.mode=10": false, "env=cartpole-v1": true, "env.name=CartPole-v1": true,
		"label=a=b, c": true, "label=A=b, c": false, "agent_revision=2": true, "config_id=c": true, "reg=1": false,
		"seed=1152921504606846977": true, "seed=1152921504606846976": false,
		"agent=dqn;agent=ppo": true, "agent=ppo;agent=dqn": true, "agent=ppo;lr=1": false,
	} {
		if got := parse(t, conditions).Matches(job); got != want {
			t.Errorf("%s: matches = %v", conditions, got)
		}
	}
}

func TestAnyOneConditionMaySuffice(t *testing.T) {
	if !parse(t, "agent=dqn;lr=0.001").MatchesAny(job) || parse(t, "agent=dqn;lr=1").MatchesAny(job) {
		t.Error("MatchesAny does not follow the one condition that is met")
	}
	if none, _ := Parse("--drop", nil); !none.Matches(job) || none.MatchesAny(job) || none.Unmet() != nil {
		t.Error("an empty filter must keep all, and drop none")
	}
}

func TestSlipsAreNamed(t *testing.T) {
	for _, text := range []string{"lr", "=1", "lr!=1", "lr>=1"} {
		if _, err := Parse("--where", []string{text}); !errors.Is(err, results.ErrRequest) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	for conditions, want := range map[string]string{
		"rl=1":                `no job has the key "rl"; there are agent, agent_revision, args.mode,`,
		"agent=ppo;agent=dnq": `no job has agent="dnq"; there are ppo.`,
	} {
		f := parse(t, conditions)
		f.Matches(job)
		if err := f.Unmet(); !errors.Is(err, results.ErrRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", conditions, err)
		}
	}
}
