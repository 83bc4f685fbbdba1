package kernel

import (
	"math"
	"reflect"
	"testing"

	"rlsweep/rl/internal/linalg"
)

// ridge changes only along the sum of the first two inputs, each in its own spreads.
func ridge(s Scaling) func(x []float64) float64 {
	return func(x []float64) float64 { return x[0]/s.Scale[0] + x[1]/s.Scale[1] }
}

func TestAligningStretchesWhereTheModelChanges(t *testing.T) {
	points, _ := sample(200, wave)
	plain := Standardise(points, 1)
	_, targets := sample(200, ridge(plain))
	model := regress(t, Settings{Bandwidth: 1, Reg: 1e-6, MaxNystrom: 20, Order: 1}, points, targets)
	aligned := plain.Align(points, 0.5, model)
	squared := func(signs ...float64) float64 {
		for d := range signs {
			signs[d] *= plain.Scale[d]
		}
		return aligned.SquaredDistance(signs, make([]float64, 3))
	}
	// The metric has 0.5 + 0.5·3 along the slope, and 0.5 across it.
	if along, across, idle := squared(1, 1, 0), squared(1, -1, 0), squared(0, 0, math.Sqrt2); math.Abs(along/across-4) > 0.01 || math.Abs(idle/across-1) > 0.01 {
		t.Errorf("squared distances %v along the slope, and %v and %v across it", along, across, idle)
	}
	if got, want := aligned.size(points), plain.size(points); math.Abs(got/want-1) > 1e-12 {
		t.Errorf("the points' size went from %v to %v", want, got)
	}
}

func TestNothingToAlignWithLeavesTheScaling(t *testing.T) {
	points, targets := sample(50, wave)
	plain, settings := Standardise(points, 1), Settings{Bandwidth: 1, Reg: 0.1, MaxNystrom: 10}
	flat := regress(t, settings, points, linalg.New[float64](1, 50))
	for name, got := range map[string]Scaling{
		"a flat model": plain.Align(points, 0.5, flat),
		"no share":     plain.Align(points, 0, regress(t, settings, points, targets)),
	} {
		if !reflect.DeepEqual(got, plain) {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestAnAlignedModelIsSavedWithoutAScale(t *testing.T) {
	points, targets := sample(50, wave)
	settings := Settings{Bandwidth: 1, Reg: 0.1, MaxNystrom: 10}
	first := regress(t, settings, points, targets)
	model := NewModel(settings.NewScaledBasis(first.Scaling.Align(points, 0.5, first), points, seeded()), first.Weights)
	saved := model.Save("m")
	if has(saved, "m.scale") {
		t.Error("a reader that knows no projection would take the scale for the whole")
	}
	loaded, err := Load(saved, "m", 3, 1)
	if err != nil {
		t.Fatal(err)
	}
	if x := points.Row(7); loaded.Value(x) != model.Value(x) || loaded.Value(x) == first.Value(x) {
		t.Errorf("loaded %v, saved %v, and unaligned %v", loaded.Value(x), model.Value(x), first.Value(x))
	}
}
