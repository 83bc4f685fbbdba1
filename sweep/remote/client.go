package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"rlsweep/physics"
)

// peer is the program at the other end; see [child.Process].
type peer interface {
	Send(value any) error
	ReadLine() ([]byte, error)
	Fail(fault error) error
	ID() int
	Close()
}

// client is an environment that another program plays.
type client struct {
	peer    peer
	spec    physics.Spec
	warning string
	last    reply // to a step
	mask    []bool

	begun   bool  // BeginStep has sent the coming step's request
	sendErr error // and what came of that
}

func connect(p peer, name string, options map[string]any, maxSteps int) (physics.Env, error) {
	var warning string
	spec, err := ask(p, request{Op: "spec", Options: options, MaxSteps: maxSteps}, func(r reply) (physics.Spec, error) {
		_ = json.Unmarshal(r.Warning, &warning)
		return r.spec(name)
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	spec.Layout = "{}" // the program's own observations and actions are the vectors
	return &client{peer: p, spec: spec, warning: warning}, nil
}

func (c *client) Spec() physics.Spec { return c.spec }

func (c *client) Reset(seed int64) ([]float64, error) {
	q := request{Op: "reset"}
	if seed != physics.Continue {
		q.Seed = &seed
	}
	return ask(c.peer, q, func(r reply) ([]float64, error) {
		if err := c.keepMask(r); err != nil {
			return nil, err
		}
		return r.observation(c.spec.ObservationSize)
	})
}

// BeginStep lets the program work while others are spoken to; see [physics.BeginSteps].
func (c *client) BeginStep(action []float64) {
	c.begun, c.sendErr = true, c.peer.Send(request{Op: "step", Action: whole(action, c.spec.Choices)})
}

func (c *client) Step(action []float64) (physics.Outcome, error) {
	if !c.begun {
		c.BeginStep(action)
	}
	if c.begun = false; c.sendErr != nil {
		return physics.Outcome{}, c.sendErr
	}
	return await(c.peer, "step", func(r reply) (physics.Outcome, error) {
		c.last = r
		if err := c.keepMask(r); err != nil {
			return physics.Outcome{}, err
		}
		return r.outcome(c.spec.ObservationSize)
	})
}

func (c *client) keepMask(r reply) (err error) {
	if c.mask = nil; r.Mask != nil {
		c.mask, err = r.mask(c.spec.MaskSize())
	}
	return err
}

func (c *client) Mask() []bool { return c.mask }

// ProcessID names the process under which the program and all that it started run.
func (c *client) ProcessID() int { return c.peer.ID() }

func (c *client) Close() error {
	c.peer.Close()
	return nil
}

// ask sends a request, and reads what it needs from the reply.
func ask[T any](p peer, q request, read func(reply) (T, error)) (answer T, err error) {
	if err := p.Send(q); err != nil {
		return answer, err
	}
	return await(p, q.Op, read)
}

// await reads what it needs from the reply to a request.
func await[T any](p peer, op string, read func(reply) (T, error)) (answer T, err error) {
	line, err := p.ReadLine()
	if errors.Is(err, io.EOF) {
		return answer, p.Fail(fmt.Errorf("exited without answering %s", op))
	} else if err != nil {
		return answer, err
	}
	var r reply
	switch err = decode(line, &r); {
	case err != nil && line[0] != '{':
		err = fmt.Errorf("%w; print all else to stderr", err)
	case r.Error != nil:
		return answer, p.Fail(fmt.Errorf("refused %s: %.1000s", op, *r.Error))
	case err == nil:
		answer, err = read(r)
	}
	if err != nil {
		return answer, p.Fail(fmt.Errorf("answered %s with %s: %w", op, excerpt(line), err))
	}
	return answer, nil
}
