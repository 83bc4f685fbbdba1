package cli

import "rlsweep/sweep"

type restoreCmd struct {
	folderArg
	To string `required:"" placeholder:"FOLDER" help:"The new folder to write them into."`
}

func (c *restoreCmd) Run(a *app) error {
	return blameRequest(sweep.Restore(c.open(a), c.To, a.stdout))
}
