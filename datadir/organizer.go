package datadir

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

const (
	organizerIni = "ModOrganizer.ini"
	modList      = "modlist.txt"
)

// organizer is an instance of Mod Organizer 2, with one of its profiles.
type organizer struct {
	dir     string // that holds ModOrganizer.ini
	ini     settings
	page    codepage.CodePage
	profile *folder
}

// organizerGames holds Mod Organizer's names for the games, in lower case.
var organizerGames = map[string]game.Game{
	"oblivion": game.Oblivion, "oblivion remastered": game.Oblivion, "nehrim": game.Oblivion,
	"fallout 3": game.Fallout3, "new vegas": game.FalloutNV, "ttw": game.FalloutNV,
	"skyrim": game.Skyrim, "skyrim special edition": game.SkyrimSE, "skyrim vr": game.SkyrimSE,
	"fallout 4": game.Fallout4, "fallout 4 vr": game.Fallout4, "fallout 4 london": game.Fallout4,
	"fallout 76": game.Fallout76, "starfield": game.Starfield,
}

// openOrganizer reads an instance's settings and finds a profile, by default the selected one. The folder that
// holds the mods and profiles of an instance that is not portable has no settings, and is accepted too.
func openOrganizer(given, profile string, page codepage.CodePage, rep *report) (*organizer, error) {
	dir := casepath.Find(given)
	if strings.EqualFold(filepath.Base(dir), organizerIni) {
		dir = filepath.Dir(dir)
	}
	if err := isFolder(dir); err != nil {
		return nil, optionErrorf("no Mod Organizer instance: %w", err)
	}
	o := &organizer{dir: dir, ini: settings{}, page: page}
	top := newFolder(dir, page)
	if path := top.locate(organizerIni); path != "" {
		content, err := readText(path)
		if err != nil {
			return nil, err
		}
		o.ini.merge(organizerIni, content)
	} else if top.locate(modList) != "" && top.descend("profiles") == nil {
		return nil, optionErrorf("%s is a profile; give --mo2 the folder that holds %s, and --profile %q",
			dir, organizerIni, filepath.Base(absolute(dir)))
	} else if top.descend("profiles") == nil {
		return nil,
			optionErrorf("%s is no Mod Organizer instance: it has neither %s nor a profiles folder", dir, organizerIni)
	}
	return o, o.chooseProfile(cmp.Or(trim(profile), o.get("General", "selected_profile")), rep)
}

func (o *organizer) chooseProfile(name string, rep *report) error {
	profiles, where := o.folder("profiles_directory", "profiles")
	if profiles == nil {
		return optionErrorf("Mod Organizer's profiles should be in %s, which is not found", where)
	}
	names := profiles.folders()
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	name = cmp.Or(name, "Default")
	if e := profiles.child(name); e != nil {
		o.profile = e.sub
	}
	if o.profile == nil {
		return optionErrorf("%s has no profile %q%s (its profiles are: %s)",
			profiles.path(), name, text.Suggest(name, slices.Values(names)), strings.Join(names, ", "))
	}
	rep.assumef("the Mod Organizer profile is %s", o.profile.path())
	return nil
}

func (o *organizer) get(section, key string) string {
	v, _ := o.ini.get(section, key)
	return qtValue(v.raw)
}

var qtEscape = regexp.MustCompile(`(?:\\x[[:xdigit:]]{1,4})+|\\[\\"';,]`)

// qtValue decodes a value as the Qt library writes it in an ini file: perhaps quoted, perhaps in @ByteArray(...),
// and with escapes. Those stand for the bytes of UTF-8 in a byte array, and otherwise for UTF-16 code units.
func qtValue(raw string) string {
	value, quoted := strings.CutPrefix(raw, `"`)
	if end := strings.LastIndexByte(value, '"'); quoted && end >= 0 {
		value = value[:end]
	} else {
		value, _, _ = strings.Cut(value, ";")
	}
	value, isBytes := strings.CutPrefix(trim(value), "@ByteArray(")
	if isBytes {
		value = strings.TrimSuffix(value, ")")
	}
	return qtEscape.ReplaceAllStringFunc(value, func(escape string) string {
		if escape[1] != 'x' {
			return escape[1:]
		}
		var bytes []byte
		var units []uint16
		for _, digits := range strings.Split(escape, `\x`)[1:] {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern admits nothing else
			bytes, units = append(bytes, byte(unit)), append(units, uint16(unit))
		}
		if isBytes {
			return string(bytes)
		}
		return string(utf16.Decode(units))
	})
}

