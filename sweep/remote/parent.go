package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"syscall"

	"rlsweep/scripts"
	"rlsweep/sweep/internal/child"
)

// parent is a Python that has imported an environment's code; see scripts/gym_bridge/parent.py.
type parent struct {
	*child.Reusable
	identity, slot string
	forks          bool              // its imports left nothing that a fork would lose or share
	variables      map[string]string // of the job that has it
	spoilt         bool              // something went wrong, so it serves no other job
}

type parentRequest struct {
	Op        string            `json:"op"`
	Requests  string            `json:"requests,omitempty"`
	Replies   string            `json:"replies,omitempty"`
	Variables map[string]string `json:"variables,omitempty"`
	PID       int               `json:"pid,omitempty"`
}

type parentReply struct {
	Error  *string
	Forks  bool
	PID    int
	Status syscall.WaitStatus
}

var bridgeSources = sync.OnceValue(func() map[string]string {
	sources := map[string]string{}
	files, _ := fs.Glob(scripts.GymBridge, "*/*.py") // the pattern is sound, and embedded files can be read
	for _, file := range files {
		text, _ := scripts.GymBridge.ReadFile(file)
		sources[path.Base(file)] = string(text)
	}
	return sources
})

func (s *settings) parentCommand(ctx context.Context) child.Command {
	command := s.timed()
	command.Args = []string{child.LaunchOf(ctx).GymPython(), "-c", bridgeSources()["boot.py"], s.name[len(gymPrefix):]}
	if s.distrusted {
		command.Args = append(command.Args, "--distrust")
	}
	// Python would otherwise order a set of strings anew in each process.
	command.Env = []string{"PYTHONHASHSEED=" + cmp.Or(os.Getenv("PYTHONHASHSEED"), "0")}
	return command
}

// Pool keeps the Pythons of Gymnasium environments warm from one job to the next. The zero
// value is ready, and it is safe for concurrent use. [Pool.Close] must be called.
type Pool struct {
	mu     sync.Mutex
	idle   []*parent // the longest idle first
	closed bool
}

// idlePerSlot is for how many environments each of a run's workers keeps a Python.
const idlePerSlot = 3

// lend finds or starts a parent for the job of ctx. A nil pool always starts one.
func (p *Pool) lend(ctx context.Context, s *settings) (*parent, error) {
	command := s.parentCommand(ctx)
	identity, variables := child.Identity(ctx, command)
	wrappers, _ := json.Marshal(s.options["wrappers"]) // they came from a grid
	identity += string(wrappers)
	for found := p.take(identity); found != nil; found = p.take(identity) {
		if found.Lend(ctx, command.Timeout) {
			found.variables = variables
			return found, nil
		}
		found.Close()
	}

	var reply parentReply
	opening := map[string]any{"sources": bridgeSources(), "wrappers": json.RawMessage(wrappers)}
	program, err := child.StartReusable(ctx, command, opening, &reply)
	if notStarted, ok := errors.AsType[child.NotStarted](err); ok {
		return nil, fmt.Errorf("%s needs a Python with Gymnasium, named by the key python or by SWEEP_PYTHON: %w", s.name, notStarted)
	} else if err != nil {
		return nil, err
	}
	if reply.Error != nil {
		defer program.Close()
		return nil, program.Fail(fmt.Errorf("could not import the environment: %.1000s", *reply.Error))
	}
	return &parent{Reusable: program, identity: identity, slot: variables[child.SlotVariable], forks: reply.Forks, variables: variables}, nil
}

func (p *Pool) take(identity string) *parent {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.idle, func(idle *parent) bool { return idle.identity == identity })
	if i < 0 {
		return nil
	}
	found := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return found
}

// takeBack keeps a parent whose workers have been told to end, if it is fit for another job.
func (p *Pool) takeBack(lent *parent) {
	surplus := lent
	if !lent.spoilt && lent.TakeBack(parentRequest{Op: "finish"}, new(parentReply)) && p != nil {
		surplus = p.keep(lent)
	}
	if surplus != nil {
		surplus.Close()
	}
}

// keep returns the parent for which there is no room, if any.
func (p *Pool) keep(idle *parent) (surplus *parent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return idle
	}
	p.idle = append(p.idle, idle)
	count := 0
	for i, other := range slices.Backward(p.idle) {
		if other.slot != idle.slot {
			continue
		}
		if count++; count > idlePerSlot {
			p.idle = slices.Delete(p.idle, i, i+1)
			return other
		}
	}
	return nil
}

// Close stops the idle Pythons. Those that are lent stop when their jobs end.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var stopped sync.WaitGroup
	for _, idle := range p.idle {
		stopped.Go(idle.Close)
	}
	stopped.Wait()
	p.idle, p.closed = nil, true
}
