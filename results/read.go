package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"rlsweep/results/internal/table"
)

// JobFile reads the columns of a job's episodes or evaluations. After the first error,
// which stays in err, it returns columns of zeros.
type JobFile struct {
	reader rowSource
	job    Job
	err    error
}

// rowSource is a job's own file, its part of a pack, or its rows in memory.
type rowSource interface {
	Metadata(key string) string
	AllMetadata() map[string]string
	Rows() int
	Read(table.Field) (table.Column, error)
}

func OpenJobFile(path string) (*JobFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decodeJobFile(data)
}

func decodeJobFile(data []byte) (*JobFile, error) {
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
	job, err := readJob(reader)
	return &JobFile{reader: reader, job: job}, err
}

func (f *Folder) openRows(dir, jobID string) (*JobFile, Job, error) {
	if packed, ok := f.packed().rows[dir][jobID]; ok {
		return packed.open()
	}
	return openOwnFile(f.ownPath(dir, jobID), jobID)
}

// openOwnFile opens a file that is named for a job, and checks that it is that job's.
func openOwnFile(path, jobID string) (*JobFile, Job, error) {
	file, err := OpenJobFile(path)
	if err != nil {
		return nil, Job{}, err
	}
	return file, file.job, checkOwner(file.job, jobID)
}

// checkOwner catches copies, whose rows would count twice.
func checkOwner(job Job, jobID string) error {
	if job.ID != jobID {
		return fmt.Errorf("it belongs to job %s, and %w under this name", job.ID, errForeign)
	}
	return nil
}

// Threshold is NaN if the environment has none.
func (j *JobFile) Threshold() float64 {
	threshold, err := strconv.ParseFloat(j.reader.Metadata(thresholdKey), 64)
	if err != nil {
		return math.NaN()
	}
	return threshold
}

// Metrics names the keys of the metrics column.
func (j *JobFile) Metrics() (keys []string, err error) {
	err = json.Unmarshal([]byte(cmp.Or(j.reader.Metadata(metricsKey), "[]")), &keys)
	return keys, err
}

// Err is the first error that reading a column met.
func (j *JobFile) Err() error { return j.err }

func (j *JobFile) Rows() int { return j.reader.Rows() }

func (j *JobFile) Column(name string) (c table.Column) {
	field := columnNamed(name).Field
	if j.err == nil {
		c, j.err = j.reader.Read(field)
	}
	if j.err != nil {
		c = table.Column{}
		for range j.Rows() {
			c.Append(field, nil)
		}
	}
	return c
}

func (j *JobFile) Job() Job { return j.job }

func readJob(reader *table.Reader) (job Job, err error) {
	first := func(name string) table.Column {
		c, failed := reader.First(columnNamed(name).Field)
		if err = cmp.Or(err, failed); err != nil {
			return table.Column{Ints: []int64{0}, Texts: []string{""}}
		}
		return c
	}
	text := func(name string) string { return first(name).Texts[0] }
	whole := func(name string) int64 { return first(name).Ints[0] }
	job = Job{
		ID: text("job_id"), ConfigID: text("config_id"), Label: text("label"), Env: text("env"), Agent: text("agent"),
		Seed: whole("seed"), AgentRevision: int(whole("agent_revision")), EnvRevision: int(whole("env_revision")),
		Params: text("params"), Unhashed: reader.Metadata(unhashedKey),
	}
	return job, err
}
