package rank_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
	"rlsweep/results/score"
	"rlsweep/rl"
)

func TestAFailedSeedCountsAsTheWorstAndIsShown(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "crashing", `"reg":1.0`, 900, 900, Fails, Fails, Fails)
	SaveScores(t, f, "unlucky", `"reg":2.0`, 200, 201, 202, 203, Fails)
	SaveScores(t, f, "steady", `"reg":3.0`, 100, 101, 102, 103, 104)
	SaveScores(t, f, "broken", `"reg":4.0`, Fails, Fails, Fails, Fails, Fails)
	r := rankOf(t, f, score.Rule{})
	if g := r.Groups[0]; order(g) != "unlucky steady crashing broken" || g.Leader().Score != 201 {
		t.Errorf("the ranking is\n%s", r.Text(0))
	}
	RequireText(t, r.Text(0), "5 (3 failed)", "5 (1 failed)", "Of the leader's 5 seeds, 1 diverged or failed")
}

// evaluated saves a job of ten episodes that train at one return, and are evaluated at another after so many steps.
func evaluated(t *testing.T, f *results.Folder, job results.Job, training, evaluation float64, afterSteps int) {
	result := ResultOf(slices.Repeat([]float64{training}, 10)...)
	result.Episodes[9].Stats = rl.Stats{"loss": 7}
	result.Evaluations = []rl.Evaluation{{AfterEpisodes: afterSteps / 10, AfterSteps: afterSteps, Episodes: EpisodesOf(evaluation)}}
	Must(t, f.Save(job, results.Outputs{EvalEpisodes: 1}, result))
}

func TestEvaluationsAreScoredWhereEveryJobHasALateOne(t *testing.T) {
	f := NewFolder(t)
	evaluated(t, f, LanderJob("a", 0, ""), 1, 50, 90)
	Must(t, f.Failures().SaveDiverged(LanderJob("z", 0, ""), errors.New("diverged"), ResultOf()))
	for by, want := range map[score.Rule]float64{
		{}: 50, {Minimize: true}: 50, {Training: true}: 1, {Last: 20}: 1, {LastSteps: 10}: 1, {AtSteps: 100}: 1, {Metric: "loss"}: 7, {Metric: "total_steps"}: 55,
	} {
		if got := rankOf(t, f, by).Groups[0].Leader().Score; got != want {
			t.Errorf("%+v scores %v, want %v", by, got, want)
		}
	}
	early := LanderJob("b", 0, "")
	early.Env = "other"
	evaluated(t, f, early, 2, 60, 80)
	r := rankOf(t, f, score.Rule{})
	RequireText(t, r.Text(0), "50.00", "2.000", "LunarLander-v3, 4 episodes is scored by the mean return of the last evaluation")
	alike, err := rank.Read(t.Context(), rank.Query{ToCompare: true}, f)
	if Must(t, err); alike.Groups[0].Leader().Score != 1 || !alike.Rule.Training {
		t.Errorf("for a comparison, the ranking is\n%s", alike.Text(0))
	}
}

func TestAMetricThatStopsBeingFiniteHasDivergedWhereItIsScored(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		losses   []float64
		by       score.Rule
		diverged bool
	}{
		{[]float64{1, nan, nan, nan}, score.Rule{}, true},
		{[]float64{1, 1, math.Inf(1), 1}, score.Rule{}, true},
		{[]float64{nan, nan, nan, nan}, score.Rule{}, true},
		{[]float64{nan, nan, 1, 1}, score.Rule{}, false},
		{[]float64{1, nan, 1, 1}, score.Rule{Last: 2}, false},
		{[]float64{1, 1, nan, nan}, score.Rule{AtSteps: 20}, false},
	} {
		for _, c.by.Metric = range []string{"loss", "cost"} {
			f, result := NewFolder(t), ResultOf(5, 5, 5, 5)
			for i, loss := range c.losses {
				result.Episodes[i].Stats = rl.Stats{c.by.Metric: loss}
			}
			Must(t, f.Save(LanderJob("a", 0, ""), results.Outputs{}, result))
			if got := rankOf(t, f, c.by).Groups[0].Leader().Diverged == 1; got != c.diverged || rankOf(t, f, score.Rule{}).Groups[0].Leader().Score != 5 {
				t.Errorf("%+v: diverged is %v, or its return does not count", c, got)
			}
		}
	}
}

func TestAJobIsScoredAtABudgetThatItReachedBeforeItDiverged(t *testing.T) {
	f, partial := NewFolder(t), ResultOf(9, 9, 9)
	partial.Evaluations = []rl.Evaluation{{AfterEpisodes: 2, AfterSteps: 20, Episodes: EpisodesOf(90)}}
	Must(t, f.Failures().SaveDiverged(LanderJob("bold", 0, ""), errors.New("diverged"), partial))
	evaluated(t, f, LanderJob("safe", 0, ""), 1, 10, 20)
	for by, want := range map[score.Rule]string{{AtSteps: 20}: "bold safe", {AtSteps: 20, Evals: true}: "bold safe", {AtSteps: 40}: "safe bold", {}: "safe bold"} {
		if got := order(rankOf(t, f, by).Groups[0]); got != want {
			t.Errorf("%+v ranks %s", by, got)
		}
	}
}

