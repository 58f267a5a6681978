// Package codepage turns the bytes of names in game files into text and back.
//
// The files do not declare an encoding, and this package does not guess one: the caller chooses.
package codepage

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// CodePage is a text encoding. The zero value is [Default].
type CodePage uint16

// The encodings of the games' releases. Each has its Windows code page number.
const (
	// Default leaves the choice to whoever is given it. Used directly, it is Windows1252.
	Default     CodePage = 0
	Windows1250 CodePage = 1250 // Central European
	Windows1251 CodePage = 1251 // Cyrillic
	Windows1252 CodePage = 1252 // Western
	Windows1253 CodePage = 1253 // Greek
	Windows1254 CodePage = 1254 // Turkish
	Windows1256 CodePage = 1256 // Arabic
	UTF8        CodePage = 65001
)

var tables = map[CodePage]*charmap.Charmap{
	Default:     charmap.Windows1252,
	Windows1250: charmap.Windows1250,
	Windows1251: charmap.Windows1251,
	Windows1252: charmap.Windows1252,
	Windows1253: charmap.Windows1253,
	Windows1254: charmap.Windows1254,
	Windows1256: charmap.Windows1256,
}

// unassigned is added to a byte that a code page leaves undefined. The sum lies in a private use area, so that
// distinct names stay distinct and encode to the same bytes again.
const unassigned = 0xF700

// Parse returns the code page called name: "utf-8", or a number as in "1251", "cp1251", "win1251" or "windows-1251".
func Parse(name string) (CodePage, error) {
	plain := strings.NewReplacer("windows", "", "win", "", "cp", "", "-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	if plain == "utf8" || plain == "65001" {
		return UTF8, nil
	}
	for page := range tables {
		if page != Default && plain == fmt.Sprint(uint16(page)) {
			return page, nil
		}
	}
	return Default, fmt.Errorf("unknown encoding %q: use utf-8, or windows-1250, 1251, 1252, 1253, 1254 or 1256", name)
}

// String returns a name that [Parse] accepts.
func (c CodePage) String() string {
	switch c {
	case UTF8:
		return "utf-8"
	case Default:
		return Windows1252.String()
	}
	return fmt.Sprintf("windows-%d", uint16(c))
}

// Decode returns raw, a string of bytes from a file, as valid UTF-8. A byte that means nothing in the code page
// becomes a private use character, so Encode gives raw back.
func (c CodePage) Decode(raw string) string {
	if isASCII(raw) {
		return raw
	}
	table := tables[c]
	var out strings.Builder
	for i := 0; i < len(raw); {
		r, width := utf8.DecodeRuneInString(raw[i:])
		if table != nil {
			r, width = table.DecodeByte(raw[i]), 1
		}
		if r == utf8.RuneError && width == 1 || isEscape(r) {
			r, width = unassigned+rune(raw[i]), 1
		}
		out.WriteRune(r)
		i += width
	}
	return out.String()
}

// Encode returns the string of bytes that stands for text. It fails on a character that the code page lacks.
func (c CodePage) Encode(text string) (string, error) {
	if isASCII(text) {
		return text, nil
	}
	if !utf8.ValidString(text) {
		return "", fmt.Errorf("%q is not valid UTF-8", text)
	}
	table := tables[c]
	var out strings.Builder
	for _, r := range text {
		switch {
		case isEscape(r):
			out.WriteByte(byte(r - unassigned))
		case table == nil:
			out.WriteRune(r)
		default:
			b, ok := table.EncodeRune(r)
			if !ok {
				return "", fmt.Errorf("%s has no %q", c, r)
			}
			out.WriteByte(b)
		}
	}
	return out.String(), nil
}

func isEscape(r rune) bool { return r >= unassigned+utf8.RuneSelf && r <= unassigned+0xFF }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
