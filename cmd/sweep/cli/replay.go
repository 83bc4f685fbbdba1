package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"rlsweep/sweep"
)

type replayCmd struct {
	folderArg
	Job      string `arg:"" default:"best" help:"A job's id, a config's id (for its best seed), the start of either, or \"best\" (the default)."`
	Episodes int    `placeholder:"N" default:"3" help:"How many episodes to play (default: 3)."`
	After    uint   `placeholder:"N" help:"Play the checkpoint saved after N episodes, not the latest."`
	To       string `placeholder:"FILE" help:"Where to write the GIF (default: DIR/replay-JOB.gif)."`
	Trust    bool   `help:"Run the program, or import the modules, that the job names. Without it only built-in environments and Gymnasium's own are played."`
}

func (c *replayCmd) Validate() error {
	if c.Episodes < 1 {
		return errors.New("--episodes must be 1 or more")
	}
	if c.To != "" && !strings.EqualFold(filepath.Ext(c.To), ".gif") {
		return errors.New("--to names a GIF, so end it in .gif")
	}
	return nil
}

func (c *replayCmd) Run(ctx context.Context, a *app) error {
	folder := c.open(a)
	return blameRequest(sweep.Replay(ctx, a.catalog, folder, sweep.ReplayOptions{
		Job: findBest(ctx, a, folder, c.Job), After: int(c.After), Episodes: c.Episodes, GIF: c.To, Trust: c.Trust, Out: a.stdout, Log: a.stderr,
	}))
}
