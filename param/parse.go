package param

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	nonZero          = regexp.MustCompile(`^[^eE]*[1-9]`)
	commaNumeral     = regexp.MustCompile(`^[+-]?[\d.][\d.eE+-]*,`)
	pointedThousands = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+$`)
)

// maxWhole is where float64, and so JSON, stops telling whole numbers apart.
const maxWhole = 1 << 53

func single[T any](parse func(string) (T, error)) func([]string) (T, error) {
	return func(texts []string) (T, error) {
		if len(texts) != 1 {
			var none T
			return none, errors.New("takes one value, not a list")
		}
		return parse(texts[0])
	}
}

func each[T any](parse func(string) (T, error)) func([]string) ([]T, error) {
	return func(texts []string) ([]T, error) {
		values := make([]T, len(texts))
		for i, text := range texts {
			var err error
			if values[i], err = parse(text); err != nil {
				return nil, err
			}
		}
		return values, nil
	}
}

func (r Range) parseFloat(text string) (float64, error) {
	text = strings.TrimSpace(text)
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	unsigned := strings.TrimLeft(text, "+-")
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large; it must be %v", text, r)
	case err != nil && commaNumeral.MatchString(text):
		return 0, fmt.Errorf("%q has a comma; write decimals with a point (0.99), thousands without (10000) and lists in brackets ([1, 2])", text)
	case err != nil || strings.Trim(text, "0123456789_.eE+-") != "": // Go also reads hexadecimal, Inf and NaN
		return 0, fmt.Errorf("%q is not a number; write it like 0.5, 1e-3 or 10000", text)
	case len(unsigned) > 1 && unsigned[0] == '0' && !strings.ContainsAny(unsigned[1:2], ".eE"):
		return 0, fmt.Errorf("%q could be read as octal; drop the leading zero", text)
	case x == 0 && nonZero.MatchString(text):
		return 0, fmt.Errorf("%s is too close to 0 to be told from it; write 0, or a number above 1e-308", text)
	case !r.contains(x):
		return 0, fmt.Errorf("%s is out of range; it must be %v", text, r)
	case x == 0:
		return 0, nil // -0 would hash differently
	}
	return x, nil
}

func (r Range) parseInt(text string) (int, error) {
	x, err := r.parseFloat(text)
	switch {
	case pointedThousands.MatchString(text):
		return 0, fmt.Errorf("%s is unclear as a whole number; write thousands without a point, like %s", text, strings.ReplaceAll(text, ".", ""))
	case err != nil:
		return 0, err
	case x != math.Trunc(x):
		return 0, fmt.Errorf("%s is not a whole number; use %.0f or %.0f", text, math.Floor(x), math.Ceil(x))
	case math.Abs(x) >= maxWhole:
		return 0, fmt.Errorf("%s is too large; whole numbers must be below %d", text, maxWhole)
	}
	return int(x), nil
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is not a switch; use true or false", text)
}

// parseSizes takes a list of sizes as well as the one word.
func parseSizes(texts []string) (string, error) {
	text := strings.Join(texts, "x")
	parts := strings.Split(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	for i, part := range parts {
		size, err := AtLeast(1).parseInt(part)
		if err != nil {
			return "", fmt.Errorf("%q is not a list of sizes; write positive whole numbers joined by x, like 64x64", text)
		}
		parts[i] = strconv.Itoa(size)
	}
	return strings.Join(parts, "x"), nil
}

// roundDefault keeps 12 significant digits, so that a derived default such as
// reg/300 is the very value that a user gets by spelling it out.
func roundDefault(x float64) float64 {
	if math.Abs(x) < 1e6 && math.Round(x*1e6)/1e6 == x { // as most are, and this is quicker
		return x
	}
	var digits [32]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], x, 'g', 12, 64)), 64)
	return rounded
}
