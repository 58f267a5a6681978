package bgsm

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
)

// ReplacePaths returns a copy of a material in which each path is what replace returns for it. Every other byte stays
// as it is, and so does a path that replace returns unchanged. replace is called in the file's order, with the
// leaves of [Tree] that have an Asset; the path is the leaf's Text. The paths of the binary form are stored in page.
func ReplacePaths(data []byte, page codepage.CodePage, replace func(leaf field.Field) string) ([]byte, error) {
	fields, err := field.Collect(Tree(data, page))
	if err != nil {
		return nil, err
	}
	out := make([]byte, 0, len(data))
	for _, f := range fields {
		path := f.Text
		if f.Asset != "" {
			path = replace(f)
		}
		switch {
		case path == f.Text:
			out = append(out, data[f.Offset:f.End()]...)
		case strings.ContainsRune(path, 0):
			err = errors.New("it has a NUL character")
		case isBinary(data):
			out, err = appendBinaryPath(out, path, f.Data, page)
		default:
			out, err = appendJSONPath(out, path, data)
		}
		if err != nil {
			return nil, fmt.Errorf("the path %q cannot be stored in %s: %w", path, f.Name, err)
		}
	}
	return out, nil
}

// appendBinaryPath corrects the length at the end of out, and appends path with whatever closed the old one.
func appendBinaryPath(out []byte, path string, old []byte, page codepage.CodePage) ([]byte, error) {
	raw, err := page.Encode(path)
	var closing []byte
	if i := bytes.IndexByte(old, 0); i >= 0 {
		closing = old[i:]
	}
	binary.LittleEndian.PutUint32(out[len(out)-4:], uint32(len(raw)+len(closing)))
	return append(out, slices.Concat([]byte(raw), closing)...), err
}

// appendJSONPath appends path as a JSON string, in the encoding of the file.
func appendJSONPath(out []byte, path string, file []byte) ([]byte, error) {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(path); err != nil {
		return nil, err
	}
	saved, _ := savedEncoding(file)
	encoded, err := saved.NewEncoder().Bytes(bytes.TrimSpace(quoted.Bytes()))
	return append(out, encoded...), err
}
