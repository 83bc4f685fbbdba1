package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"

	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/remote"
)

// Findings keeps what has been learnt and said of environments, so that the stages
// of one run probe and warn once. It also keeps their Pythons warm. The zero value is
// ready, and [Findings.Close] must be called.
type Findings struct {
	probes   sync.Map // an environment's settings → *probed
	said     sync.Map // the warnings
	holds    sync.Map // of the user's code, by id
	openings sync.Map // by program
	pythons  remote.Pool
}

// Close stops the programs that were kept for later jobs.
func (f *Findings) Close() { f.pythons.Close() }

type probed struct {
	once   sync.Once
	report probeReport
}

// probe tries the config's environment, unless that was done for the same settings.
func (r *run) probe(ctx context.Context, config *plan.Config, s rl.Session) probeReport {
	entry, _ := r.Findings.probes.LoadOrStore(envSettings(config), new(probed))
	p := entry.(*probed)
	p.once.Do(func() {
		// As the first worker's job, so that such a job can use its Python afterwards.
		family := child.Family{Log: io.Discard}
		if r.joinFamily(&family, config, &place{Share: plan.Share{CPUs: config.Share.CPUs}}) != nil {
			return // the job tells of it
		}
		trial := prober{settings: s.Env, maxSteps: s.MaxSteps, pythons: &r.Findings.pythons}
		if p.report = trial.run(family.Adopt(ctx), remote.IsGym(config.Env)); p.report.Difference != "" {
			r.warn(config.Env + " does not repeat: " + p.report.Difference + ", given the same seed and actions. " +
				"A job that runs again will give other rows; have reset's seed determine the whole episode")
		}
		if p.report.Warning != "" {
			r.warn(fmt.Sprintf("%s: %.1000s", config.Env, p.report.Warning))
		}
	})
	return p.report
}

// spreadOut returns a job's environment, laid out over processes as its probe allows.
func (r *run) spreadOut(ctx context.Context, config *plan.Config, s rl.Session) physics.Settings {
	if !remote.IsGym(config.Env) {
		return s.Env
	}
	return r.Findings.pythons.Settings(s.Env, r.probe(ctx, config, s).spread(config.Share.CPUs))
}

// envSettings is a config's parameters, cut down to those of its environment.
func envSettings(config *plan.Config) string {
	var params map[string]json.RawMessage
	_ = json.Unmarshal([]byte(config.Params), &params) // they were restored before
	maps.DeleteFunc(params, func(key string, _ json.RawMessage) bool {
		return key != plan.Env && !strings.HasPrefix(key, plan.EnvPrefix) && !strings.HasPrefix(key, plan.VariablesPrefix) && key != plan.CodeKey
	})
	text, _ := json.Marshal(params)
	return string(text)
}

// Say writes a line to w, unless it has been said before.
func (f *Findings) Say(w io.Writer, line string) {
	if f.isNew(line) {
		fmt.Fprintln(w, line)
	}
}

func (f *Findings) isNew(topic string) bool {
	_, said := f.said.LoadOrStore(topic, true)
	return !said
}

// say writes one line on each topic.
func (r *run) say(topic, line string) {
	if r.Findings.isNew(topic) {
		r.tracker.update(func() { r.tracker.bar.Printf("%s\n", line) })
	}
}

func (r *run) warn(text string) { r.say(text, "warning: "+text) }
