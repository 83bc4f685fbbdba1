package physics

import (
	"context"

	"rlsweep/param"
)

type landerSettings struct {
	name                       string
	continuous, wind           bool
	gravity                    float64
	windPower, turbulencePower float64
}

func (s *landerSettings) Declare(p *param.Set) {
	s.continuous = p.Bool("continuous", s.continuous, "steer by two throttles, not four buttons")
	s.gravity = p.Float("gravity", -10, param.Inside(-12, 0), "vertical acceleration")
	s.wind = p.Bool("enable_wind", false, "push and twist the lander while it flies")
	p.When(s.wind, "env.enable_wind: true", func() {
		s.windPower = p.Float("wind_power", 15, param.Between(0, 1000), "strongest push; Gymnasium advises at most 20")
		s.turbulencePower = p.Float("turbulence_power", 1.5, param.Between(0, 1000), "strongest twist; Gymnasium advises at most 2")
	})
}

func (s *landerSettings) Spec() Spec {
	spec := Spec{Name: s.name, ObservationSize: 8, MaxSteps: 1000, Threshold: new(200.0)}
	if s.continuous {
		spec.Low, spec.High = []float64{-1, -1}, []float64{1, 1}
	} else {
		spec.Actions = 4
	}
	return spec
}

func (s *landerSettings) Open(context.Context, int) (Env, error) {
	return newSimulator(s.Spec(), &lander{landerSettings: *s, hull: landerHull(), leg: landerLeg()}), nil
}
