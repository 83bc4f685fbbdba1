package plan

import (
	"cmp"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/trainer"
	"rlsweep/sweep/remote"
)

// Value is a parameter's value as the user gave it.
type Value struct {
	Texts []string // as typed; a scalar is a list of one
	JSON  string   // what it is to a free-form key, for which quotes and brackets count
}

// Setup is a config's settings, ready to run once the session has its seed.
type Setup struct {
	Session                    rl.Session
	AgentRevision, EnvRevision int
	Lineage                    string // an id that configs share if they differ only in length

	// For the user's own trainer, in place of Session.Agent.
	Trainer  *trainer.Settings
	Request  trainer.Request
	Training string // an id that configs share if they differ only in how its logs are read

	Launch child.Launch
}

// Resolution is what one value for each given key comes to.
type Resolution struct {
	Setup
	// Values lists the active keys so that whether one is active depends only on
	// those before it.
	param.Resolved

	config   Config
	patterns []string // of further files that are code
	stored   int      // how many of Values go into Params
}

// Resolver resolves configs. It is used by one goroutine.
type Resolver struct {
	catalog            Catalog
	freeForm           map[owner]freeForm
	encoder, relatives encoder // the latter for the ids that configs share
	values             []param.Value
	reals              map[string]string // the JSON of the last resolution's free-form values that hold the like of 1.0
}

// NewResolver returns a resolver for the catalog's agents and environments.
func NewResolver(catalog Catalog) *Resolver {
	return &Resolver{catalog: catalog, freeForm: map[owner]freeForm{}, reals: map[string]string{}}
}

// Resolve fills in defaults, drops idle keys, and finds every fault that it can.
// The resolution's Values are valid until the next call.
func (r *Resolver) Resolve(given map[string]Value) Resolution {
	var res Resolution
	clear(r.reals)
	res.Values = append(r.values[:0], param.Value{}, param.Value{})
	agent, env := nameOf(given[Agent]), nameOf(given[Env])
	ownTrainer := strings.EqualFold(agent, trainer.Name)

	spec := r.resolveEnv(&res, given, env, ownTrainer)
	common := r.texts(given, "", owner{}, func(*param.Set) {})
	res.add("", param.Resolve(common, func(p *param.Set) {
		declareLength(p, &res.Session, given, spec.MaxSteps, ownTrainer)
	}))
	if ownTrainer {
		r.resolveTrainer(&res, given, spec)
	} else {
		r.resolveAgent(&res, given, agent, spec)
	}
	res.add("", param.Resolve(common, res.config.Share.declare))
	res.dropUnset(given, isShareKey)
	r.resolveLaunch(&res, given)
	res.Values[0] = param.Value{Key: Env, Value: res.config.Env}
	res.Values[1] = param.Value{Key: Agent, Value: res.config.Agent}
	res.stored = len(res.Values)

	res.add("", param.Resolve(common, func(p *param.Set) {
		declareOutputs(p, &res.config.Outputs, ownTrainer)
		res.config.Saving.declare(p, ownTrainer)
		res.config.Label = declareLabel(p, res.config.Agent)
	}))
	if len(res.Faults) == 0 {
		res.config.Cost = res.estimate(spec)
		res.config.Saving.Bytes = res.snapshotBytes(spec)
	}
	r.values = res.Values
	return res
}

// Config gives the last resolution, if faultless, its identity.
func (r *Resolver) Config(res *Resolution) Config {
	c := res.config
	c.AgentRevision, c.EnvRevision = res.AgentRevision, res.EnvRevision
	c.Episodes, c.TotalSteps = res.Session.Episodes, res.Session.TotalSteps
	r.encoder.identify(&c, res.Values[:res.stored])
	if len(r.reals) > 0 {
		c.Params = r.encoder.paramsWith(r.reals)
	}
	c.Users = r.usersOf(res, &c)
	return c
}

func nameOf(v Value) string { return strings.TrimSpace(strings.Join(v.Texts, ", ")) }

