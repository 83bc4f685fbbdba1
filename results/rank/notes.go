package rank

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rlsweep/results/words"
)

// Significance is the p-value below which a difference is called more than noise.
const Significance = 0.05

// Method says how scores are made.
func (r *Ranking) Method() string {
	return "Score: the interquartile mean, over seeds, of " + r.Scoring()
}

// Scoring says, as the end of a sentence, what a job's score is and which jobs count.
func (r *Ranking) Scoring() string {
	text := r.Rule.String() + "."
	if r.Rule.Open() {
		text = fmt.Sprintf("the mean %s of a table's last evaluations if all its jobs have one, and else of its training.", r.Rule.Figure())
	}
	switch {
	case r.Rule.Minimize:
		text += " Lower is better."
	case !r.Rule.ByReturn():
		text += " Higher is better; --minimize turns that round."
	}
	if len(r.Where) > 0 {
		text += " Only jobs with " + strings.Join(r.Where, ", ") + "."
	}
	return Printable(text)
}

// Notes says what the whole ranking leaves out.
func (r *Ranking) Notes() []string {
	const mostSkipped = 3
	var notes []string
	if r.Unstarted > 0 {
		notes = append(notes, fmt.Sprintf("Not ranked: %s with no result yet.", words.Counted(r.Unstarted, "planned config")))
	}
	for i := 0; i < len(r.Groups) && r.Rule.Open(); i++ {
		notes = append(notes, Printable(fmt.Sprintf("%s is scored by %s.", r.Groups[i].Title, r.Groups[i].Rule)))
	}
	notes = append(notes, r.unscoredNotes()...)
	if len(r.Disputed) > 0 {
		notes = append(notes, fmt.Sprintf("The folders disagree on %s, such as %s. The first folder's rows count.", words.Counted(len(r.Disputed), "job"), Printable(r.Disputed[0])))
	}
	for _, why := range r.Skipped[:min(mostSkipped, len(r.Skipped))] {
		notes = append(notes, "Left out "+Printable(why)+".")
	}
	if len(r.Skipped) > 0 {
		notes = append(notes, fmt.Sprintf("%s could not be used; `sweep status --verify` gives the remedy.", words.Counted(len(r.Skipped), "file")))
	}
	return notes
}

func (r *Ranking) unscoredNotes() (notes []string) {
	jobs := map[[2]string]int{}
	for _, u := range r.Unscored {
		jobs[[2]string{u.Config.Label, u.Why}]++
	}
	for kind, n := range jobs {
		notes = append(notes, Printable(fmt.Sprintf("Not scored: %s of %s, with %s.", words.Counted(n, "job"), kind[0], kind[1])))
	}
	slices.Sort(notes)
	return notes
}

// Uneven reports whether budgets of steps differ by enough to matter.
func Uneven(least, most float64) bool { return most > 1.1*least }

// lengthWarning tells of scores that rest on unequal training, if there are any. Where the
// length was given in episodes, jobs that played them all are equal however many steps they took.
func (g *Group) lengthWarning() string {
	if n := g.count(func(c *Config) bool { return c.Short > 0 }); n > 0 {
		return fmt.Sprintf("Seeds marked short (%s) ended, or were last evaluated, before step %d, and are scored there.", words.Counted(n, "config"), g.Rule.AtSteps)
	}
	budget, bySteps := g.Task.Get("total_steps")
	var steps, episodes []float64
	for _, c := range g.Configs {
		for _, run := range c.Runs {
			if !run.Lost() {
				steps, episodes = append(steps, run.Steps), append(episodes, run.Episodes)
			}
		}
	}
	if g.Rule.AtSteps > 0 || len(steps) == 0 || !Uneven(slices.Min(steps), slices.Max(steps)) {
		return ""
	}
	if bySteps {
		return g.overshootWarning(Display(budget))
	}
	if slices.Min(episodes) == slices.Max(episodes) && g.count(func(c *Config) bool { return c.Agent == "command" && c.text("episodes") == "" }) == 0 {
		return ""
	}
	return fmt.Sprintf("Lengths differ: jobs took from %.0f to %.0f steps. --at-steps N scores them at one budget.", slices.Min(steps), slices.Max(steps))
}

// overshootWarning goes by the configs' means, since each job ends some way past its budget.
func (g *Group) overshootWarning(budget string) string {
	least, most := math.Inf(1), 0.0
	for _, c := range g.Configs {
		if known(c.Steps) {
			least, most = min(least, c.Steps), max(most, c.Steps)
		}
	}
	if !Uneven(least, most) {
		return ""
	}
	return fmt.Sprintf("Configs took from %.0f to %.0f steps a job; --at-steps %s scores them at one budget.", least, most, budget)
}

