package dyna

import (
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/rl/internal/dyna/internal/machine"
	"rlsweep/rl/internal/linalg"
)

const (
	dynamicsLandmarks  float64 = 0.8
	dynamicsUnevenness float64 = 1
	// sizeReg is the ridge of the fit to the sizes of the errors.
	sizeReg float64 = 0.1
	// noiseShare is how much of the model's errors a rollout replays, at full caution.
	noiseShare    float32 = 0.6
	dynamicsWidth float64 = 1
	largestGust   float32 = 3
)

// dynamics predicts the next state from a state and a control.
type dynamics struct {
	// The outputs are each observation's change, and then the root of its error's typical size.
	*machine.Machine
	bounds []linalg.Ramp // of the states that a rollout may reach
	// gusts are the real errors over their typical sizes, in the order in which they came.
	// Replaying a run of them gives noise that lasts as long as the real noise does.
	gusts matrix
	error float32 // the median squared error, over the mean squared change
}

func (a *agent) fitDynamics(x *experience, rng *rand.Rand) (dynamics, error) {
	form := machine.Form{Landmarks: a.share(dynamicsLandmarks), Width: dynamicsWidth, Products: true, Warped: true, Margin: margin}
	basis, err := machine.NewBasis(form, causes(x.all, x.switches), a.lessons.dynamicsMetric, rng)
	if err != nil {
		return dynamics{}, err
	}
	changes, units := scaledChanges(x)
	design := basis.Design(causes(x.going, x.switches))
	fit, err := a.lessons.dynamics.Regress(design, changes, basis.Blocks(), dynamicsUnevenness)
	if err != nil {
		return dynamics{}, err
	}
	errors := changes
	linalg.Axpy(errors.Data, -1, machine.Fitted(design, fit.Weights).Data)
	sizes, gusts, err := splitErrors(design, errors)
	if err != nil {
		return dynamics{}, err
	}
	strength := noiseShare * x.caution
	if !a.uses(noise) {
		strength = 0
	}
	linalg.Scale(gusts.Data, strength, gusts.Data)

	d := dynamics{Machine: basis.Machine(machine.Stack(fit.Weights, sizes)), gusts: gusts, error: fit.Error}
	a.lessons.dynamicsMetric = a.learnMetric(d.Machine, causes(x.all, x.switches), slices.Repeat([]float32{1}, a.dims), modelAlignment)
	nexts := x.all.nexts()
	for i, unit := range units {
		d.Limits[i].Slope = unit
		d.Limits[a.dims+i].Low = 0
		linalg.Scale(gusts.Row(i), unit, gusts.Row(i))
		input := &basis.Inputs[i]
		input.Low, input.High = min(input.Low, slices.Min(nexts.Row(i))), max(input.High, slices.Max(nexts.Row(i)))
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

// splitErrors fits the square root of the errors' size, on which an impact does not
// swamp the calm beside it. It returns the weights, and each error over its typical size.
func splitErrors(design, errors matrix) (weights, gusts matrix, err error) {
	roots := machine.New(errors.Rows, errors.Cols)
	for j, e := range errors.Data {
		roots.Data[j] = float32(math.Sqrt(math.Abs(float64(e))))
	}
	if weights, err = machine.Ridge(design, roots, sizeReg); err != nil {
		return weights, gusts, err
	}
	gusts = machine.Fitted(design, weights)
	for j, root := range gusts.Data {
		e, typical := errors.Data[j], float32(max(0, root)*max(0, root))
		gusts.Data[j] = e / max(typical, max(e, -e)/largestGust, 1e-9)
	}
	return weights, gusts, nil
}

// causes returns the inputs of the dynamics: the state, the control, and the next switches.
func causes(all decisions, switches []int) matrix {
	return all.table(func(d decision) []float32 {
		column := slices.Clone(d.input)
		for _, i := range switches {
			column = append(column, d.next[i])
		}
		return column
	})
}
