package results

import (
	"errors"
	"fmt"

	"rlsweep/rl"
)

// Save stores a finished job with the side outputs that were asked of it. The
// episodes file comes last, so after an error or a crash the job is still to do.
func (f *Folder) Save(job Job, asked Outputs, result rl.Result, attempts ...Attempt) error {
	if err := f.save(job, asked, result, attempts); err != nil {
		return fmt.Errorf("saving job %s in %s: %w", job.ID, f.dir, err)
	}
	return nil
}

func (f *Folder) save(job Job, asked Outputs, result rl.Result, attempts []Attempt) error {
	if len(result.Episodes) == 0 {
		return errors.New("it played no episode")
	}
	episodes, err := f.encodeEpisodes(job, result, attempts)
	if err != nil {
		return err
	}
	if err := f.checkAgainstPacks(job.ID, episodes); err != nil {
		return err
	}
	if err := f.saveEvaluations(job, asked, result); err != nil {
		return err
	}
	if err := f.saveLastCheckpoint(job, asked, result); err != nil {
		return err
	}
	if err := f.Failures().forget(job.ID); err != nil || f.isPacked(episodesDir, job.ID) {
		return err
	}
	return f.publish(f.Episodes().Path(job.ID), episodes)
}

func (f *Folder) encodeEpisodes(job Job, result rl.Result, attempts []Attempt) ([]byte, error) {
	return f.encode(episodeColumns, job, result.Env.Threshold, attempts, rl.Evaluation{Episodes: result.Episodes})
}

func (f *Folder) saveEvaluations(job Job, asked Outputs, result rl.Result) error {
	if len(result.Evaluations) == 0 {
		return nil
	}
	data, err := f.encode(evalColumns, job, result.Env.Threshold, nil, result.Evaluations...)
	if err != nil {
		return err
	}
	if err := f.withdrawReceipts(job.ID, ofEvaluations); err != nil {
		return err
	}
	if err := f.publishEvaluations(job.ID, data); err != nil {
		return err
	}
	return f.touch(f.Path(receiptsDir, asked.evalReceipt(), job.ID))
}

func (f *Folder) saveLastCheckpoint(job Job, asked Outputs, result rl.Result) error {
	if asked.Checkpoint {
		if err := f.Checkpoints().save(job, LastCheckpoint, result.Parameters, result.Env); err != nil {
			return err
		}
		if err := f.Remove(f.Path(receiptsDir, checkpointOwed, job.ID)); err != nil {
			return err
		}
	} else if exists(f.Path(checkpointsDir, job.ID)) && !f.Checkpoints().has(job.ID, LastCheckpoint) {
		if err := f.touch(f.Path(receiptsDir, checkpointOwed, job.ID)); err != nil {
			return err
		}
	}
	if asked.CheckpointEvery > 0 {
		return f.touch(f.Path(receiptsDir, fmt.Sprintf(checkpointReceipt, asked.CheckpointEvery), job.ID))
	}
	return nil
}
