package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
)

func cleanCommand(a *app) *cobra.Command {
	var install installFlags
	var flags jobFlags
	command := &cobra.Command{
		Use:   "clean PLUGIN -o OUT",
		Short: "Remove a plugin's identical records, and disable its deleted references",
		Long: `Remove a plugin's identical records, and disable its deleted references.

An override that is identical to its master's record is removed, unless a child
that stays needs it. A deleted reference is restored from the master and
disabled, as xEdit does. A deleted navmesh is only reported. PLUGIN is a path, or
a name in the Data folder, and is never changed.`,
		Example: `  byrokit clean testdata/Mods/Rival/Rival.esp --data testdata/Data -o cleaned/Rival.esp
  byrokit clean Mod.esp --data testdata/Data -o cleaned/ --dry-run`,
		Args: takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.withSubject(&install, args[0], func(in *datadir.Install, name string) error {
				output, err := pluginOutput(flags.output, name)
				if err != nil {
					return err
				}
				cleaning, err := edit.Clean(command.Context(), in, name, output)
				if err != nil {
					return err
				}
				about := aboutInstall(in, cleaning.Warnings...)
				return a.finishJob(command.Context(), &cleaning.Plan, &flags, about.Warnings, struct {
					installJSON
					*edit.Cleaning
					DryRun bool `json:"dry_run"`
				}{about, cleaning, flags.write.DryRun}, func() { a.printCleaning(cleaning) })
			})
		},
	}
	install.add(command)
	flags.add(command, "write the plugin `OUT`, or one of the same name in that folder")
	return command
}

// pluginOutput returns the path to write a plugin to. The output may be a folder that exists or ends with a slash.
func pluginOutput(output, name string) (string, error) {
	info, err := os.Stat(output)
	switch {
	case err == nil && info.IsDir(), output != "" && os.IsPathSeparator(output[len(output)-1]):
		return filepath.Join(output, name), nil
	case format.ByName(output) != format.Plugin:
		return "", usagef("-o must name a plugin, such as cleaned/%s, or a folder, such as cleaned/", name)
	}
	return output, nil
}

func (a *app) printCleaning(c *edit.Cleaning) {
	for _, kind := range []struct {
		records []edit.Record
		line    string
	}{
		{c.Removed, "removed %s, which is identical to its master's"},
		{c.Undeleted, "undeleted and disabled %s"},
		{c.Added, "added %s, to hold the references that are now persistent"},
		{c.SameAsOverride, "kept %s, which equals an earlier override but may differ from the original"},
		{c.DeletedNavmeshes, "left %s deleted, which can crash the game; give its ID to the navmesh that replaces it"},
	} {
		for _, record := range kind.records {
			a.linef(kind.line, record)
		}
	}
	for _, refusal := range c.StillDeleted {
		a.linef("left %s deleted: %s", refusal.Record, refusal.Reason)
	}
	if len(c.Parents) > 0 {
		a.linef("kept %s whose children stay", text.Count(len(c.Parents), "identical record"))
	}
	if len(c.Unjudged) > 0 {
		a.linef("kept %s that could not be compared with a master's record, such as %s",
			text.Count(len(c.Unjudged), "override"), c.Unjudged[0])
	}
	a.linef("%s: %d removed, %d undeleted, %d left deleted",
		c.Plugin, len(c.Removed), len(c.Undeleted), len(c.StillDeleted)+len(c.DeletedNavmeshes))
}
