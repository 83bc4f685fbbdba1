package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"rlsweep/sweep"
)

type statusCmd struct {
	Target string `arg:"" name:"grid|dir" help:"A grid file, or a run folder."`
	gridFlags
	Verify bool `help:"Read every file, and name those that are damaged or foreign; delete nothing."`
	JSON   bool `help:"Print one JSON object."`
}

func (c *statusCmd) Run(ctx context.Context, a *app) error {
	status, err := c.status(ctx, a)
	if err == nil && c.Verify {
		err = status.Verify(ctx)
	}
	if err != nil {
		return refusalIsBadInput(err)
	}
	if !c.JSON {
		status.Print(a.stdout)
	} else if err := json.NewEncoder(a.stdout).Encode(status); err != nil {
		return err
	}
	if len(status.Faults) > 0 {
		return errors.New("the run folder has damaged or foreign files; none was deleted")
	}
	return nil
}

func (c *statusCmd) status(ctx context.Context, a *app) (*sweep.Status, error) {
	if info, err := os.Stat(c.Target); err == nil && info.IsDir() {
		if c.Out != "" || c.Set != nil {
			return nil, badInput{errors.New("--out and --set go with a grid file, not with a run folder")}
		}
		return sweep.FolderStatus(ctx, c.Target)
	}
	plan, err := gridArgs{c.Target, c.gridFlags}.load(a)
	if err != nil {
		return nil, err
	}
	return plan.Status(ctx)
}
