package datadir

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

// Mod is a folder that is laid over the Data folder.
type Mod struct {
	// Name is unique in its install. Mod Organizer's overwrite folder is the mod "overwrite".
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Named is set for a mod from [Options.Mods], and not for the others of a Mod Organizer profile.
	Named bool `json:"named"`
}

// Mods returns the install's mods, lowest priority first.
func (in *Install) Mods() []Mod { return append([]Mod{}, in.mods...) }

// HasGame reports whether there is a Data folder below the mods. Without one, nothing is known of the game's own
// files and records.
func (in *Install) HasGame() bool { return in.hasGame }

// ModOfPlugin returns the name of the mod that supplies an active plugin, or "". For any other file, see
// [FS.Sources].
func (in *Install) ModOfPlugin(name string) string {
	if plugin := in.planner.known[in.planner.key(unghost(name))]; plugin != nil {
		return plugin.mod
	}
	return ""
}

// ModFile is a file that a mod supplies.
type ModFile struct {
	Path    string `json:"path"`              // below the Data folder, with forward slashes
	File    string `json:"file"`              // on disk: the loose file, or the archive
	Archive bool   `json:"archive,omitempty"` // File is an archive
}

// ModFiles yields the files of the mod with a name, whether they win or not: first the loose ones, with its plugins
// and archives among them, and then the entries of those of its archives that are loaded.
func (in *Install) ModFiles(mod string) iter.Seq[ModFile] {
	return func(yield func(ModFile) bool) {
		for _, top := range in.fsys.loose.parts {
			if mod != "" && top.layer.mod == mod && !in.fsys.yieldLoose(top.layer, yield) {
				return
			}
		}
		for _, m := range slices.Backward(in.fsys.mounts) {
			if mod != "" && m.Mod == mod && !m.yieldEntries(yield) {
				return
			}
		}
	}
}

func (f *FS) yieldLoose(l *layer, yield func(ModFile) bool) bool {
	for file := range l.files() {
		if !yield(ModFile{Path: f.loose.disk.text(file.Name), File: filepath.Join(l.dir, file.Name)}) {
			return false
		}
	}
	return true
}

func (m *mount) yieldEntries(yield func(ModFile) bool) bool {
	archive, err := m.open()
	if err != nil {
		return true // it is in FS.Errors
	}
	for entry := range archive.Entries() {
		usable := entry.HasName() && entry.CheckName() == nil
		if usable && !yield(ModFile{Path: entry.Path(), File: m.Path, Archive: true}) {
			return false
		}
	}
	return true
}

// Hides reports whether a file or folder on disk lies in one of the install's folders and is kept from the game,
// as one that Mod Organizer has marked as hidden is.
func (in *Install) Hides(path string) bool {
	var names []string // from the file upwards
	for dir := filepath.Clean(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		names = append(names, filepath.Base(dir))
		l := in.layers[filepath.Dir(dir)]
		if l == nil {
			continue
		}
		below := func(name string) bool { return l.hides(name, false) }
		return l.hides(filepath.Base(dir), true) || slices.ContainsFunc(names, below)
	}
	return false
}

// withNamedMods appends the folders that the caller named. One that is in the list already moves to its end.
// installed is Mod Organizer's folder of mods, or nil.
func withNamedMods(mods []Mod, dirs []string, installed *folder, rep *report) ([]Mod, error) {
	for _, given := range dirs {
		dir, err := modFolder(given, mods, installed)
		if err != nil {
			return nil, err
		}
		if inner := innerData(dir); inner != "" {
			rep.assumef("the mod's files are those in %s", inner)
			dir = inner
		}
		real := realPath(dir)
		isThis := func(m Mod) bool {
			return filepath.Base(m.Dir) == filepath.Base(real) && casepath.Same(m.Dir, dir) || m.Dir == dir
		}
		at := slices.IndexFunc(mods, isThis)
		if at >= 0 && at < len(mods)-1 && !mods[at].Named {
			rep.assumef("the mod %s is moved above the profile's other mods", mods[at].Name)
		}
		mods = slices.DeleteFunc(mods, isThis)
		mods = append(mods, Mod{Name: modName(dir, mods), Dir: dir, Named: true})
	}
	return mods, nil
}