func TestCurvesAndJobsThatStoppedEarlyAreScoredOnTheirLastTenth(t *testing.T) {
	rising := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	for params, want := range map[string]float64{
		`{}`: 5.5, `{"may_stop_early":true}`: 10, `{"read.total_steps":"time"}`: 10, `{"read.pattern":"(?P<total_steps>.)"}`: 10,
		`{"may_stop_early":true,"total_steps":105}`: 5.5, `{"may_stop_early":true,"total_steps":500}`: 10,
		`{"may_stop_early":true,"episodes":10}`: 5.5, `{"may_stop_early":true,"episodes":11}`: 10,
	} {
		f, job := NewFolder(t), LanderJob("a", 0, "")
		job.Params = params
		Must(t, f.Save(job, results.Outputs{}, ResultOf(rising...)))
		if got, asked := rankOf(t, f, score.Rule{}).Groups[0].Leader().Score, rankOf(t, f, score.Rule{Last: 20}).Groups[0].Leader().Score; got != want || asked != 5.5 {
			t.Errorf("%s scores %v, want %v, and %v by its last 20 episodes", params, got, want, asked)
		}
	}
	f, curve := NewFolder(t), ResultOf(rising...)
	curve.Episodes[0].Stats = rl.Stats{"curve_point": 1}
	Must(t, f.Save(LanderJob("a", 0, ""), results.Outputs{}, curve))
	Must(t, f.Save(LanderJob("b", 0, ""), results.Outputs{}, ResultOf(3)))
	RequireText(t, rankOf(t, f, score.Rule{}).Text(0), "10.00", " steps  success", "Lengths differ: jobs took from 10 to 100 steps")
}

func TestEqualConfigsAreRarelyCalledBehind(t *testing.T) {
	const sweeps, configs, seeds = 1000, 16, 10
	random, claims := rand.New(rand.NewPCG(1, 2)), 0
	for range sweeps {
		runs := make([][]rank.Run, configs)
		for c := range runs {
			for seed := range int64(seeds) {
				runs[c] = append(runs[c], rank.Run{Seed: seed, Score: random.NormFloat64()})
			}
		}
		slices.SortFunc(runs, func(a, b []rank.Run) int { return int(1e9 * (score.IQM(rank.Scores(b)) - score.IQM(rank.Scores(a)))) })
		var contrasts []*rank.Contrast
		for _, own := range runs[1:] {
			contrasts = append(contrasts, new(rank.Contrasted(own, runs[0])))
		}
		if rank.AllowForMany(contrasts, configs); slices.ContainsFunc(contrasts, func(c *rank.Contrast) bool { return c.P < rank.Significance }) {
			claims++
		}
	}
	if t.Logf("%d of %d sweeps claim a difference", claims, sweeps); claims > sweeps/20 {
		t.Error("that is more than one in twenty")
	}
}

func TestSupersededConfigsCostTheOthersNoSignificance(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", `"reg":1.0`, 10, 21, 32)
	SaveScores(t, f, "b", `"reg":2.0`, 30, 40, 50)
	before := rankOf(t, f, score.Rule{}).Groups[0].Configs[1].P
	for seed := range int64(3) {
		old := LanderJob("old", seed, `"reg":1.0`)
		old.AgentRevision--
		Must(t, f.Save(old, results.Outputs{}, ResultOf(float64(seed))))
	}
	r := rankOf(t, f, score.Rule{})
	if configs := r.Groups[0].Configs; configs[1].P != before || !(configs[2].P > 0) {
		t.Errorf("p was %v, and is in\n%s", before, r.Text(0))
	}
	RequireText(t, r.Text(0), "by more than noise: 1 of 1 config")
}

func TestABaselineTakesTheLeadersPlace(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", `"reg":1.0,"gamma":0.9`, 10, 21, 32)
	SaveScores(t, f, "b", `"reg":2.0,"gamma":0.9`, 30, 40, 50)
	SaveScores(t, f, "c", `"reg":2.0,"gamma":0.5`, 0, 30, 10)
	against := func(conditions ...string) (*rank.Ranking, error) {
		return rank.Read(t.Context(), rank.Query{Baseline: conditions}, f)
	}
	r, err := against("reg=1")
	Must(t, err)
	alone := rank.Contrasted(r.Groups[0].Leader().Runs, r.Groups[0].Configs[1].Runs)
	if b := r.Groups[0].Leader(); b.Difference != 19 || b.P != 2*alone.P {
		t.Errorf("b differs by %+v, and taken alone by %+v", b.Contrast, alone)
	}
	RequireText(t, r.Text(0), "vs baseline", "0 behind and 1 ahead")
	for conditions, want := range map[string]string{"reg=2": "matches 2 configs", "reg=3": "there are 1.0, 2.0", "rag=1": `has the key "rag"`, "reg=1 gamma=0.5": "at once", "reg": "KEY=VALUE", "seed=0": "not one of its jobs"} {
		if _, err := against(strings.Fields(conditions)...); !errors.Is(err, results.ErrRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", conditions, err)
		}
	}
}

