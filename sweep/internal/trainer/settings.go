// Package trainer runs a user's own training program as an agent.
//
// The program gets its job in its arguments (request.go, flags.go) and as JSON on its stdin.
// Its episodes come back in one of two ways. It prints them as lines of JSON, which are checked
// as they come (rows.go) and, if it resumes, kept in a journal (resume.go). Or it writes its usual
// logs, which package scriptlog reads once it has ended (logged.go). Either way they are
// held to the job's budget (budget.go).
//
// Reading is apart from training. A record says that a program has ended well (training.go),
// so a job that differs only in its read keys reads the same logs, and starts nothing.
package trainer

import (
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// The trainer's entry among the agents.
const (
	Name     = "command"
	Summary  = "your own training program, whose episodes are read from its logs or its stdout"
	Revision = 1
)

// Optional reports whether a key is stored only where a grid sets it.
func Optional(key string) bool {
	return slices.Contains([]string{parallelEnvsKey, mayStopEarlyKey, resumeKey, graceKey, flagStyleKey, ReadKey}, key) || strings.HasPrefix(key, ReadKey+".")
}

const (
	commandKey      = "command"
	timeoutKey      = "timeout"
	parallelEnvsKey = "parallel_envs"
	graceKey        = "grace_seconds"
	mayStopEarlyKey = "may_stop_early"
	resumeKey       = "resume"
	flagStyleKey    = "flag_style"
	argsPrefix      = "args."
)

// resumingGrace fits in the half minute that Slurm usually leaves between SIGTERM and SIGKILL.
const resumingGrace = 20

// Settings say how to start the program.
type Settings struct {
	Command              []string
	Timeout, Grace       float64
	Resume, MayStopEarly bool
	FlagStyle            string
	Read                 scriptlog.Source // with no format if episodes come on stdout
	ParallelEnvs         int
	Args                 map[string]any
}

// Declare fills the settings.
func (s *Settings) Declare(p *param.Set) {
	s.Command = p.Texts(commandKey, nil, "the program and its arguments, which may hold {placeholders}")
	p.Text("version", "", "change this to run the jobs again, as when a package or a tool that they use has changed")
	s.Timeout = p.Float(timeoutKey, 0, param.Between(0, 1e9), "seconds that the program may go without reporting an episode; 0 for no limit")
	p.Incidental(timeoutKey)
	s.ParallelEnvs = p.Int(parallelEnvsKey, 0, param.AtLeast(1), "episodes that total_steps may cut short at once; args.n_envs, args.num_envs or 1 unless set")
	p.Incidental(parallelEnvsKey)
	s.MayStopEarly = p.Bool(mayStopEarlyKey, false, "the program may end before its budget, as when it has solved the task")
	p.Incidental(mayStopEarlyKey)
	s.Resume = p.Bool(resumeKey, false, "the program goes on from its own checkpoint in {job_dir}, so the rows of earlier attempts are kept")
	p.Added(resumeKey, false)
	if s.Resume {
		s.Grace = resumingGrace
	}
	s.Grace = p.Float(graceKey, s.Grace, param.Between(0, 3600), "how long the program may take to save after SIGTERM; 20 with resume")
	p.Incidental(graceKey)
	s.FlagStyle = p.Choice(flagStyleKey, argparse, []string{argparse, tyro, equals, hydra, absl, colon}, "how {flags} writes the arguments")
	p.Added(flagStyleKey, argparse)
	s.declareRead(p)
	if s.FlagStyle == hydra { // which takes agent=ppo beside agent.lr=0.1
		s.Args = p.OverlappingOthers(argsPrefix, "handed to the program")
	} else {
		s.Args = p.Others(argsPrefix, "handed to the program")
	}
	p.Main(commandKey, ReadKey, flagStyleKey, argsPrefix+"*")
	if err := child.Check(s.Command); err != nil {
		p.Fault(commandKey, "%v", err)
	}
}
