package cli

import (
	"rlsweep/sweep"
)

// gridArgs name a grid and its run folder.
type gridArgs struct {
	Grid string `arg:"" help:"The grid file."`
	gridFlags
}

type gridFlags struct {
	Out  string   `placeholder:"DIR" help:"The run folder (default: runs/<name>)."`
	Set  []string `placeholder:"KEY=VALUE" sep:"none" help:"Override a key of the grid; may be repeated."`
	Code string   `placeholder:"new|same" help:"After an edit of your code: run its jobs afresh, or keep them since it changes no result."`
}

func (g gridArgs) load(a *app) (*sweep.Plan, error) {
	plan, err := sweep.Load(g.Grid, a.catalog, sweep.LoadOptions{Dir: g.Out, Set: g.Set, Code: g.Code})
	if err != nil {
		return nil, badInput{err}
	}
	a.warn(plan.Warnings())
	return plan, nil
}
