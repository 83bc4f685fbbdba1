package rank

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"rlsweep/results"
	"rlsweep/results/score"
)

// Run is what one job adds to its config. A diverged run has only its id and seed.
type Run struct {
	JobID    string
	Seed     int64
	Diverged bool

	Score                 float64
	Steps                 float64 // the training behind the score
	Short                 bool    // that is well below the rule's budget
	Success               float64 // the share of scored episodes that succeeded, by is_success or the threshold; NaN without either
	SolvedAt              float64 // episodes until the moving mean reached it; +Inf if it never did
	TrainSeconds, Seconds float64
	Learning              []Point // of what is scored: each evaluation, or a moving mean of training
	Totals                []Point // of training
}

// readRun sums up a finished job. path is the file that an error is about.
func (q Query) readRun(folder *results.Folder, file *results.JobFile, job results.Job) (run Run, path string, err error) {
	rows, path, err := q.Rule.Read(folder, file, job)
	if err != nil {
		return run, path, err
	}
	returns, steps := rows.Returns, rows.Steps
	if q.Rule.Evals {
		returns, steps = file.Column("episode_return").Floats, file.Column("total_steps").Ints
		for q.Rule.AtSteps > 0 && len(steps) > 0 && steps[len(steps)-1] > int64(q.Rule.AtSteps) {
			returns, steps = returns[:len(steps)-1], steps[:len(steps)-1]
		}
	}
	threshold, trainSeconds := file.Threshold(), file.Column("train_seconds").Floats
	run = Run{
		JobID: job.ID, Seed: job.Seed, Score: rows.Score(), Steps: float64(rows.Steps[len(rows.Steps)-1]), Short: rows.Short,
		Success:  successRate(rows.Returns[rows.From:], threshold),
		SolvedAt: solvedAt(returns, min(q.Rule.Episodes(), len(returns)), threshold), TrainSeconds: floats.Sum(trainSeconds),
	}
	if rows.Successes != nil {
		run.Success = score.Mean(rows.Successes[rows.From:])
	}
	var recorded bool
	if run.Seconds, recorded = file.CPUSeconds(); !recorded { // older files have only wall times
		run.Seconds = run.TrainSeconds + floats.Sum(file.Column("play_seconds").Floats)
	}
	if q.Curves {
		run.Totals = totals(returns, trainSeconds[:len(returns)], steps)
		run.Learning = learning(rows, run.Totals)
	}
	return run, folder.Episodes().Path(job.ID), file.Err()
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