// folder returns one of the instance's folders, or nil, and the path that the settings give for it.
func (o *organizer) folder(key, usualName string) (*folder, string) {
	base := cmp.Or(o.get("Settings", "base_directory"), absolute(o.dir))
	written := cmp.Or(o.get("Settings", key), "%BASE_DIR%/"+usualName)
	if rest, ok := strings.CutPrefix(written, "%BASE_DIR%/"); ok && base == absolute(o.dir) {
		written = rest
	}
	written = strings.ReplaceAll(written, "%BASE_DIR%", base)
	// An instance that was copied from another machine keeps paths that lead nowhere here.
	path := cmp.Or(hostFolder(written, o.dir), hostFolder(usualName, o.dir))
	if path == "" {
		return nil, written
	}
	return newFolder(path, o.page), written
}

func (o *organizer) game() game.Game {
	words := strings.Fields(strings.ToLower(o.get("General", "gameName")))
	return organizerGames[strings.Join(words, " ")]
}

func (o *organizer) noteUnknownGame(rep *report) {
	if name := o.get("General", "gameName"); name != "" && o.game() == game.Unknown {
		rep.assumef("%s names the game %.80q, which is not known, so the plugins must tell the game", organizerIni, name)
	}
}

// dataFolder returns the Data folder of the instance's game.
func (o *organizer) dataFolder() (string, error) {
	written := o.get("General", "gamePath")
	if written == "" {
		return "", optionErrorf("%s does not say where the game is; name its Data folder with --data", o.dir)
	}
	dir := hostFolder(written, o.dir)
	if dir == "" {
		return "", optionErrorf("%s puts the game in %s, which is not found; name its Data folder with --data",
			organizerIni, written)
	}
	for _, release := range slices.Concat(releases[o.game()], []rules{{}}) {
		if data := newFolder(dir, o.page).descend(cmp.Or(release.dataPath, "Data")); data != nil {
			return data.path(), nil
		}
	}
	return "", optionErrorf("%s has no Data folder; name one with --data", dir)
}

// mods returns the profile's active mods, lowest priority first, and then the overwrite folder.
func (o *organizer) mods(installed *folder, rep *report) ([]Mod, error) {
	path := o.profile.locate(modList)
	if path == "" {
		return nil, optionErrorf("the profile %s has no modlist.txt", o.profile.path())
	}
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	names := &disk{page: o.page}
	var mods []Mod
	for _, line := range slices.Backward(parseModList(content, names)) {
		e := installed.child(line.name)
		if e == nil || e.sub == nil {
			rep.warnf(WarnModAbsent, "%s: line %d names the mod %.200q, which is not installed%s", path, line.line,
				line.name, rep.suggest(WarnModAbsent, line.name, installed.folders))
			continue
		}
		mods = append(mods, Mod{Name: modName(e.sub.path(), nil), Dir: e.sub.path()})
	}
	if len(mods) == 0 {
		rep.assumef("%s has no active mod that is installed", path)
	}
	if overwrite, _ := o.folder("overwrite_directory", "overwrite"); overwrite != nil {
		mods = append(mods, Mod{Name: "overwrite", Dir: overwrite.path()})
	}
	return mods, nil
}

// parseModList returns the active mods of a modlist.txt in its order, which is highest priority first. A line begins
// with + for an active mod, - for an inactive one, and * for content in the game's own folder. As in Mod Organizer,
// a bare name is active, and the first mention of a name counts.
func parseModList(content string, names *disk) []listed {
	var active []listed
	seen := map[string]bool{"overwrite": true}
	for number, line := range lines(content) {
		line = unquote(line)
		sign, name := "+", line
		if line != "" && strings.Contains("+-*#", line[:1]) {
			sign, name = line[:1], unquote(line[1:])
		}
		key := names.key(name)
		if sign == "#" || name == "" || seen[key] || strings.HasSuffix(key, "_separator") {
			continue
		}
		seen[key] = true
		if sign == "+" {
			active = append(active, listed{name: names.text(name), line: number})
		}
	}
	return active
}

// hiding returns what the instance keeps from the game. Without an instance it is Mod Organizer's default.
func (o *organizer) hiding() hiding {
	if o == nil {
		return defaultHiding
	}
	list := func(key string, usual []string) []string {
		if _, set := o.ini.get("Settings", key); !set {
			return usual
		}
		return setting{value: text.Fold(o.get("Settings", key))}.names()
	}
	return hiding{
		suffixes: slices.Concat(defaultHiding.suffixes, list("skip_file_suffixes", nil)),
		folders:  list("skip_directories", defaultHiding.folders),
	}
}

// iniFolder returns the profile, unless it is set to use the user's own ini files.
func (o *organizer) iniFolder() *folder {
	own := settings{}
	content, _ := readText(o.profile.locate("settings.ini")) // a profile need not have settings
	own.merge("settings.ini", content)
	if local, _ := own.get("General", "LocalSettings"); strings.EqualFold(local.value, "false") {
		return nil
	}
	return o.profile
}
