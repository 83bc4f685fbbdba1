package plan

import (
	"cmp"
	"slices"
	"strconv"

	"rlsweep/param"
	"rlsweep/results"
)

// Saving says which snapshots a job keeps. It leaves the job's rows, and so its identity, alone.
type Saving struct {
	Seconds float64 // between those of a running job; 0 for none
	Bytes   float64 // the most that one takes, as a guess
	Keep    bool    // its last, for a longer job
	// A short rung's job keeps its last for the next rung, and so makes the outputs
	// on the way that the full run needs, though it is done without them.
	Promoted bool
	Carried  results.Outputs
}

// Length is how long the config's jobs run, in episodes or else in steps.
func (c *Config) Length() int { return cmp.Or(c.Episodes, c.TotalSteps) }

// Unit is what Length counts.
func (c *Config) Unit() string {
	if c.TotalSteps > 0 {
		return "step"
	}
	return "episode"
}

// Seconds is a job's cost with that of storing its results, which is most of a tiny
// job's time on a shared filesystem.
func (c *Config) Seconds() float64 { return c.Cost.Seconds + 0.05 }

// Shorten returns config cut to the given length, as a short rung runs it.
func (r *Resolver) Shorten(config Config, length int) (Config, error) {
	key := Episodes
	if config.TotalSteps > 0 {
		key = TotalSteps
	}
	given, err := parseParams(config.Params)
	if err != nil {
		return Config{}, err
	}
	given[key] = Value{Texts: []string{strconv.Itoa(length)}}
	resolution := r.Resolve(given)
	short := r.Config(&resolution)
	if config.Users != nil {
		short = short.UnderCode(config.Users.Version)
	}
	short.Label, short.Varying, short.Outputs = config.Label, config.Varying, results.Outputs{}
	short.Saving = Saving{Seconds: config.Saving.Seconds, Bytes: short.Saving.Bytes, Promoted: true, Carried: onTheWay(config.Outputs)}
	return short, resolution.err()
}

// lineage is the id that the config would have if it ran for one episode.
func (r *Resolver) lineage(res *Resolution) string {
	values := slices.Clone(res.Values[:res.stored])
	for i, v := range values {
		if v.Key == Episodes || v.Key == TotalSteps {
			values[i] = param.Value{Key: Episodes, Value: 1}
		}
	}
	shortest := Config{AgentRevision: res.AgentRevision, EnvRevision: res.EnvRevision}
	r.relatives.identify(&shortest, values)
	return shortest.ID
}

// onTheWay leaves out the outputs that are made only at a job's end.
func onTheWay(o results.Outputs) results.Outputs {
	if o.EvalEvery == 0 && o.EvalEverySteps == 0 {
		o.EvalEpisodes = 0
	}
	o.Checkpoint = o.CheckpointEvery > 0
	return o
}
