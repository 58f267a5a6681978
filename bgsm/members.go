package bgsm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/internal/wire"
)

// member is a key of the JSON object with its value. Its offsets are in the file as it was saved.
type member struct {
	key        string
	raw        string // the value as written
	word       string // the value, without the quotes and escapes of a string
	keyOffset  int64
	start, end int64 // of the value
}

// savedEncoding returns the encoding that a text's byte order mark names, and the length of the mark.
func savedEncoding(data []byte) (encoding.Encoding, int64) {
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 2
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), 2
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return encoding.Nop, 3
	}
	return encoding.Nop, 0
}

// locator finds the places of decoded text in the file. It is asked for ascending positions.
type locator struct {
	decoded          []byte
	wide             bool
	position, offset int64
}

func newLocator(data, decoded []byte) *locator {
	saved, mark := savedEncoding(data)
	return &locator{decoded: decoded, wide: saved != encoding.Nop, offset: mark}
}

func (l *locator) find(position int64) int64 {
	passed := l.decoded[l.position:position]
	l.position = position
	if l.wide {
		l.offset += 2 * int64(len(utf16.Encode(bytes.Runes(passed))))
	} else {
		l.offset += int64(len(passed))
	}
	return l.offset
}

// readMembers returns the members of the object that data holds, or those before the damage and the error.
func readMembers(data []byte) ([]member, error) {
	decoded, err := io.ReadAll(io.LimitReader(text.Saved(bytes.NewReader(data)), maxJSONSize))
	switch {
	case err != nil || !bytes.HasPrefix(bytes.TrimSpace(decoded), []byte("{")):
		return nil, diag.Corruptf(0, "material magic", "found %q, not BGSM, BGEM or JSON", data[:min(len(data), 4)])
	case len(data) > maxJSONSize:
		return nil, diag.Unsupportedf("a material in JSON of %d bytes is over the limit of 1 MiB", len(data))
	case newLocator(data, decoded).find(int64(len(decoded))) != int64(len(data)):
		return nil, diag.Corruptf(0, "material JSON", "the text is cut short or is not valid UTF-16")
	}
	members := splitObject(decoded, newLocator(data, decoded))
	err = json.Unmarshal(decoded, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset := newLocator(data, decoded).find(syntax.Offset)
		return members, &diag.CorruptError{Offset: offset, What: "material JSON", Err: err}
	}
	return members, err
}

// splitObject returns the members up to the end of the object or its first fault.
func splitObject(decoded []byte, place *locator) []member {
	var members []member
	decoder := json.NewDecoder(bytes.NewReader(decoded))
	_, err := decoder.Token() // the opening brace
	for err == nil && decoder.More() {
		before := decoder.InputOffset()
		token, _ := decoder.Token()
		key, isKey := token.(string)
		var raw json.RawMessage
		if !isKey || decoder.Decode(&raw) != nil {
			break
		}
		m := member{key: key, raw: string(raw)}
		if json.Unmarshal(raw, &m.word) != nil || m.raw == "null" {
			m.word = m.raw
		}
		m.keyOffset = place.find(before + int64(bytes.IndexByte(decoded[before:], '"')) + 1)
		m.start = place.find(decoder.InputOffset() - int64(len(raw)))
		m.end = place.find(decoder.InputOffset())
		members = append(members, m)
	}
	return members
}

// recordMembers adds two leaves for each member: the syntax that leads up to its value, and the value.
// paths lists the keys whose values name files, and whole says that the object is closed.
func recordMembers(tree *wire.Recorder, data []byte, members []member, paths []string, whole bool) {
	saved, position := savedEncoding(data)
	used := map[string]int{}
	add := func(name string, start, end int64, traits field.Traits) *field.Field {
		used[name]++
		if used[name] > 1 || name == "" {
			name = fmt.Sprintf("%s#%d", name, used[name])
		}
		leaf := field.Field{Name: name, Offset: start, Size: end - start, Type: field.Text, Traits: traits}
		leaf.Data = data[start:end]
		leaf.Text, _ = saved.NewDecoder().String(string(leaf.Data)) // the whole file has been decoded already
		tree.Add(leaf)
		return tree.Last()
	}
	if position > 0 {
		add("byte_order_mark", 0, position, field.Framing)
	}
	for _, m := range members {
		name := strings.ReplaceAll(fieldName(m.key), "#", "_")
		add(name+"_key", position, m.start, field.Framing)
		value := add(name, m.start, m.end, 0)
		value.Text = strings.TrimRight(m.word, "\x00")
		if m.raw[0] == '"' && slices.Contains(paths, m.key) {
			value.Asset = assetOf(m.key, value.Text)
		}
		position = m.end
	}
	if whole {
		add("closing_brace", position, int64(len(data)), field.Framing)
	}
}
