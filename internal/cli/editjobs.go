package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/internal/text"
)

// jobFlags are the flags of the commands that write changed copies.
type jobFlags struct {
	output string
	write  edit.WriteOptions
}

func (f *jobFlags) add(command *cobra.Command, outputUsage string) {
	command.Flags().StringVarP(&f.output, "output", "o", "", outputUsage)
	_ = command.MarkFlagRequired("output") // fails only for a flag that does not exist
	command.Flags().BoolVar(&f.write.Force, "force", false, "replace outputs that exist, but never an input")
	dryRunFlag(command, &f.write.DryRun)
}

// checkFolder fails unless the output can be a folder.
func (f *jobFlags) checkFolder() error {
	if info, err := os.Stat(f.output); f.output == "" || err == nil && !info.IsDir() {
		return usagef("-o must name a folder, and %q is none", f.output)
	}
	return nil
}

// finishJob writes the files of a job, and then prints its report and its warnings.
func (a *app) finishJob(
	ctx context.Context, plan *edit.Plan, f *jobFlags, warnings []diag.Warning, object any, forPeople func(),
) error {
	err := writePlan(ctx, plan, f.write)
	if err != nil {
		return err
	}
	err = a.print(object, func() {
		forPeople()
		a.printPlan(plan, f.write)
	})
	a.noteWarnings(warnings)
	return err
}

// withSubject opens the install that the flags choose, with a plugin that is named by its path or by its name there.
// Unlike withInstall it leaves the faults of other plugins to the job, which knows whether they matter.
func (a *app) withSubject(f *installFlags, plugin string, use func(install *datadir.Install, name string) error) error {
	f.esms = append(f.esms, plugin)
	install, err := f.openInstall()
	if err != nil {
		return err
	}
	defer install.Close()
	for _, assumption := range install.Assumptions() {
		a.notef("%s", assumption)
	}
	name := plugin[strings.LastIndexAny(plugin, `/\`)+1:]
	if text.Extension(name) == ".ghost" {
		name = name[:len(name)-len(".ghost")]
	}
	return installError(use(install, name))
}
