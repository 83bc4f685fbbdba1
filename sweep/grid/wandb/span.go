package wandb

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// span spells a distribution as a range.
func (c *conversion) span(name string, p parameter) (string, error) {
	low, high := number(p.Min, math.NaN()), number(p.Max, math.NaN())
	kind, quantized := strings.CutPrefix(p.Distribution, "q_")
	step := 0.0
	if quantized {
		step = number(p.Q, 1)
	}
	_, lowIsWhole := p.Min.(int)
	_, highIsWhole := p.Max.(int)
	if kind == "int_uniform" || kind == "" && lowIsWhole && highIsWhole {
		step = 1
	}
	switch kind {
	case "", "uniform", "int_uniform", "log_uniform_values", "inv_log_uniform_values":
	case "log_uniform": // whose ends are exponents
		low, high = math.Exp(low), math.Exp(high)
	case "inv_log_uniform":
		low, high = math.Exp(-high), math.Exp(-low)
	case "normal", "log_normal":
		mu, sigma := number(p.Mu, 0), number(p.Sigma, 1)
		if low, high = mu-2*sigma, mu+2*sigma; kind == "log_normal" {
			low, high = math.Exp(low), math.Exp(high)
		}
		c.note("%q: %s became an even range, of two sigmas to each side", name, p.Distribution)
	case "beta":
		low, high = 0, 1
		c.note("%q: beta became an even range", name)
	default:
		return "", fmt.Errorf("has the distribution %q, and no value or values", p.Distribution)
	}
	log := strings.Contains(kind, "log")
	if !isFinite(low+high+step) || low > high || log && low <= 0 || step < 0 {
		return "", errors.New("needs a value, values, or a min and a greater max, both above 0 for a logarithm")
	}
	if c.Method == "grid" && p.Distribution == "q_uniform" && step > 0 && high > low && (high-low)/step < mostPoints {
		// W&B's grid steps from min as NumPy's arange does, and so stops short of max.
		n := math.Ceil((high - low) / step)
		spell := spellReal
		if low == math.Trunc(low) && step == math.Trunc(step) {
			spell = spellWhole
		}
		if n == 1 {
			return spell(low), nil
		}
		return fmt.Sprintf("{linear: [%s, %s], n: %.0f}", spell(low), spell(low+(n-1)*step), n), nil
	}
	return c.spellSpan(name, log, low, high, step)
}

func (c *conversion) spellSpan(name string, log bool, low, high, step float64) (string, error) {
	scale, spell, whole := "linear", spellReal, step > 0 && step == math.Trunc(step)
	if whole {
		spell = spellWhole
	}
	if log {
		scale = "log"
	} else if step > 0 && (high-low)/step < mostPoints {
		first, last := math.Round(low/step), math.Round(high/step)
		return fmt.Sprintf("{linear: [%s, %s], n: %.0f}", spell(first*step), spell(last*step), last-first+1), nil
	}
	if c.Method == "grid" {
		return "", errors.New("is a continuous range, which the method grid cannot go through; give it values")
	}
	if step > 0 && step != 1 {
		c.note("%q: its values are not rounded to multiples of %v", name, step)
	}
	if whole && (!log || math.Round(low) > 0) {
		return fmt.Sprintf("{%s: [%s, %s], whole: true}", scale, spell(low), spell(high)), nil
	}
	return fmt.Sprintf("{%s: [%s, %s]}", scale, spellReal(low), spellReal(high)), nil
}

func number(value any, otherwise float64) float64 {
	if value == nil {
		return otherwise
	}
	x, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// spellReal has a point, so that a program gets a float, and drops the last digits, which arithmetic may have spoilt.
func spellReal(x float64) string {
	digits, exponent, hasExponent := strings.Cut(strconv.FormatFloat(x, 'g', 15, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if hasExponent {
		return digits + "e" + exponent
	}
	return digits
}

const mostPoints = 1_000_000

func spellWhole(x float64) string { return strconv.FormatFloat(math.Round(x), 'f', 0, 64) }
