package grid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// position is a place in the grid file, or a --set flag, which has no line.
type position struct {
	source       string
	line, column int
}

func (p position) String() string {
	switch {
	case p.line == 0:
		return p.source
	case p.column == 0:
		return fmt.Sprintf("%s:%d", p.source, p.line)
	default:
		return fmt.Sprintf("%s:%d:%d", p.source, p.line, p.column)
	}
}

// note is a message about one key at one place.
type note struct {
	at  position
	key string
}

// notes keeps the first message for each place and key, since a value that is
// wrong is met in many configs.
type notes map[note]string

func (n notes) add(at position, key, format string, args ...any) {
	if _, told := n[note{at, key}]; !told {
		n[note{at, key}] = fmt.Sprintf(format, args...)
	}
}

// lines returns the messages in the order of the file.
func (n notes) lines() []string {
	const most = 50
	places := make([]note, 0, len(n))
	for place := range n {
		places = append(places, place)
	}
	slices.SortFunc(places, func(a, b note) int {
		return cmp.Or(strings.Compare(b.at.source, a.at.source), a.at.line-b.at.line, a.at.column-b.at.column, strings.Compare(a.key, b.key))
	})
	var lines []string
	for _, place := range places[:min(most, len(places))] {
		parts := slices.DeleteFunc([]string{place.at.String(), place.key, n[place]}, func(s string) bool { return s == "" })
		lines = append(lines, strings.Join(parts, ": "))
	}
	if len(places) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(places)-most))
	}
	return lines
}

func (n notes) err() error {
	switch len(n) {
	case 0:
		return nil
	case 1:
		return errors.New(n.lines()[0])
	default:
		return fmt.Errorf("the grid has %d faults\n%s", len(n), strings.Join(n.lines(), "\n"))
	}
}

// report gathers everything that there is to say of a grid.
type report struct {
	faults, warnings notes
}
