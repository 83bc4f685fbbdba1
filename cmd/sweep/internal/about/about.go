// Package about tells what made a run folder's rows, and what its jobs printed.
//
// Each episodes file records the attempts behind it. [Read] tallies those over the
// folder, and counts an attempt once even if a longer job went on from it.
package about

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"rlsweep/results"
)

// Tally counts the jobs that each value had a part in.
type Tally map[string]int

// Summary is what made the finished jobs of a folder. Only the CPU time covers halving's short runs too.
type Summary struct {
	Dir         string           `json:"dir"`
	Jobs        int              `json:"jobs"`
	Resumed     int              `json:"resumed"`    // those that took several attempts
	Unrecorded  int              `json:"unrecorded"` // those whose files say only their version
	Unreadable  int              `json:"unreadable"`
	Began       time.Time        `json:"began,omitzero"`
	Ended       time.Time        `json:"ended,omitzero"`
	CPUSeconds  float64          `json:"cpu_seconds"`
	Versions    Tally            `json:"versions"`
	Commits     Tally            `json:"commits"`
	UserCommits Tally            `json:"user_commits"`
	Hosts       Tally            `json:"hosts"`
	Processors  Tally            `json:"processors"`
	Agents      Tally            `json:"agents"`
	Envs        Tally            `json:"envs"`
	Software    map[string]Tally `json:"software"`
	// SameCode has the edits that were said to change no result.
	SameCode []results.SameCode `json:"same_code,omitempty"`
}

// record is what one job's file says.
type record struct {
	job      results.Job
	version  string
	attempts []results.Attempt
	err      error
}

// Read sums up the files of a folder's finished jobs.
func Read(ctx context.Context, dir string) (*Summary, error) {
	s := &Summary{
		Dir: dir, Versions: Tally{}, Commits: Tally{}, UserCommits: Tally{}, Hosts: Tally{}, Processors: Tally{},
		Agents: Tally{}, Envs: Tally{}, Software: map[string]Tally{},
	}
	top := results.Open(dir, "")
	s.SameCode = top.Code().Same()
	// A job's record holds the shorter runs that it went on from, which may have files of their own.
	spent := map[string]float64{}
	spend := func(r record) error {
		for _, a := range r.attempts {
			spent[a.ID] = max(spent[a.ID], a.CPUSeconds)
			s.cover(a.Began, a.Ended)
		}
		return nil
	}
	err := eachRecord(ctx, top, func(r record) error {
		if s.add(r); errors.Is(r.err, results.ErrNewerFormat) {
			return r.err
		}
		return spend(r)
	})
	rungs, _ := top.Rungs() // status tells of damage
	for _, rung := range rungs {
		err = cmp.Or(err, eachRecord(ctx, results.Open(rung, ""), spend))
	}
	s.CPUSeconds = floats.Sum(slices.Sorted(maps.Values(spent)))
	if err == nil && s.Jobs+s.Unreadable == 0 {
		err = top.NothingFinished()
	}
	return s, err
}

func eachRecord(ctx context.Context, folder *results.Folder, use func(record) error) error {
	listing, err := folder.ListForReading()
	if err != nil {
		return err
	}
	return results.InOrder(ctx, listing.With(results.HasEpisodes), func(jobID string) (record, error) {
		return readRecord(folder, jobID), nil
	}, use)
}

func readRecord(folder *results.Folder, jobID string) record {
	file, job, err := folder.Episodes().Open(jobID)
	if err != nil {
		return record{err: err}
	}
	return record{job, file.Version(), file.Attempts(), nil}
}

func (s *Summary) cover(began, ended time.Time) {
	if s.Began.IsZero() || began.Before(s.Began) {
		s.Began = began
	}
	if ended.After(s.Ended) {
		s.Ended = ended
	}
}

func (s *Summary) add(r record) {
	if r.err != nil {
		s.Unreadable++
		return
	}
	if s.Jobs++; len(r.attempts) > 1 {
		s.Resumed++
	} else if len(r.attempts) == 0 {
		s.Unrecorded++
	}
	seen := map[[2]string]bool{}
	count := func(kind string, t Tally, value string) {
		if key := [2]string{kind, value}; value != "" && !seen[key] {
			seen[key] = true
			t[value]++
		}
	}
	count("version", s.Versions, r.version)
	count("agent", s.Agents, fmt.Sprintf("%s, revision %d", r.job.Agent, r.job.AgentRevision))
	count("env", s.Envs, fmt.Sprintf("%s, revision %d", r.job.Env, r.job.EnvRevision))
	for _, a := range r.attempts {
		count("version", s.Versions, a.Version)
		count("commit", s.Commits, a.Commit)
		count("user commit", s.UserCommits, a.UserCommit)
		count("host", s.Hosts, a.Host)
		count("processor", s.Processors, a.Processor)
		for name, version := range a.Software {
			if s.Software[name] == nil {
				s.Software[name] = Tally{}
			}
			count(name, s.Software[name], version)
		}
	}
}
