package datadir_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

func wantEqual(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %v\nwant %s", what, got, want)
	}
}

// suppliers returns the mod and the base name of each copy of a file, the winner first.
func suppliers(install *datadir.Install, name string) (found []string) {
	for _, source := range install.FS().Sources(name) {
		found = append(found, source.Mod+":"+filepath.Base(source.File))
	}
	return found
}

func TestModsLieOverTheInstall(t *testing.T) {
	sse := game.SkyrimSE
	dir := home(t, files{
		"Data/Skyrim.esm": plugin(sse, master), "Data/Z.esp": plugin(sse, 0), "Data/textures/a.dds": nil,
		"One/Y.esp": plugin(sse, 0, "Lib.esm"), "One/Lib.esm": plugin(sse, master), "One/meta.ini": nil,
		"One/Y.bsa": files{"textures/a.dds": nil, "textures/b.dds": nil}.Archive(sse), "One/c.txt.mohidden": nil,
		"Two/Data/A.esp": plugin(sse, 0), "Two/Data/Textures/A.dds": nil, "Two/Data/meta.ini": nil,
	})
	t.Chdir(dir)
	install := open(t, datadir.Options{Data: "Data", Mods: []string{"one/", "Two"}})
	wantOrder(t, install, "Skyrim.esm Lib.esm Z.esp Y.esp A.esp")
	wantEqual(t, "sources", suppliers(install, "textures/a.dds"), "[Two:A.dds :a.dds One:Y.bsa]")
	wantEqual(t, "plugin's mod", install.ModOfPlugin("y.ESP"), "One")
	wantCodes(t, append(install.Warnings(), install.FS().CaseClashes()...))
	var own []string
	for file := range install.ModFiles("One") {
		own = append(own, file.Path)
	}
	wantEqual(t, "files", own, "[Lib.esm Y.bsa Y.esp textures/a.dds textures/b.dds]")
	hidden := must(install.HiddenFiles(t.Context()))(t)
	if len(hidden) != 1 || hidden[0].Winner.Mod != "Two" || len(hidden[0].Hidden) != 1 {
		t.Errorf("hidden files: %v", hidden)
	}
	if !install.Hides(filepath.Join("One", "c.txt.mohidden")) || install.Hides(filepath.Join("One", "Y.esp")) {
		t.Error("want only the marked file hidden")
	}
	if alone := open(t, datadir.Options{Mods: []string{"One"}}); alone.HasGame() || !install.HasGame() {
		t.Error("want a game only where there is a Data folder")
	}
}

func TestModOrganizer(t *testing.T) {
	fnv := game.FalloutNV
	for name, gamePath := range map[string]string{
		"wine drive": `@ByteArray(C:\\Games\\V\xc3\xa9gas)`,
		"quoted":     `"C:/Games/V\xe9gas"`,
		"moved":      `@ByteArray(Q:\\Old\\drive_c\\Games\\V\xc3\xa9gas)`,
	} {
		t.Run(name, func(t *testing.T) {
			const base = "drive_c/Base/"
			dir := home(t, files{
				"drive_c/MO/ModOrganizer.ini": []byte("\ufeff[General]\r\ngameName=New Vegas\r\ngamePath=" + gamePath +
					"\r\nselected_profile=\"@ByteArray(A; B)\"\r\n[Settings]\r\nbase_directory=C:/Base\r\n" +
					"mod_directory=%BASE_DIR%/stock\r\nskip_file_suffixes=.off, .bak\r\n"),
				"drive_c/Games/Végas/Data/FalloutNV.esm": plugin(fnv, master),

				base + "profiles/A; B/modlist.txt":   []byte("\ufeff# x\r\n+top\n+S_separator\n-Off\r\n+Low\r\n+Gone"),
				base + "profiles/A; B/plugins.txt":   []byte("FalloutNV.esm\nT.esp\nL.esp"),
				base + "profiles/A; B/loadorder.txt": []byte("FalloutNV.esm\nL.esp\nIdle.esp\nT.esp"),
				base + "profiles/A; B/fallout.ini":   []byte("[Archive]\nsArchiveList=Extra.bsa"),

				base + "stock/Top/T.esp": plugin(fnv, 0), base + "stock/Low/L.esp": plugin(fnv, 0),
				base + "stock/Low/Idle.esp":  plugin(fnv, 0),
				base + "stock/Low/Extra.bsa": files{"s/x": nil}.Archive(fnv),
				base + "stock/Top/s/x":       nil, base + "stock/Low/s/x": nil, base + "stock/Off/s/x": nil,
				base + "overwrite/s/x": nil, base + "stock/Top/y.bak": nil, base + "stock/Top/d.mohidden/z": nil,
			})
			install := open(t, datadir.Options{ModOrganizer: filepath.Join(dir, "drive_c", "MO")})
			wantOrder(t, install, "FalloutNV.esm L.esp T.esp")
			wantEqual(t, "sources", suppliers(install, "s/x"), "[overwrite:x Top:x Low:x Low:Extra.bsa]")
			wantEqual(t, "hidden", install.FS().Has("y.bak") || install.FS().Has("d.mohidden/z"), "false")
			wantCodes(t, install.Warnings(), datadir.WarnModAbsent)
			byName := open(t, datadir.Options{ModOrganizer: filepath.Join(dir, "drive_c", "MO"), Mods: []string{"low"}})
			wantEqual(t, "by name", suppliers(byName, "s/x"), "[Low:x overwrite:x Top:x Low:Extra.bsa]")
		})
	}
}

