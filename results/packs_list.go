package results

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// listPacked adds the packs' jobs to a listing of the other files.
func (f *Folder) listPacked(l *Listing, p *packs) {
	for _, fault := range p.faults {
		l.passOver(fault.path, fault.err)
	}
	ids := slices.Collect(maps.Keys(p.checkpoints))
	for dir, trace := range map[string]Traces{episodesDir: HasEpisodes, evalsDir: HasEvals} {
		for id, packed := range p.rows[dir] {
			if ids = append(ids, id); l.Has(id, trace) {
				l.passOver(f.ownPath(dir, id), twice(id, packed.pack.path))
			}
		}
	}
	for _, name := range slices.Concat(p.recordsIn(failedDir), p.recordsIn(divergedDir)) {
		if id, ok := jobOfFile(name, jsonExt); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		p.addTo(l, id)
	}
}

// addTo adds one job.
func (p *packs) addTo(l *Listing, jobID string) {
	var found Traces
	if !l.Has(jobID, HasEpisodes) { // as in jobRecord
		if p.records[failedDir+"/"+jobID+jsonExt] != "" {
			found |= HasFailure
		}
		if p.records[divergedDir+"/"+jobID+jsonExt] != "" {
			found |= HasDivergence
		}
	}
	if _, ok := p.rows[episodesDir][jobID]; ok {
		found |= HasEpisodes | filledEpisodes
	}
	evals, ok := p.rows[evalsDir][jobID]
	if ok {
		found |= HasEvals | filledEvals
	}
	checkpoints, ok := p.checkpoints[jobID]
	if ok {
		found |= HasCheckpoints
	}
	if slices.Contains(checkpoints.saved, LastCheckpoint) {
		found |= filledLastCheckpoint
	}
	l.jobs[jobID] |= found
	for receipt := range strings.FieldsSeq(evals.receipts + " " + checkpoints.receipts) {
		l.receipts[jobID] = append(l.receipts[jobID], l.parsed(receipt))
	}
}

// parsed is parseReceipt for the few receipts that many jobs have.
func (l *Listing) parsed(receipt string) Outputs {
	if _, known := l.known[receipt]; !known {
		l.known[receipt] = parseReceipt(receipt)
	}
	return l.known[receipt]
}

// unreadablePack is the error for a pack of jobs' outputs, or of decisions, whose index cannot be read.
// Nothing may run beside one, since nobody can tell what it holds.
func (f *Folder) unreadablePack() error {
	for _, fault := range f.packed().faults {
		if !errors.Is(fault.err, errTwice) && !strings.HasPrefix(fault.path, f.Path(packedDir)) {
			return f.Unreadable(fault.path, fault.err)
		}
	}
	return nil
}

// readyPacks comes before jobs run. It puts back the folder that tells their processes to look for packs.
func (f *Folder) readyPacks() error {
	if p := f.lookForPacks(); len(p.paths) > 0 {
		if err := f.disk.MkdirAll(f.Path(packedDir)); err != nil {
			return err
		}
	}
	return f.unreadablePack()
}
