package cli

type planCmd struct {
	gridArgs
	JSON bool `help:"Print one JSON object for each job, one to a line."`
}

func (c *planCmd) Run(a *app) error {
	plan, err := c.load(a)
	if err != nil {
		return err
	}
	if c.JSON {
		return plan.PrintJobs(a.stdout)
	}
	return plan.Print(a.stdout)
}
