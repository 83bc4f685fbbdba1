package score

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func rivalsOf(configs ...[]float64) (rivals []Rival) {
	for _, standing := range (Rule{}).Standings(configs) {
		rivals = append(rivals, Rival{standing, []int64{0, 1, 2, 3, 4}[:len(standing.Scores)]})
	}
	return rivals
}

func TestAPickIsBeatenOnlyByMoreThanNoise(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		configs [][]float64
		want    int
	}{
		"far ahead":           {[][]float64{{0.8, 0.9, 1}, {99, 100, 101}, {50, 51, 52}}, 1},
		"within noise":        {[][]float64{{0, 10, 20}, {25, 5, 15}}, 0},
		"ahead on every seed": {[][]float64{{0, 100, 200}, {5, 105.1, 204.9}}, 1},
		"on one lucky seed":   {[][]float64{{0, 10, 20}, {35}}, 0},
		"on one sure seed":    {[][]float64{{0, 1, 2}, {100}}, 1},
		"single seeds":        {[][]float64{{0.9}, {0.1}, {0.5}, {0.3}, {100}}, 4},
		"mostly lost":         {[][]float64{{1, 1, 1, 1, 1}, {900, 900, nan, nan, nan}}, 0},
	} {
		if got := Unbeaten(0, rivalsOf(c.configs...)); got != c.want {
			t.Errorf("%s: got config %d", name, got)
		}
	}
	ahead, behind := rivalsOf([]float64{1, 2}, []float64{100, 101}), rivalsOf([]float64{1, 2}, []float64{0, 1})
	if Unbeaten(0, ahead, behind) != 0 || Unbeaten(0, ahead, ahead) != 1 {
		t.Error("a rival must be behind on no task")
	}
}

func TestTheBoundOnNoiseIsStudents(t *testing.T) {
	for freedom := 1.0; freedom < 200; freedom++ {
		want, n := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.999), noise{1, freedom}
		if n.exceededBy(want, 1) || !n.exceededBy(1.1*want, 1) {
			t.Errorf("with %v degrees of freedom, the bound is not just above %v", freedom, want)
		}
	}
}

func TestTwoEqualDifferencesDoNotTakeThePick(t *testing.T) {
	pick := Rival{Standing{Scores: []float64{0.75, 0.5, 1, 1, 0.75}}, []int64{0, 1, 2, 3, 4}}
	lucky := Rival{Standing{Scores: []float64{1, 0.75}}, []int64{0, 1}}
	if Unbeaten(0, []Rival{pick, lucky}) != 0 {
		t.Error("one more success on each of two seeds took the pick")
	}
}
