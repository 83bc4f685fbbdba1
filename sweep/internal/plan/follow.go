package plan

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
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

// Unpin returns the config that a job's params come to in this catalog. Its Params
// lack the keys that merely follow others, so that in a grid they go on doing so.
func (c Catalog) Unpin(params string) (Config, error) {
	given, err := parseParams(params)
	if err != nil {
		return Config{}, err
	}
	r := NewResolver(c)
	resolution := r.resolveStored(given)
	if err := resolution.err(); err != nil {
		return Config{}, err
	}
	config, values := r.Config(&resolution), slices.Clone(resolution.Values[:resolution.stored])
	if resolution.Trainer != nil { // its arguments have no defaults
		return config, nil
	}
	for _, v := range values {
		given[v.Key] = valueOf(appendValue(nil, v.Value))
	}
	chosen, following := r.withoutDefaults(given), map[string]bool{}
	for _, v := range values {
		if other, ok := anotherNumber(v.Value); ok {
			base := maps.Clone(chosen)
			base[v.Key] = given[v.Key]
			for _, key := range r.Followers(base, v.Key, other) {
				_, pinned := chosen[key]
				following[key] = !pinned
			}
		}
	}
	all, err := param.ParseObject(config.Params)
	if err != nil {
		return Config{}, err
	}
	kept, err := all.Without(func(key string) bool { return following[key] }).MarshalJSON()
	config.Params = string(kept)
	return config, err
}

// withoutDefaults leaves out each key that would have its value anyway.
func (r *Resolver) withoutDefaults(given map[string]Value) map[string]Value {
	values, chosen := r.valuesOf(given), maps.Clone(given)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if delete(chosen, key); !maps.EqualFunc(r.valuesOf(chosen), values, Equal) {
			chosen[key] = given[key]
		}
	}
	return chosen
}

// anotherNumber is one that is likely to lie in the same range.
func anotherNumber(value any) (Value, bool) {
	switch v := value.(type) {
	case int:
		return valueOf(appendValue(nil, v+1)), true
	case float64:
		return valueOf(appendValue(nil, v/2+0.123)), true
	}
	return Value{}, false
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
			texts[key] = valueOf(option.Value).Texts
		}
	}
	settings := definition.Settings()
	param.Resolve(texts, settings.Declare)
	return settings.Spec().MaxSteps, true
}