func TestKeysAndSeedsWithoutEffectAreNamed(t *testing.T) {
	warnings := func(scoreOf func(x, y, seed float64) float64) string {
		f := NewFolder(t)
		for i := range 4 {
			x, y := float64(i/2), float64(i%2)
			SaveScores(t, f, fmt.Sprint(i), fmt.Sprintf(`"args.x":%v,"args.y":%v`, x, y), scoreOf(x, y, 0), scoreOf(x, y, 1))
		}
		var named []string
		for _, warning := range rankOf(t, f, score.Rule{}).Groups[0].Warnings() {
			name, _, _ := strings.Cut(warning, " had no effect")
			named = append(named, name)
		}
		return strings.Join(named, ", ")
	}
	for want, scoreOf := range map[string]func(x, y, seed float64) float64{
		"":               func(x, y, seed float64) float64 { return x*y + 10*seed },
		"args.y":         func(x, _, seed float64) float64 { return x + 10*seed },
		"args.x, args.y": func(_, _, seed float64) float64 { return seed },
		"The seed":       func(x, y, _ float64) float64 { return x + 2*y },
	} {
		if got := warnings(scoreOf); got != want {
			t.Errorf("named %q, want %q", got, want)
		}
	}
}

func TestJobsThatLearnApartAreNotAlikeForEqualReturns(t *testing.T) {
	f := NewFolder(t)
	for i := range 4 {
		unsolved := ResultOf(-200, -200)
		unsolved.Episodes[1].Stats = rl.Stats{"loss": float64(i)}
		Must(t, f.Save(LanderJob(fmt.Sprint(i/2), int64(i%2), fmt.Sprintf(`"lr":%d`, i/2)), results.Outputs{}, unsolved))
	}
	if got := rankOf(t, f, score.Rule{}).Groups[0].Warnings(); len(got) > 0 {
		t.Errorf("warnings = %q", got)
	}
}

func TestSeedsUnderDifferentPackagesAreNamed(t *testing.T) {
	f := NewFolder(t)
	for seed, numpy := range []string{"1.26", "2.0"} {
		attempt := results.Attempt{Software: map[string]string{"numpy": numpy, "python": "3.12"}}
		Must(t, f.Save(LanderJob("a", int64(seed), ""), results.Outputs{}, ResultOf(float64(seed)), attempt))
	}
	if got := rankOf(t, f, score.Rule{}).Groups[0].Warnings(); len(got) != 1 || !strings.Contains(got[0], "different versions of numpy, 1.26 and 2.0") {
		t.Errorf("warnings = %q", got)
	}
}

func TestEachTaskHasOneTable(t *testing.T) {
	tables := func(q rank.Query, given []string, params ...string) int {
		f := NewFolder(t)
		for i, text := range params {
			job := LanderJob(fmt.Sprint(i), 0, text)
			if !strings.Contains(text, "max_steps") {
				job.Agent = "command"
			}
			Must(t, f.Save(job, results.Outputs{}, ResultOf(1)))
		}
		Must(t, f.Plans().Record(results.Plan{Configs: []results.PlannedConfig{{ID: "0", Given: given}}}))
		r, err := rank.Read(t.Context(), q, f)
		Must(t, err)
		return len(r.Groups)
	}
	told := rank.Query{EpisodeLimit: func(string, param.Object) (int, bool) { return 7, true }}
	got := []int{
		tables(rank.Query{}, nil, `"max_steps":7,"env.timeout":1`, `"max_steps":7,"env.timeout":2`),
		tables(rank.Query{}, nil, `"env.command":"x","env.timeout":1`, `"env.command":"x","env.timeout":2`),
		tables(told, nil, `"max_steps":7`, ""),
		tables(rank.Query{}, []string{"env"}, `"max_steps":7`, ""),
		tables(rank.Query{}, []string{"max_steps"}, `"max_steps":7`, ""),
	}
	if !slices.Equal(got, []int{2, 1, 1, 1, 2}) {
		t.Errorf("the numbers of tables are %v", got)
	}
}

func TestTrainingTimeIsDrawnOnTheCPU(t *testing.T) {
	f := NewFolder(t)
	Must(t, f.Save(LanderJob("a", 0, ""), results.Outputs{}, ResultOf(1, 1, 1, 1), results.Attempt{CPUSeconds: 0.75})) // of 3 s by the clock, 2 in training
	r, err := rank.Read(t.Context(), rank.Query{Curves: true}, f)
	Must(t, err)
	if got := r.Groups[0].Leader().Runs[0].Totals[3].TrainSeconds; got != 0.5 {
		t.Errorf("the training took %v s", got)
	}
}
