package crosscheck

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/oracle/facts"
)

// Difference is one field in which two readers disagree.
type Difference struct {
	File   string          `json:"file"`
	Field  string          `json:"field"` // the keys that lead to it, as in "/shapes/3/triangles"
	Ours   json.RawMessage `json:"ours"`  // null where the field is absent
	Theirs json.RawMessage `json:"theirs"`
	// Causes says why they differ. Without any, the difference is unexplained.
	Causes []Cause `json:"causes"`
	// Dump is a shell command that shows the bytes in question, if there is one.
	Dump string `json:"dump,omitempty"`
}

// difference is a Difference with what is needed to explain it.
type difference struct {
	Difference
	keys   []string
	theirs any
}

// The tolerance for numbers that are not both integers.
const (
	relativeTolerance = 1e-4
	absoluteTolerance = 1e-3
)

// Compare returns the fields of theirs in which ours differs, sorted by their keys. Only what theirs holds is
// compared: objects key by key, lists whole. Two readers that both refuse a file agree, whatever their words.
// It looks for no causes, since that takes the file itself; [Files] does.
func Compare(ours, theirs facts.Facts) []Difference {
	var all []Difference
	for _, d := range compare(theirs.File(), objectOf(ours), objectOf(theirs)).found {
		all = append(all, d.Difference)
	}
	return all
}

// comparer holds the outcome of comparing two lines.
type comparer struct {
	file   string
	found  []difference
	fields int // how many values were compared
}

func compare(file string, ours, theirs object) comparer {
	c := comparer{file: file}
	refuses := func(o object) bool { return o["error"] != nil && o["error"] != "" }
	switch {
	case refuses(ours) && refuses(theirs):
		c.fields++
	case refuses(ours) || refuses(theirs):
		c.value([]string{"error"}, ours["error"], theirs["error"])
	default:
		for _, key := range slices.Sorted(maps.Keys(theirs)) {
			// A line that holds no more than its file and format says nothing, and counts for nothing.
			if key != "file" && key != "error" && (key != "format" || !agree(ours[key], theirs[key])) {
				c.value([]string{key}, ours[key], theirs[key])
			}
		}
	}
	return c
}

func (c *comparer) value(keys []string, ours, theirs any) {
	mine, isObject := ours.(object)
	if other, ok := theirs.(object); ok && (isObject || ours == nil) {
		for _, key := range slices.Sorted(maps.Keys(other)) {
			c.value(append(keys, key), mine[key], other[key])
		}
		return
	}
	c.fields++
	if !agree(ours, theirs) {
		c.found = append(c.found, difference{
			Difference: Difference{File: c.file, Field: fieldName(keys), Ours: encoded(ours), Theirs: encoded(theirs)},
			keys:       slices.Clone(keys), theirs: theirs,
		})
	}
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
