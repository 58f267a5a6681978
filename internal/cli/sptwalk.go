package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/spt"
)

// Sptwalk runs the sptwalk program and returns its exit status.
func Sptwalk(args []string, stdout, stderr io.Writer) int {
	return runProgram(sptwalkCommand, args, stdout, stderr)
}

// treeWalk is one run of sptwalk.
type treeWalk struct {
	*app
	page    codepage.CodePage
	summary bool

	result struct {
		Files  int        `json:"files"`
		Whole  int        `json:"whole"` // read to the last byte
		Errors int        `json:"errors"`
		Trees  []treeView `json:"trees"`
	}
	wrongCall error
}

func sptwalkCommand(a *app) *cobra.Command {
	w := &treeWalk{app: a}
	command := &cobra.Command{
		Use:   "sptwalk FILE...",
		Short: "Walk SpeedTree files, loose or inside an archive",
		Long: `List every entry of SpeedTree files, and say where the walk ends and where the
ByroRedux engine's would.

A FILE is a tree, a folder of trees, or an archive. An archive stands for all the
trees in it, unless some of its entries are named after it.

The exit status is 0 when done, even if a walk stops at an unknown tag; 1 when a
file is corrupt; 2 when the call itself is wrong.`,
		Example: `  sptwalk testdata/Data/trees/oak.spt
  sptwalk testdata/Data/Base.bsa trees/maple.spt --json
  sptwalk --summary testdata/Data/trees testdata/Data/Base.bsa`,
		Args: takes(1, -1),
		RunE: func(command *cobra.Command, args []string) error { return w.run(command.Context(), args) },
	}
	command.Flags().BoolVarP(&w.summary, "summary", "s", false, "leave out the entries")
	encodingFlag(command, &w.page)
	return command
}

func (w *treeWalk) run(ctx context.Context, args []string) error {
	w.result.Trees = []treeView{}
	for len(args) > 0 && ctx.Err() == nil {
		args = args[1+w.walkPath(ctx, args[0], args[1:]):]
	}
	err := cmp.Or(ctx.Err(), w.print(w.result, func() {
		if r := w.result; r.Files != 1 {
			w.linef("%s: %d read to the last byte, %d stopped early, %d failed",
				text.Count(r.Files, "tree"), r.Whole, r.Files-r.Whole-r.Errors, r.Errors)
		}
	}), w.wrongCall)
	if err == nil && w.result.Errors > 0 {
		return errReported
	}
	return err
}

// walkPath returns how many of the following arguments it took for entries of an archive.
func (w *treeWalk) walkPath(ctx context.Context, typed string, following []string) int {
	path, err := existing(typed)
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		w.walkFolder(ctx, path)
		return 0
	}
	var in *input
	if err == nil {
		in, err = openInput([]string{path}, w.page)
	}
	if err != nil {
		w.fail(&input{path: path}, err)
		return 0
	}
	defer in.Close()
	if in.format == format.Archive {
		return w.walkArchive(ctx, in, following)
	}
	w.walk(in, in.bytes)
	return 0
}

func isTreeName(name string) bool { return strings.HasSuffix(text.Fold(name), ".spt") }

func (w *treeWalk) walkFolder(ctx context.Context, dir string) {
	for _, found := range format.Walk(dir) {
		switch {
		case ctx.Err() != nil:
			return
		case found.Err != nil:
			w.fail(&input{path: found.Path}, fmt.Errorf("%s: %w", found.Path, found.Err))
		case isTreeName(found.Name):
			w.walkPath(ctx, found.Path, nil)
		}
	}
}

func (w *treeWalk) walkArchive(ctx context.Context, in *input, following []string) (taken int) {
	archive, err := bsa.NewArchive(in.r, in.size, bsa.Options{CodePage: w.page})
	if err != nil {
		w.fail(in, fmt.Errorf("%s: %w", in, err))
		return 0
	}
	walkEntry := func(entry bsa.Entry) {
		w.walk(&input{path: in.path, entry: entry.Path()}, func() ([]byte, error) { return entry.ReadAll(nil) })
	}
	for _, name := range following {
		if entry, ok := archive.Lookup(name); ok {
			walkEntry(entry)
		} else if _, err := existing(name); err != nil {
			w.fail(in, usagef("%s is neither a file nor an entry of %s", name, in))
		} else {
			break
		}
		taken++
	}
	for entry := range archive.Entries() {
		if taken == 0 && ctx.Err() == nil && isTreeName(entry.Path()) {
			walkEntry(entry)
		}
	}
	return taken
}

func (w *treeWalk) walk(in *input, read func() ([]byte, error)) {
	data, err := read()
	if err != nil {
		w.fail(in, fmt.Errorf("%s: %w", in, err))
		return
	}
	in.size = int64(len(data))
	view, err := viewTree(headOf(in), data, w.page, !w.summary)
	if !w.json {
		w.printTree(view)
	}
	if err != nil {
		w.notef("%s: %v", in, err)
	}
	w.count(view)
}

// fail reports a file that could not be read at all. The error names it.
func (w *treeWalk) fail(in *input, err error) {
	if errors.As(err, new(usageError)) {
		if w.wrongCall != nil {
			w.notef("%v", w.wrongCall)
		}
		w.wrongCall = err
		return
	}
	w.notef("%v", err)
	view, _ := viewTree(headOf(in), nil, w.page, !w.summary) // no bytes give the placeholder alone
	view.Error = err.Error()
	w.count(view)
}

func (w *treeWalk) count(view treeView) {
	w.result.Files++
	if view.Error != "" {
		w.result.Errors++
	} else if view.Stop.Reason == spt.StopEnd {
		w.result.Whole++
	}
	if w.json {
		w.result.Trees = append(w.result.Trees, view)
	}
}
