package results

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Source is a folder that is being packed, as it was listed at the start.
type Source struct {
	*Folder
	listing *Listing
	logged  map[string]bool
}

// NewSource refuses a folder of which a part cannot be listed, since that would be lost in silence.
func NewSource(f *Folder) (*Source, error) {
	listing, err := f.ListForReading()
	if err != nil {
		return nil, err
	}
	for _, dir := range append([]string{stateDir}, resultDirs...) {
		if target, err := os.Readlink(f.Path(dir)); err == nil && !exists(f.Path(dir)) {
			listing.passOver(f.Path(dir), fmt.Errorf("it is a link to %s, which cannot be reached", target))
		}
	}
	s := &Source{f, listing, map[string]bool{}}
	if f.Stage() == "" {
		names, err := f.names(jobLogsDir)
		listing.passOver(f.Path(jobLogsDir), err)
		for _, name := range append(names, f.packed().recordsIn(jobLogsDir)...) {
			if id, ok := jobOfFile(name, logExt); ok {
				s.logged[id] = true
			}
		}
	}
	return s, f.unfitToPack(listing.Damaged)
}

func (f *Folder) unfitToPack(damaged []string) error {
	if len(damaged) == 0 {
		return nil
	}
	return fmt.Errorf("cannot pack %s; `sweep status --verify` on %s tells what to do", damaged[0], f.dir)
}

// Jobs lists those that have left anything to pack, in no order and some twice.
func (s *Source) Jobs() []string {
	return slices.AppendSeq(s.listing.With(HasEpisodes|HasCheckpoints|HasFailure|HasDivergence), maps.Keys(s.logged))
}

// Bundle is all that is kept of one job, by one folder or several.
type Bundle struct {
	ID  string
	Job *Job // nil if there is only a log

	from            *Source // of the rows, or else of the divergence
	episodes, evals *JobFile
	receipts        []Outputs
	checkpoints     map[int]*Source // by the episodes after which each was saved
	// The contents of files, or nil.
	failure, divergence, divergedRows, log []byte
}

// Finished tells whether the job has its episodes.
func (b *Bundle) Finished() bool { return b.episodes != nil }

// Diverged tells whether it has a record of divergence instead.
func (b *Bundle) Diverged() bool { return b.episodes == nil && b.divergence != nil }

