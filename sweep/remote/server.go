package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/sweep/internal/child"
)

// Server plays one environment for another program.
type Server struct {
	definition physics.Definition
	options    map[string][]string
	env        physics.Env
}

// NewServer opens an environment. A spec request's options are laid over these.
func NewServer(ctx context.Context, definition physics.Definition, options map[string][]string) (*Server, error) {
	s := &Server{definition: definition, options: options}
	return s, s.open(ctx, request{})
}

// Serve answers requests until in ends, and then closes the environment. A bad
// request gets an error as its reply, and changes nothing.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	defer func() { err = errors.Join(err, s.env.Close()) }()
	requests, replies := bufio.NewReaderSize(in, child.MaxLine), json.NewEncoder(out)
	for {
		line, fits, readErr := readLine(requests)
		if len(line) > 0 || !fits {
			if err := replies.Encode(s.answer(ctx, line, fits)); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// readLine skips to the end of a line that does not fit the reader's buffer.
func readLine(r *bufio.Reader) (line []byte, fits bool, err error) {
	for fits = true; ; fits = false {
		if line, err = r.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), fits, err
		}
	}
}

func (s *Server) answer(ctx context.Context, line []byte, fits bool) reply {
	if !fits {
		return reply{Error: new(fmt.Sprintf("the line has over %d bytes, the limit", child.MaxLine))}
	}
	var q request
	var r reply
	err := decode(line, &q)
	if err == nil {
		r, err = s.perform(ctx, q)
	}
	if err != nil {
		return reply{Error: new(err.Error())}
	}
	return r
}

func (s *Server) perform(ctx context.Context, q request) (reply, error) {
	switch q.Op {
	case "spec":
		if q.Options != nil || q.MaxSteps != 0 {
			if err := s.open(ctx, q); err != nil {
				return reply{}, err
			}
		}
		return specReply(s.env.Spec()), nil
	case "reset":
		seed := physics.Continue
		if q.Seed != nil {
			if seed = *q.Seed; seed < 0 {
				return reply{}, errors.New(`"seed" must not be negative; leave it out to let the stream go on`)
			}
		}
		observation, err := s.env.Reset(seed)
		return reply{Observation: observation, Mask: s.mask()}, err
	case "step":
		o, err := s.env.Step(q.Action)
		return reply{Observation: o.Observation, Reward: &o.Reward, Terminated: &o.Terminated, Truncated: &o.Truncated, Mask: s.mask()}, err
	}
	return reply{}, fmt.Errorf(`"op" is %.40q; use spec, reset or step`, q.Op)
}

// mask is nil unless the environment forbids actions.
func (s *Server) mask() json.RawMessage {
	masker, ok := physics.Find[physics.Masker](s.env)
	if !ok || masker.Mask() == nil {
		return nil
	}
	text, _ := json.Marshal(masker.Mask()) // switches always encode
	return text
}

// open replaces the environment with one that has the request's options and limit.
func (s *Server) open(ctx context.Context, q request) error {
	if q.MaxSteps < 0 {
		return errors.New(`"max_steps" must not be negative; leave it out for the environment's own limit`)
	}
	given := map[string][]string{}
	maps.Copy(given, s.options)
	for key, value := range q.Options {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		given[key] = nil
		for _, item := range items {
			given[key] = append(given[key], param.Format(item))
		}
	}
	settings, err := resolve(s.definition, given)
	if err != nil {
		return err
	}
	env, err := settings.Open(ctx, q.MaxSteps)
	if err != nil {
		return err
	}
	if s.env != nil {
		err = s.env.Close()
	}
	s.env = physics.Limit(env, q.MaxSteps)
	return err
}

// resolve refuses unknown options. Idle ones pass, as they do in Gymnasium.
func resolve(definition physics.Definition, given map[string][]string) (physics.Settings, error) {
	var known []string
	for _, info := range param.Describe(definition.Settings().Declare) {
		known = append(known, info.Key)
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, key) {
			faults = append(faults, fmt.Errorf("%.40q is not an option of %s; use one of %s", key, definition.Name, strings.Join(known, ", ")))
		}
	}
	settings := definition.Settings()
	for _, fault := range param.Resolve(given, settings.Declare).Faults {
		faults = append(faults, fmt.Errorf("%s: %s", fault.Key, fault.Message))
	}
	return settings, errors.Join(faults...)
}
