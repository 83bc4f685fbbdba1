package schedule

import (
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// arm is one search, as far as its decisions have been followed. Its trials'
// scores are turned so that higher is better, and are NaN where there is none.
type arm struct {
	*searching
	plan.Arm
	*bench
	rule score.Rule

	trials []bayes.Trial // its own
	judged int           // how many of them have their scores
	heard  []bayes.Trial // the folder's other jobs that have a say, without their scores
	seeds  []int64       // that trials refer to: the grid's, and then those of other jobs

	configs          map[string]plan.Placed // by a trial's ID
	leader, baseline string
	ended            bool
	found            results.SearchArm
}

func (s *searching) newArm(planned plan.Arm) *arm {
	return &arm{
		searching: s, Arm: planned, bench: s.newBench("the search", "batch", s.Dir, planned.Key), rule: s.Plan.Scoring,
		seeds: slices.Clone(s.Plan.Seeds), configs: map[string]plan.Placed{},
		found: results.SearchArm{Name: planned.Name, Budget: s.Trials * len(s.Tasks), Reach: planned.Reach},
	}
}

func (a *arm) seedIndex(seed int64) int {
	if !slices.Contains(a.seeds, seed) {
		a.seeds = append(a.seeds, seed)
	}
	return slices.Index(a.seeds, seed)
}

func (a *arm) jobsOn(id string, seed int64) (jobs []plan.Job) {
	onTasks := a.configs[id].OnTasks
	for task := range onTasks {
		jobs = append(jobs, plan.Job{ID: results.JobID(onTasks[task].ID, seed), Seed: seed, Config: &onTasks[task]})
	}
	return jobs
}

func (a *arm) jobsOf(trials []bayes.Trial) (jobs []plan.Job) {
	for _, trial := range trials {
		jobs = append(jobs, a.jobsOn(trial.ID, a.seeds[trial.Seed])...)
	}
	return jobs
}

// due returns the jobs that the last decision asked for.
func (a *arm) due() (jobs []plan.Job) {
	if !a.ended {
		return a.jobsOf(a.trials[a.judged:])
	}
	for _, seed := range a.freshSeeds() {
		jobs = slices.Concat(jobs, a.jobsOn(a.leader, seed), a.jobsOn(a.baseline, seed))
	}
	return jobs
}

// freshSeeds lie in a block of which no seed has had a say.
func (a *arm) freshSeeds() []int64 {
	used := slices.Clone(a.Plan.Seeds)
	for _, trial := range a.heard {
		used = append(used, a.seeds[trial.Seed])
	}
	return plan.FreshSeeds(used, a.Confirm)
}

// withScores returns a copy of the arm's trials, with the scores that a decision has of the last ones.
func (a *arm) withScores(d *decision) []bayes.Trial {
	trials := slices.Clone(a.trials)
	for i, scores := range numbers(d.Scores) {
		for task := range scores {
			scores[task] = a.rule.Merit(scores[task])
		}
		trials[a.judged+i].Scores = scores
	}
	return trials
}

func (a *arm) trialsOf(jobs []earlier) (trials []bayes.Trial) {
	for _, e := range jobs {
		for _, seed := range e.Seeds {
			trials = append(trials, bayes.Trial{Config: a.configs[e.Configs].Config, Seed: a.seedIndex(seed)})
		}
	}
	return trials
}

func (a *arm) follow(d *decision) {
	a.trials, a.judged = a.withScores(d), a.judged+len(d.Scores)
	a.leader, a.ended, a.heard = d.Leader, d.Final, append(a.heard, a.trialsOf(d.Earlier)...)
	if !d.Open {
		a.rule = a.rule.Settled(d.Evals)
	}
	if len(d.Starts) > 0 {
		a.baseline = d.Starts[0].Configs
	}
	if !d.Final {
		a.found.Earlier = len(a.heard) * len(a.Tasks)
	}
	a.found.Spent, a.found.Lost = a.judged*len(a.Tasks), a.found.Lost+d.Lost
	a.found.Leader, a.found.Baseline, a.found.Effects = strings.Fields(d.Leader), strings.Fields(a.baseline), d.Effects
	a.found.Progress = append(a.found.Progress, d.Progress...)
	next := d.Next
	if a.Plan.Adaptive() { // a batch is stored whole, so that a larger budget goes on with the same one
		next = next[:min(len(next), max(0, a.Trials-len(a.trials)))]
	} else if len(next) > 0 {
		a.found.Budget = len(next) * len(a.Tasks)
	}
	for _, choice := range next {
		a.trials = append(a.trials, bayes.Trial{Config: bayes.Config{ID: choice.Configs, Point: choice.Point}, Seed: choice.Seed})
	}
}
