package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
)

func orderCommand(a *app) *cobra.Command {
	var flags installFlags
	var why bool
	command := &cobra.Command{
		Use:   "order",
		Short: "Show the load order: slots, flags, masters and what is wrong with them",
		Long: `Show the load order: slots, flags, masters and what is wrong with them.

A missing or late master, or more plugins than slots, gives exit status 1. Light
plugins with IDs out of range are warnings, and plugins that could be light are
marked.`,
		Example: "  byrokit order --data testdata/Data",
		Args:    takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			return a.withInstall(&flags, func(install *datadir.Install) error {
				return a.order(command.Context(), install, why)
			})
		},
	}
	flags.add(command)
	command.Flags().BoolVar(&why, "why", false, "also say why each plugin and archive loads")
	return command
}

func (a *app) order(ctx context.Context, install *datadir.Install, why bool) error {
	report, err := install.Inspect(ctx)
	if err != nil {
		return err
	}
	result := struct {
		installJSON
		*datadir.OrderReport
		Mods     []datadir.Mod     `json:"mods,omitempty"`
		Archives []datadir.Archive `json:"archives"`
		Errors   []string          `json:"errors"`
	}{
		aboutInstall(install, report.Warnings...), report, install.Mods(), install.FS().Archives(),
		errorTexts(slices.Concat(install.Errors(), report.Errors)),
	}
	err = a.print(result, func() { a.printOrder(install, report, why) })
	a.noteWarnings(report.Warnings)
	return cmp.Or(err, a.noteErrors(report.Errors))
}

func (a *app) printOrder(install *datadir.Install, report *datadir.OrderReport, why bool) {
	plugins := newTable("slot", "plugin", "flags", "new", "overrides", "masters", "notes")
	for _, p := range report.Plugins {
		notes := pluginNotes(p, why)
		plugins.add(idCell(p.Slot), p.Name, joined(p.Flags), p.NewRecords, p.Overrides, joined(p.Masters), notes)
	}
	a.printFitted(plugins, 1, 2)
	a.linef("%s: %s, %d inactive", install.Game().Title(), text.Count(len(report.Plugins), "plugin"),
		len(report.Inactive))
	if archives := install.FS().Archives(); why && len(archives) > 0 {
		rows := newTable("archive (later ones win)", "reason")
		for _, archive := range archives {
			rows.add(archive.Name, archive.Reason)
		}
		a.linef("")
		a.printFitted(rows, 0, 1)
	}
}

func pluginNotes(p datadir.PluginInfo, why bool) string {
	var notes []string
	if why || p.Path == "" {
		notes = append(notes, p.Reason)
	}
	if why && p.Mod != "" && !strings.HasSuffix(p.Reason, p.Mod) {
		notes = append(notes, "from the mod "+p.Mod)
	}
	for _, name := range p.MissingMasters {
		notes = append(notes, "missing master "+name)
	}
	for _, name := range p.LateMasters {
		notes = append(notes, "late master "+name)
	}
	if p.Slot.Index == esm.NoSlot {
		notes = append(notes, "no slot is left")
	}
	if p.OutOfRange > 0 {
		notes = append(notes, fmt.Sprint(text.Count(p.OutOfRange, "ID"), " out of range"))
	}
	if p.CouldBeLight {
		notes = append(notes, "could be light")
	}
	return strings.Join(notes, "; ")
}
