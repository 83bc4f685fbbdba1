package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/npz"
	"rlsweep/results/rank"
)

// Checkpoints gathers a job's checkpoints into one .npz file, in order, as
// arrays frame_<i>/<name>. The array "episodes" says when each was saved. wanted
// is as for [rank.FindJob].
func Checkpoints(ctx context.Context, f *results.Folder, wanted, to string) (frames int, err error) {
	if !strings.EqualFold(filepath.Ext(to), ".npz") {
		return 0, results.BadRequest("checkpoints make a NumPy archive; end the name %s in .npz", to)
	}
	jobID, saved, err := rank.FindCheckpoints(ctx, f, wanted)
	if err != nil {
		return 0, err
	}
	saved, episodes, err := timeFrames(f, jobID, saved)
	if err != nil {
		return 0, err
	}
	return len(saved), f.WriteFile(to, func(w io.Writer) error {
		archive := npz.NewWriter(w)
		for i, afterEpisodes := range saved {
			path := f.Checkpoints().Path(jobID, afterEpisodes)
			job, arrays, err := f.Checkpoints().Read(jobID, afterEpisodes)
			if err != nil || ctx.Err() != nil {
				return cmp.Or(ctx.Err(), f.Unreadable(path, err))
			}
			if i == 0 {
				f.Checkpoints().Describe(archive, job)
			}
			for _, a := range arrays {
				a.Name = fmt.Sprintf("frame_%d/%s", i, a.Name)
				archive.Array(a)
			}
		}
		archive.Wholes("episodes", episodes)
		return archive.Close()
	})
}

// timeFrames finds when the last checkpoint was saved, and drops it if it only repeats the one before.
func timeFrames(f *results.Folder, jobID string, saved []int) (kept []int, episodes []int64, err error) {
	for _, afterEpisodes := range saved {
		when := int64(afterEpisodes)
		if afterEpisodes == results.LastCheckpoint {
			file, _, err := f.Episodes().Open(jobID)
			if err != nil {
				return nil, nil, f.Unreadable(f.Episodes().Path(jobID), err)
			}
			when = int64(file.Rows())
		}
		if !slices.Contains(episodes, when) {
			kept, episodes = append(kept, afterEpisodes), append(episodes, when)
		}
	}
	return kept, episodes, nil
}
