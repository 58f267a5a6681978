package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// The codes of warnings about a mod, besides [CodeMissingFile] and those of the packages that read its files.
const (
	CodeIdentical        diag.Code = "esm-identical-to-master"
	CodeDeletedReference diag.Code = "esm-deleted-reference"
	CodeDeletedNavmesh   diag.Code = "esm-deleted-navmesh"
	CodeDanglingLink     diag.Code = "esm-dangling-link" // a link leads to no record, or to a deleted one
	CodeLinkType         diag.Code = "esm-link-type"     // a link leads to the wrong type of record
	CodeOrphanGroup      diag.Code = "esm-orphan-group"  // a group of children lacks its parent record
	CodeOldFormVersion   diag.Code = "esm-old-form-version"
	CodeStaleSEQ         diag.Code = "seq-stale" // the SEQ file lacks a quest that starts with the game
	CodeUnknownProperty  diag.Code = "pex-unknown-property"
	CodePropertyType     diag.Code = "pex-property-type"
	CodeMeshEdition      diag.Code = "nif-wrong-edition" // a mesh is for the other edition of Skyrim
	CodeHavokEdition     diag.Code = "hkx-wrong-edition" // and so is a Havok file
	CodeUnusedFile       diag.Code = "unused-file"
)

// The codes of notes about a mod.
const (
	CodeCouldBeLight  diag.Code = "esm-could-be-light"
	CodeCannotBeLight diag.Code = "esm-cannot-be-light"
	CodeLightCells    diag.Code = "esm-light-cells" // a light plugin adds cells
	CodeOptionalSEQ   diag.Code = "seq-optional"    // there is no SEQ file, and no dialogue that needs one
)

// modRow is the row of a report's totals for findings that come from holding a mod against its install.
const modRow format.Format = "mod"

// ModReport is what [Mods] found. Links and Missing cover only what the mods' own records and files name.
type ModReport struct {
	InstallReport
	Mods []datadir.Mod `json:"mods"` // those that were judged
	// Unused lists the mods' files that nothing uses.
	Unused []string `json:"unused"`
	// Without the game, NotInMod takes the place of Missing for files that the game may have, and MaybeUnused that of
	// Unused for files that may replace the game's. MaybeUnused also stands in if a plugin could not be read.
	NotInMod    []MissingFile `json:"not_in_mod"`
	MaybeUnused []string      `json:"maybe_unused"`
}

// Mods says whether the mods of [datadir.Options.Mods] are fit to release. It reads all their files, and any further
// paths, as [Files] does. It then holds their records and files against the whole install, and reports nothing of
// the install's own faults. What it cannot judge, as when the game is absent, it reports under [CodeNotJudged].
func Mods(ctx context.Context, install *datadir.Install, paths []string, opts Options) (*ModReport, error) {
	opts.Install, opts.Game, opts.Encodings = install, install.Game(), install.Encodings()
	m := newModCheck(install, opts.Workers)
	if len(m.report.Mods) == 0 {
		return nil, fmt.Errorf("%w: no mod is named", datadir.ErrOptions)
	}
	c := newChecker(opts)
	c.sawMesh, c.suits = m.needs.sawMesh, suitsEdition
	var dirs []string
	for _, mod := range m.report.Mods {
		dirs = append(dirs, mod.Dir)
	}
	err := c.read(ctx, sweep.Visible(install, sweep.Outermost(append(dirs, paths...))))
	if err != nil {
		return nil, err
	}
	m.report.Report = *c.report()
	for _, step := range []func(context.Context) error{m.checkPlugins, m.checkNeeds, m.checkUses} {
		err := step(ctx)
		if err != nil {
			return nil, err
		}
	}
	m.checkInstall()
	if len(paths) > 0 {
		m.report.notef(m.place(), CodeNotJudged, "the mod is judged as a whole; what is named besides is only read: %s",
			some(paths))
	}
	adviseOnArchives(m.report.Findings)
	m.report.addUnder(modRow, slices.Concat(m.found, m.unjudged))
	return m.report, context.Cause(ctx)
}

// modCheck is one run of [Mods].
type modCheck struct {
	*finder
	install *datadir.Install
	workers int
	report  *ModReport
	// found holds the faults, and unjudged the warnings of what could not be looked at, which come last.
	found, unjudged []Finding

	own     map[string]bool   // the folded paths of the mods' files
	shipped []datadir.ModFile // those files, each path once
	plugins []string          // the names of their active plugins
	read    map[string]bool   // the folded names of those whose records could be read
	needs   *links            // what their records and files name
	named   map[string][]link // what each of their files names, by folded path
	scripts scriptLibrary
}

func newModCheck(install *datadir.Install, workers int) *modCheck {
	m := &modCheck{
		finder: newFinder(install, nil), install: install, workers: workers,
		own: map[string]bool{}, read: map[string]bool{},
		named: map[string][]link{}, scripts: scriptLibrary{},
		report: &ModReport{
			InstallReport: InstallReport{
				Game: install.Game(), Data: install.Dir(), Assumed: install.Assumptions(), Missing: []MissingFile{},
			},
			Mods:   slices.DeleteFunc(install.Mods(), func(mod datadir.Mod) bool { return !mod.Named }),
			Unused: []string{}, NotInMod: []MissingFile{}, MaybeUnused: []string{},
		},
	}
	m.thorough = true
	m.needs = newLinks(install, m.finder)
	for _, mod := range slices.Backward(m.report.Mods) {
		for file := range install.ModFiles(mod.Name) {
			if !m.owns(file.Path) {
				m.own[text.Fold(file.Path)] = true
				m.shipped = append(m.shipped, file)
				m.needs.inMeshes[locationOf(file)] = nil
			}
		}
	}
	return m
}

