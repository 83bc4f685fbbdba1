package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"rlsweep/results/rank"
	"rlsweep/sweep"
)

type bestCmd struct {
	folderArg
	scoringFlags
	Top  uint `placeholder:"N" default:"20" help:"Show the first N configs of each table, or all if 0 (default: 20)."`
	JSON bool `xor:"form" help:"Print every config, with each seed's score, as JSON."`
	Grid bool `xor:"form" help:"Print a grid file that runs the winner on fresh seeds."`
}

func (c *bestCmd) Run(ctx context.Context, a *app) error {
	folder := c.open(a)
	ranking, err := rank.Read(ctx, c.query(a), folder)
	switch {
	case err != nil:
		return blameRequest(err)
	case c.JSON:
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(ranking)
	case c.Grid:
		a.warn(ranking.Warnings())
		return blameRequest(sweep.WriteBestGrid(a.stdout, a.stderr, a.catalog, folder, ranking))
	}
	if _, err := io.WriteString(a.stdout, ranking.Text(int(c.Top))); err != nil {
		return err
	}
	if advice := sweep.RaceAdvice(folder, ranking); advice != "" {
		fmt.Fprintln(a.stdout, advice)
	}
	fmt.Fprintln(a.stderr, "Being picked flatters the leader's score. Report one on fresh seeds: a search's confirmed score, or that of the grid which --grid prints.")
	return nil
}