// modFolder returns the folder of a mod that is given by its path, or by its name in Mod Organizer.
func modFolder(given string, active []Mod, installed *folder) (string, error) {
	dir := filepath.Clean(casepath.Find(given))
	at := slices.IndexFunc(active, func(m Mod) bool { return text.Fold(m.Name) == text.Fold(given) })
	inactive := installed.child(given)
	switch {
	case given != "" && isFolder(dir) == nil:
		return dir, nil
	case at >= 0:
		return active[at].Dir, nil
	case inactive != nil && inactive.sub != nil:
		return inactive.sub.path(), nil
	case onDisk(given) != "" && (isPluginName(given) || isArchiveName(given)):
		return "", optionErrorf("the mod %q is not a folder; name the one that holds it, %s", given, filepath.Dir(dir))
	case onDisk(given) != "":
		return "", optionErrorf("the mod %q is not a folder; if it is a download, unpack it first", given)
	case installed != nil:
		return "", optionErrorf("the mod %q is not a folder, and not one of those in %s%s", given, installed.path(),
			text.Suggest(given, slices.Values(installed.folders())))
	}
	return "", optionErrorf("the mod %q is not a folder", given)
}

// innerData returns the Data folder inside a mod that was packed to be laid over the game's folder, or "".
func innerData(dir string) string {
	top := newFolder(dir, codepage.Default)
	inner := top.descend("Data")
	isContent := func(name string) bool { return isPluginName(name) || isArchiveName(name) }
	isAssets := func(name string) bool {
		return slices.Contains([]string{"meshes", "textures", "materials", "scripts", "sound"}, text.Fold(name))
	}
	if inner == nil || len(top.files(isContent)) > 0 || slices.ContainsFunc(top.folders(), isAssets) {
		return ""
	}
	return inner.path()
}

// modName returns the name of a mod's folder or, where another mod has that name, its path.
func modName(dir string, others []Mod) string {
	path := absolute(dir)
	if strings.EqualFold(filepath.Base(path), "Data") {
		path = filepath.Dir(path)
	}
	name := new(disk).text(filepath.Base(path))
	if slices.ContainsFunc(others, func(m Mod) bool { return m.Name == name }) {
		return new(disk).text(absolute(dir))
	}
	return name
}

func realPath(path string) string {
	if real, err := filepath.EvalSymlinks(absolute(path)); err == nil {
		return real
	}
	return path
}

// withModPlugins adds the plugins of the named mods that are not active yet, mod by mod. Each goes last, but a
// master goes before the plugins that are none, and any plugin before one that needs it.
func (p *planner) withModPlugins(active []*pluginFile, mods []Mod) []*pluginFile {
	var added []*pluginFile
	for _, mod := range mods {
		if !mod.Named {
			continue
		}
		own := p.activate("in the mod "+mod.Name, pluginNames(newFolder(mod.Dir, p.data.disk.page))...)
		sortByTier(own)
		added = append(added, own...)
	}
	if added == nil {
		return active
	}
	added = p.afterMasters(added, func(_, master *pluginFile) bool { return slices.Contains(added, master) })
	for _, plugin := range added {
		if !slices.Contains(active, plugin) {
			active = slices.Insert(active, p.placeFor(plugin, active), plugin)
		}
	}
	return p.withNamed(active, added)
}

func (p *planner) placeFor(plugin *pluginFile, active []*pluginFile) int {
	afterMasters := 0
	for _, master := range p.mastersOf(plugin) {
		afterMasters = max(afterMasters, slices.Index(active, master)+1)
	}
	isPlugin := func(master string) bool { return strings.EqualFold(master, plugin.Name) }
	for i := afterMasters; i < len(active); i++ {
		outranked := active[i].tier() > plugin.tier() && !p.rules.keepsOrder
		if outranked || slices.ContainsFunc(active[i].Masters, isPlugin) {
			return i
		}
	}
	return len(active)
}
