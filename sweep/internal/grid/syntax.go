package grid

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

func (d *document) syntaxFault(err error) {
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
	oddSpacing = regexp.MustCompile(`[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)
)

// blamePasting points out, in a file with faults, what copying from a web page leaves behind.
func (d *document) blamePasting(text []byte) {
	blame := func(pattern *regexp.Regexp, message string) {
		if match := pattern.FindIndex(text); match != nil {
			d.faults.add(d.place(1+bytes.Count(text[:match[0]], []byte("\n")), 0), "note", "%s", message)
		}
	}
	blame(codeFence, "this is a Markdown fence; remove the lines that start with ```")
	blame(oddSpacing, "this line has a no-break or zero-width space, which YAML takes for a letter; type plain spaces")
}
