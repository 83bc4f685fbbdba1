package plan

import (
	"strings"
	"unicode"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/rl"
)

// Keys that belong to no one agent or environment.
const (
	Agent      = "agent"
	Env        = "env"
	EnvPrefix  = "env."
	ArgsPrefix = "args."
	Label      = "label"
	Episodes   = "episodes"
	TotalSteps = "total_steps"
)

const defaultEpisodes = 100

// declareLength declares how long a job runs. A trainer of the user's has
// defaults of its own, so it is told only what the grid gives.
func declareLength(p *param.Set, s *rl.Session, given map[string]Value, envLimit int, ownTrainer bool) {
	_, byEpisodes := given[Episodes]
	_, bySteps := given[TotalSteps]
	_, limited := given["max_steps"]
	p.When(byEpisodes || !bySteps && !ownTrainer, "", func() {
		s.Episodes = p.Int(Episodes, defaultEpisodes, param.AtLeast(1), "how many training episodes a job plays")
	})
	p.When(bySteps, "", func() {
		s.TotalSteps = p.Int(TotalSteps, 0, param.AtLeast(1), "in place of episodes: no episode starts after this many steps")
	})
	if byEpisodes && bySteps {
		p.Fault(TotalSteps, "sets the run's length, and so does episodes; keep one of the two")
	} else if bySteps && s.TotalSteps == 0 {
		p.Fault(TotalSteps, "must be at least 1; to count in episodes, remove it")
	}
	p.When(limited || !ownTrainer, "", func() {
		s.MaxSteps = p.Int("max_steps", envLimit, param.AtLeast(1), "the limit on an episode, if not the environment's own")
	})
	p.When(!ownTrainer, builtinAgent, func() {
		s.MaxTrainSeconds = p.Float("max_train_seconds", 0, param.AtLeast(0),
			"training, but not play, stops once it has taken this long; 0 for never. Makes results depend on the machine")
	})
}

const builtinAgent = "an agent other than command"

func declareOutputs(p *param.Set, o *results.Outputs, ownTrainer bool) {
	p.When(!ownTrainer, builtinAgent, func() {
		o.EvalEpisodes = p.Int("eval_episodes", 0, param.AtLeast(0), "greedy episodes played at the end, into evals/")
		p.When(o.EvalEpisodes > 0, "eval_episodes above 0", func() {
			o.EvalEvery = p.Int("eval_every", 0, param.AtLeast(0), "also evaluate after every so many episodes")
			o.EvalEverySteps = p.Int("eval_every_steps", 0, param.AtLeast(0), "also evaluate whenever exactly so many more steps have been taken")
		})
		o.Checkpoint = p.Bool("checkpoint", true, "save the trained parameters")
		p.When(o.Checkpoint, "checkpoint: true", func() {
			o.CheckpointEvery = p.Int("checkpoint_every", 0, param.AtLeast(0), "also save them after every so many episodes")
		})
	})
}

func (s *Saving) declare(p *param.Set, ownTrainer bool) {
	p.When(!ownTrainer, builtinAgent, func() {
		s.Seconds = p.Float("snapshot_seconds", 60, param.Between(0, 1e9), "a running job saves its whole state this often, and when told to stop; 0 for never")
		s.Keep = p.Bool("keep_snapshot", false, "keep the last state, so that a longer run goes on from it")
	})
}

func declareLabel(p *param.Set, agent string) string {
	const longest = 200
	label := p.Text(Label, agent, "the config's name in tables and figures")
	if label != agent && (strings.TrimSpace(label) == "" || len(label) > longest || strings.ContainsFunc(label, unicode.IsControl)) {
		p.Fault(Label, "must be one line of text, of at most %d bytes", longest)
	}
	return label
}
