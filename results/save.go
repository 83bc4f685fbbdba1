package results

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"

	"rlsweep/results/disk"
	"rlsweep/rl"
)

// Save stores a finished job with the side outputs that were asked of it. The
// episodes file comes last, so after an error or a crash the job is still to do.
func (f *Folder) Save(job Job, asked Outputs, result rl.Result, attempts ...Attempt) error {
	if len(result.Episodes) == 0 {
		return fmt.Errorf("saving job %s in %s: it played no episode", job.ID, f.dir)
	}
	return f.SaveStream(job, asked, result, slices.Values(result.Episodes), attempts...)
}

// SaveStream is [Folder.Save] with episodes in place of the result's, so that they need never all be in memory.
func (f *Folder) SaveStream(job Job, asked Outputs, result rl.Result, episodes iter.Seq[rl.Episode], attempts ...Attempt) error {
	if err := f.save(job, asked, result, f.episodesFile(job, result, episodes, attempts)); err != nil {
		return fmt.Errorf("saving job %s in %s: %w", job.ID, f.dir, err)
	}
	return nil
}

func (f *Folder) save(job Job, asked Outputs, result rl.Result, episodes func(io.Writer) error) error {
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
	return f.Publish(f.Episodes().Path(job.ID), disk.Options{}, episodes)
}

func (f *Folder) episodesFile(job Job, result rl.Result, episodes iter.Seq[rl.Episode], attempts []Attempt) func(io.Writer) error {
	return func(w io.Writer) error {
		return f.encode(w, episodeColumns, job, result.Env.Threshold, attempts, batch{episodes: episodes})
	}
}

func (f *Folder) evaluationsFile(job Job, result rl.Result) ([]byte, error) {
	var batches []batch
	for _, e := range result.Evaluations {
		batches = append(batches, batch{e, slices.Values(e.Episodes)})
	}
	var file bytes.Buffer
	err := f.encode(&file, evalColumns, job, result.Env.Threshold, nil, batches...)
	return file.Bytes(), err
}

func (f *Folder) saveEvaluations(job Job, asked Outputs, result rl.Result) error {
	if len(result.Evaluations) == 0 {
		return nil
	}
	data, err := f.evaluationsFile(job, result)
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
