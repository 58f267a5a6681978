package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/edit"
)

// dryRunFlag gives --dry-run to a command that writes changed copies.
func dryRunFlag(command *cobra.Command, target *bool) {
	command.Flags().BoolVar(target, "dry-run", false, "say what would be written, and write nothing")
}

// writePlan writes the files of a job. An output that is an input is a mistake in the call.
func writePlan(ctx context.Context, plan *edit.Plan, options edit.WriteOptions) error {
	err := plan.Write(ctx, options)
	if errors.Is(err, edit.ErrInPlace) {
		return usageError{err}
	}
	return err
}

// printPlan tells people which files were written.
func (a *app) printPlan(plan *edit.Plan, options edit.WriteOptions) {
	verb := "wrote"
	if options.DryRun {
		verb = "would write"
	}
	for _, file := range plan.Files {
		a.linef("%s %s: %s", verb, file.Path, byteSize(file.Size))
	}
}
