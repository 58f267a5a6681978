package datadir_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
)

const contested = "meshes/a.nif"

// withArchives adds archives in Data that each hold the contested file, with their own name as its content.
func withArchives(g game.Game, content files, names ...string) files {
	for _, name := range names {
		content["Data/"+name] = files{contested: []byte(name)}.Archive(g)
	}
	return content
}

func wantSources(t *testing.T, fsys *datadir.FS, want ...string) {
	t.Helper()
	var got []string
	for _, source := range fsys.Sources(`\MESHES\A.nif`) {
		got = append(got, filepath.Base(source.File))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("sources:\n got %q\nwant %q", got, want)
	}
	if content := must(fsys.ReadFile(contested))(t); string(content) != want[0] {
		t.Errorf("read the copy in %s, want that in %s", content, want[0])
	}
}

func TestPrecedence(t *testing.T) {
	dir := home(t, withArchives(game.SkyrimSE, skyrim(files{
		sseList: []byte("*B.esp\n*A.esp"), "Data/Meshes/A.NIF": []byte("A.NIF"),
		"Skyrim_Default.ini": []byte("[Archive]\nsResourceArchiveList=Skyrim - Z.bsa, skyrim - a.BSA, Gone.bsa\n" +
			"sResourceArchiveList2=Old.bsa"),
		"Documents/My Games/Skyrim Special Edition/SkyrimCustom.ini": []byte(
			"[Archive]\nsResourceArchiveList2=New.bsa,"),
	}), "Skyrim - A.bsa", "Skyrim - Z.bsa", "Skyrim - Unlisted.bsa", "Old.bsa", "New.bsa", "a.BSA", "A - Textures.bsa",
		"A - Other.bsa", "B.bsa", "M.bsa", "X0.bsa", "x1.bsa"))
	install := open(t, datadir.Options{Data: filepath.Join(dir, "Data"), Archives: []string{"X0.bsa"}})
	wantSources(t, install.FS(), "A.NIF", "x1.bsa", "X0.bsa", "A - Textures.bsa", "a.BSA", "B.bsa", "New.bsa",
		"Skyrim - A.bsa", "Skyrim - Z.bsa")
	wantCodes(t, install.Warnings(), datadir.WarnArchiveAbsent)
}

func TestArchivesByGame(t *testing.T) {
	for _, c := range []struct {
		game     game.Game
		unloaded string
		want     []string
	}{
		{game.Skyrim, "Mod - Textures.bsa",
			[]string{"Mod.bsa", "Skyrim - Patch.bsa", "Skyrim - Textures.bsa", "Skyrim - Meshes.bsa"}},
		{game.FalloutNV, "Other.bsa",
			[]string{"Mod2 - Main.bsa", "Mod - Main.bsa", "Update.bsa", "Fallout - Meshes.bsa"}},
		{game.Fallout4, "Mod.bsa", []string{"Mod - Main.ba2", "Fallout4 - Meshes.ba2"}},
		{game.Starfield, "Mod - Voices_de.ba2",
			[]string{"Mod - Voices_en.ba2", "Mod - Main.ba2", "Starfield - Meshes01.ba2"}},
		{game.Oblivion, "Oblivion.bsa", []string{"Oblivion - Meshes.bsa", "Mod Stuff.bsa"}},
	} {
		t.Run(c.game.String(), func(t *testing.T) {
			content := files{"Data/" + c.game.MainMaster(): plugin(c.game, master), "Data/Mod.esp": plugin(c.game, 0),
				"Data/Mod2.esp": plugin(c.game, 0)}
			fsys := openData(t, withArchives(c.game, content, append(c.want, c.unloaded)...)).FS()
			wantSources(t, fsys, c.want...)
			if fsys.Approximate() != (c.game < game.Skyrim) {
				t.Errorf("approximate: %v", fsys.Approximate())
			}
		})
	}
}

