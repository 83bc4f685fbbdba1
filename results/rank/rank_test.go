package rank_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"rlsweep/results"
	. "rlsweep/results/resultstest"
	"rlsweep/results/score"
	"rlsweep/rl"

	"rlsweep/results/rank"
)

func rankOf(t *testing.T, f *results.Folder, by score.Rule, where ...string) *rank.Ranking {
	t.Helper()
	r, err := rank.Read(t.Context(), rank.Query{Rule: by, Where: where}, f)
	Must(t, err)
	return r
}

func order(g *rank.Group) string {
	var ids []string
	for _, c := range g.Configs {
		ids = append(ids, c.ID)
	}
	return strings.Join(ids, " ")
}

func TestSteadyBeatsLuckyAndDiverging(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "A", `"reg":1.0,"gamma":0.9`, 2000, 0, 0, 0)
	SaveScores(t, f, "B", `"reg":0.1,"gamma":0.9`, 200, 200, 200, 200)
	SaveScores(t, f, "C", `"reg":1e-09,"gamma":0.9`, 250, Diverges, Diverges, Diverges)
	const want = `LunarLander-v3, 4 episodes: 3 configs
rank     label    reg  score       95% interval           seeds  success  solved at     cpu       vs leader      p  config
   1  kernel-q    0.1  200.0                  -               4     100%          1  0.75 s               -      -  B
   2  kernel-q      1    0.0  -2151.3 to 2151.3               4      25%          -  0.75 s  300.0 ± 1591.2  1.000  A
   3  kernel-q  1e-09    0.0    -268.9 to 268.9  4 (3 diverged)      25%          -  0.75 s  -137.5 ± 198.9  0.346  C
`
	RequireText(t, rankOf(t, f, score.Rule{}).Text(0), want, "counts as the worst score seen, 0.0")
}

func TestAConfigThatMostlyDivergedRanksLast(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "B", "", 200, 200, 200)
	SaveScores(t, f, "C", "", 250, Diverges, Diverges)
	SaveScores(t, f, "D", "", Diverges, Diverges, Diverges)
	if got := order(rankOf(t, f, score.Rule{}).Groups[0]); got != "B C D" {
		t.Errorf("order = %s", got)
	}
}

func TestScoresComeFromTheLastEpisodesOrEvaluation(t *testing.T) {
	f, result := NewFolder(t), ResultOf(0, 300, 50, 350, 100)
	result.Evaluations = []rl.Evaluation{{AfterEpisodes: 2, AfterSteps: 20, Episodes: EpisodesOf(1, 2)}, {AfterEpisodes: 5, AfterSteps: 50, Episodes: EpisodesOf(210, 230)}}
	Must(t, f.Save(LanderJob("a", 0, ""), results.Outputs{EvalEpisodes: 2}, result))
	for by, want := range map[score.Rule][3]float64{
		{}:               {220, 1, math.Inf(1)},
		{Training: true}: {160, 0.4, math.Inf(1)},
		{Last: 1}:        {100, 0, 2},
		{Last: 2}:        {225, 0.5, 4},
		{Evals: true}:    {220, 1, math.Inf(1)},
	} {
		c := rankOf(t, f, by).Groups[0].Configs[0]
		if got := [3]float64{c.Score, c.Success, c.SolvedAt}; got != want {
			t.Errorf("%+v: score, success and episodes to solve are %v, want %v", by, got, want)
		}
	}
}

func TestComparisonsArePairedBySeed(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", "", 100, 500, 900)
	Must(t, f.Save(LanderJob("b", 1, ""), results.Outputs{}, ResultOf(490)))
	Must(t, f.Save(LanderJob("b", 2, ""), results.Outputs{}, ResultOf(889)))
	Must(t, f.Save(LanderJob("b", 3, ""), results.Outputs{}, ResultOf(0)))
	if b := rankOf(t, f, score.Rule{}).Groups[0].Configs[1]; b.SharedSeeds != 2 || b.Difference != -10.5 || !(b.P < 0.05) {
		t.Errorf("summary = %+v", b.Summary)
	}
}

func TestOnlyLikeTasksAreRankedTogether(t *testing.T) {
	f := NewFolder(t)
	for id, change := range map[string]func(*results.Job){
		"plain":   func(*results.Job) {},
		"revised": func(j *results.Job) { j.AgentRevision = 2 },
		"physics": func(j *results.Job) { j.EnvRevision = 2 },
		"windy":   func(j *results.Job) { j.Params = `{"env.enable_wind":true,"episodes":4}` },
		"longer":  func(j *results.Job) { j.Params = `{"total_steps":500}` },
		"pole":    func(j *results.Job) { j.Env = "CartPole-v1" },
	} {
		job := LanderJob(id, 0, "")
		change(&job)
		Must(t, f.Save(job, results.Outputs{}, ResultOf(1)))
	}
	var got []string
	for _, g := range rankOf(t, f, score.Rule{}).Groups {
		got = append(got, fmt.Sprintf("%s: %s %v", g.Title, order(g), g.Varying))
	}
	want := []string{
		"LunarLander-v3, 4 episodes, env_revision=1: revised plain [agent_revision]",
		"CartPole-v1, 4 episodes: pole []",
		"LunarLander-v3, 4 episodes, env.enable_wind=true, env_revision=1: windy []",
		"LunarLander-v3, 500 steps, env_revision=1: longer []",
		"LunarLander-v3, 4 episodes, env_revision=2: physics []",
	}
	if !slices.Equal(got, want) {
		t.Errorf("groups:\n%s", strings.Join(got, "\n"))
	}
}

func TestOnlyChosenParametersAreShown(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", `"actor.reg":0.001,"args.x":1,"critic.reg":0.3,"gamma":0.9,"reg":0.3`, 1)
	SaveScores(t, f, "b", `"actor.reg":0.01,"critic.reg":0.5,"gamma":0.9,"reg":3.0`, 2)
	other := LanderJob("c", 0, `"gamma":0.999,"hidden":"64x64"`)
	other.Agent, other.Label = "ppo", "ppo"
	Must(t, f.Save(other, results.Outputs{}, ResultOf(3)))
	if got := rankOf(t, f, score.Rule{}).Groups[0].Varying; !slices.Equal(got, []string{"args.x", "critic.reg", "reg"}) {
		t.Errorf("varying = %v", got)
	}
}

func TestAnUnfinishedSweepSaysWhatIsMissing(t *testing.T) {
	f := NewFolder(t)
	Must(t, f.Plans().Record(results.Plan{Seeds: []int64{0, 1, 2}, Configs: []results.PlannedConfig{{ID: "a", Label: "renamed\x1b"}, {ID: "b"}}}))
	SaveScores(t, f, "a", "", 5, 6)
	Overwrite(t, f.Episodes().Path("a-1"), "cut short")
	RequireText(t, rankOf(t, f, score.Rule{}).Text(0), "renamed   5.000", "1 of 3", "One seed gives no interval", "Seeds are missing from 1 config",
		"Not ranked: 1 planned config", "Left out "+f.Episodes().Path("a-1"))
}

func TestAFolderWithNothingReadablePointsToTheRemedy(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", "", 5)
	Overwrite(t, f.Episodes().Path("a-0"), "")
	_, err := rank.Read(t.Context(), rank.Query{}, f)
	RequireText(t, fmt.Sprint(err), f.Episodes().Path("a-0"), "status --verify")
}
