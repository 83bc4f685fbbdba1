package schedule

import (
	"strings"

	"rlsweep/results"
	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// arm is one search, as far as its decisions have been followed. Its trials'
// scores are turned so that higher is better, and are NaN where there is none.
type arm struct {
	search
	plan.Arm
	folder    *results.Folder
	decisions results.Decisions

	trials  []bayes.Trial
	judged  int                      // how many of them have their scores
	configs map[string][]plan.Config // on each task, by a trial's ID
	leader  string
	ended   bool
	found   results.SearchArm
}

func (s search) newArm(planned plan.Arm) *arm {
	folder := results.Open(s.Dir, s.Version)
	a := &arm{search: s, Arm: planned, folder: folder, decisions: folder.Decisions(planned.Key), configs: map[string][]plan.Config{}}
	a.found.Name, a.found.Budget = a.Name, s.Trials*len(s.Tasks)
	if s.Plan.Adaptive() {
		return a
	}
	for _, indices := range a.Drawn {
		var ids []string
		var configs []plan.Config
		for _, i := range indices {
			ids, configs = append(ids, s.Plan.Configs[i].ID), append(configs, s.Plan.Configs[i])
		}
		id := strings.Join(ids, " ")
		a.configs[id] = configs
		for seed := range s.Plan.Seeds {
			a.trials = append(a.trials, bayes.Trial{Config: bayes.Config{ID: id}, Seed: seed})
		}
	}
	a.found.Budget = len(a.trials) * len(s.Tasks)
	return a
}

func (a *arm) jobsOn(id string, seed int64) (jobs []plan.Job) {
	for task := range a.configs[id] {
		config := &a.configs[id][task]
		jobs = append(jobs, plan.Job{ID: results.JobID(config.ID, seed), Seed: seed, Config: config})
	}
	return jobs
}

func (a *arm) jobsOf(trials []bayes.Trial) (jobs []plan.Job) {
	for _, trial := range trials {
		jobs = append(jobs, a.jobsOn(trial.ID, a.Plan.Seeds[trial.Seed])...)
	}
	return jobs
}

// due returns the jobs that the last decision asked for.
func (a *arm) due() (jobs []plan.Job) {
	if !a.ended {
		return a.jobsOf(a.trials[a.judged:])
	}
	for _, seed := range a.Confirm {
		jobs = append(jobs, a.jobsOn(a.leader, seed)...)
	}
	return jobs
}

// scored returns the trials, with the scores that a decision has of the last ones.
func (a *arm) scored(d *decision, trials []bayes.Trial) []bayes.Trial {
	for i, scores := range numbers(d.Scores) {
		for task := range scores {
			scores[task] = a.Scoring.Merit(scores[task])
		}
		trials[a.judged+i].Scores = scores
	}
	return trials
}

func (a *arm) follow(d *decision) {
	a.trials, a.judged = a.scored(d, a.trials), a.judged+len(d.Scores)
	a.leader, a.ended = d.Leader, d.Final
	a.found.Spent, a.found.Lost = a.judged*len(a.Tasks), a.found.Lost+d.Lost
	a.found.Leader, a.found.Effects = strings.Fields(d.Leader), d.Effects
	a.found.Progress = append(a.found.Progress, d.Progress...)
	// A batch is stored whole, so that a larger budget goes on with the same one.
	for _, next := range d.Next[:min(len(d.Next), max(0, a.Trials-len(a.trials)))] {
		a.trials = append(a.trials, bayes.Trial{Config: bayes.Config{ID: next.Configs, Point: next.Point}, Seed: next.Seed})
	}
}