func TestOblivionPassesOverAnOldLooseFile(t *testing.T) {
	install := openData(t, withArchives(game.Oblivion,
		files{"Data/Mod.esp": plugin(game.Oblivion, 0), "Data/" + contested: []byte("a.nif")}, "Mod.bsa"))
	for hours, want := range map[time.Duration][]string{1: {"a.nif", "Mod.bsa"}, -1: {"Mod.bsa", "a.nif"}} {
		when := time.Now().Add(hours * time.Hour)
		must(0, os.Chtimes(filepath.Join(install.Dir(), contested), when, when))(t)
		wantSources(t, install.FS(), want...)
	}
}

func TestNumberedSiblings(t *testing.T) {
	dir := home(t, withArchives(game.SkyrimSE, files{}, "T.bsa", "T0.bsa", "T1.bsa", "T2.bsa", "T9.bsa", "T10.bsa",
		"T01.bsa", "T02.bsa"))
	for name, want := range map[string][]string{
		"T.bsa": {"T9.bsa", "T2.bsa", "T.bsa"}, "T0.bsa": {"T9.bsa", "T2.bsa", "T1.bsa", "T0.bsa"},
		"T01.bsa": {"T02.bsa", "T01.bsa"}, "T1.bsa": {"T1.bsa"}, "T10.bsa": {"T10.bsa"},
	} {
		fsys := must(datadir.OpenFolder(dir,
			datadir.FolderOptions{Archives: []string{filepath.Join(dir, "Data", name)}}))(t)
		wantSources(t, fsys, want...)
		must(0, fsys.Close())(t)
	}
}

