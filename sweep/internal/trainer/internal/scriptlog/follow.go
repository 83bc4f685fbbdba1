package scriptlog

import "os"

// Follower reads logs as they grow, to tell how far a running script has come.
// What is wrong with them is left for [Source.Read] to find.
type Follower struct {
	source Source
	files  map[string]*followed
}

type followed struct {
	cursor
	size       int64
	seen, told int // returns, since the file was last opened and in all

	lengths, lastStep float64
}

// Follow starts from the logs' first episodes.
func (s Source) Follow() *Follower { return &Follower{source: s, files: map[string]*followed{}} }

// Poll tells the return of each episode that is new, and gives the steps of all so far.
func (f *Follower) Poll(ended func(episodeReturn float64)) (steps int) {
	var lengths, lastStep float64
	var logs []*file
	for _, path := range f.source.Files() {
		logs = append(logs, &file{path: path})
	}
	says := f.source.distinguishingWords(logs)
	for _, log := range logs {
		if says(log, evaluationWord) {
			continue
		}
		if f.files[log.path] == nil {
			f.files[log.path] = &followed{}
		}
		growing := f.files[log.path]
		growing.poll(f.source, log.path, ended)
		lengths, lastStep = lengths+growing.lengths, max(lastStep, growing.lastStep)
	}
	if lengths > 0 && lengths < 1<<53 {
		return int(lengths)
	}
	return int(lastStep)
}

func (f *followed) poll(s Source, path string, ended func(float64)) {
	info, err := os.Stat(path)
	if err != nil || info.Size() == f.size {
		return
	}
	if f.parser == nil || info.Size() < f.size {
		*f = followed{cursor: s.open(path), told: f.told}
	}
	names, reward, length := f.names(), s.returnName(), s.stepsName()
	err = f.drain(false, func(x scalar) {
		switch name := names.all[x.name]; {
		case name == reward:
			if f.seen++; f.seen > f.told {
				f.told++
				ended(x.value)
			}
			if formats[s.Format].stepped && s.TotalSteps == "" {
				f.lastStep = float64(x.row)
			}
		case name == length && s.TotalSteps != "":
			f.lastStep = x.value
		case name == length && finite(x.value):
			f.lengths += x.value
		}
	})
	if f.size = info.Size(); err != nil {
		f.parser = nil // the file may have been written anew, as one is that gains a column
	}
}
