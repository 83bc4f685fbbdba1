package schedule

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
)

const (
	tuned = "seeds: 3\nsearch: {method: bayes, runs: 12, batch: 4, confirm: 2}"
	drawn = "seeds: 3\nsearch: {method: sobol, configs: 4, confirm: 2}"
)

func regOfPick(t *testing.T, s Sweep) (float64, *rank.Config) {
	t.Helper()
	picks := ranked(t, s).Picks()
	if len(picks) != 1 {
		t.Fatalf("%d picks", len(picks))
	}
	member, _ := picks[0].Params.Get("reg")
	reg, _ := member.Number()
	return reg, picks[0]
}

func TestASearchTriesItsStartFirstAndGivesTheGainOverIt(t *testing.T) {
	for _, c := range []struct {
		regs, sections string
		start          float64
	}{
		{"{log: [0.1, 9]}", tuned, 0.5},
		{"{log: [0.1, 9]}", drawn, 0.5},
		{"{log: [0.1, 9]}", "seeds: 3\nsearch: {method: random, runs: 12, confirm: 2}", 0.5},
		{"{log: [0.1, 9]}", tuned[:len(tuned)-1] + ", start: [{reg: 0.123456789}, {reg: 1}]}", 0.123456789},
		{"{log: [0.01, 0.1]}", tuned, 0.5}, // the default lies outside, and is no pick however good
		{"{log: [0.01, 0.1]}", drawn, 0.5},
	} {
		s := sweepOf(t, t.TempDir(), c.regs, c.sections)
		stages, err := play(t, s, func(reg float64, seed int64) float64 { return reg + float64(seed%7)/1000 })
		Must(t, err)
		reg, pick := regOfPick(t, s)
		if gain := pick.Gain(); stages[0][0] != c.start || reg == c.start || math.Abs(gain.Difference-(reg-c.start)) > 1e-9 || gain.SharedSeeds != 2 {
			t.Errorf("%+v: the stages are %v, and the gain of %v is %+v", c, stages, reg, gain)
		}
	}
}

func TestASearchThatHasBegunGainsNoStart(t *testing.T) {
	for _, sections := range []string{tuned, drawn} {
		dir := t.TempDir()
		before := jobsIn(t, mustPlay(t, sweepOf(t, dir, "{log: [0.1, 9]}", sections[:len(sections)-1]+", start: []}"), byReg))
		if after := jobsIn(t, mustPlay(t, sweepOf(t, dir, "{log: [0.1, 9]}", sections), byReg)); !slices.Equal(before, after) {
			t.Errorf("%s went from %d jobs to %d", sections, len(before), len(after))
		}
	}
}

func TestAWiderSearchStartsFromTheJobsOfTheNarrower(t *testing.T) {
	dir := t.TempDir()
	mustPlay(t, sweepOf(t, dir, "[1, 50]", "seeds: 1"), byReg) // one of which lies in neither space
	before := len(jobsIn(t, mustPlay(t, sweepOf(t, dir, "{linear: [0.1, 1]}", tuned), byReg)))
	wider := mustPlay(t, sweepOf(t, dir, "{linear: [0.1, 30]}", tuned), byReg)
	reg, pick := regOfPick(t, wider)
	if arm := pick.Pick.Arm; arm.Earlier != before-1 || arm.Spent != 12 || len(jobsIn(t, wider)) != before+12+4 || reg < 20 {
		t.Errorf("after %d jobs the pick is %v, of %+v", before, reg, arm)
	}
	if seed := pick.Confirmed.Runs[0].Seed; seed != 2000 {
		t.Errorf("the fresh seeds start at %d, though those from 1000 had a say", seed)
	}
}

// spiked is far higher at a reg that no search would come to.
func spiked(reg float64, seed int64) float64 {
	if reg == 0.314159265 {
		return 100 + float64(seed%3)
	}
	return reg/10 + float64(seed%3)/100
}

func TestThePickIsNeverBeatenByAConfigInItsSpace(t *testing.T) {
	for _, sections := range []string{tuned, drawn} {
		for _, handFirst := range []bool{true, false} {
			dir := t.TempDir()
			search, hand := sweepOf(t, dir, "{log: [0.1, 9]}", sections), sweepOf(t, t.TempDir(), "0.314159265", "seeds: [7, 8]")
			if hand.Dir = search.Dir; !handFirst {
				mustPlay(t, search, spiked)
			}
			mustPlay(t, hand, spiked)
			if !handFirst {
				if reg, _ := regOfPick(t, search); reg != 0.314159265 {
					t.Errorf("%s: until the search is run again, the pick is %v", sections, reg)
				}
			}
			if reg, pick := regOfPick(t, mustPlay(t, search, spiked)); reg != 0.314159265 || pick.Confirmed == nil {
				t.Errorf("%s, %v: the pick is %v, confirmed by %v", sections, handFirst, reg, pick.Confirmed)
			}
		}
	}
}

func TestThePickFollowsJobsThatAreTriedAgain(t *testing.T) {
	for _, sections := range []string{tuned, drawn} {
		s := sweepOf(t, t.TempDir(), "{log: [0.1, 9]}", sections)
		mustPlay(t, s, func(reg float64, _ int64) float64 { return map[bool]float64{true: Fails, false: reg}[reg > 1] })
		before, _ := regOfPick(t, s)
		Must(t, os.RemoveAll(filepath.Join(s.Dir, "state", "failed")))
		if after, pick := regOfPick(t, mustPlay(t, s, byReg)); before > 1 || after <= 1 || pick.Pick.Arm.Lost > 0 {
			t.Errorf("%s: the pick went from %v to %v, with %d jobs lost", sections, before, after, pick.Pick.Arm.Lost)
		}
	}
}
