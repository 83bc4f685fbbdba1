package report

import (
	"fmt"
	"slices"
	"testing"

	"rlsweep/results/internal/ranking"
)

func configWith(agent string, reg int) *ranking.Config {
	return &ranking.Config{Agent: agent, Params: ranking.Params{{Key: "reg", Value: fmt.Append(nil, reg)}}}
}

func TestManyNumbersAreBinned(t *testing.T) {
	var configs []*ranking.Config
	for reg := 20; reg > 0; reg-- {
		configs = append(configs, configWith("a", reg))
	}
	got := factor{levels: levelsOf("reg", configs)}.names()
	if want := []string{"1 to 4", "5 to 8", "9 to 12", "13 to 16", "17 to 20"}; !slices.Equal(got, want) {
		t.Errorf("levels = %q, want %q", got, want)
	}
}

func TestAnotherAgentsDefaultIsNoLevel(t *testing.T) {
	configs := []*ranking.Config{configWith("a", 10), configWith("a", 2), configWith("b", 7), configWith("b", 7)}
	if got := (factor{levels: levelsOf("reg", configs)}).names(); !slices.Equal(got, []string{"2", "10"}) {
		t.Errorf("levels = %q", got)
	}
}
