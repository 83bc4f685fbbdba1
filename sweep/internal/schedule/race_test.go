package schedule

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rlsweep/results"
	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
	"rlsweep/results/score"
)

// field draws 40 seeds of some configs. fall is how far the seeds that go wrong, one in ten, lie below the others.
func field(random *rand.Rand, configs int, mean, fall func(config int) float64) [][]float64 {
	scores := make([][]float64, configs)
	for range 40 {
		shared := 100 * random.NormFloat64()
		for c := range scores {
			value := mean(c) + fall(c)/10 + shared + 15*random.NormFloat64()
			if random.IntN(10) == 0 {
				value -= fall(c)
			}
			scores[c] = append(scores[c], value)
		}
	}
	return scores
}

func TestARaceKeepsItsPromise(t *testing.T) {
	const races = 200
	equal, sixty := func(int) float64 { return 0 }, func(int) float64 { return 60 }
	random := rand.New(rand.NewPCG(3, 4))
	for name, draw := range map[string]func() [][]float64{
		"two equal":     func() [][]float64 { return field(random, 2, equal, equal) },
		"sixteen equal": func() [][]float64 { return field(random, 16, equal, sixty) },
		"a steady one among some that look better until they fall": func() [][]float64 {
			return field(random, 8, equal, func(c int) float64 { return 300 * float64(min(c, 1)) })
		},
	} {
		dropped := 0
		for range races {
			if left, _ := Replay(draw(), 3, 0); !slices.Contains(left, 0) {
				dropped++
			}
		}
		if dropped > races/20 {
			t.Errorf("%s: the first config was dropped in %d of %d races", name, dropped, races)
		}
	}
}

func TestTwoEqualConfigsSeldomGiveAWinner(t *testing.T) {
	const races = 2000
	random, none, won := rand.New(rand.NewPCG(9, 10)), func(int) float64 { return 0 }, 0
	for range races {
		if left, _ := Replay(field(random, 2, none, none), 3, 0); len(left) == 1 {
			won++
		}
	}
	if won > races/25 {
		t.Errorf("%d of %d races were won", won, races)
	}
}

func TestARaceSeesThroughWhatASeedAddsToEveryConfig(t *testing.T) {
	scores := field(rand.New(rand.NewPCG(5, 6)), 4, func(c int) float64 { return 50 * float64(c) }, func(int) float64 { return 0 })
	if left, jobs := Replay(scores, 3, 0); !slices.Equal(left, []int{3}) || jobs > 40 {
		t.Errorf("%v are left after %d jobs", left, jobs)
	}
}

func TestWithinEndsARaceAndDropsNobody(t *testing.T) {
	scores := field(rand.New(rand.NewPCG(7, 8)), 3, func(int) float64 { return 0 }, func(int) float64 { return 0 })
	if left, jobs := Replay(scores, 3, 50); len(left) != 3 || jobs > 30 {
		t.Errorf("%v are left after %d jobs", left, jobs)
	}
}

func noisy(reg float64, seed int64) float64 {
	return reg + rand.New(rand.NewPCG(uint64(1000*reg), uint64(seed))).NormFloat64()
}

func ranked(t *testing.T, s Sweep) *rank.Group {
	t.Helper()
	r, err := rank.Read(t.Context(), rank.Query{}, results.Open(s.Dir, ""))
	Must(t, err)
	return r.Groups[0]
}

func jobsIn(t *testing.T, s Sweep) []string {
	listing, err := results.Open(s.Dir, "").List()
	Must(t, err)
	return listing.With(results.HasEpisodes)
}

func mustPlay(t *testing.T, s Sweep, score scoring) Sweep {
	t.Helper()
	_, err := play(t, s, score)
	Must(t, err)
	return s
}

