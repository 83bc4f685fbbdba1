package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"rlsweep/results/report"
)

type reportCmd struct {
	folderArg
	scoringFlags
	To string `placeholder:"FILE" help:"Where to write the page (default: DIR/report.html)."`
	rangeFlags
	figureFlags
}

type rangeFlags struct {
	Range []string `placeholder:"ENV=LOW:HIGH" sep:"none" help:"The scores on ENV that count as 0 and 1; may be repeated. Built-in environments have their own."`
}

type figureFlags struct {
	Figures string   `placeholder:"FOLDER" help:"Also write each figure there as a file."`
	Format  []string `enum:"svg,png,pdf" placeholder:"svg" help:"The figures' formats: any of svg, png, pdf."`
}

func (f figureFlags) formats() ([]string, error) {
	switch {
	case len(f.Format) == 0:
		return []string{"svg"}, nil
	case f.Figures == "":
		return nil, badInput{errors.New("--format is for figure files; add --figures FOLDER")}
	}
	return f.Format, nil
}

func (c *reportCmd) Run(ctx context.Context, a *app) error {
	formats, err := c.formats()
	if err != nil {
		return err
	}
	o := report.Options{Query: c.query(a), To: cmp.Or(c.To, filepath.Join(c.Dir, "report.html")), Figures: c.Figures, Formats: formats, Ranges: c.Range}
	if err := report.Write(ctx, c.open(a), o); err != nil {
		return blameRequest(err)
	}
	fmt.Fprintln(a.stdout, "Wrote", o.To)
	if o.Figures != "" {
		fmt.Fprintln(a.stdout, "Wrote the figures into", o.Figures)
	}
	return nil
}
