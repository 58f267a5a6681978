package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm/schema"
)

func isBlank(d *schema.Draft) bool { return d == nil || d.Shape == schema.Scalar && d.Text == "" }

// entry reads the named values of one map. The first fault sticks, and later calls give zero values.
type entry struct {
	*schema.Draft
	err error
}

// newEntry checks that a map has no other names than the allowed ones, and none twice.
func newEntry(d *schema.Draft, what string, allowed ...string) *entry {
	e := &entry{Draft: d}
	if d.Shape != schema.Map {
		e.err = fmt.Errorf("line %d: %s must have named values (allowed: %s)", d.Line, what,
			strings.Join(allowed, ", "))
		return e
	}
	for _, part := range d.Parts {
		switch {
		case !slices.Contains(allowed, part.Name):
			e.err = fmt.Errorf("line %d: %w", part.Line, notAllowed(part.Name, "a part of "+what, allowed))
			return e
		case e.part(part.Name) != part:
			e.err = fmt.Errorf("line %d: %s is given twice", part.Line, part.Name)
			return e
		}
	}
	return e
}

// part returns the first value with a name, or nil.
func (e *entry) part(name string) *schema.Draft {
	for _, part := range e.Parts {
		if part.Name == name {
			return part
		}
	}
	return nil
}

// fail notes a fault in the value with a name.
func (e *entry) fail(name string, err error) {
	if e.err != nil || err == nil {
		return
	}
	line := e.Line
	if part := e.part(name); part != nil {
		line = part.Line
	}
	e.err = &schema.BuildError{Path: name, Line: line, Err: err}
}

func (e *entry) has(name string) bool { return e.err == nil && e.part(name) != nil }

// word returns the value with a name, or "". The items of a list are joined by commas.
func (e *entry) word(name string) string {
	if !e.has(name) {
		return ""
	}
	part := e.part(name)
	if part.Shape == schema.Scalar {
		return strings.TrimSpace(part.Text)
	}
	var words []string
	for _, item := range part.Parts {
		if name != "flags" || part.Shape != schema.List || item.Shape != schema.Scalar {
			e.fail(name, errors.New("it must be one value"))
		}
		words = append(words, item.Text)
	}
	return strings.TrimSpace(strings.Join(words, ","))
}

// required is word for a value that must be there.
func (e *entry) required(name, example string) string {
	word := e.word(name)
	if word == "" {
		e.fail(name, fmt.Errorf("it is missing; write it as in \"%s: %s\"", name, example))
	}
	return word
}

func (e *entry) number(name string, width int, otherwise uint64) uint64 {
	if !e.has(name) {
		return otherwise
	}
	number, err := parseNumber(e.word(name), width)
	e.fail(name, err)
	return number
}

func (e *entry) isTrue(name string) bool {
	word := strings.ToLower(e.word(name))
	if word != "" && word != "true" && word != "false" {
		e.fail(name, notAllowed(word, "an answer", []string{"true", "false"}))
	}
	return word == "true"
}
