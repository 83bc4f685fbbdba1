package schedule

import (
	"errors"
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/sweep/internal/bayes"
)

// decision is what an arm makes of a batch, and what it runs next. Every later
// release must read it, and go by it whatever its own model would say.
type decision struct {
	Scores   [][]*float64       `json:"scores,omitzero"` // for each trial of the batch before, and each task
	Lost     int                `json:"lost,omitzero"`
	Leader   string             `json:"leader,omitzero"`
	Progress []results.Standing `json:"progress,omitzero"`
	Next     []choice           `json:"next,omitzero"`
	Final    bool               `json:"final,omitzero"`
	Effects  []results.Effect   `json:"effects,omitzero"`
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
	case !a.Plan.Adaptive() || k > 0 && a.judged == len(a.trials): // all is drawn already, or the space is used up
		return &decision{Leader: a.leader}, nil
	}
	if final && a.judged == len(a.trials) { // unlike a pick at the end of a budget, it has no scores to bring
		name += "-all"
	}
	if d, err := a.read(name); d != nil || err != nil {
		return d, err
	}
	d, err := a.gather(final)
	if d == nil {
		return nil, err
	}
	if a.decide(d); !a.Binding {
		return d, a.locate(d)
	}
	if err := a.decisions.Save(name, d); err != nil {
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
		return nil, stopped("%s cannot be used (%v); remove that file and the later ones beside it, and they are decided again", path, err)
	}
	return d, nil
}

// locate finds the configs that a decision chooses, and makes sure that it fits the arm.
func (a *arm) locate(d *decision) error {
	misfit := errors.New("it does not follow from the decisions before it")
	if len(d.Scores) != len(a.trials)-a.judged || slices.ContainsFunc(d.Scores, func(s []*float64) bool { return len(s) != len(a.Tasks) }) {
		return misfit
	}
	if (d.Leader != "" || d.Final) && a.configs[d.Leader] == nil {
		return misfit
	}
	for _, next := range d.Next {
		if !a.Plan.Adaptive() || len(next.Point) != len(a.Dimensions) || next.Seed < 0 || next.Seed >= len(a.Plan.Seeds) {
			return misfit
		}
		found, configs, ok := a.Space.Locate(next.Point)
		if !ok || found.ID != next.Configs {
			return fmt.Errorf("the grid does not give its config %s", next.Configs)
		}
		a.configs[found.ID] = configs
	}
	return nil
}

// decide fills in all that follows from the scores.
func (a *arm) decide(d *decision) {
	trials := a.scored(d, slices.Clone(a.trials))
	if !a.Plan.Adaptive() {
		a.rankDraws(d, trials)
		return
	}
	tuner := bayes.Tuner{Seeds: len(a.Plan.Seeds), Seed: uint64(a.Seed), Locate: func(point []float64) (bayes.Config, bool) {
		config, _, ok := a.Space.Locate(point)
		return config, ok
	}}
	for _, dimension := range a.Dimensions {
		tuner.Dimensions = append(tuner.Dimensions, bayes.Dimension{Unordered: dimension.Unordered})
	}
	belief := tuner.Learn(trials)
	leader, found := belief.Pick()
	if d.Leader = leader.ID; found && len(d.Scores) > 0 {
		d.Progress = []results.Standing{a.standing(trials, leader.ID)}
	}
	if d.Final {
		d.Effects = a.effects(&tuner, trials, leader)
		return
	}
	for _, trial := range belief.Next(a.Batch) {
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
			e.Values = append(e.Values, results.ValueEffect{Text: dimension.Marks[i].Text, At: at[d][i], Mean: a.Scoring.Merit(effect.Mean), Margin: effect.Margin})
		}
		all = append(all, e)
	}
	return all
}
