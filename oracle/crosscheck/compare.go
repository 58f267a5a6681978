package crosscheck

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/oracle/facts"
)

// Difference is one field in which two readers disagree.
type Difference struct {
	File   string          `json:"file"`
	Field  string          `json:"field"` // the keys that lead to it, as in "/shapes/3/triangles"
	Ours   json.RawMessage `json:"ours"`  // null where the field is absent
	Theirs json.RawMessage `json:"theirs"`
	// Offset is where the value lies in the file, or else the block, record or entry that holds it. It is 0 for what
	// sums up a whole file. In an ECS trace it is the number of the line.
	Offset int64 `json:"offset"`
	// Part is the part of the engine that the value belongs to, if it is one of the five.
	Part Part `json:"part,omitempty"`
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
	tally  map[topic]int
	reader string // who the other reader says it is
}

func compare(file string, ours, theirs object) comparer {
	c := comparer{file: file, tally: map[topic]int{}}
	c.reader, _ = theirs[readerKey].(string)
	top := place{}.within(ours, "")
	refuses := func(o object) bool { return o[errorKey] != nil && o[errorKey] != "" }
	switch {
	case refuses(ours) && refuses(theirs):
		c.fields++
	case refuses(ours) || refuses(theirs):
		c.value(top, []string{errorKey}, ours[errorKey], theirs[errorKey])
	default:
		for _, key := range slices.Sorted(maps.Keys(theirs)) {
			// A line that holds no more than its file and format says nothing, and counts for nothing.
			isLabel := key == "file" || key == errorKey || key == readerKey
			if !isLabel && (key != "format" || !agree(ours[key], theirs[key])) {
				c.value(top.within(ours, key), []string{key}, ours[key], theirs[key])
			}
		}
	}
	return c
}

// errorKey holds why a reader refused a file, or one entry of an archive.
const errorKey = "error"

// readerKey names the other reader and its version, for the report.
const readerKey = "reader"

// notInFile stands in our facts for a value that a reader chooses for itself. It is not compared.
type notInFile struct{}

func (c *comparer) value(at place, keys []string, ours, theirs any) {
	mine, isObject := ours.(object)
	if other, ok := theirs.(object); ok && (isObject || ours == nil) {
		for _, key := range slices.Sorted(maps.Keys(other)) {
			c.value(at.within(mine, key), append(keys, key), mine[key], other[key])
		}
		return
	}
	if _, chosen := ours.(notInFile); chosen {
		return
	}
	about := topicOf(at.part, keys)
	c.fields++
	c.tally[about]++
	agrees := agree
	if slices.Contains(keys, engine.AsPrinted) {
		agrees = agreeAsPrinted
	}
	if agrees(ours, theirs) {
		return
	}
	d := Difference{
		File: c.file, Field: fieldName(keys), Ours: encoded(ours), Theirs: encoded(theirs),
		Offset: at.offset, Part: about.part,
	}
	c.found = append(c.found, difference{Difference: d, keys: slices.Clone(keys), theirs: theirs})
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

// float32Slack is the relative error that a few steps of arithmetic in float32 can add to a printed number.
const float32Slack = 1e-6

// agreeAsPrinted allows half a unit of the last digit that theirs has: 1.50 stands for 1.495 to 1.505.
func agreeAsPrinted(ours, theirs any) bool {
	if list, ok := theirs.([]any); ok {
		mine, ok := ours.([]any)
		return ok && slices.EqualFunc(mine, list, agreeAsPrinted)
	}
	mine, isNumber := ours.(json.Number)
	printed, isPrinted := theirs.(json.Number)
	if !isNumber || !isPrinted {
		return agree(ours, theirs)
	}
	x, errX := mine.Float64()
	y, errY := printed.Float64()
	digits, exponent, _ := strings.Cut(strings.ToLower(string(printed)), "e")
	_, fraction, _ := strings.Cut(digits, ".")
	power, _ := strconv.Atoi(exponent) // none is 0
	return errX == nil && errY == nil && math.Abs(x-y) <= math.Pow10(power-len(fraction))/2+float32Slack*math.Abs(x)
}
