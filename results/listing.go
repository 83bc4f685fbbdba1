package results

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
)

// State is how far a job has come.
type State int

// Pending and Failed jobs are to do.
const (
	Pending  State = iota
	Done           // it has its episodes, and the side outputs asked for
	Failed         // its last attempt ended for an outside reason
	Diverged       // its numbers stopped being finite, and would again
)

// Traces are the kinds of file that a job has left.
type Traces uint8

const (
	HasEpisodes Traces = 1 << iota
	HasEvals
	HasCheckpoints
	HasFailure
	HasDivergence
	// These say that the file is a plain one, and not empty, as a copy onto a full disk leaves it.
	filledEpisodes
	filledEvals
	filledLastCheckpoint
)

// traceFiles says where each trace lies. Episodes are written last and looked
// for first, so that a job which is just ending never seems to lack its side outputs.
var traceFiles = []struct {
	dir, ext string
	trace    Traces
}{
	{episodesDir, parquetExt, HasEpisodes},
	{evalsDir, parquetExt, HasEvals},
	{checkpointsDir, "", HasCheckpoints},
	{failedDir, jsonExt, HasFailure},
	{divergedDir, jsonExt, HasDivergence},
}

// Listing is what the names and sizes of a folder's files said at one moment.
type Listing struct {
	jobs     map[string]Traces
	receipts map[string][]Outputs
	known    map[string]Outputs // see parsed
	// Damaged has "path: cause" for each folder that could not be listed, and so counts as empty.
	Damaged []string
}

func newListing() *Listing {
	return &Listing{jobs: map[string]Traces{}, receipts: map[string][]Outputs{}, known: map[string]Outputs{}}
}

// List finds out what is done. It opens no file, but for packs and those of jobs that merged folders disagree on.
func (f *Folder) List() (*Listing, error) {
	l := newListing()
	packNames := map[string][]string{}
	for _, kind := range traceFiles {
		names, err := f.names(kind.dir)
		if strings.HasPrefix(kind.dir, stateDir) || inTheWay(err) || kind.dir != episodesDir && errors.Is(err, fs.ErrPermission) {
			l.passOver(f.Path(kind.dir), err)
		} else if err != nil {
			return nil, err
		}
		for _, name := range names {
			if isPack(name) {
				packNames[kind.dir] = append(packNames[kind.dir], name)
			} else if id, ok := jobOfFile(name, kind.ext); ok && (kind.dir != evalsDir || !strings.HasPrefix(name, restPrefix)) {
				l.jobs[id] |= kind.trace
			}
		}
	}
	p := f.openPacks(packNames)
	if i := slices.IndexFunc(p.faults, func(fault packFault) bool { return errors.Is(fault.err, ErrNewerFormat) }); i >= 0 {
		return nil, f.Unreadable(p.faults[i].path, p.faults[i].err)
	}
	f.listReceipts(l)
	f.inspectAll(l)
	f.listPacked(l, p)
	return l, nil
}

func (l *Listing) passOver(path string, err error) {
	if err != nil {
		l.Damaged = append(l.Damaged, damage(path, err))
	}
}

// jobOfFile passes over hidden files, such as those that macOS and rsync leave.
func jobOfFile(name, ext string) (jobID string, ok bool) {
	jobID, ok = strings.CutSuffix(name, ext)
	return jobID, ok && !strings.HasPrefix(name, ".")
}

func (f *Folder) listReceipts(l *Listing) {
	receipts, err := f.names(receiptsDir)
	l.passOver(f.Path(receiptsDir), err)
	for _, receipt := range receipts {
		outputs := parseReceipt(receipt)
		if outputs == (Outputs{}) {
			continue
		}
		ids, err := f.names(receiptsDir, receipt)
		l.passOver(f.Path(receiptsDir, receipt), err)
		for _, id := range ids {
			l.receipts[id] = append(l.receipts[id], outputs)
		}
	}
}

