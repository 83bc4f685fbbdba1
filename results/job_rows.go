package results

import (
	"errors"
	"io/fs"

	"rlsweep/results/internal/table"
)

// Rows are the training episodes of a folder's jobs, or their evaluation episodes.
type Rows struct {
	folder *Folder
	dir    string
	schema []column
}

// Episodes returns the rows of the folder's finished jobs.
func (f *Folder) Episodes() Rows { return Rows{f, episodesDir, episodeColumns} }

// Evals returns the rows of their evaluations.
func (f *Folder) Evals() Rows { return Rows{f, evalsDir, evalColumns} }

// Fields are the rows' columns.
func (r Rows) Fields() []table.Field { return fields(r.schema) }

// Path is the file that holds a job's rows, which may be a pack.
func (r Rows) Path(jobID string) string { return r.folder.rowsPath(r.dir, jobID) }

// Open opens a job's rows. An error is about [Rows.Path].
func (r Rows) Open(jobID string) (*JobFile, Job, error) {
	f := r.folder
	file, job, err := f.openRows(r.dir, jobID)
	if errors.Is(err, fs.ErrNotExist) && f.packed() == noPacks { // a copy may have lost state/
		f.lookForPacks()
		file, job, err = f.openRows(r.dir, jobID)
	}
	if err == nil && r.dir == evalsDir && f.isPacked(evalsDir, jobID) {
		file, err = f.withRest(file)
	}
	return file, job, err
}

// Returns reads a job's returns, in order.
func (r Rows) Returns(jobID string) ([]float64, error) {
	file, _, err := r.Open(jobID)
	if err != nil {
		return nil, r.folder.Unreadable(r.Path(jobID), err)
	}
	returns := file.Column("episode_return").Floats
	return returns, r.folder.Unreadable(r.Path(jobID), file.err)
}
