// Package schedule gives a sweep's next stage of jobs from the results so far. Running,
// submitting, counting and previewing all go by it, whichever kind of sweep it is.
package schedule

import (
	"errors"
	"fmt"
	"iter"
	"slices"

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

	// Binding says that the jobs are going to run, so a search must store its decisions.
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

// Schedule is a sweep's stages, each of which may depend on the results of those before it.
type Schedule interface {
	// Words are what users call the method, and one of its stages: "Halving" and "rung".
	Words() (method, stage string)
	// Outlines tells what is known of every stage before any has run.
	Outlines() []Outline
	// Stages yields the stages that are decided, and at least the first. It looks at a
	// stage's results only when asked for the next, so the loop's body may run its jobs.
	Stages() iter.Seq2[Stage, error]
}

// Outline is the size of a stage.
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
		return search{s, s.Plan.Search}
	}
	if rungs := s.Plan.Rungs(); len(rungs) > 1 {
		return halving{s, rungs}
	}
	return plain{s}
}

// Name calls a stage by its number, as in "rung 2".
func Name(s Schedule, index int) string {
	_, stage := s.Words()
	return fmt.Sprintf("%s %d", stage, index+1)
}

// Current returns the first stage that is unfinished, or else the last. If its
// results cannot be read, it comes with the error.
func Current(s Schedule) (current Stage, err error) {
	for stage, err := range s.Stages() {
		if err != nil {
			return current, err
		}
		current = stage
	}
	return current, nil
}

// At returns one stage, if it is decided.
func At(s Schedule, index int) (Stage, error) {
	for stage, err := range s.Stages() {
		if err != nil || stage.Index == index {
			return stage, err
		}
	}
	_, stage := s.Words()
	return Stage{}, errors.New("an earlier " + stage + " is unfinished")
}