func (r *Resolver) resolveEnv(res *Resolution, given map[string]Value, name string, ownTrainer bool) physics.Spec {
	_, hasCommand := given[EnvPrefix+"command"]
	definition, err := r.catalog.findEnv(name, hasCommand)
	switch {
	case err == nil:
		settings := definition.Settings()
		texts := r.texts(given, EnvPrefix, owner{definition.Name, hasCommand}, func(p *param.Set) { definition.Settings().Declare(p) })
		res.add(EnvPrefix, param.Resolve(texts, settings.Declare))
		r.restorePoints(remote.Options(settings), EnvPrefix)
		res.config.Env, res.EnvRevision, res.Session.Env = definition.Name, definition.Revision, settings
		if hasCommand || remote.IsGym(name) {
			res.config.Runs = UsersEnv
		}
		return settings.Spec()
	case ownTrainer: // which opens its environment itself
		res.config.Env = cmp.Or(name, unnamedEnv)
		res.add(EnvPrefix, param.Resolve(r.texts(given, EnvPrefix, owner{name: unnamedEnv}, declareAnyOptions), declareAnyOptions))
	default:
		res.config.Env = name
		res.fault(Env, err)
	}
	return physics.Spec{Name: name}
}

const unnamedEnv = "unnamed"

func declareAnyOptions(p *param.Set) { p.Others("", "handed to the trainer") }

func (r *Resolver) resolveAgent(res *Resolution, given map[string]Value, name string, spec physics.Spec) {
	definition, err := r.catalog.findAgent(name)
	if err != nil {
		res.config.Agent = name
		res.fault(Agent, err)
		return
	}
	settings := definition.Settings()
	texts := r.texts(given, "", owner{name: definition.Name}, func(p *param.Set) { definition.Settings().Declare(p, spec) })
	res.add("", param.Resolve(texts, func(p *param.Set) { settings.Declare(p, spec) }))
	res.config.Agent, res.AgentRevision, res.Session.Agent = definition.Name, definition.Revision, settings
	// Another program's environment is checked when a job opens it.
	if known := spec.ObservationSize > 0; known {
		if err := settings.Check(spec); err != nil {
			res.fault(Agent, err)
		}
	}
}

func (r *Resolver) resolveTrainer(res *Resolution, given map[string]Value, spec physics.Spec) {
	options := map[string]any{}
	for _, v := range res.Values {
		if option, ok := strings.CutPrefix(v.Key, EnvPrefix); ok {
			options[option] = v.Value
		}
	}
	res.config.Agent, res.AgentRevision, res.Trainer = trainer.Name, trainer.Revision, &trainer.Settings{}
	res.add("", param.Resolve(r.texts(given, "", owner{name: trainer.Name}, new(trainer.Settings).Declare), res.Trainer.Declare))
	res.dropUnset(given, trainer.Optional)
	res.config.Runs, res.config.GraceSeconds, res.config.MayStopEarly = UsersTrainer, res.Trainer.Grace, res.Trainer.MayStopEarly
	r.restorePoints(options, EnvPrefix)
	r.restorePoints(res.Trainer.Args, ArgsPrefix)
	s := &res.Session
	res.Request = trainer.Request{
		Env: res.config.Env, EnvOptions: options, Args: res.Trainer.Args,
		Episodes: s.Episodes, TotalSteps: s.TotalSteps, MaxSteps: s.MaxSteps, EnvLimit: spec.MaxSteps,
	}
	if fault := res.Trainer.Check(res.Request); fault != nil {
		res.Faults = append(res.Faults, *fault)
	}
}

// dropUnset leaves out the keys that are stored only where a grid sets them.
func (r *Resolution) dropUnset(given map[string]Value, optional func(key string) bool) {
	r.Values = slices.DeleteFunc(r.Values, func(v param.Value) bool {
		if !optional(v.Key) {
			return false
		}
		_, set := given[v.Key]
		return !set
	})
}

func (r *Resolution) fault(key string, err error) {
	r.Faults = append(r.Faults, param.Note{Key: key, Message: err.Error()})
}

func (r *Resolution) add(prefix string, part param.Resolved) {
	for _, v := range part.Values {
		v.Key = prefix + v.Key
		r.Values = append(r.Values, v)
	}
	for _, v := range part.Added {
		v.Key = prefix + v.Key
		r.Added = append(r.Added, v)
	}
	for _, n := range part.Faults {
		r.Faults = append(r.Faults, param.Note{Key: prefix + n.Key, Message: n.Message})
	}
	for _, n := range part.Warnings {
		r.Warnings = append(r.Warnings, param.Note{Key: prefix + n.Key, Message: n.Message})
	}
}
