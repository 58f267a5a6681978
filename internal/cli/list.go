package cli

import (
	"cmp"
	"context"
	"iter"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/bsa"
)

func listCommand(a *app) *cobra.Command {
	var flags selectionFlags
	var long bool
	command := &cobra.Command{
		Use:     "list ARCHIVE... [GLOB...]",
		Aliases: []string{"ls"},
		Short:   "List the files in archives",
		Long:    "List the files in archives, sorted by path.\n\n" + patternHelp,
		Example: `  byrokit list testdata/Data/Base.bsa
  byrokit list -l testdata/Data/Base.bsa '*.nif'`,
		Args: takes(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.list(command.Context(), args, flags, long)
		},
	}
	flags.register(command)
	command.Flags().BoolVarP(&long, "long", "l", false, "show each file's size, and the bytes it takes in the archive")
	return command
}

type listedEntry struct {
	File       string       `json:"file"`
	Path       string       `json:"path"`
	Size       int64        `json:"size"`
	StoredSize int64        `json:"stored_size"`
	Compressed bool         `json:"compressed"`
	Named      bool         `json:"named"`
	Safe       bool         `json:"safe"`
	Texture    *bsa.Texture `json:"texture,omitempty"`
}

func (a *app) list(ctx context.Context, args []string, flags selectionFlags, long bool) error {
	run, err := a.newArchiveRun(args, flags)
	if err != nil {
		return err
	}
	if a.json {
		err = printJSONList(a, "entries", run.entries(ctx), run)
		return cmp.Or(err, context.Cause(ctx), run.verdict())
	}
	if long {
		a.linef("%12s %12s  %s", "size", "stored", "path")
	}
	for e := range run.entries(ctx) {
		if len(run.paths) > 1 {
			e.Path = e.File + ": " + e.Path
		}
		if long {
			a.linef("%12d %12d  %s", e.Size, e.StoredSize, e.Path)
		} else {
			a.linef("%s", e.Path)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return run.verdict()
}

// entries yields the chosen entries of each archive by path, and reports those whose data cannot be there.
// It stops when ctx ends.
func (r *archiveRun) entries(ctx context.Context) iter.Seq[listedEntry] {
	return func(yield func(listedEntry) bool) {
		for file, archive := range r.archives {
			chosen, unmatched := archive.Select(r.filter)
			r.missed(unmatched)
			for _, e := range chosen {
				if ctx.Err() != nil || !yield(r.describe(file, e)) {
					return
				}
			}
		}
	}
}

func (r *archiveRun) describe(file string, e bsa.Entry) listedEntry {
	size, err := e.Size()
	if err != nil {
		r.fail(file, e.Path(), err)
	}
	return listedEntry{
		File: file, Path: e.Path(), Size: size, StoredSize: e.StoredSize(), Compressed: e.Compressed(),
		Named: e.HasName(), Safe: e.CheckName() == nil, Texture: textureOf(e),
	}
}

func textureOf(e bsa.Entry) *bsa.Texture {
	if texture, ok := e.Texture(); ok {
		return &texture
	}
	return nil
}
