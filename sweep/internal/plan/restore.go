package plan

import (
	"encoding/json"
	"errors"
	"fmt"

	"rlsweep/param"
	"rlsweep/sweep/internal/code"
)

// Restore rebuilds the settings behind a config's Params.
func (c Catalog) Restore(params string) (Setup, error) {
	given, err := parseParams(params)
	if err != nil {
		return Setup{}, err
	}
	r := NewResolver(c)
	resolution := r.resolveStored(given)
	digest := nameOf(given[CodeKey])
	resolution.Lineage = underCode(r.lineage(&resolution), digest)
	if resolution.Trainer != nil {
		resolution.Training = underCode(r.idWithout(&resolution, isReadKey), digest)
	}
	return resolution.Setup, resolution.err()
}

// Stored returns the config behind a job's params.
func (r *Resolver) Stored(params string) (Config, error) {
	given, err := parseParams(params)
	if err != nil {
		return Config{}, err
	}
	resolution := r.resolveStored(given)
	if err := resolution.err(); err != nil {
		return Config{}, err
	}
	return r.Config(&resolution).UnderCode(code.Version{Digest: nameOf(given[CodeKey])}), nil
}

// resolveStored resolves a job's params. A key that came after the job ran is
// added to given, with the value that means the old behaviour.
func (r *Resolver) resolveStored(given map[string]Value) Resolution {
	for {
		resolution, before := r.Resolve(given), len(given)
		for _, old := range resolution.Added {
			if _, stored := given[old.Key]; !stored {
				given[old.Key] = ValueOf(appendValue(nil, old.Value))
			}
		}
		if len(given) == before {
			return resolution
		}
	}
}

func (r *Resolution) err() error {
	var faults []error
	for _, fault := range r.Faults {
		faults = append(faults, fmt.Errorf("%s: %s", fault.Key, fault.Message))
	}
	return errors.Join(faults...)
}

func parseParams(params string) (map[string]Value, error) {
	stored, err := param.ParseObject(params)
	if err != nil {
		return nil, fmt.Errorf("reading a job's params: %w", err)
	}
	given := make(map[string]Value, len(stored))
	for _, p := range stored {
		given[p.Key] = ValueOf(p.Value)
	}
	return given, nil
}

// ValueOf reads a stored parameter as if the grid had given it.
func ValueOf(raw json.RawMessage) Value {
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
	return Value{Texts: texts, JSON: string(raw)}
}
