package cli

import (
	"context"
	"encoding/json"

	"rlsweep/cmd/sweep/internal/about"
	"rlsweep/cmd/sweep/internal/watch"
)

type watchCmd struct {
	target
	Once bool `help:"Show one frame, and end."`
}

func (c *watchCmd) Run(ctx context.Context, a *app) error {
	status, err := c.counter(a)
	if err != nil {
		return err
	}
	return refusalIsBadInput(watch.Run(ctx, watch.Options{Status: status, Catalog: a.catalog, Out: a.stdout, Once: c.Once}))
}

type logsCmd struct {
	folderArg
	Job string `arg:"" help:"A job's id, or a config's for all its jobs; the start of one will do."`
}

func (c *logsCmd) Run(a *app) error {
	return blameRequest(about.Logs(a.stdout, a.stderr, c.Dir, c.Job))
}

type aboutCmd struct {
	folderArg
	JSON bool `help:"Print one JSON object."`
}

func (c *aboutCmd) Run(ctx context.Context, a *app) error {
	summary, err := about.Read(ctx, c.Dir)
	switch {
	case err != nil:
		return blameRequest(err)
	case c.JSON:
		return json.NewEncoder(a.stdout).Encode(summary)
	}
	return summary.Print(a.stdout)
}
