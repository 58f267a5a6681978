package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// JSON returns value as JSON and a line end. Whatever [Escape] would escape is written as a \u escape.
func JSON(value any, indent string) ([]byte, error) {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	rest := plain.Bytes()
	var out []byte
	for {
		// The encoder has dealt with everything below DEL.
		at := bytes.IndexFunc(rest, func(r rune) bool { return r >= 0x7F && unsafe(r) })
		if at < 0 && out == nil {
			return rest, nil
		} else if at < 0 {
			return append(out, rest...), nil
		}
		r, width := utf8.DecodeRune(rest[at:])
		out = append(out, rest[:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
		rest = rest[at+width:]
	}
}

// Float is a number from a file. In JSON, which has no such numbers, NaN, +Inf and -Inf are written as those strings.
type Float float32

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) {
	if wide := float64(f); math.IsNaN(wide) || math.IsInf(wide, 0) {
		return strconv.AppendQuote(nil, fmt.Sprint(wide)), nil
	}
	return json.Marshal(float32(f))
}

// Saved reads a text file as an editor or a shell saved it: UTF-8, or what its byte-order mark says.
func Saved(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Count returns a number with its noun, as in "1 file" and "2 files".
func Count[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
