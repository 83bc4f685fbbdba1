package grid

import (
	"maps"
	"slices"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// checkSearch refuses a search whose pick could mean nothing.
func (x *expansion) checkSearch() {
	s := x.search
	if x.Search == nil {
		return
	}
	if x.halving != nil {
		x.faults.add(s.at, "search", "cannot both pick a winner and leave that to halving; remove halving, or keep only method: random or sobol, configs and seed")
		return
	}
	most := 0
	for _, a := range x.Search.Arms {
		if most = max(most, len(a.Drawn)); len(a.Drawn) == 0 {
			x.faults.add(s.at, "search", "exclude leaves no config%s that may run on every value of across; remove a rule, or a value", forArm(a.Name))
		} else if key := x.unequalTask(a); key != "" {
			x.faults.add(s.at, "search", "scores under different values of %s cannot be compared; fix it, or add across: [%[1]s] to judge each config on all, or each: [%[1]s] for a search on each", key)
		}
	}
	if most == 1 && (s.method == plan.Bayes || s.configs > 1) {
		x.faults.add(s.at, "search", "has nothing to choose; give a key that is not in each or across a list, or a range like {log: [0.1, 3]}")
	}
	if s.method == plan.Bayes && len(x.faults) == 0 {
		x.checkBudget()
	}
}

// unequalTask returns a key, if there is one, that gives an arm's configs different tasks.
func (x *expansion) unequalTask(a plan.Arm) string {
	for task, index := range a.Drawn[0] {
		first := x.catalog.Task(&x.Configs[index])
		for _, drawn := range a.Drawn[1:] {
			other := x.catalog.Task(&x.Configs[drawn[task]])
			for _, key := range slices.Concat(slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(other))) {
				if first[key] != other[key] {
					return key
				}
			}
		}
	}
	return ""
}

func (x *expansion) checkBudget() {
	const fewestTrials = 6
	s, tasks := x.Search, len(x.Search.Tasks)
	runs := func(format string, args ...any) { x.faults.add(x.search.place("runs"), "search.runs", format, args...) }
	for _, arm := range s.Arms {
		dimensions := len(arm.Dimensions)
		switch opening := (bayes.Opening(dimensions) + s.Batch - 1) / s.Batch * s.Batch; {
		case dimensions > maxDimensions:
			x.faults.add(x.search.at, "search", "bayes takes at most %d keys that vary, not %d; fix some, or use method: random", maxDimensions, dimensions)
		case s.Trials > maxTrials:
			runs("is over %d, the limit for bayes; lower it, or use method: sobol", maxTrials*tasks)
		case s.Trials < max(fewestTrials, dimensions+2):
			runs("is too small to tell anything of %s%s; give at least %d, and better %d",
				words.Counted(dimensions, "key"), forArm(arm.Name), max(fewestTrials, dimensions+2)*tasks, max(32, 10*dimensions)*tasks)
		case s.Trials < s.Batch:
			runs("is less than one batch; raise it, or lower batch")
		case s.Trials <= opening:
			x.warnings.add(x.search.place("runs"), "search.runs", "leaves the model nothing to choose, as the first %d jobs are spread evenly; raise it, or lower batch", opening*tasks)
		}
	}
}
