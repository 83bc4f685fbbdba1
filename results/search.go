package results

import (
	"encoding/json"
	"slices"
)

// Search is how a plan's search stood when the plan was recorded.
type Search struct {
	Method  string          `json:"method"`
	Scoring json.RawMessage `json:"scoring"` // a score.Rule
	Tasks   []string        `json:"tasks"`
	Ended   bool            `json:"ended"` // the budget is spent, so the leaders are the picks
	Arms    []SearchArm     `json:"arms"`
}

// SearchArm is the search for one value of the keys in `each`.
type SearchArm struct {
	Name     string     `json:"name,omitzero"`
	Budget   int        `json:"budget"`          // in jobs
	Spent    int        `json:"spent"`           // on the scores that have been judged
	Lost     int        `json:"lost,omitzero"`   // of those, the jobs with no score that did not diverge
	Leader   []string   `json:"leader,omitzero"` // its config on each task
	Progress []Standing `json:"progress,omitzero"`
	Effects  []Effect   `json:"effects,omitzero"`
}

// Standing is the leader's mean score on each task, after so many jobs.
type Standing struct {
	Jobs   int       `json:"jobs"`
	Scores []float64 `json:"scores"`
}

// Effect is what the model makes of one key, and where the pick lies along it.
type Effect struct {
	Key       string        `json:"key"`
	Unordered bool          `json:"unordered,omitzero"`
	Values    []ValueEffect `json:"values,omitzero"`
	Pick      float64       `json:"pick"`          // a coordinate like the values' At; negative if the pick does not use the key
	Edge      string        `json:"edge,omitzero"` // the end of the range that the pick lies at, if any
}

// ValueEffect is what a value adds to the score, with half the width of a 95% interval.
type ValueEffect struct {
	Text   string  `json:"text"`
	At     float64 `json:"at"` // from 0 to 1 along the range
	Mean   float64 `json:"mean"`
	Margin float64 `json:"margin"`
}

// extends reports whether the plan is a later stage of a stored one's search, and asks for all
// that it did. That one can then go, or a long search would leave hundreds of plans.
func (p Plans) extends(plan Plan, name string) bool {
	if plan.Search == nil {
		return false
	}
	_, header, configs, err := p.read(name)
	if err != nil || header.Search == nil || header.Origin != p.folder.origin(plan.Grid) {
		return false
	}
	asked := map[string][]int64{}
	for _, c := range plan.Configs {
		asked[c.ID] = c.Seeds
	}
	return !slices.ContainsFunc(configs, func(c PlannedConfig) bool {
		return slices.ContainsFunc(c.Seeds, func(seed int64) bool { return !slices.Contains(asked[c.ID], seed) })
	})
}

// ConfirmSeeds returns the seeds on which any search confirmed the config, and which it was not tuned on.
func (c *AccountedConfig) ConfirmSeeds() (seeds []int64) {
	for _, r := range c.requests {
		seeds = append(seeds, r.confirm...)
	}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// Raced reports whether a search that is still its grid's chose how many seeds the config gets.
func (c *AccountedConfig) Raced() bool {
	latest := c.requests[0].plan
	return latest.Search != nil && !latest.replaced
}