func TestIsAnFS(t *testing.T) {
	fsys := openData(t, files{
		"Data/Mod.esp": plugin(game.SkyrimSE, 0), "Data/Meshes/Über.nif": []byte("loose"),
		"Data/Meshes/Both.nif": []byte("loose"),
		"Data/Mod.bsa": files{"meshes/both.nif": []byte("packed"), "meshes/deep/c.nif": []byte("packed"),
			"sound/d.wav": nil}.Archive(game.SkyrimSE),
	}).FS()
	if err := fstest.TestFS(fsys, "Meshes/Über.nif", "Meshes/Both.nif", "Meshes/deep/c.nif",
		"sound/d.wav"); err != nil {
		t.Error(err)
	}
	must(fsys.Stat("MESHES/über.NIF"))(t)
	if _, err := fsys.Open("meshes/none.nif"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestNamesThatDifferOnlyByCase(t *testing.T) {
	needCaseSensitiveDisk(t)
	install := openData(t, files{
		"Data/Mod.esp": plugin(game.SkyrimSE, 0), "Data/mod.esp": plugin(game.SkyrimSE, 0),
		"Data/Meshes/A.nif": []byte("A.nif"), "Data/meshes/a.nif": []byte("a.nif"), "Data/meshes/b.nif": nil,
		"Data/meshes/caf\xe9.nif": nil,
	})
	wantOrder(t, install, "Mod.esp")
	wantCodes(t, install.Warnings(), datadir.WarnCaseClash)
	wantSources(t, install.FS(), "A.nif", "a.nif")
	if clashes := install.FS().CaseClashes(); len(clashes) != 3 || !install.FS().Has("Meshes/B.nif") ||
		!install.FS().Has("meshes/CAFÉ.nif") {
		t.Errorf("want three clashes and merged folders: %v", clashes)
	}
}

func TestLinksAreFollowedAndLoopsEnd(t *testing.T) {
	dir := home(t, files{"staging/meshes/a.nif": nil, "Data/x": nil, "secret": nil})
	for link, target := range map[string]string{"Data/meshes": "staging/meshes", "staging/meshes/loop": "Data",
		"Data/broken": "nowhere"} {
		if err := os.Symlink(filepath.Join(dir, target), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	fsys := must(datadir.OpenFolder(filepath.Join(dir, "Data"), datadir.FolderOptions{}))(t)
	var got []string
	must(0, fs.WalkDir(fsys, ".",
		func(path string, _ fs.DirEntry, err error) error { got = append(got, path); return err }))(t)
	if want := []string{".", "meshes", "meshes/a.nif", "x"}; !slices.Equal(got, want) || fsys.Has(`..\secret`) {
		t.Errorf("got %q, want %q and nothing outside", got, want)
	}
}

func TestResolvers(t *testing.T) {
	content := files{}
	for name := range strings.FieldsSeq(`meshes/a/b.nif meshes/mod/meshes/c.nif textures/a/é.dds materials/m.bgsm
		trees/oak.spt trees/n.nif
		meshes/elm.spt textures/trees/leaves/l.dds textures/trees/billboards/l.dds textures/trees/billboards/b.dds`) {
		content[name] = nil
	}
	fsys := must(datadir.OpenFolder(home(t, content), datadir.FolderOptions{}))(t)
	for _, c := range []struct {
		rule       func(string) (string, bool)
		name, want string
		found      bool
	}{
		{fsys.Mesh, `a\b.nif`, "meshes/a/b.nif", true},
		{fsys.Mesh, `\Meshes\\a/b.nif`, "Meshes/a/b.nif", true},
		{fsys.Mesh, `mod\meshes\c.nif`, "meshes/mod/meshes/c.nif", true},
		{fsys.Mesh, `\oak.spt`, "meshes/oak.spt", false},
		{fsys.Texture, "Data\\Textures\\a\\\xe9.dds \r\n", "Textures/a/é.dds", true},
		{fsys.Texture, `C:\textures\Skyrim\Data\textures\a\é.dds`, "textures/a/é.dds", true},
		{fsys.Texture, `d:\art\textures\gone.dds`, "textures/gone.dds", false},
		{fsys.Texture, `a\é.tga`, "textures/a/é.dds", true},
		{fsys.Texture, "l.dds", "textures/l.dds", false},
		{fsys.Texture, " ", "", false},
		{fsys.Material, `C:\Projects\Fallout4\Build\PC\Data\materials\m.bgsm`, "materials/m.bgsm", true},
		{fsys.TreeModel, `\Oak.SPT`, "trees/Oak.SPT", true},
		{fsys.TreeModel, "elm.spt", "meshes/elm.spt", true},
		{fsys.TreeModel, "n.nif", "meshes/n.nif", false},
		{fsys.TreeModel, `\ash.spt`, "trees/ash.spt", false},
		{fsys.TreeIcon, "l.dds", "textures/trees/leaves/l.dds", true},
		{fsys.TreeIcon, "b.tga", "textures/trees/billboards/b.dds", true},
		{fsys.TreeIcon, "gone.dds", "textures/trees/leaves/gone.dds", false},
		{fsys.TreeIcon, "", "", false},
		{fsys.Resolve, `Data\trees\n.nif`, "trees/n.nif", true},
		{fsys.Resolve, "m.bgsm", "materials/m.bgsm", true},
	} {
		if got, found := c.rule(c.name); got != c.want || found != c.found {
			t.Errorf("%q: got %q, %v; want %q, %v", c.name, got, found, c.want, c.found)
		}
	}
}

func TestFolderOf(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []string{"Meshes/trees/a.nif", "trees/a.spt", "a.nif"} {
		if got := datadir.FolderOf(filepath.Join(dir, file)); got != dir {
			t.Errorf("%s: got %s, want %s", file, got, dir)
		}
	}
}

func BenchmarkResolveInManyArchives(b *testing.B) {
	content := files{}
	for i := range 100 {
		content[fmt.Sprintf("Data/%03d.esp", i)] = plugin(game.SkyrimSE, 0)
		content[fmt.Sprintf("Data/%03d.bsa", i)] = files{fmt.Sprintf("meshes/clutter/%d.nif",
			i): nil}.Archive(game.SkyrimSE)
	}
	fsys := openData(b, content).FS()
	for b.Loop() {
		if _, found := fsys.Mesh(`Clutter\0.nif`); !found {
			b.Fatal("not found")
		}
	}
}
