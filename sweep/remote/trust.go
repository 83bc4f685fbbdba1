package remote

import (
	"encoding/json"
	"regexp"
	"strings"

	"rlsweep/physics"
)

var gymnasiumsWrapper = regexp.MustCompile(`^gymnasium\.wrappers(\.[a-z_]+)?[.:][A-Z]\w*$`)

// IsProgram reports whether opening an environment starts another program.
func IsProgram(of physics.Settings) bool {
	_, ok := of.(*settings)
	return ok
}

// ForeignCode lists what opening an environment would run, other than Gymnasium's own code.
func ForeignCode(of physics.Settings) (code []string) {
	s, ok := of.(*settings)
	if !ok {
		return nil
	}
	if !s.gym {
		return []string{"the program " + quote(s.command)}
	}
	// Gymnasium's two adapters for the older Gym import whatever their options name.
	if id := s.name[len(gymPrefix):]; strings.Contains(id, ":") || strings.HasPrefix(strings.ToLower(id), "gymv2") {
		code = append(code, "the Python module of "+quote(s.name))
	}
	wrappers, isList := s.options["wrappers"].([]any)
	if one := s.options["wrappers"]; !isList && one != nil {
		wrappers = []any{one}
	}
	for _, wrapper := range wrappers {
		if !gymnasiumsWrapper.MatchString(wrapperPath(wrapper)) {
			code = append(code, "the wrapper "+quote(wrapper))
		}
	}
	return code
}

// wrapperPath is "" for a value that is neither a path nor a path with its arguments.
func wrapperPath(wrapper any) string {
	if withArguments, ok := wrapper.(map[string]any); ok && len(withArguments) == 1 {
		for path := range withArguments {
			return path
		}
	}
	path, _ := wrapper.(string)
	return path
}

// quote shows a stranger's text with its control characters escaped, so that none can hide the rest.
func quote(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}

// Distrust keeps an environment's Python from importing files of the working directory, which
// may be a stranger's folder with a numpy.py of its own.
func Distrust(of physics.Settings) {
	if s, ok := of.(*settings); ok {
		s.distrusted = true
	}
}
