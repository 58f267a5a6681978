package edit_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/mattest"
)

func replaceIn(t *testing.T, g game.Game, files fixture.Files, old, replacement string) (*edit.Replacement, error) {
	t.Helper()
	return edit.Replace(t.Context(), edit.ReplaceOptions{
		Old: old, New: replacement, Paths: []string{files.Folder(t)}, Format: format.Options{Game: g},
	})
}

// wantReplaced fails unless replacing in one set of files writes just another.
func wantReplaced(t *testing.T, g game.Game, files fixture.Files, old, replacement string, want fixture.Files) *edit.Replacement {
	t.Helper()
	report, err := replaceIn(t, g, files, old, replacement)
	if err != nil {
		t.Fatal(err)
	}
	out := planned(report.Plan)
	wantList(t, "files", slices.Collect(maps.Keys(out)), slices.Collect(maps.Keys(want))...)
	for name, data := range out {
		if !bytes.Equal(data, want[name]) {
			t.Errorf("%s is\n%q, want\n%q", name, data, want[name])
		}
	}
	return report
}

func meshWith(texture string) []byte { return installtest.Mesh(game.SkyrimSE, "", texture) }

func TestReplaceTakesAnyCaseAndSlash(t *testing.T) {
	for _, c := range []struct{ old, replacement, path, want string }{
		{"old/", "new/er/", `Textures\OLD\a.dds`, `Textures\new\er\a.dds`},
		{`TEXTURES\Old\`, `textures\new\`, "textures/old/a.dds", "textures/new/a.dds"},
		{"textures/old/", "textures/new/", `Data\Textures\\Old\a.dds`, `Data\textures\new\a.dds`},
		{"textures/old/", "textures/new/", `Old\a.dds`, `new\a.dds`},
		{"data/textures/old/a.dds", "textures/b.dds", `old\a.dds`, "b.dds"},
		{"(x)+", "$1", `a(X)+.dds`, "a$1.dds"},
		{"e\u0301", "u\u0308", "caf\xe9.dds", "caf\xfc.dds"},
		{"É", "ü", "caf\xe9.dds", "caf\xfc.dds"},
	} {
		files := fixture.Files{"a.nif": meshWith(c.path), "other.nif": meshWith(`textures\bold.dds`)}
		wantReplaced(t, game.SkyrimSE, files, c.old, c.replacement, fixture.Files{"a.nif": meshWith(c.want)})
	}
	wantReplaced(t, game.SkyrimSE, fixture.Files{"a.nif": meshWith(`old\a.dds`)}, "meshes/old/", "meshes/new/", nil)
}

func TestReplaceChangesOnlyPathsInEachFormat(t *testing.T) {
	const mention = `<img src="img://textures/old/page.dds">`
	filesWith := func(folder string) fixture.Files {
		path := `textures\` + folder + `\a.dds`
		return fixture.Files{
			"Mod.esp": et.Plugin{}.Bytes(et.Top("BOOK", named("BOOK", 0x800, "old",
				et.Text("FULL", "The old book"), et.Text("MODL", folder+`\book.nif`), et.Text("DESC", mention)))),
			"meshes/a.nif":     installtest.Mesh(game.SkyrimSE, "old", path, "", `textures\b.dds`),
			"meshes/fo4.nif":   installtest.Mesh(game.Fallout4, `materials\`+folder+`\a.bgsm`, path),
			"materials/a.bgsm": bgsmtest.Lighting(2, folder+"/a.dds"),
			"materials/a.bgem": bgsmtest.Effect(2, folder+"/a.dds"),
			"materials/a.mat":  mattest.Layers([]string{"textures/" + folder + "/a.dds"}),
			"materials/b.mat":  []byte(`{"Objects": [], "Summary": {"Name": "old", "Albedo": {"File": "` + folder + `/a.dds"}}}`),
		}
	}
	files := filesWith("old")
	files["readme.txt"] = []byte("old")
	report := wantReplaced(t, game.SkyrimSE, files, "OLD", "renamed", filesWith("renamed"))
	if report.Searched != 7 || report.PassedOver != 1 || len(report.Changes) != 8 || len(report.Warnings) != 1 {
		t.Errorf("got %+v", report)
	}
	wantWarning(t, report.Warnings, edit.WarnPathInText, "BOOK old 000800:Mod.esp: text")
}

func TestReplaceReachesPathsThatBeginInOtherFolders(t *testing.T) {
	filesWith := func(word string) fixture.Files {
		return fixture.Files{"Mod.esp": et.Plugin{Game: game.Oblivion}.Bytes(
			et.Top("LTEX", named("LTEX", 0x800, "old", et.Text("ICON", word+`\moss.dds`))),
			et.Top("MISC", named("MISC", 0x801, "Pan", et.Text("ICON", word+`\pan.dds`))),
			et.Top("CREA", named("CREA", 0x802, "Rat", et.Text("NIFZ", "body.nif\x00"+word+".nif\x00"))))}
	}
	wantReplaced(t, game.Oblivion, filesWith("old"), "old", "renamed", filesWith("renamed"))
	// These are not the folder textures/old.
	wantReplaced(t, game.Oblivion, filesWith("old"), "textures/old/", "textures/new/", nil)
}

func TestReplaceReachesRagdollsAndPrograms(t *testing.T) {
	for _, c := range []struct {
		game                  game.Game
		recordType, signature string
	}{
		{game.FalloutNV, "ARMO", "BMCT"}, {game.Fallout3, "RGDL", "ANAM"}, {game.Fallout4, "NOTE", "PNAM"},
	} {
		filesWith := func(folder string) fixture.Files {
			record := named(c.recordType, 0x800, "Thing", et.Text(c.signature, folder+`\file`))
			return fixture.Files{"Mod.esp": et.Plugin{Game: c.game}.Bytes(et.Top(c.recordType, record))}
		}
		wantReplaced(t, c.game, filesWith("old"), "old/", "renamed/", filesWith("renamed"))
	}
}

func TestReplaceKeepsWhatFollowsTheFooterOfAMesh(t *testing.T) {
	const leftOver = `textures\old\b.dds`
	wantReplaced(t, game.SkyrimSE, fixture.Files{"a.nif": append(meshWith("old.dds"), leftOver...)}, "old", "new",
		fixture.Files{"a.nif": append(meshWith("new.dds"), leftOver...)})
}

func TestReplaceWritesTheCopyThatTheGameLoads(t *testing.T) {
	archive := func(texture string) []byte {
		return installtest.Files{"meshes/a.nif": meshWith(texture)}.Archive(game.SkyrimSE)
	}
	replace := func(files, want fixture.Files) *edit.Replacement {
		t.Helper()
		return wantReplaced(t, game.SkyrimSE, files, "old", "new", want)
	}
	changed := fixture.Files{"meshes/a.nif": meshWith("new.dds")}
	replace(fixture.Files{"A.bsa": archive("old.dds"), "B.bsa": archive("old.dds")}, changed)
	replace(fixture.Files{"A.bsa": archive("old2.dds"), "meshes/a.nif": meshWith("old.dds")}, changed)
	replace(fixture.Files{"A.bsa": archive("old.dds"), "Meshes/A.nif": meshWith("mine.dds")}, nil)
	replace(fixture.Files{"one/A.bsa": archive("old.dds"), "two/A.bsa": archive("old2.dds")},
		fixture.Files{"one/meshes/a.nif": meshWith("new.dds"), "two/meshes/a.nif": meshWith("new2.dds")})

	report := replace(fixture.Files{"A.bsa": archive("old.dds"), "B.bsa": archive("mine.dds")}, changed)
	wantWarning(t, report.Warnings, edit.WarnHidesCopy, "B.bsa")
	_, err := replaceIn(t, game.SkyrimSE, fixture.Files{"A.bsa": archive("old.dds"), "B.bsa": archive("old2.dds")}, "old", "new")
	wantError(t, err, nil, "A.bsa", "B.bsa", "name only the one")
}

func TestReplaceRefusesWhatItCannotKeep(t *testing.T) {
	plugin := func(field et.Field) []byte {
		return et.Plugin{}.Bytes(et.Top("STAT", named("STAT", 0x800, "Rock", field)))
	}
	mesh := meshWith(`textures\old\a.dds`)
	for _, c := range []struct {
		name        string
		data        []byte
		replacement string
		target      error
		words       string
	}{
		{"Mod.esp", plugin(et.Text("ZZZZ", `OLD\a.nif`)), "meshes/new/", edit.ErrUndecodedPath, "STAT Rock 000800:Mod.esp"},
		{"Mod.esp", plugin(et.Text("MODL", `old\a.nif`)), "sound/", nil, "cannot lead out"},
		{"Mod.esp", plugin(et.Text("MODL", `old\a.nif`)), "meshes/древний/", nil, "1252"},
		{"a.nif", bytes.Replace(mesh, []byte("TextureSet"), []byte("UnknownSet"), 1), "meshes/new/", edit.ErrUndecodedPath, "blocks[1]"},
		{"a.nif", mesh[:len(mesh)-20], "meshes/new/", nil, "a.nif"},
		{"A.bsa", []byte("BSA\x00damaged"), "meshes/new/", nil, "A.bsa"},
	} {
		_, err := replaceIn(t, game.SkyrimSE, fixture.Files{c.name: c.data}, "meshes/old/", c.replacement)
		wantError(t, err, c.target, c.words)
	}
}
