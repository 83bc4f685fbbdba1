package report

import (
	"fmt"
	"slices"
	"testing"

	"rlsweep/param"
	"rlsweep/results/rank"
)

func configWith(agent string, reg int) *rank.Config {
	return &rank.Config{Agent: agent, Params: param.Object{{Key: "reg", Value: fmt.Append(nil, reg)}}}
}

func TestManyNumbersAreBinned(t *testing.T) {
	var configs []*rank.Config
	for reg := 20; reg > 0; reg-- {
		configs = append(configs, configWith("a", reg))
	}
	got := factors([]string{"reg"}, configs)[0].names()
	if want := []string{"1 to 4", "5 to 8", "9 to 12", "13 to 16", "17 to 20"}; !slices.Equal(got, want) {
		t.Errorf("levels = %q, want %q", got, want)
	}
}

func TestAnotherAgentsDefaultIsNoLevel(t *testing.T) {
	configs := []*rank.Config{configWith("a", 10), configWith("a", 2), configWith("b", 7), configWith("b", 7)}
	if got := (factor{levels: levelsOf("reg", configs)}).names(); !slices.Equal(got, []string{"2", "10"}) {
		t.Errorf("levels = %q", got)
	}
}

func TestKeysThatMoveTogetherAreOneFactor(t *testing.T) {
	for want, points := range map[string][][3]int{
		"a / b [1 / 20 2 / 10]; c [0 1]; ":               {{1, 20, 0}, {1, 20, 1}, {2, 10, 0}, {2, 10, 1}},
		"a / b [1 / 5 2 / 9 3 / 7]; c [0 1]; ":           {{1, 5, 0}, {2, 9, 0}, {3, 7, 0}, {1, 5, 1}, {2, 9, 1}, {3, 7, 1}},
		"a [1 2]; b [1 2]; ":                             {{1, 1, 0}, {1, 2, 0}, {2, 1, 0}, {2, 2, 0}},
		"a / c [1 / 9 2 / 8 3 / 7 4 / 6]; b [1 2 3 4]; ": {{1, 3, 9}, {2, 1, 8}, {3, 4, 7}, {4, 2, 6}},
	} {
		keys := []string{"a", "b", "c"}
		var configs []*rank.Config
		for _, point := range points {
			c := &rank.Config{}
			for i, key := range keys {
				c.Params = append(c.Params, param.Member{Key: key, Value: fmt.Append(nil, point[i])})
			}
			configs = append(configs, c)
		}
		got := ""
		for _, f := range factors(keys, configs) {
			got += fmt.Sprintf("%s %v; ", f.title(), f.names())
		}
		if got != want {
			t.Errorf("factors = %q, want %q", got, want)
		}
	}
}
