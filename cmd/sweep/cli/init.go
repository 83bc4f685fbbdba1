package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"rlsweep/sweep/grid/wandb"
)

//go:embed starter.yaml
var starterGrid []byte

type initCmd struct {
	File string `arg:"" default:"grid.yaml" help:"Where to write it (default: grid.yaml)."`
	From string `placeholder:"FILE" help:"A W&B sweep file to make the grid of."`
}

func (c *initCmd) Run(a *app) error {
	grid, notes, err := c.grid()
	if err != nil {
		return badInput{err}
	}
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return badInput{fmt.Errorf("%s exists, and is left as it is; give another name, like: sweep init second.yaml", c.File)}
	} else if err != nil {
		return badInput{err}
	}
	_, err = file.Write(grid)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.File))
	}
	fmt.Fprintf(a.stdout, "Wrote %s. Edit it, then give it to sweep plan to see its jobs, and to sweep run or sweep submit.\n", c.File)
	if len(notes) > 0 {
		fmt.Fprintf(a.stdout, "Not carried over:\n  %s\n", strings.Join(notes, "\n  "))
	}
	return nil
}

func (c *initCmd) grid() (grid []byte, notes []string, err error) {
	if c.From == "" {
		return starterGrid, nil, nil
	}
	file, err := os.Open(c.From)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(file, wandb.MaxBytes+1))
	if err != nil {
		return nil, nil, err
	}
	converted, notes, err := wandb.Convert(text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s %w", c.From, err)
	}
	return []byte(converted), notes, nil
}
