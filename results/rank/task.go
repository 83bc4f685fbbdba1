package rank

import (
	"fmt"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results/score"
	"rlsweep/results/words"
)

// DefinesTask reports whether scores under different values of key cannot be compared.
func DefinesTask(key string) bool {
	return IsLength(key) || key == "max_steps" || strings.HasPrefix(key, "env.")
}

// IsLength reports whether key says how long a job runs.
func IsLength(key string) bool { return key == "episodes" || key == "total_steps" }

// incidental keys are stored with a job, but change nothing in its rows. Older
// files do not list them, and have only the timeouts of the user's programs.
func (c *Config) incidental(key string) bool {
	switch {
	case slices.Contains(c.Unhashed, key):
		return true
	case key == "env.timeout":
		return strings.HasPrefix(c.Env, "gym:") || c.text("env.command") != ""
	}
	return key == "timeout" && c.Agent == "command"
}

// noteTasks gives a user's trainer that was sent no max_steps the one that a built-in agent stores
// by default, since both play to the environment's own limit. The folder may tell it, or else the query.
func (t *tally) noteTasks() {
	limits := map[string]param.Member{}
	withoutLimit := func(c *Config) string {
		g := Group{Env: c.Env, Task: c.Task.Without(func(key string) bool { return IsLength(key) || key == "max_steps" })}
		return g.key()
	}
	byKey := func(a, b param.Member) int { return strings.Compare(a.Key, b.Key) }
	for _, c := range t.All {
		c.Task = c.Params.Without(func(key string) bool { return !DefinesTask(key) || c.incidental(key) })
		slices.SortFunc(c.Task, byKey)
		if limit, stored := c.Task.Get("max_steps"); stored && c.Given != nil && !slices.Contains(c.Given, "max_steps") {
			limits[withoutLimit(c)] = limit
		}
	}
	for _, c := range t.All {
		if _, stored := c.Task.Get("max_steps"); stored || c.Agent != "command" {
			continue
		}
		limit, known := limits[withoutLimit(c)]
		if !known && t.query.EpisodeLimit != nil {
			var steps int
			steps, known = t.query.EpisodeLimit(c.Env, c.Task)
			limit = param.WholeMember("max_steps", steps)
		}
		if known {
			c.Task = append(c.Task, limit)
			slices.SortFunc(c.Task, byKey)
		}
	}
}

// newGroup leaves the length out of the task if all runs are scored at one budget.
func newGroup(c *Config, rule score.Rule) *Group {
	task := c.Task.Without(func(key string) bool { return rule.AtSteps > 0 && IsLength(key) })
	return &Group{Env: c.Env, EnvRevision: c.EnvRevision, Task: task, Rule: rule}
}

func (g *Group) key() string {
	var task []string
	for _, p := range g.Task {
		task = append(task, p.Key, p.Canonical())
	}
	return fmt.Sprintf("%q %d %q", g.Env, g.EnvRevision, task)
}

// Arena is the same for the configs that faced one task, for however long.
func (c *Config) Arena() string {
	g := newGroup(c, score.Rule{})
	g.Task = g.Task.Without(IsLength)
	return g.key()
}

// BySteps reports whether the runs' length was given, or is scored, in steps.
func (g *Group) BySteps() bool {
	_, ok := g.Task.Get("total_steps")
	return ok || g.Rule.AtSteps > 0
}

// nameGroups titles each group by its environment and length, and by whatever
// else differs between the groups of that environment.
func nameGroups(groups []*Group) {
	differences := valueSets{}
	for _, g := range groups {
		for _, p := range g.details() {
			differences.add(g.Env, p)
		}
	}
	for _, g := range groups {
		var parts, details []string
		if g.Rule.AtSteps > 0 {
			parts = append(parts, "at "+words.Counted(g.Rule.AtSteps, "step"))
		} else if p, ok := g.Task.Get("total_steps"); ok {
			parts = append(parts, Display(p)+" steps")
		} else if p, ok := g.Task.Get("episodes"); ok {
			parts = append(parts, Display(p)+" episodes")
		}
		for _, p := range g.details() {
			if differences.varies(g.Env, p.Key) || differences.holders(g.Env, p.Key) < differences.holders(g.Env, envRevisionKey) {
				details = append(details, Printable(p.Key)+"="+Display(p))
			}
		}
		env := []string{Printable(g.Env)}
		g.Title, g.Setting = strings.Join(slices.Concat(env, parts, details), ", "), strings.Join(slices.Concat(env, details), ", ")
	}
}

const envRevisionKey = "env_revision"

func (g *Group) details() param.Object {
	return append(g.Task.Without(IsLength), param.WholeMember(envRevisionKey, g.EnvRevision))
}
