package mat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
)

// value is a JSON value and its place in the file. Its methods take nil for a value that is absent.
//
// A scalar owns all the syntax between the scalar before it and itself, so that the values cover the file with no gap.
// An object or an array reaches from the syntax of its first scalar to the end of its last.
type value struct {
	key   string // in the object that holds it
	kind  kind
	text  string // of a scalar, without the quotes and escapes of a string
	parts []*value

	lead  int64 // where its syntax begins
	start int64 // where a scalar itself begins
	end   int64
}

type kind uint8

const (
	scalarKind kind = iota
	objectKind
	arrayKind
)

func (v *value) member(key string) *value {
	if v == nil || v.kind != objectKind {
		return nil
	}
	for _, part := range v.parts {
		if part.key == key {
			return part
		}
	}
	return nil
}

func (v *value) textOf(key string) string {
	if found := v.member(key); found != nil {
		return found.text
	}
	return ""
}

func (v *value) items() []*value {
	if v == nil || v.kind != arrayKind {
		return nil
	}
	return v.parts
}

// jsonReader reads values and notes where they lie. The first failure sticks.
type jsonReader struct {
	data    []byte
	decoder *json.Decoder
	mark    int64 // the size of the byte order mark, which the decoder does not see
	covered int64 // the end of the last scalar
	values  int
	err     error
}

// readJSON returns the object that a file holds. For a damaged file it returns what lies before the damage as well.
func readJSON(data []byte) (*value, error) {
	text := bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF"))
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return new(value), diag.Unsupportedf("a material saved as UTF-16; save it as UTF-8")
	case !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		return new(value),
			diag.Corruptf(0, "material", "it begins with %q, not with JSON's {", data[:min(len(data), 8)])
	case len(data) > maxSize:
		return new(value), diag.Unsupportedf("a material of %d bytes; the limit is %d MiB", len(data), maxSize>>20)
	}
	r := jsonReader{data: data, decoder: json.NewDecoder(bytes.NewReader(text)), mark: int64(len(data) - len(text))}
	r.decoder.UseNumber()
	root := r.value("", 0)
	if root == nil {
		return new(value), r.err
	}
	rest := bytes.TrimLeft(data[r.offset():], " \t\r\n\x00")
	if r.err == nil && len(rest) > 0 {
		r.err = diag.Corruptf(int64(len(data)-len(rest)), "material JSON", "text follows the closing brace")
	}
	return root, r.err
}

func (r *jsonReader) offset() int64 { return r.mark + r.decoder.InputOffset() }

// token returns the next token, or nil on failure.
func (r *jsonReader) token() json.Token {
	if r.err != nil {
		return nil
	}
	token, err := r.decoder.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		r.err = &diag.CorruptError{Offset: r.offset(), What: "material JSON", Err: err}
	}
	return token
}

// value reads the next value. It returns nil if not even its beginning can be read.
func (r *jsonReader) value(key string, depth int) *value {
	r.values++
	if r.err == nil && (r.values > maxValues || depth > maxDepth) {
		r.err = diag.Unsupportedf("a material of more than %d values, or nested more than %d deep", maxValues, maxDepth)
	}
	before := r.offset()
	token := r.token()
	if r.err != nil {
		return nil
	}
	v := &value{key: key, lead: r.covered}
	switch token {
	case json.Delim('{'):
		r.parts(v, objectKind, depth)
	case json.Delim('['):
		r.parts(v, arrayKind, depth)
	default:
		r.covered = r.offset()
		v.start = r.covered - int64(len(bytes.TrimLeft(r.data[before:r.covered], ":, \t\r\n")))
		if token != nil {
			v.text = fmt.Sprint(token)
		}
	}
	v.end = r.covered
	return v
}

// parts reads the rest of an object or an array.
func (r *jsonReader) parts(v *value, k kind, depth int) {
	v.kind = k
	for r.err == nil && r.decoder.More() {
		key := ""
		if k == objectKind {
			key, _ = r.token().(string) // the decoder fails on a key that is no string
		}
		if part := r.value(key, depth+1); part != nil {
			v.parts = append(v.parts, part)
		}
	}
	r.token() // the closing bracket
}
