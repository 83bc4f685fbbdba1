package remote

import (
	"context"
	"strings"
	"time"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/sweep/internal/child"
)

const gymPrefix = "gym:"

// bridgeRevision is raised whenever the bridge gives some environment other rows.
const bridgeRevision = 2

// Define makes the definition of Gymnasium's environment ID if the name is
// "gym:ID", and else of the user's own. Only Open launches anything.
func Define(name string) physics.Definition {
	summary, gym, revision := "your own program, which speaks the environment protocol", IsGym(name), 1
	if gym {
		revision = bridgeRevision
		name = gymPrefix + strings.TrimSpace(name[len(gymPrefix):])
		summary = "any Gymnasium environment with vector observations, run by the interpreter that the key python names"
	}
	return physics.Definition{
		Name: name, Summary: summary, Revision: revision,
		Settings: func() physics.Settings { return &settings{name: name, gym: gym} },
	}
}

// IsGym reports whether a name has the prefix "gym:", in any letter case.
func IsGym(name string) bool {
	return len(name) >= len(gymPrefix) && strings.EqualFold(name[:len(gymPrefix)], gymPrefix)
}

type settings struct {
	name    string
	gym     bool
	command []string
	timeout float64
	options map[string]any

	distrusted bool // see [Distrust]
}

func (s *settings) Declare(p *param.Set) {
	if !s.gym {
		s.command = p.Texts("command", nil, "the program and its arguments")
		if err := child.Check(s.command); err != nil {
			p.Fault("command", "%v", err)
		}
	}
	p.Text("version", "", "any text; changing it makes the environment's jobs run again")
	s.timeout = p.Float("timeout", 300, param.Between(0, 1e9), "seconds that each reply may take; 0 for no limit")
	p.Incidental("timeout")
	s.options = p.Others("", "handed to the environment as options")
	if _, given := s.options["command"]; given {
		p.Fault("command", "does not go with %s; set the key python to choose the Python, or drop the prefix for a program of your own", s.name)
	}
}

func (s *settings) Spec() physics.Spec { return physics.Spec{Name: s.name} }

// timed is a command with the environment's timeout, and as yet no program.
func (s *settings) timed() child.Command {
	return child.Command{Timeout: time.Duration(s.timeout * float64(time.Second)), TimeoutKey: "env.timeout"}
}

// Open gives the environment processes of its own. Jobs share theirs through [Pool.Settings].
func (s *settings) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	if s.gym {
		return (&crew{settings: s, spread: Spread{Unforked: true}}).Open(ctx, maxSteps)
	}
	command := s.timed()
	command.Args = s.command
	process, err := child.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	return connect(process, s.name, s.options, maxSteps)
}
