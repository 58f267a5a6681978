package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/oracle"
)

func factsCommand(a *app) *cobra.Command {
	var opts oracle.Options
	command := &cobra.Command{
		Use:   "facts PATH...",
		Short: "Print one JSON line per archive, plugin, mesh and tree",
		Long: `Print one JSON line per archive, plugin, mesh and tree.

Any other reader can print the same lines; "crosscheck --against" compares them.
The keys are in docs/facts.md.`,
		Example: "  byrokit facts testdata/Data",
		Args:    takes(1, -1),
		RunE:    func(command *cobra.Command, args []string) error { return a.facts(command, args, opts) },
	}
	jobsFlag(command, &opts.Workers)
	return command
}

func (a *app) facts(command *cobra.Command, args []string, opts oracle.Options) error {
	a.printed = true // the lines are the only output, with --json too
	paths, absent := allExisting(args)
	if !a.screen {
		var clearBar func()
		opts.Progress, clearBar = a.progress("reading")
		defer clearBar()
	}
	var failed error
	err := oracle.Gather(command.Context(), paths, opts, func(facts oracle.Facts) error {
		if err := facts.Err(); err != nil {
			a.notef("%s: %v", facts.File(), err)
			failed = errReported
		}
		return oracle.WriteFacts(a.stdout, facts)
	})
	return cmp.Or(err, absent, failed)
}
