package figure

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// CategoriesX puts names at x = 0, 1, 2 and so on. They slant if they would collide.
func (f *Figure) CategoriesX(names []string) { categories(&f.plot.X, names, 20) }

// CategoriesY puts names at y = 0, 1, 2 and so on.
func (f *Figure) CategoriesY(names []string) { categories(&f.plot.Y, names, 20) }

// Rows is CategoriesY for longer names, which only the first of a row of panels shows.
func (f *Figure) Rows(names []string) {
	categories(&f.plot.Y, names, 34)
	f.namedRows = true
}

func categories(axis *plot.Axis, names []string, longest int) {
	ticks := make(plot.ConstantTicks, len(names))
	for i, name := range names {
		// An empty label would make it a minor tick.
		ticks[i] = plot.Tick{Value: float64(i), Label: " " + Shorten(name, longest) + " "}
	}
	axis.Tick.Marker, axis.Min, axis.Max = ticks, -0.5, float64(len(names))-0.5
}

// LogX makes the x axis logarithmic. Its points must be positive.
func (f *Figure) LogX() {
	f.plot.X.Scale, f.plot.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
}

// PadX leaves room beside the points added so far.
func (f *Figure) PadX() { pad(&f.plot.X) }

// PadY leaves room above and below the points added so far.
func (f *Figure) PadY() { pad(&f.plot.Y) }

// SpanX makes the x axis reach at least from low to high.
func (f *Figure) SpanX(low, high float64) {
	f.plot.X.Min, f.plot.X.Max = min(f.plot.X.Min, low), max(f.plot.X.Max, high)
}

// SpanY makes the y axis reach at least from low to high.
func (f *Figure) SpanY(low, high float64) {
	f.plot.Y.Min, f.plot.Y.Max = min(f.plot.Y.Min, low), max(f.plot.Y.Max, high)
}

func pad(axis *plot.Axis) {
	const share = 0.05
	if axis.Min > axis.Max {
		return
	}
	if _, logarithmic := axis.Scale.(plot.LogScale); logarithmic {
		factor := math.Pow(axis.Max/axis.Min, share)
		axis.Min, axis.Max = axis.Min/factor, axis.Max*factor
		return
	}
	room := share * (axis.Max - axis.Min)
	if room <= 1e-9*math.Abs(axis.Max) {
		room = max(share*math.Abs(axis.Max), 1e-3)
	}
	axis.Min, axis.Max = axis.Min-room, axis.Max+room
}

// roundTicks are multiples of 1, 2 or 5 times a power of ten, with at most so many gaps between them.
type roundTicks int

func (r roundTicks) Ticks(low, high float64) []plot.Tick {
	most := float64(r)
	power := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if (high-low)/(factor*power) <= most {
			step = factor * power
		}
	}
	var ticks []plot.Tick
	for i := range r + 1 {
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: " " + tickLabel(value, step) + " "})
		}
	}
	return ticks
}

func logTicks(low, high float64) []plot.Tick {
	factors := []float64{1, 2, 5}
	if high/low > 300 {
		factors = factors[:1]
	}
	var ticks []plot.Tick
	for exponent := math.Floor(math.Log10(low)); exponent <= math.Log10(high); exponent++ {
		for _, factor := range factors {
			if value := factor * math.Pow(10, exponent); value >= low && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value, value)})
			}
		}
	}
	return ticks
}

func tickLabel(value, step float64) string {
	unit := ""
	switch {
	case value == 0:
		return "0"
	case step >= 5e5 && step < 1e12:
		value, unit = value/1e6, "M"
	case step >= 1e3 && step < 1e12:
		value, unit = value/1e3, "k"
	}
	return strconv.FormatFloat(value, 'g', 10, 64) + unit
}
