package results

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"rlsweep/results/internal/table"
)

// jobFile reads the columns of an episodes or evals file. After the first error,
// which stays in err, it returns columns of zeros.
type jobFile struct {
	reader *table.Reader
	err    error
}

func openJobFile(path string) (*jobFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := table.NewReader(data)
	if err != nil {
		return nil, err
	}
	format, _ := strconv.Atoi(reader.Metadata(formatKey)) // 0 marks a foreign file
	if err := (stamp{format, reader.Metadata(versionKey)}).check(); err != nil {
		return nil, err
	}
	if reader.Rows() == 0 {
		return nil, errors.New("it has no rows")
	}
	return &jobFile{reader: reader}, nil
}

// openOwnFile opens a file that is named for a job, and checks that it is that job's.
func openOwnFile(path, jobID string) (*jobFile, Job, error) {
	file, err := openJobFile(path)
	if err != nil {
		return nil, Job{}, err
	}
	job := file.job()
	return file, job, cmp.Or(file.err, checkOwner(job, jobID))
}

// checkOwner catches copies, whose rows would count twice.
func checkOwner(job Job, jobID string) error {
	if job.ID != jobID {
		return fmt.Errorf("it belongs to job %s, and %w under this name", job.ID, errForeign)
	}
	return nil
}

// threshold is NaN if the environment has none.
func (j *jobFile) threshold() float64 {
	threshold, err := strconv.ParseFloat(j.reader.Metadata(thresholdKey), 64)
	if err != nil {
		return math.NaN()
	}
	return threshold
}

func (j *jobFile) rows() int { return j.reader.Rows() }

func (j *jobFile) column(name string) table.Column { return j.read(name, j.reader.Read, j.rows()) }

func (j *jobFile) first(name string) table.Column { return j.read(name, j.reader.First, 1) }

func (j *jobFile) read(name string, read func(table.Field) (table.Column, error), rows int) (c table.Column) {
	field := columnNamed(name).Field
	if j.err == nil {
		c, j.err = read(field)
	}
	if j.err != nil {
		c = table.Column{}
		for range rows {
			c.Append(field, nil)
		}
	}
	return c
}

func (j *jobFile) job() Job {
	text := func(name string) string { return j.first(name).Texts[0] }
	whole := func(name string) int64 { return j.first(name).Ints[0] }
	return Job{
		ID: text("job_id"), ConfigID: text("config_id"), Label: text("label"), Env: text("env"), Agent: text("agent"),
		Seed: whole("seed"), AgentRevision: int(whole("agent_revision")), EnvRevision: int(whole("env_revision")),
		Params: text("params"),
	}
}
