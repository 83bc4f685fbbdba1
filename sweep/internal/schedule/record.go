package schedule

import (
	"encoding/json"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/plan"
)

// record is a plan on its way into the run folder.
type record struct {
	results.Plan
	index map[string]int
}

func (s Sweep) newRecord() *record {
	p := s.Plan
	r := &record{results.Plan{Grid: s.Grid, Seeds: p.Seeds}, map[string]int{}}
	r.Sampled, r.Set, r.Given = p.Sampled, p.Set, p.Configs[0].Given
	if p.Search == nil && p.Scoring != (score.Rule{}) {
		r.Scoring, _ = json.Marshal(p.Scoring) // cannot fail
	}
	return r
}

func (r *record) planned(c *plan.Config) results.PlannedConfig {
	planned := results.PlannedConfig{ID: c.ID, Label: c.Label, Outputs: c.Outputs, Base: c.Base, MayStopEarly: c.MayStopEarly}
	if !slices.Equal(c.Given, r.Given) {
		planned.Given = c.Given
	}
	return planned
}

// config returns the record's line for a config, which begins with no seed.
func (r *record) config(c *plan.Config) *results.PlannedConfig {
	if _, met := r.index[c.ID]; !met {
		planned := r.planned(c)
		planned.Seeds = []int64{}
		r.index[c.ID], r.Configs = len(r.Configs), append(r.Configs, planned)
	}
	return &r.Configs[r.index[c.ID]]
}

func (r *record) add(jobs []plan.Job) {
	for _, job := range jobs {
		if planned := r.config(job.Config); !slices.Contains(planned.Seeds, job.Seed) {
			planned.Seeds = append(planned.Seeds, job.Seed)
		}
	}
}

// stageOf makes a stage of some jobs, in which each counts once.
func (s Sweep) stageOf(k int, jobs []plan.Job, record func() results.Plan) Stage {
	stage := Stage{Sweep: s, Index: k, Dir: s.Dir, jobs: []plan.Job{}, record: record}
	var configs []plan.Config
	met := map[string]bool{} // tasks and arms may differ in a key that a config does not use
	for _, job := range jobs {
		if !met[job.Config.ID] {
			configs = append(configs, *job.Config)
		}
		if !met[job.ID] {
			stage.jobs = append(stage.jobs, job)
		}
		met[job.ID], met[job.Config.ID] = true, true
	}
	stage.Plan = s.Plan.With(configs)
	return stage
}
