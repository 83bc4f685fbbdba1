package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rlsweep/rl"
	"rlsweep/sweep"
)

// The folder holds the example grids of 45136db, and a file that its `best --grid`
// wrote. For each grid and agent, jobs.txt has how many jobs that release planned, and
// a digest of their ids. Only a raised revision may change the ids.
func TestReleasedGridsPlanTheSameJobs(t *testing.T) {
	const dir = "testdata/release/grids"
	b := bench{t, dir}
	text, err := os.ReadFile(dir + "/jobs.txt")
	b.must(err)
	planned := map[string]map[string][]string{}
	for line := range strings.Lines(string(text)) {
		var grid, agent, digest string
		var jobs int
		_, err := fmt.Sscan(line, &grid, &agent, &jobs, &digest)
		b.must(err)
		if planned[grid] == nil {
			planned[grid] = b.idsByAgent(grid)
		}
		ids := slices.Sorted(slices.Values(planned[grid][agent]))
		raised := slices.ContainsFunc(sweep.Builtin().Agents, func(d rl.Definition) bool { return d.Name == agent && d.Revision > 1 })
		if len(ids) != jobs {
			t.Errorf("%s has %d jobs of %s, not %d", grid, len(ids), agent, jobs)
		} else if same := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(ids, " ")))) == digest; same == raised {
			t.Errorf("%s, %s: the same ids: %v; a raised revision: %v", grid, agent, same, raised)
		}
	}
}

func (b bench) idsByAgent(grid string) map[string][]string {
	var stderr strings.Builder
	command := exec.CommandContext(b.Context(), "sweep", "plan", grid, "--json", "--out", b.TempDir())
	command.Dir, command.Stderr = b.dir, &stderr
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", grid, err, &stderr)
	}
	ids := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		var job struct {
			ID    string `json:"job_id"`
			Agent string
		}
		b.must(json.Unmarshal([]byte(line), &job))
		ids[job.Agent] = append(ids[job.Agent], job.ID)
	}
	return ids
}