func TestCorpusModOrganizer(t *testing.T) {
	for _, list := range corpus.Files(t, "samples/mo2", ".txt") {
		if filepath.Base(list) != "modlist.txt" {
			continue
		}
		profile := filepath.Dir(list)
		instance := filepath.Dir(filepath.Dir(profile))
		copied, want := files{"Data/x": nil}, []string{}
		for _, path := range []string{list, filepath.Join(instance, "ModOrganizer.ini")} {
			copied[filepath.ToSlash(path[len(instance)+1:])] = must(os.ReadFile(path))(t)
		}
		for line := range strings.Lines(string(must(os.ReadFile(list))(t))) {
			name, active := strings.CutPrefix(strings.TrimSpace(line), "+")
			if active && !strings.HasSuffix(name, "_separator") {
				copied["mods/"+name+"/x"] = nil
				want = append(want, name+":x")
			}
		}
		dir := home(t, copied)
		opts := datadir.Options{ModOrganizer: dir, Profile: filepath.Base(profile), Data: filepath.Join(dir, "Data")}
		install := open(t, opts)
		if got := suppliers(install, "x"); !slices.Equal(got, append(want, ":x")) || install.Game() == game.Unknown {
			t.Errorf("%s for %s: got %q, want %q", list, install.Game(), got, want)
		}
	}
}

func thing(id uint32, name string) esmtest.Node {
	return esmtest.Top("MISC", installtest.Named("MISC", id, "Thing", esmtest.Text("FULL", name)))
}

func TestEachPluginHasItsEncoding(t *testing.T) {
	marked := esmtest.Plugin{Fields: []esmtest.Field{esmtest.Text("SNAM", "by me <CP:0932>")}}
	install := open(t, datadir.Options{
		PluginCodePages: map[string]codepage.CodePage{"c.ESP": codepage.Windows1253, "X.esp": codepage.UTF8},
		Data: home(t, files{
			"A.esp": marked.Bytes(thing(0x800, "\x83\x5c")), "A.cpoverride": []byte("1250"),
			"B.esp": esmtest.Plugin{}.Bytes(thing(0x800, "\xe4")), "b.CPOVERRIDE": []byte("\ufeff1251\r\n"),
			"C.esp": marked.Bytes(thing(0x800, "\xe4")), "D.esp": esmtest.Plugin{}.Bytes(thing(0x800, "\xe4")),
		}),
	})
	var names []string
	for _, label := range search(t, must(install.Order(t.Context()))(t), datadir.Query{Pattern: "Thing"}) {
		names = append(names, label.Name)
	}
	wantEqual(t, "names", names, "[ソ д δ ä]")
	wantCodes(t, install.Warnings(), datadir.WarnEncodingUnused)
}

