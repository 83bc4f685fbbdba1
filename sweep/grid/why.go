package grid

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

func (v vocabulary) whyUnknown(key string) string {
	parent := key[:max(0, strings.LastIndex(key, "."))]
	theirs, isForeign := counterpartOf(key)
	switch typography := typographyAdvice(key, false); {
	case typography != "":
		return typography
	case isForeign && theirs.Key == "":
		return "is not a parameter here; " + theirs.Advice
	case isForeign:
		return "is not a parameter here; use " + theirs.Advice
	case slices.Contains(sectionNames, key):
		return "is a section; move it to the top level of the file"
	case v.knows(plan.EnvPrefix + key):
		return "is an option of the environment; write " + plan.EnvPrefix + key
	case v.knows(parent):
		return fmt.Sprintf("is not a parameter; %s takes a value, a list, or a range like {log: [1e-3, 1], n: 4} or {linear: [0, 1], n: 5}", parent)
	}
	if theirs, ok := misspeltCounterpart(key, v.keys()); ok {
		return "is not a parameter; you may want " + theirs.Advice
	}
	if suggestion := v.suggest(key); suggestion != "" {
		return "is not a parameter; " + suggestion + "sweep list NAME shows them"
	}
	return "is not a parameter; sweep list NAME shows an agent's, and those of your own trainer go under args"
}

func (v vocabulary) suggest(key string) string {
	return words.Suggest(key, v.keys())
}

func (v vocabulary) keys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(k string) bool { return !v.knows(k) })
}

// whyCounterpartIdle adds to advice on another tool's key, if the grid's agents lack ours too.
func (v vocabulary) whyCounterpartIdle(key string, active map[string]any) string {
	theirs, _ := counterpartOf(key)
	if _, isActive := active[theirs.Key]; isActive || len(active) == 0 || !v.knows(theirs.Key) || v[theirs.Key][0].owner == "" {
		return ""
	}
	return "; but no agent of this grid uses " + theirs.Key + ", as " + v.whenActive(theirs.Key)
}

// mayBeAnArgument reports whether a key that a trainer's grid has no use for may be meant for its program.
func mayBeAnArgument(key string) bool {
	theirs, _ := counterpartOf(key)
	shared := []string{"seeds", plan.Env, plan.Agent, plan.Label, plan.Episodes, plan.TotalSteps, "max_steps", "env.NAME"}
	return !slices.Contains(shared, theirs.Key) && !slices.Contains(sectionNames, key) &&
		!strings.HasPrefix(key, plan.EnvPrefix) && !strings.HasPrefix(key, plan.ArgsPrefix)
}

// whyNoValue explains an unknown key with no value, which is often a slip in YAML's syntax.
func (v vocabulary) whyNoValue(key string) string {
	switch {
	case strings.Trim(key, "0123456789") == "":
		return "a comma split this from the number before it; write decimals with a point (0.99), and thousands without a comma"
	case strings.Count(key, ")") > strings.Count(key, "("):
		return "a comma split this from a tuple or call; write a list like [1, 2, 4], [[64, 64]] for one value that is a list, or a range like {linear: [0, 1], n: 5}"
	case strings.ContainsAny(key, ":="):
		return "write key: value, with a space after the colon"
	}
	return "has no value; give it one, or remove it"
}

// whyIdle says what would make a key matter. active lists the keys that do.
func (v vocabulary) whyIdle(key string, active []string) string {
	if suggestion := v.suggest(key); v.freeForm(key) && suggestion != "" {
		return suggestion + "sweep list NAME shows the keys"
	}
	return words.Suggest(key, active) + v.whenActive(key)
}

func (v vocabulary) whenActive(key string) string {
	var conditions []string
	owners := map[string][]string{}
	for _, u := range v.uses(key) {
		if owners[u.When] == nil {
			conditions = append(conditions, u.When)
		}
		owners[u.When] = append(owners[u.When], u.owner)
	}
	for i, when := range conditions {
		var parts []string
		if names := strings.Join(slices.Compact(owners[when]), ", "); names != "" {
			parts = append(parts, "to "+names)
		}
		if when != "" {
			parts = append(parts, "with "+when)
		}
		conditions[i] = strings.Join(parts, " ")
	}
	if conditions[0] == "" {
		return "remove it"
	}
	return "it matters only " + strings.Join(conditions, ", and ")
}
