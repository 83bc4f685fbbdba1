package grid

import (
	"slices"
	"testing"

	"rlsweep/physics"
	"rlsweep/rl/agents"
	"rlsweep/sweep/internal/plan"
)

func TestCounterpartsAreKeysOfOursAndTheirNamesAreNot(t *testing.T) {
	catalog := plan.Catalog{Agents: agents.Builtin(), Envs: physics.Builtin()}
	ours := []string{"", "seeds", "params", "search", "halving", "env.NAME", "env.wrappers"}
	for _, topic := range append(catalog.AgentTopics(), plan.CommonTopic()) {
		for _, info := range topic.Params {
			ours = append(ours, info.Key)
		}
	}
	for name, c := range counterparts {
		if !slices.Contains(ours, c.Key) || slices.Contains(ours, name) {
			t.Errorf("%s is answered with %q", name, c.Key)
		}
	}
	for name, want := range map[string]string{
		"learning_rate": "lr", "--learning-rate": "lr", "n_steps": "rollout_steps", "num_steps": "rollout_steps", "tau": "target_rate",
		"policy_kwargs.activation_fn": "activation", "exploration_fraction": "eps_steps", "num_minibatches": "batch_size",
	} {
		if got, _ := counterpartOf(name); got.Key != want {
			t.Errorf("%s: got %q, want %s", name, got.Key, want)
		}
	}
}