func TestBrokenPluginsLeaveTheRest(t *testing.T) {
	cut := esmtest.Plugin{Flags: 0x200}.Bytes(thing(0x800, "Cut"))
	install := open(t, datadir.Options{Data: home(t, files{
		"A.esp": cut[:len(cut)-3], "B.esm": cut[:10],
		"C.esp": esmtest.Plugin{Masters: []string{"B.esm", "A.esp"}}.Bytes(thing(0x02000800, "Whole")),
	})})
	found := search(t, must(install.Order(t.Context()))(t), datadir.Query{Pattern: "*"})
	if len(found) != 1 || found[0].Name != "Whole" || found[0].ID != esm.FormID(0x01000800) {
		t.Errorf("found %v", found)
	}
	wantEqual(t, "errors", len(install.Errors()), "2")
}

func TestSameBytesAreTheSameName(t *testing.T) {
	install := openData(t, files{"Data/meshes/Tür.nif": nil})
	for _, name := range []string{"tür.nif", "TÃ¼r.nif", "T\xfcr.nif"} {
		if _, found := install.FS().Mesh(name); !found {
			t.Errorf("%q is not found", name)
		}
	}
}

func TestLooseFilesFollowTheIni(t *testing.T) {
	fo4 := game.Fallout4
	for ini, want := range map[string]string{
		"":                        "packed loose",
		"sResourceDataDirsFinal=": "packed loose",
		"bInvalidateOlderFiles=1": "packed loose",
		"bInvalidateOlderFiles=1\nsResourceDataDirsFinal=":          "loose loose",
		"bInvalidateOlderFiles=1 # on\nsResourceDataDirsFinal=":     "loose loose",
		"bInvalidateOlderFiles=1\nsResourceDataDirsFinal=MESHES\\ ": "loose packed",
	} {
		packed, loose := []byte("packed"), []byte("loose")
		fsys := openData(t, files{
			"Data/Fallout4.esm": plugin(fo4, master), "Data/meshes/a": loose, "Data/strings/a": loose,
			"Data/Fallout4 - Misc.ba2": files{"meshes/a": packed, "strings/a": packed}.Archive(fo4),

			"Documents/My Games/Fallout4/Fallout4Custom.ini": []byte("[Archive]\n" + ini),
		}).FS()
		got := fmt.Sprintf("%s %s", must(fsys.ReadFile("meshes/a"))(t), must(fsys.ReadFile("strings/a"))(t))
		wantEqual(t, ini, got, want)
	}
}

func TestStarfieldLanguageAndArchives(t *testing.T) {
	sf, data := game.Starfield, "steamapps/common/Starfield/Data/"
	content := files{
		"steamapps/appmanifest_1716740.acf": []byte(`"AppState" { "UserConfig" { "language" "german" } }`),
		data + "Starfield.esm":              plugin(sf, master), data + "ShatteredSpace.esm": plugin(sf, master),
	}
	for _, suffix := range []string{"Main02", "Main01", "Voices_de", "Voices_en"} {
		content[data+"ShatteredSpace - "+suffix+".ba2"] = files{"a/b": nil}.Archive(sf)
	}
	install := open(t, datadir.Options{Data: filepath.Join(home(t, content), data)})
	wantAssumed(t, install, "german, from appmanifest")
	got := strings.ReplaceAll(fmt.Sprint(suppliers(install, "a/b")), ":ShatteredSpace - ", "")
	wantEqual(t, "archives", got, "[Voices_de.ba2 Main02.ba2 Main01.ba2]")
}

func TestMoreArchivesThanOpenFiles(t *testing.T) {
	const count = 150
	content := files{}
	for i := range count {
		name := fmt.Sprintf("%03d", i)
		content["Data/"+name+".esl"] = plugin(game.SkyrimSE, 0)
		inside := files{"all/f": []byte(name), "own/" + name + "/é": []byte(name)}
		content["Data/"+name+".bsa"] = inside.Archive(game.SkyrimSE)
	}
	fsys := openData(t, content).FS()
	wantEqual(t, "winner", string(must(fsys.ReadFile("ALL/F"))(t)), "149")
	wantEqual(t, "copies and folders", []int{len(fsys.Sources("all/f")), len(must(fsys.ReadDir("own"))(t))},
		"[150 150]")
	for i := range count {
		name := fmt.Sprintf("%03d", i)
		wantEqual(t, "content", string(must(fsys.ReadFile("own/"+name+"/é"))(t)), name)
	}
}
