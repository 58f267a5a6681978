package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
)

// checkMods is check for the mods that --mod names.
func (a *app) checkMods(ctx context.Context, install *datadir.Install, paths []string, flags checkFlags) error {
	var clearBar func()
	flags.opts.Progress, clearBar = a.progress("checking")
	report, err := check.Mods(ctx, install, paths, flags.opts)
	clearBar()
	if err != nil {
		return installError(err)
	}
	err = a.print(report, func() { a.printModReport(report, install.HasGame(), flags) })
	return cmp.Or(err, a.checkVerdict(&report.Report, flags))
}

func (a *app) printModReport(report *check.ModReport, hasGame bool, flags checkFlags) {
	if flags.all {
		a.printFindings(report.Findings, flags)
		a.printUnjudged(report)
	} else {
		a.printFindings(firstOfEachKind(report.Findings), flags)
	}
	a.printTotals(&report.Report, flags)
	a.linef("links: %s", linkTotals(report, hasGame))
}

func linkTotals(report *check.ModReport, hasGame bool) string {
	totals := fmt.Sprintf("%s named, %d missing", text.Count(report.Links, "file"), len(report.Missing))
	if hasGame && len(report.MaybeUnused) == 0 {
		totals += fmt.Sprintf(", %d unused", len(report.Unused))
	} else {
		totals += fmt.Sprintf("; not judged: %d not in the mod, %d perhaps unused",
			len(report.NotInMod), len(report.MaybeUnused))
	}
	if report.Errors > 0 {
		totals += "; what could not be read is not counted"
	}
	return totals
}

// printUnjudged lists the files of which the findings give only examples.
func (a *app) printUnjudged(report *check.ModReport) {
	for _, file := range report.NotInMod {
		a.linef("not in the mod: %s, wanted by %s", file.Path, file.WantedBy[0])
	}
	for _, path := range report.MaybeUnused {
		a.linef("perhaps unused: %s", path)
	}
	if len(report.NotInMod)+len(report.MaybeUnused) > 0 {
		a.linef("")
	}
}

// findingKind tells warnings apart by code and type of file, so that a flood of missing voices hides no missing mesh.
type findingKind struct {
	code      diag.Code
	extension string
}

// firstOfEachKind puts findings of a kind together, and replaces the end of a long run by one that counts it.
// Errors, and what could not be judged, are all kept.
func firstOfEachKind(findings []check.Finding) []check.Finding {
	const most = 15
	var kinds []findingKind
	byKind := map[findingKind][]check.Finding{}
	for _, finding := range findings {
		kind := findingKind{finding.Code, text.Extension(cmp.Or(finding.Entry, finding.File))}
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], finding)
	}
	var kept []check.Finding
	for _, kind := range kinds {
		run := byKind[kind]
		if len(run) > most+1 && run[0].Severity == check.SeverityWarning && kind.code != check.CodeNotJudged {
			run = append(run[:most], check.Finding{
				File: "*" + kind.extension, Severity: check.SeverityWarning, Code: kind.code, Offset: diag.NoOffset,
				Message: fmt.Sprintf("%d more of this kind; --all lists them", len(run)-most),
			})
		}
		kept = append(kept, run...)
	}
	return kept
}
