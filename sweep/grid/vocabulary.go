package grid

import (
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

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

// mayBeFreeForm also holds for a built-in's option, which another environment may have too.
func (v vocabulary) mayBeFreeForm(key string) bool {
	return v.freeForm(key) || strings.HasPrefix(key, plan.EnvPrefix)
}

// takes reports whether any declaration of the key is of that kind.
func (v vocabulary) takes(key string, kind param.Kind) bool {
	return slices.ContainsFunc(v[key], func(u use) bool { return u.Kind == kind })
}

func (v vocabulary) takesWhole(key string) bool {
	return v.knows(key) && !slices.ContainsFunc(v[key], func(u use) bool { return u.Kind != param.Whole })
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
