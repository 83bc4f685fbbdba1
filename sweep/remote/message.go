package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"rlsweep/physics"
)

const (
	protocolVersion = 1
	// maxSize bounds observations and actions, so that either fits in a line.
	maxSize = 1 << 14
)

type request struct {
	Op       string         `json:"op"`
	Options  map[string]any `json:"options,omitempty"`
	MaxSteps int            `json:"max_steps,omitempty"`
	Seed     *int64         `json:"seed,omitempty"`
	Action   numbers        `json:"action,omitempty"`
}

// reply holds the fields of every kind of reply. Pointers tell missing from zero.
type reply struct {
	Error *string `json:"error,omitempty"`

	Version         int      `json:"version,omitempty"`
	ObservationSize int      `json:"observation_size,omitempty"`
	Actions         int      `json:"actions,omitempty"`
	Low             numbers  `json:"low,omitempty"`
	High            numbers  `json:"high,omitempty"`
	Choices         []int    `json:"choices,omitempty"`
	MaxSteps        int      `json:"max_steps,omitempty"`
	Threshold       *float64 `json:"threshold,omitempty"`

	Observation numbers  `json:"observation,omitempty"`
	Reward      *float64 `json:"reward,omitempty"`
	Terminated  *bool    `json:"terminated,omitempty"`
	Truncated   *bool    `json:"truncated,omitempty"`

	// These are optional, so a value of another type is passed over like any unknown field.
	Warning   json.RawMessage `json:"warning,omitempty"`
	Info      json.RawMessage `json:"info,omitempty"`
	RawReturn json.RawMessage `json:"raw_return,omitempty"`
	Mask      json.RawMessage `json:"mask,omitempty"`
}

// numbers refuses null among its items, which is how some libraries write NaN
// and which would otherwise be read as 0.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	var items []*float64
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	*n = make(numbers, len(items))
	for i, item := range items {
		if item == nil {
			return &json.UnmarshalTypeError{Value: "null", Type: reflect.TypeFor[float64]()}
		}
		(*n)[i] = *item
	}
	return nil
}

// decode reads a line, and words its faults in the protocol's terms.
func decode(line []byte, into any) error {
	err := json.Unmarshal(line, into)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%.40q needs %s, not %.40s", wrong.Field, kindName(wrong.Type), wrong.Value)
	}
	return errors.New("each line must be one JSON object, with no NaN or Infinity")
}

func kindName(t reflect.Type) string {
	return map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Int64: "a whole number",
		reflect.Float64: "a finite number", reflect.String: "a string", reflect.Slice: "a list of numbers", reflect.Map: "an object",
	}[t.Kind()]
}

// excerpt quotes the start of a line.
func excerpt(line []byte) string {
	const most = 200
	if len(line) > most {
		return excerpt(line[:most]) + "..."
	}
	if strconv.CanBackquote(string(line)) {
		return "`" + string(line) + "`"
	}
	return strconv.Quote(string(line))
}

func specReply(s physics.Spec) reply {
	return reply{
		Version: protocolVersion, ObservationSize: s.ObservationSize, Actions: s.Actions,
		Low: s.Low, High: s.High, Choices: s.Choices, MaxSteps: s.MaxSteps, Threshold: s.Threshold,
	}
}

func (r reply) spec(name string) (physics.Spec, error) {
	spec := physics.Spec{
		Name: name, ObservationSize: r.ObservationSize, Actions: r.Actions,
		Low: r.Low, High: r.High, MaxSteps: r.MaxSteps, Threshold: r.Threshold,
	}
	if r.Actions == 0 && len(r.Choices) > 0 {
		outputs := 0
		spec.Choices, spec.Low, spec.High = r.Choices, make([]float64, len(r.Choices)), nil
		for _, n := range r.Choices {
			if outputs += n; n < 1 || n > maxSize || outputs > maxSize {
				return spec, fmt.Errorf(`each of "choices" must be at least 1, and all together at most %d`, maxSize)
			}
			spec.High = append(spec.High, float64(n-1))
		}
		r.Low, r.High = spec.Low, spec.High
	}
	switch {
	case r.Version != protocolVersion:
		return spec, fmt.Errorf(`"version" must be %d`, protocolVersion)
	case r.ObservationSize < 1 || r.ObservationSize > maxSize:
		return spec, fmt.Errorf(`"observation_size" must be from 1 to %d`, maxSize)
	case (r.Actions == 0) == (len(r.Low) == 0) || len(r.Low) != len(r.High):
		return spec, errors.New(`give either "actions", or "low" and "high" of equal length, or "choices"`)
	case r.Actions < 0 || r.Actions > maxSize || len(r.Low) > maxSize:
		return spec, fmt.Errorf("there must be from 1 to %d actions", maxSize)
	case r.MaxSteps < 0:
		return spec, errors.New(`"max_steps" must not be negative; leave it out for no limit`)
	}
	for i := range r.Low {
		if r.Low[i] > r.High[i] {
			return spec, errors.New(`"low" must not exceed "high"`)
		}
	}
	return spec, nil
}

func (r reply) observation(size int) ([]float64, error) {
	if len(r.Observation) != size {
		return nil, fmt.Errorf(`"observation" has %d numbers, but "observation_size" was %d`, len(r.Observation), size)
	}
	return r.Observation, nil
}

// mask reads a list of true and false, or of 1 and 0. Continuous actions have none.
func (r reply) mask(size int) ([]bool, error) {
	var entries []any
	_ = json.Unmarshal(r.Mask, &entries) // a value that is no list is passed over
	if size == 0 || entries == nil {
		return nil, nil
	}
	mask := make([]bool, len(entries))
	for i, entry := range entries {
		switch entry {
		case true, 1.0:
			mask[i] = true
		case false, 0.0:
		default:
			return nil, errors.New(`"mask" must hold only true and false, or 1 and 0`)
		}
	}
	if len(mask) != size {
		return nil, fmt.Errorf(`"mask" has %d entries, and the actions need %d`, len(mask), size)
	}
	return mask, nil
}

func (r reply) outcome(size int) (physics.Outcome, error) {
	if r.Reward == nil || r.Terminated == nil || r.Truncated == nil {
		return physics.Outcome{}, errors.New(`it needs "reward", "terminated" and "truncated"`)
	}
	observation, err := r.observation(size)
	return physics.Outcome{Observation: observation, Reward: *r.Reward, Terminated: *r.Terminated, Truncated: *r.Truncated}, err
}
