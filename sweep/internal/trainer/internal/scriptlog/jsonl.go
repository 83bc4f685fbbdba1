package scriptlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// jsonLines reads a JSON object on each line, with the names of nested ones dotted.
// That is also how the hook in Python notes each call of wandb.log, with its step and time.
type jsonLines struct {
	nameTable
	source Source
	lines  int64
}

func newJSONLines(s Source) parser { return &jsonLines{source: s} }

const wandbStep, wandbTime = "_step", "_timestamp"

// stringOrNonFinite finds the NaN and Infinity that Python writes, though JSON has none.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// ReplaceNonFinite makes JSON of what Python's json module writes, with a replacement for NaN and Infinity.
func ReplaceNonFinite(line []byte, with func(word []byte) []byte) []byte {
	if !bytes.ContainsAny(line, "NI") { // as in most lines, and this is quicker
		return line
	}
	return stringOrNonFinite.ReplaceAllFunc(line, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return with(match)
	})
}

func quoted(word []byte) []byte { return strconv.AppendQuote(nil, string(word)) }

func (j *jsonLines) parse(part []byte, last bool, emit func(scalar)) (taken int, err error) {
	for line := range bytes.Lines(wholeLines(part, last)) {
		j.lines++
		text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		var object map[string]any
		switch {
		case len(text) == 0 || text[0] != '{': // what else a script prints
		case json.Unmarshal(ReplaceNonFinite(text, quoted), &object) == nil:
			if err := j.readObject(object, emit); err != nil {
				return taken, err
			}
		case !bytes.HasSuffix(line, []byte("\n")):
			return taken, errCut
		case bytes.Contains(text, []byte(j.source.returnName()[strings.LastIndex(j.source.returnName(), ".")+1:])):
			return taken, fmt.Errorf("has %.80q in line %d, which is not JSON", text, j.lines)
		}
		taken += len(line)
	}
	return taken, nil
}

func (j *jsonLines) readObject(object map[string]any, emit func(scalar)) error {
	for name, value := range object {
		if text, _ := value.(string); marksEvaluation(name, text) || value == true && marksEvaluation(name, "true") {
			return nil
		}
	}
	at := scalar{row: j.lines}
	if j.source.Format == Wandb {
		step, _ := object[wandbStep].(float64)
		at.row = int64(step)
		at.time, _ = object[wandbTime].(float64)
		if delete(object, wandbTime); j.source.stepsName() != wandbStep {
			delete(object, wandbStep)
		}
	}
	return j.readMembers("", object, at, emit)
}

func (j *jsonLines) readMembers(prefix string, object map[string]any, at scalar, emit func(scalar)) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		name, value := prefix+key, object[key]
		if list, ok := value.([]any); ok && len(list) == 1 {
			value = list[0]
		}
		wanted, isNumber := name == j.source.returnName() || name == j.source.stepsName(), false
		switch v := value.(type) {
		case nil:
			// Many writers put null for NaN. Beside a length it is an episode, and else a gap in a sparse log.
			_, hasLength := object[strings.TrimPrefix(j.source.stepsName(), prefix)].(float64)
			if name != j.source.returnName() || !hasLength || j.source.TotalSteps != "" {
				continue
			}
			at.value, isNumber = math.NaN(), true
		case map[string]any:
			if err := j.readMembers(name+".", v, at, emit); err != nil {
				return err
			}
			continue
		case float64:
			at.value, isNumber = v, true
		case bool:
			at.value, isNumber = number(strconv.FormatBool(v))
		case string:
			at.value, isNumber = number(v)
		}
		if isNumber {
			at.name = j.number([]byte(name))
			emit(at)
		} else if wanted {
			return fmt.Errorf("has %.40v for %s in line %d, which is no number", value, name, j.lines)
		}
	}
	return nil
}
