package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/internal/text"
)

func whichCommand(a *app) *cobra.Command {
	var flags installFlags
	command := &cobra.Command{
		Use:   "which PATH",
		Short: "List every source of a file, the winner first, with the reason",
		Long: `List every source of a file, the winner first, with the reason.

PATH is below the Data folder, in any letter case and with either slash. It can
also be a name as a record or mesh holds it, without meshes/ or textures/.
With --mod or --mo2, each source is shown with the mod that supplies it.`,
		Example: "  byrokit which meshes/demo/crate.nif --data testdata/Data",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withInstall(&flags, func(install *datadir.Install) error { return a.which(install, args[0]) })
		},
	}
	flags.add(command)
	return command
}

func (a *app) which(install *datadir.Install, name string) error {
	files := install.FS()
	path, found := files.Resolve(name)
	sources := files.Sources(path)
	err := a.print(struct {
		installJSON
		Path        string           `json:"path"`
		Approximate bool             `json:"approximate"`
		Sources     []datadir.Source `json:"sources"`
	}{aboutInstall(install), path, files.Approximate(), orEmpty(sources)}, func() {
		if !found {
			return
		}
		a.printSources(path, sources)
		if files.Approximate() {
			a.linef("approximate: how %s chooses among copies is not well established", install.Game().Title())
		}
	})
	if !found {
		message := fmt.Sprintf("%s is neither loose nor in a loaded archive (%d searched)",
			cmp.Or(path, "."), len(files.Archives()))
		if hint := files.Hint(path); hint != "" {
			message += "; " + hint
		}
		err = cmp.Or(err, errors.New(message))
	}
	return err
}

// printSources has a column for mods only if one supplies the file.
func (a *app) printSources(path string, sources []datadir.Source) {
	const modColumn = 1
	rows := newTable(text.Escape(path), "mod", "source", "size", "reason")
	for i, source := range sources {
		outcome := "hidden"
		if i == 0 {
			outcome = "wins"
		}
		rows.add(outcome, cmp.Or(source.Mod, "(the game)"), source.File, byteSize(source.Size), source.Reason)
	}
	if !slices.ContainsFunc(sources, func(source datadir.Source) bool { return source.Mod != "" }) {
		rows = rows.without(modColumn)
	}
	a.printTable(rows)
}
