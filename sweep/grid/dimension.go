package grid

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rlsweep/sweep/internal/plan"
)

const mostMarks = 12

func newDimension(a *axis) plan.Dimension {
	entries := slices.SortedFunc(slices.Values(a.entries), func(a, b *entry) int { return strings.Compare(a.key, b.key) })
	var d plan.Dimension
	var keys []string
	for _, e := range entries {
		keys = append(keys, e.key)
	}
	d.Name, d.Unordered = strings.Join(keys, ", "), !slices.ContainsFunc(entries, (*entry).ordered)
	if span := entries[0].span; a.size == 0 {
		for step := range 9 {
			x := span.short(float64(step) / 8)
			d.Marks = append(d.Marks, plan.Mark{At: span.fractionOf(x), Text: strconv.FormatFloat(x, 'g', -1, 64)})
		}
		d.Marks = slices.Compact(d.Marks)
	}
	for _, i := range someOf(a.size) {
		var texts []string
		for _, e := range entries {
			texts = append(texts, strings.Join(e.value(i).Texts, " "))
		}
		d.Marks = append(d.Marks, plan.Mark{At: middleOf(i, a.size), Text: strings.Join(texts, ", ")})
	}
	return d
}

// someOf spreads up to mostMarks indices over a list.
func someOf(size int) (indices []int) {
	marks := min(size, mostMarks)
	for k := range marks {
		indices = append(indices, k*(size-1)/max(1, marks-1))
	}
	return indices
}

// ordered reports whether the values are numbers that only rise, or only fall.
func (e *entry) ordered() bool {
	var numbers []float64
	for _, v := range e.values {
		x, ok := number(strings.Join(v.Texts, " "))
		if !ok {
			return false
		}
		numbers = append(numbers, x)
	}
	rising := slices.IsSorted(numbers)
	slices.Reverse(numbers)
	return rising || slices.IsSorted(numbers)
}

func variantChoice(variants []cell) plan.Dimension {
	d := plan.Dimension{Name: "variant", Unordered: true}
	for _, i := range someOf(len(variants)) {
		text := fmt.Sprint(i + 1)
		for _, key := range []string{plan.Label, plan.Agent} {
			if e := variants[i].entries[key]; e != nil && e.size() == 1 {
				text += " " + strings.Join(e.value(0).Texts, " ")
				break
			}
		}
		d.Marks = append(d.Marks, plan.Mark{At: middleOf(i, len(variants)), Text: text})
	}
	return d
}
