package trainer

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"rlsweep/rl"
	"rlsweep/sweep/internal/activity"
)

// rows checks a job's lines as they come, and holds those that are wanted.
type rows struct {
	budget
	attempt    activity.Follower
	transcript *transcript
	journal    *journal // which takes them only once it is open

	previous  rl.Episode
	last      []byte // its line
	following bool

	evaluations
}

func (s *Settings) newRows(job Job) *rows {
	return &rows{
		budget:  s.budget(job.Request),
		attempt: job.Attempt, transcript: newTranscript(), journal: &journal{}, previous: rl.Episode{Index: -1},
	}
}

// follow tells the attempt of the steps from here on. Those so far are earlier attempts'.
func (r *rows) follow() {
	r.following = true
	r.attempt.Stepped(int(r.steps))
}

// add takes a line that came so long after the one before.
func (r *rows) add(k kind, line []byte, took time.Duration) error {
	switch k {
	case resumeFrom:
		if from, err := parseResumeFrom(line); err != nil || from > 0 {
			return cmp.Or(err, fmt.Errorf("goes on from episode %d, and none was kept; set resume: true, or have it start afresh", from))
		}
		return nil
	case evaluation:
		if err := r.addEvaluation(line, took, r.episodes, int(r.steps)); err != nil {
			return err
		}
		r.journal.add(line, took)
		return nil
	}
	return r.addEpisode(line, took)
}

func (r *rows) addEpisode(line []byte, took time.Duration) (err error) {
	if bytes.Equal(line, r.last) { // as a runaway's often is, which then meets its limit in seconds
		r.previous.Index++
	} else if r.previous, err = parseEpisode(line, r.previous, took.Seconds()); err != nil {
		return err
	}
	r.last = append(r.last[:0], line...)
	if err := r.spend(r.previous, len(line)); err != nil || r.Episodes > 0 && r.previous.Index >= r.Episodes {
		return err
	}
	r.transcript.add(line, took)
	r.journal.add(line, took)
	if r.attempt.Ended(r.previous); r.following {
		r.attempt.Stepped(int(r.steps))
	}
	return nil
}

func (r *rows) finish() error { return r.shortfall() }

func (r *rows) spent() *budget { return &r.budget }

func (r *rows) episodesKept() int { return r.transcript.lines }

func (r *rows) result() Result { return r.trim(r.transcript.episodes, r.episodesKept(), r.batches) }
