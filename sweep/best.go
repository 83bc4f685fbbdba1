package sweep

import (
	"fmt"
	"io"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/score"
	"rlsweep/sweep/grid"
	"rlsweep/sweep/internal/plan"
)

// freshSeeds is how many a winner is run on again.
const freshSeeds = 10

// WriteBestGrid writes a grid file that runs each task's winner, or each search's
// pick, on fresh seeds, in a folder of its own. Warnings go to log.
func WriteBestGrid(w, log io.Writer, catalog Catalog, folder *results.Folder, ranking *rank.Ranking) (err error) {
	best := grid.Pinned{Name: folder.Name() + "-best", FirstSeed: ranking.FirstFreshSeed(), Seeds: freshSeeds}
	for _, g := range ranking.Winners() {
		for _, winner := range g.Champions() {
			config := grid.PinnedConfig{Outputs: winner.Outputs}
			if winner.Label != winner.Agent {
				config.Label = winner.Label
			}
			if config.Params, err = param.ParseObject(unpinned(log, catalog, winner.Example)); err != nil {
				return err
			}
			best.Configs, best.Comment = append(best.Configs, config), append(best.Comment, g.Verdict(winner))
		}
	}
	if len(best.Configs) == 0 {
		return results.BadRequest("every job in %s diverged, so there is no winner", folder.Dir())
	}
	best.Comment = append(best.Comment, ranking.Warnings()...)
	best.Comment = append(best.Comment, "Being picked as the best flatters a score. These fresh seeds give the one to report.")
	if rule := ranking.Rule; rule.Minimize || rule.String() != (score.Rule{}).String() {
		best.Comment = append(best.Comment, rank.Printable("The score was "+rule.String()+". `sweep run` shows another; give `sweep best` the flags for this one."))
	}
	return best.Write(w)
}

// unpinned is the winner's params without the keys that follow others in the
// catalog's agents, so that changing reg still changes critic.reg.
func unpinned(log io.Writer, catalog Catalog, winner results.Job) string {
	config, err := plan.Catalog(catalog).Unpin(winner.Params)
	if err != nil {
		fmt.Fprintf(log, "warning: this program cannot run config %s; give the grid to the one that did: %v\n", winner.ConfigID, err)
		return winner.Params
	}
	if config.AgentRevision != winner.AgentRevision || config.EnvRevision != winner.EnvRevision {
		fmt.Fprintf(log, "warning: %s or %s has changed since config %s won, so the grid runs other code than was ranked\n", winner.Agent, winner.Env, winner.ConfigID)
	}
	return config.Params
}

// EpisodeLimit is for [rank.Query].
func (c Catalog) EpisodeLimit(env string, options param.Object) (steps int, known bool) {
	return plan.Catalog(c).EpisodeLimit(env, options)
}