// Warnings says why the leader may not be the config that the user is after.
func (g *Group) Warnings() []string {
	warnings := slices.Concat(g.searchWarnings(), g.raceWarnings(), g.idleWarnings(), g.softwareWarnings())
	if warning := g.lengthWarning(); warning != "" {
		warnings = append(warnings, warning)
	}
	leader := g.Leader()
	if leader.superseded() {
		return []string{fmt.Sprintf("Every config here is superseded, the leader by %s.", leader.successor())}
	}
	if leader.onFewerSeeds() {
		warning := fmt.Sprintf("The leader has only %d of %d seeds, and may owe its place to luck.", len(leader.Runs), leader.FullSeeds)
		if i := slices.IndexFunc(g.Configs, func(c *Config) bool { return !c.onFewerSeeds() && !c.superseded() }); i >= 0 {
			warning += fmt.Sprintf(" The best on all its seeds is %s, at rank %d.", Printable(g.Configs[i].ID), i+1)
		}
		warnings = append(warnings, warning)
	}
	if leader.Lost > 0 && !leader.AllLost() {
		warnings = append(warnings, fmt.Sprintf("Of the leader's %s, %d diverged or failed; `sweep status` tells why.", words.Counted(len(leader.Runs), "seed"), leader.Lost))
	}
	if g.Baselined && leader.Reference == nil {
		warnings = append(warnings, "No config here is the baseline, so there are no differences.")
	}
	if leader.Dropped {
		warnings = append(warnings, "The leader comes from an earlier plan: the last run of its grid left it out.")
	}
	if i := slices.IndexFunc(g.Configs, func(c *Config) bool { return c.superseded() }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("Ranked last whatever their scores: %s, the first by %s.",
			words.Counted(len(g.Configs)-i, "superseded config"), g.Configs[i].successor()))
	}
	if n := g.count(func(c *Config) bool { return c.leftBehind() && !c.superseded() }); n > 0 {
		warnings = append(warnings, fmt.Sprintf("Ranked after the others whatever their scores: %s on fewer seeds, which a later plan dropped.", words.Counted(n, "config")))
	}
	return warnings
}

// Notes says how far the group's order can be trusted.
func (g *Group) Notes() []string {
	notes := slices.Concat(g.searchNotes(), g.raceNotes(), g.Warnings())
	compared := g.count(func(c *Config) bool { return known(c.P) && g.isCurrent(c) })
	switch behind := g.count(g.behind); {
	case compared == 0:
	case g.Baselined:
		ahead := g.count(g.differs) - behind
		notes = append(notes, fmt.Sprintf("Different from the baseline by more than noise: %d behind and %d ahead, of %s (paired by seed, p < %g, allowing for their number).",
			behind, ahead, words.Counted(compared, "config"), Significance))
	case !g.followsRace(g.Leader()): // a race has a verdict of its own, which allows for its many looks
		notes = append(notes, fmt.Sprintf("Behind the leader by more than noise: %d of %s (paired by seed, p < %g, allowing for their number and the choice of the leader).",
			behind, words.Counted(compared, "config"), Significance))
	}
	if n := g.count(func(c *Config) bool { return slices.ContainsFunc(c.Runs, func(run Run) bool { return run.Tenth }) }); n > 0 {
		notes = append(notes, fmt.Sprintf("Jobs that stopped early, or whose rows are points on a curve, are scored on the last tenth of their steps (%s).", words.Counted(n, "config")))
	}
	if n := g.count(func(c *Config) bool { return len(c.Runs) == 1 && !c.Raced }); n > 0 {
		notes = append(notes, fmt.Sprintf("One seed gives no interval (%s); run more seeds to tell a difference from noise.", words.Counted(n, "config")))
	}
	if n := g.count(func(c *Config) bool { return c.Tied }); n > 0 {
		notes = append(notes, fmt.Sprintf("Equal scores on every seed give no interval (%s); another seed may still differ.", words.Counted(n, "config")))
	}
	if n := g.count(func(c *Config) bool { return len(c.Missing) > 0 }); n > 0 {
		notes = append(notes, fmt.Sprintf("Seeds are missing from %s, so the order may still change.", words.Counted(n, "config")))
	}
	if !known(g.Worst) {
		return append(notes, "Every seed diverged or failed; `sweep status` tells why.")
	}
	if g.count(func(c *Config) bool { return c.Lost > 0 }) > 0 {
		notes = append(notes, fmt.Sprintf("A seed that diverged or failed counts as the worst score seen, %s. A config with mostly such seeds ranks last.",
			g.ScoreFormat(tableDigits)(g.Worst)))
	}
	return notes
}

func (g *Group) differs(c *Config) bool { return c.P < Significance && g.isCurrent(c) }

func (g *Group) behind(c *Config) bool { return g.differs(c) && g.Rule.Merit(c.Difference) < 0 }
