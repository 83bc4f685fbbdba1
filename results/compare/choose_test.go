package compare

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"rlsweep/results"
	"rlsweep/results/rank"
)

func (f folder) plan(seeds []int64, configs ...config) {
	p := results.Plan{Grid: configs[0].id(), Seeds: seeds}
	for _, c := range configs {
		p.Configs = append(p.Configs, results.PlannedConfig{ID: c.id(), Label: c.label})
	}
	f.must(f.Plans().Record(p))
}

var good, bad = config{label: "a", env: "x", params: `"lr":1`}, config{label: "a", env: "x", params: `"lr":2`}

func TestOneFailedOrMissingSeedDoesNotCostAConfigItsPlace(t *testing.T) {
	f := newFolder(t)
	f.plan([]int64{0, 1, 2, 3, 4}, good, bad)
	f.save(good, 9, 9, 9, 9)
	f.save(bad, 1, 1, 1, 1, 1)
	c, text := f.compare(rank.Query{}, tens)
	f.requireText(text, "no score: a on x, 1 of 5")
	f.must(f.Failures().Save(results.Job{ID: results.JobID(good.id(), 4), ConfigID: good.id(), Label: "a", Env: "x", Seed: 4, Params: `{"lr":1}`}, errors.New("crashed")))
	after, text := f.compare(rank.Query{}, tens)
	f.requireText(text, "5 (1 failed)", "worst score seen: a on x, 1 of 5, as 1")
	if c.Tasks[0].Cells["a"].Score != 9 || after.Tasks[0].Cells["a"].Score != 9 {
		t.Errorf("the better config does not stand for its label in\n%s", text)
	}
}

func TestSeedsAreFreshByHowTheyWerePlanned(t *testing.T) {
	f, late := newFolder(t), bad
	late.firstSeed = 1234
	f.plan([]int64{0, 1, 1234}, good, bad)
	f.save(good, 9, 9)
	f.save(bad, 1, 1)
	f.save(late, 1)
	if c, text := f.compare(rank.Query{}, tens); c.Tasks[0].Cells["a"].Choice != Picked || c.Tasks[0].Cells["a"].Score != 9 {
		t.Errorf("a seed that all were to have counts as fresh in\n%s", text)
	}
	again := good
	again.firstSeed = 5
	f.plan([]int64{5, 6}, good)
	f.save(again, 7, 7)
	if c, text := f.compare(rank.Query{}, tens); c.Tasks[0].Cells["a"].Choice != Confirmed || c.Tasks[0].Cells["a"].Score != 7 {
		t.Errorf("the seeds of a plan of its own are not fresh in\n%s", text)
	}
}

func TestALabelHasARowForEachConfigThatItStandsFor(t *testing.T) {
	tuned, plain, elsewhere := newFolder(t), newFolder(t), newFolder(t)
	tuned.save(good, 9, 8)
	tuned.save(bad, 1, 2)
	plain.save(bad, 1, 2)
	elsewhere.save(config{label: "a", env: "y"}, 3, 4)
	name := func(f folder) string { return "a (" + filepath.Base(f.Dir()) + ")" }
	c, _ := tuned.compare(rank.Query{Baseline: []string{"label=" + name(plain)}, ToCompare: true}, tens, plain)
	if !slices.Equal(c.Labels, []string{name(tuned), name(plain)}) || c.Tasks[0].Cells[name(tuned)].Difference != 7 {
		t.Errorf("the labels are %q, with %+v", c.Labels, c.Tasks[0].Cells[name(tuned)])
	}
	if c, _ := tuned.compare(rank.Query{}, tens, elsewhere); len(c.Labels) != 1 || len(c.Shared) != 2 {
		t.Errorf("one label on two environments became %q", c.Labels)
	}
	plain.must(plain.Plans().Record(results.Plan{Seeds: []int64{0, 1}, Configs: []results.PlannedConfig{{ID: bad.id(), Label: "default"}}}))
	if c, _ := tuned.compare(rank.Query{}, tens, plain); !slices.Equal(c.Labels, []string{"a", "default"}) {
		t.Errorf("a config with two labels gives %q", c.Labels)
	}
}

func TestAnAblationIsShownWithItsOwnBase(t *testing.T) {
	f, p := newFolder(t), results.Plan{Seeds: []int64{0, 1}}
	for base, scores := range map[config][2]float64{good: {9, 2}, bad: {5, 4}} {
		changed := config{label: "a reg=0", env: "x", params: base.params + `,"reg":0`}
		f.save(base, scores[0], scores[0])
		f.save(changed, scores[1], scores[1])
		p.Configs = append(p.Configs, results.PlannedConfig{ID: base.id(), Label: "a"}, results.PlannedConfig{ID: changed.id(), Label: changed.label, Base: base.id()})
	}
	f.must(f.Plans().Record(p))
	if c, text := f.compare(rank.Query{}, tens); c.Tasks[0].Cells["a reg=0"].Difference != -7 {
		t.Errorf("the ablation is not that of the base in\n%s", text)
	}
}

func TestOnlyTheFolderOfBestsGridConfirmsAnotherConfigThanTheLeader(t *testing.T) {
	tuned, late := newFolder(t), bad
	late.firstSeed = 1000
	tuned.save(good, 9, 8)
	tuned.save(bad, 1, 2)
	for name, rows := range map[string]int{"default": 2, tuned.Name() + "-best": 1} {
		other := tuned
		other.Folder = results.Open(filepath.Join(t.TempDir(), name), "test")
		other.save(late, 1, 2)
		if c, _ := tuned.compare(rank.Query{}, tens, other); len(c.Labels) != rows {
			t.Errorf("with %s, the labels are %q", name, c.Labels)
		}
	}
}
