package dyna

import (
	"context"
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	eventLandmarks = 0.8
	eventWidth     = 1
	// The ridge is small, as a risk that is spread thinly over safe states acts as a
	// discount, and makes the actor rush.
	eventReg = 0.01
	// blameShare is the share of a bad ending's label that passes to the decision before it.
	blameShare = 0.5
	// boldShare is the share of a bad ending's penalty that counts while the agent is bold.
	boldShare = 0.1
	// boldEpisodes is when the agent stops hoping for a good ending that it has not found.
	boldEpisodes = 60
	// never is the log-odds of an event that has not been seen.
	never = -30
)

// The outputs of the events' machine. One for each switch follows.
const badOutput, goodOutput, firstSwitchOutput = 0, 1, 2

// events gives log-odds from a state and a control.
type events struct {
	*machine.Machine    // nil if nothing of the kind has been seen
	switches            []int
	badPrize, goodPrize float32 // what a decision pays if it ends the episode that way
}

func (a *agent) fitEvents(ctx context.Context, x *experience, rng *rand.Rand) (events, error) {
	e := events{switches: x.switches, badPrize: prize(x.all, x.bad), goodPrize: prize(x.all, x.good)}
	if sum(x.bad)+sum(x.good) == 0 && len(x.switches) == 0 {
		return e, nil
	}
	if e.badPrize < 0 && a.isBold(x) {
		e.badPrize *= boldShare
	}
	points := x.all.inputs()
	form := machine.Form{Landmarks: a.share(eventLandmarks), Width: eventWidth, Warped: true, Margin: margin}
	basis, err := machine.NewBasis(form, points, a.lessons.eventsMetric, rng)
	if err != nil {
		return e, err
	}
	labels, design := a.eventLabels(x), basis.Design(points)
	weights := machine.New(len(labels), basis.Size())
	for output, label := range labels {
		if err := ctx.Err(); err != nil {
			return e, err
		}
		if sum(label) == 0 {
			continue
		}
		fitted, err := machine.Logistic(design, label, eventReg)
		if err != nil {
			return e, err
		}
		copy(weights.Row(output), fitted.Data)
	}
	e.Machine = basis.Machine(weights)
	for output, label := range labels {
		e.Limits[output] = linalg.Clamp(never, -never)
		if sum(label) == 0 {
			e.Shift(output, never)
		} else {
			e.Shift(output, machine.RareOdds)
		}
	}
	// No state is believed to be surer of a good ending than the surest that was seen.
	e.Limits[goodOutput].High = slices.Max(e.At(points).Row(goodOutput))
	a.lessons.eventsMetric = a.learnMetric(e.Machine, points, slices.Repeat([]float32{1}, len(labels)), modelAlignment)
	return e, nil
}

// isBold reports whether the agent should risk more. An actor that fears a bad ending, and
// knows of no good one, waits for the time limit and so never learns better.
func (a *agent) isBold(x *experience) bool {
	waited := !x.all[len(x.all)-1].terminated
	return a.uses(boldness) && waited && int(sum(x.good)) < endingsSought && a.record.ended <= boldEpisodes
}

// eventLabels returns a row for each output.
func (a *agent) eventLabels(x *experience) [][]float32 {
	labels, nexts := [][]float32{x.bad, x.good}, x.all.nexts()
	if a.uses(blame) && !a.balancing {
		labels[badOutput] = blamed(x)
	}
	for _, i := range x.switches {
		labels = append(labels, nexts.Row(i))
	}
	return labels
}

// blamed returns the labels of the bad endings, which fade back along the path to each.
// The dynamics are least sure just before a failure, so the odds must see it coming.
func blamed(x *experience) []float32 {
	labels := slices.Clone(x.bad)
	for j := len(labels) - 2; j >= 0; j-- {
		if x.all[j].leadsTo(x.all[j+1]) {
			labels[j] = blameShare * labels[j+1]
		}
	}
	return labels
}

// prize is the mean reward of the decisions whose label is 1.
func prize(all decisions, labels []float32) float32 {
	return linalg.Dot(all.rewards(), labels) / max(1, sum(labels))
}
