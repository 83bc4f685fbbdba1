package cli

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"rlsweep/results"
	"rlsweep/results/pack"
	"rlsweep/results/rank"
	"rlsweep/results/words"
)

type packCmd struct {
	Dirs  []string `arg:"" name:"dir" help:"The run folders. They are not changed."`
	To    string   `required:"" placeholder:"NEW" help:"The folder to make."`
	Where []string `sep:"none" placeholder:"KEY=VALUE" help:"Keep only the jobs that have this value. Repeat it for several keys, or several values of one."`
	Drop  []string `sep:"none" placeholder:"KEY=VALUE" help:"Leave out the jobs that have this value. Repeat it to leave out more."`
}

func (c *packCmd) Run(ctx context.Context, a *app) error {
	// Arrow makes much garbage. A fixed limit on the heap would have the collector go through
	// a large folder's listing ever more often, so that each job cost more than the last.
	debug.SetGCPercent(200)
	s, err := pack.Into(ctx, results.Open(c.To, a.version), pack.Options{Sources: c.Dirs, Where: c.Where, Drop: c.Drop})
	if err != nil {
		return blameRequest(err)
	}
	fmt.Fprintf(a.stdout, "Packed %s into %s\n", words.Counted(s.Finished, "finished job"), c.To)
	for _, note := range []struct {
		count        int
		noun, format string
	}{
		{s.Diverged, "diverged job", "Also packed: %s"},
		{s.Unfinished, "unfinished job", "Also packed: the failures and checkpoints of %s"},
		{s.Shared, "job", "In several sources, and packed once: %s"},
		{s.LeftOut, "job", "Left out: %s"},
		{s.Unstarted, "planned config", "Left out: %s with no result to judge by"},
		{s.JobDirs, "folder", "Not copied: %s of your trainer's own files, under jobs/"},
		{s.Snapshots, "snapshot", "Not copied: %s, so in the new folder unfinished and longer jobs train from the start"},
	} {
		if note.count > 0 {
			fmt.Fprintf(a.stdout, note.format+"\n", words.Counted(note.count, note.noun))
		}
	}
	if len(s.Code) > 0 {
		fmt.Fprintf(a.stdout, "It holds these grids and files of code, which sweep restore writes out:\n  %s\n", rank.Printable(strings.Join(s.Code, ", ")))
	}
	return nil
}
