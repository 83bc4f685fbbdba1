package compare

import (
	"fmt"
	"slices"

	"rlsweep/results/rank"
)

// contrast compares each cell with the baseline that was asked for, or that its config is an ablation of.
func (c *Comparison) contrast() error {
	asked := len(c.Ranking.Baseline) > 0
	var without []string
	for _, t := range c.Tasks {
		cells := t.cellsOf(c.Labels)
		baseline, err := c.findBaseline(t, cells)
		if err != nil {
			return err
		} else if asked && baseline == nil {
			without = append(without, t.Name)
		}
		var contrasts []*rank.Contrast
		for _, cell := range cells {
			reference := baseline
			if base := cell.Config.Base; !asked && base != nil {
				reference, c.Ablated = t.cellOf(base, cells), true
			}
			var runs []rank.Run
			if reference != nil && reference != cell {
				runs, reference.Baseline, c.Baselined = reference.Runs, true, true
			}
			cell.Contrast = rank.Contrasted(cell.Runs, runs)
			contrasts = append(contrasts, &cell.Contrast)
		}
		rank.AllowForMany(contrasts, 0)
	}
	if len(without) == len(c.Tasks) {
		return c.Ranking.NoBaseline()
	}
	c.warnOf("No config is the baseline", without, "")
	return nil
}

// findBaseline looks among the configs that stand for a label, and then among all.
func (c *Comparison) findBaseline(t *Task, cells []*Cell) (*Cell, error) {
	var configs []*rank.Config
	var labels []string
	for _, cell := range cells {
		configs, labels = append(configs, cell.Config), append(labels, cell.Label)
	}
	found, err := c.Ranking.FindBaseline(t.Name, configs, labels)
	if found == nil && err == nil {
		found, err = c.Ranking.FindBaseline(t.Name, t.configs(), nil)
	}
	if found == nil {
		return nil, err
	}
	return t.cellOf(found, cells), nil
}

// cellOf returns the cell that shows a config, or else one of all its runs.
func (t *Task) cellOf(c *rank.Config, cells []*Cell) *Cell {
	if i := slices.IndexFunc(cells, func(cell *Cell) bool { return cell.Config == c }); i >= 0 {
		return cells[i]
	}
	return &Cell{Config: c, Runs: c.WithFreshSeeds().Runs}
}

// cellsOf leaves out the labels that the task lacks.
func (t *Task) cellsOf(labels []string) (cells []*Cell) {
	for _, label := range labels {
		if cell := t.Cells[label]; cell != nil {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Change is the cell's difference from its baseline, with its 95% interval.
func (c *Cell) Change() Estimate {
	return Estimate{c.Difference, c.Difference - c.DifferenceMargin, c.Difference + c.DifferenceMargin}
}

func (c *Comparison) differenceTable() Table {
	t := Table{"Against the baseline: the mean difference over shared seeds, with a 95% t interval; p allows for the number of labels",
		[][]string{{"environment", "label", "difference", "p", "seeds"}}}
	for _, task := range c.Tasks {
		for _, cell := range task.cellsOf(c.Labels) {
			if cell.SharedSeeds > 0 {
				t.Rows = append(t.Rows, []string{task.Name, cell.Label, cell.Change().text(task.format()), cell.PText(), fmt.Sprint(cell.SharedSeeds)})
			}
		}
	}
	return t
}
