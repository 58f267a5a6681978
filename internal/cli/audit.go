package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/audit"
)

var checklists = map[string]func(context.Context, *datadir.Install, check.Options) (*audit.Audit, error){
	"skyrim": audit.Skyrim, "speedtree": audit.SpeedTree,
}

func auditCommand(a *app) *cobra.Command {
	var opts check.Options
	var install installFlags
	command := &cobra.Command{
		Use:   "audit skyrim|speedtree --data FOLDER",
		Short: "Answer one of the engine's audit checklists from an install, as Markdown",
		Long: `Answer one of the ByroRedux engine's audit checklists from an install, as Markdown.

Each row has a verdict, a count with its denominator, and examples. A question that
the install cannot answer is "not checked" and says why; it never passes. The exit
status is 1 if a row fails.`,
		Example:   "  byrokit audit skyrim --data testdata/Data\n  byrokit audit speedtree --data testdata/Data --json",
		Args:      takes(1, 1),
		ValidArgs: slices.Sorted(maps.Keys(checklists)),
		RunE: func(command *cobra.Command, args []string) error {
			return a.audit(command.Context(), args[0], &install, opts)
		},
	}
	jobsFlag(command, &opts.Workers)
	install.add(command)
	return command
}

func (a *app) audit(ctx context.Context, checklist string, flags *installFlags, opts check.Options) error {
	answer := checklists[strings.ToLower(checklist)]
	if answer == nil {
		return usagef("the checklists are skyrim and speedtree, and not %q%s", checklist,
			text.Suggest(checklist, maps.Keys(checklists)))
	}
	flags.share(&opts)
	install, err := flags.openInstall()
	if err != nil {
		return err
	}
	defer install.Close()
	var clearBar func()
	opts.Progress, clearBar = a.progress("auditing")
	report, err := answer(ctx, install, opts)
	clearBar()
	if err != nil {
		return err
	}
	// A failed write shows when flushing.
	if err := a.print(report, func() { _ = report.WriteMarkdown(a.stdout) }); err != nil {
		return err
	}
	a.noteWarnings(install.Warnings())
	if !report.OK() {
		return fmt.Errorf("the audit fails: %v", report.Verdicts)
	} else if report.Verdicts.Pass == 0 {
		a.notef("nothing passed: %s has no data that this checklist asks about", report.Data)
	}
	return nil
}
