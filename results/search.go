package results

import (
	"encoding/json"
	"slices"
)

// Search is how a plan's search stood when the plan was recorded.
type Search struct {
	Method  string          `json:"method"`
	Scoring json.RawMessage `json:"scoring"`       // a score.Rule
	Open    bool            `json:"open,omitzero"` // it has yet to choose between evaluations and training
	Tasks   []string        `json:"tasks"`
	Ended   bool            `json:"ended"` // the budget is spent, so the leaders are the picks
	Arms    []SearchArm     `json:"arms"`
}

// SearchArm is the search for one value of the keys in `each`.
type SearchArm struct {
	Name     string           `json:"name,omitzero"`
	Budget   int              `json:"budget"`            // in jobs
	Spent    int              `json:"spent"`             // on the scores that have been judged
	Lost     int              `json:"lost,omitzero"`     // of those, the jobs with no score that did not diverge
	Leader   []string         `json:"leader,omitzero"`   // its config on each task
	Baseline []string         `json:"baseline,omitzero"` // the same, of the config that the pick's gain is over
	Earlier  int              `json:"earlier,omitzero"`  // the jobs of the folder that it started from
	Reach    map[string]Reach `json:"reach,omitzero"`    // of each key that it chooses, if its space is a plain box
	Progress []Standing       `json:"progress,omitzero"`
	Effects  []Effect         `json:"effects,omitzero"`
}

// Reach is the values that a search may give a key: those listed, or else a range.
type Reach struct {
	Values []string `json:"values,omitzero"`
	Low    float64  `json:"low,omitzero"`
	High   float64  `json:"high,omitzero"`
}

// Race is how a plan's race stood when the plan was recorded.
type Race struct {
	MaxSeeds int     `json:"max_seeds"`
	Within   float64 `json:"within,omitzero"`
	Heats    []Heat  `json:"heats"`
}

// Heat is the race among the configs of one task.
type Heat struct {
	Contenders []string `json:"contenders"`
	Entrants   int      `json:"entrants"`
	Seeds      int      `json:"seeds"`           // on which they have been judged
	Evals      bool     `json:"evals,omitzero"`  // it scores evaluations; settled once Seeds is above 0
	Ending     Ending   `json:"ending,omitzero"` // empty while it goes on
}

// Ending says why a heat is over.
type Ending string

const (
	Won       Ending = "won"       // one config is left
	Close     Ending = "within"    // no other can be better by the race's Within
	Exhausted Ending = "max_seeds" // the contenders have had all their seeds
)

// progress tells how far a search or race has come, in a unit of its own.
func (t *Terms) progress() (spent int, ended bool) {
	if t.Search != nil {
		for _, arm := range t.Search.Arms {
			spent += arm.Spent
		}
		return spent, t.Search.Ended
	}
	if t.Race == nil {
		return 0, true
	}
	for _, heat := range t.Race.Heats {
		spent += heat.Seeds
	}
	return spent, !slices.ContainsFunc(t.Race.Heats, func(h Heat) bool { return h.Ending == "" })
}

// Ended reports whether the plan has no stages to come.
func (t *Terms) Ended() bool {
	_, ended := t.progress()
	return ended
}

// Steered reports whether results decided how many seeds each config gets.
func (t *Terms) Steered() bool { return t.Search != nil || t.Race != nil }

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

// extends reports whether the plan is a later stage of a stored one's search or race, and asks for all
// that it did. That one can then go, or a long search would leave hundreds of plans.
func (p Plans) extends(plan Plan, name string) bool {
	if !plan.Steered() {
		return false
	}
	_, header, configs, err := p.read(name)
	if err != nil || !header.Steered() || header.Origin != p.folder.origin(plan.Grid) {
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

// ConfirmSeeds returns the seeds on which a search confirmed the config, and which have had no say in a search since.
func (c *AccountedConfig) ConfirmSeeds() (seeds []int64) {
	var heard []int64
	for _, r := range c.requests {
		seeds, heard = append(seeds, r.confirm...), append(heard, r.heard...)
	}
	slices.Sort(seeds)
	return slices.DeleteFunc(slices.Compact(seeds), func(seed int64) bool { return slices.Contains(heard, seed) })
}
