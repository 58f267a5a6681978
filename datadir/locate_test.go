package datadir_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
)

const protonUser = "/steamapps/compatdata/489830/pfx/drive_c/users/steamuser/"

// moved returns the files below a folder.
func moved(dir string, content files) files {
	all := files{}
	for name, data := range content {
		all[dir+"/"+name] = data
	}
	return all
}

func TestSteamAndProton(t *testing.T) {
	for _, steam := range []string{".local/share/Steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam",
		"Library/Application Support/Steam"} {
		content := moved(steam+"/steamapps/common/Skyrim Special Edition", skyrim(nil))
		content[steam+protonUser+strings.ToLower(sseList)] = []byte("*B.esp")
		content[steam+protonUser+"Documents/My Games/Skyrim Special Edition/skyrim.INI"] = []byte(
			"[General]\nsLanguage=POLISH")
		home(t, content)
		install := open(t, datadir.Options{Game: game.SkyrimSE})
		wantOrder(t, install, "Skyrim.esm Update.esm B.esp")
		wantAssumed(t, install, "from the Steam library")
		wantAssumed(t, install, "the language is polish")
		wantOrder(t, open(t, datadir.Options{Data: filepath.Dir(install.Dir())}), "Skyrim.esm Update.esm B.esp")
	}
}

func TestSecondSteamLibrary(t *testing.T) {
	for _, form := range []string{
		"\"libraryfolders\"\n{\n\t\"1\"\n\t{\n\t\t\"label\"\t\"\"\n\t\t\"path\"\t\t%q\n\t}\n}",
		`"LibraryFolders" { "1" %q }`,
	} {
		content := moved("SD card/SteamApps/common/Renamed", skyrim(nil))
		content["SD card/SteamApps/appmanifest_489830.acf"] = []byte(`"AppState" { "installdir" "Renamed" }`)
		content[".steam/steam/steamapps/common/Skyrim Special Edition/Data/LeftBehind.esp"] = plugin(game.SkyrimSE, 0)
		content[".steam/steam"+protonUser+sseList] = []byte("*A.esp")
		dir := home(t, content)
		must(0, files{".steam/steam/steamapps/libraryfolders.vdf": fmt.Appendf(nil, form,
			filepath.Join(dir, "SD card"))}.Write(dir))(t)
		wantOrder(t, open(t, datadir.Options{Game: game.SkyrimSE}), "Skyrim.esm Update.esm A.esp")
	}
}

func TestWinePrefix(t *testing.T) {
	content := moved("wine/drive_c/Games/Skyrim", skyrim(nil))
	content["wine/drive_c/users/Public/x"] = nil
	const local = "wine/drive_c/users/me/Local Settings/Application Data/"
	content[local+"Skyrim Special Edition/Plugins.txt"] = []byte("*A.esp")
	wantOrder(t, open(t, datadir.Options{Data: filepath.Join(home(t, content), "wine/drive_c/Games/Skyrim/Data")}),
		"Skyrim.esm Update.esm A.esp")
}

func TestVariable(t *testing.T) {
	dir := home(t, skyrim(nil))
	if _, err := datadir.Locate(game.SkyrimSE); !errors.Is(err, datadir.ErrOptions) ||
		!strings.Contains(err.Error(), "BYROREDUX_SKYRIMSE_DATA") {
		t.Errorf("got %v, want advice to set the variable", err)
	}
	t.Setenv("BYROREDUX_SKYRIM_DATA", filepath.Join(dir, "Data"))
	if got := must(datadir.Locate(game.SkyrimSE))(t); got != filepath.Join(dir, "Data") {
		t.Errorf("got %s", got)
	}
	t.Setenv("BYROREDUX_SKYRIMSE_DATA", filepath.Join(dir, "nowhere"))
	if _, err := datadir.Locate(game.SkyrimSE); err == nil {
		t.Error("a variable that points nowhere is passed over")
	}
}

func TestGameIsToldFromTheFolder(t *testing.T) {
	for _, g := range game.All() {
		install := openData(t, files{"Data/" + strings.ToUpper(g.MainMaster()): plugin(g, master)})
		wantAssumed(t, install, g.Title())
		if install.Game() != g {
			t.Errorf("got %v, want %v", install.Game(), g)
		}
	}
	mods := openData(t,
		files{"Data/A.esp": plugin(game.Skyrim, 0, "Skyrim.esm"), "Data/B.esp": plugin(game.SkyrimSE, 0, "Skyrim.esm")})
	if mods.Game() != game.SkyrimSE {
		t.Errorf("plugins of both Skyrims give %v", mods.Game())
	}
	wantCodes(t, open(t, datadir.Options{Data: mods.Dir(), Game: game.Fallout4}).Warnings(), datadir.WarnOtherGame)
	bare := openData(t, files{"Data/meshes/a.nif": nil})
	if _, err := bare.Order(t.Context()); !errors.Is(err, datadir.ErrOptions) || !bare.FS().Has("meshes/a.nif") {
		t.Errorf("a folder without plugins has files and no order; got %v", err)
	}
}
