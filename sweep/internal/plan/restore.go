package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

// Restore rebuilds the settings behind a config's Params.
func (c Catalog) Restore(params string) (Setup, error) {
	given, err := parseParams(params)
	if err != nil {
		return Setup{}, err
	}
	resolution := NewResolver(c).Resolve(given)
	return resolution.Setup, resolution.err()
}

// Shorten returns config cut to the given episodes, with no side outputs.
func (r *Resolver) Shorten(config Config, episodes int) (Config, error) {
	given, err := parseParams(config.Params)
	if err != nil {
		return Config{}, err
	}
	given[Episodes] = Value{Texts: []string{strconv.Itoa(episodes)}}
	resolution := r.Resolve(given)
	if err := resolution.err(); err != nil {
		return Config{}, err
	}
	short := r.Config(&resolution)
	short.Label, short.Outputs = config.Label, Outputs{}
	return short, nil
}

func (r *Resolution) err() error {
	var faults []error
	for _, fault := range r.Faults {
		faults = append(faults, fmt.Errorf("%s: %s", fault.Key, fault.Message))
	}
	return errors.Join(faults...)
}

func parseParams(params string) (map[string]Value, error) {
	var stored map[string]json.RawMessage
	if err := json.Unmarshal([]byte(params), &stored); err != nil {
		return nil, fmt.Errorf("reading a job's params: %w", err)
	}
	given := make(map[string]Value, len(stored))
	for key, raw := range stored {
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil {
			items = []json.RawMessage{raw}
		}
		texts := make([]string, len(items))
		for i, item := range items {
			if json.Unmarshal(item, &texts[i]) != nil {
				texts[i] = string(item)
			}
		}
		given[key] = Value{Texts: texts, JSON: string(raw)}
	}
	return given, nil
}
