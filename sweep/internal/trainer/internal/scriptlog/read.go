package scriptlog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rlsweep/rl"
)

// log is all that one file holds.
type log struct {
	path    string
	names   []string
	scalars queue
	returns int
}

// Read returns the episodes and evaluations of a script that has ended, and tells of what it had to guess.
func (s Source) Read(note func(string)) (result rl.Result, err error) {
	if result.Evaluations, err = s.readEvaluations(note); err != nil {
		return rl.Result{}, err
	}
	logs, err := s.readLogs()
	if err != nil {
		return rl.Result{}, err
	}
	logs = s.withoutEvaluation(logs, result.Evaluations, note)
	if !slices.ContainsFunc(logs, func(l *log) bool { return l.returns > 0 }) {
		if has(logs, s.returnName()) {
			return rl.Result{}, s.fault(logs, "has no episode")
		}
		return rl.Result{}, s.fault(logs, fmt.Sprintf("has no %s; name the return with read.return", s.returnName()))
	}
	a := s.assemble(logs)
	name, running := s.stepsName(), s.TotalSteps != ""
	if !has(logs, name) {
		if s.Format != TensorBoard || s.Steps+s.TotalSteps != "" {
			return rl.Result{}, s.fault(logs, fmt.Sprintf("has no %s; name an episode's length with read.steps, or a running count with read.total_steps", name))
		}
		note(fmt.Sprintf("takes episodes' lengths from the steps of their events, as there is no %s; if those count something else, set read.steps", name))
		name, running = "its event's step", true
		for i := range a.ends {
			a.ends[i].length = float64(a.ends[i].step)
		}
	}
	if err := a.finish(name, running); err != nil {
		return rl.Result{}, s.fault(logs, err.Error())
	}
	if !running && alwaysLonger(a.episodes) {
		note(fmt.Sprintf("has each episode longer than the one before; if %s counts all steps so far, name it with read.total_steps", name))
	}
	result.Episodes = a.episodes
	placeEvaluations(result)
	return result, nil
}

func (s Source) readLogs() (logs []*log, err error) {
	paths := s.Files()
	if len(paths) == 0 {
		return nil, s.missing()
	}
	for i, path := range paths {
		l, p := &log{path: path}, formats[s.Format].newParser(s)
		names, wanted := p.names(), s.returnName()
		_, err := parseFrom(path, 0, p, true, func(x scalar) {
			x.file = int32(i)
			if l.scalars.push(x); names.all[x.name] == wanted {
				l.returns++
			}
		})
		l.names = names.all
		if otherTable := s.Format == CSV && len(paths) > 1 && !slices.Contains(l.names, wanted); err != nil && !otherTable {
			return nil, s.fault([]*log{l}, err.Error())
		}
		logs = append(logs, l)
	}
	return logs, nil
}

// assemble merges the files by time, each in its own order, and uses their scalars up.
func (s Source) assemble(logs []*log) *assembly {
	total := 0
	for _, l := range logs {
		total += l.returns
	}
	a := &assembly{episodes: make([]rl.Episode, 0, total), ends: make([]end, 0, total)}
	reward, length, begun := s.returnName(), s.stepsName(), map[*log]bool{}
	for {
		var first *log
		for _, l := range logs {
			if len(l.scalars) > 0 && (first == nil || l.scalars.first().time < first.scalars.first().time) {
				first = l
			}
		}
		if first == nil {
			return a
		}
		x := first.scalars.pop()
		switch name := first.names[x.name]; name {
		case began:
			if a.clock == 0 || s.Resumed && len(a.episodes) > 0 {
				a.clock = x.time
			}
		case purged:
			a.purge(x.step)
		case reward:
			if s.Resumed && s.Format == TensorBoard && !begun[first] {
				begun[first] = true
				a.purge(x.step)
			}
			a.addReturn(x)
		case length:
			a.addLength(x)
		default:
			a.addOther(name, x)
		}
	}
}

func has(logs []*log, name string) bool {
	return slices.ContainsFunc(logs, func(l *log) bool { return slices.Contains(l.names, name) })
}

func alwaysLonger(episodes []rl.Episode) bool {
	const beyondChance = 10
	for i := 1; i < len(episodes); i++ {
		if episodes[i].Steps <= episodes[i-1].Steps {
			return false
		}
	}
	return len(episodes) >= beyondChance
}

// fault says what is wrong with logs, and what they do hold.
func (s Source) fault(logs []*log, problem string) error {
	var paths, names []string
	for _, l := range logs {
		paths = append(paths, l.path)
		for _, name := range l.names {
			if name != began && name != purged {
				names = append(names, fmt.Sprintf("%.80q", name))
			}
		}
	}
	slices.Sort(names)
	return fmt.Errorf("wrote %s, which %s; the %s found: %s", list(paths, 3), problem, formats[s.Format].names, list(slices.Compact(names), 40))
}

func (s Source) missing() error {
	var found []string
	for _, path := range find(s.Dir, "*") {
		found = append(found, s.relative(path))
	}
	wanted := cmp.Or(s.Path, formats[s.Format].files+" under "+s.Dir)
	return fmt.Errorf("wrote no %s; have it log to {job_dir}, or set read.path; the files in the job's folder: %s", wanted, list(found, 10))
}

func list(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", list(items[:most], most), len(items)-most)
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}
