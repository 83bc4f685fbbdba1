package bayes

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rlsweep/physics/exact"
)

func cube(dimensions int, seed uint64) *Tuner {
	locate := func(point []float64) (Config, bool) { return Config{fmt.Sprint(point), point}, true }
	return &Tuner{Dimensions: make([]Dimension, dimensions), Locate: locate, Seeds: 5, Seed: seed}
}

// levels is a space of one list.
func levels(count, seeds int) *Tuner {
	locate := func(point []float64) (Config, bool) {
		level := min(count-1, int(point[0]*float64(count)))
		return Config{fmt.Sprint(level), []float64{(float64(level) + 0.5) / float64(count)}}, true
	}
	return &Tuner{Dimensions: []Dimension{{Unordered: true}}, Locate: locate, Seeds: seeds}
}

func search(t *Tuner, runs, size int, score func(Trial) float64) (done []Trial) {
	for len(done) < runs {
		batch := t.Learn(done).Next(size)
		if len(batch) == 0 {
			break
		}
		for _, trial := range batch {
			trial.Scores = []float64{score(trial)}
			done = append(done, trial)
		}
	}
	return done
}

// hill is best at (0.7, 0.3), whatever the other coordinates.
func hill(point []float64) float64 { return -square(point[0]-0.7) - square(point[1]-0.3) }

func noisyHill(seed uint64, noise float64) func(Trial) float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(trial Trial) float64 { return hill(trial.Point) + float64(noise*exact.Normal(random)) }
}

func TestThePickIsNearTheTop(t *testing.T) {
	troubles := map[string]func(trial Trial, score float64, n int) float64{
		"noise alone":   func(_ Trial, score float64, _ int) float64 { return score },
		"tiny units":    func(_ Trial, score float64, _ int) float64 { return 1e-200 * score },
		"huge units":    func(_ Trial, score float64, _ int) float64 { return 1e200 * score },
		"seeds' shifts": func(trial Trial, score float64, _ int) float64 { return score + []float64{0, 3, -2, 1, 5}[trial.Seed] },
		"outliers": func(_ Trial, score float64, n int) float64 {
			if n%13 == 0 {
				return -1e9
			}
			return score
		},
		"divergence beside the top": func(trial Trial, score float64, _ int) float64 {
			if trial.Point[0] > 0.8 {
				return math.NaN()
			}
			return score
		},
	}
	for name, trouble := range troubles {
		const repeats = 4
		var regret float64
		for seed := range uint64(repeats) {
			tuner, score, n := cube(4, seed), noisyHill(seed, 0.05), 0
			pick, _ := tuner.Learn(search(tuner, 64, 8, func(trial Trial) float64 { n++; return trouble(trial, score(trial), n) })).Pick()
			regret -= hill(pick.Point) / repeats
		}
		// A random point loses 0.25, and the luckiest of 64 random trials about 0.035.
		if regret > 0.02 {
			t.Errorf("%s: the picks lose %.3f", name, regret)
		}
	}
}

func TestThePickIsNotOneLuckySeed(t *testing.T) {
	tuner := levels(8, 5)
	var done []Trial
	add := func(level int, scores ...float64) {
		config, _ := tuner.Locate([]float64{float64(level) / 8})
		for seed, score := range scores {
			done = append(done, Trial{config, seed, []float64{score}})
		}
	}
	add(0, 9, 13, 7, 12, 10)
	add(1, 11.5)
	add(2, 2, 9, 0)
	add(3, 8, 1, 5)
	add(4, 1, 3, 9)
	add(5, 7, 0, 3)
	if pick, _ := tuner.Learn(done).Pick(); pick.ID != "0" {
		t.Errorf("picked %s", pick.ID)
	}
}

func TestASmallSpaceIsUsedUpWithoutRepeats(t *testing.T) {
	for _, size := range []int{1, 3, 8, 40} {
		for _, score := range []func(Trial) float64{func(Trial) float64 { return 1 }, func(trial Trial) float64 { return trial.Point[0] }} {
			met := map[string]bool{}
			done := search(levels(5, 3), 100, size, score)
			for _, trial := range done {
				met[fmt.Sprint(trial.ID, " ", trial.Seed)] = trial.Seed < 3
			}
			if len(done) != 15 || len(met) != 15 {
				t.Errorf("batches of %d: %d trials, %d of them different", size, len(done), len(met))
			}
		}
	}
}

