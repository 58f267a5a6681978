package text

import (
	"math"
	"slices"
	"testing"
)

func TestEscape(t *testing.T) {
	for in, want := range map[string]string{
		`meshes\é 剣.nif`:   `meshes\é 剣.nif`,
		"a\x1b[2J\n":       `a\x1b[2J\n`,
		"\u009b\u202e\xff": `\u009b\u202e\xff`,
	} {
		if got := Escape(in); got != want {
			t.Errorf("Escape(%q) = %s, want %s", in, got, want)
		}
	}
}

func TestFoldLeavesHighBytes(t *testing.T) {
	if got := Fold("aB\xc9Z"); got != "ab\xc9z" {
		t.Errorf("got %q", got)
	}
}

func TestSuggest(t *testing.T) {
	games := slices.Values([]string{"Oblivion", "skyrim"})
	for word, want := range map[string]string{"OBLIVOIN": `; did you mean "Oblivion"?`, "doom": ""} {
		if got := Suggest(word, games); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestJSONStaysText(t *testing.T) {
	got, err := JSON(map[string]Float{"<é>\x1b\x7f\u009b\U000e0001": Float(math.Inf(-1)), "x": 0.1}, "")
	if want := `{"<é>\u001b\u007f\u009b\udb40\udc01":"-Inf","x":0.1}` + "\n"; string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
