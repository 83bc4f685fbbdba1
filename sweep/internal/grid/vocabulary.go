package grid

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/spelling"
)

// otherNames answers the names that the CodPy book, and habit, bring.
var otherNames = map[string]string{
	"num_games":     "episodes",
	"num_repeats":   "seeds, at the top of the file",
	"max_game":      "max_steps",
	"max_time":      "max_train_seconds",
	"eps_threshold": "eps_start, with eps_end and eps_decay",
	"max_size":      "capacity",
	"n_batch":       "max_nystrom",
	"seed":          "seeds, at the top of the file",
	"environment":   "env",
	"algorithm":     "agent",
}

// vocabulary holds every key that a catalog's agents and environments declare.
type vocabulary map[string][]use

// use is one declaration of a key.
type use struct {
	param.Info
	owner string // empty if all configs share it
}

func newVocabulary(catalog plan.Catalog) vocabulary {
	common := plan.CommonTopic()
	common.Name = ""
	words := vocabulary{}
	for _, topic := range slices.Concat([]plan.Topic{common}, catalog.AgentTopics(), catalog.EnvTopics()) {
		for _, info := range topic.Params {
			words[info.Key] = append(words[info.Key], use{info, topic.Name})
		}
	}
	return words
}

func (v vocabulary) knows(key string) bool { return len(v[key]) > 0 && !strings.HasSuffix(key, "*") }

// uses returns the declarations of a key, or else those of free-form keys that cover it.
func (v vocabulary) uses(key string) []use {
	if v.knows(key) {
		return v[key]
	}
	if head, _, dotted := strings.Cut(key, "."); dotted && len(v[head+".*"]) > 0 {
		return v[head+".*"]
	}
	return v["*"]
}

func (v vocabulary) freeForm(key string) bool { return !v.knows(key) && len(v.uses(key)) > 0 }

func (v vocabulary) takesList(key string) bool {
	return slices.ContainsFunc(v[key], func(u use) bool { return u.List })
}

func (v vocabulary) takesWhole(key string) bool {
	return v.knows(key) && !slices.ContainsFunc(v[key], func(u use) bool { return !u.Whole })
}

func (v vocabulary) takesSwitch(key string) bool {
	return slices.ContainsFunc(v[key], func(u use) bool { return u.Allowed == "true, false" })
}

func (v vocabulary) takesSizes(key string) bool {
	return slices.ContainsFunc(v[key], func(u use) bool { return strings.HasPrefix(u.Allowed, "sizes") })
}

// mayBeIdleThrough reports whether a key's being idle may follow from a bad value of another.
func (v vocabulary) mayBeIdleThrough(key string, faulty map[string]bool) bool {
	chooser := plan.Agent
	if strings.HasPrefix(key, plan.EnvPrefix) {
		chooser = plan.Env
	}
	for bad := range faulty {
		conditional := func(u use) bool { return strings.Contains(u.When, strings.TrimPrefix(bad, plan.EnvPrefix)) }
		if bad == chooser || bad == key || slices.ContainsFunc(v.uses(key), conditional) {
			return true
		}
	}
	return false
}

func (v vocabulary) whyUnknown(key string) string {
	parent := key[:max(0, strings.LastIndex(key, "."))]
	switch {
	case otherNames[key] != "":
		return "is not a parameter here; use " + otherNames[key]
	case slices.Contains(sectionNames, key):
		return "is a section; move it to the top level of the file"
	case v.knows(plan.EnvPrefix + key):
		return "is an option of the environment; write " + plan.EnvPrefix + key
	case v.knows(parent):
		return fmt.Sprintf("is not a parameter; %s takes a value, a list, or a range like {log: [1e-3, 1], n: 4} or {linear: [0, 1], n: 5}", parent)
	}
	if suggestion := v.suggest(key); suggestion != "" {
		return "is not a parameter; " + suggestion + "sweep list NAME shows them"
	}
	return "is not a parameter; sweep list NAME shows an agent's, and those of your own trainer go under args"
}

func (v vocabulary) suggest(key string) string {
	return spelling.Suggest(key, slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(k string) bool { return !v.knows(k) }))
}

// whyNoValue explains an unknown key with no value, which is often a slip in YAML's syntax.
func (v vocabulary) whyNoValue(key string) string {
	switch {
	case strings.Trim(key, "0123456789") == "":
		return "a comma split this from the number before it; write decimals with a point (0.99), and thousands without a comma"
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
	return spelling.Suggest(key, active) + v.whenActive(key)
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
