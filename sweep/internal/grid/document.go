package grid

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

type kind int

const (
	scalar kind = iota
	list
	mapping
)

// node is YAML with its aliases and merges worked out. Scalars stay as typed,
// since YAML's own reading of them (010 is 8, 1.10 is 1.1) would change them unseen.
type node struct {
	at       position
	kind     kind
	text     string
	quoted   bool
	anchored bool
	items    []*node
	fields   []field
}

type field struct {
	key   string
	at    position
	value *node
}

func (n *node) find(key string) *node {
	if i := slices.IndexFunc(n.fields, func(f field) bool { return f.key == key }); i >= 0 {
		return n.fields[i].value
	}
	return nil
}

func (n *node) empty() bool { return n.kind == scalar && !n.quoted && n.text == "" }

// document turns one YAML text into nodes.
type document struct {
	faults notes
	source string
	lined  bool // the source is a file, in which lines mean something
	size   int
}

// parse returns nil after a fault that leaves nothing to read.
func (d *document) parse(text []byte) *node {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root *node
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			d.syntaxFault(err)
			return nil
		}
		n := d.convert(next.Content[0], 0)
		switch {
		case d.size > maxExpandedBytes:
			d.faults.add(position{source: d.source}, "", "nests deeper than %d levels, or its aliases expand it past %d MiB; write it more plainly", maxDepth, maxExpandedBytes>>20)
			return nil
		case n.empty():
		case root != nil:
			d.faults.add(n.at, "", "a second YAML document starts here; keep one grid to a file, or use variants")
		default:
			root = n
		}
	}
	if root == nil {
		root = &node{at: position{source: d.source}}
	}
	return root
}

func (d *document) place(line, column int) position {
	if !d.lined {
		return position{source: d.source}
	}
	return position{d.source, line, column}
}

func (d *document) convert(y *yaml.Node, depth int) *node {
	const nodeBytes = 16
	n := &node{at: d.place(y.Line, y.Column), anchored: y.Anchor != ""}
	if d.size += nodeBytes + len(y.Value); depth > maxDepth {
		d.size += maxExpandedBytes
	}
	if d.size > maxExpandedBytes {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		n = d.convert(y.Alias, depth+1)
		n.at, n.anchored = d.place(y.Line, y.Column), false
	case yaml.SequenceNode:
		n.kind = list
		for _, item := range y.Content {
			n.items = append(n.items, d.convert(item, depth+1))
		}
	case yaml.MappingNode:
		n.kind, n.fields = mapping, d.convertFields(y, depth+1)
	default:
		n.text, n.quoted = y.Value, y.Style != 0 && y.Tag == "!!str"
	}
	return n
}

func (d *document) convertFields(y *yaml.Node, depth int) []field {
	var fields, merged []field
	first := map[string]position{}
	for pair := range slices.Chunk(y.Content, 2) {
		key, value := d.convert(pair[0], depth), d.convert(pair[1], depth)
		at, twice := first[key.text]
		switch {
		case d.size > maxExpandedBytes:
			return nil
		case pair[0].Tag == "!!merge":
			merged = append(merged, d.mergedFields(value)...)
		case key.kind != scalar:
			d.faults.add(key.at, "", "a key must be a plain name; quote text that holds braces or brackets")
		case twice:
			d.faults.add(key.at, key.text, "is already set at %v; keep one of the two", at)
		default:
			first[key.text] = key.at
			fields = append(fields, field{key.text, key.at, value})
		}
	}
	for _, f := range merged {
		if _, set := first[f.key]; !set {
			first[f.key] = f.at
			fields = append(fields, f)
		}
	}
	return fields
}

func (d *document) mergedFields(value *node) (fields []field) {
	for _, source := range value.asList() {
		if source.kind != mapping {
			d.faults.add(source.at, "<<", "merges only keys with values; point it at an anchored mapping")
		}
		fields = append(fields, source.fields...)
	}
	return fields
}

// asList takes a lone value as a list of one.
func (n *node) asList() []*node {
	if n.kind == list {
		return n.items
	}
	return []*node{n}
}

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
