package schedule

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/sweep/internal/plan"
)

// promote returns the ids of a rung's best configs, or nil if it is unfinished. The
// answer is kept in a file, so that the next rung's many tasks need not each read every result.
func promote(stage *plan.Plan, dir string, keep int) (map[string]bool, error) {
	folder := results.Open(dir, "")
	path := folder.Decisions().PromotedPath(decisionDigest(stage, keep))
	text, _ := os.ReadFile(path) // worked out again if absent or damaged
	if kept := setOf(strings.Fields(string(text))); countIn(stage, kept) == keep {
		return kept, nil
	}
	ranked, err := rank(stage, folder)
	if ranked == nil {
		return nil, err
	}
	_ = folder.Publish(path, disk.Options{}, disk.Bytes([]byte(strings.Join(ranked[:keep], "\n")+"\n"))) // as above
	return setOf(ranked[:keep]), nil
}

// decisionDigest covers all that the decision depends on.
func decisionDigest(stage *plan.Plan, keep int) []byte {
	var ids []string
	for _, config := range stage.Configs {
		ids = append(ids, config.ID)
	}
	slices.Sort(ids)
	sum := sha256.Sum256(fmt.Append(nil, ids, slices.Sorted(slices.Values(stage.Seeds)), keep))
	return sum[:8]
}

func setOf(ids []string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func countIn(stage *plan.Plan, ids map[string]bool) (n int) {
	for _, config := range stage.Configs {
		if ids[config.ID] {
			n++
		}
	}
	return n
}

// standing is how a config did in a rung, over all its seeds.
type standing struct {
	id       string
	diverged int
	score    float64 // the sum, over the other seeds, of the mean return in the rung's second half
}

// rank returns the configs' ids, best first, or nil if a job has yet to end.
func rank(stage *plan.Plan, folder *results.Folder) ([]string, error) {
	listing, err := folder.List()
	if err != nil {
		return nil, err
	}
	for _, job := range stage.Jobs() {
		if state := listing.State(job.ID, results.Outputs{}); state != results.Done && state != results.Diverged {
			return nil, nil
		}
	}
	seeds := slices.Sorted(slices.Values(stage.Seeds)) // which fixes the order of summation
	standings := make([]standing, len(stage.Configs))
	for i, config := range stage.Configs {
		if standings[i], err = judge(config, seeds, folder, listing); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(standings, func(a, b standing) int {
		return cmp.Or(a.diverged-b.diverged, cmp.Compare(b.score, a.score), strings.Compare(a.id, b.id))
	})
	ids := make([]string, len(standings))
	for i, s := range standings {
		ids[i] = s.id
	}
	return ids, nil
}

func judge(config plan.Config, seeds []int64, folder *results.Folder, listing *results.Listing) (standing, error) {
	s := standing{id: config.ID}
	for _, seed := range seeds {
		id := results.JobID(config.ID, seed)
		if listing.State(id, results.Outputs{}) == results.Diverged {
			s.diverged++
			continue
		}
		returns, err := folder.Episodes().Returns(id)
		if err != nil {
			return s, err
		}
		s.score += stat.Mean(returns[len(returns)/2:], nil)
	}
	return s, nil
}
