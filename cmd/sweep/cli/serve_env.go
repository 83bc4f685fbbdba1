package cli

import (
	"context"
	"fmt"
	"strings"

	"rlsweep/physics"
	"rlsweep/sweep/remote"
)

type serveEnvCmd struct {
	Env string   `arg:"" help:"The environment's name."`
	Set []string `placeholder:"KEY=VALUE" sep:"none" help:"Set an option, such as gravity=-6."`
}

func (c *serveEnvCmd) Run(ctx context.Context, a *app) error {
	definition, err := c.definition(a.catalog.Envs)
	if err != nil {
		return badInput{err}
	}
	options, err := c.options()
	if err != nil {
		return badInput{err}
	}
	server, err := remote.NewServer(ctx, definition, options)
	if err != nil {
		return badInput{err}
	}
	// A read of stdin cannot be interrupted, so a signal leaves it behind.
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, a.stdin, a.stdout) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *serveEnvCmd) definition(definitions []physics.Definition) (physics.Definition, error) {
	var names []string
	for _, d := range definitions {
		if strings.EqualFold(d.Name, c.Env) {
			return d, nil
		}
		names = append(names, d.Name)
	}
	return physics.Definition{}, fmt.Errorf("%q is not a built-in environment; use one of %s", c.Env, strings.Join(names, ", "))
}

func (c *serveEnvCmd) options() (map[string][]string, error) {
	options := map[string][]string{}
	for _, assignment := range c.Set {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s has no value; write KEY=VALUE", assignment)
		}
		key = strings.TrimSpace(key)
		if options[key] != nil {
			return nil, fmt.Errorf("--set gives %s twice; keep one", key)
		}
		options[key] = []string{value}
	}
	return options, nil
}
