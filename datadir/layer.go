package datadir

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/internal/walk"
)

// layer is one of the folders whose files the game sees as its Data folder: that folder itself, or a mod.
type layer struct {
	dir   string
	mod   string // the mod's name, if it is one
	where string // what else it is, in words for a reason
	// hidden, if set, tells the files and folders that the game does not see. top is set for those directly in dir.
	hidden func(name string, top bool) bool
}

func (l *layer) hides(name string, top bool) bool { return l.hidden != nil && l.hidden(name, top) }

// files yields every file of the layer that the game sees. A folder that links lead to twice is listed once.
func (l *layer) files() iter.Seq[walk.Entry] {
	skip := func(name string) bool { return l.hides(path.Base(name), !strings.Contains(name, "/")) }
	return func(yield func(walk.Entry) bool) {
		for file := range walk.Files(walk.Disk(l.dir), skip) {
			if file.Err == nil && file.Info.Mode().IsRegular() && !yield(file) {
				return
			}
		}
	}
}

// hiding is what Mod Organizer keeps from the game. The names are in lower case.
type hiding struct{ suffixes, folders []string }

var defaultHiding = hiding{suffixes: []string{".mohidden"}, folders: []string{".git"}}

func (h hiding) hides(name string, top bool) bool {
	name = text.Fold(name)
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return top && name == "meta.ini" || slices.Contains(h.folders, name) || slices.ContainsFunc(h.suffixes, hasSuffix)
}

// CaseClashes walks all loose files and returns a warning for each pair of names that differ only by case.
// Two mods that spell a name differently are no clash.
func (f *FS) CaseClashes() []diag.Warning {
	var rep report
	for _, top := range f.loose.parts {
		dir := walk.Disk(top.path)
		last := map[string]string{} // the latest spelling of each path; that of a folder ends in a slash
		seen := map[string]bool{}
		for file := range top.layer.files() {
			name, ending, message := file.Name, "", filesClash
			for name != "." && !seen[name] {
				key := f.loose.disk.key(name) + ending
				if other, ok := last[key]; ok {
					rep.warnf(WarnCaseClash, message, dir.Path(other), dir.Path(name))
				}
				last[key], seen[name] = name, true
				name, ending, message = path.Dir(name), "/", foldersClash
			}
		}
	}
	return rep.list()
}
