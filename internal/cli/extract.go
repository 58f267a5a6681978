package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

// Bsaextract runs the bsaextract program, which is "byrokit extract" by itself, and returns its exit status.
func Bsaextract(args []string, stdout, stderr io.Writer) int {
	command := func(a *app) *cobra.Command { return newExtractCommand(a, "bsaextract", "bsaextract") }
	return runProgram(command, args, stdout, stderr)
}

func extractCommand(a *app) *cobra.Command {
	command := newExtractCommand(a, "extract", "byrokit extract")
	command.Aliases = []string{"unpack"}
	return command
}

type extractFlags struct {
	selectionFlags
	opts   bsa.ExtractOptions
	output string
	list   bool
	quiet  bool
}

func newExtractCommand(a *app, name, call string) *cobra.Command {
	var flags extractFlags
	command := &cobra.Command{
		Use:   name + " ARCHIVE... [GLOB...] -o DIR",
		Short: "Write the files in archives to a folder",
		Long: `Write the files in BSA and BA2 archives to a folder.

Nothing is written outside DIR, and a file appears only when it is whole. Folders
that are already there are used whatever their letter case.

` + patternHelp,
		Example: "  " + call + " testdata/Data/Base.bsa -o unpacked\n" +
			"  " + call + " testdata/Data/Base.bsa '*.nif' --exclude 'meshes/actors' -o unpacked-meshes\n" +
			"  " + call + " testdata/Data/Base.bsa --list",
		Args: takes(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			if flags.list {
				for _, ignored := range []string{"output", "force"} {
					if command.Flags().Changed(ignored) {
						a.notef("warning: --list writes no file, so --%s is ignored", ignored)
					}
				}
				return a.list(command.Context(), args, flags.selectionFlags, false)
			}
			return a.extract(command.Context(), args, flags)
		},
	}
	flags.register(command)
	jobsFlag(command, &flags.opts.Workers)
	command.Flags().StringVarP(&flags.output, "output", "o", "",
		"write into the folder `DIR`, which is made if need be")
	command.Flags().BoolVar(&flags.opts.Force, "force", false, "replace files that are already there")
	command.Flags().BoolVarP(&flags.list, "list", "l", false, "list the files instead of writing them")
	command.Flags().BoolVarP(&flags.quiet, "quiet", "q", false, "print no summary")
	return command
}

type extraction struct {
	Output   string         `json:"output"`
	Files    int            `json:"files"`
	Bytes    int64          `json:"bytes"`
	Warnings []diag.Warning `json:"warnings"`
	*archiveRun
}

func (a *app) extract(ctx context.Context, args []string, flags extractFlags) error {
	if flags.output == "" {
		return usagef("name the folder to write into with -o DIR, or give --list")
	}
	run, err := a.newArchiveRun(args, flags.selectionFlags)
	if err != nil {
		return err
	}
	done := extraction{Output: casepath.Find(flags.output), Warnings: []diag.Warning{}, archiveRun: run}
	flags.opts.Filter = run.filter
	for path, archive := range run.archives {
		var clearBar func()
		flags.opts.Progress, clearBar = a.progress("extracting")
		result, err := archive.Extract(ctx, done.Output, flags.opts)
		clearBar()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if _, ofEntry := errors.AsType[*bsa.EntryError](err); err != nil && !ofEntry {
			run.fail(path, "", err)
			continue
		}
		done.Files, done.Bytes = done.Files+result.Files, done.Bytes+result.Bytes
		done.Warnings = append(done.Warnings, result.Warnings...)
		run.missed(result.Unmatched)
		for _, warning := range result.Warnings {
			a.notef("%s: warning: %s", path, warning)
		}
		for _, failure := range result.Failures {
			run.fail(path, failure.Entry.Path(), failure)
		}
		unlisted := result.Failed - len(result.Failures)
		run.listed, run.Failed = run.listed+unlisted, run.Failed+unlisted
	}
	return cmp.Or(a.print(done, func() {
		if !flags.quiet && run.opened > 0 {
			a.linef("extracted %s (%s) to %s", text.Count(done.Files, "file"), byteSize(done.Bytes), done.Output)
		}
	}), run.verdict())
}
