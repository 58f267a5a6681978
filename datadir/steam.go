package datadir

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
)

// steamHomes are Steam's own folders below the user's home: native, Debian's, Flatpak, Snap and macOS.
var steamHomes = []string{
	".steam/steam", ".steam/root", ".local/share/Steam", ".steam/debian-installation",
	".var/app/com.valvesoftware.Steam/.local/share/Steam", ".var/app/com.valvesoftware.Steam/data/Steam",
	"snap/steam/common/.local/share/Steam", "Library/Application Support/Steam",
}

// steamRoots returns the places where Steam may be installed.
func steamRoots() []string {
	var roots []string
	if home, err := os.UserHomeDir(); err == nil {
		for _, path := range steamHomes {
			roots = append(roots, filepath.Join(home, filepath.FromSlash(path)))
		}
	}
	for _, variable := range []string{"XDG_DATA_HOME", "ProgramFiles(x86)", "ProgramFiles"} {
		if dir := os.Getenv(variable); dir != "" {
			roots = append(roots, filepath.Join(dir, "Steam"))
		}
	}
	return roots
}

// steamLibraries returns the steamapps folder of every Steam library.
func steamLibraries() []*folder {
	var libraries []*folder
	var seen []string
	add := func(path string) {
		path, err := filepath.EvalSymlinks(path)
		if err != nil || slices.Contains(seen, path) {
			return
		}
		seen = append(seen, path)
		if apps := newFolder(path, codepage.Default).descend("steamapps"); apps != nil {
			libraries = append(libraries, apps)
		}
	}
	for _, root := range steamRoots() {
		add(root)
		steam := newFolder(root, codepage.Default)
		for _, list := range []string{"steamapps/libraryfolders.vdf", "config/libraryfolders.vdf"} {
			for _, pair := range readPairs(steam.locate(list)) {
				// Before 2021 a library's path stood directly under its number.
				if pair.key == "path" || strings.Trim(pair.key, "0123456789") == "" && filepath.IsAbs(pair.value) {
					add(pair.value)
				}
			}
		}
	}
	return libraries
}

// manifest returns the name of the file in which a library describes the app.
func (app steamApp) manifest() string { return "appmanifest_" + app.id + ".acf" }

// gameFolder returns where a library keeps the app, or nil.
func (app steamApp) gameFolder(library *folder) *folder {
	name := app.folder
	for _, pair := range readPairs(library.locate(app.manifest())) {
		if pair.key == "installdir" {
			name = pair.value
		}
	}
	return library.descend("common/" + name)
}

// profile returns the Windows user's folder in the app's Proton prefix, or nil.
func (app steamApp) profile(library *folder) *folder {
	return library.descend("compatdata/" + app.id + "/pfx/drive_c/users/steamuser")
}

type pair struct{ key, value string }

// readPairs reads one of Steam's files. A file that cannot be read names nothing.
func readPairs(path string) []pair {
	content, _ := readText(path)
	return parsePairs(content)
}

// parsePairs returns the quoted keys, in lower case, that have a quoted value. Nesting does not matter to us.
func parsePairs(content string) []pair {
	pattern := regexp.MustCompile(`"((?:[^"\\\n]|\\.)*)"[ \t]*(?:"((?:[^"\\\n]|\\.)*)")?`)
	unescape := strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	var pairs []pair
	for _, match := range pattern.FindAllStringSubmatch(content, -1) {
		if match[2] != "" {
			pairs = append(pairs, pair{strings.ToLower(match[1]), unescape.Replace(match[2])})
		}
	}
	return pairs
}
