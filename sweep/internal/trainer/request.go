package trainer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rlsweep/param"
)

// Request is what the program reads on its standard input.
type Request struct {
	JobID      string         `json:"job_id"`
	Seed       int64          `json:"seed"`
	Env        string         `json:"env"`
	EnvOptions map[string]any `json:"env_options"`
	Episodes   int            `json:"episodes,omitempty"`
	TotalSteps int            `json:"total_steps,omitempty"`
	MaxSteps   int            `json:"max_steps,omitempty"`
	Args       map[string]any `json:"args"`

	// Sent only to a program that asks, since an older one may refuse what it does not know.
	Dir string `json:"job_dir,omitempty"`
	*Kept

	EnvLimit int `json:"-"` // the environment's own limit on an episode, if known
}

// Kept is what earlier attempts have reported.
type Kept struct {
	KeptEpisodes int `json:"kept_episodes"`
	KeptSteps    int `json:"kept_steps"`
}

const (
	dirPlaceholder   = "job_dir"
	flagsPlaceholder = "flags"
	itemsSuffix      = "..."
)

// asksFor reports whether the command has a placeholder that no argument of the same name beats.
func (s *Settings) asksFor(name string, request Request) bool {
	_, isArgument := request.Args[name]
	return !isArgument && slices.Contains(s.Placeholders(), name)
}

// placeholder matches {name}, and {{name}}, which stands for the former as text.
var placeholder = regexp.MustCompile(`\{\{[\pL_][\pL\d_.-]*\}\}|\{[\pL_][\pL\d_.-]*\}`)

// Check refuses a command with a placeholder that the request cannot fill.
func (s *Settings) Check(request Request) *param.Note {
	if s.Resume {
		request.Kept = &Kept{}
	}
	if _, err := s.arguments(request); err != nil {
		return &param.Note{Key: commandKey, Message: err.Error()}
	}
	if _, err := s.source(request); err != nil {
		return &param.Note{Key: pathKey, Message: err.Error()}
	}
	return nil
}

// Words is the command of a job, as far as it can be told before the job starts.
func (s *Settings) Words(request Request) []string {
	request.Kept = cmp.Or(request.Kept, &Kept{})
	request.Dir = "{" + dirPlaceholder + "}"
	words, _ := s.arguments(request) // Check tells of a fault
	return words
}

// arguments returns the command with its placeholders filled. A value stays one
// argument, whatever it holds.
func (s *Settings) arguments(request Request) (arguments []string, err error) {
	values := request.placeholders()
	for _, argument := range s.Command {
		words, several := s.severalWords(argument, request, values)
		if !several {
			word, fault := fill(argument, values, argumentText)
			words, err = []string{word}, cmp.Or(fault, err)
		}
		arguments = append(arguments, words...)
	}
	if len(arguments) == 0 {
		return nil, errors.New("names no program; put one first")
	}
	return arguments, err
}

// severalWords fills an argument that is just {flags}, or like {widths...}.
func (s *Settings) severalWords(argument string, request Request, values map[string]any) (words []string, ok bool) {
	if placeholder.FindString(argument) != argument || argument == "" {
		return nil, false
	}
	name := argument[1 : len(argument)-1]
	if _, isValue := values[name]; isValue {
		return nil, false
	} else if name == flagsPlaceholder {
		return flags(s.FlagStyle, "", request.Args), true
	}
	value, ok := values[strings.TrimSuffix(name, itemsSuffix)]
	return items(value), ok
}

func fill(text string, values map[string]any, spell func(any) string) (filled string, err error) {
	filled = placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := match[1 : len(match)-1]
		if strings.HasPrefix(name, "{") {
			return name
		}
		value, ok := values[name]
		_, hasItems := values[strings.TrimSuffix(name, itemsSuffix)]
		switch {
		case ok:
		case strings.Contains(text, "$"+match):
			err = fmt.Errorf("nothing fills $%s; write a placeholder like {seed} or {args.lr}, with no $, or ${%s} for a shell's variable", match, match)
		case name == flagsPlaceholder || hasItems:
			err = fmt.Errorf(`%s stands for several words, so it must be an item of command by itself; a shell's script gets them as in [sh, -c, 'train "$@"', sh, "%[1]s"]`, match)
		default:
			err = fmt.Errorf("nothing fills %s; set %s%s, write {%s} for the text itself, or use one of %s",
				match, argsPrefix, strings.TrimPrefix(name, argsPrefix), match, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
		}
		return spell(value)
	})
	return filled, err
}

func (r Request) placeholders() map[string]any {
	values := map[string]any{dirPlaceholder: r.Dir} // which an argument of that name beats, as it does the next two
	if r.Kept != nil {
		values["kept_episodes"], values["kept_steps"] = r.KeptEpisodes, r.KeptSteps
	}
	flatten(values, "", r.Args)
	flatten(values, argsPrefix, r.Args)
	maps.Copy(values, r.ownPlaceholders())
	return values
}

// ownPlaceholders are those that beat an argument of the same name.
func (r Request) ownPlaceholders() map[string]any {
	values := map[string]any{}
	flatten(values, "env.", r.EnvOptions)
	values["job_id"], values["seed"], values["env"], values["json"] = r.JobID, r.Seed, r.Env, r
	for name, n := range map[string]int{"episodes": r.Episodes, "total_steps": r.TotalSteps, "max_steps": r.MaxSteps} {
		if n > 0 {
			values[name] = n
		}
	}
	return values
}

func flatten(into map[string]any, prefix string, tree map[string]any) {
	for key, value := range tree {
		into[prefix+key] = value
		if branch, ok := value.(map[string]any); ok {
			flatten(into, prefix+key+".", branch)
		}
	}
}

func argumentText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // requests hold only JSON's types
	return strings.TrimSuffix(text.String(), "\n")
}
