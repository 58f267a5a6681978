package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
)

func diffCommand(a *app) *cobra.Command {
	var opts compare.Options
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Show what differs between two files of one format, two archives or two folders",
		Long: `Show what differs between two files of one format, two archives or two folders.

Each line is a field or a file that B has changed (~), added (+), removed (-) or
moved (>). Counts, padding and compression make no difference, and records are
matched by their key, such as 012EB7:Skyrim.esm. The exit status is 0 when the two
hold the same, and 1 when they do not.`,
		Example: "  byrokit diff testdata/Data/meshes testdata/Data/meshes",
		Args:    takes(2, 2),
		RunE:    func(command *cobra.Command, args []string) error { return a.diff(command.Context(), args, opts) },
	}
	command.Flags().BoolVar(&opts.All, "all", false, "list every changed item of a long list, not only the first ten")
	gameFlag(command, &opts.Format.Game)
	encodingFlag(command, &opts.Format.CodePage)
	return command
}

// changeView is a change in JSON.
type changeView struct {
	Kind   compare.Kind `json:"kind"`
	File   string       `json:"file,omitempty"`
	Path   string       `json:"path"`
	Within string       `json:"within,omitempty"`
	Old    string       `json:"old,omitempty"`
	New    string       `json:"new,omitempty"`
	Note   string       `json:"note,omitempty"`
}

// diffTotals is what follows the changes in JSON.
type diffTotals struct {
	Equal  bool     `json:"equal"`
	Count  int      `json:"count"`
	Errors []string `json:"errors"`
}

func (a *app) diff(ctx context.Context, args []string, opts compare.Options) error {
	paths, err := allExisting(args)
	if err != nil {
		return err
	}
	next, stop := iter.Pull2(compare.Paths(ctx, paths[0], paths[1], opts))
	defer stop()
	c, err, more := next()
	if errors.Is(err, compare.ErrMismatch) {
		return usageError{err}
	}
	totals := diffTotals{Errors: []string{}}
	changes := func(yield func(compare.Change) bool) {
		for ; more && a.stopped(ctx) == nil; c, err, more = next() {
			if err != nil {
				a.notef("%v", err)
				totals.Errors = append(totals.Errors, err.Error())
				continue
			}
			totals.Count++
			if !yield(c) {
				return
			}
		}
		totals.Equal = !more && totals.Count == 0 && len(totals.Errors) == 0
	}
	if a.json {
		a.printChangesJSON(changes, &totals)
	} else {
		a.printChanges(changes, paths[1], &totals)
	}
	if !totals.Equal {
		return errReported
	}
	if len(format.Walk(paths[0])) == 0 {
		a.notef("warning: %s and %s hold no file, so nothing was compared", paths[0], paths[1])
	}
	return nil
}

func (a *app) printChangesJSON(changes iter.Seq[compare.Change], totals *diffTotals) {
	a.printed = true
	fmt.Fprint(a.stdout, `{"changes":[`)
	separator := "\n"
	for c := range changes {
		fmt.Fprint(a.stdout, separator)
		a.beginObject(changeView{c.Kind, c.File, c.Path.String(), c.Within, c.Old, c.New, c.Note})
		fmt.Fprint(a.stdout, "}")
		separator = ",\n"
	}
	rest, _ := text.JSON(totals, "") // numbers and texts always encode
	fmt.Fprintf(a.stdout, "],\n%s", rest[len("{"):])
}

// printChanges puts the changes of each file of a folder or an archive under its name.
func (a *app) printChanges(changes iter.Seq[compare.Change], newPath string, totals *diffTotals) {
	file := ""
	for c := range changes {
		switch {
		case len(c.Path) == 0:
			c.File, file = cmp.Or(c.File, newPath), ""
			a.linef("%s", c)
		case c.File == "":
			a.linef("%s", c)
		case c.File != file:
			file = c.File
			a.linef("~ %s", file)
			fallthrough
		default:
			a.linef("    %s", c)
		}
	}
	switch {
	case totals.Equal:
		a.linef("no differences")
	case len(totals.Errors) > 0:
		a.linef("%s, and %s not compared to the end",
			text.Count(totals.Count, "difference"), text.Count(len(totals.Errors), "file"))
	default:
		a.linef("%s", text.Count(totals.Count, "difference"))
	}
}
