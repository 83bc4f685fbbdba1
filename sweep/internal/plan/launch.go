package plan

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/code"
)

// The keys that say how the user's programs start. They are stored only where a grid sets them.
const (
	pythonKey       = "python"
	launchKey       = "launch"
	codeKey         = "code"
	VariablesPrefix = "variables."
)

func isLaunchKey(key string) bool { return key == pythonKey || key == launchKey || key == codeKey }

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// declareLaunch returns the patterns of further files that are code, and the variables as a tree.
func declareLaunch(p *param.Set, l *child.Launch, active bool) (patterns []string, variables map[string]any) {
	p.When(active, "agent: command, or an environment that is another program", func() {
		l.Python = p.Text(pythonKey, "", "the interpreter for gym:, and for a command that starts with python or python3")
		l.Prefix = p.Texts(launchKey, nil, "words that go before the program, like [conda, run, -n, rl]")
		patterns = p.Texts(codeKey, nil, "patterns of further files that are code, for programs that are not Python")
		for _, key := range []string{pythonKey, launchKey, codeKey} {
			p.Incidental(key)
		}
		if err := child.Check(l.Prefix); len(l.Prefix) > 0 && err != nil {
			p.Fault(launchKey, "%v", err)
		}
		for _, pattern := range patterns {
			if err := code.CheckPattern(pattern); err != nil {
				p.Fault(codeKey, "%v", err)
			}
		}
		variables = p.Others(VariablesPrefix, "a variable of the program's environment; it is stored, so keep secrets in the shell")
	})
	return patterns, variables
}

func (r *Resolver) resolveLaunch(res *Resolution, given map[string]Value) {
	if res.config.Runs == BuiltIn {
		return
	}
	var variables map[string]any
	declare := func(p *param.Set) { res.patterns, variables = declareLaunch(p, &res.Launch, true) }
	res.add("", param.Resolve(r.texts(given, "", owner{name: launchKey}, declare), declare))
	res.dropUnset(given, isLaunchKey)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		key := VariablesPrefix + name
		switch value := variables[name].(type) {
		case map[string]any:
			key += "." + slices.Sorted(maps.Keys(value))[0]
			res.fault(key, errors.New("is no name for a variable; use letters, digits and underscores"))
		case []any, nil:
			res.fault(key, errors.New(`takes one value; write text in quotes, like "0,1", or "" for an empty one`))
		default:
			// Unlike an argument, 1 stays 1 beside 0.5: a job's id does not tell it from 1.0, and so nor may its program.
			text := param.Format(value)
			if !variableName.MatchString(name) {
				res.fault(key, errors.New("is no name for a variable; use letters, digits and underscores, and no digit first"))
			} else if strings.HasPrefix(name, "SWEEP_") || strings.ContainsRune(text, 0) {
				res.fault(key, errors.New("cannot be set: names that start with SWEEP_ are this program's own, and no value may hold a NUL"))
			}
			res.Launch.Variables = append(res.Launch.Variables, name+"="+text)
		}
	}
}
