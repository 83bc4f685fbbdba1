package trainer

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// kind is what a line of stdout is meant to be, which a broken one is too.
type kind int

const (
	chatter kind = iota
	episode
	evaluation
	resumeFrom
)

// brokenEpisode matches what is no JSON object, but begins like an episode, or has both its fields.
var brokenEpisode = regexp.MustCompile(`^\{.*(["']return["']|"steps") *:|^\{ *"return|\{.*(["']return["'] *:.*["']steps["']|["']steps["'] *:.*["']return["']) *:`)

func kindOf(line []byte) kind {
	var object, evaluated map[string]json.RawMessage
	if line[0] != '{' || json.Unmarshal(asJSON(line), &object) != nil {
		if bytes.IndexByte(line, '{') >= 0 && brokenEpisode.Match(line) {
			return episode
		}
		return chatter
	}
	has := func(key string) bool { return object[key] != nil }
	switch {
	case has("return"), has("steps") && (len(object) == 1 || has("terminated") || has("truncated")):
		return episode
	case json.Unmarshal(object[evaluationKey], &evaluated) == nil && evaluated["return"] != nil:
		return evaluation
	case has("resume_from") && len(object) == 1:
		return resumeFrom
	}
	return chatter
}
