package grid

import (
	"slices"

	"rlsweep/param"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/plan"
)

// scoringKeys say how jobs are scored. They stand in the section score, or in a search or race.
var scoringKeys = []string{"last", "last_steps", "at_steps", "evals", "training", "metric", "goal"}

func declareScoring(p *param.Set) score.Rule {
	return score.Rule{
		Last: p.Int("last", 0, param.AtLeast(1), ""), LastSteps: p.Int("last_steps", 0, param.AtLeast(1), ""),
		AtSteps: p.Int("at_steps", 0, param.AtLeast(1), ""), Evals: p.Bool("evals", false, ""), Training: p.Bool("training", false, ""),
		Metric: p.Text("metric", "", ""), Minimize: p.Choice("goal", "maximize", []string{"maximize", "minimize"}, "") == "minimize",
	}
}

func (r *reader) readScoring(g *grid, root *node) {
	for _, section := range []string{"search", "race", "score"} {
		n := root.find(section)
		if n == nil {
			continue
		}
		own := *n
		if section != "score" { // whose other keys have been read
			own.kind, own.fields = mapping, slices.DeleteFunc(slices.Clone(n.fields), func(f field) bool { return !slices.Contains(scoringKeys, f.key) })
			if len(own.fields) == 0 {
				continue
			}
		}
		if g.scoring != nil {
			r.faults.add(n.at, section, "says how jobs are scored, and so does %s; keep those keys in one of the two", g.scoringSection)
		}
		g.scoring, g.scoringSection = n, section
		r.readBlock(section, &own, func(p *param.Set) { g.Scoring = declareScoring(p) })
		rule := &g.Scoring
		if rule.Last > 0 && rule.LastSteps > 0 || rule.Evals && rule.Last+rule.LastSteps > 0 {
			r.faults.add(n.at, section, "last, last_steps and evals each say which episodes are scored; keep one")
		} else if rule.Evals && rule.Training {
			r.faults.add(n.at, section, "scores evaluations or training, not both; keep one of evals and training")
		}
		if n.find("evals") != nil {
			*rule = rule.Settled(false)
		}
	}
}

func (x *expansion) checkScoring() {
	for i := 0; i < len(x.Configs) && x.scoring != nil; i++ {
		c := &x.Configs[i]
		if x.Scoring.Evals && c.Runs != plan.UsersTrainer && c.Outputs.EvalEpisodes == 0 {
			x.faults.add(x.scoring.find("evals").at, x.scoringSection+".evals", "scores evaluations, and %s plays none; set eval_episodes under params", c.Label)
		}
		if c.TotalSteps > 0 && x.Scoring.AtSteps > c.TotalSteps {
			x.faults.add(x.scoring.find("at_steps").at, x.scoringSection+".at_steps", "lies beyond total_steps, %d; lower it", c.TotalSteps)
		}
	}
}
