package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/fieldtext"
)

// namedLister prints what a record holds, without offsets, framing or padding.
type namedLister struct {
	*app
	page   codepage.CodePage // of undecoded bytes that look like text
	margin string
}

// inlineWidth is the most that the parts of a field may take to share its line.
const inlineWidth = 90

// list prints the parts of a field, each with all that lies below it.
func (l namedLister) list(parent field.Field, depth int) {
	for position, f := range shownParts(parent) {
		name := f.Name
		if parent.Is(field.List) {
			name = parent.Step(position, f)
		}
		value, fits := l.inline(f, inlineWidth)
		if fits || f.IsLeaf() || f.Meaning != "" {
			l.linef("%s%s%s", l.margin, indentFor(depth), strings.TrimSuffix(name+": "+value, ": "))
			continue
		}
		l.linef("%s%s%s:", l.margin, indentFor(depth), name)
		l.list(f, depth+1)
	}
}

// shownParts yields the parts that say something, out of their wrappers. Whoever decodes a record reports its damage.
func shownParts(parent field.Field) func(func(int, field.Field) bool) {
	return func(yield func(int, field.Field) bool) {
		position := 0
		for f, err := range parent.Children() {
			if err != nil || !f.Is(field.Framing|field.Unused) && !yield(position, f.Content()) {
				return
			}
			position++
		}
	}
}

// inline returns a field's value as one line, and whether that fits in a width. If not, only the value of a leaf or
// of a field with a summary is whole.
func (l namedLister) inline(f field.Field, width int) (line string, fits bool) {
	if f.IsLeaf() || f.Meaning != "" {
		line = l.value(f)
		return line, len(line) <= width
	}
	var words []string
	for _, part := range shownParts(f) {
		word, fits := l.inline(part, width)
		if f.Is(field.List) && len(words) > 0 && !part.IsLeaf() {
			return "", false // items with parts read best one below the other
		}
		if !part.IsLeaf() && part.Meaning == "" && strings.Contains(word, ", ") {
			word = "(" + word + ")"
		}
		if !f.Is(field.List) && (part.IsLeaf() || part.Meaning == "") {
			word = strings.TrimSpace(part.Name + " " + word)
		}
		width -= len(word) + len(", ")
		if !fits || width < 0 {
			return "", false
		}
		words = append(words, word)
	}
	return strings.Join(words, ", "), true
}

// value returns a leaf, or the summary of a field with parts.
func (l namedLister) value(f field.Field) string {
	switch {
	case !f.IsLeaf():
		return f.Meaning
	case f.Is(field.Indirect) && f.Type == field.FormID:
		return f.Meaning
	case f.Is(field.Indirect): // the ID of a text in a string table
		return `"` + fieldtext.Shortened(f.Meaning) + `"`
	case f.Is(field.Undecoded) && f.Type == field.Bytes:
		return guessValue(f, l.page)
	}
	return fieldtext.Summary(f)
}

// likelyText returns the text in a subrecord if it looks like one: no control bytes, and one NUL at the end.
func likelyText(signature string, data []byte, page codepage.CodePage) (string, bool) {
	const longest = 1 << 20
	raw, closed := bytes.CutSuffix(data, []byte{0})
	control := func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }
	// Four bytes or fewer are more often a number.
	named := signature == "EDID" || signature == "FULL" && len(raw) > 0
	if !closed || len(data) <= 4 && !named || len(raw) > longest || slices.ContainsFunc(raw, control) {
		return "", false
	}
	return page.Decode(string(raw)), true
}

// guessValue shows bytes whose layout is not known: as text, or as words, or as they are.
func guessValue(f field.Field, page codepage.CodePage) string {
	const mostBytes = 24
	if shown, ok := likelyText(strings.TrimPrefix(f.Name, "_"), f.Data, page); ok {
		return `"` + fieldtext.Shortened(shown) + `"`
	}
	if len(f.Data)%4 != 0 {
		return fieldtext.Summary(f)
	}
	var words []string
	for word := range slices.Chunk(f.Data[:min(len(f.Data), mostBytes)], 4) {
		bits := binary.LittleEndian.Uint32(word)
		if v := math.Float32frombits(bits); max(v, -v) >= 1e-4 && max(v, -v) < 1e7 {
			words = append(words, fmt.Sprintf("%08X(%.6g)", bits, v))
		} else {
			words = append(words, fmt.Sprintf("%08X", bits))
		}
	}
	if len(f.Data) > mostBytes {
		words = append(words, fmt.Sprintf("... %d bytes in all", len(f.Data)))
	}
	return strings.Join(words, " ")
}
