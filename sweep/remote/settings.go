package remote

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/scripts"
	"rlsweep/sweep/internal/child"
)

const gymPrefix = "gym:"

// Define makes the definition of Gymnasium's environment ID if the name is
// "gym:ID", and else of the user's own. Only Open launches anything.
func Define(name string) physics.Definition {
	summary, gym := "your own program, which speaks the environment protocol", IsGym(name)
	if gym {
		name = gymPrefix + strings.TrimSpace(name[len(gymPrefix):])
		summary = "any Gymnasium environment with vector observations, run by the Python in SWEEP_PYTHON"
	}
	return physics.Definition{
		Name: name, Summary: summary, Revision: 1,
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
}

func (s *settings) Declare(p *param.Set) {
	if !s.gym {
		s.command = p.Texts("command", nil, "the program and its arguments")
		if err := child.Check(s.command); err != nil {
			p.Fault("command", "%v", err)
		}
	}
	p.Text("version", "", "change this when the environment's code changes, so that its jobs run again")
	s.timeout = p.Float("timeout", 300, param.Between(0, 1e9), "seconds that each reply may take; 0 for no limit")
	p.Incidental("timeout")
	s.options = p.Others("", "handed to the environment as options")
	if _, given := s.options["command"]; given {
		p.Fault("command", "does not go with %s; set SWEEP_PYTHON to choose the Python, or drop the prefix for a program of your own", s.name)
	}
}

func (s *settings) Spec() physics.Spec { return physics.Spec{Name: s.name} }

func (s *settings) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	command := child.Command{Args: s.command, Timeout: time.Duration(s.timeout * float64(time.Second)), TimeoutKey: "env.timeout"}
	if s.gym {
		python := cmp.Or(os.Getenv("SWEEP_PYTHON"), "python3")
		command.Args = []string{python, "-c", scripts.GymBridge, s.name[len(gymPrefix):]}
		// Python would otherwise order a set of strings anew in each process.
		command.Env = []string{"PYTHONHASHSEED=" + cmp.Or(os.Getenv("PYTHONHASHSEED"), "0")}
	}
	process, err := child.Start(ctx, command)
	if err != nil && s.gym {
		err = fmt.Errorf("%s needs a Python with Gymnasium, named by SWEEP_PYTHON: %w", s.name, err)
	}
	if err != nil {
		return nil, err
	}
	return connect(process, s.name, s.options, maxSteps)
}
