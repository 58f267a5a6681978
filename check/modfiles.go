package check

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/text"
)

const nameAnInstall = "name an install with --data or --mo2"

// checkNeeds reports the files that the mods' records and files name, and that the install lacks.
func (m *modCheck) checkNeeds(ctx context.Context) error {
	read := func(_, job int) []link {
		file := m.shipped[job]
		return m.needs.inSwept(&linked{MissingFile: MissingFile{Path: file.Path}, location: locationOf(file)})
	}
	err := parallel.Ordered(ctx, m.workers, len(m.shipped), read, func(job int, named []link) error {
		m.named[text.Fold(m.shipped[job].Path)] = named
		return nil
	})
	if err != nil {
		return err
	}
	// Files that a record leads to go first, so that a finding can show the whole chain.
	err = m.needs.spread(ctx, 1, func(file *linked) []link { return m.named[text.Fold(file.Path)] })
	if err != nil {
		return err
	}
	followed := map[string]bool{}
	for key := range m.needs.byPath {
		followed[key] = true
	}
	for _, file := range m.shipped {
		if key := text.Fold(file.Path); !followed[key] {
			m.needs.add(m.named[key], Asker{Through: []string{file.Path}}, true)
		}
	}
	m.report.Links = len(m.needs.all) + len(m.report.Missing) // so far the absent voices and SEQ files
	m.found = append(m.found, m.needs.unread...)
	m.sortAbsent()
	return nil
}

// sortAbsent reports each file that is named and not there as missing, or as beyond judging.
func (m *modCheck) sortAbsent() {
	r := m.report
	for _, file := range m.needs.absent() {
		switch {
		case file.mayBeCompiled():
			r.CompiledMaterials = append(r.CompiledMaterials, file.Path)
		case !m.install.HasGame() && file.role != ownFaceFile:
			r.NotInMod = append(r.NotInMod, file.MissingFile)
		default:
			r.Missing = append(r.Missing, file.MissingFile)
			m.reportMissing(file.MissingFile, m.adviceOn(file))
		}
	}
	r.noteCompiled(m.place())
	byFolder := map[string][]MissingFile{}
	for _, file := range r.NotInMod {
		folder := topFolder(text.Fold(file.Path))
		byFolder[folder] = append(byFolder[folder], file)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		m.cannotJudgef(m.place(), "%s that the mod needs and lacks, which the game may have: %s; %s",
			text.Count(len(byFolder[folder]), "file"), some(m.likeliestFirst(byFolder[folder])), nameAnInstall)
	}
}

// likeliestFirst returns the paths of absent files, beginning with those in folders that the mod has.
func (m *modCheck) likeliestFirst(absent []MissingFile) []string {
	var near, far []string
	for _, file := range absent {
		_, err := m.files.Stat(path.Dir(file.Path))
		if err == nil {
			near = append(near, file.Path)
		} else {
			far = append(far, file.Path)
		}
	}
	return append(near, far...)
}

func (m *modCheck) adviceOn(file *linked) string {
	switch file.role {
	case scriptFile:
		return "compile the script and ship it, or remove it from the record"
	case parentScript:
		return "it is the parent script: ship it, or require the mod that has it"
	case faceFile, ownFaceFile:
		return "export the actor's FaceGen files in the Creation Kit, or the face can look wrong"
	}
	return "ship it, require the mod that has it, or correct the path"
}

func (m *modCheck) reportMissing(missing MissingFile, advice string) {
	finding := missing.finding()
	finding.Message += "; " + advice
	m.found = append(m.found, finding)
}

// checkUses reports the mods' files that nothing in the install leads to. It looks only as far as it must: at the
// mods' own records, then at everyone's, and last into the files that those lead to.
func (m *modCheck) checkUses(ctx context.Context) error {
	uses := newLinks(m.install, m.finder)
	candidates := m.startUses(uses)
	for _, step := range []struct{ allRecords, allFiles bool }{{false, false}, {true, false}, {false, true}} {
		if step.allRecords && m.order != nil {
			uses.fromRecords(ctx)
		}
		if step.allFiles {
			uses.followed = 0
		}
		err := uses.spread(ctx, m.workers, func(file *linked) []link { return m.usedBy(file, step.allFiles) })
		if err != nil {
			return err
		}
		isUsed := func(file datadir.ModFile) bool { return uses.byPath[text.Fold(file.Path)] != nil }
		candidates = slices.DeleteFunc(candidates, isUsed)
		if len(candidates) == 0 {
			break
		}
	}
	unread := m.unreadPlugins()
	if m.install.HasGame() && len(unread) == 0 {
		m.reportUnused(candidates)
	} else {
		m.reportMaybeUnused(candidates, unread)
	}
	m.reportUnloaded(len(unread) == 0)
	return nil
}

