package check_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

func TestCheckInstallFollowsLinks(t *testing.T) {
	g, dir := game.Fallout4, t.TempDir()
	texture := ddstest.BC1(image.NewNRGBA(image.Rect(0, 0, 4, 4)))
	model := func(kind string, id uint32, name, path string) esmtest.Node {
		return installtest.Named(kind, id, name, esmtest.Text("MODL", path))
	}
	err := installtest.Files{
		"A.esm": esmtest.Plugin{Game: g}.Bytes(esmtest.Top("STAT",
			model("STAT", 0x800, "Wall", "wall.nif"), model("STAT", 0x801, "Replaced", "old.nif"),
			model("STAT", 0x802, "Cut", "cut.nif"),
			model("STAT", 0x803, "Twin", "NEW.nif"))),
		"B.esp": esmtest.Plugin{Game: g,
			Masters: []string{"A.esm"}}.Bytes(esmtest.Top("STAT", model("STAT", 0x801, "Replaced", "new.nif"))),
		"A - Main.ba2": installtest.Files{"meshes/wall.nif": installtest.Mesh(g, `Materials\Wall.BGSM`,
			"stale.dds")}.Archive(g),
		"materials/wall.bgsm": bgsmtest.Lighting(2, "wall_d.dds"),
		"textures/glow.dds":   texture, "textures/normal.dds": texture, "textures/spec.dds": texture,
		"meshes/cut.nif":    installtest.Mesh(g, "")[:60],
		"meshes/unused.nif": []byte("not a mesh"),
	}.Write(dir)
	if err != nil {
		t.Fatal(err)
	}
	// Of a folder that is only where a plugin lies, just the files that it uses are checked.
	for wantErrors, opts := range map[int]datadir.Options{2: {Data: dir},
		1: {Plugins: []string{filepath.Join(dir, "B.esp")}}} {
		report, err := check.Install(t.Context(), fixture.OpenInstall(t, opts), nil, check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, missing := range report.Missing {
			got = append(got, fmt.Sprint(missing.Path, missing.WantedBy))
		}
		want := []string{
			"materials/template/wood.bgsm[STAT Wall in A.esm > meshes/wall.nif > Materials/Wall.BGSM]",
			"meshes/NEW.nif[STAT Twin in A.esm STAT Replaced in B.esp]",
			"textures/wall_d.dds[STAT Wall in A.esm > meshes/wall.nif > Materials/Wall.BGSM]",
		}
		if !slices.Equal(got, want) || report.Errors != wantErrors {
			t.Errorf("got %q and %d errors\nwant %q and %d", got, report.Errors, want, wantErrors)
		}
	}
}

func TestCheckInstallFollowsTrees(t *testing.T) {
	oak := named("TREE", 0x800, "Oak", text("MODL", `\oak.spt`), text("ICON", "leaf.dds"))
	dir := fixture.Files{"A.esm": esmtest.Plugin{Game: game.Oblivion}.Bytes(top("TREE", oak))}.Folder(t)
	install := fixture.OpenInstall(t, datadir.Options{Data: dir})
	wantFindings(t, fixture.Must(check.Install(t.Context(), install, nil, check.Options{})).Findings,
		"missing-file textures/trees/leaves/leaf.dds", "missing-file trees/oak.spt")
}

func TestCheckInstallFollowsPrebuiltHeads(t *testing.T) {
	g, dir := game.SkyrimSE, t.TempDir()
	race := func(id uint32, flags int) esmtest.Node {
		return esmtest.Record("RACE", id, esmtest.Sub("DATA", make([]byte, 32), flags))
	}
	npc := func(id uint32, name string, race, flags int, templateFlags uint16) esmtest.Node {
		return installtest.Named("NPC_", id, name, installtest.Basics(flags, 1, templateFlags),
			esmtest.Sub("TPLT", 0x900), esmtest.Sub("RNAM", race))
	}
	err := installtest.Files{
		"A.esm": esmtest.Plugin{}.Bytes(esmtest.Top("RACE", race(0x800, 2), race(0x801, 0)), esmtest.Top("NPC_",
			npc(7, "Player", 0x800, 0, 0), npc(0x900, "Built", 0x800, 0, 0), npc(0x901, "Dark", 0x800, 0, 0),
			npc(0x902, "Wolf", 0x801, 0, 0), npc(0x903, "Preset", 0x800, 4, 0), npc(0x904, "Copy", 0x800, 0, 1))),
		"meshes/actors/character/facegendata/facegeom/a.esm/00000900.nif": installtest.Mesh(g, "", "tint.dds"),
	}.Write(dir)
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Install(t.Context(), fixture.OpenInstall(t, datadir.Options{Data: dir}), nil, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, missing := range report.Missing {
		got = append(got, filepath.Base(missing.Path)+" "+missing.WantedBy[0].EditorID)
	}
	if want := []string{"00000901.nif Dark", "tint.dds Built"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckInstallReportsWhatTheGameCannotLoad(t *testing.T) {
	content, dir := installtest.Files{"Old.esp": esmtest.Plugin{Game: game.Oblivion}.Bytes()}, t.TempDir()
	for i := range 256 {
		content[fmt.Sprint(i, ".esp")] = esmtest.Plugin{}.Bytes()
	}
	if err := content.Write(dir); err != nil {
		t.Fatal(err)
	}
	report, err := check.Install(t.Context(), fixture.OpenInstall(t, datadir.Options{Data: dir, Game: game.SkyrimSE}),
		nil, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if f := report.Findings; len(f) != 2 || f[0].Code != check.CodeLoadOrder || f[1].Code != check.CodeLoadOrder {
		t.Errorf("got %v, want an error for the slots and one for Old.esp", f)
	}
}

func TestCorpusOrders(t *testing.T) {
	for _, expected := range corpus.Files(t, "orders", ".jsonl") {
		if filepath.Base(expected) != "expected.jsonl" {
			continue
		}
		dir := filepath.Dir(expected)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			file, err := os.Open(expected)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			theirs, err := facts.Read(file)
			if err != nil {
				t.Fatal(err)
			}
			var ours facts.Facts
			opts := check.Options{Install: fixture.OpenInstall(t,
				datadir.Options{Data: dir, PluginList: filepath.Join(dir, "plugins.txt")})}
			if err := facts.Gather(t.Context(), nil, opts,
				func(f facts.Facts) error { ours = f; return nil }); err != nil {
				t.Fatal(err)
			}
			if differences := crosscheck.Compare(ours, theirs[0]); len(differences) > 0 ||
				ours.File() != theirs[0].File() {
				t.Errorf("%s: %v", ours.File(), differences)
			}
		})
	}
}
