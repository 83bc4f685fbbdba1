package rank_test

import (
	. "rlsweep/results/resultstest"
	"rlsweep/results/score"
	"slices"
	"testing"
)

func TestAnAgentsLaterKeyTellsConfigsApart(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "before", `"reg":1.0`, 1)
	SaveScores(t, f, "after", `"dueling":true,"reg":1.0`, 2)
	if got := rankOf(t, f, score.Rule{}).Groups[0].Varying; !slices.Equal(got, []string{"dueling"}) {
		t.Errorf("varying = %v", got)
	}
}