// startUses enters the files that are in use on their own account or by the mods' records, and returns the others.
func (m *modCheck) startUses(uses *links) (candidates []datadir.ModFile) {
	for _, file := range m.needs.all {
		if file.WantedBy[0].Plugin != "" {
			uses.add([]link{{path: file.Path}}, Asker{}, true)
		}
	}
	var byName []string
	for _, file := range m.shipped {
		switch {
		case m.replaces(file.Path):
		case m.isLoadedByName(file.Path):
			byName = append(byName, file.Path)
		default:
			candidates = append(candidates, file)
			continue
		}
		uses.add([]link{{path: file.Path}}, Asker{}, true)
	}
	m.noteByName(byName)
	return candidates
}

// noteByName says which files were taken to be in use without proof.
func (m *modCheck) noteByName(paths []string) {
	paths = slices.DeleteFunc(paths, func(name string) bool {
		kind := format.ByName(name)
		return kind == format.Strings || path.Dir(name) == "." && (kind == format.Plugin || kind == format.Archive)
	})
	if len(paths) > 0 {
		m.report.notef(m.place(), CodeNotJudged, "could not judge the use of %s that no record has to name: %s",
			text.Count(len(paths), "file"), some(paths))
	}
}

// usedBy returns the files that a file brings into use. It looks into those of others only if asked to.
func (m *modCheck) usedBy(file *linked, others bool) []link {
	named := m.ifPresent(m.companions(file.Path))
	official := file.entry != "" && m.install.Official(filepath.Base(file.onDisk))
	switch {
	case m.owns(file.Path):
		return append(named, m.named[text.Fold(file.Path)]...)
	case !others, official && format.ByName(file.Path) == format.Script: // the game's scripts know of no mod
		return named
	}
	return append(named, m.inFile(file.Path)...)
}

// replaces reports whether the game or another mod has a file at a path, or the same sound in another encoding.
func (m *modCheck) replaces(name string) bool {
	same := []link{{path: name}}
	if isSound(name) {
		same = m.encodings(name)
	}
	return slices.ContainsFunc(same, func(l link) bool {
		return slices.ContainsFunc(m.files.Sources(l.path), func(s datadir.Source) bool { return !m.judges(s.Mod) })
	})
}

func (m *modCheck) reportUnused(files []datadir.ModFile) {
	r := m.report
	for _, file := range files {
		message := "nothing uses it, and it replaces no file; remove it, or correct the path that should lead to it"
		if isMisplaced(file.Path) {
			message = "it lies outside the folders in which the game looks; move it, or give --mod the folder that " +
				"holds meshes and textures"
		}
		finding := general(file.File, SeverityWarning, CodeUnusedFile, message)
		if file.Archive {
			finding.Entry = file.Path
		}
		r.Unused = append(r.Unused, file.Path)
		m.found = append(m.found, finding)
	}
}

// unreadPlugins returns the mods' plugins that may use any file, since their records are not known. One in a
// subfolder, as an installer's option is, is known only if that folder is a mod too.
func (m *modCheck) unreadPlugins() (names []string) {
	for _, file := range m.shipped {
		isPlugin := format.ByName(file.Path) == format.Plugin && !file.Archive
		if isPlugin && !m.read[text.Fold(path.Base(file.Path))] {
			names = append(names, file.Path)
		}
	}
	return names
}

func (m *modCheck) reportMaybeUnused(files []datadir.ModFile, unreadPlugins []string) {
	r := m.report
	for _, file := range files {
		r.MaybeUnused = append(r.MaybeUnused, file.Path)
	}
	count := text.Count(len(files), "file")
	switch {
	case len(files) == 0:
	case len(unreadPlugins) > 0:
		m.cannotJudgef(m.place(), "the use of %s without the records of %s: %s",
			count, some(unreadPlugins), some(r.MaybeUnused))
	default:
		m.cannotJudgef(m.place(), "%s that nothing in the mod uses, which may replace the game's: %s; %s",
			count, some(r.MaybeUnused), nameAnInstall)
	}
}

// reportUnloaded reports the mods' archives and plugins that the game would not load, and so were only read.
func (m *modCheck) reportUnloaded(knowsPlugins bool) {
	loaded := m.files.Archives()
	for _, file := range m.shipped {
		kind := format.ByName(file.Path)
		isThis := func(archive datadir.Archive) bool { return text.Fold(archive.Name) == text.Fold(file.Path) }
		switch {
		case file.Archive:
		case kind == format.Plugin && path.Dir(file.Path) != "." && !m.judgesFolder(filepath.Dir(file.File)):
			m.cannotJudgef(file.File, "its records, for it lies in a subfolder; give that folder to --mod as well")
		case kind == format.Archive && knowsPlugins && !slices.ContainsFunc(loaded, isThis):
			m.report.Unused = append(m.report.Unused, file.Path)
			m.warnf(file.File, CodeUnusedFile, "no plugin or ini file loads this archive, so its files do not count; "+
				"name it after the mod's plugin, and put it beside that")
		}
	}
}
