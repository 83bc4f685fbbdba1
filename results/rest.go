package results

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"rlsweep/results/internal/table"
)

// A packed job that runs again writes only what its packs lack, so that no row is ever
// there twice. Further evaluation episodes go to a file whose name sorts after the packs'.
const restPrefix = "rest-"

func (f *Folder) restPath(jobID string) string { return f.ownPath(evalsDir, restPrefix+jobID) }

// withRest returns a job's packed evaluations together with those that it has played since.
func (f *Folder) withRest(packed *JobFile) (*JobFile, error) {
	path := f.restPath(packed.job.ID)
	rest, err := holding(evalColumns)(openOwnFile(path, packed.job.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return packed, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s, which adds to it: %w", path, err)
	}
	all, err := packed.hold(evalColumns)
	if err == nil {
		all, err = uniteEvaluations(all, rest)
	}
	if err != nil {
		return nil, err
	}
	return all.file(), nil
}

// holding reads all the rows of a file that has just been opened.
func holding(schema []column) func(*JobFile, Job, error) (*heldRows, error) {
	return func(file *JobFile, _ Job, err error) (*heldRows, error) {
		if err != nil {
			return nil, err
		}
		return file.hold(schema)
	}
}

// packedAndFresh reads a job's packed rows, and the file that it has just made.
func (f *Folder) packedAndFresh(dir, jobID string, schema []column, data []byte) (packed, fresh *heldRows, err error) {
	if packed, err = holding(schema)(f.openRows(dir, jobID)); err != nil {
		return nil, nil, f.Unreadable(f.rowsPath(dir, jobID), err)
	}
	file, err := decodeJobFile(data)
	fresh, err = holding(schema)(file, Job{}, err)
	return packed, fresh, err
}

// checkAgainstPacks keeps the side outputs of one training from joining the packed rows of another.
func (f *Folder) checkAgainstPacks(jobID string, episodes func(io.Writer) error) error {
	if err := f.unreadablePack(); err != nil || !f.isPacked(episodesDir, jobID) {
		return err
	}
	var file bytes.Buffer
	if err := episodes(&file); err != nil {
		return err
	}
	packed, fresh, err := f.packedAndFresh(episodesDir, jobID, episodeColumns, file.Bytes())
	if err != nil {
		return err
	}
	return notRepeated(jobID, sameEpisodes(packed, fresh))
}

func notRepeated(jobID string, difference error) error {
	if difference == nil {
		return nil
	}
	return fmt.Errorf("it is packed, and gave other rows this time: %w; to replace them, pack the folder with --drop job_id=%s, and run the grid there", difference, jobID)
}

// publishEvaluations stores a job's evals file, or as much of it as no pack has.
func (f *Folder) publishEvaluations(jobID string, data []byte) error {
	if !f.isPacked(evalsDir, jobID) {
		if exists(f.restPath(jobID)) { // of a pack that has been deleted
			if err := f.Remove(f.restPath(jobID)); err != nil {
				return err
			}
		}
		return f.publishDurably(f.ownPath(evalsDir, jobID), data)
	}
	packed, fresh, err := f.packedAndFresh(evalsDir, jobID, evalColumns, data)
	if err != nil {
		return err
	}
	beyond, err := fresh.evaluationsBeyond(packed)
	if err != nil {
		return notRepeated(jobID, err)
	}
	if len(beyond) == 0 {
		return f.Remove(f.restPath(jobID))
	}
	rest, columns := fresh.with(beyond), make([]table.Column, len(evalColumns))
	rest.appendTo(columns)
	rest.metadata[formatKey] = strconv.Itoa(packedFormat)
	var file bytes.Buffer
	w := table.NewWriter(&file, fields(evalColumns))
	if err := cmp.Or(w.Write(columns), w.Close(rest.metadata)); err != nil {
		return err
	}
	return f.publishDurably(f.restPath(jobID), file.Bytes())
}
