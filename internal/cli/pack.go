package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

type packFlags struct {
	selectionFlags
	opts     bsa.PackOptions
	output   string
	textures bool
	quiet    bool
}

func packCommand(a *app) *cobra.Command {
	var flags packFlags
	command := &cobra.Command{
		Use:   "pack DIR -o ARCHIVE --game GAME",
		Short: "Make an archive for a game from a folder",
		Long: `Make an archive for a game from a folder, which stands for the game's Data folder.

The game decides the format, and the files decide the flags. Sounds, voices and string
tables stay uncompressed, and identical files are stored once. The same files always
give the same bytes. An existing archive is replaced only by a finished one.

What the games do not look for in an archive is left out, with a warning: plugins,
other archives, DLLs, meta.ini, fomod/ and names that begin with a dot.

` + patternHelp,
		Example: "  byrokit pack testdata/Data -o Demo.bsa --game sse --include meshes --include textures",
		Args:    takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if flags.textures {
				flags.opts.Format = bsa.BA2Texture
			} else if command.Flags().Changed("textures") {
				flags.opts.Format = bsa.BA2General
			}
			return a.pack(command.Context(), args[0], flags)
		},
	}
	flags.register(command)
	gameFlag(command, &flags.opts.Game)
	jobsFlag(command, &flags.opts.Workers)
	command.Flags().StringVarP(&flags.output, "output", "o", "", "write the file `ARCHIVE`")
	command.Flags().BoolVar(&flags.textures, "textures", false,
		"make a texture BA2 (implied when every file is a DDS; --textures=false forbids it)")
	command.Flags().BoolVar(&flags.opts.Uncompressed, "uncompressed", false, "store every file as it is")
	command.Flags().BoolVar(&flags.opts.Force, "force", false, "replace ARCHIVE if it is already there")
	command.Flags().BoolVarP(&flags.quiet, "quiet", "q", false, "print no summary")
	return command
}

type packed struct {
	File string    `json:"file"`
	Game game.Game `json:"game"`
	archiveHeader
	Shared    int            `json:"shared"`
	InputSize int64          `json:"input_size"`
	Size      int64          `json:"size"`
	Warnings  []diag.Warning `json:"warnings"`
	LeftOut   []bsa.LeftOut  `json:"left_out"`
}

func (a *app) pack(ctx context.Context, dir string, flags packFlags) (err error) {
	if flags.output == "" {
		return usagef("name the archive to write with -o ARCHIVE")
	} else if flags.opts.Game == game.Unknown {
		return usagef("name the game with --game, which decides the archive's format")
	}
	dir, err = existing(dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return usagef("%s is not a folder", dir)
	}
	flags.opts.Filter, err = flags.filter()
	if err != nil {
		return err
	}
	var clearBar func()
	flags.opts.CodePage = flags.page
	flags.opts.Progress, clearBar = a.progress("packing")
	output := casepath.Find(flags.output)
	result, err := bsa.PackFolder(ctx, output, dir, flags.opts)
	clearBar()
	if err != nil {
		return a.allButLast(err)
	}
	for _, warning := range result.Warnings {
		a.notef("%s: warning: %s", output, warning)
	}
	summary := packed{
		File: output, Game: flags.opts.Game, archiveHeader: describeHeader(result.Header), Shared: result.Shared,
		InputSize: result.InputSize, Size: result.Size, Warnings: result.Warnings, LeftOut: orEmpty(result.LeftOut),
	}
	return a.print(summary, func() {
		if !flags.quiet {
			a.linef("packed %s (%s) into %s, a %s of %s", text.Count(int(result.Header.Files), "file"),
				byteSize(result.InputSize), output, result.Header, byteSize(result.Size))
		}
	})
}

// allButLast prints joined errors on lines of their own, and returns the last for the program's end to print.
func (a *app) allButLast(err error) error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return err
	}
	errs := joined.Unwrap()
	for _, err := range errs[:len(errs)-1] {
		a.notef("%v", err)
	}
	return errs[len(errs)-1]
}
