package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/internal/text"
)

func replaceCommand(a *app) *cobra.Command {
	var options edit.ReplaceOptions
	var flags jobFlags
	command := &cobra.Command{
		Use:   "replace OLD NEW PATH... -o DIR",
		Short: "Change the paths of assets in plugins, meshes and materials",
		Long: `Change the paths of assets in plugins, meshes and materials.

OLD is any part of a path, in any letter case and with either slash. If it begins
with a top folder such as textures/, it also matches the paths that leave that
folder out. Only fields that hold a path change. A PATH is a file, an archive or
a folder; DIR gets the files that change, at their paths below that PATH.`,
		Example: `  byrokit replace textures/demo/ textures/mine/ testdata/Data -o moved
  byrokit replace crate.nif box.nif testdata/Data/Base.esm -o moved --dry-run --force`,
		Args: takes(3, -1),
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] == "" {
				return usagef("OLD is empty; give the part of a path that is to change")
			}
			var absent error
			options.Paths, absent = allExisting(args[2:])
			if err := errors.Join(absent, flags.checkFolder()); err != nil {
				return err
			}
			options.Old, options.New, options.Output = args[0], args[1], flags.output
			replacement, err := edit.Replace(command.Context(), options)
			if err != nil {
				return a.refuseAll(err)
			}
			if replacement.Searched == 0 {
				return usagef("there is no plugin, mesh or material among %s", text.Count(replacement.PassedOver, "file"))
			}
			return a.finishJob(command.Context(), &replacement.Plan, &flags, replacement.Warnings, struct {
				*edit.Replacement
				Warnings []diag.Warning `json:"warnings"`
				DryRun   bool           `json:"dry_run"`
			}{replacement, orEmpty(replacement.Warnings), flags.write.DryRun}, func() { a.printReplacement(replacement) })
		},
	}
	gameFlag(command, &options.Format.Game)
	encodingFlag(command, &options.Format.CodePage)
	jobsFlag(command, &options.Workers)
	flags.add(command, "write the changed files into the folder `DIR`")
	return command
}

// refuseAll prints each of several joined errors on a line of its own, and returns the error that ends the command.
func (a *app) refuseAll(err error) error {
	several, joined := err.(interface{ Unwrap() []error })
	if !joined || len(several.Unwrap()) == 1 || a.json {
		return err
	}
	_ = a.noteErrors(several.Unwrap()) // the error below says more
	return fmt.Errorf("%d files cannot be changed safely, so nothing is written", len(several.Unwrap()))
}

func (a *app) printReplacement(r *edit.Replacement) {
	file := ""
	for _, change := range r.Changes {
		if change.File != file {
			file = change.File
			a.linef("%s", file)
		}
		where := change.Field
		if change.Record != nil {
			where = change.Record.String() + " " + where
		}
		a.linef("  %s: %s -> %s", where, change.Old, change.New)
	}
	a.linef("%s changed in %d of %s; %s of other kinds passed over", text.Count(len(r.Changes), "path"),
		len(r.Files), text.Count(r.Searched, "file"), text.Count(r.PassedOver, "file"))
}
