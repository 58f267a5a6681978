package codepage_test

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/byrokit/byrokit/codepage"
)

func Example() {
	polish, _ := codepage.Parse("CP1250")
	fmt.Println(polish, polish.Decode("\xa3\xf3d\x9f"), codepage.Default.Decode("mar\xeda"))
	_, err := codepage.Default.Encode("Łódź")
	fmt.Println(err)
	// Output:
	// windows-1250 Łódź maría
	// windows-1252 has no 'Ł'
}

func TestEveryNameRoundTrips(t *testing.T) {
	pages := []codepage.CodePage{
		codepage.Default, codepage.Windows1250, codepage.Windows1253, codepage.UTF8,
		codepage.Windows932, codepage.Windows936, codepage.Windows949, codepage.Windows950,
	}
	pieces := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Just([]byte("\uf781\ufffd\x81")))
	rapid.Check(t, func(t *rapid.T) {
		page := rapid.SampledFrom(pages).Draw(t, "page")
		raw := string(pieces.Draw(t, "raw"))
		text := page.Decode(raw)
		if back, err := page.Encode(text); err != nil || back != raw || !utf8.ValidString(text) {
			t.Fatalf("%q became %q and then %q, %v", raw, text, back, err)
		}
	})
}

func TestParseRefusesUnknownNames(t *testing.T) {
	for _, name := range []string{"", "0", "ebcdic", "1255"} {
		if page, err := codepage.Parse(name); err == nil {
			t.Errorf("Parse(%q) = %v", name, page)
		}
	}
}

func TestDoubleBytePages(t *testing.T) {
	for _, c := range []struct{ name, raw, text string }{
		{"932", "\x83\x5c\x81\x5b\x83\x5f\\\xb1", `ソーダ\ｱ`},
		{"cp936", "\xc4\xbe\xcd\xb0\xd5\x5c", "木桶誠"},
		{"windows-949", "\xb0\xcb\x81\x41", "검갂"},
		{"Big5", "\xb3\x5c\xa5\x5c", "許功"},
	} {
		page, err := codepage.Parse(c.name)
		if got := page.Decode(c.raw); err != nil || got != c.text || !page.Valid(c.raw) {
			t.Errorf("%s: %q, %v; want %q", c.name, got, err, c.text)
		}
		for pair := 0x8000; pair <= 0xFFFF; pair++ {
			raw := string([]byte{byte(pair >> 8), byte(pair)})
			text := page.Decode(raw)
			if back, err := page.Encode(text); back != raw {
				t.Fatalf("%s: %q became %q and then %q, %v", page, raw, text, back, err)
			}
			if page.Width(raw) == 2 && text[len(text)-1] < utf8.RuneSelf {
				t.Fatalf("%s: the second byte of %q shows as ASCII in %q", page, raw, text)
			}
		}
	}
}
