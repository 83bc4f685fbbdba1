//go:build amd64.v3

package exact

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	fusedAt = regexp.MustCompile(`\((\S+\.go):(\d+)\)\s+VFN?M(?:ADD|SUB)`)
	// These functions guess costs or draw pictures, and so touch no row.
	harmless = regexp.MustCompile(`(?i)estimate|outline|cost|bytes|draw|scene`)
)

// The digests notice a fused multiply-add only if their short runs reach it.
func TestTheCompilerFusesOnlyWhereTheSourceAsks(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", "rlsweep/rl/...", "rlsweep/physics/...", "rlsweep/sweep/grid", "rlsweep/sweep/internal/sobol",
		"rlsweep/sweep/internal/bayes", "rlsweep/sweep/internal/schedule", "rlsweep/results/score").CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	function, asked := "", 0
	for line := range strings.Lines(string(listing)) {
		if name, _, ok := strings.Cut(line, " STEXT"); ok {
			function = name
		}
		place := fusedAt.FindStringSubmatch(line)
		if place == nil || harmless.MatchString(function) || strings.HasSuffix(place[1], "draw.go") {
			continue
		}
		source, err := os.ReadFile(place[1])
		if err != nil {
			t.Fatal(err)
		}
		number, _ := strconv.Atoi(place[2])
		if text := strings.Split(string(source), "\n")[number-1]; strings.Contains(text, "math.FMA(") {
			asked++
		} else {
			t.Errorf("%s:%d: round the product, as in float64(a*b) + c: %s", place[1], number, strings.TrimSpace(text))
		}
	}
	if asked == 0 {
		t.Error("the listing lacks even the calls of math.FMA, so its form has changed")
	}
}
