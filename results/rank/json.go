package rank

import (
	"encoding/json"

	"rlsweep/param"
	"rlsweep/results/score"
)

// Nullable is null in JSON where it is not finite.
type Nullable float64

func (n Nullable) MarshalJSON() ([]byte, error) {
	if !known(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// ScoringJSON is the part of a JSON object that says how jobs were scored.
type ScoringJSON struct {
	Last      *int     `json:"last"`
	LastSteps *int     `json:"last_steps"`
	AtSteps   *int     `json:"at_steps"`
	Evals     bool     `json:"evals"`
	Metric    string   `json:"metric"`
	Minimize  bool     `json:"minimize"`
	Where     []string `json:"where"`
	Unscored  int      `json:"unscored_jobs"`
}

// ScoringJSON says how the ranking's jobs were scored.
func (r *Ranking) ScoringJSON() ScoringJSON {
	out := ScoringJSON{Last: new(r.Rule.Episodes()), Evals: r.Rule.Evals, Metric: r.Rule.Figure(), Minimize: r.Rule.Minimize, Where: neverNull(r.Where), Unscored: len(r.Unscored)}
	if r.Rule.LastSteps > 0 {
		out.Last, out.LastSteps = nil, &r.Rule.LastSteps
	}
	if r.Rule.AtSteps > 0 {
		out.AtSteps = &r.Rule.AtSteps
	}
	return out
}

type rankingJSON struct {
	ScoringJSON
	Unstarted int         `json:"unstarted_configs"`
	Skipped   []string    `json:"skipped_files"`
	Groups    []groupJSON `json:"rankings"`
}

type groupJSON struct {
	Env         string       `json:"env"`
	EnvRevision int          `json:"env_revision"`
	Task        param.Object `json:"task"`
	Evals       bool         `json:"evals"`
	Varying     []string     `json:"varying"`
	Warnings    []string     `json:"warnings"`
	Configs     []configJSON `json:"configs"`
}

type configJSON struct {
	Rank           int          `json:"rank"`
	ID             string       `json:"config_id"`
	Label          string       `json:"label"`
	Agent          string       `json:"agent"`
	AgentRevision  int          `json:"agent_revision"`
	Score          Nullable     `json:"score"`
	Low            Nullable     `json:"low"`
	High           Nullable     `json:"high"`
	Seeds          int          `json:"seeds"`
	Diverged       int          `json:"diverged"`
	Failed         int          `json:"failed"`
	Missing        []int64      `json:"missing_seeds"`
	FewerSeeds     bool         `json:"fewer_seeds"`
	Dropped        bool         `json:"dropped"`
	Superseded     bool         `json:"superseded"`
	Baseline       bool         `json:"baseline"`
	Contender      bool         `json:"contender"`
	Mean           Nullable     `json:"mean"`
	Steps          Nullable     `json:"steps"`
	Success        Nullable     `json:"success_rate"`
	SolvedAt       Nullable     `json:"episodes_to_solve"`
	TrainSeconds   Nullable     `json:"train_seconds"`
	CPUSeconds     Nullable     `json:"cpu_seconds"`
	Difference     Nullable     `json:"difference"`
	DifferenceLow  Nullable     `json:"difference_low"`
	DifferenceHigh Nullable     `json:"difference_high"`
	P              Nullable     `json:"p"`
	SharedSeeds    int          `json:"shared_seeds"`
	Params         param.Object `json:"params"`
	Jobs           []RunJSON    `json:"jobs"`
	searchedJSON
}

// RunJSON is how a job appears in JSON.
type RunJSON struct {
	ID       string   `json:"job_id"`
	Seed     int64    `json:"seed"`
	Score    Nullable `json:"score"`
	Diverged bool     `json:"diverged"`
	Failed   bool     `json:"failed"`
	Steps    float64  `json:"steps,omitzero"`
}

// JSON leaves out the curves.
func (r Run) JSON() RunJSON {
	return RunJSON{r.JobID, r.Seed, Nullable(r.Score), r.Diverged, r.Failed, r.Steps}
}

// MarshalJSON gives the form that docs/analysis.md promises.
func (r *Ranking) MarshalJSON() ([]byte, error) {
	out := rankingJSON{r.ScoringJSON(), r.Unstarted, neverNull(r.Skipped), []groupJSON{}}
	for _, g := range r.Groups {
		group := groupJSON{g.Env, g.EnvRevision, g.Task, g.Rule.Evals, neverNull(g.Varying), neverNull(g.Warnings()), nil}
		for _, c := range g.Configs {
			config := c.toJSON()
			config.Baseline = g.isBaseline(c)
			group.Configs = append(group.Configs, config)
		}
		out.Groups = append(out.Groups, group)
	}
	return json.Marshal(out)
}

func (c *Config) toJSON() configJSON {
	out := configJSON{
		Rank: c.Rank, ID: c.ID, Label: c.Label, Agent: c.Agent, AgentRevision: c.AgentRevision, Params: c.Params,
		Score: Nullable(c.Score), Low: Nullable(c.Score - c.Margin), High: Nullable(c.Score + c.Margin),
		Seeds: len(c.Runs), Diverged: c.Diverged, Failed: c.Failed, Missing: neverNull(c.Missing),
		FewerSeeds: c.onFewerSeeds(), Dropped: c.Dropped, Superseded: c.superseded(),
		Success: Nullable(c.Success), SolvedAt: Nullable(c.SolvedAt), TrainSeconds: Nullable(c.TrainSeconds), CPUSeconds: Nullable(c.Seconds),
		P: Nullable(c.P), SharedSeeds: c.SharedSeeds, Contender: c.Contender, Mean: Nullable(score.Mean(c.Scores)), Steps: Nullable(c.Steps),
	}
	out.Difference, out.DifferenceLow, out.DifferenceHigh = c.Interval()
	out.searchedJSON = c.searchedJSON()
	for _, run := range c.Runs {
		out.Jobs = append(out.Jobs, run.JSON())
	}
	return out
}

func neverNull[T any](list []T) []T { return append([]T{}, list...) }

// Interval gives the difference with the ends of its 95% interval.
func (c Contrast) Interval() (difference, low, high Nullable) {
	return Nullable(c.Difference), Nullable(c.Difference - c.DifferenceMargin), Nullable(c.Difference + c.DifferenceMargin)
}
