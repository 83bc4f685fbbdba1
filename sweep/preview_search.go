package sweep

import (
	"fmt"
	"io"
	"strings"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/schedule"
)

// printSearch sums up a search's stages, which may be too many to list.
func printSearch(w io.Writer, p *plan.Plan, outlines []schedule.Outline) {
	s := p.Search
	var jobs int
	var seconds float64
	for _, outline := range outlines {
		jobs, seconds = jobs+outline.Jobs, seconds+outline.Seconds
	}
	fmt.Fprintf(w, "%s: a %s search of %s", p.Name, s.Method, words.Counted(jobs, "job"))
	guessed := true
	for _, c := range p.Configs {
		guessed = guessed && c.Runs == plan.BuiltIn
	}
	if guessed {
		fmt.Fprintf(w, " in all, roughly %s of CPU time", words.Span(seconds))
	}
	fmt.Fprintln(w)
	for _, arm := range s.Arms {
		budget := fmt.Sprintf("%s on %s", words.Counted(len(arm.Drawn), "config"), words.Counted(len(p.Seeds), "seed"))
		if p.Adaptive() {
			budget = fmt.Sprintf("%d jobs, %d at a time, on at most %s a config", s.Trials*len(s.Tasks), s.Batch*len(s.Tasks), words.Counted(len(p.Seeds), "seed"))
		}
		fmt.Fprintf(w, "%s: %s\n", strings.TrimSpace("Tuning "+arm.Name), budget)
	}
	if len(s.Tasks) > 1 {
		fmt.Fprintln(w, "Each config is judged over", strings.Join(s.Tasks, "; "))
	}
	if s.Confirm > 0 {
		fmt.Fprintln(w, "Then it runs", outlines[len(outlines)-1].Summary)
	}
}

func printRace(w io.Writer, p *plan.Plan, outlines []schedule.Outline) {
	fmt.Fprintf(w, "%s: a race of %s, from %s up to %d: %d to %s in %s\n", p.Name, words.Counted(len(p.Configs), "config"), words.Counted(len(p.Seeds), "seed"),
		p.Race.MaxSeeds, p.Len(), words.Counted(len(p.Configs)*p.Race.MaxSeeds, "job"), "at most "+words.Counted(len(outlines)-1, "round"))
}
