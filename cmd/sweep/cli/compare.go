package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"rlsweep/results"
	"rlsweep/results/compare"
	"rlsweep/results/rank"
	"rlsweep/results/report"
)

type compareCmd struct {
	Dirs []string `arg:"" name:"dir" help:"One or more run folders."`
	scoringFlags
	rangeFlags
	JSON  bool   `help:"Print everything, with each job's score, as JSON."`
	LaTeX string `name:"latex" placeholder:"FILE" help:"Also write a booktabs table."`
	figureFlags
	Columns int `enum:"1,2" default:"2" placeholder:"2" help:"How many columns of a paper the figures with panels span: 1 or 2."`
}

func (c *compareCmd) Run(ctx context.Context, a *app) error {
	formats, err := c.formats()
	if err != nil {
		return err
	}
	collectLess()
	var folders []*results.Folder
	for _, dir := range c.Dirs {
		folder := results.Open(dir, a.version)
		if err := c.checkDestinations(folder); err != nil {
			return blameRequest(err)
		}
		folders = append(folders, folder)
	}
	query := c.query(a)
	query.Curves, query.ToCompare = c.JSON || c.Figures != "", true
	ranked, err := rank.Read(ctx, query, folders...)
	if err != nil {
		return blameRequest(err)
	}
	comparison, err := compare.New(ctx, ranked, c.Range)
	if err != nil {
		return blameRequest(err)
	}
	if c.JSON {
		a.warn(comparison.Warnings)
		err = comparison.WriteJSON(a.stdout)
	} else {
		err = comparison.WriteText(a.stdout)
	}
	if err != nil {
		return err
	}
	return blameRequest(c.writeFiles(ctx, a.stderr, folders[0], comparison, formats))
}

func (c *compareCmd) checkDestinations(folder *results.Folder) (err error) {
	if c.Figures != "" {
		err = folder.CheckDestination(c.Figures)
	}
	if c.LaTeX != "" && err == nil {
		err = folder.CheckDestination(filepath.Dir(c.LaTeX))
	}
	return err
}

func (c *compareCmd) writeFiles(ctx context.Context, log io.Writer, folder *results.Folder, comparison *compare.Comparison, formats []string) error {
	if c.LaTeX != "" {
		if err := folder.WriteFile(c.LaTeX, comparison.WriteLaTeX); err != nil {
			return err
		}
		fmt.Fprintln(log, "Wrote", c.LaTeX)
	}
	if c.Figures == "" {
		return nil
	}
	for _, format := range formats {
		if err := report.ComparisonFigures(comparison, format, c.Columns, report.Into(ctx, folder, c.Figures)); err != nil {
			return err
		}
	}
	fmt.Fprintln(log, "Wrote the figures into", c.Figures)
	return nil
}
