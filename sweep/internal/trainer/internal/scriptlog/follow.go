package scriptlog

import "os"

// Follower reads logs as they grow, to tell how far a running script has come.
// What is wrong with them is left for [Source.Read] to find.
type Follower struct {
	source Source
	files  map[string]*followed
}

type followed struct {
	parser
	size, offset int64
	seen, told   int // returns, since the parser was made and in all

	lengths, lastStep float64
}

// Follow starts from the logs' first episodes.
func (s Source) Follow() *Follower { return &Follower{source: s, files: map[string]*followed{}} }

// Poll tells the return of each episode that is new, and gives the steps of all so far.
func (f *Follower) Poll(ended func(episodeReturn float64)) (steps int) {
	var lengths, lastStep float64
	paths := f.source.Files()
	for _, path := range paths {
		if f.source.namedForEvaluation(path, paths) {
			continue
		}
		if f.files[path] == nil {
			f.files[path] = &followed{}
		}
		file := f.files[path]
		file.poll(f.source, path, ended)
		lengths, lastStep = lengths+file.lengths, max(lastStep, file.lastStep)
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
		*f = followed{parser: formats[s.Format].newParser(s), told: f.told}
	}
	names, reward, length := f.names(), s.returnName(), s.stepsName()
	taken, err := parseFrom(path, f.offset, f.parser, false, func(x scalar) {
		switch name := names.all[x.name]; {
		case name == reward:
			if f.seen++; f.seen > f.told {
				f.told++
				ended(x.value)
			}
			if s.Format == TensorBoard {
				f.lastStep = float64(x.step)
			}
		case name == length && s.TotalSteps != "":
			f.lengths = x.value
		case name == length:
			f.lengths += x.value
		}
	})
	if f.size, f.offset = info.Size(), f.offset+taken; err != nil {
		f.parser = nil // the file may have been written anew, as one is that gains a column
	}
}
