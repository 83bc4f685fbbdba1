// Package kernel is Nyström kernel regression, in pieces that also serve on
// their own: a [Scaling] of the inputs, [PickLandmarks], a [Basis] of features,
// a [Ridge] solve, and a [Model] that a [Fitter] makes from all of them.
package kernel

import (
	"slices"

	"rlsweep/param"
	"rlsweep/rl/internal/linalg"
)

// kindNames is indexed by kernel, as is a checkpoint's code for it.
var kindNames = []string{linalg.Matern12: "matern12", linalg.Matern32: "matern32", linalg.Gaussian: "gaussian"}

const maxOrder = 3

// Settings describe one regression.
type Settings struct {
	Kind       linalg.Kernel
	Bandwidth  float64
	Reg        float64
	MaxNystrom int
	Order      int
}

// Declare declares the keys that set all of an agent's regressions: kernel,
// bandwidth, reg, max_nystrom and order.
func Declare(p *param.Set, def Settings) Settings {
	name := p.Choice("kernel", kindNames[def.Kind], kindNames, "how likeness falls with distance")
	def.Kind = linalg.Kernel(slices.Index(kindNames, name))
	def.Bandwidth = p.Float("bandwidth", def.Bandwidth, param.Above(0), "the kernel's width, in typical distances between inputs")
	return def.declareFit(p, "", "the kernel models")
}

// DeclareRole declares role.reg, role.max_nystrom and role.order, which default
// to s. what names the fit in their help.
func (s Settings) DeclareRole(p *param.Set, role, what string) Settings {
	return s.declareFit(p, role+".", what)
}

func (s Settings) declareFit(p *param.Set, prefix, what string) Settings {
	s.Reg = p.Float(prefix+"reg", s.Reg, param.AtLeast(0), "ridge of "+what)
	s.MaxNystrom = p.Int(prefix+"max_nystrom", s.MaxNystrom, param.AtLeast(1), "most landmarks of "+what)
	s.Order = p.Int(prefix+"order", s.Order, param.Between(0, maxOrder), "degree of the polynomial terms of "+what)
	return s
}

// WithReg returns s with another ridge.
func (s Settings) WithReg(reg float64) Settings {
	s.Reg = reg
	return s
}

// Features returns the most features that a fit to that many points can have.
func (s Settings) Features(points float64, dims int) float64 {
	return CountTerms(dims, s.Order) + min(points, float64(s.MaxNystrom))
}
