package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/sweep"
)

// auditor is an audit of an install that is under way. Its methods whose names begin with "see" look at one kind of
// thing, and record in a ledger which statements hold for it.
type auditor struct {
	*ledger
	install *datadir.Install
	files   *datadir.FS
	opts    check.Options
}

// newAuditor sweeps the files of an install, once.
func newAuditor(
	ctx context.Context, install *datadir.Install, opts check.Options, plan func(*auditor) sweep.Survey[*ledger],
) (*auditor, error) {
	opts.Game = install.Game()
	a := &auditor{install: install, files: install.FS(), opts: opts}
	var err error
	a.ledger, err = plan(a).Run(ctx, sweep.Visible(install, sweep.Outermost(install.Paths())), sweep.Options(opts))
	return a, err
}

func (a *auditor) conclude(checklist, title string, dimensions []dimension) *Audit {
	audit := &Audit{Checklist: checklist, Title: title, Game: a.install.Game(), Data: a.install.Dir()}
	audit.Assumed = append([]string{}, a.install.Assumptions()...)
	audit.answer(dimensions, a.ledger)
	return audit
}

// inspect returns the load order, or nil if there is none or the plugins cannot be merged.
func (a *auditor) inspect(ctx context.Context) *datadir.OrderReport {
	if a.install.Game() == game.Unknown {
		return nil
	}
	for _, err := range a.install.Errors() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && format.ByName(failed.Path) == format.Plugin {
			a.test("load-order", false, "%v", err)
		}
	}
	report, err := a.install.Inspect(ctx)
	if err != nil {
		a.test("load-order", false, "%v", err)
		return nil
	}
	for _, info := range report.Plugins {
		if info.Path == "" {
			continue
		}
		at := slices.IndexFunc(report.Errors, func(err error) bool { return concerns(err, info) })
		if at < 0 {
			a.test("load-order", true, "%s %s", info.Slot, info.Name)
		} else {
			a.test("load-order", false, "%v", report.Errors[at])
		}
	}
	return report
}

// concerns reports whether one of a load order's errors is about a plugin.
func concerns(err error, plugin datadir.PluginInfo) bool {
	if fault, ok := errors.AsType[*esm.MasterError](err); ok {
		return fault.Plugin == plugin.Name
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Path == plugin.Path
	}
	return plugin.Slot.Index == esm.NoSlot
}

// place names the archive that holds f, for tables that count by it.
func place(f *sweep.File) string {
	if f.Entry == "" {
		return "(loose files)"
	}
	return f.Disk.Name
}

// because ends an example with an error, if there is one.
func because(err error) string {
	if err == nil {
		return ""
	}
	return ": " + err.Error()
}

// suchAs ends an example with the first of some remarks, if there are any.
func suchAs[T any](remarks []T) string {
	if len(remarks) == 0 {
		return ""
	}
	return fmt.Sprint(": ", remarks[0])
}

func orNone(s string) string { return cmp.Or(s, "(none)") }
