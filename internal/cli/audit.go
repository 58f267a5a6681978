package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/audit"
)

var checklists = map[string]func(context.Context, *datadir.Install, check.Options) (*audit.Audit, error){
	"skyrim": audit.Skyrim, "speedtree": audit.SpeedTree,
}

func auditCommand(a *app) *cobra.Command {
	var opts check.Options
	var install installFlags
	var ecs audit.ECSOptions
	names := append(slices.Sorted(maps.Keys(checklists)), "ecs")
	command := &cobra.Command{
		Use:   "audit {skyrim|speedtree --data FOLDER | ecs [--reader PROGRAM | TRACE...]}",
		Short: "Answer one of the engine's audit checklists, as Markdown",
		Long: `Answer one of the ByroRedux engine's audit checklists, as Markdown.

The checklists skyrim and speedtree are answered from an install. The checklist ecs is
answered from traces: from a --reader's live answers, from files that hold results, or
else from the answers that were recorded from the engine.

Each row has a verdict, a count with its denominator, and examples. A question that
the input cannot answer is "not checked" and says why; it never passes. The exit
status is 1 if a row fails.`,
		Example: `  byrokit audit skyrim --data testdata/Data
  byrokit audit speedtree --data testdata/Data --json
  byrokit audit ecs
  byrokit audit ecs testdata/swap.trace`,
		Args:      takes(1, -1),
		ValidArgs: names,
		RunE: func(command *cobra.Command, args []string) error {
			name := strings.ToLower(args[0])
			switch {
			case name == "ecs":
				ecs.Files = args[1:]
				return a.auditECS(command, ecs)
			case checklists[name] == nil:
				return usagef("the checklists are skyrim, speedtree and ecs, and not %q%s", args[0],
					text.Suggest(args[0], slices.Values(names)))
			case len(args) > 1:
				return usagef("unexpected argument %q; name the install with --data", args[1])
			case command.Flags().Changed("reader") || command.Flags().Changed("timeout"):
				return usagef("--reader and --timeout go with the checklist ecs")
			}
			return a.auditInstall(command.Context(), name, &install, opts)
		},
	}
	jobsFlag(command, &opts.Workers)
	install.add(command)
	command.Flags().StringVar(&ecs.Reader, "reader", "", "for ecs, ask this `PROGRAM` to answer the traces")
	typedFlag(command, &ecs.Timeout, "timeout", "stop each run of --reader after this `TIME`, such as 5m", parseTimeout)
	return command
}

func (a *app) auditECS(command *cobra.Command, opts audit.ECSOptions) error {
	var unused []string
	command.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"reader", "timeout", "json"}, flag.Name) {
			unused = append(unused, "--"+flag.Name)
		}
	})
	switch {
	case unused != nil:
		return usagef("the checklist ecs reads no install, so it has no use for %s", strings.Join(unused, ", "))
	case opts.Reader == "" && command.Flags().Changed("reader"):
		return usagef("--reader names no program")
	case opts.Reader != "" && len(opts.Files) > 0:
		return usagef("name either a --reader or traces that hold results")
	case opts.Reader == "" && opts.Timeout != 0:
		return usagef("--timeout goes with --reader")
	}
	var err error
	opts.Files, err = allExisting(opts.Files)
	if err != nil {
		return err
	}
	report, err := audit.ECS(command.Context(), opts)
	if errors.As(err, new(*exec.Error)) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	return a.printAudit(report, nil, opts.Reader+" answers no traces")
}

func (a *app) auditInstall(ctx context.Context, checklist string, flags *installFlags, opts check.Options) error {
	flags.share(&opts)
	install, err := flags.openInstall()
	if err != nil {
		return err
	}
	defer install.Close()
	var clearBar func()
	opts.Progress, clearBar = a.progress("auditing")
	report, err := checklists[checklist](ctx, install, opts)
	clearBar()
	if err != nil {
		return err
	}
	return a.printAudit(report, install.Warnings(), report.Data+" has no data that this checklist asks about")
}

// printAudit prints a report and then warnings. If no row passed, it gives the reason whyNothing.
func (a *app) printAudit(report *audit.Audit, warnings []diag.Warning, whyNothing string) error {
	// A failed write shows when flushing.
	if err := a.print(report, func() { _ = report.WriteMarkdown(a.stdout) }); err != nil {
		return err
	}
	a.noteWarnings(warnings)
	if !report.OK() {
		return fmt.Errorf("the audit fails: %v", report.Verdicts)
	}
	if report.Verdicts.Pass == 0 {
		a.notef("nothing passed: %s", whyNothing)
	}
	return nil
}
