package remote

import (
	"encoding/json"
	"math"
	"slices"

	"rlsweep/physics"
)

// agentsOwn are the names of columns that tell of training.
var agentsOwn = []string{"loss", "entropy", "bellman_error", "model_size"}

func (c *client) Ending() physics.Ending { return c.last.ending() }

// ending gives the numbers in a reply's info, which may hold anything.
func (r reply) ending() (ending physics.Ending) {
	var info map[string]any
	_ = json.Unmarshal(r.Info, &info)
	for name, value := range info {
		switch value {
		case true:
			value = 1.0
		case false:
			value = 0.0
		}
		if number, ok := value.(float64); ok {
			if ending.Metrics == nil {
				ending.Metrics = map[string]float64{}
			}
			if slices.Contains(agentsOwn, name) {
				name = "info." + name
			}
			ending.Metrics[name] = number
		}
	}
	if json.Unmarshal(r.RawReturn, &ending.Return) != nil {
		ending.Return = nil
	}
	return ending
}

// Warning is what the program had to say with its spec.
func (c *client) Warning() string { return c.warning }

// whole brings an action to the nearest choices, for an agent that takes them for a range.
func whole(action []float64, choices []int) []float64 {
	if choices == nil || len(choices) != len(action) {
		return action
	}
	chosen := make([]float64, len(action))
	for i, x := range action {
		chosen[i] = max(0, min(math.Round(x), float64(choices[i]-1)))
	}
	return chosen
}
