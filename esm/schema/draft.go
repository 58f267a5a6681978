package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// Shape says what a [Draft] holds.
type Shape uint8

// The shapes of a draft.
const (
	Scalar Shape = iota // Text
	Map                 // Parts, which have names
	List                // Parts, which have none
)

// Draft is a record's content as names and text, free of sizes and counts. It can be changed at will, and [Build]
// turns it into a record's data.
//
// A number is decimal, or hexadecimal after 0x. An enumeration is its name, flags are names with commas between them,
// a link is its key, and "none" is a null link or no flags. Bytes are hex, and a run of numbers has spaces between
// them. A count is left out or is "auto", unless the file's count is wrong. Names that begin with an underscore keep
// what a layout cannot say:
//
//	_raw     the bytes of a value, a subrecord or the record, in place of everything else
//	_rest    the bytes of a subrecord past the end of its layout
//	_ABCD    a subrecord that the layout does not have
//	_order   the names of a group's subrecords, with spaces between them, where the file does not have them in the
//	         layout's order or lacks a count; a subrecord that is not named goes where the layout has it
type Draft struct {
	Name  string
	Shape Shape
	Text  string
	Parts []*Draft
	// Line is where the draft stands in a text that it was read from, for errors. It is 0 otherwise.
	Line int
}

// The words that a draft has besides those of the layouts.
const (
	rawName   = "_raw"
	orderName = "_order"
	automatic = "auto"
)

// part returns the first part with a name, or nil.
func (d *Draft) part(name string) *Draft {
	at := d.position(name)
	if at < 0 {
		return nil
	}
	return d.Parts[at]
}

// position returns the position of the part that one step of a path names, or -1.
func (d *Draft) position(step string) int {
	if d == nil {
		return -1
	}
	if d.Shape == Map {
		return slices.IndexFunc(d.Parts, func(part *Draft) bool { return part.Name == step })
	}
	at, ok := parseIndex(step)
	if !ok || at >= len(d.Parts) {
		return -1
	}
	return at
}

// Get returns the part at a path such as "data.weight" or "keywords[2]", or nil if there is none.
func (d *Draft) Get(path string) *Draft {
	for _, step := range field.ParsePath(path) {
		d = d.part(step)
	}
	return d
}

// Set gives the value at a path a text, and adds whatever is missing on the way there. The step "[+]", or an index
// that is a list's length, adds an item. Names and values are not checked until [Build].
func (d *Draft) Set(path, text string) error {
	steps := field.ParsePath(path)
	if len(steps) == 0 {
		return fmt.Errorf("%w: the path is empty", field.ErrNotFound)
	}
	for i, step := range steps {
		next := d.part(step)
		if next == nil {
			next = d.grow(step)
		}
		if next == nil {
			return fmt.Errorf("%w: %s", field.ErrNotFound, steps[:i+1])
		}
		d = next
	}
	d.Shape, d.Text, d.Parts = Scalar, text, nil
	return nil
}

// grow adds the part that a step names, or returns nil if d cannot have it.
func (d *Draft) grow(step string) *Draft {
	part, shape := &Draft{Name: step}, Map
	at, isIndex := parseIndex(step)
	if isIndex || step == "[+]" {
		part.Name, shape = "", List
	}
	blank := d.Shape == Scalar && d.Text == ""
	if d.Shape != shape && !blank || isIndex && at != len(d.Parts) {
		return nil
	}
	d.Shape, d.Parts = shape, append(d.Parts, part)
	return part
}

// Remove takes out the part at a path. A member of a struct then becomes zero, since a struct has no gaps.
func (d *Draft) Remove(path string) error {
	steps := field.ParsePath(path)
	last := max(len(steps)-1, 0)
	parent := d.Get(steps[:last].String())
	at := -1
	if len(steps) > 0 {
		at = parent.position(steps[last])
	}
	if at < 0 {
		return fmt.Errorf("%w: %s", field.ErrNotFound, steps)
	}
	parent.Parts = slices.Delete(parent.Parts, at, at+1)
	return nil
}

// BuildError says which part of a draft is wrong.
type BuildError struct {
	Path string
	Line int // from [Draft.Line]
	Err  error
}

// Error implements error.
func (e *BuildError) Error() string {
	where := cmp.Or(e.Path, "the record")
	if e.Line > 0 {
		where = fmt.Sprintf("line %d: %s", e.Line, where)
	}
	return fmt.Sprintf("%s: %v", where, e.Err)
}

// Unwrap returns the cause.
func (e *BuildError) Unwrap() error { return e.Err }

// step is a draft together with its layout.
type step struct {
	node  *node
	draft *Draft
}

// trail holds the steps from the root down to the draft in hand.
type trail []step

// count returns the right value for the number at the end of the trail, which counts or announces other values.
func (t trail) count() int {
	number, parent := t[len(t)-1].node, t[len(t)-2].draft
	if !number.announcing {
		return number.weight * t.length(number.counted)
	}
	bits := 0
	for bit, name := range strings.Fields(number.counted) {
		if parent.part(name) != nil {
			bits |= 1 << bit
		}
	}
	return bits
}

// length returns the number of items or bytes at a path, or 0 if there are none. The path begins in the nearest
// layout that has it, so a component without keywords does not count those of its record.
func (t trail) length(path string) int {
	steps := field.ParsePath(path)
	for _, around := range slices.Backward(t) {
		if around.node.isList() || around.node.positions[steps[0]] == nil {
			continue
		}
		found := around.draft.Get(path)
		if found == nil {
			return 0
		}
		n := around.node
		for _, name := range steps {
			n = n.memberNamed(name)
		}
		return lengthOf(n, found)
	}
	return 0
}

// memberNamed returns the first member, or alternative of one, that has a name. It returns nil if there is none.
func (n *node) memberNamed(name string) *node {
	if n == nil {
		return nil
	}
	for _, member := range n.members {
		if member.kind != kindChoice && member.name == name {
			return member
		}
		if member.kind == kindChoice && slices.Contains(member.aliases, name) {
			return member.memberNamed(name)
		}
	}
	return nil
}

func lengthOf(n *node, d *Draft) int {
	switch {
	case d.Shape == List:
		return len(d.Parts)
	case d.Shape == Map || n == nil:
		return 0
	case n.kind == kindBytes:
		data, _ := parseBytes(d.Text) // the error comes when the bytes themselves are built
		return len(data)
	}
	return len(strings.Fields(d.Text))
}
