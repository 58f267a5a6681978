package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/internal/text"
)

func compactCommand(a *app) *cobra.Command {
	install := installFlags{opts: datadir.Options{KeepOrder: true}}
	var flags jobFlags
	command := &cobra.Command{
		Use:   "compact PLUGIN -o DIR",
		Short: "Make a plugin light, with new IDs for the records that do not fit",
		Long: `Make a plugin light, with new IDs for the records that do not fit.

DIR gets the plugin, the install's plugins that use a renumbered record, the SEQ
file, and the FaceGen and voice files under their new names. Install it as a mod
above the others. Saved games and scripts that name IDs are not rewritten.
PLUGIN is a path, or a name in the Data folder, and is never changed.`,
		Example: `  byrokit compact testdata/Mods/Rival/Rival.esp --data testdata/Data -o light
  byrokit compact Mod.esp --data testdata/Data -o light --dry-run`,
		Args: takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.checkFolder(); err != nil {
				return err
			}
			return a.withSubject(&install, args[0], func(in *datadir.Install, name string) error {
				compaction, err := edit.Compact(command.Context(), in, name, flags.output)
				if err != nil {
					return err
				}
				about := aboutInstall(in, compaction.Warnings...)
				return a.finishJob(command.Context(), &compaction.Plan, &flags, about.Warnings, struct {
					installJSON
					*edit.Compaction
					DryRun bool `json:"dry_run"`
				}{about, compaction, flags.write.DryRun}, func() { a.printCompaction(compaction) })
			})
		},
	}
	install.add(command)
	flags.add(command, "write the changed files into the folder `DIR`")
	return command
}

func (a *app) printCompaction(c *edit.Compaction) {
	if len(c.Renumbered) > 0 {
		rows := newTable("old", "new", "type", "editor ID")
		for _, r := range c.Renumbered {
			rows.add(fmt.Sprintf("%06X", r.Old.Object), fmt.Sprintf("%06X", r.New.Object), r.Type, r.EditorID)
		}
		a.printTable(rows)
	}
	for _, file := range c.Renamed {
		a.linef("%s -> %s", file.Old, file.New)
	}
	a.linef("%s is light, with %s and room for %d: %d renumbered, %s rewritten", c.Plugin,
		text.Count(c.NewRecords, "new record"), c.Room, len(c.Renumbered), text.Count(len(c.Dependents), "dependent"))
}
