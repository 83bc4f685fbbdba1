package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

//go:embed starter.yaml
var starterGrid []byte

type initCmd struct {
	File string `arg:"" default:"grid.yaml" help:"Where to write it (default: grid.yaml)."`
}

func (c *initCmd) Run(a *app) error {
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return badInput{fmt.Errorf("%s exists, and is left as it is; give another name, like: sweep init second.yaml", c.File)}
	} else if err != nil {
		return badInput{err}
	}
	_, err = file.Write(starterGrid)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.File))
	}
	fmt.Fprintf(a.stdout, "Wrote %s. Edit it, then give it to sweep plan to see its jobs, and to sweep run or sweep submit.\n", c.File)
	return nil
}
