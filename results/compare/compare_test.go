package compare

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"rlsweep/results"
	"rlsweep/results/internal/disktest"
	"rlsweep/results/rank"
	"rlsweep/results/score"
	"rlsweep/rl"
)

var diverges = math.NaN()

type folder struct {
	*testing.T
	*results.Folder
}

func newFolder(t *testing.T) folder {
	return folder{t, results.OpenOn(&disktest.Faulty{}, t.TempDir(), "test")}
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// config is a label's config on an environment. Its jobs play an episode for 0, and then one for their score.
type config struct {
	label, env, params string
	firstSeed          int64
	revision, steps    int
}

func (c config) id() string { return results.ID(fmt.Append(nil, c.label, c.env, c.params, c.revision)) }

func (f folder) save(c config, scores ...float64) {
	for i, value := range scores {
		seed := c.firstSeed + int64(i)
		job := results.Job{
			ID: results.JobID(c.id(), seed), ConfigID: c.id(), Label: c.label, Env: c.env, Agent: c.label, Seed: seed,
			AgentRevision: c.revision, Params: "{" + c.params + "}",
		}
		if math.IsNaN(value) {
			f.must(f.Failures().SaveDiverged(job, errors.New("diverged"), rl.Result{}))
			continue
		}
		f.must(f.Save(job, results.Outputs{}, rl.Result{Episodes: []rl.Episode{{Steps: 10}, {Index: 1, Return: value, Steps: 10 + c.steps}}}))
	}
}

func (f folder) try(q rank.Query, ranges []string, more ...folder) (*Comparison, error) {
	folders := []*results.Folder{f.Folder}
	for _, other := range more {
		folders = append(folders, other.Folder)
	}
	q.Rule.Last, q.Curves = 1, true
	r, err := rank.Read(f.Context(), q, folders...)
	f.must(err)
	return New(f.Context(), r, ranges)
}

// compare returns the comparison, and all that it writes.
func (f folder) compare(q rank.Query, ranges []string, more ...folder) (*Comparison, string) {
	f.Helper()
	c, err := f.try(q, ranges, more...)
	f.must(err)
	var out strings.Builder
	f.must(errors.Join(c.WriteText(&out), c.WriteLaTeX(&out), c.WriteJSON(io.Discard)))
	return c, out.String()
}

func (f folder) requireText(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

var tens = []string{"x=0:10"}

func TestAggregatesOfAStudyWorkedByHand(t *testing.T) {
	f := newFolder(t)
	f.save(config{label: "a", env: "x"}, 0, 4)
	f.save(config{label: "a", env: "y=1:2"}, -100, 200)
	f.save(config{label: "b", env: "x"}, 4, 6)
	f.save(config{label: "b", env: "y=1:2"}, 0, 100)
	c, text := f.compare(rank.Query{}, []string{"X = 0 : 1e1", "y=1:2=-100:100"})
	// Normalised, a has 0, 0.4 and 0, 1.5; b has 0.4, 0.6 and 0.5, 1.
	for i, want := range [][]float64{{0.55, 0.625, 0.625, 0.375}, {0.2, 0.475, 0.475, 0.65}} {
		if got := c.Aggregates[i].Estimates(); !slices.EqualFunc(got, want, func(e Estimate, v float64) bool { return near(e.Value, v) }) {
			t.Errorf("%s has %v, want %v", c.Labels[i], got, want)
		}
	}
	if ahead, behind := c.Improvements[0], c.Improvements[1]; ahead.Label != "b" || ahead.Value != 0.6875 || behind.Label != "a" || behind.Value != 0.3125 {
		t.Errorf("improvements = %+v", c.Improvements)
	}
	if curve := c.Aggregates[0].Curve; len(curve) != 2 || curve[0].X != 10 || curve[0].Value != 0.25 || curve[1].X != 20 || !near(curve[1].Value, 0.55) {
		t.Errorf("b's curve = %v", curve)
	}
	f.requireText(text, "b      100%  100%    50%    25%     0%", `Normalised IQM & $0.550$ & $0.200$ \\`, "With 2 seeds")
}

func TestEveryFlawIsNamed(t *testing.T) {
	f := newFolder(t)
	f.save(config{label: "a", env: "x"}, 2, 4, diverges)
	f.save(config{label: "b", env: "x", steps: 10}, 1, 9)
	f.save(config{label: "a", env: "CartPole-v1", params: `"episodes":2,"max_steps":50,"env.command":"own"`}, 50, 50, 50)
	f.must(f.Plans().Record(results.Plan{Seeds: []int64{0, 1, 2}, Configs: []results.PlannedConfig{{ID: config{label: "b", env: "x"}.id(), Label: "b"}}}))
	c, text := f.compare(rank.Query{}, nil)
	f.requireText(text, "Missing: b on CartPole-v1. The aggregates cover only the 1 of 2", "a on x, 1 of 3, as 1.", "no score: b on x, 1 of 3",
		"Unequal seeds, where others have 3: b on x, 2.", "Unequal budgets, in steps a job: on x, a 20, b 30.",
		"may not suit: CartPole-v1 with env.command=own and max_steps=50", "stand in: x, 1 to 9.", `$^{\ddagger}$`, "Aggregates leave out")
	if got := c.Aggregates[1].Mean.Value; !near(got, 1.0/6) {
		t.Errorf("a's mean is %v, which is not that of 2, 4 and the worst score alone", got)
	}
	_, text = f.compare(rank.Query{Rule: score.Rule{AtSteps: 30}}, nil)
	f.requireText(text, "before step 30: a on CartPole-v1, 3 of 3; a on x, 2 of 3.")
}

func TestAPickOnTheReportedSeedsIsNeverSilent(t *testing.T) {
	tuning, fresh := newFolder(t), newFolder(t)
	tuning.save(config{label: "a", env: "x", params: `"lr":1`}, 8, 9)
	tuning.save(config{label: "a", env: "x", params: `"lr":2`}, 1, 2)
	tuning.save(config{label: "a", env: "x", params: `"lr":3`}, 10)
	c, text := tuning.compare(rank.Query{}, tens)
	if got := c.Aggregates[0].IQM.Value; !near(got, 0.85) {
		t.Errorf("the pick scores %v", got)
	}
	tuning.requireText(text, "flatters them: a on x, of 3 configs", "best of 3", `$8.500$$^{\dagger}$`)

	fresh.save(config{label: "a", env: "x", params: `"lr":1`, firstSeed: 1000}, 5, 6)
	for _, where := range [][]string{nil, {"lr=1"}} {
		c, text = tuning.compare(rank.Query{Where: where}, tens, fresh, tuning)
		if got := c.Aggregates[0].IQM.Value; !near(got, 0.55) || strings.Contains(text, "flatters") || !strings.Contains(text, "2 fresh") {
			t.Errorf("with %v, the fresh seeds score %v in\n%s", where, got, text)
		}
	}
}

func TestOldCodeIsLeftOutOrNamed(t *testing.T) {
	f := newFolder(t)
	f.save(config{label: "a", env: "x", revision: 1}, 9, 9)
	f.save(config{label: "a", env: "x", revision: 2}, 1, 1)
	f.save(config{label: "a", env: "y", revision: 1}, 3, 3)
	c, text := f.compare(rank.Query{}, []string{"x=0:10", "y=0:10"})
	if got := c.Aggregates[0].Mean.Value; !near(got, 0.2) {
		t.Errorf("the mean is %v", got)
	}
	f.requireText(text, "1 superseded config of a on x", "a on y, superseded by agent_revision=2", "earlier version")
}

func TestFoldersThatDisagreeAreNamed(t *testing.T) {
	first, second := newFolder(t), newFolder(t)
	first.save(config{label: "a", env: "x"}, 1, 2)
	second.save(config{label: "a", env: "x"}, 1, 3, 6)
	c, text := first.compare(rank.Query{}, tens, second)
	if got := c.Aggregates[0].Mean.Value; !near(got, 0.3) {
		t.Errorf("the mean is %v", got)
	}
	first.requireText(text, "The folders disagree on 1 job")
}

func TestLowerMayBeBetter(t *testing.T) {
	f := newFolder(t)
	f.save(config{label: "a", env: "CartPole-v1"}, 8, 10)
	f.save(config{label: "b", env: "CartPole-v1"}, 0, 2)
	for _, ranges := range [][]string{nil, {"CartPole-v1=10:0"}} {
		c, _ := f.compare(rank.Query{Rule: score.Rule{Minimize: true}}, ranges)
		if a := c.Aggregates[0]; a.Label != "b" || !near(a.IQM.Value, 0.9) || c.Improvements[0].Value != 1 {
			t.Errorf("with %v, the best is %s at %v", ranges, a.Label, a.IQM)
		}
	}
}

func TestWhatCannotBeComparedIsRefused(t *testing.T) {
	f := newFolder(t)
	f.save(config{label: "a", env: "x"}, 1, 1)
	refused := func(want string, ranges ...string) {
		t.Helper()
		if _, err := f.try(rank.Query{}, ranges); !errors.Is(err, results.ErrRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", ranges, err)
		}
	}
	for _, text := range []string{"x", "0:1", "x=1", "x=0:1:2", "x=0,1", "x=0:inf", "x=nan:1"} {
		refused("ENV=LOW:HIGH", text)
	}
	refused("better one", "x=1:1")
	refused("--minimize", "x=2:1")
	refused("there are x", "y=0:1")
	refused("two ranges", "x=0:1", "x=0:2")
	refused("add --range x=LOW:HIGH")
	f.save(config{label: "b", env: "y"}, 1, 2)
	refused("Missing: b on x; a on y")
}
