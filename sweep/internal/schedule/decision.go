package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// decision is what an arm makes of a batch, and what it runs next. Every later
// release must read it, and go by it whatever its own model would say.
type decision struct {
	Scores   [][]*float64       `json:"scores,omitzero"` // for each trial of the batch before, and each task
	Lost     int                `json:"lost,omitzero"`   // more than before, or fewer
	Leader   string             `json:"leader,omitzero"`
	Progress []results.Standing `json:"progress,omitzero"`
	Next     []choice           `json:"next,omitzero"`
	Final    bool               `json:"final,omitzero"`
	Effects  []results.Effect   `json:"effects,omitzero"`

	Open    bool      `json:"open,omitzero"`    // the scoring is not fixed yet
	Evals   bool      `json:"evals,omitzero"`   // it is fixed, on evaluations
	Starts  []named   `json:"starts,omitzero"`  // in the first; the baseline comes first
	Earlier []earlier `json:"earlier,omitzero"` // the folder's other jobs that have a say from now on
	Basis   string    `json:"basis,omitzero"`   // in the last: a digest of all the scores that the pick rests on
}

// named is a config that no point of the space gives.
type named struct {
	Configs string `json:"configs"`
	plan.Setting
}

// earlier is a config with the seeds on which the folder had it.
type earlier struct {
	named
	Seeds []int64 `json:"seeds"`
}

// choice is a trial to run.
type choice struct {
	Configs string    `json:"configs"` // its id on each task, parted by spaces
	Point   []float64 `json:"point"`
	Seed    int       `json:"seed"` // an index in the grid's seeds
}

// decision returns the one that opens stage k, or nil if jobs have yet to end.
func (a *arm) decision(k int) (*decision, error) {
	final, name := k == len(a.batches()), fmt.Sprintf("batch-%d", k+1)
	switch {
	case final:
		name = fmt.Sprintf("pick-%d", len(a.trials))
	case !a.Plan.Adaptive():
		return a.draw()
	case k > 0 && a.judged == len(a.trials): // the space is used up
		return &decision{Leader: a.leader, Open: a.rule.Open(), Evals: a.rule.Evals}, nil
	}
	if final && a.judged == len(a.trials) { // unlike a pick at the end of a budget, it has no scores to bring
		name += "-all"
	}
	stored, err := a.read(name)
	if err != nil || stored != nil && (!final || !a.Binding) {
		return stored, err
	}
	// A batch stands once it is stored. The pick follows the results as they now are.
	d, known, err := a.gather(k, final, stored)
	if stored != nil && (d == nil || d.Basis == cmp.Or(stored.Basis, a.digest(a.withScores(stored)))) {
		return stored, nil
	} else if d == nil {
		return nil, err
	}
	if a.decide(d, known); !a.Binding {
		return d, a.locate(d)
	}
	save := a.decisions.Save
	if stored != nil {
		save = a.decisions.Replace
	}
	if err := save(name, d); err != nil {
		return nil, err
	}
	return a.read(name)
}

// read returns nil if no such decision is stored.
func (a *arm) read(name string) (*decision, error) {
	d, path := &decision{}, a.decisions.Path(name)
	found, err := a.decisions.Read(name, d)
	if found && err == nil {
		err = a.locate(d)
	}
	switch {
	case !found && err == nil:
		return nil, nil
	case errors.Is(err, results.ErrNewerFormat):
		return nil, fmt.Errorf("%s: %w", path, err)
	case err != nil:
		return nil, a.stopped("%s cannot be used (%v); remove that file and the later ones beside it, and they are decided again", path, err)
	}
	return d, nil
}

// locate finds the configs that a decision chooses, and makes sure that it fits the arm.
func (a *arm) locate(d *decision) error {
	misfit := errors.New("it does not follow from the decisions before it")
	if len(d.Scores) != len(a.trials)-a.judged || slices.ContainsFunc(d.Scores, func(s []*float64) bool { return len(s) != len(a.Tasks) }) {
		return misfit
	}
	settings := slices.Clone(d.Starts)
	for _, e := range d.Earlier {
		settings = append(settings, e.named)
	}
	for _, n := range settings {
		if _, known := a.configs[n.Configs]; known {
			continue
		}
		placed, err := a.Space.Build(n.Setting)
		if err != nil || placed.ID != n.Configs {
			return fmt.Errorf("the grid does not give its config %s", n.Configs)
		}
		a.configs[placed.ID] = placed
	}
	if _, known := a.configs[d.Leader]; (d.Leader != "" || d.Final) && !known {
		return misfit
	}
	for _, next := range d.Next {
		_, known := a.configs[next.Configs]
		if next.Seed < 0 || next.Seed >= len(a.Plan.Seeds) || !a.configs[next.Configs].Outside && len(next.Point) != len(a.Dimensions) {
			return misfit
		} else if known {
			continue
		}
		found, configs, ok := a.Space.Locate(next.Point)
		if !ok || found.ID != next.Configs {
			return fmt.Errorf("the grid does not give its config %s", next.Configs)
		}
		a.configs[found.ID] = plan.Placed{Config: found, OnTasks: configs}
	}
	return nil
}

// decide fills in all that follows from the trials that are known.
func (a *arm) decide(d *decision, known []bayes.Trial) {
	if !a.Plan.Adaptive() {
		a.rankDraws(d, known)
		return
	}
	tuner := bayes.Tuner{Seeds: len(a.Plan.Seeds), Seed: uint64(a.Seed), Inherited: len(a.trials) == 0, Locate: func(point []float64) (bayes.Config, bool) {
		config, _, ok := a.Space.Locate(point)
		return config, ok
	}}
	for _, dimension := range a.Dimensions {
		tuner.Dimensions = append(tuner.Dimensions, bayes.Dimension{Unordered: dimension.Unordered})
	}
	belief := tuner.Learn(known)
	leader, found := belief.Pick()
	if d.Leader = leader.ID; found {
		d.Progress = []results.Standing{a.standing(known, leader.ID, a.judged+len(d.Scores))}
	}
	if d.Final {
		d.Effects = a.effects(&tuner, known, leader)
		return
	}
	var first []bayes.Config
	for _, start := range d.Starts {
		if placed := a.configs[start.Configs]; !placed.Outside {
			first = append(first, placed.Config)
		} else {
			d.Next = append(d.Next, choice{Configs: placed.ID})
		}
	}
	for _, trial := range belief.Next(a.Batch-len(d.Next), first...) {
		d.Next = append(d.Next, choice{trial.ID, trial.Point, trial.Seed})
	}
}

func (a *arm) effects(tuner *bayes.Tuner, trials []bayes.Trial, pick bayes.Config) (all []results.Effect) {
	at := make([][]float64, len(a.Dimensions))
	for d, dimension := range a.Dimensions {
		for _, mark := range dimension.Marks {
			at[d] = append(at[d], mark.At)
		}
	}
	for d, effects := range tuner.Effects(trials, at) {
		dimension := a.Dimensions[d]
		e := results.Effect{Key: dimension.Name, Unordered: dimension.Unordered, Pick: pick.Point[d]}
		if end, ok := dimension.Edge(e.Pick); ok {
			e.Edge = end.Text
		}
		for i, effect := range effects {
			e.Values = append(e.Values, results.ValueEffect{Text: dimension.Marks[i].Text, At: at[d][i], Mean: a.rule.Merit(effect.Mean), Margin: effect.Margin})
		}
		all = append(all, e)
	}
	return all
}
