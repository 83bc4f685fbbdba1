package child

import (
	"errors"
	"os"
	"rlsweep/sweep/internal/machine"
	"time"
)

// patience is what is left of a time limit. It runs out in short spells, none of
// which counts for more than its length, so that time spent suspended (by
// Ctrl-Z, SIGSTOP or Slurm) is not held against the program.
type patience struct {
	limit, left time.Duration // a limit of 0 never runs out
	keeper      *keeper
}

func (k *keeper) patience(limit time.Duration) patience {
	return patience{limit: limit, left: limit, keeper: k}
}

// wait calls try with one deadline after another, for as long as it gives
// [os.ErrDeadlineExceeded] and there is time left.
func (p *patience) wait(try func(deadline time.Time) error) error {
	if p.limit == 0 {
		return try(time.Time{})
	}
	spell := min(max(p.limit/20, time.Millisecond), time.Second)
	for {
		if p.keeper.renewed.Swap(false) {
			p.left = p.limit
		} else if p.left <= 0 {
			return os.ErrDeadlineExceeded
		}
		began := time.Now()
		if err := try(began.Add(spell)); !errors.Is(err, os.ErrDeadlineExceeded) {
			p.left -= min(spell, time.Since(began))
			return err
		}
		// Slurm may stop the program and its keeper seconds before this process.
		if !machine.Suspended(p.keeper.pid) && !p.keeper.saving.Load() {
			p.left -= spell
		}
	}
}

// patientPipe reads or writes a pipe until its patience runs out.
type patientPipe struct {
	pipe *os.File
	patience
}

func (p *patientPipe) Read(data []byte) (n int, err error) {
	err = p.wait(func(deadline time.Time) (err error) {
		if err = p.pipe.SetReadDeadline(deadline); err == nil {
			n, err = p.pipe.Read(data)
		}
		return err
	})
	return n, err
}

func (p *patientPipe) Write(data []byte) (n int, err error) {
	err = p.wait(func(deadline time.Time) error {
		if err := p.pipe.SetWriteDeadline(deadline); err != nil {
			return err
		}
		more, err := p.pipe.Write(data[n:])
		n += more
		return err
	})
	return n, err
}
