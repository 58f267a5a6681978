package crosscheck_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct{ name, ours, theirs, want string }{
		{"only their keys", `"a":1,"b":{"c":2,"d":3}`, `"b":{"c":2}`, ""},
		{"a key that we lack", `"a":1`, `"b":{"c":2}`, "/b/c"},
		{"integers are exact", `"a":1000000`, `"a":1000001`, "/a"},
		{"integers beyond float64", `"a":9007199254740993`, `"a":9007199254740992`, "/a"},
		{"relative tolerance", `"a":1000000.0,"b":1000.0`, `"a":1000001,"b":1000.2`, "/b"},
		{"absolute tolerance", `"a":0.0,"b":0.0`, `"a":9e-4,"b":0.002`, "/b"},
		{"lists whole", `"a":[1,2,3],"b":[[1,0.5]]`, `"a":[1,2],"b":[[1,0.5001]]`, "/a"},
		{"types", `"a":"1","b":[1],"c":{"d":1}`, `"a":1,"b":{"0":1},"c":1`, "/a /b /c"},
		{"both refuse", `"error":"cut"`, `"error":"too short"`, ""},
		{"we refuse", `"error":"cut"`, `"a":1,"b":2`, "/error"},
		{"they refuse", `"a":1`, `"error":"cut"`, "/error"},
		{"another format", `"format":"nif"`, `"format":"esm"`, "/format"},
	} {
		lines := factsFrom(`{"file":"f",`+c.ours+`}`, `{"file":"f",`+c.theirs+`}`)
		var got []string
		for _, d := range crosscheck.Compare(lines[0], lines[1]) {
			got = append(got, d.Field)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// saved returns text as editors and shells write it.
func saved(text string) map[string]string {
	return map[string]string{
		"plain": text, "crlf": strings.ReplaceAll(text, "\n", "\r\n"), "bom": "\ufeff" + text,
		"blank lines":      "\n" + text + "\n\n",
		"no last line end": strings.TrimSpace(text),
		"utf-16":           fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
	}
}

func TestFactsAsSaved(t *testing.T) {
	const lines = `{"file":"é.nif","format":"nif","future":{"key":[1,2.50]}}` + "\n" +
		`{"file":"b.esp","error":"cut"}` + "\n"
	for name, text := range saved(lines) {
		var again bytes.Buffer
		err := facts.Write(&again, fixture.Must(facts.Read(strings.NewReader(text)))...)
		if err != nil || again.String() != lines {
			t.Errorf("%s: got %s, %v", name, &again, err)
		}
	}
	for _, line := range []string{`[1]`, `{"format":"nif"}`, `{"file":"a"`, `null`} {
		_, err := facts.Read(strings.NewReader("\n" + line))
		if err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestKnownAsSaved(t *testing.T) {
	want := []crosscheck.KnownDifference{{File: "a b.nif", Field: "/shapes/1/name", Cause: "why"}}
	for _, list := range []string{
		"file\tfield\tcause\na b.nif\t/shapes/1/name\twhy\n",
		"# a note\n\"a b.nif\"\t/shapes/1/name \twhy\t\n\t\t\n",
		"Cause\tFile\tField\nwhy\ta b.nif\t/shapes/1/name\n",
	} {
		for name, text := range saved(list) {
			if got, err := crosscheck.ReadKnown(strings.NewReader(text)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s of %q: got %v, %v", name, list, got, err)
			}
		}
	}
	_, err := crosscheck.ReadKnown(strings.NewReader("a.nif,/x,why\n"))
	if err == nil || !strings.Contains(err.Error(), "tabs") {
		t.Errorf("commas gave %v", err)
	}
}

func TestCrosscheckNeedsSomethingToCompare(t *testing.T) {
	dir := fixture.Files{"Meshes/A.nif": fixture.TwoNodes()}.Folder(t)
	for lines, want := range map[string]bool{
		`{"file":"meshes\\a.NIF","block_count":2}`: true,
		``:                                       false,
		`{"file":"Meshes/A.nif","format":"nif"}`: false,
		`{"file":"Meshes/A.nif","block_count":2}` + "\n" + `{"file":"gone.nif","block_count":2}`:           false,
		`{"file":"Meshes/A.nif","block_count":2}` + "\n" + `{"file":"plugins.txt","format":"order","a":1}`: false,
	} {
		result := fixture.Must(crosscheck.Files(t.Context(), []string{dir}, factsFrom(lines), crosscheck.Options{}))
		if result.OK() != want {
			t.Errorf("%s: got %+v", lines, result)
		}
	}
}

func TestKnownDifferences(t *testing.T) {
	dir := fixture.Files{"a.nif": fixture.TwoNodes()}.Folder(t)
	known := []crosscheck.KnownDifference{
		{File: "A.nif", Field: "/block_count", Cause: "mine"}, {File: "a.nif", Field: "/version", Cause: "old"},
	}
	result := fixture.Must(crosscheck.Files(t.Context(), []string{dir},
		factsFrom(`{"file":"a.nif","block_count":3,"bs_version":1}`), crosscheck.Options{Known: known}))
	wantDifferences(t, result, "a.nif /block_count [mine]", "a.nif /bs_version []")
	if result.OK() || result.Unexplained != 1 || !slices.Equal(result.Unused, known[1:]) {
		t.Errorf("got %+v", result)
	}
}

func FuzzFactsFiles(f *testing.F) {
	f.Add(`{"file":"a","shapes":{"1":{"uv":[0.5,1e9]}}}`)
	f.Add("file\tfield\tcause\na\t/b\tc\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = crosscheck.ReadKnown(strings.NewReader(text))
		all, _ := facts.Read(strings.NewReader(text))
		for _, lines := range all {
			if differences := crosscheck.Compare(lines, lines); differences != nil {
				t.Errorf("a line differs from itself: %v", differences)
			}
		}
	})
}