// inspectAll has many looks under way at once, since on a shared filesystem each waits for a server.
func (f *Folder) inspectAll(l *Listing) {
	const lookers = 32
	ids := slices.DeleteFunc(l.With(^Traces(0)), func(id string) bool { return !l.Has(id, HasEpisodes) && !f.isPacked(episodesDir, id) })
	for id := range l.receipts {
		if l.jobs[id] == 0 && f.isPacked(episodesDir, id) {
			ids = append(ids, id)
		}
	}
	found, receipts := make([]Traces, len(ids)), make([][]Outputs, len(ids))
	var group sync.WaitGroup
	for first := range min(lookers, len(ids)) {
		group.Go(func() {
			for i := first; i < len(ids); i += lookers {
				found[i], receipts[i] = f.inspect(ids[i], l.jobs[ids[i]], l.receipts[ids[i]])
			}
		})
	}
	group.Wait()
	for i, id := range ids {
		if l.jobs[id] = found[i]; receipts[i] != nil {
			l.receipts[id] = receipts[i]
		}
	}
}

// inspect adds what the names of a finished job's files cannot tell.
func (f *Folder) inspect(jobID string, found Traces, receipts []Outputs) (Traces, []Outputs) {
	if filled(f.ownPath(episodesDir, jobID)) {
		found |= filledEpisodes
	}
	if found&HasEvals != 0 && filled(f.ownPath(evalsDir, jobID)) {
		found |= filledEvals
	}
	if found&HasCheckpoints != 0 && filled(f.Checkpoints().ownPath(jobID, LastCheckpoint)) {
		found |= filledLastCheckpoint
	}
	return found, f.settleReceipts(jobID, receipts)
}

func filled(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// State is [Listing.State] for one job, at a cost that does not grow with the
// folder. What cannot be looked at counts as absent.
func (f *Folder) State(jobID string, asked Outputs) State {
	l := newListing()
	for _, kind := range traceFiles {
		if exists(f.Path(kind.dir, jobID+kind.ext)) {
			l.jobs[jobID] |= kind.trace
		}
	}
	if l.Has(jobID, HasEpisodes) || f.isPacked(episodesDir, jobID) {
		l.jobs[jobID], l.receipts[jobID] = f.inspect(jobID, l.jobs[jobID], f.receiptsOf(jobID))
	}
	f.packed().addTo(l, jobID)
	return l.State(jobID, asked)
}

// State tells how far a job has come towards the outputs that are asked of it now.
func (l *Listing) State(jobID string, asked Outputs) State {
	switch found := l.jobs[jobID]; {
	case found&filledEpisodes != 0 && l.hasOutputs(jobID, found, asked):
		return Done
	case found&HasDivergence != 0:
		return Diverged
	case found&HasFailure != 0:
		return Failed
	}
	return Pending
}

func (l *Listing) hasOutputs(jobID string, found Traces, asked Outputs) bool {
	vouched := func(covers func(Outputs) bool) bool { return slices.ContainsFunc(l.receipts[jobID], covers) }
	evaluations := asked.EvalEpisodes == 0 ||
		found&filledEvals != 0 && vouched(func(o Outputs) bool { return o.coversEvaluations(asked) })
	last := !asked.Checkpoint || found&filledLastCheckpoint != 0
	onTheWay := asked.CheckpointEvery == 0 ||
		found&HasCheckpoints != 0 && vouched(func(o Outputs) bool { return coversPeriod(o.CheckpointEvery, asked.CheckpointEvery) })
	return evaluations && last && onTheWay
}

// Has tells whether a job left any of these traces.
func (l *Listing) Has(jobID string, wanted Traces) bool { return l.jobs[jobID]&wanted != 0 }

// With returns the sorted ids of the jobs that left any of these traces.
func (l *Listing) With(wanted Traces) []string {
	var ids []string
	for id, found := range l.jobs {
		if found&wanted != 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
