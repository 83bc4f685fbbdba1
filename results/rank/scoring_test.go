package rank_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"rlsweep/results"
	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
	"rlsweep/rl"

	"rlsweep/results/score"
)

func TestEachRuleScoresItsOwnRows(t *testing.T) {
	f := BudgetFolder(t)
	for by, want := range map[score.Rule]float64{
		{AtSteps: 40}: 3.75, {AtSteps: 39, Last: 2}: 3, {AtSteps: 60, Last: 1}: 32,
		{LastSteps: 20}: 24, {LastSteps: 21}: 56.0 / 3, {LastSteps: 999}: 10.5,
		{AtSteps: 45, LastSteps: 20}: 6, {AtSteps: 45, LastSteps: 1}: 8,
		{Evals: true, AtSteps: 20}: 2, {Evals: true, AtSteps: 26}: 20, {Evals: true, AtSteps: 60}: 200,
		{Metric: "loss"}: 4, {Metric: "loss", Last: 2}: 3, {Metric: "cost/m"}: 7, {Metric: "terminated"}: 1,
		{Metric: "steps"}: 10, {Metric: "metrics.steps"}: 1, {Metric: "steps", Evals: true}: 10, {Metric: "return", Last: 1}: 32,
	} {
		r := rankOf(t, f, by)
		job, _ := score.Open(f, "a-0", results.Done)
		alone, err := job.Judge(r.Rule)
		if got := r.Groups[0].Leader().Score; got != want || alone.Score != want || err != nil {
			t.Errorf("%+v: ranked at %v and scored alone at %v (%v), want %v", by, got, alone, err, want)
		}
	}
}

func TestARuleThatFitsNoJobIsRefusedWithItsCause(t *testing.T) {
	f := BudgetFolder(t)
	for by, want := range map[score.Rule]string{
		{AtSteps: 61}: "the longest took 60", {AtSteps: 9}: "no episode that ended by step 9",
		{Evals: true, AtSteps: 19}: "eval_every_steps", {Evals: true, AtSteps: 50}: "the nearest is at 25",
		{Metric: "cost"}: "there are cost/m, steps", {Metric: "entropy"}: "no value of", {Metric: "cost/m", Last: 1}: "no value of",
		{Last: 1, LastSteps: 1}: "choose one", {AtSteps: -1}: "from 1 up",
	} {
		if _, err := rank.Read(t.Context(), rank.Query{Rule: by}, f); !errors.Is(err, results.ErrRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", by, err)
		}
	}
	_, err := rank.Read(t.Context(), rank.Query{Where: []string{"agent=ppo"}}, f)
	RequireText(t, fmt.Sprint(err), "there are kernel-q")
}

func TestOneBudgetRanksRunsOfAnyLengthAndNamesTheShort(t *testing.T) {
	f := BudgetFolder(t)
	for id, budget := range map[string]int{"cut": 35, "brief": 30} {
		job := LanderJob(id, 0, "")
		job.Params = fmt.Sprintf(`{"total_steps":%d}`, budget)
		Must(t, f.Save(job, results.Outputs{}, ResultOf(0, 0, float64(budget))))
	}
	r := rankOf(t, f, score.Rule{AtSteps: 35, Last: 1})
	if g := r.Groups[0]; order(g) != "cut brief a" || g.Configs[0].Short != 0 || g.Configs[1].Short != 1 {
		t.Errorf("the ranking is\n%s", r.Text(0))
	}
	RequireText(t, r.Text(0), "LunarLander-v3, at 35 steps: 3 configs", "1 (1 short)", "before step 35", "the last 1 episode up to step 35")
	RequireText(t, rankOf(t, f, score.Rule{Metric: "loss"}).Text(0), `Not scored: 2 jobs of kernel-q, with no value of "loss"`)
}

func TestAnOvershootOfTheBudgetIsNamed(t *testing.T) {
	f := NewFolder(t)
	for id, result := range map[string]rl.Result{"exact": ResultOf(1, 1), "lanes": ResultOf(1, 1, 9)} {
		job := LanderJob(id, 0, "")
		job.Params = `{"total_steps":20}`
		Must(t, f.Save(job, results.Outputs{}, result))
	}
	RequireText(t, rankOf(t, f, score.Rule{}).Text(0), "from 20 to 30 steps a job; --at-steps 20")
}

func TestMinimisingTurnsTheOrderTheWorstAndTheBestJob(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "high", "", 8, 9, 7)
	SaveScores(t, f, "low", "", 2, 1, Diverges)
	r, err := rank.Read(t.Context(), rank.Query{Rule: score.Rule{Minimize: true}}, f)
	Must(t, err)
	best, _ := r.BestJob()
	if g := r.Groups[0]; order(g) != "low high" || g.Leader().Score != 4 || best != "low-1" {
		t.Errorf("the best job is %s, in\n%s", best, r.Text(0))
	}
}

func TestAFilterHidesJobsButNotWhatTheyMean(t *testing.T) {
	f := NewFolder(t)
	Must(t, f.Plans().Record(results.Plan{Seeds: []int64{0, 1, 2}, Configs: []results.PlannedConfig{{ID: "old", Label: "renamed"}}}))
	SaveScores(t, f, "old", `"reg":1.0`, 1, 2, 6)
	job := LanderJob("new", 1000, `"reg":2.0`)
	job.AgentRevision = 2
	Must(t, f.Save(job, results.Outputs{}, ResultOf(100)))
	r := rankOf(t, f, score.Rule{}, "label=renamed", "seed=0", "seed=1")
	if c := r.Groups[0].Leader(); order(r.Groups[0]) != "old" || c.Score != 1.5 || len(c.Missing) > 0 || r.FirstFreshSeed() != 2000 {
		t.Errorf("fresh seeds start at %d, after\n%s", r.FirstFreshSeed(), r.Text(0))
	}
	RequireText(t, r.Text(0), "superseded", "Only jobs with label=renamed, seed=0, seed=1.")
	if _, err := rank.Read(t.Context(), rank.Query{Where: []string{"reg=1", "seed=1000"}}, f); !errors.Is(err, results.ErrRequest) {
		t.Errorf("conditions that exclude each other give %v", err)
	}
}
