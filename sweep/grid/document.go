package grid

import (
	"bytes"
	"errors"
	"io"
	"slices"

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
	flowing  bool   // written in brackets or braces
	tag      string // if one was written
	anchored bool
	aliased  bool // an alias refers to it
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
	faults     notes
	source     string
	lined      bool // the source is a file, in which lines mean something
	unreadable bool // it is not YAML
	size       int
	aliased    map[*yaml.Node]bool
}

// parse returns nil after a fault that leaves nothing to read.
func (d *document) parse(text []byte) *node {
	decoder := yaml.NewDecoder(bytes.NewReader(withKnownVersion(text)))
	var root *node
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			d.syntaxFault(err)
			return nil
		}
		d.aliased = map[*yaml.Node]bool{}
		d.findAliases(&next)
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

func (d *document) findAliases(y *yaml.Node) {
	if y.Kind == yaml.AliasNode {
		d.aliased[y.Alias] = true
	}
	for _, inner := range y.Content {
		d.findAliases(inner)
	}
}

func (d *document) place(line, column int) position {
	if !d.lined {
		return position{source: d.source}
	}
	return position{d.source, line, column}
}

func (d *document) convert(y *yaml.Node, depth int) *node {
	const nodeBytes = 16
	n := &node{at: d.place(y.Line, y.Column), anchored: y.Anchor != "", aliased: d.aliased[y], flowing: y.Style&yaml.FlowStyle != 0}
	if y.Style&yaml.TaggedStyle != 0 {
		n.tag = y.Tag
	}
	if d.size += nodeBytes + len(y.Value); depth > maxDepth {
		d.size += maxExpandedBytes
	}
	if d.size > maxExpandedBytes {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		n = d.convert(y.Alias, depth+1)
		n.at, n.anchored, n.aliased = d.place(y.Line, y.Column), false, false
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
