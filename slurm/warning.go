package slurm

import (
	"context"
	"regexp"
	"time"
)

// Warning is why a job was sent SIGUSR1. The signal does not tell: with
// send_user_signal, Slurm sends it at a preemption as well as before the limit.
type Warning int

// The reasons for a warning.
const (
	Unexplained Warning = iota // the limit is far off, or Slurm did not answer
	TimeLimit
	Preempted // and in its grace time, which it may use to requeue itself
	Evicted   // Slurm has requeued or ended it already
)

// WhyWarned asks Slurm about a job that was j when it began, the given time ago.
func (j Job) WhyWarned(ctx context.Context, ran time.Duration) Warning {
	now, err := CurrentJob(ctx)
	if err != nil { // the SIGTERM that follows a preemption's warning kills scontrol too
		now, err = CurrentJob(ctx)
	}
	if err != nil { // a preemption cannot be ruled out, so only the last minutes count
		return limitWithin(usualNotice, j.fields, span(j.fields["RunTime"])+ran)
	}
	return whyWarned(j, now)
}

func whyWarned(began, now Job) Warning {
	switch {
	case now.fields["JobState"] != "RUNNING" || began.fields != nil && now.Restarts > began.Restarts:
		return Evicted
	case number(now.fields["PreemptTime"]) > 0:
		return Preempted
	}
	// A user may ask for more notice, with --signal.
	return limitWithin(max(usualNotice, span(now.fields["TimeLimit"])/2), now.fields, span(now.fields["RunTime"]))
}

// usualNotice allows for Slurm, which may warn a minute earlier than it was asked to.
const usualNotice = 2 * time.Minute

func limitWithin(notice time.Duration, job record, ran time.Duration) Warning {
	if limit := span(job["TimeLimit"]); limit > 0 && limit-ran <= notice {
		return TimeLimit
	}
	return Unexplained
}

var spanText = regexp.MustCompile(`^(?:(\d+)-)?(\d+):(\d+):(\d+)$`)

// span reads a time such as 1-12:00:00, and gives 0 for UNLIMITED and the like.
func span(text string) time.Duration {
	m := spanText.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	return time.Duration(((number(m[1])*24+number(m[2]))*60+number(m[3]))*60+number(m[4])) * time.Second
}
