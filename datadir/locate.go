package datadir

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
)

// Locate returns a game's Data folder: the one in its environment variable (see [game.Game.DataVariables]), or
// else the one in a Steam library. A variable that is set and names no folder is an error.
func Locate(g game.Game) (string, error) {
	dir, _, err := locate(g)
	return dir, err
}

func locate(g game.Game) (dir, how string, err error) {
	for _, variable := range g.DataVariables() {
		if dir := os.Getenv(variable); dir != "" {
			if err := isFolder(dir); err != nil {
				return "", "", optionErrorf("%s does not name a folder: %w", variable, err)
			}
			return dir, "from " + variable, nil
		}
	}
	libraries := steamLibraries()
	var found []*folder
	for _, release := range releases[g] {
		for _, app := range release.steam {
			for _, library := range libraries {
				data := app.gameFolder(library).descend(cmp.Or(release.dataPath, "Data"))
				if data != nil && len(data.files(isPluginName)) > 0 {
					found = append(found, data)
				}
			}
		}
	}
	if len(found) > 0 {
		// Moving a game to another library leaves its mods behind, but not its main master.
		best := max(slices.IndexFunc(found, func(data *folder) bool { return data.find(g.MainMaster()) != nil }), 0)
		return found[best].path(), "from the Steam library", nil
	}
	advice := "name its Data folder"
	if variables := g.DataVariables(); len(variables) > 0 {
		advice += " or set " + variables[0]
	}
	return "", "", optionErrorf("%s is in no Steam library (%d found); %s", g.Title(), len(libraries), advice)
}

func isFolder(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		err = fmt.Errorf("%s is a file", path)
	}
	return err
}

// dataFolder returns the Data folder at dir, which may also be the game folder above it.
func dataFolder(dir string) (string, error) {
	if err := isFolder(dir); err != nil {
		return "", optionErrorf("no Data folder: %w", err)
	}
	data := newFolder(dir, codepage.Default)
	if _, err := data.list(); err != nil {
		return "", err
	}
	if len(data.files(isPluginName)) == 0 {
		if inner := data.descend("Data"); inner != nil && len(inner.files(isPluginName)) > 0 {
			return inner.path(), nil
		}
	}
	return dir, nil
}

// places are the folders of an install. All but data may be nil.
type places struct {
	dir      string  // the Data folder, as an absolute path
	data     *folder // that, merged with the mods and the folders of plugins named by path
	game     *folder // above data
	local    *folder // the game's folder in AppData/Local
	settings *folder // the game's folder in Documents/My Games
}

// findPlaces finds the folders that go with a Data folder. The user's own are sought beyond the Steam library or
// Wine prefix around it only if it is known to be the game's, so that a folder of mods does not take the game's list.
func findPlaces(g game.Game, r *rules, dir string, data *folder, located bool) places {
	dir = pastLink(absolute(dir))
	p := places{dir: dir, data: data}
	p.game = newFolder(filepath.Dir(dir), data.disk.page)
	name := r.userFolder
	if i := slices.IndexFunc(r.stores, func(s store) bool { return p.game.find(s.marker) != nil }); i >= 0 {
		name += r.stores[i].suffix
	}
	looksInstalled := data.find(g.MainMaster()) != nil || enclosing(dir, "steamapps") != nil
	isGame := located || looksInstalled && strings.EqualFold(filepath.Base(dir), "Data")
	if name == "" || !isGame {
		return p
	}
	for _, profile := range profiles(r, dir, located) {
		p.local = cmp.Or(profile.descend("AppData/Local/"+name),
			profile.descend("Local Settings/Application Data/"+name))
		p.settings = myGames(profile, name)
		if p.local != nil || p.settings != nil {
			return p
		}
	}
	p.local = variableFolder("LOCALAPPDATA").descend(name)
	p.settings = cmp.Or(myGames(variableFolder("USERPROFILE"), name), myGames(variableFolder("OneDrive"), name))
	return p
}

// pastLink returns where a shortcut to a game's Data folder leads. A link that is itself the Data folder of a game,
// with the files on another disk, stays as it is.
func pastLink(dir string) string {
	isData := func(path string) bool { return strings.EqualFold(filepath.Base(path), "Data") }
	inSteam := func(path string) bool { return strings.Contains(strings.ToLower(path), "steamapps") }
	target, err := filepath.EvalSymlinks(dir)
	if err == nil && isData(target) && (!isData(dir) || inSteam(target) && !inSteam(dir)) {
		return target
	}
	return dir
}

func myGames(profile *folder, name string) *folder {
	return cmp.Or(profile.descend("Documents/My Games/"+name), profile.descend("My Documents/My Games/"+name))
}

func variableFolder(variable string) *folder {
	if dir := os.Getenv(variable); dir != "" {
		return newFolder(dir, codepage.Default)
	}
	return nil
}

// profiles returns the Windows user folders, in Proton and Wine prefixes, that may belong to the Data folder dir.
func profiles(r *rules, dir string, located bool) []*folder {
	var libraries, found []*folder
	if library := enclosing(dir, "steamapps"); library != nil {
		libraries = append(libraries, library)
	}
	if located || len(libraries) > 0 {
		// A Steam Deck keeps the prefix on its own disk when the game is on a card.
		libraries = append(libraries, steamLibraries()...)
	}
	for _, drive := range wineDrives(dir) {
		users := drive.descend("users")
		for _, name := range users.folders() {
			found = append(found, users.descend(name))
		}
	}
	var proton []*folder
	for _, library := range libraries {
		for _, app := range r.steam {
			proton = append(proton, app.profile(library))
		}
	}
	return append(proton, found...)
}

// enclosing returns the nearest folder with the given name above dir or above its real place, or nil.
func enclosing(dir, name string) *folder {
	resolved, _ := filepath.EvalSymlinks(dir)
	for _, path := range []string{dir, resolved} {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if strings.EqualFold(filepath.Base(path), name) {
				return newFolder(path, codepage.Default)
			}
		}
	}
	return nil
}
