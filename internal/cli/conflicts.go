package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
)

type conflictFlags struct {
	install installFlags
	opts    compare.ConflictOptions
	output  string
	force   bool
}

func conflictsCommand(a *app) *cobra.Command {
	var flags conflictFlags
	command := &cobra.Command{
		Use:   "conflicts [PLUGIN]",
		Short: "List the changes that a load order loses, and the files that mods hide",
		Long: `List the changes that a load order loses, and the files that mods hide.

A change is lost when one plugin changes a field and a later one puts it back or
replaces it. An override that carries the change forward is no conflict, and
neither is a patch's change to its own master. With PLUGIN, only what that plugin
loses or wins is listed. Conflicts do not change the exit status.`,
		Example: `  byrokit conflicts --data testdata/Data --mod testdata/Mods/Rival
  byrokit conflicts Mod.esp --data testdata/Data -o conflicts.html`,
		Args: takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				flags.opts.Plugin = args[0][strings.LastIndexAny(args[0], `/\`)+1:]
			}
			err := flags.checkOutput()
			if err != nil {
				return err
			}
			return a.withInstall(&flags.install, func(install *datadir.Install) error {
				return a.conflicts(command.Context(), install, flags)
			})
		},
	}
	flags.install.add(command)
	jobsFlag(command, &flags.opts.Workers)
	command.Flags().BoolVar(&flags.opts.All, "all", false, "give every lost field of a record, not the first 20")
	command.Flags().StringVarP(&flags.output, "output", "o", "", "write the report as one `FILE.html`")
	command.Flags().BoolVar(&flags.force, "force", false, "replace that file if it exists")
	return command
}

func (f *conflictFlags) checkOutput() error {
	extension := text.Extension(f.output)
	switch {
	case f.output == "" && f.force:
		return usagef("--force is for the file of -o")
	case f.output == "":
		return nil
	case extension != ".html" && extension != ".htm":
		return usagef("-o writes a page, so its name must end in .html; --json prints the report for programs")
	}
	return safefile.Check(f.output, f.force)
}

func (a *app) conflicts(ctx context.Context, install *datadir.Install, flags conflictFlags) error {
	progress, clearProgress := a.countedProgress("comparing records")
	flags.opts.Progress = progress
	found, err := compare.FindConflicts(ctx, install, flags.opts)
	clearProgress()
	if errors.Is(err, compare.ErrNoPlugin) {
		return usageError{err}
	}
	if err == nil && flags.output != "" {
		err = writeConflictPage(ctx, found, install, flags)
	}
	if err != nil {
		return err
	}
	err = a.print(struct {
		installJSON
		*compare.Conflicts
		Errors []string `json:"errors"`
		Output string   `json:"output,omitempty"`
	}{aboutInstall(install), found, errorTexts(found.Errors), flags.output}, func() { a.printConflicts(found, flags) })
	return cmp.Or(err, a.noteErrors(found.Errors))
}

func writeConflictPage(ctx context.Context, found *compare.Conflicts, in *datadir.Install, flags conflictFlags) error {
	title := "Conflicts in " + in.Game().Title()
	if flags.opts.Plugin != "" {
		title = "Conflicts of " + flags.opts.Plugin
	}
	return safefile.Write(ctx, flags.output, flags.force, func(file *os.File) error {
		out := bufio.NewWriter(file)
		return cmp.Or(found.WriteHTML(out, title), out.Flush())
	})
}

func (a *app) printConflicts(found *compare.Conflicts, flags conflictFlags) {
	if len(found.Pairs) > 0 {
		pairs := newTable("loses", "to", "records", "fields")
		for _, pair := range found.Pairs {
			pairs.add(pair.Loser, pair.Winner, pair.Records, pair.Fields)
		}
		a.printTable(pairs)
		a.linef("")
	}
	if flags.output == "" {
		for _, record := range found.Records {
			a.printConflict(record)
		}
		a.printHiddenFiles(found.Files)
	}
	a.linef("a change is lost in %d of %s; mods hide %s from each other",
		len(found.Records), text.Count(found.Overridden, "overridden record"), text.Count(len(found.Files), "file"))
	for _, doubt := range found.NotJudged {
		a.linef("not judged: %s", doubt)
	}
	if flags.output != "" {
		a.linef("wrote %s", flags.output)
	}
}

func (a *app) printConflict(record compare.ConflictRecord) {
	a.linef("%s", strings.Join(strings.Fields(record.Type.String()+" "+record.EditorID), " ")+" "+record.Key.String())
	width := 0
	for _, plugin := range record.Plugins {
		width = max(width, min(uniseg.StringWidth(plugin), maxPadding))
	}
	for _, lost := range record.Fields {
		a.linef("  %s", lost.Path)
		for i, value := range lost.Values {
			padding := max(width-uniseg.StringWidth(value.Plugin), 0)
			a.linef("    %-4s  %s%*s  %s", lost.Role(i), value.Plugin, padding, "", value.Value)
		}
	}
	if record.MoreFields > 0 {
		a.linef("  and %s; --all lists them", text.Count(record.MoreFields, "more field"))
	}
	a.linef("")
}

func (a *app) printHiddenFiles(files []datadir.HiddenFile) {
	if len(files) == 0 {
		return
	}
	rows := newTable("file", "comes from", "hidden in")
	for _, file := range files {
		var others []string
		for _, source := range file.Hidden {
			others = append(others, source.Supplier())
		}
		rows.add(file.Path, file.Winner.Supplier(), joined(others))
	}
	a.printTable(rows)
	a.linef("")
}
