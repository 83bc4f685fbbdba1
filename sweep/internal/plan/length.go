package plan

import (
	"cmp"
	"rlsweep/results"
	"strconv"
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
	short, err := r.withLength(config, key, length)
	short.Label, short.Varying, short.Outputs = config.Label, config.Varying, results.Outputs{}
	short.Saving = Saving{Seconds: config.Saving.Seconds, Bytes: short.Saving.Bytes, Promoted: true, Carried: onTheWay(config.Outputs)}
	return short, err
}

// Lineage returns an id that configs share if they differ only in length.
func (r *Resolver) Lineage(config Config) (string, error) {
	shortest, err := r.withLength(config, Episodes, 1)
	return shortest.ID, err
}

func (r *Resolver) withLength(config Config, key string, length int) (Config, error) {
	given, err := parseParams(config.Params)
	if err != nil {
		return Config{}, err
	}
	delete(given, TotalSteps)
	given[key] = Value{Texts: []string{strconv.Itoa(length)}}
	resolution := r.Resolve(given)
	if err := resolution.err(); err != nil {
		return Config{}, err
	}
	return r.Config(&resolution), nil
}

// onTheWay leaves out the outputs that are made only at a job's end.
func onTheWay(o results.Outputs) results.Outputs {
	if o.EvalEvery == 0 && o.EvalEverySteps == 0 {
		o.EvalEpisodes = 0
	}
	o.Checkpoint = o.CheckpointEvery > 0
	return o
}
