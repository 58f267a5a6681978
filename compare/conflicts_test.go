package compare_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

// override is a plugin's version of the one record of a test. Every plugin has Base.esm as its first master.
type override struct {
	name    string
	record  et.Node
	masters []string
}

// installOf makes each plugin a mod of its own, with a file that all of them have.
func installOf(t *testing.T, base et.Node, overrides ...override) *datadir.Install {
	root := t.TempDir()
	write := func(name string, data []byte) {
		path := filepath.Join(root, name)
		fixture.Must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)))
	}
	write("Data/Base.esm", et.Plugin{}.Bytes(base))
	options := datadir.Options{Game: game.SkyrimSE, Data: filepath.Join(root, "Data")}
	for i, o := range overrides {
		mod := fmt.Sprint("mod", i)
		write(mod+"/"+o.name, et.Plugin{Masters: append([]string{"Base.esm"}, o.masters...)}.Bytes(o.record))
		write(mod+"/textures/shared.dds", nil)
		options.Mods = append(options.Mods, filepath.Join(root, mod))
	}
	install := fixture.Must(datadir.Open(options))
	t.Cleanup(func() { fixture.Must(0, install.Close()) })
	return install
}

func cup(value int, weight float32, more ...et.Field) et.Node {
	record := et.Record("MISC", 0x800, et.Text("EDID", "Cup"), slices.Concat(more...), et.Sub("DATA", value, weight))
	return et.Top("MISC", record)
}

func tagged(ids ...uint32) et.Node { return cup(1, 1, et.Sub("KSIZ", len(ids)), et.Sub("KWDA", ids)) }

func formList(ids ...uint32) et.Node {
	var forms []et.Field
	for _, id := range ids {
		forms = append(forms, et.Sub("LNAM", id))
	}
	return et.Top("FLST", et.Record("FLST", 0x800, forms...))
}

func levelled(flags uint8) et.Node {
	return et.Top("LVLI", et.Record("LVLI", 0x800, et.Sub("LVLF", flags)))
}

// rowsOf gives each lost field as its path and values, with a ! after each lost one.
func rowsOf(found *compare.Conflicts) string {
	var rows []string
	for _, record := range found.Records {
		for _, lost := range record.Fields {
			row := lost.Path + ":"
			for _, value := range lost.Values {
				row += " " + strings.TrimSuffix(value.Value, ":Base.esm") + map[bool]string{true: "!"}[value.Lost]
			}
			rows = append(rows, row)
		}
	}
	return strings.Join(rows, "; ")
}

