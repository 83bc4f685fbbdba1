package results

import (
	"cmp"
	"fmt"
	"slices"
)

// A file's name cannot say with which settings it was made. So an empty file
// state/outputs/<receipt>/<job_id> does, and listings stay enough. Jobs with
// the default outputs need none.
const (
	evalReceipt       = "eval-%d-every-%d"
	stepsSuffix       = "-steps-%d" // of an evalReceipt, with eval_every_steps
	checkpointReceipt = "checkpoint-every-%d"
	// checkpointOwed marks a finished job whose checkpoint folder has yet to get the last one.
	checkpointOwed = "checkpoint-owed"

	// format2Mark is an empty file that stored packs may have among their receipts. It means nothing.
	format2Mark = "checkpoint-every-1--THIS-FOLDER-IS-PACKED--upgrade-sweep-to-use-it"
)

func (o Outputs) evalReceipt() string {
	if o.EvalEverySteps == 0 {
		return fmt.Sprintf(evalReceipt, o.EvalEpisodes, o.EvalEvery)
	}
	return fmt.Sprintf(evalReceipt+stepsSuffix, o.EvalEpisodes, o.EvalEvery, o.EvalEverySteps)
}

// parseReceipt returns the outputs that a receipt vouches for.
func parseReceipt(name string) (o Outputs) {
	if read, _ := fmt.Sscanf(name, evalReceipt+stepsSuffix, &o.EvalEpisodes, &o.EvalEvery, &o.EvalEverySteps); read >= 2 {
		return o
	}
	if _, err := fmt.Sscanf(name, checkpointReceipt, &o.CheckpointEvery); err == nil && name != format2Mark {
		return o
	}
	return Outputs{}
}

func ofEvaluations(receipt Outputs) bool { return receipt.EvalEpisodes > 0 }
func ofCheckpoints(receipt Outputs) bool { return receipt.CheckpointEvery > 0 }

// receiptsOf returns what one job's receipts vouch for.
func (f *Folder) receiptsOf(jobID string) (vouched []Outputs) {
	receipts, _ := f.names(receiptsDir)
	for _, receipt := range receipts {
		if exists(f.Path(receiptsDir, receipt, jobID)) {
			vouched = append(vouched, parseReceipt(receipt))
		}
	}
	return vouched
}

// withdrawReceipts comes before the files that they vouch for are made anew.
func (f *Folder) withdrawReceipts(jobID string, kind func(Outputs) bool) error {
	receipts, err := f.names(receiptsDir)
	if inTheWay(err) {
		return nil
	}
	for _, receipt := range receipts {
		if err == nil && kind(parseReceipt(receipt)) {
			err = f.Remove(f.Path(receiptsDir, receipt, jobID))
		}
	}
	return err
}

// settleReceipts drops those that the job's evals file belies. It reads the file
// only if there are two for it, as there are once folders have been merged, or if
// one says that rows were added to a pack's, and there are none.
func (f *Folder) settleReceipts(jobID string, receipts []Outputs) []Outputs {
	first := slices.IndexFunc(receipts, ofEvaluations)
	if first < 0 || !slices.ContainsFunc(receipts[first+1:], ofEvaluations) && (!f.isPacked(evalsDir, jobID) || filled(f.restPath(jobID))) {
		return receipts
	}
	file, _, err := f.Evals().Open(jobID)
	return slices.DeleteFunc(receipts, func(receipt Outputs) bool {
		return ofEvaluations(receipt) && (err != nil || file.checkEvaluations(receipt) != nil)
	})
}

// shortError says that sound files hold less than their receipt vouches for.
type shortError struct{ error }

// checkEvaluations looks only at those that the receipt speaks of, since a packed job may have others beside them.
func (j *JobFile) checkEvaluations(receipt Outputs) error {
	return cmp.Or(
		j.checkSize(j.Column("episode").Ints[j.Rows()-1]+1, receipt),
		j.checkPeriod("after_episode", "episodes", "eval_every", receipt.EvalEvery, receipt),
		j.checkPeriod("after_steps", "steps", "eval_every_steps", receipt.EvalEverySteps, receipt),
	)
}

func (j *JobFile) checkSize(episodes int64, receipt Outputs) error {
	if j.err == nil && episodes < int64(receipt.EvalEpisodes) {
		return shortError{fmt.Errorf("it was made with eval_episodes: %d, and the job is on record with %d", episodes, receipt.EvalEpisodes)}
	}
	return j.err
}

func (j *JobFile) checkPeriod(column, unit, key string, period int, receipt Outputs) error {
	if period <= 0 {
		return nil
	}
	after, index, sizes := j.Column(column).Ints, j.Column("episode").Ints, map[int64]int64{}
	for row, when := range after {
		sizes[when] = max(sizes[when], index[row]+1)
	}
	for due := int64(period); j.err == nil && due <= after[len(after)-1]; due += int64(period) {
		if sizes[due] == 0 {
			return shortError{fmt.Errorf("it has no evaluation after %d %s, and the job is on record with %s: %d", due, unit, key, period)}
		}
		if err := j.checkSize(sizes[due], receipt); err != nil {
			return err
		}
	}
	return j.err
}
