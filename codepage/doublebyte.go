package codepage

import (
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// firstTrail is the least byte that can be the second of a character.
const firstTrail = 0x40

// doubleByte holds the characters beyond ASCII of a code page in which most take two bytes.
type doubleByte struct {
	runes map[string]rune
	bytes map[rune]string
}

var doubleBytePages = map[CodePage]func() *doubleByte{
	Windows932: tabulate(japanese.ShiftJIS),
	Windows936: tabulate(simplifiedchinese.GBK),
	Windows949: tabulate(korean.EUCKR),
	Windows950: tabulate(traditionalchinese.Big5),
}

// tabulate returns a function that builds a page's table once. The table is one to one, so that encoding undoes
// decoding: where a page spells a character in two ways, it holds only the way that the encoder writes.
func tabulate(e encoding.Encoding) func() *doubleByte {
	return sync.OnceValue(func() *doubleByte {
		table := &doubleByte{runes: map[string]rune{}, bytes: map[rune]string{}}
		decoder, encoder := e.NewDecoder(), e.NewEncoder()
		add := func(raw ...byte) {
			text, _ := decoder.Bytes(raw) // what is undefined becomes utf8.RuneError
			r, size := utf8.DecodeRune(text)
			if size != len(text) || r == utf8.RuneError || r < utf8.RuneSelf {
				return
			}
			back, err := encoder.Bytes(text)
			if err == nil && string(back) == string(raw) {
				table.runes[string(raw)], table.bytes[r] = r, string(raw)
			}
		}
		for lead := utf8.RuneSelf; lead <= 0xFF; lead++ {
			add(byte(lead))
			for trail := firstTrail; trail < 0xFF; trail++ {
				add(byte(lead), byte(trail))
			}
		}
		return table
	})
}

// DoubleByte reports whether characters can take two bytes of which the second looks like a letter or a backslash.
// Code that folds case or splits a path in such bytes must step by [CodePage.Width].
func (c CodePage) DoubleByte() bool {
	return c == Windows932 || c == Windows936 || c == Windows949 || c == Windows950
}

// Width returns how many bytes the first character of raw takes. It is 0 only if raw is empty.
func (c CodePage) Width(raw string) int {
	if c == UTF8 {
		_, width := utf8.DecodeRuneInString(raw)
		return width
	}
	if len(raw) >= 2 && c.isLead(raw[0]) && c.isTrail(raw[1]) {
		return 2
	}
	return min(len(raw), 1)
}

func (c CodePage) isLead(b byte) bool {
	if c == Windows932 { // the gap holds half-width katakana
		return 0x81 <= b && b <= 0x9F || 0xE0 <= b && b <= 0xFC
	}
	return 0x81 <= b && b <= 0xFE && c.DoubleByte()
}

func (c CodePage) isTrail(b byte) bool {
	if c == Windows949 && b < utf8.RuneSelf {
		return 'A' <= b && b <= 'Z' || 'a' <= b && b <= 'z'
	}
	return firstTrail <= b && b != 0x7F && b != 0xFF
}
