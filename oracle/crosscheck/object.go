package crosscheck

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// object is a decoded JSON object, its numbers kept as json.Number. Facts are compared in this form, because
// another reader's line can hold any keys.
type object = map[string]any

// objectOf returns the keys of a struct, a map or a Facts.
func objectOf(value any) object {
	if o, ok := valueOf(encoded(value)).(object); ok {
		return o
	}
	return object{}
}

// valueOf decodes JSON that is known to be valid.
func valueOf(raw []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func integer[T int | int64 | uint32](n T) json.Number {
	return json.Number(strconv.FormatInt(int64(n), 10))
}

// measured returns a float as facts have it. One that is not finite is a word, spelt as in Rust.
func measured(v float32) any {
	switch wide := float64(v); {
	case math.IsNaN(wide):
		return "NaN"
	case math.IsInf(wide, 1):
		return "inf"
	case math.IsInf(wide, -1):
		return "-inf"
	}
	digits := strconv.FormatFloat(float64(v), 'g', -1, 32)
	if !strings.ContainsAny(digits, ".e") {
		digits += ".0" // two integers would be compared exactly
	}
	return json.Number(digits)
}

func measuredList(values ...float32) []any {
	list := make([]any, len(values))
	for i, v := range values {
		list[i] = measured(v)
	}
	return list
}

func encoded(value any) json.RawMessage {
	raw, _ := json.Marshal(value) // only strings, finite numbers, and lists and objects of them come here
	return raw
}

// lookup returns the value that keys lead to, or nil. All that is inside a [notInFile] is one too.
func lookup(value any, keys ...string) any {
	for _, key := range keys {
		if _, chosen := value.(notInFile); chosen {
			break
		}
		inner, _ := value.(object)
		value = inner[key]
	}
	return value
}

// keysAt returns the object that keys lead to, or nil.
func keysAt(o object, keys ...string) object {
	inner, _ := lookup(o, keys...).(object)
	return inner
}

// nested returns an object that has value where keys lead.
func nested(value any, keys ...string) object {
	if len(keys) > 1 {
		value = nested(value, keys[1:]...)
	}
	return object{keys[0]: value}
}

// overlay sets every value of from in to, going into the objects that both have.
func overlay(to, from object) {
	for key, value := range from {
		inner, isObject := value.(object)
		if existing := keysAt(to, key); isObject && existing != nil {
			overlay(existing, inner)
		} else {
			to[key] = value
		}
	}
}

func fieldName(keys []string) string { return "/" + strings.Join(keys, "/") }
