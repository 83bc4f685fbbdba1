package schedule

import (
	"encoding/json"
	"slices"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// search is a search that ends in a pick. Stage k holds batch k of every arm, and a random or
// Sobol search has one batch. The last stage confirms the picks, and may have no jobs.
type search struct {
	Sweep
	*plan.Search
}

// batches gives the number of trials in each batch, over all arms.
func (s search) batches() (sizes []int) {
	if !s.Plan.Adaptive() {
		sizes = []int{0}
		for _, arm := range s.Arms {
			sizes[0] += s.draws(arm, arm.Starts) * len(s.Plan.Seeds)
		}
		return sizes
	}
	for spent := 0; spent < s.Trials; spent += s.Batch {
		sizes = append(sizes, min(s.Batch, s.Trials-spent)*len(s.Arms))
	}
	return sizes
}

// draws is how many configs a random or Sobol arm tries. Starts take the places of its last draws,
// but for those outside its space, which come on top unless the budget is given in jobs.
func (s search) draws(arm plan.Arm, starts []plan.Start) int {
	n := len(arm.Drawn)
	for _, start := range starts {
		if start.Outside && s.Trials == 0 {
			n++
		}
	}
	return n
}

func (s search) schedule() Schedule {
	schedule := Schedule{Sweep: s.Sweep, Method: "The search", Stage: "stage", Steered: true}
	if s.Plan.Adaptive() {
		schedule.Stage = "batch"
	}
	add := func(trials int, summary string) {
		schedule.Outlines = append(schedule.Outlines, outline(s.Plan, trials*len(s.Tasks), summary))
	}
	for _, trials := range s.batches() {
		add(trials, words.Counted(trials*len(s.Tasks), "job"))
	}
	baselines := 0
	for _, arm := range s.Arms {
		baselines += min(1, len(arm.Starts))
	}
	add((len(s.Arms)+baselines)*s.Confirm, s.lastSummary(baselines > 0))
	schedule.start = func() course {
		c := &searching{search: s, params: map[string]param.Object{}}
		for _, planned := range s.Arms {
			c.arms = append(c.arms, c.newArm(planned))
		}
		return c
	}
	return schedule
}

func (s search) lastSummary(withBaseline bool) string {
	switch {
	case s.Confirm == 0:
		return "the pick"
	case withBaseline:
		return "the pick and its baseline on " + words.Counted(s.Confirm, "fresh seed")
	}
	return "the pick on " + words.Counted(s.Confirm, "fresh seed")
}

// searching is a search under way.
type searching struct {
	search
	arms   []*arm
	params map[string]param.Object // of the folder's configs, by id, as far as they have been read
}

// decide takes every arm to stage k, or none.
func (s *searching) decide(k int) (follow func(), err error) {
	decisions := make([]*decision, len(s.arms))
	for i, a := range s.arms {
		if decisions[i], err = a.decision(k); err != nil {
			return nil, err
		}
	}
	if slices.Contains(decisions, nil) {
		return nil, nil
	}
	return func() {
		for i, a := range s.arms {
			a.follow(decisions[i])
		}
	}, nil
}

func (s *searching) due() (jobs []plan.Job) {
	for _, a := range s.arms {
		jobs = append(jobs, a.due()...)
	}
	return jobs
}

func (s *searching) stage(k int) Stage {
	stage := s.stageOf(k, s.due(), s.record)
	if s.arms[0].ended { // a search that had begun has gained no start
		stage.Summary = s.lastSummary(slices.ContainsFunc(s.arms, func(a *arm) bool { return a.baseline != "" }))
	}
	return stage
}

// record is every job that the search has asked for or listened to, and what it has found.
func (s *searching) record() results.Plan {
	r, rule := s.newRecord(), s.fixedRule()
	scoring, _ := json.Marshal(rule) // cannot fail
	r.Search = &results.Search{Method: s.Method, Scoring: scoring, Open: rule.Open(), Tasks: s.Tasks, Ended: s.arms[0].ended}
	for _, a := range s.arms {
		r.Search.Arms, r.Arms = append(r.Search.Arms, a.found), append(r.Arms, a.Key)
		r.add(a.jobsOf(a.trials[:a.judged]))
		r.add(a.due())
		for _, job := range a.jobsOf(a.heard) {
			planned := r.config(job.Config)
			planned.Heard = append(planned.Heard, job.Seed)
		}
		for _, job := range a.due() {
			if a.ended {
				r.config(job.Config).Confirm = a.freshSeeds()
			}
		}
	}
	return r.Plan
}

// fixedRule is that of the first arm that has fixed its scoring, or else the grid's.
func (s *searching) fixedRule() score.Rule {
	if i := slices.IndexFunc(s.arms, func(a *arm) bool { return !a.rule.Open() }); i >= 0 {
		return s.arms[i].rule
	}
	return s.Plan.Scoring
}
