package check_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
)

func ExampleMods() {
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data", Mods: []string{"../testdata/Mods/Rival"}})
	if err != nil {
		log.Fatal(err)
	}
	defer install.Close()
	report, err := check.Mods(context.Background(), install, nil, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range slices.Concat(report.Findings, report.Notes) {
		fmt.Println(finding.Severity, finding.Code, filepath.Base(finding.File))
	}
	// Output:
	// warning esm-identical-to-master Rival.esp
	// warning esm-deleted-reference Rival.esp
	// warning missing-file Throne.nif
	// warning unused-file spare.dds
	// note esm-cannot-be-light Rival.esp
}

// own is the first FormID of a plugin with one master.
const own = 0x01000800

var (
	sub, text, top, named = esmtest.Sub, esmtest.Text, esmtest.Top, installtest.Named

	texture = ddstest.BC1(image.NewNRGBA(image.Rect(0, 0, 4, 4)))
)

func master(g game.Game, groups ...esmtest.Node) []byte {
	return esmtest.Plugin{Game: g, Flags: 1}.Bytes(append(groups, top("GLOB", named("GLOB", 0xFFF, "Global")))...)
}

func plugin(g game.Game, groups ...esmtest.Node) []byte {
	return esmtest.Plugin{Game: g, Masters: []string{"Base.esm"}}.Bytes(groups...)
}

func static(id uint32, name, model string) esmtest.Node {
	return named("STAT", id, name, text("MODL", model))
}

// textured returns a mesh that names one texture.
func textured(g game.Game, name string) []byte {
	b := niftest.New(g)
	b.Quad(0, "Quad", name)
	return b.Encode()
}

// judge checks a mod over a Data folder, or alone if data is nil.
func judge(t *testing.T, g game.Game, data, mod fixture.Files) *check.ModReport {
	t.Helper()
	opts := datadir.Options{Mods: []string{mod.Folder(t)}}
	if data != nil {
		opts.Game, opts.Data = g, data.Folder(t)
	}
	install := fixture.OpenInstall(t, opts)
	return fixture.Must(check.Mods(t.Context(), install, nil, check.Options{}))
}

// wantFindings compares findings, in any order, with lines that each give a code and then words of the finding.
func wantFindings(t *testing.T, findings []check.Finding, want ...string) {
	t.Helper()
	findings = slices.Clone(findings)
	for _, line := range want {
		code, words, _ := strings.Cut(line, " ")
		i := slices.IndexFunc(findings, func(f check.Finding) bool {
			return string(f.Code) == code && strings.Contains(filepath.ToSlash(f.String()), words)
		})
		if i < 0 {
			t.Errorf("no finding is like %q", line)
			continue
		}
		findings = slices.Delete(findings, i, i+1)
	}
	for _, finding := range findings {
		t.Errorf("unexpected: %s", finding)
	}
}

func inEachGame(t *testing.T, first game.Game, test func(*testing.T, game.Game)) {
	for _, g := range []game.Game{
		game.Oblivion, game.Fallout3, game.FalloutNV, game.Skyrim, game.SkyrimSE, game.Fallout4, game.Starfield,
	} {
		if g >= first {
			t.Run(g.String(), func(t *testing.T) { test(t, g) })
		}
	}
}

func cell(id uint32, fields []esmtest.Field, children ...esmtest.Node) esmtest.Node {
	return esmtest.Cell(id, append([]esmtest.Field{text("EDID", fmt.Sprintf("Cell%X", id))}, fields...), children...)
}

func place(id, base uint32) esmtest.Node { return esmtest.Ref(id, base, [3]float32{}, [3]float32{}) }

func TestModFindsFaultyRecordsInEachGame(t *testing.T) {
	inEachGame(t, game.Oblivion, func(t *testing.T, g game.Game) {
		children := []esmtest.Node{place(0x901, 0x800)}
		changed := []esmtest.Node{
			esmtest.Record("REFR", 0x901).With(esmtest.Deleted),
			place(own+1, 0xA77), place(own+2, 0x801), place(own+3, 0x802), place(own+4, 0x34),
		}
		want := []string{
			"esm-identical-to-master STAT Cup 000800:Base.esm",
			"esm-deleted-reference REFR 000901:Base.esm",
			"esm-dangling-link to 000A77:Base.esm, which no plugin holds",
			"esm-dangling-link 000802:Base.esm, which Mod.esp deletes",
			"esm-link-type to STAT Jug 000801:Base.esm, where the type must be WATR",
			"esm-orphan-group lacks its parent 000910:Base.esm",
		}
		if g != game.Oblivion {
			children = append(children, esmtest.Record("NAVM", 0x902))
			changed = append(changed, esmtest.Record("NAVM", 0x902).With(esmtest.Deleted))
			want = append(want, "esm-deleted-navmesh NAVM 000902:Base.esm")
		}
		data := fixture.Files{"Base.esm": master(g,
			top("STAT", named("STAT", 0x800, "Cup"), named("STAT", 0x801, "Jug"), named("STAT", 0x802, "Pan")),
			esmtest.Interiors(cell(0x900, nil, children...), cell(0x910, nil)))}
		mod := fixture.Files{"Mod.esp": plugin(g,
			top("STAT", named("STAT", 0x800, "Cup"), esmtest.Record("STAT", 0x802).With(esmtest.Deleted)),
			esmtest.Interiors(cell(0x900, nil, changed...), cell(own, []esmtest.Field{sub("XCWT", 0x801)}),
				esmtest.Group(6, 0x910, esmtest.Group(9, 0x910, place(own+5, 0x801)))))}
		wantFindings(t, judge(t, g, data, mod).Findings, want...)
	})
}

func TestModIsNotBlamedForTheFaultsOfOthers(t *testing.T) {
	g := game.SkyrimSE
	lever := func(name string) esmtest.Node {
		return named("ACTI", 0x800, name, scripted("Lever", property("Gone", 3, 1)), text("MODL", "gone.nif"),
			sub("KSIZ", 2), sub("KWDA", 0xA77, 0x801))
	}
	data := fixture.Files{
		"Base.esm":          master(g, top("ACTI", lever("Lever")), top("STAT", static(0x801, "Wall", "wall.nif"))),
		"Other.esp":         plugin(g, top("STAT", static(0x801, "Wall", "wall.nif"), static(own, "Lost", "lost.nif"))),
		"meshes/wall.nif":   textured(g, `textures\absent.dds`),
		"meshes/cut.nif":    []byte("not a mesh"),
		"scripts/lever.pex": script(g, "Lever", ""),
	}
	mod := fixture.Files{
		"Mod.esp": plugin(g, top("ACTI", lever("Renamed")), top("STAT", static(own, "New", "wall.nif"))),
	}
	wantFindings(t, judge(t, g, data, mod).Findings)

	mod["scripts/lever.pex"] = script(g, "Lever", "")
	wantFindings(t, judge(t, g, data, mod).Findings, "pex-unknown-property Gone")
}

func TestModSaysWhetherAPluginCouldBeLight(t *testing.T) {
	var many []esmtest.Node
	for i := range uint32(4097) {
		many = append(many, esmtest.Record("STAT", own+i))
	}
	inEachGame(t, game.Oblivion, func(t *testing.T, g game.Game) {
		mod := fixture.Files{
			"Fits.esp":  plugin(g, top("STAT", many[0])),
			"High.esp":  plugin(g, top("STAT", many[4096])),
			"Large.esp": plugin(g, top("STAT", many...)),
			"Rooms.esp": plugin(g, esmtest.Interiors(cell(own, nil))),
		}
		var want []string
		if g >= game.SkyrimSE {
			mod["Light.esl"] = mod["Rooms.esp"]
			want = []string{
				"esm-could-be-light Fits.esp", "esm-cannot-be-light byrokit compact",
				"esm-cannot-be-light it has 4097 new records", "esm-could-be-light but it adds 1 cell",
				"esm-light-cells Light.esl",
			}
		}
		wantFindings(t, judge(t, g, fixture.Files{"Base.esm": master(g)}, mod).Notes, want...)
	})
}

func TestModWithoutAnInstallSaysWhatItCannotJudge(t *testing.T) {
	g := game.SkyrimSE
	report := judge(t, g, nil, fixture.Files{
		"Mod.esp": plugin(g,
			top("ACTI", named("ACTI", own, "Lever", scripted("Lever", property("Door", 3, 1)))),
			top("STAT", static(0x800, "Cup", "cup.nif")),
			esmtest.Interiors(cell(own+1, nil, place(own+2, 0x801), place(own+3, own+9)))),
		"textures/spare.dds": texture,
	})
	wantFindings(t, report.Findings,
		"esm-dangling-link 000809:Mod.esp", "not-judged 1 override", "not-judged 1 link into Base.esm",
		"not-judged meshes/cup.nif", "not-judged scripts/Lever.pex", "not-judged textures/spare.dds",
		"not-judged the properties that it sets in Lever")
	if len(report.NotInMod) != 2 || len(report.MaybeUnused) != 1 || len(report.Missing)+len(report.Unused) > 0 {
		t.Errorf("got %+v", report)
	}
}

func TestModDoesNotGuessAtStarfieldsIDs(t *testing.T) {
	// If the master is small, as some of the game's own are, the plugin's IDs begin with 00 and the link is into it.
	g := game.Starfield
	list := top("FLST", named("FLST", 0x800, "List", sub("LNAM", uint32(0xFE000801))))
	for _, name := range []string{"Base.esm", "SFBGS007.esm"} {
		report := judge(t, g, nil, fixture.Files{"Mod.esp": esmtest.Plugin{Game: g, Masters: []string{name}}.Bytes(list)})
		wantFindings(t, report.Findings, "not-judged 1 override", "not-judged cannot be read without "+name)
		wantFindings(t, report.Notes)
	}
}

func TestModNeverPassesWhatItDidNotRead(t *testing.T) {
	g := game.SkyrimSE
	data := fixture.Files{"Base.esm": master(g)}
	sound := plugin(g, top("STAT", named("STAT", own, "Cup")))
	for name, c := range map[string]struct {
		mod  fixture.Files
		want []string
	}{
		"empty": {fixture.Files{}, []string{"not-judged holds no file"}},
		"subfolder": {
			fixture.Files{"Optional/Mod.esp": sound, "textures/cup.dds": texture},
			[]string{"not-judged lies in a subfolder", "not-judged without the records of Optional/Mod.esp"},
		},
		"cut short": {
			fixture.Files{"Mod.esp": sound[:90], "textures/cup.dds": texture},
			[]string{"corrupt Mod.esp", "not-judged damaged", "not-judged without the records of Mod.esp"},
		},
		"no header": {
			fixture.Files{"Mod.esp": sound[:9], "Mod.bsa": installtest.Files{"textures/a.dds": texture}.Archive(g)},
			[]string{"corrupt Mod.esp"},
		},
		"absent master": {
			fixture.Files{"Mod.esp": esmtest.Plugin{Masters: []string{"Gone.esm"}}.Bytes(
				esmtest.Interiors(cell(own, nil, place(own+1, 0x800))))},
			[]string{"missing-master Gone.esm", "not-judged 1 link into Gone.esm"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantFindings(t, judge(t, g, data, c.mod).Findings, c.want...) })
	}
	data["Mod.esp"] = sound
	wantFindings(t, judge(t, g, data, fixture.Files{"Mod.esp": sound}).Notes,
		"not-judged a plugin of this name too", "esm-could-be-light Mod.esp")
}

func TestModSaysWhenTheDataFolderIsNoGames(t *testing.T) {
	g := game.SkyrimSE
	mod := fixture.Files{"Mod.esm": master(g)}.Folder(t)
	for _, data := range []string{t.TempDir(), mod} {
		install := fixture.OpenInstall(t, datadir.Options{Game: g, Data: data, Mods: []string{mod}})
		report := fixture.Must(check.Mods(t.Context(), install, nil, check.Options{}))
		wantFindings(t, report.Findings, "not-judged which files the game has")
	}
}

func TestAnOptionalPluginIsJudgedOnceItsFolderIsAModToo(t *testing.T) {
	g := game.SkyrimSE
	dir := fixture.Files{
		"Optional/Mod.esp": plugin(g, top("STAT", static(own, "Cup", "cup.nif"))),
		"meshes/cup.nif":   textured(g, `textures\cup.dds`), "textures/cup.dds": texture, "textures/spare.dds": texture,
	}.Folder(t)
	install := fixture.OpenInstall(t, datadir.Options{
		Game: g, Data: fixture.Files{"Base.esm": master(g)}.Folder(t), Mods: []string{dir, filepath.Join(dir, "Optional")},
	})
	report := fixture.Must(check.Mods(t.Context(), install, nil, check.Options{}))
	wantFindings(t, report.Findings, "unused-file spare.dds")
}

func TestModsNeedsAModAndEndsWithItsContext(t *testing.T) {
	opts := datadir.Options{Data: "../testdata/Data"}
	_, err := check.Mods(t.Context(), fixture.OpenInstall(t, opts), nil, check.Options{})
	if !errors.Is(err, datadir.ErrOptions) {
		t.Errorf("without a mod: got %v", err)
	}
	opts.Mods = []string{"../testdata/Mods/Rival"}
	install := fixture.OpenInstall(t, opts)
	one := fixture.Must(check.Mods(t.Context(), install, nil, check.Options{Workers: 1}))
	seven := fixture.Must(check.Mods(t.Context(), install, nil, check.Options{Workers: 7}))
	if !reflect.DeepEqual(one, seven) {
		t.Errorf("seven workers report %+v, one reports %+v", seven, one)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = check.Mods(ctx, install, nil, check.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestFilesGivesAModNoAllClear(t *testing.T) {
	report := fixture.Must(check.Files(t.Context(), []string{"../testdata/Mods/Rival"}, check.Options{}))
	wantFindings(t, report.Notes, "not-judged --mod")
}
