package grid

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

var versionHeader = regexp.MustCompile(`\A((?:[ \t]*(?:#.*|%TAG.*)?[\r\n]+)*%YAML[ \t]+1\.)2\b`)

// withKnownVersion changes a %YAML 1.2 header to the 1.1 that the library asks
// for. They differ in how scalars are read, which is not left to it.
func withKnownVersion(text []byte) []byte { return versionHeader.ReplaceAll(text, []byte("${1}1")) }

func (d *document) syntaxFault(err error) {
	d.unreadable = true
	line, problem := 0, err.Error()
	if match := yamlError.FindStringSubmatch(problem); match != nil {
		line, _ = strconv.Atoi(match[1])
		problem = match[2]
	}
	has := func(part string) bool { return strings.Contains(problem, part) }
	remedy := "check the indentation, brackets and quotes from here on"
	switch {
	case has("UTF-") || has("control characters") || has("Unicode"):
		d.faults.add(position{source: d.source}, "", "is not readable text (%s); save it as UTF-8", problem)
		return
	case has("unknown anchor"):
		d.faults.add(position{source: d.source}, "", "%s; define it earlier with &, or quote text that starts with *", problem)
		return
	case has("incompatible YAML") || has("directive") || has("version number"):
		remedy = "start the file with %YAML 1.2 and then a line of ---, or with neither"
	case has("cannot start any token") || has("tab character"):
		remedy = "indent with spaces, not tabs, and quote text that starts with a symbol"
	case has("mapping values are not allowed") || has("could not find expected ':'"):
		remedy = "write one key: value to a line, with a space after the colon, and line the keys up"
	case has("did not find expected ','"):
		remedy = `close the bracket, and quote items that hold braces, like "--lr={lr}"`
		line++ // the library counts these from 0
	case has("did not find expected key") || has("did not find expected node") || has("did not find expected '-'"):
		line++
	}
	d.faults.add(d.place(max(1, line), 0), "", "not valid YAML (%s); %s", problem, remedy)
}

var (
	codeFence  = regexp.MustCompile("(?m)^```")
	bareHeader = regexp.MustCompile(`(?m)^%YAML.*\n\s*[^-%#\s]`)
	python     = regexp.MustCompile(`(?m)^[^#"'\n]*(?:\] *[*+] *[\d\[]|\w\([^)\n]*\[|\[\*\w+\()`)
	dollar     = regexp.MustCompile(`(?m)^[^#"'\n]*[\[{][^#"'\n]*\$\{`)
	curly      = regexp.MustCompile(`(?m)^[^#\n]*[“”‘]`)
	oddSpacing = regexp.MustCompile(`[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)
)

// blamePasting points out, in a file with faults, what copying from elsewhere leaves behind.
func (d *document) blamePasting(text []byte) {
	blame := func(pattern *regexp.Regexp, message string) {
		if match := pattern.FindIndex(text); match != nil {
			d.faults.add(d.place(1+bytes.Count(text[:match[0]], []byte("\n")), 0), "note", "%s", message)
		}
	}
	blame(codeFence, "this is a Markdown fence; remove the lines that start with ```")
	if d.unreadable {
		blame(bareHeader, "a %YAML header needs a line of --- after it")
		blame(python, "a grid runs no Python; write out the values, like [1, 2, 4], or [[64, 64]] for one that is a list")
		blame(dollar, `a grid fills in no ${...}; write the value, or in command a quoted placeholder like "{lr}"`)
		blame(curly, `this line has curly quotes, which YAML takes for letters; type plain ones, like "adam"`)
	}
	blame(oddSpacing, "this line has a no-break or zero-width space, which YAML takes for a letter; type plain spaces")
}
