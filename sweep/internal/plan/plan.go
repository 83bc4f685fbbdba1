// Package plan holds what a grid expands to: configs, seeds and their jobs, each
// with a stable identity.
//
// A [Resolver] takes one value for each key that the user gave, and has the environment
// and the agent declare their parameters against those. That fills in defaults, drops
// idle keys, and finds faults. The hash of the values is the config's id (identity.go).
//
// A plan is plain data, so encoding/json can freeze it for Slurm's tasks. A job gets its
// settings back from its config's params, once, by [Catalog.Restore].
package plan

import (
	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/rl"
	"rlsweep/sweep/internal/code"
)

// Plan is every config of a grid on every seed.
type Plan struct {
	Name    string
	Text    []byte `json:"-"` // of the grid file
	Seeds   []int64
	Configs []Config
	Varying []string // the grid's keys whose values differ between configs
	Halving Halving
	Search  *Search    // nil if it ends in no pick
	Race    *Race      // nil if it is none
	Scoring score.Rule // as the grid gives it
	Sampled bool       // the grid has a search or halving
	Set     []string   // what --set laid over the grid
	Slurm   Slurm
	Code    *code.Edition // nil if it runs none of the user's
}

// Race gives further seeds only to the configs that could still be the best.
type Race struct {
	MaxSeeds int
	Within   float64 // it ends when no config can be better than the leader by so much
}

// Slurm is what the grid's slurm block asks of each task. Zero leaves it to the cluster.
type Slurm struct {
	Partition, Account, Time, Memory string
	CPUs                             int
	Options                          []string // further arguments for sbatch
}

// Config is a full set of resolved parameters.
type Config struct {
	ID, Label, Agent, Env      string
	AgentRevision, EnvRevision int
	Params                     string   // flat JSON, from which [Catalog.Restore] rebuilds the settings
	Unhashed                   []string // the keys of Params that are no part of ID
	Episodes, TotalSteps       int      // at most one is set
	Varying                    []string // its plan's
	Runs                       Runs
	Users                      *Users // nil if it runs no other program
	Share                      Share
	GraceSeconds               float64  // that its program may take to save
	MayStopEarly               bool     // that program may end before its budget
	Given                      []string // the keys that the grid sets
	Base                       string   // the id of the config that it is an ablation of
	Outputs                    results.Outputs
	Saving                     Saving
	Cost                       rl.Estimate // of one job
}

// Runs says whose code a config's jobs run, and so how much is known of their cost.
type Runs int

// With a program in either place, a config's cost lacks that program and all that depends on it.
const (
	BuiltIn      Runs = iota
	UsersEnv          // a built-in agent plays in another program
	UsersTrainer      // another program does all
)

// Job is a config on one seed.
type Job struct {
	ID     string
	Seed   int64
	Config *Config
}

// With returns a plan of other configs on the same seeds, which all run in full.
func (p *Plan) With(configs []Config) *Plan {
	other := *p
	other.Configs, other.Halving = configs, Halving{}
	return &other
}

// Len counts the jobs.
func (p *Plan) Len() int { return len(p.Configs) * len(p.Seeds) }

// Job returns job i. A config's seeds lie side by side.
func (p *Plan) Job(i int) Job {
	config, seed := &p.Configs[i/len(p.Seeds)], p.Seeds[i%len(p.Seeds)]
	return Job{ID: results.JobID(config.ID, seed), Seed: seed, Config: config}
}

// Jobs returns all the jobs, in order.
func (p *Plan) Jobs() []Job {
	jobs := make([]Job, p.Len())
	for i := range jobs {
		jobs[i] = p.Job(i)
	}
	return jobs
}
