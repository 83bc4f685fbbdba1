package cli

type listCmd struct {
	Name string `arg:"" optional:"" help:"An agent or environment."`
}

func (c *listCmd) Run(a *app) error {
	if err := a.catalog.Print(a.stdout, c.Name); err != nil {
		return badInput{err}
	}
	return nil
}
