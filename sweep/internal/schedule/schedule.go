// Package schedule gives a sweep's next stage of jobs from the results so far. Running,
// submitting, counting and previewing all go by it, whichever kind of sweep it is.
//
// A stage is jobs that can all run at once. A plain grid has one, halving has one for each
// rung, a search for each batch, and a race for each round. Between two stages lies a decision, which is made
// once all the jobs before it have ended, and stored in the run folder. No other state is
// kept: each process starts at the first stage and follows the stored decisions, so workers,
// shards and interruptions cannot change the way that a sweep takes.
//
// [Schedule.Stages] is the one loop over stages. A kind of sweep is a [course]: it says which
// jobs a stage has, and decides on the next. To add one, write a course, and return it from
// [Sweep.Schedule]. One that only drops configs can leave the scoring and storing to [bench.sift].
package schedule

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"rlsweep/results"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/plan"
)

// Sweep is a plan, and where it runs.
type Sweep struct {
	Plan    *plan.Plan
	Catalog plan.Catalog
	Dir     string   // the run folder
	Grid    string   // the grid file, as the user named it
	Flags   []string // what else the user gave to say which sweep is meant

	// Binding says that the jobs are going to run, so decisions must be stored.
	Binding bool
	Version string // of the program, which those record
}

// Bound returns the sweep as those see it who run its jobs.
func (s Sweep) Bound(version string) Sweep {
	s.Binding, s.Version = true, version
	return s
}

// Command is the line that a user types to apply a command to this same sweep.
func (s Sweep) Command(name string) string {
	return slurm.ShellLine(slices.Concat([]string{"sweep", name, s.Grid}, s.Flags)...)
}

// Identity is the same for two sweeps that ask for the same stages, and the same files of them.
func (s Sweep) Identity() string {
	p, hash := s.Plan, sha256.New()
	fmt.Fprintf(hash, "%v %v %v %#v\n", p.Seeds, p.Halving, p.Race, p.Scoring)
	if p.Search != nil {
		fmt.Fprintln(hash, p.Search.Trials, p.Search.Confirm)
		for _, arm := range p.Search.Arms {
			fmt.Fprintln(hash, arm.Key)
		}
	}
	for i := range p.Configs {
		fmt.Fprintln(hash, p.Configs[i].ID, p.Configs[i].Outputs)
	}
	return results.ID(hash.Sum(nil))
}

// Schedule is a sweep's stages, each of which may depend on the results of those before it.
type Schedule struct {
	Sweep
	Method, Stage string    // what users call it, and one of its stages: "Halving" and "rung"
	Outlines      []Outline // what is known of every stage before any has run

	// Steered says that the stages may be many, and that some jobs are expected to fail. Those
	// are tried again at once and then done without, and Slurm gets one stage ahead at a time.
	Steered bool

	start func() course
}

// course is a schedule, as far as its decisions have been followed.
type course interface {
	// decide returns what takes the course on to stage k, or nil if jobs before that have yet to end.
	decide(k int) (follow func(), err error)
	// stage returns the one that the course has come to.
	stage(k int) Stage
}

// Outline is the size of a stage. Of a race's, it is the most that it may be.
type Outline struct {
	Summary       string // as in "22 configs for 33 episodes"
	Jobs          int
	Seconds       float64 // of CPU time, as a guess
	Files         float64 // that it leaves
	SnapshotBytes float64 // the most that its jobs keep once they have ended
}

// Schedule returns the kind of schedule that the plan asks for.
func (s Sweep) Schedule() Schedule {
	if s.Plan.Search != nil {
		return search{s, s.Plan.Search}.schedule()
	} else if s.Plan.Race != nil {
		return s.raceSchedule()
	}
	return s.halvingSchedule()
}

// Name calls a stage by its number, as in "rung 2".
func (s Schedule) Name(index int) string { return fmt.Sprintf("%s %d", s.Stage, index+1) }

// Place is a stage's name with the number of stages, as in "rung 2 of 3". A race's verdict is no round.
func (s Schedule) Place(index int) string {
	stages := len(s.Outlines)
	if s.Plan.Race != nil {
		if stages--; index == stages {
			return "its end"
		}
	}
	return fmt.Sprintf("%s of %d", s.Name(index), stages)
}

// Stages yields the stages that are decided, and at least the first. It looks at a
// stage's results again when asked for the next, so the loop's body may run its jobs.
func (s Schedule) Stages() iter.Seq2[Stage, error] {
	return func(yield func(Stage, error) bool) {
		c := s.start()
		follow, err := c.decide(0)
		for k := 0; follow != nil && err == nil; k++ {
			follow()
			stage := c.stage(k)
			if k == len(s.Outlines)-1 {
				yield(stage, nil)
				return
			}
			// An error here comes again after the yield, unless the caller has mended it by running the jobs.
			follow, _ = c.decide(k + 1)
			stage.Judged = follow != nil
			stage.Spared = stage.Judged && s.Steered
			if !yield(stage, nil) {
				return
			}
			if follow == nil || s.Binding {
				follow, err = c.decide(k + 1)
			}
		}
		if err != nil {
			yield(Stage{}, err)
		}
	}
}

// Current returns the first stage that is unfinished, or else the last. If its
// results cannot be read, it comes with the error.
func (s Schedule) Current() (current Stage, err error) {
	for stage, err := range s.Stages() {
		if err != nil {
			return current, err
		}
		current = stage
	}
	return current, nil
}

// outline sizes the full runs of so many jobs. Which configs those are may not be
// known yet, so the plan's mean config stands for them.
func outline(p *plan.Plan, jobs int, summary string) Outline {
	o := Outline{Summary: summary, Jobs: jobs}
	weight := float64(jobs) / float64(len(p.Configs))
	for i := range p.Configs {
		c := &p.Configs[i]
		o.Seconds += weight * c.Seconds()
		o.Files += weight * float64(c.Outputs.Files(c.Episodes))
		if c.Saving.Keep {
			o.Files, o.SnapshotBytes = o.Files+weight, o.SnapshotBytes+weight*c.Saving.Bytes
		}
	}
	return o
}