func TestRaisingMaxSeedsGivesTheRaceThatItWouldHaveFromTheStart(t *testing.T) {
	const regs = "[1, 7, 9.9, 10]"
	whole, dir := mustPlay(t, sweepOf(t, t.TempDir(), regs, "seeds: 3\nrace: {max_seeds: 15}"), noisy), t.TempDir()
	mustPlay(t, sweepOf(t, dir, regs, "seeds: 3\nrace: {max_seeds: 9}"), noisy)
	raised := mustPlay(t, sweepOf(t, dir, regs, "seeds: 3\nrace: {max_seeds: 15}"), noisy)
	g := ranked(t, raised)
	if !slices.Equal(jobsIn(t, raised), jobsIn(t, whole)) || !g.Configs[1].Contender || g.Configs[2].Contender || len(g.Configs[3].Runs) > 6 {
		t.Errorf("the race left %d jobs against %d, and %+v", len(jobsIn(t, raised)), len(jobsIn(t, whole)), g.Leader().Heat)
	}
}

func TestARaceDropsAConfigThatCrashesAndStopsIfAllDo(t *testing.T) {
	s := sweepOf(t, t.TempDir(), "[1, 2]", "seeds: 3\nrace: {max_seeds: 40}")
	if _, err := play(t, s, func(float64, int64) float64 { return Fails }); !errors.Is(err, ErrStopped) {
		t.Fatalf("a race of failures gave %v", err)
	}
	mustPlay(t, s, func(reg float64, _ int64) float64 { return map[float64]float64{1: 5, 2: Fails}[reg] })
	if g := ranked(t, s); g.Leader().Heat.Ending != results.Won || g.Leader().Score != 5 || len(g.Leader().Runs) > 6 {
		t.Errorf("the race ended with %+v", g.Leader().Heat)
	}
}

func TestARaceFollowsRowsThatAreRedone(t *testing.T) {
	s := mustPlay(t, sweepOf(t, t.TempDir(), "[10, 30]", "seeds: 3\nrace: {max_seeds: 12}"), noisy)
	Must(t, os.RemoveAll(filepath.Join(s.Dir, "episodes")))
	mustPlay(t, s, func(reg float64, seed int64) float64 { return -noisy(reg, seed) })
	if leader := ranked(t, s).Leader(); !leader.Contender || leader.Score < -20 {
		t.Errorf("the leader scores %v", leader.Score)
	}
}

func TestARaceCountsALostSeedAsItsTableDoes(t *testing.T) {
	s := mustPlay(t, sweepOf(t, t.TempDir(), "[1, 90, 100]", "seeds: 3\nrace: {max_seeds: 22}"), func(reg float64, seed int64) float64 {
		if reg == 100 && seed%4 == 1 {
			return Fails // which leaves it ahead only if that counts as 90
		}
		return noisy(reg, seed)
	})
	if leader := ranked(t, s).Leader(); leader.Lost > 0 || !leader.Contender {
		t.Errorf("the leader has the scores %v", leader.Scores)
	}
}

func TestARaceHasNoSayUnderAnotherScoring(t *testing.T) {
	s := mustPlay(t, sweepOf(t, t.TempDir(), "[10, 30]", "seeds: 3\nrace: {max_seeds: 12}"), noisy)
	r, err := rank.Read(t.Context(), rank.Query{Rule: score.Rule{Minimize: true}}, results.Open(s.Dir, ""))
	if Must(t, err); r.Groups[0].Leader().Score > 20 {
		t.Errorf("the lowest does not lead in\n%s", r.Text(0))
	}
	RequireText(t, r.Text(0), "The race went by another score", "Behind the leader by more than noise")
}

func TestABetterConfigOutsideARaceIsNamed(t *testing.T) {
	dir := t.TempDir()
	mustPlay(t, sweepOf(t, dir, "90", "seeds: 3"), noisy)
	g := ranked(t, mustPlay(t, sweepOf(t, dir, "[10, 30]", "seeds: 3\nrace: {max_seeds: 12}"), noisy))
	RequireText(t, fmt.Sprint(g.Warnings()), "is not in the race, and has a better mean")
}