func TestWhichChangesAreLost(t *testing.T) {
	deleted := et.Top("MISC", et.Record("MISC", 0x800).With(et.Deleted))
	named, long := cup(1, 1, et.Text("FULL", "Mug")), strings.Repeat("x", 400)
	modelled := func(path string) et.Node { return cup(1, 1, et.Text("MODL", path)) }
	for name, c := range map[string]struct {
		versions []et.Node
		want     string
	}{
		"replaced":          {[]et.Node{cup(1, 1), cup(2, 1), cup(3, 1)}, "data.value: 1 2! 3"},
		"put back":          {[]et.Node{cup(1, 1), cup(2, 1), cup(1, 5)}, "data.value: 1 2! 1"},
		"identical":         {[]et.Node{cup(1, 1), cup(2, 1), cup(1, 1)}, "data.value: 1 2! 1"},
		"carried forward":   {[]et.Node{cup(1, 1), cup(2, 1), cup(2, 5)}, ""},
		"no change to lose": {[]et.Node{cup(1, 1), cup(1, 1), cup(2, 5)}, ""},
		"restored":          {[]et.Node{cup(1, 1), cup(2, 1), cup(3, 1), cup(2, 1)}, "data.value: 1 2 3! 2"},
		"added":             {[]et.Node{cup(1, 1), named, cup(1, 2)}, `name: (absent) "Mug"! (absent)`},
		"removed":           {[]et.Node{named, cup(1, 1), named}, `name: "Mug" (absent)! "Mug"`},
		"deleted":           {[]et.Node{cup(1, 1), cup(2, 1), deleted}, "data.value: 1 2! (deleted)"},
		"undeleted":         {[]et.Node{cup(1, 1), deleted, cup(1, 1)}, "record_header.flags: none deleted! none"},
		"keywords merged":   {[]et.Node{tagged(0x900), tagged(0x900, 0x901), tagged(0x902, 0x901, 0x900)}, ""},
		"list merged":       {[]et.Node{formList(0x900), formList(0x900, 0x901), formList(0x902, 0x900, 0x901)}, ""},
		"flags merged":      {[]et.Node{levelled(0), levelled(1), levelled(3)}, ""},
		"path respelled":    {[]et.Node{modelled("a.nif"), modelled(`Dir\B.nif`), modelled("dir/b.nif")}, ""},
		"long text": {[]et.Node{modelled("m"), modelled(long + "a"), modelled(long + "b")},
			`model.path: "m" "...` + long[:20] + `a"! "...` + long[:20] + `b"`},
		"list item put back": {[]et.Node{formList(0x900, 0x901), formList(0x901), formList(0x902, 0x900, 0x901)},
			"forms[]: 000900 (absent)! 000900"},
		"list item dropped": {[]et.Node{formList(0x900), formList(0x900, 0x901), formList(0x902, 0x900)},
			"forms[]: (absent) 000901! (absent)"},
		"keyword dropped": {[]et.Node{cup(1, 1), tagged(0x901), tagged(0x902)},
			"keywords[000901:Base.esm]: (absent) 000901! (absent)"},
	} {
		var overrides []override
		for i, record := range c.versions[1:] {
			overrides = append(overrides, override{name: fmt.Sprintf("%c.esp", 'A'+i), record: record})
		}
		install := installOf(t, c.versions[0], overrides...)
		got := rowsOf(fixture.Must(compare.FindConflicts(t.Context(), install, compare.ConflictOptions{})))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAPatchChangesItsMasterOnPurpose(t *testing.T) {
	first, patch := override{"A.esp", cup(2, 2), nil}, override{"Patch.esp", cup(3, 2), []string{"A.esp"}}
	install := installOf(t, cup(1, 1), first, patch)
	found := fixture.Must(compare.FindConflicts(t.Context(), install, compare.ConflictOptions{}))
	if rowsOf(found) != "" || found.Overridden != 1 || len(found.Files) != 1 || len(found.NotJudged) > 0 {
		t.Errorf("got %+v", found)
	}

	install = installOf(t, cup(1, 1), first, patch, override{"Late.esp", cup(1, 1), nil})
	for plugin, want := range map[string]string{
		"":      "data.weight: 1 2! 2 1; data.value: 1 2 3! 1",
		"a.ESP": "data.weight: 1 2! 2 1",
	} {
		found = fixture.Must(compare.FindConflicts(t.Context(), install, compare.ConflictOptions{Plugin: plugin}))
		if rowsOf(found) != want || fmt.Sprint(found.Pairs[0]) != "{A.esp Late.esp 1 1}" {
			t.Errorf("for %q: got %q and %v", plugin, rowsOf(found), found.Pairs)
		}
	}
	_, err := compare.FindConflicts(t.Context(), install, compare.ConflictOptions{Plugin: "Absent.esp"})
	if !errors.Is(err, compare.ErrNoPlugin) {
		t.Errorf("an absent plugin: %v", err)
	}
	_, err = compare.FindConflicts(t.Context(), install, compare.ConflictOptions{Plugin: "late"})
	if !errors.Is(err, compare.ErrNoPlugin) || !strings.Contains(err.Error(), `did you mean "Late.esp"`) {
		t.Errorf("a plugin without its extension: %v", err)
	}
}

func TestTheSameNumberCanBeAnotherLink(t *testing.T) {
	own := tagged(0x01000800)
	install := installOf(t, cup(1, 1), override{"A.esp", own, nil}, override{"B.esp", own, nil})
	got := rowsOf(fixture.Must(compare.FindConflicts(t.Context(), install, compare.ConflictOptions{})))
	if got != "keywords[000800:A.esp]: (absent) 000800:A.esp! (absent)" {
		t.Errorf("got %q", got)
	}
}

func TestTextFromFilesStaysTextOnThePage(t *testing.T) {
	hostile := cup(1, 1, et.Text("FULL", "</td><script>alert(1)</script>"))
	install := installOf(t, cup(1, 1), override{"A&B.esp", hostile, nil}, override{"C.esp", cup(1, 1), nil})
	found := fixture.Must(compare.FindConflicts(t.Context(), install, compare.ConflictOptions{}))
	var page strings.Builder
	fixture.Must(0, found.WriteHTML(&page, "<b>"))
	html := page.String()
	if strings.Count(html, "<script>") != 1 || strings.Contains(html, "<b>") ||
		!strings.Contains(html, "A&amp;B.esp") || !strings.Contains(html, "&lt;script&gt;alert(1)") {
		t.Errorf("the page is %s", html)
	}
}

func TestConflictsSayWhatTheyCouldNotJudge(t *testing.T) {
	mod := func(value int) []byte { return et.Plugin{Masters: []string{"Base.esm"}}.Bytes(cup(value, 1)) }
	for want, mods := range map[string][2]fixture.Files{
		"in 1 record, for the originals in Base.esm": {{"A.esp": mod(2)}, {"B.esp": mod(3)}},
		"what could not be read: B.esp":              {{"A.esp": mod(2)}, {"B.esp": mod(3)[:90]}},
		"only loose files were compared":             {{}, {}},
	} {
		var opts datadir.Options
		for _, files := range mods {
			files["textures/shared.dds"] = nil
			opts.Mods = append(opts.Mods, files.Folder(t))
		}
		found := fixture.Must(compare.FindConflicts(t.Context(), fixture.OpenInstall(t, opts), compare.ConflictOptions{}))
		var page strings.Builder
		fixture.Must(0, found.WriteHTML(&page, "Conflicts"))
		if len(found.NotJudged) != 1 || !strings.Contains(page.String(), want) || len(found.Files) != 1 {
			t.Errorf("got %+v, want one hidden file and %q", found, want)
		}
	}
}

func ExampleFindConflicts() {
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data", Mods: []string{"../testdata/Mods/Rival"}})
	if err != nil {
		log.Fatal(err)
	}
	defer install.Close()
	found, err := compare.FindConflicts(context.Background(), install, compare.ConflictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range found.Pairs {
		fmt.Println(pair.Loser, "loses to", pair.Winner, "in", pair.Records, "records")
	}
	// Output: Mod.esp loses to Rival.esp in 3 records
}
