package datadir_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

const sseList = "AppData/Local/Skyrim Special Edition/Plugins.txt"

// skyrim returns a game folder with more files.
func skyrim(more files) files {
	all := files{
		"Data/Skyrim.esm": plugin(game.SkyrimSE, master),
		"Data/Update.esm": plugin(game.SkyrimSE, master, "Skyrim.esm"),
		"Data/A.esp":      plugin(game.SkyrimSE, 0, "SKYRIM.ESM"), "Data/B.esp": plugin(game.SkyrimSE, 0),
		"Data/Café #2.esp": plugin(game.SkyrimSE, 0), "Data/M.esm": plugin(game.SkyrimSE, master),
	}
	maps.Copy(all, more)
	return all
}

func TestListAsAnyEditorSavesIt(t *testing.T) {
	const clean = "# a comment\n*Café #2.esp\nB.esp\n*A.esp\n"
	utf16 := func(order unicode.Endianness) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean))(t)
	}
	for name, list := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"mark before a star": "\ufeff*Café #2.esp\n*A.esp",
		"Windows-1252":       "*CAF\xc9 #2.ESP\r\n*a.esp\r\n",
		"decomposed accent":  "*Cafe\u0301 #2.esp\n*A.esp\n",
		"stray spaces":       "\n\n \t* Café #2.esp \u00a0\n \n*A.esp\t\r\n\r\n\x1a",
		"quotes and remarks": "\"*Café #2.esp\"\n*\"A.esp\" # needs B\n",
	} {
		t.Run(name, func(t *testing.T) {
			dir := home(t, skyrim(files{sseList: []byte(list)}))
			for _, given := range []string{"", filepath.Join(dir, sseList)} {
				install := open(t, datadir.Options{Data: filepath.Join(dir, "Data"), PluginList: given})
				wantOrder(t, install, "Skyrim.esm Update.esm Café #2.esp A.esp")
				wantCodes(t, install.Warnings())
			}
		})
	}
}

