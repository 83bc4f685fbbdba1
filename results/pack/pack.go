// Package pack merges, filters and compacts run folders into a new one.
//
// [Into] lists each source once, and then goes through the jobs by rising id. Several
// goroutines gather what the sources hold of a job, judge it by --where and --drop (choice.go),
// and check that the sources agree on it. One goroutine adds the jobs to packs, in order, and
// holds only one pack's worth in memory. Plans and decisions follow. The short rungs of halving
// are folders within the folder, and are packed in the same way. The new folder has a hidden
// name until it is whole.
package pack

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"rlsweep/results"
)

// Options say what goes into a packed folder.
type Options struct {
	Sources     []string // where they may differ, as in labels and timings, the later one counts
	Where, Drop []string // KEY=VALUE
}

// Summary counts what was packed, with halving's short runs, and what was not.
type Summary struct {
	Finished, Diverged, Unfinished int
	Shared                         int      // jobs that had ended in several sources
	LeftOut                        int      // by the conditions
	Unstarted                      int      // planned configs that were left out for want of anything to judge them by
	Code                           []string // the paths of the grids and code that were copied
	JobDirs, Snapshots             int      // which stay behind
}

// Into makes the folder dest, whole or not at all. It never changes the sources.
func Into(ctx context.Context, dest *results.Folder, o Options) (Summary, error) {
	choice, err := newChoice(o)
	if err != nil {
		return Summary{}, err
	}
	p := &packing{choice: choice}
	stages, err := p.openStages(o.Sources)
	if err != nil {
		return Summary{}, err
	}
	if err := results.CheckNew(dest, stages[""]); err != nil {
		return Summary{}, err
	}
	err = results.Make(dest, func(draft *results.Folder) error {
		// The top folder is last, since it has the logs of the rungs' jobs.
		for _, stage := range slices.Backward(slices.Sorted(maps.Keys(stages))) {
			if err := p.packStage(ctx, stages[stage], draft.Within(stage), dest.Within(stage).Dir()); err != nil {
				return err
			}
		}
		return p.checkOutcome()
	})
	return p.Summary, err
}

type packing struct {
	Summary
	choice *choice
}

// openStages lists the sources under "", and their short rungs under those rungs' paths.
func (p *packing) openStages(dirs []string) (map[string][]*results.Source, error) {
	stages := map[string][]*results.Source{}
	for _, dir := range dirs {
		top := results.Open(dir, "")
		add := func(stage string, folder *results.Folder) error {
			source, err := results.NewSource(folder)
			if err != nil {
				return err
			}
			jobDirs, snapshots := source.Unpacked()
			stages[stage], p.JobDirs, p.Snapshots = append(stages[stage], source), p.JobDirs+jobDirs, p.Snapshots+snapshots
			return nil
		}
		if err := add("", top); err != nil {
			return nil, err
		}
		rungs, err := top.Rungs()
		for i := 0; i < len(rungs) && err == nil; i++ {
			rung := results.Open(rungs[i], "")
			err = add(rung.Stage(), rung)
		}
		if err != nil {
			return nil, err
		}
	}
	return stages, nil
}

func (p *packing) packStage(ctx context.Context, sources []*results.Source, draft *results.Folder, dest string) error {
	if err := p.choice.begin(sources); err != nil {
		return err
	}
	holders := map[string][]*results.Source{}
	for _, source := range sources {
		for _, id := range source.Jobs() {
			if !slices.Contains(holders[id], source) {
				holders[id] = append(holders[id], source)
			}
		}
	}
	packer, err := results.NewPacker(draft)
	if err != nil {
		return err
	}
	defer packer.Abandon()
	read := func(id string) (gathered, error) { return p.gather(id, holders[id]) }
	err = results.InOrder(ctx, slices.Sorted(maps.Keys(holders)), read, func(g gathered) error {
		if p.count(g); !g.wanted {
			return nil
		}
		return packer.Add(g.Bundle)
	})
	// Two codes are the likeliest cause of rows that disagree, so that is said first.
	if draft.Stage() == "" && ctx.Err() == nil {
		err = cmp.Or(results.CheckOneCode(sources, p.choice.wantsLog), err)
	}
	if err == nil {
		err = cmp.Or(packer.AddPlans(sources, dest, p.choice.wantsPlanned), packer.AddDecisions(sources))
	}
	if err == nil && draft.Stage() == "" {
		p.Code, err = packer.AddCode(sources, p.choice.wantsLog)
	}
	if err != nil {
		return err
	}
	p.Unstarted += p.choice.unjudged()
	return packer.Close()
}

// gathered is what all sources have of a job.
type gathered struct {
	*results.Bundle
	wanted bool
	ended  int // in so many sources
}

func (p *packing) gather(jobID string, holders []*results.Source) (g gathered, err error) {
	var judged bool
	for _, source := range slices.Backward(holders) {
		b, err := source.Bundle(jobID)
		if err != nil {
			return g, err
		}
		// A job that is left out is not compared, so that this gets round a disagreement.
		if b.Job != nil && !judged {
			if judged = true; !p.choice.wants(*b.Job) {
				return gathered{Bundle: b}, nil
			}
		}
		if b.Finished() || b.Diverged() {
			g.ended++
		}
		if g.Bundle == nil {
			g.Bundle = b
		} else if err := g.Merge(b); err != nil {
			return g, err
		}
	}
	g.wanted = judged || p.choice.wantsLog(jobID)
	return g, g.Load()
}

func (p *packing) count(g gathered) {
	switch {
	case g.Job == nil:
	case !g.wanted:
		p.LeftOut++
	case g.Finished():
		p.Finished++
	case g.Diverged():
		p.Diverged++
	default:
		p.Unfinished++
	}
	if g.ended > 1 {
		p.Shared++
	}
}

func (p *packing) checkOutcome() error {
	kept := p.Finished + p.Diverged
	if kept+p.LeftOut == 0 {
		return results.BadRequest("no job has finished in these folders yet, so there is nothing to pack")
	}
	if err := p.choice.unmet(); err != nil || kept > 0 {
		return err
	}
	return results.BadRequest("--where and --drop leave no finished job")
}
