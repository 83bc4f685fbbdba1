package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlsweep/physics"
	"rlsweep/results/words"
	"rlsweep/rl"
	"rlsweep/sweep/internal/trainer"
	"rlsweep/sweep/remote"
)

// anyGym stands for all of Gymnasium's environments in lists and messages.
const anyGym = "gym:NAME"

// Catalog holds the agents and environments that grids can name.
type Catalog struct {
	Agents []rl.Definition
	Envs   []physics.Definition
}

func (c Catalog) findAgent(name string) (rl.Definition, error) {
	if i := slices.IndexFunc(c.Agents, func(d rl.Definition) bool { return strings.EqualFold(d.Name, name) }); i >= 0 {
		return c.Agents[i], nil
	}
	var names []string
	for _, d := range c.Agents {
		names = append(names, d.Name)
	}
	return rl.Definition{}, unknownName(name, "an agent", append(names, trainer.Name))
}

// findEnv looks a name up; with a command, any name is the user's own environment.
func (c Catalog) findEnv(name string, hasCommand bool) (physics.Definition, error) {
	if _, id, _ := strings.Cut(name, ":"); remote.IsGym(name) && id == "" {
		return physics.Definition{}, errors.New("needs Gymnasium's name after the colon, like gym:Acrobot-v1")
	}
	if remote.IsGym(name) || hasCommand && name != "" {
		return remote.Define(name), nil
	}
	if i := slices.IndexFunc(c.Envs, func(d physics.Definition) bool { return strings.EqualFold(d.Name, name) }); i >= 0 {
		return c.Envs[i], nil
	}
	var names []string
	for _, d := range c.Envs {
		names = append(names, d.Name)
	}
	err := unknownName(name, "a built-in environment", names)
	return physics.Definition{}, fmt.Errorf("%w; or %s for Gymnasium's, or your own with env.command", err, anyGym)
}

func unknownName(name, kind string, names []string) error {
	choices := strings.Join(names, ", ")
	if name == "" {
		return fmt.Errorf("is missing; under params, set it to one of %s", choices)
	}
	return fmt.Errorf("%q is not %s; %suse one of %s", name, kind, words.Suggest(name, names), choices)
}
