package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
)

type dumpFlags struct {
	block    *int // the one block of a mesh to show
	page     codepage.CodePage
	game     game.Game
	language esm.Language
}

// dumper prints one file: an indented tree with offsets, or with --json one object that has "file" and "format".
type dumper func(a *app, ctx context.Context, in *input, flags dumpFlags) error

var dumpers = map[format.Format]dumper{
	// Archives.
	format.Archive: (*app).dumpArchive,

	// Plugins.
	format.Plugin:  (*app).dumpPlugin,
	format.Strings: (*app).dumpStrings,

	// Meshes.
	format.Mesh: (*app).dumpMesh,

	// Trees and small assets.
	format.Tree:     (*app).dumpTree,
	format.Texture:  (*app).dumpTexture,
	format.Material: (*app).dumpMaterial,
	format.FaceGen:  (*app).dumpFaceGen,
}

func dumpCommand(a *app) *cobra.Command {
	var install installFlags
	var block int
	command := &cobra.Command{
		Use:     "dump FILE [ENTRY] | ID",
		Aliases: []string{"info"},
		Short:   "Show one file of any format, loose or inside an archive, or one record",
		Long: `Show one file of any format, loose or inside an archive, or one record.

Given an install, ID is an editor ID, a runtime ID or a key such as
012EB7:Skyrim.esm. The winning version is shown, and then each plugin's version
with the subrecords that it adds (+), removes (-) or changes (~). A FILE that is
not on disk is then the copy that the game would load.`,
		Example: `  byrokit dump testdata/Data/meshes/demo/crate.nif
  byrokit dump testdata/Data/meshes/demo/crate.nif --block 0
  byrokit dump testdata/Data/Mod.esp
  byrokit dump DemoGuard --data testdata/Data`,
		Args: takes(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if namesRecord(args, &install) {
				return a.dumpRecord(command.Context(), args[0], &install)
			}
			flags := dumpFlags{page: install.opts.CodePage, game: install.opts.Game, language: install.opts.Language}
			if command.Flags().Changed("block") {
				flags.block = &block
			}
			return a.dumpFile(command.Context(), winningCopy(args, &install), flags)
		},
	}
	install.add(command)
	command.Flags().IntVar(&block, "block", 0, "show every field of block `N` of a mesh")
	return command
}

func (a *app) dumpFile(ctx context.Context, args []string, flags dumpFlags) error {
	in, err := openInput(args, flags.page)
	if err != nil {
		return err
	}
	defer in.Close()
	dump := dumpers[in.format]
	if dump == nil {
		return fmt.Errorf("%s: %w", in, diag.Unsupportedf("%s", in.format.Title()))
	}
	if flags.block != nil && in.format != format.Mesh {
		return usagef("--block is for meshes, and %s is not one", in)
	}
	if err := dump(a, ctx, in, flags); err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	return nil
}
