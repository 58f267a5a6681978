package datadir

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/internal/text"
)

// text returns a name as text. Lists and disks hold names in UTF-8 or, as the games write them, in the code page.
func (d *disk) text(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	if d.page == codepage.UTF8 { // which this name is not, and which no game writes in a list or a header
		return codepage.Windows1252.Decode(name)
	}
	return d.page.Decode(name)
}

// key returns what all spellings of a name or a path have in common. Names match if they are the same text in any
// letter case, and also if they are the same bytes: a record can hold a path in UTF-8, which the code page then
// decodes to other text than the disk shows.
func (d *disk) key(name string) string {
	if isASCII(name) {
		return text.Fold(name)
	}
	parts := strings.Split(norm.NFC.String(d.text(name)), "/")
	for i, part := range parts {
		if raw, err := d.page.Encode(part); err == nil {
			parts[i] = d.text(raw)
		}
	}
	return strings.ToLower(norm.NFC.String(strings.Join(parts, "/")))
}

// recode returns the text that the bytes of a name, as one code page decoded it, have in another. It returns "" if
// the name is not from that page.
func recode(name string, from, to codepage.CodePage) string {
	raw, err := from.Encode(name)
	if err != nil {
		return ""
	}
	return to.Decode(raw)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
