package trainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// historyPeriod is how much of an attempt's CPU time a kill may leave uncounted.
const historyPeriod = time.Minute

// errAhead is that of a program which goes on from after the rows that were kept.
var errAhead = errors.New("goes on from a later episode than was kept")

// resumption joins an attempt's rows to those of earlier ones.
type resumption struct {
	Job
	rows    *rows
	journal *journal

	past             Kept
	joined, declared bool
	record           int // the most episodes that earlier attempts kept
	saved            time.Time
}

// resume reads what earlier attempts left.
func (j Job) resume(r *rows) *resumption {
	s := &resumption{Job: j, rows: r, journal: newJournal(j.Folder.JobFiles(j.JobID).Rows, j.JobID)}
	damaged := s.journal.read(func(e entry) bool {
		if report, err := parseReport(e.line); err == nil {
			s.past.KeptEpisodes++
			s.past.KeptSteps += int(report["steps"])
		}
		return true
	})
	if damaged {
		j.Attempt.Note("passes over those of its kept rows that are damaged")
	}
	h := j.history()
	s.record, r.attempts = max(h.Furthest, s.past.KeptEpisodes), len(h.Attempts)+1
	j.Attempt.Resuming(h.Attempts)
	return s
}

func parseResumeFrom(line []byte) (episode int, err error) {
	var object struct {
		From *float64 `json:"resume_from"`
	}
	if json.Unmarshal(line, &object) != nil || object.From == nil || !isCount(*object.From) {
		return 0, fmt.Errorf("sent %.200q, which must have a whole number from 0 up", line)
	}
	return int(*object.From), nil
}

// add takes a line of the program's.
func (s *resumption) add(k kind, line []byte, took time.Duration) error {
	switch {
	case k == resumeFrom && s.joined:
		return fmt.Errorf("sent %.200q too late; it comes once, before the first episode", line)
	case k == resumeFrom:
		from, err := parseResumeFrom(line)
		if s.declared = true; err != nil {
			return err
		}
		return s.join(from)
	case !s.joined:
		if err := s.join(s.past.KeptEpisodes); err != nil {
			return err
		}
	}
	if time.Since(s.saved) > historyPeriod {
		s.save()
	}
	return s.rows.add(k, line, took)
}

// join takes over so many of the kept episodes. The rest are of a training that the program has lost.
func (s *resumption) join(episodes int) error {
	if complete := s.Episodes > 0 && s.past.KeptEpisodes >= s.Episodes; episodes > s.past.KeptEpisodes && !complete {
		return fmt.Errorf("%w: %d, not %d", errAhead, episodes, s.past.KeptEpisodes)
	}
	s.joined = true
	s.save() // with the record, before the rows that set it go
	var last entry
	var err error
	s.journal.read(func(e entry) bool {
		switch k := kindOf(e.line); {
		case k == episode && s.rows.episodes == episodes:
			return false
		case k == resumeFrom:
			s.rows.rejoined = true
		default:
			err = s.rows.add(k, e.line, e.took)
		}
		last = e
		return err == nil
	})
	if err != nil {
		return err
	}
	s.journal.open(last)
	if s.rows.rejoined = len(s.rows.batches) > 0; s.rows.rejoined {
		s.journal.add(fmt.Appendf(nil, `{"resume_from": %d}`, s.rows.episodes), 0)
	}
	s.rows.journal = s.journal
	s.rows.follow()
	return nil
}

// finish checks the whole of a job whose program has ended well.
func (s *resumption) finish() error {
	if !s.joined {
		if err := s.join(s.past.KeptEpisodes); err != nil {
			return err
		}
	}
	if !s.declared && s.rows.spentTwice(s.past) {
		return fmt.Errorf(`%w, though %d episodes were kept; have it go on from kept_episodes, or first print a line like {"resume_from": 0}`, errAfresh, s.past.KeptEpisodes)
	}
	return s.rows.finish()
}

func (s *resumption) spent() *budget { return s.rows.spent() }

var errAfresh = errors.New("reported a whole run")

func (s *resumption) furthest() int {
	if s.journal.err != nil {
		return s.record
	}
	return max(s.record, s.rows.episodesKept())
}

func (s *resumption) save() {
	s.journal.sync()
	s.saveHistory(s.furthest())
	s.saved = time.Now()
}

// close reports whether more rows are kept than ever before.
func (s *resumption) close() (further bool) {
	s.save()
	if s.journal.close(); s.journal.err != nil {
		s.Attempt.Note(fmt.Sprintf("could not keep its rows for another attempt: %v", s.journal.err))
	}
	return s.furthest() > s.record
}
