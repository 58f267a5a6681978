package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
)

type dumpFlags struct {
	fields bool
	at     *bytePlace
	block  *int   // the one block of a mesh to show
	frame  *int   // the one frame of a Havok clip to show
	record string // the one record of a plugin to show

	page     codepage.CodePage
	game     game.Game
	language esm.Language
	install  *installFlags
}

// summary prints what people look for first in one file, or with --json an object that has "file" and "format".
type summary func(a *app, ctx context.Context, in *input, flags dumpFlags) error

// summaries holds the formats that have a summary of their own. Any other is shown as an outline of its fields.
var summaries = map[format.Format]summary{
	format.Archive:  (*app).dumpArchive,
	format.Plugin:   (*app).dumpPlugin,
	format.Strings:  (*app).dumpStrings,
	format.Mesh:     (*app).dumpMesh,
	format.Tree:     (*app).dumpTree,
	format.Texture:  (*app).dumpTexture,
	format.Material: (*app).dumpMaterial,
	format.Havok:    (*app).dumpHavok,
	format.FaceGen:  (*app).dumpFaceGen,
	format.Script:   (*app).dumpScript,
	format.Geometry: (*app).dumpGeometry,

	format.StarfieldMaterial: (*app).dumpStarfieldMaterial,
	format.HavokTagfile:      (*app).dumpHavokTagfile,
}

func dumpCommand(a *app) *cobra.Command {
	var install installFlags
	var flags dumpFlags
	var block, frame int
	command := &cobra.Command{
		Use:     "dump FILE [ENTRY] | ID",
		Aliases: []string{"info"},
		Short:   "Show one file of any format, loose or inside an archive, or one record",
		Long: `Show one file of any format, loose or inside an archive, or one record.

--fields shows every byte as a tree of named fields, and --at names the field that
holds one byte. A damaged file is shown up to the damage.

A plugin opens with a summary, and then each record is shown with named fields.
Given an install, a link also has the editor ID of the record that it leads to.

Given an install, ID is an editor ID, a runtime ID or a key such as
012EB7:Skyrim.esm. The winning version is shown, and then each plugin's version
with the fields that it adds (+), removes (-) or changes (~). A FILE that is
not on disk is then the copy that the game would load.`,
		Example: `  byrokit dump testdata/Data/meshes/demo/crate.nif
  byrokit dump testdata/Data/meshes/demo/crate.nif --block 0
  byrokit dump testdata/Data/meshes/demo/crate.nif --at 0x100
  byrokit dump testdata/Data/Base.bsa --fields
  byrokit dump testdata/Data/Mod.esp
  byrokit dump testdata/Data/Mod.esp --record DemoCrate
  byrokit dump DemoGuard --data testdata/Data`,
		Args: takes(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			flags.page, flags.game, flags.language = install.opts.CodePage, install.opts.Game, install.opts.Language
			flags.install = &install
			if command.Flags().Changed("block") {
				flags.block = &block
			}
			if command.Flags().Changed("frame") {
				flags.frame = &frame
			}
			if command.Flags().Changed("record") && flags.record == "" {
				return usagef("--record needs the ID of a record")
			}
			return a.dump(command.Context(), args, flags, &install)
		},
	}
	install.add(command)
	set := command.Flags()
	set.BoolVar(&flags.fields, "fields", false, "show every field, with its offset and size")
	typedFlag(command, &flags.at, "at", "name the field that holds the byte at `OFFSET`, such as 412 or 0x19C",
		parseBytePlace)
	set.IntVar(&block, "block", 0, "show every field of block `N` of a mesh")
	set.StringVar(&flags.record, "record", "",
		"show every field of one record of a plugin, by its editor `ID`, FormID or key")
	set.IntVar(&frame, "frame", 0, "show the pose at frame `N` of a Havok clip, counted from 0")
	command.MarkFlagsMutuallyExclusive("block", "record", "frame")
	return command
}

func (a *app) dump(ctx context.Context, args []string, flags dumpFlags, install *installFlags) error {
	switch {
	case flags.fields && flags.at != nil:
		return usagef("--at shows one field and --fields shows all; give one of them")
	case flags.frame != nil && (flags.fields || flags.at != nil):
		return usagef("--frame shows a pose, and --fields and --at show bytes; give one of them")
	case !namesRecord(args, install):
		file, err := winningCopy(args, install)
		if err != nil {
			return err
		}
		flags.page = a.pageOfFile(file[0], install)
		return a.dumpFile(ctx, file, flags)
	case flags.frame != nil:
		return usagef("--frame is for Havok clips, and %s names a record", args[0])
	case flags.block != nil || flags.record != "":
		return usagef("--block and --record pick a part of a file, and %s names a record already", args[0])
	case flags.fields || flags.at != nil:
		return a.dumpWinnerFields(ctx, args[0], flags, install)
	}
	return a.dumpRecord(ctx, args[0], install)
}

// dumpWinnerFields shows the winning version of a record where it lies in its plugin.
func (a *app) dumpWinnerFields(ctx context.Context, id string, flags dumpFlags, choice *installFlags) error {
	return a.withOrder(ctx, choice, func(install *datadir.Install, order *esm.LoadOrder) error {
		form, err := order.Find(ctx, id)
		if err != nil {
			return err
		}
		header, err := form.Read()
		if err != nil {
			return err
		}
		report, err := install.Inspect(ctx)
		if err != nil {
			return err
		}
		flags.record, flags.game, flags.page = header.FormID.String(), install.Game(), form.Plugin.CodePage()
		return a.dumpFile(ctx, []string{report.Plugins[form.Plugin.Index].Path}, flags)
	})
}

func (a *app) dumpFile(ctx context.Context, args []string, flags dumpFlags) error {
	f, closer, err := openFile(args, format.Options{CodePage: flags.page, Game: flags.game, Language: flags.language})
	if err != nil {
		return err
	}
	defer closer.Close()
	summarize := summaries[f.Format]
	// The JSON of a block without --fields is the object of its values.
	showsTree := flags.fields || flags.at != nil || flags.record != "" || flags.block != nil && !a.json
	switch {
	case !f.Format.Readable() && (summarize == nil || showsTree || flags.frame != nil):
		err = diag.Unsupportedf("%s", f.Format.Title())
	case flags.block != nil && f.Format != format.Mesh:
		return usagef("--block is for meshes, and %s is not one", f)
	case flags.frame != nil && f.Format != format.Havok:
		return usagef("--frame is for Havok clips, and %s is not one", f)
	case flags.record != "" && f.Format != format.Plugin:
		return usagef("--record is for plugins, and %s is not one", f)
	case flags.record != "" && !flags.fields && flags.at == nil && !a.json:
		err = a.dumpPluginRecord(ctx, f, flags)
	case showsTree || summarize == nil:
		err = a.dumpFields(ctx, f, flags)
	default:
		err = summarize(a, ctx, newInput(f, closer), flags)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f, err)
	}
	return nil
}