func TestThereIsNoPickAmongFailures(t *testing.T) {
	tuner := cube(2, 0)
	done := search(tuner, 16, 8, func(Trial) float64 { return math.NaN() })
	if pick, ok := tuner.Learn(done).Pick(); ok {
		t.Errorf("picked %v", pick)
	}
	done[5].Scores[0] = -1e6
	if pick, _ := tuner.Learn(done).Pick(); pick.ID != done[5].ID {
		t.Errorf("picked %v, not the one that finished", pick)
	}
}

func TestTasksCountAlikeWhateverTheirUnits(t *testing.T) {
	tuner := cube(1, 0)
	done := search(tuner, 32, 32, func(Trial) float64 { return 0 })
	for i, trial := range done {
		done[i].Scores = []float64{-1e6 * square(trial.Point[0]-0.4), -square(trial.Point[0] - 0.6)}
	}
	if pick, _ := tuner.Learn(done).Pick(); math.Abs(pick.Point[0]-0.5) > 0.06 {
		t.Errorf("picked %v, not the middle", pick.Point)
	}
}

func TestEffectsCoverTheTruth(t *testing.T) {
	tuner, at := cube(3, 0), []float64{0.1, 0.3, 0.5, 0.7, 0.9}
	effects := tuner.Effects(search(tuner, 80, 8, noisyHill(0, 0.05)), [][]float64{at, at, at})
	for d, best := range []float64{0.7, 0.3, math.NaN()} {
		truth := make([]float64, len(at))
		for i, x := range at {
			if !math.IsNaN(best) {
				truth[i] = -square(x-best) + 0.08 + square(0.5-best)
			}
			if e := effects[d][i]; math.Abs(e.Mean-truth[i]) > 1.5*e.Margin || e.Margin > 0.08 {
				t.Errorf("dimension %d at %g: %+v, and the truth is %.3f", d, x, e, truth[i])
			}
		}
	}
}

func TestSlopesMatchFiniteDifferences(t *testing.T) {
	tuner := cube(3, 0)
	h := newHistory(search(tuner, 32, 8, noisyHill(0, 0.2)))
	m := tuner.newModel(h, kernel{1, 0.2, 0.1, 0.05, 0.3, 1, 0.5, 2}, warped(h.scores()))
	likelihood := func(p int, step float64) (sum float64) {
		other := tuner.newModel(h, slices.Clone(m.kernel), m.y)
		other.kernel[p] *= math.Exp(step)
		other.condition(other.correlations())
		for i, row := range other.factored {
			sum -= math.Log(row[i]) + other.y[i]*other.solved[i]/2
		}
		return sum
	}
	for p, slope := range m.newSlopes().measure() {
		if want := (likelihood(p, 1e-4) - likelihood(p, -1e-4)) / 2e-4; math.Abs(slope-want) > 1e-4 {
			t.Errorf("number %d: slope %g, want %g", p, slope, want)
		}
	}
}

func TestApproximations(t *testing.T) {
	for x := -30.0; x < 5; x += 0.37 {
		if math.Abs(exp(x)/math.Exp(x)-1) > 1e-10 {
			t.Errorf("exp(%g) = %g", x, exp(x))
		}
		gap := (x + 30) / 5
		if want := math.Exp(-gap*gap/2)/math.Sqrt(2*math.Pi) - gap*math.Erfc(gap/math.Sqrt2)/2; math.Abs(excess(gap)/want-1) > 0.04 {
			t.Errorf("excess(%g) = %g, want %g", gap, excess(gap), want)
		}
	}
}

// make test-bits runs this in other builds. A change of method may change the digest,
// since a search that is under way keeps the decisions that it has stored.
func TestDigestsOfDecisions(t *testing.T) {
	tuner := cube(4, 7)
	done := slices.Concat(search(tuner, 48, 8, noisyHill(0, 0.1)), search(cube(4, 8), 280, 280, noisyHill(1, 0.1)))
	belief := tuner.Learn(done)
	sum := sha256.Sum256(fmt.Append(nil, done, belief.Next(8), belief.model.solved))
	if got, want := fmt.Sprintf("%x", sum[:8]), "611f6737b9b5e116"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}
