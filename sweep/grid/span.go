package grid

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

// span is a range of numbers: n evenly spaced, or continuous if n is 0.
type span struct {
	from, to   float64
	n          int
	log, whole bool
	complement bool // with log: even in log(1 − x)
	real       bool // a whole value is still a float to a program
}

func isRange(f field) bool {
	if f.key == plan.Env || f.key == "args" { // these hold keys of any name
		return false
	}
	for _, scale := range []string{"log", "linear", "log_complement"} {
		if ends := f.value.find(scale); ends != nil && ends.kind == list {
			return true
		}
	}
	return false
}

// readSpan returns nil after a fault.
func (r *reader) readSpan(f field) *span {
	s, before := &span{}, len(r.faults)
	var linear, log, complement []float64
	r.readBlock(f.key, f.value, func(p *param.Set) {
		linear, log = p.Floats("linear", nil, anyNumber, ""), p.Floats("log", nil, param.Above(0), "")
		complement = p.Floats("log_complement", nil, anyNumber, "")
		s.n = p.Int("n", 0, param.Between(1, maxJobs), "")
		s.whole = p.Bool("whole", r.words.takesWhole(f.key), "")
	})
	ends := slices.Concat(linear, log, complement)
	switch {
	case len(r.faults) > before:
	case len(ends) != 2 || len(linear) == 1 || len(log) == 1:
		r.faults.add(f.value.at, f.key, "a range has one scale and two ends, like {log: [1e-3, 1], n: 4} or {linear: [0, 1], n: 5}")
	case len(complement) > 0 && slices.Max(ends) >= 1:
		r.faults.add(f.value.at, f.key, "log_complement is even in log(1 − x), so its ends must be below 1, like {log_complement: [0.9, 0.999]}")
	case s.n == 1 && ends[0] != ends[1]:
		r.faults.add(f.value.at, f.key, "a range needs an n of at least 2 to reach both ends; raise n, or write the one value")
	default:
		s.from, s.to, s.log = ends[0], ends[1], len(linear) == 0
		s.complement = len(complement) > 0
		s.real = strings.Contains(cmp.Or(f.value.find("log"), f.value.find("linear"), f.value.find("log_complement")).flow(), ".")
		return s
	}
	return nil
}

// point returns the value that lies step/steps of the way along, to 12
// significant digits, so that it is the very number that a user would type.
func (s *span) point(step, steps float64) plan.Value {
	t := step / steps
	if s.log {
		return s.value(s.flip(math.Pow(10, mix(math.Log10(s.flip(s.from)), math.Log10(s.flip(s.to)), t))))
	}
	return s.value(mix(s.from, s.to, t))
}

// flip goes between a value and the number whose logarithm is even.
func (s *span) flip(x float64) float64 {
	if s.complement {
		return 1 - x
	}
	return x
}

// scaled is x on the scale on which the range is even.
func (s *span) scaled(x float64) float64 {
	if s.log {
		return math.Log(s.flip(x))
	}
	return x
}

// short returns a number of few digits about a fraction of the way along: the range has
// at least a thousand of them. The rounding also hides the last bit of math.Exp.
func (s *span) short(fraction float64) float64 {
	if fraction <= 0 || s.from == s.to {
		return s.rounded(s.from)
	} else if fraction >= 1 {
		return s.rounded(s.to)
	}
	x, width := mix(s.scaled(s.from), s.scaled(s.to), fraction), math.Abs(s.scaled(s.to)-s.scaled(s.from))
	if s.log {
		x = math.Exp(x)
		width = min(width, 1) * x
	}
	unit := math.Pow10(int(math.Floor(math.Log(width)/math.Ln10)) - 3)
	x = s.flip(float64(math.Round(x/unit) * unit))
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return s.rounded(min(max(x, min(s.from, s.to)), max(s.from, s.to)))
}

// fractionOf says how far along the range x lies.
func (s *span) fractionOf(x float64) float64 {
	if s.from == s.to {
		return 0
	}
	return min(1, max(0, (s.scaled(x)-s.scaled(s.from))/(s.scaled(s.to)-s.scaled(s.from))))
}

func (s *span) signature() string {
	return encode([]any{s.from, s.to, s.n, s.log, s.complement, s.whole})
}

func (s *span) rounded(x float64) float64 {
	if s.whole {
		return math.Round(x)
	}
	return x
}

func (s *span) value(x float64) plan.Value {
	x = s.rounded(x)
	if x == 0 {
		x = 0 // not -0
	}
	text := strconv.FormatFloat(x, 'g', 12, 64)
	if s.real {
		return plan.Value{Texts: []string{text}, JSON: withPoint(text)}
	}
	return plan.Value{Texts: []string{text}, JSON: text}
}

func mix(from, to, t float64) float64 {
	// The conversions forbid fused multiply-add, which would differ between processors.
	a, b := float64(from*(1-t)), float64(to*t)
	if math.Abs(a+b) < 1e-13*math.Abs(a) { // rounding error, where 0 is meant
		return 0
	}
	return a + b
}
