package runner

import (
	"context"
	"errors"
	"maps"
	"slices"

	"rlsweep/physics"
	"rlsweep/sweep/internal/machine"
	"rlsweep/sweep/remote"
)

// probeReport is what a probe found. An environment that fails leaves the rest of it
// zero, and its jobs to say why.
type probeReport struct {
	Spec       physics.Spec
	Bytes      float64 // that one process of it takes
	Length     float64 // mean steps of a random episode; 0 if none ended
	Difference string  // what did not repeat, if anything
	Warning    string  // the environment's own

	// Of a Gymnasium environment.
	Unforked  bool    // it works only in the process that imported it, or no two imports are alike
	Shares    bool    // several of it can be in one process
	Obstacle  string  // why they cannot, if that is known
	LaneBytes float64 // that each further one takes there
}

// spread lays out the environments of a job that has so many CPUs.
func (p probeReport) spread(cpus int) remote.Spread {
	if !p.Shares {
		return remote.Spread{Unforked: p.Unforked}
	}
	return remote.Spread{Processes: max(1, cpus), Unforked: p.Unforked}
}

// prober tries out another program's environment, in processes that no job uses.
type prober struct {
	settings physics.Settings
	maxSteps int
	pythons  *remote.Pool

	episodes  []probedEpisode
	variables map[string]string // of a Gymnasium environment that has just been made
	report    probeReport
}

// run plays a few episodes at random. It then plays them again in a new process, the last
// one first, so that what lasts from one to the next shows too. A Gymnasium environment
// does that beside a second one in the same process, to show whether they disturb each other.
func (p *prober) run(ctx context.Context, gym bool) probeReport {
	err := p.playFirst(ctx)
	if err != nil && gym && ctx.Err() == nil {
		p.report.Unforked = true
		err = p.playFirst(ctx)
		p.report.Unforked = err == nil
	}
	if err != nil {
		return p.report
	}
	if gym {
		p.report.Obstacle = p.playInPairs(ctx)
		if p.report.Obstacle == "" && remote.HoldGenerator(p.variables) { // which it may draw from too seldom for a probe
			p.report.Obstacle = "it keeps a random generator in a module or class"
		}
		p.report.Shares = p.report.Obstacle == ""
	}
	if !p.report.Shares {
		p.report.Difference = p.playAgain(ctx)
		p.report.Unforked = p.report.Unforked || gym && p.report.Difference != ""
	}
	return p.report
}

// inOneProcess gives settings whose open instances share a process, if they are Gymnasium's.
func (p *prober) inOneProcess() physics.Settings {
	return p.pythons.Settings(p.settings, remote.Spread{Processes: 1, Unforked: p.report.Unforked})
}

func (p *prober) playFirst(ctx context.Context) error {
	env, err := p.inOneProcess().Open(ctx, p.maxSteps)
	if err != nil {
		return err
	}
	p.report.Spec = env.Spec()
	if program, ok := env.(interface{ Warning() string }); ok {
		p.report.Warning = program.Warning()
	}
	p.episodes, err = playAtRandom(physics.Limit(env, p.maxSteps))
	p.report.Length, p.report.Bytes = meanLength(p.episodes), memoryOf(env)
	return errors.Join(err, env.Close())
}

func memoryOf(env physics.Env) float64 {
	if program, ok := env.(interface{ ProcessID() int }); ok {
		return machine.TreeMemory(program.ProcessID())
	}
	return 0
}

// playAgain words the first difference, if any, in a program that starts afresh. It also shows
// what an import leaves to chance, such as a generator with no seed. Forks would all inherit
// that, and so every seed and lane would meet the same noise.
func (p *prober) playAgain(ctx context.Context) (difference string) {
	env, err := p.settings.Open(ctx, p.maxSteps)
	if err != nil {
		return ""
	}
	defer func() { _ = env.Close() }()
	if fresh, _ := remote.Variables(env); !maps.Equal(fresh, p.variables) {
		p.report.Unforked = true
	}
	again := newRepetition(physics.Limit(env, p.maxSteps), backwards(p.episodes))
	for difference == "" && err == nil && !again.done() {
		difference, err = again.next()
	}
	return difference
}

func backwards(episodes []probedEpisode) []probedEpisode {
	reversed := slices.Clone(episodes)
	slices.Reverse(reversed)
	return reversed
}

// playInPairs says why two of the environment cannot be in one process, if they cannot.
func (p *prober) playInPairs(ctx context.Context) (obstacle string) {
	const fails, differs = "two of it fail in one process", "two of it in one process disturb each other"
	shared := p.inOneProcess()
	first, err := shared.Open(ctx, p.maxSteps)
	if err != nil {
		return fails
	}
	defer func() { _ = first.Close() }()
	if p.variables, err = remote.Variables(first); err != nil {
		return fails
	}
	second, err := shared.Open(ctx, p.maxSteps)
	if err != nil {
		return fails
	}
	defer func() { _ = second.Close() }()

	pair := []*repetition{
		newRepetition(physics.Limit(first, p.maxSteps), backwards(p.episodes)),
		newRepetition(physics.Limit(second, p.maxSteps), p.episodes),
	}
	for !pair[0].done() {
		for _, again := range pair {
			if difference, err := again.next(); err != nil {
				return fails
			} else if difference != "" {
				return differs
			}
		}
	}
	p.report.LaneBytes = max(0, memoryOf(first)-p.report.Bytes)
	after, err := remote.Variables(first)
	if err != nil {
		return fails
	}
	for _, name := range slices.Sorted(maps.Keys(p.variables)) {
		if after[name] != p.variables[name] {
			return "it changes the variable " + name
		}
	}
	return ""
}