func locationOf(file datadir.ModFile) location {
	if file.Archive {
		return location{file.File, file.Path}
	}
	return location{onDisk: file.File}
}

func (m *modCheck) owns(path string) bool { return m.own[text.Fold(path)] }

// judges reports whether a mod is among those that are being checked.
func (m *modCheck) judges(name string) bool {
	return slices.ContainsFunc(m.report.Mods, func(mod datadir.Mod) bool { return mod.Name == name })
}

// judgesFolder is [modCheck.judges] for a mod's folder.
func (m *modCheck) judgesFolder(dir string) bool {
	return slices.ContainsFunc(m.report.Mods, func(mod datadir.Mod) bool { return mod.Dir == dir })
}

// place returns the file to name in a finding that is about the mods as a whole.
func (m *modCheck) place() string { return m.report.Mods[len(m.report.Mods)-1].Dir }

func (m *modCheck) warnf(file string, code diag.Code, format string, args ...any) {
	m.found = append(m.found, general(file, SeverityWarning, code, fmt.Sprintf(format, args...)))
}

func (m *modCheck) cannotJudgef(file, format string, args ...any) {
	message := "could not judge " + fmt.Sprintf(format, args...)
	m.unjudged = append(m.unjudged, general(file, SeverityWarning, CodeNotJudged, message))
}

// some lists the first few of many names.
func some(names []string) string {
	if len(names) <= maxExamples {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxExamples], ", "), len(names)-maxExamples)
}

// checkPlugins judges each of the mods' active plugins.
func (m *modCheck) checkPlugins(ctx context.Context) error {
	if m.game == game.Unknown {
		return nil
	}
	inspected, err := m.install.Inspect(ctx)
	if err != nil {
		return err
	}
	m.order = inspected.Order
	for _, info := range inspected.Plugins {
		if !m.judges(info.Mod) {
			continue
		}
		m.plugins = append(m.plugins, info.Name)
		if m.replaces(info.Name) {
			m.report.notef(info.Path, CodeNotJudged, "the install has a plugin of this name too; if that is a copy of "+
				"this mod, its files hide those that are missing or unused here")
		}
		err := newPluginCheck(m, info).run(ctx)
		if err != nil {
			return err
		}
	}
	faults := slices.DeleteFunc(inspected.Errors, func(err error) bool {
		fault, isMaster := errors.AsType[*esm.MasterError](err)
		return !isMaster || !slices.Contains(m.plugins, fault.Plugin)
	})
	m.found = append(m.report.orderFindings(faults), m.found...)
	for _, w := range inspected.Warnings {
		m.warnIfOwn(w)
	}
	return nil
}

// warnIfOwn reports a warning about the install if it names one of the mods or their plugins, and is new.
func (m *modCheck) warnIfOwn(w diag.Warning) {
	const separator = string(filepath.Separator)
	isNamed := func(plugin string) bool { return strings.HasPrefix(w.Message, plugin) }
	isInside := func(mod datadir.Mod) bool { return strings.Contains(w.Message, filepath.Clean(mod.Dir)+separator) }
	own := slices.ContainsFunc(m.plugins, isNamed) || slices.ContainsFunc(m.report.Mods, isInside)
	if !own && w.Code != datadir.WarnLooseFilesOff || w.Code == esm.WarnChecksum { // reading the file finds that
		return
	}
	if !slices.ContainsFunc(m.found, func(f Finding) bool { return f.Message == w.Message }) {
		m.warnf(m.place(), w.Code, "%s", w.Message)
	}
}

// checkInstall reports what the install has to say about the mods, and what of it could not be read.
func (m *modCheck) checkInstall() {
	for _, w := range slices.Concat(m.install.Warnings(), m.files.CaseClashes()) {
		m.warnIfOwn(w)
	}
	for _, err := range m.install.Errors() {
		fault, isFile := errors.AsType[*fs.PathError](err)
		isOwn := func(file datadir.ModFile) bool { return isFile && file.File == fault.Path }
		switch {
		case !slices.ContainsFunc(m.shipped, isOwn):
			m.cannotJudgef(m.place(), "what depends on a part of the install that cannot be read: %v", err)
		case errors.Is(err, datadir.ErrOtherGame): // reading the file reports any other cause
			m.found = append(m.found, general(fault.Path, SeverityError, CodeLoadOrder, fault.Err.Error()))
		}
	}
	if len(m.shipped) == 0 {
		m.cannotJudgef(m.place(), "anything, for the folder holds no file")
	}
	if m.install.HasGame() && !holdsGame(m.install.Dir(), m.report.Mods) {
		m.cannotJudgef(m.install.Dir(), "which files the game has, for this folder holds no plugin or is the mod "+
			"itself; files may be called missing or unused wrongly, so give --data the game's Data folder")
	}
	if m.game == game.Unknown && len(m.shipped) > 0 {
		m.cannotJudgef(m.place(), "whether the files suit their game; name it with --data or --game")
	}
}

// holdsGame reports whether a Data folder can be a game's: it has a plugin, and is none of the mods.
func holdsGame(dir string, mods []datadir.Mod) bool {
	entries, _ := os.ReadDir(dir) // the install reports a folder that cannot be listed
	isPlugin := func(entry fs.DirEntry) bool { return format.ByName(entry.Name()) == format.Plugin }
	isSame := func(mod datadir.Mod) bool { return casepath.Same(mod.Dir, dir) }
	return slices.ContainsFunc(entries, isPlugin) && !slices.ContainsFunc(mods, isSame)
}
