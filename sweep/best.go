package sweep

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/slurm"
	"rlsweep/sweep/grid"
	"rlsweep/sweep/internal/plan"
)

// freshSeeds is how many a winner is run on again.
const freshSeeds = 10

// WriteBestGrid writes a grid file that runs each task's winner, or each search's
// pick, on fresh seeds, in a folder of its own. Warnings go to log.
func WriteBestGrid(w, log io.Writer, catalog Catalog, folder *results.Folder, ranking *rank.Ranking) error {
	best := grid.Pinned{Name: folder.Name() + rank.WinnersSuffix, FirstSeed: ranking.FirstFreshSeed(), Seeds: freshSeeds, Scoring: ranking.Asked}
	for _, g := range ranking.Winners() {
		for _, winner := range g.Champions() {
			config := grid.PinnedConfig{Outputs: winner.Outputs}
			if winner.Label != winner.Agent {
				config.Label = winner.Label
			}
			config.Params = unpinned(log, catalog, g, winner)
			best.Configs, best.Comment = append(best.Configs, config), append(best.Comment, g.Verdict(winner))
		}
	}
	if len(best.Configs) == 0 {
		return results.BadRequest("every job in %s diverged or failed, so there is no winner", folder.Dir())
	}
	best.Comment = append(best.Comment, ranking.Warnings()...)
	best.Comment = append(best.Comment, "Being picked as the best flatters a score. These fresh seeds give the one to report.")
	if ranking.Rule.Training && slices.ContainsFunc(best.Configs, func(c grid.PinnedConfig) bool { return c.Outputs.EvalEpisodes > 0 }) {
		best.Scoring = ranking.Rule
	}
	return best.Write(w)
}

// unpinned returns those of the winner's params that its grid set. The others
// stay unset, so that changing reg still changes critic.reg.
func unpinned(log io.Writer, catalog Catalog, g *rank.Group, winner *rank.Config) param.Object {
	given := winner.Given
	if given == nil {
		given = g.Varying
	}
	config, set, err := plan.Catalog(catalog).Unpin(winner.Example.Params, func(key string) bool {
		return slices.Contains(given, key) || key == plan.Env || rank.IsLength(key)
	})
	if err != nil {
		fmt.Fprintf(log, "warning: this program cannot run config %s; give the grid to the one that did: %v\n", winner.ID, err)
		return winner.Params
	}
	if config.AgentRevision != winner.AgentRevision || config.EnvRevision != winner.EnvRevision {
		fmt.Fprintf(log, "warning: %s or %s has changed since config %s won, so the grid runs other code than was ranked\n", winner.Agent, winner.Env, winner.ID)
	}
	return set
}

// RaceAdvice gives the command that races a table's leaders, if more seeds could tell them apart, and their grid can be raced.
func RaceAdvice(folder *results.Folder, ranking *rank.Ranking) string {
	const enoughSeeds = 40
	for _, g := range ranking.Groups {
		leader := g.Leader()
		if leader.Source == nil || leader.Source.Terms() == nil || !g.Undecided() {
			continue
		}
		terms := leader.Source.Terms()
		if terms.Sampled || terms.Search != nil || leader.HalvedAmong != nil {
			continue
		}
		seeds := max(enoughSeeds, 2*len(leader.Planned))
		set := append(without(terms.Set, "race.max_seeds="), fmt.Sprint("race.max_seeds=", seeds))
		if scoring := grid.ScoringSection(ranking.Asked); scoring != "" && !ranking.Adopted {
			if terms.Race != nil && terms.Scoring != nil { // its section may hold keys of the other scoring
				set = append(without(set, "race.", "race="), fmt.Sprintf("race={max_seeds: %d}", seeds))
			}
			set = append(without(set, "score.", "score="), "score="+scoring)
		}
		command := []string{"sweep", "run", leader.Source.Grid(), "--out", folder.Dir()}
		for _, text := range set {
			command = append(command, "--set", text)
		}
		return "These seeds cannot tell the leaders apart. To give more only to those that could be the best: " + rank.Printable(slurm.ShellLine(command...))
	}
	return ""
}

func without(texts []string, prefixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	})
}

// EpisodeLimit is for [rank.Query].
func (c Catalog) EpisodeLimit(env string, options param.Object) (steps int, known bool) {
	return plan.Catalog(c).EpisodeLimit(env, options)
}
