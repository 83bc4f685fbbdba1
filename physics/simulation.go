package physics

import (
	"errors"
	"fmt"
	"math"

	"rlsweep/physics/exact"
)

// simulation is what differs between the built-in environments.
type simulation interface {
	Drawer
	// start begins an episode that owes nothing to earlier ones.
	start(random *numpyGenerator)
	// advance takes an action that fits the spec.
	advance(action []float64) (reward float64, terminated bool)
	observe(observation []float64)
}

// simulator makes an [Env] of a simulation.
type simulator struct {
	simulation
	spec        Spec
	random      numpyGenerator
	observation []float64
	playing     bool
}

func newSimulator(spec Spec, s simulation) *simulator {
	return &simulator{
		simulation: s, spec: spec, random: newNumpyGenerator(0),
		observation: make([]float64, spec.ObservationSize),
	}
}

func (s *simulator) Spec() Spec   { return s.spec }
func (s *simulator) Close() error { return nil }

func (s *simulator) Reset(seed int64) ([]float64, error) {
	if seed != Continue {
		if seed < 0 {
			return nil, fmt.Errorf("the seed is %d; it must be at least 0", seed)
		}
		s.random = newNumpyGenerator(uint64(seed))
	}
	s.start(&s.random)
	s.observe(s.observation)
	s.playing = true
	return s.observation, nil
}

func (s *simulator) Step(action []float64) (Outcome, error) {
	if !s.playing {
		return Outcome{}, errors.New("no episode is under way; reset first")
	}
	if err := s.spec.checkAction(action); err != nil {
		return Outcome{}, err
	}
	reward, terminated := s.advance(action)
	s.observe(s.observation)
	s.playing = !terminated
	return Outcome{Observation: s.observation, Reward: reward, Terminated: terminated}, nil
}

func (s *Spec) checkAction(action []float64) error {
	if len(action) != s.ActionSize() {
		return fmt.Errorf("the action has %d numbers; %s takes %d", len(action), s.Name, s.ActionSize())
	}
	for _, a := range action {
		if s.Actions > 0 && (a != math.Trunc(a) || a < 0 || a >= float64(s.Actions)) {
			return fmt.Errorf("the action is %v; %s takes a whole number from 0 to %d", a, s.Name, s.Actions-1)
		}
		if !finite(a) {
			return fmt.Errorf("the action holds %v; %s takes finite numbers", a, s.Name)
		}
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// mul is a product that the compiler may not fuse with a sum, as it otherwise
// does on arm64 and with GOAMD64=v3. Gymnasium rounds every product.
func mul(a, b float64) float64 { return float64(a * b) }

// single rounds to float32, the type of Gymnasium's actions and of most of its
// observations.
func single(x float64) float64 { return float64(float32(x)) }

func cosine(x float64) float64 {
	_, cos := exact.Sincos(x)
	return cos
}

// clip limits x to ±bound.
func clip(x, bound float64) float64 { return max(-bound, min(x, bound)) }

// clipAction limits one continuous action to ±bound.
func clipAction(a, bound float64) float64 { return single(clip(a, bound)) }
