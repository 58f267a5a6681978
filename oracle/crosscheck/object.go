package crosscheck

import (
	"bytes"
	"encoding/json"
	"strings"
)

// object is a decoded JSON object, its numbers kept as json.Number. Facts are compared in this form, because
// another reader's line can hold any keys.
type object = map[string]any

// objectOf returns the keys of a struct, a map or a Facts.
func objectOf(value any) object {
	decoder := json.NewDecoder(bytes.NewReader(encoded(value)))
	decoder.UseNumber()
	o := object{}
	_ = decoder.Decode(&o) // it was just encoded
	return o
}

func encoded(value any) json.RawMessage {
	raw, _ := json.Marshal(value) // only strings, finite numbers, and lists and objects of them come here
	return raw
}

// lookup returns the value that keys lead to, or nil.
func lookup(value any, keys ...string) any {
	for _, key := range keys {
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