func TestListThatIsNoListNamesTheCause(t *testing.T) {
	for list, want := range map[string]string{
		"*\x00A\x00.\x00e\x00s\x00p\x00": "UTF-16 without a byte-order mark",
		"+Some Mod\n-Other Mod\n":        `line 1, "+Some Mod", is not a name`,
		strings.Repeat("#\n", 3<<20):     "too long",
	} {
		_, err := datadir.Open(datadir.Options{Data: filepath.Join(home(t, skyrim(files{sseList: []byte(list)})),
			"Data")})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStars(t *testing.T) {
	dir := home(t, skyrim(files{sseList: []byte("B.esp\nA.esp\n")}))
	own := open(t, datadir.Options{Data: filepath.Join(dir, "Data")})
	wantOrder(t, own, "Skyrim.esm Update.esm")
	wantAssumed(t, own, "loads none")
	given := open(t, datadir.Options{Data: filepath.Join(dir, "Data"), PluginList: filepath.Join(dir, sseList)})
	wantOrder(t, given, "Skyrim.esm Update.esm B.esp A.esp")
	wantAssumed(t, given, "every plugin in it is taken as active")
}

func TestWhatLiesBesideAGivenList(t *testing.T) {
	dir := home(t, skyrim(files{"Data/list.txt": []byte("*B.esp"), "profile/plugins.txt": nil,
		"profile/skyrim.ini": []byte("[General]\nsLanguage=GERMAN")}))
	wantOrder(t, open(t, datadir.Options{PluginList: filepath.Join(dir, "Data", "list.txt")}),
		"Skyrim.esm Update.esm B.esp")
	install := open(t, datadir.Options{Data: dir, PluginList: filepath.Join(dir, "profile", "plugins.txt")})
	wantAssumed(t, install, "the language is german")
	wantAssumed(t, install, "names no plugin")
}

func TestRepeatsGhostsAndAbsentPlugins(t *testing.T) {
	install := openData(t, skyrim(files{
		"Skyrim.ccc":   []byte("ccB.esl\r\nccAbsent.esl\r\nccA.esl\r\nccB.esl\r\n"),
		"Data/ccA.esl": plugin(game.SkyrimSE, 0), "Data/ccB.esl": plugin(game.SkyrimSE, 0),
		"Data/G.esm.GHOST": plugin(game.SkyrimSE, 0),
		sseList:            []byte("*A.esp\n*ccA.esl\n*B.esp\n*Gone.esp\n*a.ESP\n*G.esm\nUpdate.esm\nnonsense\n"),
	}))
	wantOrder(t, install, "Skyrim.esm Update.esm ccB.esl ccA.esl G.esm B.esp A.esp")
	wantCodes(t, install.Warnings(), datadir.WarnGhost, datadir.WarnListedTwice, datadir.WarnPluginAbsent,
		datadir.WarnListLine)
	must(os.Stat(filepath.Join(install.Dir(), "G.esm.GHOST")))(t)
}

func TestMastersComeFirstUnlessTheListIsGiven(t *testing.T) {
	dir := home(t, skyrim(files{
		"Data/N.esm": plugin(game.SkyrimSE, master, "B.esp", "M.esm"), "Data/Flag.esp": plugin(game.SkyrimSE, 0x200),
		sseList: []byte("*Flag.esp\n*A.esp\n*N.esm\n*B.esp\n*M.esm\n"),
	}))
	opts := datadir.Options{Data: filepath.Join(dir, "Data")}
	wantOrder(t, open(t, opts), "Skyrim.esm Update.esm B.esp M.esm N.esm Flag.esp A.esp")

	opts.PluginList = filepath.Join(dir, sseList)
	install := open(t, opts)
	wantOrder(t, install, "Skyrim.esm Update.esm Flag.esp A.esp N.esm B.esp M.esm")
	_, err := install.Order(t.Context())
	if fault, ok := errors.AsType[*esm.MasterError](err); !ok ||
		*fault != (esm.MasterError{Plugin: "N.esm", Master: "B.esp", Late: true}) {
		t.Errorf("got %v, want a late master", err)
	}
}

func TestFileTimesOrderTheOlderGames(t *testing.T) {
	g := game.FalloutNV
	dir := home(t, files{
		"Data/FalloutNV.esm": plugin(g, master), "Data/Fallout3.esm": plugin(g, master),
		"Data/Dlc.esm": plugin(g, master), "Data/dlc.NAM": nil,
		"Data/Old.esp": plugin(g, 0), "Data/a.esp": plugin(g, 0), "Data/B.esp": plugin(g, 0),
		"Data/Off.esp":                        plugin(g, 0),
		"AppData/Local/FalloutNV/plugins.txt": []byte("a.esp\nB.esp\nOld.esp\nFalloutNV.esm\n"),
	})
	for name, year := range map[string]int{"Old.esp": 2000, "FalloutNV.esm": 2001, "a.esp": 2002, "B.esp": 2002,
		"Dlc.esm": 2003} {
		when := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
		must(0, os.Chtimes(filepath.Join(dir, "Data", name), when, when))(t)
	}
	wantOrder(t, open(t, datadir.Options{Data: filepath.Join(dir, "Data")}),
		"FalloutNV.esm Dlc.esm Old.esp B.esp a.esp")
}

func TestOrderByGame(t *testing.T) {
	le, sf, fo4, ob := game.Skyrim, game.Starfield, game.Fallout4, game.Oblivion
	const blueprint = 0x800
	for want, content := range map[string]files{
		"Skyrim.esm M.esm Update.esm A.esp B.esp": {
			"Data/Skyrim.esm": plugin(le, master), "Data/Update.esm": plugin(le, master),
			"Data/M.esm": plugin(le, master),
			"Data/A.esp": plugin(le, 0), "Data/B.esp": plugin(le, 0), "Data/Off.esp": plugin(le, 0),
			"AppData/Local/Skyrim/Plugins.txt":   []byte("A.esp\nB.esp\nM.esm\n"),
			"AppData/Local/Skyrim/loadorder.txt": []byte("Skyrim.esm\nM.esm\nB.esp\nOff.esp\nA.esp\n"),
		},
		"Starfield.esm Mine.esm X.esm Plan.esm BlueprintShips-X.esm": {
			"Data/Starfield.esm": plugin(sf, master), "Data/Mine.esm": plugin(sf, master),
			"Data/Theirs.esm": plugin(sf, master),
			"Data/Plan.esm":   plugin(sf, master|blueprint), "Data/BlueprintShips-X.esm": plugin(sf, master|blueprint),
			"Data/X.esm": []byte("replaced by the user's copy"),
			"Documents/My Games/Starfield/Data/X.esm":    plugin(sf, master, "Plan.esm"),
			"Documents/My Games/Starfield/Data/Only.esm": plugin(sf, master),
			"Starfield.ccc": []byte("Theirs.esm"), "Documents/My Games/Starfield/Starfield.ccc": []byte("Mine.esm"),
			"AppData/Local/Starfield/Plugins.txt": []byte("*Plan.esm\n*X.esm\n*Only.esm\n"),
		},
		"Fallout4.esm DLCRobot.esm Test.esp": {
			"Data/Fallout4.esm": plugin(fo4, master), "Data/DLCRobot.esm": plugin(fo4, master),
			"Data/cc.esl":   plugin(fo4, 0),
			"Data/Test.esp": plugin(fo4, 0), "Data/A.esp": plugin(fo4, 0), "Fallout4.ccc": []byte("cc.esl"),
			"AppData/Local/Fallout4/Plugins.txt":       []byte("*A.esp"),
			"Documents/My Games/Fallout4/Fallout4.ini": []byte("[General]\nsTestFile1=A.esp"),
			"Documents/My Games/Fallout4/Fallout4Custom.ini": []byte(
				"\ufeff[ general ]\r\n STESTFILE1 = \"test.esp\" ; mine\r\n"),
		},
		"Oblivion.esm Here.esp": {
			"Data/Oblivion.esm": plugin(ob, master), "Data/Here.esp": plugin(ob, 0), "Data/There.esp": plugin(ob, 0),
			"Oblivion.ini":                       []byte("[General]\nbUseMyGamesDirectory=0"),
			"Plugins.txt":                        []byte("Here.esp\nOblivion.esm"),
			"AppData/Local/Oblivion/Plugins.txt": []byte("Oblivion.esm\nThere.esp"),
		},
		"Skyrim.esm Update.esm SkyrimVR.esm B.esp": skyrim(files{
			"Data/SkyrimVR.esm": plugin(game.SkyrimSE, master), "Skyrim.ccc": []byte("M.esm"),
			sseList: []byte("*A.esp"), "AppData/Local/Skyrim VR/plugins.txt": []byte("*B.esp"),
		}),
		"Skyrim.esm Update.esm B.esp": skyrim(files{
			"Galaxy64.dll": nil, sseList: []byte("*A.esp"),
			"AppData/Local/Skyrim Special Edition GOG/Plugins.txt": []byte("*B.esp"),
		}),
	} {
		t.Run(want, func(t *testing.T) { wantOrder(t, openData(t, content), want) })
	}
}

func TestDependencyOrderWithoutAList(t *testing.T) {
	g := game.SkyrimSE
	install := open(t, datadir.Options{Data: home(t, files{
		"A.esp": plugin(g, 0, "z.esp"), "Z.esp": plugin(g, 0), "M.esm": plugin(g, master),
		"Egg.esp": plugin(g, 0, "Hen.esp"), "Hen.esp": plugin(g, 0, "Egg.esp"),
		sseList: []byte("*Z.esp"), // the game's list has no say in a folder of mods
	})})
	wantOrder(t, install, "M.esm Z.esp A.esp Hen.esp Egg.esp")
	wantAssumed(t, install, "dependency order")
	if report := must(install.Inspect(t.Context()))(t); len(report.Errors) != 1 ||
		!slices.Equal(report.Plugins[3].LateMasters, []string{"Egg.esp"}) {
		t.Errorf("a cycle of masters gives %v", report.Errors)
	}
}

func TestNamedPluginsBringTheirMastersAndFolders(t *testing.T) {
	dir := home(t, skyrim(files{"mod/Mod.esp": plugin(game.SkyrimSE, 0, "A.esp", "Absent.esm"), "mod/meshes/a.nif": nil,
		"Data/Meshes/b.nif": nil}))
	opts := datadir.Options{Plugins: []string{filepath.Join(dir, "data", "m.ESM"),
		filepath.Join(dir, "mod", "Mod.esp")}}
	if _, err := open(t, opts).Order(t.Context()); !errors.As(err, new(*esm.MasterError)) {
		t.Errorf("got %v, want a missing master", err)
	}
	opts.AllowMissingMasters = true
	install := open(t, opts)
	wantOrder(t, install, "M.esm Skyrim.esm A.esp Absent.esm Mod.esp")
	if !must(install.Order(t.Context()))(t).Plugin("Absent.esm").StandIn() || !install.FS().Has("meshes/a.nif") ||
		!install.FS().Has("meshes/b.nif") {
		t.Error("want a stand-in, and the meshes of both folders")
	}
	wantCodes(t, install.Warnings())
}

func TestInspect(t *testing.T) {
	withID := func(flags, id uint32) []byte {
		return esmtest.Plugin{Flags: flags}.Bytes(esmtest.Top("STAT", esmtest.Record("STAT", id)))
	}
	cut := withID(0, 0x800)
	install := open(t, datadir.Options{Data: home(t, files{
		"Big.esp": withID(0, 0x1000), "Cut.esp": cut[:len(cut)-5], "Fits.esp": withID(0, 0xFFF),
		"Over.esp": withID(0x200, 0x1000), "Text.esp": []byte("hello"),
	})})
	report := must(install.Inspect(t.Context()))(t)
	var got []string
	for _, p := range report.Plugins {
		got = append(got, fmt.Sprint(p.Name, " ", p.Slot, p.Flags, p.OutOfRange, p.CouldBeLight))
	}
	want := []string{"Big.esp 00 [] 0 false", "Cut.esp 01 [stand-in] 0 false", "Fits.esp 02 [] 0 true",
		"Over.esp FE000 [light] 1 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantCodes(t, report.Warnings, datadir.WarnLightRange)
	if all := fmt.Sprint(report.Errors, install.Errors()); strings.Count(all, "Cut.esp") != 1 ||
		strings.Count(all, "Text.esp") != 1 {
		t.Errorf("want each damaged plugin named once: %s", all)
	}
}

func TestInjectedRecordsAndLowIDs(t *testing.T) {
	with := func(version float32, id uint32, name string) []byte {
		return esmtest.Plugin{Version: version,
			Masters: []string{"M.esm"}}.Bytes(esmtest.Top("STAT", installtest.Named("STAT", id, name)))
	}
	order := orderOf(t, game.SkyrimSE, files{
		"M.esm": plugin(game.SkyrimSE, master), "A.esp": with(1.7, 0x900, "First"), "B.esp": with(1.7, 0x900, "Second"),
		"C.esp": with(1.7, 0x01000010, "BuiltIn"), "D.esp": with(1.71, 0x01000010, "Own"),
	})
	var got []string
	for _, label := range search(t, order, datadir.Query{Pattern: "STAT"}) {
		got = append(got, fmt.Sprint(label, " ", label.ID, " ", label.Plugin))
	}
	if want := []string{"Second 00000900 B.esp", "BuiltIn 00000010 C.esp", "Own 04000010 D.esp"}; !slices.Equal(got,
		want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkOpen(b *testing.B) {
	content, list := skyrim(nil), ""
	for i := range 1000 {
		name := fmt.Sprintf("Mod %d.esp", i)
		content["Data/"+name], list = plugin(game.SkyrimSE, 0x200, "Skyrim.esm", "Update.esm"), list+"*"+name+"\r\n"
	}
	content[sseList] = []byte(list)
	opts := datadir.Options{Data: filepath.Join(home(b, content), "Data")}
	for b.Loop() {
		must(0, must(datadir.Open(opts))(b).Close())(b)
	}
}