// Bundle opens what the folder has of a job, which may be nothing.
func (s *Source) Bundle(jobID string) (*Bundle, error) {
	b := &Bundle{ID: jobID, from: s, checkpoints: map[int]*Source{}}
	for _, add := range []func(*Bundle) error{s.addRows, s.addRecords, s.addCheckpoints} {
		if err := add(b); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (s *Source) addRows(b *Bundle) (err error) {
	if !s.listing.Has(b.ID, HasEpisodes) {
		return nil
	}
	if b.episodes, _, err = s.Episodes().Open(b.ID); err != nil {
		return s.Unreadable(s.Episodes().Path(b.ID), err)
	}
	if b.Job = &b.episodes.job; s.listing.Has(b.ID, HasEvals) {
		b.evals, _, err = s.Evals().Open(b.ID)
	}
	b.receipts = slices.Clone(s.listing.receipts[b.ID])
	return s.Unreadable(s.Evals().Path(b.ID), err)
}

func (s *Source) addRecords(b *Bundle) error {
	read := func(trace Traces, dir, ext string, into *[]byte) error {
		if !s.listing.Has(b.ID, trace) {
			return nil
		}
		data, at, err := s.jobRecord(dir, b.ID, ext)
		if errors.Is(err, fs.ErrNotExist) { // a run has just taken it away, or the job diverged in its first episode
			return nil
		}
		if *into = data; ext == jsonExt {
			var failure Failure
			failure, err = decodeFailure(data, err)
			b.Job, err = cmp.Or(b.Job, &failure.Job), cmp.Or(err, checkOwner(failure.Job, b.ID))
		}
		return s.Unreadable(at, err)
	}
	err := cmp.Or(
		read(HasDivergence, divergedDir, jsonExt, &b.divergence),
		read(HasDivergence, divergedDir, parquetExt, &b.divergedRows),
		read(HasFailure, failedDir, jsonExt, &b.failure),
	)
	if err == nil && s.logged[b.ID] {
		b.log, err = s.Logs().Read(b.ID)
	}
	return err
}

func (s *Source) addCheckpoints(b *Bundle) error {
	if !s.listing.Has(b.ID, HasCheckpoints) {
		return nil
	}
	saved, err := s.Checkpoints().List(b.ID)
	for _, afterEpisodes := range saved {
		b.checkpoints[afterEpisodes] = s
	}
	if err == nil && b.Job == nil && len(saved) > 0 {
		job, _, err := s.Checkpoints().Read(b.ID, saved[0])
		b.Job = &job
		return s.Unreadable(s.Checkpoints().Path(b.ID, saved[0]), err)
	}
	return err
}

// Load decodes a short job's rows ahead of their use, so that this can be spread over processors.
func (b *Bundle) Load() error {
	if b.episodes == nil || b.episodes.Rows() > groupRows || b.evals != nil && b.evals.Rows() > groupRows {
		return nil
	}
	episodes, evals, err := b.rows()
	if err != nil {
		return err
	}
	if b.episodes = episodes.file(); evals != nil {
		b.evals = evals.file()
	}
	return nil
}

// rows reads those of a finished job. evals may be nil.
func (b *Bundle) rows() (episodes, evals *heldRows, err error) {
	if episodes, err = b.episodes.hold(episodeColumns); err != nil || b.evals == nil {
		return episodes, nil, b.from.Unreadable(b.from.Episodes().Path(b.ID), err)
	}
	evals, err = b.evals.hold(evalColumns)
	return episodes, evals, b.from.Unreadable(b.from.Evals().Path(b.ID), err)
}

// Merge adds what an earlier folder has of the job, and b lacks.
func (b *Bundle) Merge(earlier *Bundle) error {
	if b.Finished() != earlier.Finished() { // what an unfinished attempt saved may be of another training
		unfinished := earlier
		if earlier.Finished() {
			unfinished = b
		}
		clear(unfinished.checkpoints)
	}
	if err := b.mergeRows(earlier); err != nil {
		return err
	}
	b.Job, b.receipts = cmp.Or(b.Job, earlier.Job), append(b.receipts, earlier.receipts...)
	for afterEpisodes, source := range earlier.checkpoints {
		b.checkpoints[afterEpisodes] = cmp.Or(b.checkpoints[afterEpisodes], source)
	}
	if b.divergence == nil && earlier.divergence != nil {
		b.divergence, b.divergedRows = earlier.divergence, earlier.divergedRows
	}
	if b.failure == nil {
		b.failure = earlier.failure
	}
	b.log = mergeLogs(earlier.log, b.log)
	return nil
}

func (b *Bundle) mergeRows(earlier *Bundle) error {
	switch {
	case b.Finished() && earlier.Diverged() || b.Diverged() && earlier.Finished():
		return b.disagreement(earlier, errors.New("it finished in one and diverged in the other"))
	case !b.Finished() && (earlier.Finished() || earlier.Diverged() && !b.Diverged()):
		b.Job, b.from, b.episodes, b.evals = earlier.Job, earlier.from, earlier.episodes, earlier.evals
		return nil
	case !earlier.Finished():
		return nil
	}
	episodes, evals, err := b.rows()
	theirs, theirEvals, theirErr := earlier.rows()
	if err := cmp.Or(err, theirErr); err != nil {
		return err
	}
	if err = sameEpisodes(theirs, episodes); err == nil && evals != nil && theirEvals != nil {
		evals, err = uniteEvaluations(evals, theirEvals)
	}
	if err != nil {
		return b.disagreement(earlier, err)
	}
	if b.episodes, evals = episodes.file(), cmp.Or(evals, theirEvals); evals != nil {
		b.evals = evals.file()
	}
	return nil
}

func (b *Bundle) disagreement(earlier *Bundle, how error) error {
	return fmt.Errorf("%s and %s disagree on job %s (%s, seed %d): %w. To keep the rows of one, first pack the other with --drop job_id=%[3]s",
		earlier.from.dir, b.from.dir, b.ID, b.Job.Label, b.Job.Seed, how)
}

// mergeLogs leaves out the attempts that both logs tell of, as do a folder's and its packed copy's.
func mergeLogs(earlier, later []byte) []byte {
	const heading = "[sweep: attempt on "
	if len(earlier) == 0 {
		return later
	}
	merged := earlier
	for i, attempt := range strings.Split(string(later), heading) {
		if i > 0 {
			attempt = heading + attempt
		}
		if !bytes.Contains(earlier, []byte(attempt)) {
			merged = append(merged, attempt...)
		}
	}
	return merged
}

// Unpacked counts what a packed copy of the folder lacks, and its owner may want to keep.
func (s *Source) Unpacked() (jobDirs, snapshots int) {
	dirs, _ := s.names(jobsDir)
	rows, _ := s.names(rowsDir)
	if s.Stage() == "" {
		snapshots = len(s.Snapshots().List())
	}
	for _, name := range rows {
		if filepath.Ext(name) != jsonExt {
			snapshots++
		}
	}
	return len(dirs), snapshots
}
