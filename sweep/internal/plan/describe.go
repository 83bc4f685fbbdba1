package plan

import (
	"slices"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/trainer"
	"rlsweep/sweep/remote"
)

// Topic is an agent, an environment or what they all share, with its parameters.
type Topic struct {
	Name, Summary string
	Params        []param.Info
}

// CommonTopic describes the keys that belong to no one agent or environment.
func CommonTopic() Topic {
	infos := param.Describe(func(p *param.Set) {
		p.Text(Env, "", "the environment")
		p.Text(Agent, "", "the agent")
		declareLength(p, &rl.Session{}, nil, 0, false)
		new(Share).declare(p)
		declareOutputs(p, new(results.Outputs), false)
		declareLaunch(p, new(child.Launch), true)
		new(Saving).declare(p, false)
		declareLabel(p, "the agent's name")
	})
	return Topic{Name: "Every grid", Summary: "what runs, for how long, and what it writes", Params: infos}
}

// AgentTopics describes each agent, with the defaults that it has in the first
// environment that it can act in.
func (c Catalog) AgentTopics() []Topic {
	var specs []physics.Spec
	for _, d := range c.Envs {
		settings := d.Settings()
		param.Resolve(nil, settings.Declare)
		specs = append(specs, settings.Spec())
	}
	var topics []Topic
	for _, d := range c.Agents {
		i := slices.IndexFunc(specs, func(spec physics.Spec) bool {
			settings := d.Settings()
			param.Resolve(nil, func(p *param.Set) { settings.Declare(p, spec) })
			return settings.Check(spec) == nil
		})
		var spec physics.Spec
		if i >= 0 {
			spec = specs[i]
		}
		topics = append(topics, Topic{d.Name, d.Summary, param.Describe(func(p *param.Set) { d.Settings().Declare(p, spec) })})
	}
	return append(topics, Topic{trainer.Name, trainer.Summary, param.Describe(new(trainer.Settings).Declare)})
}

// EnvTopics describes each environment, and the two kinds that other programs provide.
func (c Catalog) EnvTopics() []Topic {
	var topics []Topic
	for _, d := range slices.Concat(c.Envs, []physics.Definition{remote.Define(anyGym), remote.Define("your-own")}) {
		infos := param.Describe(d.Settings().Declare)
		for i := range infos {
			infos[i].Key = EnvPrefix + infos[i].Key
		}
		topics = append(topics, Topic{d.Name, d.Summary, infos})
	}
	return topics
}
