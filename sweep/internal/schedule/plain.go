package schedule

import (
	"iter"

	"rlsweep/sweep/internal/plan"
)

// plain runs all of a plan's jobs at once.
type plain struct{ Sweep }

func (plain) Words() (method, stage string) { return "The grid", "stage" }

func (p plain) Outlines() []Outline {
	return []Outline{outline(p.Plan, len(p.Plan.Configs))}
}

func (p plain) Stages() iter.Seq2[Stage, error] {
	return func(yield func(Stage, error) bool) { yield(Stage{Sweep: p.Sweep, Plan: p.Plan, Dir: p.Dir}, nil) }
}

// outline sizes the full runs of so many configs. Which those are may not be known
// yet, so the plan's mean config stands for them.
func outline(p *plan.Plan, configs int) Outline {
	o := Outline{Jobs: configs * len(p.Seeds)}
	weight := float64(o.Jobs) / float64(len(p.Configs))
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
