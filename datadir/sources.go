package datadir

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// Source is one copy of a file.
type Source struct {
	File    string `json:"file"` // on disk: the loose file, or the archive
	Archive bool   `json:"archive"`
	Size    int64  `json:"size"` // unpacked
	Reason  string `json:"reason"`
	Mod     string `json:"mod,omitempty"` // the name of the mod that supplies it; "" for the game's own folder
}

// Sources returns every copy of a file, the winner first.
func (f *FS) Sources(name string) []Source {
	name = f.clean(name)
	var archived []Source
	for _, m := range f.candidates(name) {
		if file, ok := m.find(name); ok {
			size, _ := file.entry.Size() // reading a damaged entry says what is wrong
			archived = append(archived, Source{File: m.Path, Archive: true, Size: size, Reason: m.Reason, Mod: m.Mod})
		}
	}
	e := f.findLoose(name)
	if e == nil {
		return archived
	}
	if len(archived) > 0 {
		if why := f.whyLooseLoses(name, e, archived[0].File); why != "" {
			return append(archived, e.sources(", but "+why)...)
		}
	}
	if why := f.looseRule.forbids(name); why != "" {
		return e.sources("; the game may not load it, since " + why)
	}
	return append(e.sources("; these outrank archives"), archived...)
}

// sources describes the loose copies of a file. The remark ends each one's reason.
func (e *entry) sources(remark string) []Source {
	sources := make([]Source, len(e.files))
	for i, file := range e.files {
		in := file.part.layer
		sources[i] = Source{File: file.path(), Reason: "loose file" + in.where + remark, Mod: in.mod}
		if i > 0 && e.files[i-1].part.layer == in {
			sources[i].Reason = "loose file whose path differs only by case"
		}
		if info, err := os.Stat(file.path()); err == nil {
			sources[i].Size = info.Size()
		}
	}
	return sources
}

// Has reports whether there is a file of that name.
func (f *FS) Has(name string) bool {
	e, file := f.winner(f.clean(name))
	return e != nil || file != nil
}

// Find returns where the winning copy of a file is: its path on disk or, for one in an archive, the archive and the
// path of the entry. It is much cheaper than [FS.Sources]. Both are "" if there is no such file.
func (f *FS) Find(name string) (onDisk, entry string) {
	switch e, file := f.winner(f.clean(name)); {
	case e != nil:
		return e.path(), ""
	case file != nil:
		return file.mount.Path, file.entry.Path()
	}
	return "", ""
}

// findLoose returns the loose copies of a file, or nil. A plugin with a code page of its own spells its paths in it.
func (f *FS) findLoose(name string) *entry {
	if e := f.loose.find(name); e != nil || isASCII(name) {
		return e
	}
	for _, page := range f.pluginPages {
		if e := f.loose.find(recode(name, f.loose.disk.page, page)); e != nil {
			return e
		}
	}
	return nil
}

// winner returns the loose file or the archive's entry that a path leads to, or neither.
func (f *FS) winner(name string) (*entry, *packed) {
	e := f.findLoose(name)
	if e != nil && !f.oldFilesLose && f.looseRule.forbids(name) == "" {
		return e, nil
	}
	for _, m := range f.candidates(name) {
		file, ok := m.find(name)
		if !ok {
			continue
		}
		if e != nil && f.whyLooseLoses(name, e, m.Path) == "" {
			break
		}
		return nil, &file
	}
	return e, nil
}

// whyLooseLoses says why a loose file does not replace the copy in an archive, or returns "" if it does.
func (f *FS) whyLooseLoses(name string, e *entry, archive string) string {
	// Mod Organizer keeps the game from passing over a mod's file for its age.
	if f.oldFilesLose && e.files[0].part.layer.mod == "" && modified(e.path()).Before(modified(archive)) {
		return "older than the archive"
	}
	return f.looseRule.forbids(name)
}

// looseRule is how the ini of Fallout 4 or Starfield limits the loose files that replace archived ones.
// The zero value allows all.
type looseRule struct {
	// folders, unless nil, are the only ones that are allowed, in lower case and each with a final slash.
	folders        []string
	outsideFolders string // why a file in another folder is not allowed
	notInvalidated string // why none but string tables is allowed, or ""
}

func newLooseRule(ini settings) looseRule {
	var rule looseRule
	final, set := ini.get("Archive", "sResourceDataDirsFinal")
	rule.outsideFolders = fmt.Sprintf("sResourceDataDirsFinal in %s is not blank", final.file)
	if !set {
		final.value, rule.outsideFolders = "strings", "no ini makes sResourceDataDirsFinal blank"
	}
	for _, name := range final.names() {
		rule.folders = append(rule.folders, strings.Trim(text.Fold(name), "/")+"/")
	}
	invalidate, _ := ini.get("Archive", "bInvalidateOlderFiles")
	if n, _ := invalidate.number(); n != 1 {
		rule.notInvalidated = "bInvalidateOlderFiles is not 1"
		rule.outsideFolders += " and " + rule.notInvalidated
	}
	return rule
}

// forbids says why the ini keeps the loose file at a path from replacing an archived one, or returns "".
// Files at the top, such as plugins, are not sought in archives.
func (r looseRule) forbids(name string) string {
	if r.folders == nil && r.notInvalidated == "" || !strings.Contains(name, "/") {
		return ""
	}
	name = text.Fold(name)
	holdsIt := func(folder string) bool { return strings.HasPrefix(name, folder) }
	switch {
	case r.folders != nil && !slices.ContainsFunc(r.folders, holdsIt):
		return r.outsideFolders
	case holdsIt("strings/"):
		return ""
	}
	return r.notInvalidated
}
