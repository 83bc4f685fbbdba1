package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"rlsweep/results"
)

type reportCmd struct {
	folderArg
	scoringFlags
	To      string   `placeholder:"FILE" help:"Where to write the page (default: DIR/report.html)."`
	Figures string   `placeholder:"FOLDER" help:"Also write each figure there as a file."`
	Format  []string `enum:"svg,png,pdf" placeholder:"svg" help:"The figures' formats: any of svg, png, pdf."`
}

func (c *reportCmd) Run(ctx context.Context, a *app) error {
	o := results.ReportOptions{Scoring: c.scoring(), To: cmp.Or(c.To, filepath.Join(c.Dir, "report.html")), Figures: c.Figures, Formats: c.Format}
	if len(o.Formats) == 0 {
		o.Formats = []string{"svg"}
	} else if o.Figures == "" {
		return badInput{errors.New("--format is for figure files; add --figures FOLDER")}
	}
	if err := c.open(a).Report(ctx, o); err != nil {
		return blameRequest(err)
	}
	fmt.Fprintln(a.stdout, "Wrote", o.To)
	if o.Figures != "" {
		fmt.Fprintln(a.stdout, "Wrote the figures into", o.Figures)
	}
	return nil
}
