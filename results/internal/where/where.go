// Package where picks jobs by conditions of the form KEY=VALUE. A key is a parameter, or
// one of a job's own facts such as its label or seed. A value is read by the type that the job stores.
package where

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rlsweep/param"
	"rlsweep/results"
)

// Filter is a list of conditions. It remembers which of them any job has met, so that
// [Filter.Unmet] can catch a slip. Its methods may be called concurrently.
type Filter struct {
	flag       string
	conditions []*condition

	mu   sync.Mutex
	keys map[string]bool // of all jobs seen
}

type condition struct {
	key, value string
	met        bool
	others     map[string]bool // some values that jobs had instead
}

// Parse reads the values of a flag, such as --where, which its errors name.
func Parse(flag string, conditions []string) (*Filter, error) {
	f := &Filter{flag: flag, keys: map[string]bool{}}
	for _, text := range conditions {
		key, value, ok := strings.Cut(text, "=")
		key = strings.TrimSpace(key)
		if !ok || key == "" || strings.ContainsAny(key[len(key)-1:], "!<>") {
			return nil, results.BadRequest("%s %q is not of the form KEY=VALUE, as in %[1]s agent=ppo", flag, text)
		}
		if key == "env.name" { // as a grid may spell it
			key = "env"
		}
		f.conditions = append(f.conditions, &condition{key: key, value: strings.TrimSpace(value), others: map[string]bool{}})
	}
	return f, nil
}

// Empty reports whether there is no condition.
func (f *Filter) Empty() bool { return len(f.conditions) == 0 }

// Names reports whether any condition is on a key.
func (f *Filter) Names(key string) bool {
	return slices.ContainsFunc(f.conditions, func(c *condition) bool { return c.key == key })
}

// Matches reports whether, for each key, the job has one of the values given. A job
// that lacks a key has none of them. An empty filter matches every job.
func (f *Filter) Matches(job results.Job) bool {
	return !slices.Contains(f.byKey(job), false)
}

// MatchesAny reports whether the job meets any one condition.
func (f *Filter) MatchesAny(job results.Job) bool { return slices.Contains(f.byKey(job), true) }

func (f *Filter) byKey(job results.Job) []bool {
	const mostRemembered = 100
	if f.Empty() {
		return nil
	}
	facts, met := factsOf(job), map[string]bool{}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, fact := range facts {
		f.keys[fact.Key] = true
	}
	for _, c := range f.conditions {
		fact, has := facts.Get(c.key)
		meets := has && c.accepts(fact)
		if has && !meets && len(c.others) < mostRemembered {
			c.others[fact.Text()] = true
		}
		c.met, met[c.key] = c.met || meets, met[c.key] || meets
	}
	return slices.Collect(maps.Values(met))
}

func factsOf(job results.Job) param.Object {
	params, _ := param.ParseObject(job.Params) // a job whose parameters cannot be read has none to match
	return append(param.Object{
		param.TextMember("label", job.Label), param.TextMember("env", job.Env), param.TextMember("agent", job.Agent),
		{Key: "seed", Value: strconv.AppendInt(nil, job.Seed, 10)},
		param.TextMember("config_id", job.ConfigID), param.TextMember("job_id", job.ID),
		param.WholeMember("agent_revision", job.AgentRevision), param.WholeMember("env_revision", job.EnvRevision),
	}, params...)
}

// accepts goes by the stored value's type, so 1e-3 is the number 0.001 but not the text "0.001".
func (c *condition) accepts(fact param.Member) bool {
	var stored, given any
	_ = json.Unmarshal(fact.Value, &stored) // it was parsed as JSON before
	switch stored := stored.(type) {
	case string:
		return stored == c.value || (c.key == "env" || c.key == "agent") && strings.EqualFold(stored, c.value)
	case bool:
		return strings.EqualFold(fact.Text(), c.value)
	case float64:
		if whole, err := strconv.ParseInt(c.value, 10, 64); err == nil && c.key == "seed" { // which may exceed a float's digits
			return strconv.FormatInt(whole, 10) == fact.Text()
		}
		number, err := strconv.ParseFloat(c.value, 64)
		return err == nil && number == stored
	}
	return json.Unmarshal([]byte(c.value), &given) == nil && reflect.DeepEqual(stored, given)
}

// Unmet is the error for the first condition that none of the jobs seen so far has met, if any.
func (f *Filter) Unmet() error {
	const mostKeys, mostValues = 60, 12
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.conditions {
		switch {
		case !f.keys[c.key]:
			return results.BadRequest("%s: no job has the key %q; there are %s", f.flag, c.key, list(f.keys, mostKeys))
		case !c.met:
			return results.BadRequest("%s: no job has %s=%q; there are %s. Repeat the flag for several values", f.flag, c.key, c.value, list(c.others, mostValues))
		}
	}
	return nil
}

func list(set map[string]bool, most int) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if len(names) == most {
			return strings.Join(names, ", ") + " and more"
		}
		quoted := strconv.Quote(name) // keeps control characters from the terminal
		if name != "" && quoted[1:len(quoted)-1] == name && !strings.ContainsAny(name, ", ") {
			quoted = name
		}
		names = append(names, quoted)
	}
	return strings.Join(names, ", ")
}
