package rank

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"rlsweep/results/internal/stats"
	"rlsweep/results/score"
)

// Run is what one job adds to its config. A lost run has only its id and seed.
type Run struct {
	JobID            string
	Seed             int64
	Diverged, Failed bool
	Folders          []int // the places, among those read, of the folders that hold it

	Score                 float64
	Steps, Episodes       float64 // the training behind the score
	Short                 bool    // that is well below the rule's budget
	Tenth                 bool    // it is scored on the last tenth of its steps
	Success               float64 // the share of scored episodes that succeeded, by is_success or the threshold; NaN without either
	SolvedAt              float64 // episodes until the moving mean reached it; +Inf if it never did
	TrainSeconds, Seconds float64
	Learning              []Point // of what is scored: each evaluation, or a moving mean of training
	Totals                []Point // of training

	lacks    string   // what it would need to have a score
	digest   uint64   // of its returns, their steps, and what is scored
	software []string // each package that it ran under, as "name version"
}

// Lost reports whether the run counts as the worst score seen.
func (r Run) Lost() bool { return r.Diverged || r.Failed }

// newRun sums up a job.
func (q Query) newRun(job *score.Ended, o score.Outcome) Run {
	run := Run{JobID: job.ID, Seed: job.Seed, Diverged: o.Fate == score.Diverged, Failed: o.Fate == score.Failed}
	switch o.Fate {
	case score.Lacking:
		run.lacks = o.Why
	case score.Unread:
		run.lacks = "logs that could not be read; `sweep status` tells why"
	}
	if o.Fate != score.Scored {
		return run
	}
	file, rows := job.Episodes, o.Rows
	returns, steps := rows.Returns, rows.Steps
	if rows.Evaluations != nil {
		returns, steps = file.Column("episode_return").Floats, file.Column("total_steps").Ints
		for q.Rule.AtSteps > 0 && len(steps) > 0 && steps[len(steps)-1] > int64(q.Rule.AtSteps) {
			returns, steps = returns[:len(steps)-1], steps[:len(steps)-1]
		}
	}
	threshold, trainSeconds := file.Threshold(), file.Column("train_seconds").Floats
	run.Score, run.Short, run.Tenth = o.Score, rows.Short, rows.Tenth
	run.Steps, run.Episodes = float64(rows.Steps[len(rows.Steps)-1]), float64(len(returns))
	run.Success = successRate(rows.Returns[rows.From:], threshold)
	if rows.Successes != nil {
		run.Success = score.Mean(rows.Successes[rows.From:])
	}
	run.SolvedAt = solvedAt(returns, min(q.Rule.Episodes(), len(returns)), threshold)
	run.TrainSeconds = floats.Sum(trainSeconds)
	run.digest = digestOf(digestOf(digestOf(0, returns), steps), rows.Values)
	if stats.Tied(returns) || len(returns) == 1 { // as on a task that is never solved, where only these tell two jobs apart
		run.digest = digestOf(run.digest, file.Column("env_seed").Ints)
		for _, name := range []string{"loss", "entropy", "bellman_error"} {
			run.digest = digestOf(run.digest, file.Column(name).Floats)
		}
	}
	for _, attempt := range file.Attempts() {
		for name, version := range attempt.Software {
			run.software = append(run.software, name+" "+version)
		}
	}
	var recorded bool
	if run.Seconds, recorded = file.CPUSeconds(); recorded && !q.Curves {
		return run
	}
	wall := run.TrainSeconds + floats.Sum(file.Column("play_seconds").Floats)
	if !recorded { // older files have only wall times
		run.Seconds = wall
	}
	if q.Curves {
		// The rows' times are by the wall clock, which a busy machine stretches.
		onCPU := slices.Clone(trainSeconds[:len(returns)])
		if run.Seconds < wall {
			floats.Scale(run.Seconds/wall, onCPU)
		}
		run.Totals = totals(returns, onCPU, steps)
		run.Learning = learning(rows, run.Totals)
	}
	return run
}

// digestOf adds a column to a digest, a piece at a time, as a job may have millions of rows.
func digestOf[T int64 | float64](before uint64, column []T) uint64 {
	hash := fnv.New64a()
	_ = binary.Write(hash, binary.LittleEndian, before) // numbers, into memory
	for piece := range slices.Chunk(column, 4096) {
		_ = binary.Write(hash, binary.LittleEndian, piece)
	}
	return hash.Sum64()
}

func successRate(returns []float64, threshold float64) float64 {
	if math.IsNaN(threshold) {
		return math.NaN()
	}
	return float64(floats.Count(func(r float64) bool { return r >= threshold }, returns)) / float64(len(returns))
}

// solvedAt counts the episodes until the mean of a full window reached the threshold.
func solvedAt(returns []float64, window int, threshold float64) float64 {
	var sum float64
	for i, r := range returns {
		if sum += r; i >= window {
			sum -= returns[i-window]
		}
		if i+1 >= window && sum >= threshold*float64(window) {
			return float64(i + 1)
		}
	}
	return math.Inf(1)
}
