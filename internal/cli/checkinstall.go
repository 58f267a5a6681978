package cli

import (
	"cmp"
	"context"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/internal/text"
)

// checkInstall is check for an install and any further paths.
func (a *app) checkInstall(ctx context.Context, paths []string, flags checkFlags) error {
	flags.install.within(paths)
	install, err := flags.install.openInstall()
	if err != nil {
		return err
	}
	defer install.Close()
	for _, assumption := range install.Assumptions() {
		a.notef("%s", assumption)
	}
	if len(flags.install.opts.Mods) > 0 {
		return a.checkMods(ctx, install, paths, flags)
	}
	var clearBar func()
	flags.opts.Progress, clearBar = a.progress("checking")
	report, err := check.Install(ctx, install, paths, flags.opts)
	clearBar()
	if err != nil {
		return err
	}
	return cmp.Or(a.print(report, func() {
		a.printFindings(report.Findings, flags)
		a.printTotals(&report.Report, flags)
		a.linef("links: %s named, %d missing", text.Count(report.Links, "file"), len(report.Missing))
	}), a.checkVerdict(&report.Report, flags))
}
