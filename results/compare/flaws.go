package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"rlsweep/results/rank"
)

func (c *Comparison) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, rank.Printable(fmt.Sprintf(format, args...)))
}

// warnOf names the cases of one flaw, if there are any.
func (c *Comparison) warnOf(flaw string, cases []string, remedy string) {
	if len(cases) > 0 {
		c.warn("%s", strings.TrimSpace(flaw+": "+list(cases)+". "+remedy))
	}
}

func list(items []string) string {
	const most = 20
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return rank.Printable(strings.Join(items, "; "))
}

// cases lists the cells of which describe has something to say.
func (c *Comparison) cases(describe func(*Task, *Cell) string) (found []string) {
	for _, t := range c.Tasks {
		for _, label := range c.Labels {
			if cell := t.Cells[label]; cell != nil && describe(t, cell) != "" {
				found = append(found, fmt.Sprintf("%s on %s, %s", label, t.Name, describe(t, cell)))
			}
		}
	}
	return found
}

func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (c *Comparison) missingCells() (missing []string) {
	for _, t := range c.Tasks {
		for _, label := range c.Labels {
			if t.Cells[label] == nil {
				missing = append(missing, label+" on "+t.Name)
			}
		}
	}
	return missing
}

func (c *Comparison) warnOfFlaws() {
	c.warnOf("Missing", c.missingCells(), fmt.Sprintf("The aggregates cover only the %d of %d environments that every label has.", len(c.Shared), len(c.Tasks)))
	c.warnOf("Picked as the best on the very seeds reported, which flatters them", c.cases(func(_ *Task, cell *Cell) string {
		return when(cell.Choice == Picked, "of %d configs", cell.Among)
	}), "Run the picks on fresh seeds, by a search's confirm or `sweep best --grid`, or give each config a label.")
	c.warnOf("Run with superseded code, for want of later results", c.cases(func(_ *Task, cell *Cell) string {
		return when(len(cell.Config.SupersededBy) > 0, "superseded by %s", strings.Join(cell.Config.SupersededBy, " and "))
	}), "")
	c.warnOf("Jobs that diverged or failed count as the worst score seen", c.cases(func(t *Task, cell *Cell) string {
		return when(cell.Lost > 0, "%d of %d, as %.6g", cell.Lost, len(cell.Runs), t.worst)
	}), "")
	c.warnOf("Planned seeds have no score", c.cases(func(_ *Task, cell *Cell) string {
		return when(len(cell.Missing) > 0, "%d of %d", len(cell.Missing), len(cell.Missing)+len(cell.Runs))
	}), "")
	c.warnOfSeeds()
	c.warnOf(fmt.Sprintf("Unequal budgets, as jobs ended or were last evaluated before step %d", c.Rule().AtSteps), c.cases(func(_ *Task, cell *Cell) string {
		return when(cell.short() > 0, "%d of %d", cell.short(), len(cell.Runs))
	}), "")
	if c.Rule().AtSteps == 0 {
		c.warnOf("Unequal budgets, in steps a job", c.unevenTasks(), "--at-steps N scores all at one budget.")
	}
}

func (c *Comparison) warnOfSeeds() {
	const enough = 10
	fewest, most := math.MaxInt, 0
	for _, t := range c.Shared {
		for _, cell := range t.Cells {
			fewest, most = min(fewest, len(cell.Runs)), max(most, len(cell.Runs))
		}
	}
	c.warnOf(fmt.Sprintf("Unequal seeds, where others have %d", most), c.cases(func(_ *Task, cell *Cell) string {
		return when(len(cell.Runs) < most, "%d", len(cell.Runs))
	}), "In the IQM, an environment weighs as much as it has seeds.")
	if fewest == 1 {
		c.warn("A label with one seed on an environment gets no intervals; run more seeds.")
	} else if fewest < enough {
		c.warn("With %d seeds, bootstrap intervals are too narrow; %d or more serve better.", fewest, enough)
	}
}

// unevenTasks goes by the steps that were taken, and by the lengths that were asked for.
func (c *Comparison) unevenTasks() (uneven []string) {
	const fewLabels = 5
	for _, t := range c.Tasks {
		var steps []float64
		var each []string
		lengths := map[string]bool{}
		for _, label := range c.Labels {
			if cell := t.Cells[label]; cell != nil && !math.IsNaN(cell.Steps) {
				steps, each = append(steps, cell.Steps), append(each, fmt.Sprintf("%s %.0f", label, cell.Steps))
				episodes, _ := cell.Config.Params.Get("episodes")
				total, _ := cell.Config.Params.Get("total_steps")
				lengths[episodes.Canonical()+" "+total.Canonical()] = true
			}
		}
		if len(lengths) > 1 || len(steps) > 0 && rank.Uneven(slices.Min(steps), slices.Max(steps)) {
			if len(each) > fewLabels {
				each = []string{"from " + each[floats.MinIdx(steps)] + " to " + each[floats.MaxIdx(steps)]}
			}
			uneven = append(uneven, fmt.Sprintf("on %s, %s", t.Name, strings.Join(each, ", ")))
		}
	}
	return uneven
}
