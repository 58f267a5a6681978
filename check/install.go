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
	"github.com/byrokit/byrokit/internal/sweep"
)

// The codes of findings about an install, besides those of package datadir.
const (
	CodeMissingMaster diag.Code = "missing-master" // an error
	CodeLateMaster    diag.Code = "late-master"    // an error
	CodeLoadOrder     diag.Code = "load-order"     // an error: too many plugins, or one of another game
	CodeMissingFile   diag.Code = "missing-file"   // a warning: a record, mesh or material names a file that is not there
	CodeLinksUnread   diag.Code = "links-unread"   // a warning: a record does not decode, so its links are not followed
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
}

// Install is [Files] on an install's files and on any further paths. It also checks the load order, and follows
// the links from the winning records to meshes, trees, materials and textures.
func Install(ctx context.Context, install *datadir.Install, paths []string, opts Options) (*InstallReport, error) {
	report := &InstallReport{Game: install.Game(), Data: install.Dir(), Assumed: install.Assumptions(), Missing: []MissingFile{}}
	found, linked := report.checkOrder(ctx, install, opts.Workers)
	opts.Game = install.Game()
	files, err := Files(ctx, sweep.Outermost(slices.Concat(install.Paths(), paths, linked)), opts)
	if err != nil {
		return nil, err
	}
	report.Report = *files
	report.addOrder(found)
	return report, nil
}

// checkOrder returns the findings about the load order and its links, and the loose files that are linked.
func (r *InstallReport) checkOrder(ctx context.Context, install *datadir.Install, workers int) (found []Finding, loose []string) {
	var warnings []diag.Warning
	if slices.Contains(install.Paths(), install.Dir()) {
		warnings = install.FS().CaseClashes()
	}
	if install.Game() != game.Unknown {
		var l *links
		order, err := install.Inspect(ctx)
		if err == nil {
			warnings, found = append(warnings, order.Warnings...), r.orderFindings(order.Errors)
			l, err = followLinks(ctx, order.Order, install.FS(), workers)
		}
		if err == nil {
			r.Links, r.Missing, loose, found = len(l.all), l.missing(), l.loose(), append(found, l.records...)
		} else {
			found = append(found, r.orderError(err))
		}
	}
	for _, err := range install.Errors() {
		// Checking the file reports any other cause.
		if fault, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, datadir.ErrOtherGame) {
			found = append(found, r.orderError(fault))
		}
	}
	for _, w := range install.Warnings() {
		if w.Code != esm.WarnChecksum && !slices.Contains(warnings, w) { // checking the plugin finds a wrong checksum
			warnings = append(warnings, w)
		}
	}
	for _, w := range warnings {
		found = append(found, Finding{File: r.Data, Severity: SeverityWarning, Code: w.Code, Offset: diag.NoOffset, Message: w.Message})
	}
	for _, missing := range r.Missing {
		found = append(found, missing.finding())
	}
	return found, loose
}

// orderFindings leaves out damaged plugins, which the check of their files reports.
func (r *InstallReport) orderFindings(faults []error) []Finding {
	var found []Finding
	for _, err := range faults {
		if fault, ok := errors.AsType[*esm.MasterError](err); ok {
			finding := Finding{File: fault.Plugin, Severity: SeverityError, Code: CodeMissingMaster, Offset: diag.NoOffset, Message: err.Error()}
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
	return Finding{File: r.Data, Severity: SeverityError, Code: CodeLoadOrder, Offset: diag.NoOffset, Message: err.Error()}
}

func (r *InstallReport) addOrder(found []Finding) {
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
		r.Formats = append(r.Formats, FormatTotals{Format: format.Order, Totals: totals})
		r.add(totals)
	}
}
