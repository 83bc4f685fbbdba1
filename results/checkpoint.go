package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"rlsweep/physics"
	"rlsweep/results/npz"
	"rlsweep/rl"
)

// The entries of a checkpoint that are JSON text, and not the agent's arrays.
const (
	paramsEntry = "params"
	jobEntry    = "job"
)

// LastCheckpoint stands for the episode count of the checkpoint at a job's end.
const LastCheckpoint = 0

type checkpointHeader struct {
	stamp
	Job
}

// Checkpoints are the trained arrays that jobs save, at their end and on the way.
type Checkpoints struct{ folder *Folder }

// Checkpoints returns the folder's checkpoints.
func (f *Folder) Checkpoints() Checkpoints { return Checkpoints{f} }

// Save stores an agent's arrays on the way, after so many episodes.
func (c Checkpoints) Save(job Job, afterEpisodes int, arrays []rl.Array) error {
	if err := c.save(job, afterEpisodes, arrays, physics.Spec{}); err != nil {
		return fmt.Errorf("saving a checkpoint of job %s in %s: %w", job.ID, c.folder.dir, err)
	}
	return nil
}

func (c Checkpoints) save(job Job, afterEpisodes int, arrays []rl.Array, env physics.Spec) error {
	if _, packed := c.folder.packed().checkpoint(job.ID, afterEpisodes); packed && c.folder.isPacked(episodesDir, job.ID) {
		return nil
	}
	data, err := c.encode(job, arrays, env)
	if err != nil {
		return err
	}
	if !exists(c.folder.Path(checkpointsDir, job.ID)) {
		if err := c.begin(job.ID); err != nil {
			return err
		}
	}
	return c.folder.publishDurably(c.ownPath(job.ID, afterEpisodes), data)
}

// begin comes before a job's checkpoint folder is made. If the job has
// finished before, the new folder must not pass for one that was deleted.
func (c Checkpoints) begin(jobID string) error {
	if exists(c.folder.Episodes().Path(jobID)) {
		if err := c.folder.touch(c.folder.Path(receiptsDir, checkpointOwed, jobID)); err != nil {
			return err
		}
	}
	return c.folder.withdrawReceipts(jobID, ofCheckpoints)
}

func (c Checkpoints) encode(job Job, arrays []rl.Array, env physics.Spec) ([]byte, error) {
	var file bytes.Buffer
	archive := npz.NewWriter(&file)
	c.Describe(archive, job)
	if env.Layout != "" {
		archive.Text(EnvEntry, DescribeEnv(env))
	}
	for _, a := range arrays {
		if a.Name == paramsEntry || a.Name == jobEntry {
			return nil, fmt.Errorf("the array name %q is taken; the agent must use another", a.Name)
		}
		if slices.ContainsFunc(a.Values, func(v float64) bool { return !finite(v) }) {
			return nil, fmt.Errorf("array %s is not finite", a.Name)
		}
		archive.Array(a)
	}
	err := archive.Close()
	return file.Bytes(), err
}

func (c Checkpoints) Describe(archive *npz.Writer, job Job) {
	archive.Text(paramsEntry, job.Params)
	job.Params = ""
	header, _ := json.Marshal(checkpointHeader{c.folder.stamp(), job}) // cannot fail on strings and integers
	archive.Text(jobEntry, string(header))
}

// Read reads what a job saved after so many episodes. An error is about [Checkpoints.Path].
func (c Checkpoints) Read(jobID string, afterEpisodes int) (Job, []rl.Array, error) {
	return decodeCheckpoint(c.bytes(jobID, afterEpisodes))
}

func (c Checkpoints) bytes(jobID string, afterEpisodes int) ([]byte, error) {
	data, err := os.ReadFile(c.ownPath(jobID, afterEpisodes))
	if pack, ok := c.folder.packed().checkpoint(jobID, afterEpisodes); ok && errors.Is(err, fs.ErrNotExist) {
		return c.folder.packed().archives.Read(pack, checkpointMember(jobID, afterEpisodes))
	}
	return data, err
}

func readCheckpoint(path string) (Job, []rl.Array, error) { return decodeCheckpoint(os.ReadFile(path)) }

// decodeCheckpoint takes the outcome of a read.
func decodeCheckpoint(data []byte, err error) (Job, []rl.Array, error) {
	if err != nil {
		return Job{}, nil, err
	}
	texts, arrays, err := npz.Read(data)
	if err != nil {
		return Job{}, nil, err
	}
	var header checkpointHeader
	if json.Unmarshal([]byte(texts[jobEntry]), &header) != nil {
		return Job{}, nil, errForeign
	}
	header.Params = texts[paramsEntry]
	return header.Job, arrays, header.check()
}

// Path is the file that holds a checkpoint, which may be a pack.
func (c Checkpoints) Path(jobID string, afterEpisodes int) string {
	own := c.ownPath(jobID, afterEpisodes)
	if pack, ok := c.folder.packed().checkpoint(jobID, afterEpisodes); ok && !exists(own) {
		return pack
	}
	return own
}

// Place is the folder, or else the pack, in which a user finds a job's checkpoints.
func (c Checkpoints) Place(jobID string) string {
	if pack := c.folder.packed().checkpoints[jobID].pack; pack != "" && !exists(c.folder.Path(checkpointsDir, jobID)) {
		return pack
	}
	return c.folder.Path(checkpointsDir, jobID)
}

func (c Checkpoints) has(jobID string, afterEpisodes int) bool {
	return exists(c.Path(jobID, afterEpisodes))
}

func (c Checkpoints) ownPath(jobID string, afterEpisodes int) string {
	return c.folder.Path(checkpointsDir, jobID, checkpointName(afterEpisodes))
}

func checkpointName(afterEpisodes int) string {
	if afterEpisodes == LastCheckpoint {
		return "params.npz"
	}
	return fmt.Sprintf("params%d.npz", afterEpisodes)
}

func parseCheckpointName(name string) (afterEpisodes int, ok bool) {
	afterEpisodes, _ = strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "params"), ".npz"))
	return afterEpisodes, name == checkpointName(afterEpisodes)
}

// Inherit sees that job has its checkpoint after so many episodes, as a copy
// of that of a job in the given stage, whose training was the same until then.
func (c Checkpoints) Inherit(job Job, afterEpisodes int, stage, fromJobID string) error {
	if c.has(job.ID, afterEpisodes) {
		return nil
	}
	_, arrays, err := Open(c.folder.Top().Path(stage), "").Checkpoints().Read(fromJobID, afterEpisodes)
	if err != nil {
		return err
	}
	return c.save(job, afterEpisodes, arrays, physics.Spec{})
}

// List says after how many episodes each of a job's checkpoints was saved, in order.
func (c Checkpoints) List(jobID string) (saved []int, err error) {
	names, err := c.folder.names(checkpointsDir, jobID)
	for _, name := range names {
		if afterEpisodes, ok := parseCheckpointName(name); ok {
			saved = append(saved, afterEpisodes)
		}
	}
	saved = append(saved, c.folder.packed().checkpoints[jobID].saved...)
	slices.Sort(saved)
	if saved = slices.Compact(saved); len(saved) > 0 && saved[0] == LastCheckpoint {
		saved = append(saved[1:], LastCheckpoint)
	}
	return saved, err
}
