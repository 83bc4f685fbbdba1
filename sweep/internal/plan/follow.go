package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rlsweep/param"
	"rlsweep/results/rank"
)

// A key follows another if its default is worked out from that one's value, as
// critic.reg follows reg. Nothing declares this, so it is found by trying.

// Followers returns the keys that take other values if key, which given has, is changed to other.
func (r *Resolver) Followers(given map[string]Value, key string, other Value) (keys []string) {
	before, changed := r.valuesOf(given), maps.Clone(given)
	changed[key] = other
	for _, v := range r.Resolve(changed).Values {
		if old, active := before[v.Key]; active && v.Key != key && !Equal(old, v.Value) {
			keys = append(keys, v.Key)
		}
	}
	return keys
}

func (r *Resolver) valuesOf(given map[string]Value) map[string]any {
	values := map[string]any{}
	for _, v := range r.Resolve(given).Values {
		values[v.Key] = v.Value
	}
	return values
}

// Unpin returns the config that a job's params come to in this catalog, and the fewest of them
// that give it: the keys that are to be kept, and those that would else take other values.
func (c Catalog) Unpin(params string, keep func(key string) bool) (config Config, pinned param.Object, err error) {
	given, err := parseParams(params)
	if err != nil {
		return config, nil, err
	}
	r := NewResolver(c)
	resolution := r.resolveStored(given)
	if err := resolution.err(); err != nil {
		return config, nil, err
	}
	config = r.Config(&resolution)
	values := r.valuesOf(given)
	// The keys with a dot go first, so that critic.reg is left to follow reg, and not the reverse.
	for _, key := range slices.SortedFunc(maps.Keys(given), func(a, b string) int {
		return cmp.Or(strings.Count(b, ".")-strings.Count(a, "."), strings.Compare(a, b))
	}) {
		value := given[key]
		if delete(given, key); keep(key) || !maps.EqualFunc(r.valuesOf(given), values, Equal) {
			given[key] = value
		}
	}
	all, err := param.ParseObject(config.Params)
	return config, all.Without(func(key string) bool {
		_, kept := given[key]
		return !kept
	}), err
}

// Task returns the keys that say what a config faces, as the ranking groups them.
func (c Catalog) Task(config *Config) map[string]string {
	params, _ := param.ParseObject(config.Params) // they are of our own writing
	params = params.Without(func(key string) bool {
		return key != Env && !rank.DefinesTask(key) || slices.Contains(config.Unhashed, key)
	})
	task := map[string]string{}
	for _, p := range params {
		task[p.Key] = p.Canonical()
	}
	if _, stored := task["max_steps"]; !stored {
		if limit, known := c.EpisodeLimit(config.Env, params); known {
			task["max_steps"] = strconv.Itoa(limit)
		}
	}
	return task
}

// EpisodeLimit returns the max_steps that a built-in agent has by default, in an environment with these options.
func (c Catalog) EpisodeLimit(env string, options param.Object) (steps int, known bool) {
	_, hasCommand := options.Get(EnvPrefix + "command")
	definition, err := c.findEnv(env, hasCommand)
	if err != nil {
		return 0, false
	}
	texts := map[string][]string{}
	for _, option := range options {
		if key, ok := strings.CutPrefix(option.Key, EnvPrefix); ok {
			texts[key] = ValueOf(option.Value).Texts
		}
	}
	settings := definition.Settings()
	param.Resolve(texts, settings.Declare)
	return settings.Spec().MaxSteps, true
}
