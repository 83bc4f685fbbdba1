//go:build interop

package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The tutorial's own grid, commands and document, with a tenth of the steps and a shorter search.
func TestInteropTheTutorialGivesAPaper(t *testing.T) {
	b := bench{t, t.TempDir()}
	page, err := os.ReadFile("../../../docs/study.md")
	b.must(err)
	shorter := strings.NewReplacer("20000", "2000", "10000", "1000", "every_steps: 2000", "every_steps: 1000", "runs: 60", "runs: 18", "eval_episodes: 5", "eval_episodes: 1")
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```").FindAllStringSubmatch(string(page), -1) {
		blocks[block[1]] += block[2]
	}
	study, parts, _ := strings.Cut(shorter.Replace(blocks["yaml"]), "name: parts")
	b.write("study.yaml", study)
	b.write("parts.yaml", "name: parts"+parts)
	shell := exec.CommandContext(t.Context(), "sh", "-exc", shorter.Replace(blocks["sh"]))
	shell.Dir = b.dir
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	var comparison struct {
		AtSteps      int `json:"at_steps"`
		Evals        bool
		Warnings     []string
		Environments []struct {
			Labels []struct {
				rankedConfig
				Choice string
			}
		}
	}
	text, err := os.ReadFile(filepath.Join(b.dir, "comparison.json"))
	b.must(err)
	b.must(json.Unmarshal(text, &comparison))
	confirmed := 0
	for _, env := range comparison.Environments {
		for _, cell := range env.Labels {
			if cell.Choice == "confirmed" && len(cell.Jobs) == 10 && cell.Jobs[0].Seed == 1000 {
				confirmed++
			}
		}
	}
	if confirmed != 6 || !comparison.Evals || comparison.AtSteps != 2000 || len(comparison.Warnings) > 0 {
		t.Errorf("%d of 6 cells are on fresh seeds in %+v", confirmed, comparison)
	}
	b.sweep("plan", "picks.yaml")
	paper := b.typeset(blocks["latex"])
	for _, want := range []string{"Normalised IQM", "LunarLander-v3", "evaluation return", "ppo epochs=1", "difference from the baseline"} {
		if !strings.Contains(paper, want) {
			t.Errorf("%q is not in the paper:\n%s", want, paper)
		}
	}
}
