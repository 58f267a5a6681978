package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/pex"
)

// link is a file that a name stands for.
type link struct {
	path string // below the Data folder
	role role
}

// role says what a file is to the record or file that needs it.
type role uint8

const (
	namedFile role = iota
	scriptFile
	parentScript
	faceFile
	ownFaceFile // of an actor that the mod adds, so the game cannot have it
)

// finder turns the names in records and files into the paths at which a game looks.
type finder struct {
	files *datadir.FS
	order *esm.LoadOrder // nil if there is none
	game  game.Game
	// thorough adds sounds, scripts and voices, and the files that the game takes if they are there.
	thorough bool

	races  map[esm.FormID]*esm.Race // those met so far; nil for one that is missing
	voices map[string]voiceIndex    // by folded plugin name
}

func newFinder(install *datadir.Install, order *esm.LoadOrder) *finder {
	return &finder{
		files: install.FS(), order: order, game: install.Game(),
		races: map[esm.FormID]*esm.Race{}, voices: map[string]voiceIndex{},
	}
}

// resolve returns the links for names of one kind, whether the files exist or not.
func (f *finder) resolve(kind field.Asset, names ...string) []link {
	var named []link
	for _, name := range names {
		if strings.TrimSpace(name) != "" && !strings.Contains(name, "*") {
			named = append(named, f.resolveOne(kind, name)...)
		}
	}
	return named
}

func (f *finder) resolveOne(kind field.Asset, name string) []link {
	switch {
	case kind == field.Texture, text.Extension(name) == ".dds": // a few types of record give one as their model
		return byRule(f.files.Texture, name)
	case kind == field.Mesh, kind == field.Tree:
		return byRule(f.files.TreeModel, name)
	case kind == field.Material:
		return byRule(f.files.Material, name)
	case kind == field.Geometry:
		return []link{{path: geometryPath(name)}}
	case !f.thorough:
		return nil
	case kind == field.Script:
		return []link{{path: slashed(pex.Path(name)), role: scriptFile}}
	case kind == field.Sound, kind == field.Music:
		return f.sound(below(string(kind), name))
	}
	return byRule(f.files.Resolve, name)
}

// byRule resolves a name by one of the methods of [datadir.FS]. Editors leave stray bytes in unused slots, so a name
// needs an extension.
func byRule(rule func(name string) (path string, found bool), name string) []link {
	if !strings.Contains(name, ".") {
		return nil
	}
	found, _ := rule(name)
	if text.Extension(found) == "" {
		return nil
	}
	return []link{{path: found}}
}

// ifPresent leaves out the links whose files are not there, for the game can do without them.
func (f *finder) ifPresent(named []link) []link {
	return slices.DeleteFunc(named, func(l link) bool { return !f.files.Has(l.path) })
}

// pathInText matches what may be a path among other words, as in a book's markup, a script's source or settings.
var pathInText = regexp.MustCompile(`[^"<>=|:,;~\r\n]+\.[0-9A-Za-z]{3,4}\b`)

// mentioned returns the files that any text happens to name, if they exist.
func (f *finder) mentioned(value string) (named []link) {
	const longestPath = 260
	if !strings.Contains(value, ".") {
		return nil
	}
	for _, name := range pathInText.FindAllString(value, -1) {
		name = slashed(strings.TrimLeft(name, "'[ \t"))
		switch {
		case len(name) > longestPath:
		case isSound(name):
			named = append(named, f.resolve(field.Sound, name)...)
		default:
			named = append(named, byRule(f.files.Resolve, name)...)
		}
	}
	return f.ifPresent(named)
}

// slashed returns a name as a path with forward slashes.
func slashed(name string) string {
	return path.Clean("/" + strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))[1:]
}

// below returns the path of a name that counts from a top folder, from the Data folder, or from above that.
func below(top, name string) string {
	name = slashed(name)
	folded := "/" + text.Fold(name)
	data := strings.LastIndex(folded, "/data/"+top+"/")
	switch {
	case data >= 0:
		return name[data+len("data/"):]
	case strings.HasPrefix(folded, "/data/"):
		return name[len("data/"):]
	case strings.HasPrefix(folded, "/"+top+"/"):
		return name
	}
	return top + "/" + name
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func geometryPath(name string) string {
	if text.Extension(name) != ".mesh" {
		name = strings.TrimSpace(name) + ".mesh"
	}
	return below("geometries", name)
}

func isSound(name string) bool {
	return slices.Contains([]string{".wav", ".xwm", ".fuz", ".ogg", ".mp3", ".wem"}, text.Extension(name))
}

// encodings returns a sound's path, and the paths of the other encodings that the game takes in its place.
func (f *finder) encodings(sound string) []link {
	extensions := []string{".wav", ".xwm", ".fuz"}
	if f.game != game.Unknown && f.game < game.Skyrim {
		extensions = []string{".wav", ".ogg", ".mp3"}
	}
	named := []link{{path: sound}}
	for _, extension := range extensions {
		named = append(named, link{path: stem(sound) + extension})
	}
	return named
}

// sound returns the files that serve for a sound. The path may be a folder, from which the game picks a file.
func (f *finder) sound(name string) []link {
	var found []link
	if text.Extension(name) != "" {
		found = f.ifPresent(f.encodings(name))
	}
	entries, _ := f.files.ReadDir(name) // what is no folder has no entries
	for _, entry := range entries {
		if !entry.IsDir() {
			found = append(found, link{path: name + "/" + entry.Name()})
		}
	}
	if len(found) == 0 {
		return []link{{path: name}}
	}
	return found
}
