package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/text"
)

type checkFlags struct {
	all     bool
	blocks  bool
	opts    check.Options
	quiet   bool
	strict  bool
	install installFlags
}

func checkCommand(a *app) *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:     "check [PATH...] [--data FOLDER] [--mod FOLDER]",
		Aliases: []string{"verify"},
		Short:   "Read everything in files, folders and archives, and report what is wrong",
		Long: `Read everything in files, folders and archives, and report what is wrong.

Every archive entry is unpacked, every record inflated and every mesh block
decoded. Warnings are for what is odd but readable, and leave the exit status 0.

Given an install, it also checks the load order, follows the links from plugins
to meshes to materials and textures, and lists what is missing and who asks for it.

Given --mod, it says whether that mod is fit to release: dirty records, broken
links, missing and unused files, leftovers of old Skyrim, and whether a plugin
could be light. The rest of the install only supplies what the mod needs.`,
		Example: `  byrokit check --data testdata/Data
  byrokit check testdata/Data/Base.bsa
  byrokit check --mod testdata/Mods/Rival --data testdata/Data`,
		Args: flags.install.orTakes(1, -1),
		RunE: func(command *cobra.Command, args []string) error { return a.check(command, args, flags) },
	}
	jobsFlag(command, &flags.opts.Workers)
	flags.install.add(command)
	command.Flags().BoolVarP(&flags.quiet, "quiet", "q", false, "count warnings without listing them")
	command.Flags().BoolVar(&flags.all, "all", false, "with --mod: list every warning, not just the first of each kind")
	command.Flags().BoolVar(&flags.strict, "strict", false, "exit with status 1 for a warning too")
	command.Flags().BoolVar(&flags.blocks, "blocks", false, "list how the blocks of meshes were read, type by type")
	return command
}

func (a *app) check(command *cobra.Command, args []string, flags checkFlags) error {
	if flags.all && (flags.quiet || len(flags.install.opts.Mods) == 0) {
		return usagef("--all needs --mod, and cannot go with --quiet")
	}
	if flags.quiet && a.json {
		a.notef("warning: --quiet has no effect with --json, which lists every finding")
	}
	paths, absent := allExisting(args)
	flags.install.share(&flags.opts)
	if flags.install.named() {
		return cmp.Or(a.checkInstall(command.Context(), paths, flags), absent)
	}
	if len(paths) == 0 {
		return absent
	}
	defer collectEarly(parallel.Workers(flags.opts.Workers))()
	var clearBar func()
	flags.opts.Progress, clearBar = a.progress("checking")
	report, err := check.Files(command.Context(), paths, flags.opts)
	clearBar()
	if err != nil {
		return err
	}
	defer a.noteWarnings(flags.opts.Encodings.Unused())
	err = a.print(report, func() {
		a.printFindings(report.Findings, flags)
		a.printTotals(report, flags)
	})
	return cmp.Or(err, absent, a.checkVerdict(report, flags))
}

func (a *app) printFindings(findings []check.Finding, flags checkFlags) {
	listed := false
	for _, finding := range findings {
		if !flags.quiet || finding.Severity == check.SeverityError {
			a.linef("%s", finding)
			listed = true
		}
	}
	if listed {
		a.linef("")
	}
}

// printTotals prints what was read, and then what was not.
func (a *app) printTotals(report *check.Report, flags checkFlags) {
	if flags.blocks {
		a.printBlockTotals(report.Blocks)
	}
	totals := newTable("format", "files", "bytes", "warnings", "errors")
	for _, row := range report.Formats {
		totals.add(row.Format, row.Files, byteSize(row.Bytes), row.Warnings, row.Errors)
	}
	totals.add("total", report.Files, byteSize(report.Bytes), report.Warnings, report.Errors)
	a.printTable(totals)
	var passed []string
	for _, kind := range report.PassedOver {
		passed = append(passed, fmt.Sprintf("%d %s", kind.Files, kind.Kind))
	}
	if passed != nil {
		a.linef("passed over: %s", strings.Join(passed, ", "))
	}
	for _, note := range report.Notes {
		a.linef("%s", note)
	}
}

func (a *app) printBlockTotals(blocks check.BlockTotals) {
	types := newTable("block type", "clean", "recovered", "unknown")
	for _, row := range blocks.Types {
		types.add(row.Type, row.Clean, row.Recovered, row.Unknown)
	}
	types.add("total", blocks.Clean, blocks.Recovered, blocks.Unknown)
	a.printTable(types)
	a.linef("")
}

// checkVerdict names the first error on stderr when the report has gone to a file or a pipe.
func (a *app) checkVerdict(report *check.Report, flags checkFlags) error {
	first := slices.IndexFunc(report.Findings, func(f check.Finding) bool { return f.Severity == check.SeverityError })
	switch {
	case first < 0 && flags.strict && report.Warnings > 0:
		return fmt.Errorf("%s, and --strict allows none", text.Count(report.Warnings, "warning"))
	case first < 0:
		return nil
	case a.screen:
		return errReported
	}
	return fmt.Errorf("%s, beginning with %s", text.Count(report.Errors, "error"), report.Findings[first])
}
