package check

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// The codes of errors about an install.
const (
	CodeMissingMaster diag.Code = "missing-master"
	CodeLateMaster    diag.Code = "late-master"
	CodeLoadOrder     diag.Code = "load-order" // too many plugins, or one of another game
)

// The codes of warnings about an install, besides those of packages datadir and esm.
const (
	CodeMissingFile  diag.Code = "missing-file"  // a record, mesh or material names a file that is not there
	CodeLinksUnread  diag.Code = "links-unread"  // a record does not decode, so its links are not followed
	CodeOldMaterials diag.Code = "old-materials" // Starfield's own meshes name material files that it does not ship
)

// InstallReport is what [Install] found. Findings about the load order and about links follow those about
// files, and are counted under [format.Order].
type InstallReport struct {
	Game    game.Game `json:"game"`
	Data    string    `json:"data"`
	Assumed []string  `json:"assumed"`
	Report
	// Links counts the distinct files that are named, whether they exist or not.
	Links   int           `json:"links"`
	Missing []MissingFile `json:"missing"` // sorted by path
	// OldMaterials counts the absent .bgsm and .bgem files that only Starfield's own meshes name. They are not in
	// Missing.
	OldMaterials int `json:"old_materials,omitempty"`
	// CompiledMaterials lists the .mat materials that are no files. They can lie only in Starfield's compiled
	// database, which is not read, and so they are not in Missing.
	CompiledMaterials []string `json:"compiled_materials,omitempty"`
}

// Install is [Files] on an install's files and on any further paths. It also checks the load order, and follows
// the links from the winning records to meshes, trees, materials and textures.
func Install(ctx context.Context, install *datadir.Install, paths []string, opts Options) (*InstallReport, error) {
	opts.Install, opts.Game, opts.Encodings = install, install.Game(), install.Encodings()
	r := &InstallReport{Game: install.Game(), Data: install.Dir(), Assumed: install.Assumptions()}
	order := r.checkOrder(ctx, install)
	l := installLinks(ctx, install, order.merged)
	c := newChecker(opts)
	if err := l.follow(ctx, c, slices.Concat(install.Paths(), paths)); err != nil {
		return nil, err
	}
	r.Report = *c.report()
	r.Links = len(l.all)
	r.sortAbsent(l)
	found := slices.Concat(order.errors, l.unread, r.warnings(install, order.warnings), r.missingFindings())
	r.addUnder(format.Order, found)
	r.noteCompiled(r.Data)
	r.notef(r.Data, CodeNotJudged, "only --mod seeks dirty records, broken links, sounds, scripts and unused files")
	return r, nil
}

// sortAbsent tells the missing files from those that are absent for a reason. Material files that only Starfield's
// own meshes name are merely counted: the game has none, and some 230 such names are left over in its meshes.
func (r *InstallReport) sortAbsent(l *links) {
	r.Missing = []MissingFile{}
	for _, file := range l.absent() {
		switch {
		case file.mayBeCompiled():
			r.CompiledMaterials = append(r.CompiledMaterials, file.Path)
		case !file.wantedByMod && format.ByName(file.Path) == format.Material:
			r.OldMaterials++
		default:
			r.Missing = append(r.Missing, file.MissingFile)
		}
	}
}

func (r *InstallReport) noteCompiled(place string) {
	if len(r.CompiledMaterials) > 0 {
		r.notef(place, CodeNotJudged, "could not judge %s that can lie only in the game's compiled database: %s",
			text.Count(len(r.CompiledMaterials), "material"), some(r.CompiledMaterials))
	}
}

// checkedOrder is a load order, and what is wrong with it.
type checkedOrder struct {
	merged   *esm.LoadOrder // nil if there is none
	errors   []Finding
	warnings []diag.Warning
}

func (r *InstallReport) checkOrder(ctx context.Context, install *datadir.Install) (order checkedOrder) {
	for _, err := range install.Errors() {
		// Checking the file reports any other cause.
		if errors.Is(err, datadir.ErrOtherGame) {
			order.errors = append(order.errors, r.orderError(err))
		}
	}
	if install.Game() == game.Unknown {
		return order
	}
	inspected, err := install.Inspect(ctx)
	if err != nil {
		order.errors = append(order.errors, r.orderError(err))
		return order
	}
	order.merged, order.warnings = inspected.Order, inspected.Warnings
	order.errors = append(r.orderFindings(inspected.Errors), order.errors...)
	for _, plugin := range order.merged.Plugins() {
		warnings, _ := plugin.Check(ctx) // it fails only when ctx ends, and then so does the sweep
		order.warnings = append(order.warnings, warnings...)
	}
	return order
}

// warnings returns each warning about the install once.
func (r *InstallReport) warnings(install *datadir.Install, aboutOrder []diag.Warning) []Finding {
	var clashes []diag.Warning
	if slices.Contains(install.Paths(), install.Dir()) {
		clashes = install.FS().CaseClashes()
	}
	var found []Finding
	seen := map[string]bool{}
	for _, w := range slices.Concat(clashes, aboutOrder, install.Warnings()) {
		if w.Code != esm.WarnChecksum && !seen[w.Message] { // checking the plugin finds a wrong checksum
			seen[w.Message] = true
			found = append(found, general(r.Data, SeverityWarning, w.Code, w.Message))
		}
	}
	return found
}

func (r *InstallReport) missingFindings() []Finding {
	var found []Finding
	for _, missing := range r.Missing {
		found = append(found, missing.finding())
	}
	if r.OldMaterials > 0 {
		message := "Starfield's own meshes name " + text.Count(r.OldMaterials, ".bgsm or .bgem file") +
			" that the game does not ship; that is normal"
		found = append(found, general(r.Data, SeverityWarning, CodeOldMaterials, message))
	}
	return found
}

// general returns a finding that has no offset.
func general(file string, severity Severity, code diag.Code, message string) Finding {
	return Finding{File: file, Severity: severity, Code: code, Offset: diag.NoOffset, Message: message}
}

// orderFindings leaves out damaged plugins, which the check of their files reports.
func (r *InstallReport) orderFindings(faults []error) []Finding {
	var found []Finding
	for _, err := range faults {
		if fault, ok := errors.AsType[*esm.MasterError](err); ok {
			finding := general(fault.Plugin, SeverityError, CodeMissingMaster, err.Error())
			if fault.Late {
				finding.Code = CodeLateMaster
			}
			found = append(found, finding)
		} else if !errors.As(err, new(*fs.PathError)) {
			found = append(found, r.orderError(err))
		}
	}
	return found
}

func (r *InstallReport) orderError(err error) Finding {
	return general(r.Data, SeverityError, CodeLoadOrder, err.Error())
}

// addUnder adds findings that are about no single file, and counts them in a row of their own.
func (r *InstallReport) addUnder(row format.Format, found []Finding) {
	var totals Totals
	for _, finding := range found {
		if finding.Severity == SeverityError {
			totals.Errors++
		} else {
			totals.Warnings++
		}
	}
	r.Findings = append(r.Findings, found...)
	if len(found) > 0 {
		r.Formats = append(r.Formats, FormatTotals{Format: row, Totals: totals})
		r.add(totals)
	}
}
