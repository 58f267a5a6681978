// Package codepage turns the bytes of names in game files into text and back.
//
// The files do not declare an encoding, and this package does not guess one: the caller chooses.
package codepage

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// CodePage is a text encoding. The zero value is [Default].
type CodePage uint16

// The encodings of the games' releases. Each has its Windows code page number.
const (
	// Default leaves the choice to whoever is given it. Used directly, it is Windows1252.
	Default     CodePage = 0
	Windows932  CodePage = 932  // Japanese (Shift JIS)
	Windows936  CodePage = 936  // simplified Chinese (GBK)
	Windows949  CodePage = 949  // Korean
	Windows950  CodePage = 950  // traditional Chinese (Big5)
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

// otherNames holds the names that are no numbers, in lower case and without punctuation.
var otherNames = map[string]CodePage{
	"utf8": UTF8, "shiftjis": Windows932, "sjis": Windows932, "gbk": Windows936, "gb2312": Windows936,
	"euckr": Windows949, "big5": Windows950,
}

var nameTrimmings = strings.NewReplacer("windows", "", "win", "", "cp", "", "-", "", "_", "", " ", "")

// Parse returns the code page called name: "utf-8", or a number as in "1251", "cp1251", "win1251" or "windows-1251".
// It also knows "shift-jis", "gbk", "euc-kr" and "big5".
func Parse(name string) (CodePage, error) {
	plain := nameTrimmings.Replace(strings.ToLower(strings.TrimSpace(name)))
	if page, ok := otherNames[plain]; ok {
		return page, nil
	}
	number, err := strconv.ParseUint(plain, 10, 16)
	page := CodePage(number)
	if err == nil && page != Default && (page == UTF8 || page.DoubleByte() || tables[page] != nil) {
		return page, nil
	}
	const known = "utf-8, or windows-1250, 1251, 1252, 1253, 1254, 1256, 932, 936, 949 or 950"
	return Default, fmt.Errorf("unknown encoding %.80q: use %s", name, known)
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
	var out strings.Builder
	for char, r := range c.characters(raw) {
		if r != undefined {
			out.WriteRune(r)
			continue
		}
		for i := range len(char) {
			out.WriteRune(unassigned + rune(char[i]))
		}
	}
	return out.String()
}

// Valid reports whether every byte of raw means something in the code page.
func (c CodePage) Valid(raw string) bool {
	for _, r := range c.characters(raw) {
		if r == undefined {
			return false
		}
	}
	return true
}

// undefined stands for bytes that are no character.
const undefined rune = -1

// characters yields the bytes of each character of raw, and what they mean.
func (c CodePage) characters(raw string) iter.Seq2[string, rune] {
	table, pairs := tables[c], c.pairs()
	return func(yield func(string, rune) bool) {
		for rest := raw; rest != ""; {
			char := rest[:c.Width(rest)]
			rest = rest[len(char):]
			r, _ := utf8.DecodeRuneInString(char)
			switch {
			case char[0] < utf8.RuneSelf:
			case table != nil:
				r = table.DecodeByte(char[0])
			case pairs != nil:
				r = cmp.Or(pairs.runes[char], undefined)
			}
			if r == utf8.RuneError && len(char) == 1 || c.isEscape(r) {
				r = undefined
			}
			if !yield(char, r) {
				return
			}
		}
	}
}

// pairs returns the table of a double-byte page, or nil.
func (c CodePage) pairs() *doubleByte {
	if !c.DoubleByte() {
		return nil
	}
	return doubleBytePages[c]()
}

// Encode returns the string of bytes that stands for text. It fails on a character that the code page lacks. A letter
// and a separate accent, as macOS stores them, become one character if the page has only that.
func (c CodePage) Encode(text string) (string, error) {
	encoded, err := c.encode(text)
	if err != nil {
		return c.encode(norm.NFC.String(text))
	}
	return encoded, nil
}

func (c CodePage) encode(text string) (string, error) {
	if isASCII(text) {
		return text, nil
	}
	if !utf8.ValidString(text) {
		return "", fmt.Errorf("%q is not valid UTF-8", text)
	}
	table, pairs := tables[c], c.pairs()
	var out strings.Builder
	for _, r := range text {
		switch {
		case c.isEscape(r):
			out.WriteByte(byte(r - unassigned))
		case pairs != nil && r >= utf8.RuneSelf:
			char, ok := pairs.bytes[r]
			if !ok {
				return "", fmt.Errorf("%s has no %q", c, r)
			}
			out.WriteString(char)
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

// isEscape reports whether r stands for an undefined byte. Both bytes of an undefined pair are escaped, so that the
// second is never taken for a letter or a backslash.
func (c CodePage) isEscape(r rune) bool {
	least := rune(utf8.RuneSelf)
	if c.DoubleByte() {
		least = firstTrail
	}
	return unassigned+least <= r && r <= unassigned+0xFF
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
