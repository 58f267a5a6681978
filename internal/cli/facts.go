package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/oracle/facts"
)

func factsCommand(a *app) *cobra.Command {
	var opts check.Options
	var install installFlags
	var records bool
	command := &cobra.Command{
		Use:   "facts PATH...",
		Short: "Print one JSON line per archive, plugin, mesh and tree",
		Long: `Print one JSON line per archive, plugin, mesh and tree.

Any other reader can print the same lines; "crosscheck --against" compares them.
The keys are in docs/facts.md. With --plugins, --data or --esm, one more line
describes the load order.`,
		Example: "  byrokit facts testdata/Data\n  byrokit facts --records testdata/Data/Mod.esp --game sse",
		Args:    install.orTakes(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			paths, absent := allExisting(args)
			a.printed = true // the lines are the only output, with --json too
			if records {
				return cmp.Or(absent, a.recordFacts(command.Context(), paths, &install))
			}
			return cmp.Or(absent, a.withOptionalInstall(&install, paths, &opts, func() error {
				return a.facts(command, paths, opts)
			}))
		},
	}
	jobsFlag(command, &opts.Workers)
	command.Flags().BoolVar(&records, "records", false,
		"print a line for each record of a plugin, with its links and its count of undecoded bytes")
	install.add(command)
	return command
}

func (a *app) facts(command *cobra.Command, paths []string, opts check.Options) error {
	if !a.screen {
		var clearBar func()
		opts.Progress, clearBar = a.progress("reading")
		defer clearBar()
	}
	var failed error
	err := facts.Gather(command.Context(), paths, opts, func(line facts.Facts) error {
		if err := line.Err(); err != nil {
			a.notef("%s: %v", line.File(), err)
			failed = errReported
		}
		return facts.Write(a.stdout, line)
	})
	return cmp.Or(err, failed)
}
