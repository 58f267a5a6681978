package oracle

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
)

// Difference is one field in which two readers disagree.
type Difference struct {
	File   string          `json:"file"`
	Field  string          `json:"field"` // the keys that lead to it, as in "/shapes/3/triangles"
	Ours   json.RawMessage `json:"ours"`  // null where the field is absent
	Theirs json.RawMessage `json:"theirs"`
	// Cause names why they differ; it is empty for a difference that is unexplained.
	Cause Cause `json:"cause,omitempty"`
}

// Cause names a known reason for a difference, such as "lossy-names".
type Cause string

// The tolerance for numbers that are not both integers.
const (
	relativeTolerance = 1e-4
	absoluteTolerance = 1e-3
)

// object is a decoded JSON object, its numbers kept as json.Number.
type object = map[string]any

func (f Facts) object() object {
	line, _ := f.MarshalJSON()
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	var o object
	_ = decoder.Decode(&o) // a Facts only ever holds a valid object
	return o
}

// Compare returns the fields of theirs in which ours differs, sorted by their keys. Only what theirs holds is
// compared: objects key by key, lists whole. Two readers that both refuse a file agree, whatever their words.
func Compare(ours, theirs Facts) []Difference {
	differences, _ := compare(ours, theirs)
	return differences
}

// compare also returns the number of fields compared.
func compare(ours, theirs Facts) ([]Difference, int) {
	c := comparer{file: theirs.File()}
	mine, other := ours.object(), theirs.object()
	switch {
	case ours.Err() == nil && theirs.Err() == nil:
		delete(other, "file")
		delete(other, "error")
		c.value("", mine, other)
		if _, ok := other["format"]; ok {
			c.fields-- // it says nothing of the content
		}
	case ours.Err() == nil || theirs.Err() == nil:
		c.value("/error", mine["error"], other["error"])
	default:
		c.fields++
	}
	return c.found, c.fields
}

type comparer struct {
	file   string
	found  []Difference
	fields int
}

func (c *comparer) value(field string, ours, theirs any) {
	mine, isObject := ours.(object)
	if other, ok := theirs.(object); ok && (isObject || ours == nil && len(other) == 0) {
		for _, key := range slices.Sorted(maps.Keys(other)) {
			c.value(field+"/"+key, mine[key], other[key])
		}
		return
	}
	c.fields++
	if !agree(ours, theirs) {
		c.found = append(c.found, Difference{File: c.file, Field: field, Ours: encoded(ours), Theirs: encoded(theirs)})
	}
}

func encoded(value any) json.RawMessage {
	raw, _ := json.Marshal(value) // what was decoded always encodes
	return raw
}

// agree compares two decoded JSON values whole.
func agree(ours, theirs any) bool {
	switch other := theirs.(type) {
	case json.Number:
		mine, ok := ours.(json.Number)
		return ok && numbersAgree(mine, other)
	case []any:
		mine, ok := ours.([]any)
		return ok && slices.EqualFunc(mine, other, agree)
	case object:
		mine, ok := ours.(object)
		return ok && maps.EqualFunc(mine, other, agree)
	}
	return ours == theirs
}

func numbersAgree(a, b json.Number) bool {
	x, errX := a.Float64()
	y, errY := b.Float64()
	if errX != nil || errY != nil || !strings.ContainsAny(string(a+b), ".eE") {
		return a == b || x == 0 && y == 0
	}
	gap := math.Abs(x - y)
	return gap <= absoluteTolerance || gap <= relativeTolerance*max(math.Abs(x), math.Abs(y))
}
