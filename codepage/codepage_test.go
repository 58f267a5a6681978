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
	pages := []codepage.CodePage{codepage.Default, codepage.Windows1250, codepage.Windows1253, codepage.UTF8}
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
