package dyna

import (
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	dynamicsLandmarks  = 0.8
	dynamicsWidth      = 1
	dynamicsUnevenness = 1
)

// dynamics predicts each observation's change from its [causes].
type dynamics struct {
	*machine.Machine
	bounds []linalg.Ramp // of the states that a rollout may reach
	loss   float32       // the median squared error, over the mean squared change
}

// causes returns the inputs of the dynamics: the state, the control, and the next switches.
// A switch often marks a contact, after which the state moves by another law.
func causes(all decisions, switches []int) matrix {
	return all.table(func(d decision) []float32 {
		column := slices.Clone(d.input)
		for _, i := range switches {
			column = append(column, d.next[i])
		}
		return column
	})
}

func (a *agent) fitDynamics(x *experience, rng *rand.Rand) (dynamics, error) {
	points := causes(x.all, x.switches)
	form := machine.Form{Landmarks: a.share(dynamicsLandmarks), Width: dynamicsWidth, Products: true, Warped: true, Margin: margin}
	basis, err := machine.NewBasis(form, points, a.lessons.dynamicsMetric, rng)
	if err != nil {
		return dynamics{}, err
	}
	changes, units := scaledChanges(x)
	fit, err := a.lessons.dynamics.Regress(basis.Design(causes(x.going, x.switches)), changes, basis.Blocks(), dynamicsUnevenness)
	if err != nil {
		return dynamics{}, err
	}
	d := dynamics{Machine: basis.Machine(fit.Weights), loss: fit.Error}
	a.lessons.dynamicsMetric = a.learnMetric(d.Machine, points, slices.Repeat([]float32{1}, a.dims), modelAlignment)
	nexts := x.all.nexts()
	for i, unit := range units {
		d.Limits[i].Slope = unit
		input := &basis.Inputs[i]
		input.Low = min(input.Low, slices.Min(nexts.Row(i)))
		input.High = max(input.High, slices.Max(nexts.Row(i)))
		d.bounds = append(d.bounds, linalg.Clamp(input.Low, input.High))
	}
	return d, nil
}

// scaledChanges returns each observation's changes, over their root mean square.
func scaledChanges(x *experience) (changes matrix, units []float32) {
	changes = x.going.nexts()
	linalg.Axpy(changes.Data, -1, x.going.states().Data)
	for _, i := range x.switches { // which are left to the events
		clear(changes.Row(i))
	}
	for i := range changes.Rows {
		row := changes.Row(i)
		unit := float32(math.Sqrt(float64(linalg.Dot(row, row))/float64(len(row)))) + 1e-9
		linalg.Scale(row, 1/unit, row)
		units = append(units, unit)
	}
	return changes, units
}
