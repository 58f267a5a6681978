package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/internal/text"
)

const patternHelp = `A GLOB ignores case and takes either slash. One without a slash matches at any
depth, one that matches a folder takes all of it, and ** spans folders.`

// How many failures of one archive are listed on stderr, and with --json. The rest are counted.
const maxMessages, maxJSONFailures = 50, 10_000

// selectionFlags choose entries of archives.
type selectionFlags struct {
	include, exclude []string
	page             codepage.CodePage
}

func (f *selectionFlags) register(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.include, "include", nil, "take only the paths that match `GLOB` (repeatable)")
	command.Flags().StringArrayVarP(&f.exclude, "exclude", "x", nil,
		"leave out the paths that match `GLOB` (repeatable)")
	encodingFlag(command, &f.page)
}

func (f *selectionFlags) filter(globs ...string) (*bsa.Filter, error) {
	if len(globs)+len(f.include)+len(f.exclude) == 0 {
		return nil, nil
	}
	filter, err := bsa.NewFilter(slices.Concat(globs, f.include), f.exclude)
	if err != nil {
		return nil, usageError{err}
	}
	return filter, nil
}

// archiveRun is one pass of a command over "ARCHIVE... [GLOB...]".
type archiveRun struct {
	*app
	page   codepage.CodePage
	paths  []string
	absent error
	filter *bsa.Filter
	listed int // failures of the current archive on stderr
	opened int

	Failed    int              `json:"failed"`
	Errors    []archiveFailure `json:"errors"`
	Unmatched []string         `json:"unmatched"` // the globs that matched nothing in any archive
}

type archiveFailure struct {
	File    string `json:"file"`
	Entry   string `json:"entry,omitempty"`
	Message string `json:"message"`
}

// newArchiveRun takes the first argument, and any other that ends in .bsa or .ba2, for an archive.
func (a *app) newArchiveRun(args []string, flags selectionFlags) (*archiveRun, error) {
	var archives, globs []string
	for i, arg := range args {
		if extension := text.Fold(filepath.Ext(arg)); i == 0 || extension == ".bsa" || extension == ".ba2" {
			archives = append(archives, arg)
		} else {
			globs = append(globs, arg)
		}
	}
	r := &archiveRun{app: a, page: flags.page, Errors: []archiveFailure{}, Unmatched: []string{}}
	r.paths, r.absent = allExisting(archives)
	if len(r.paths) == 0 {
		return nil, r.absent
	}
	var err error
	r.filter, err = flags.filter(globs...)
	return r, err
}

// archives yields each archive that opens, and reports the others.
func (r *archiveRun) archives(yield func(string, *bsa.Archive) bool) {
	for _, path := range r.paths {
		r.listed = 0
		archive, err := bsa.Open(path, bsa.Options{CodePage: r.page})
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			r.fail(path, "", err)
			continue
		}
		more := yield(path, archive)
		_ = archive.Close() // it was only read
		if r.listed > maxMessages {
			r.notef("%s: and %s", path, text.Count(r.listed-maxMessages, "more failure"))
		}
		if !more {
			return
		}
	}
}

func (r *archiveRun) fail(path, entry string, err error) {
	r.listed++
	if r.listed <= maxMessages {
		r.notef("%s: %v", path, err)
	}
	r.Failed++
	if r.json && r.listed <= maxJSONFailures {
		r.Errors = append(r.Errors, archiveFailure{path, entry, err.Error()})
	}
}

// missed takes the globs that matched nothing in one archive.
func (r *archiveRun) missed(globs []string) {
	r.opened++
	if r.opened == 1 {
		r.Unmatched = orEmpty(globs)
	}
	r.Unmatched = slices.DeleteFunc(r.Unmatched, func(glob string) bool { return !slices.Contains(globs, glob) })
}

// verdict returns what the command should.
func (r *archiveRun) verdict() error {
	for _, glob := range r.Unmatched {
		r.notef("nothing matches %q", glob)
	}
	if r.absent == nil && r.Failed+len(r.Unmatched) > 0 {
		return errReported
	}
	return r.absent
}

// printJSONList prints the run's JSON object without holding its long list in memory. The list comes first, under
// key, and then the fields of rest as it stands when the list has ended.
func printJSONList[T any](a *app, key string, items iter.Seq[T], rest any) error {
	a.printed = true
	fmt.Fprintf(a.stdout, "{\n  %q: [", key)
	separator := "\n    "
	for item := range items {
		encoded, err := text.JSON(item, "")
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "%s%s", separator, bytes.TrimSpace(encoded))
		separator = ",\n    "
	}
	encoded, err := text.JSON(rest, "  ")
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "\n  ],%s", encoded[1:])
	}
	return err
}
