// Package census counts the values of one field over many game files: a subrecord of plugins, a field of the blocks
// of meshes, or a tag of SpeedTree files. It answers questions such as "which lengths does WATR.DNAM have?".
package census

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
)

// ErrQuery is matched by errors that lie in a [Query] rather than in a file.
var ErrQuery = errors.New("wrong query")

// Query says what [Take] counts. docs/audits.md lists the terms and conditions.
type Query struct {
	// Subject is a subrecord ("WATR.DNAM"), a field of a mesh's blocks ("BSXFlags.value") or a tree's tag ("4003").
	// A type of record or block alone counts those, and "tags" counts every tag.
	Subject string
	// As reads a subrecord as a type at an offset, such as "f32@144". Without it, a subrecord gives its length.
	As string
	// Lengths counts the sizes of a subrecord's or tag's data, and not its values.
	Lengths bool
	// Where holds conditions that must all be met, such as "value&0x20".
	Where []string
	// By holds terms or conditions that split the counts, such as "plugin".
	By []string
	// Winners leaves out the records and files that others override. It needs [check.Options.Install].
	Winners bool
}

// Census is what [Take] counted.
type Census struct {
	Subject string   `json:"subject"`
	Measure string   `json:"measure"` // what the values are, such as "length" or "f32@144"
	By      []string `json:"by"`
	Unit    string   `json:"unit"`    // "record", "block" or "tree"
	Files   int      `json:"files"`   // of the subject's format that were read
	Total   int      `json:"total"`   // units of the subject's type in them
	Matched int      `json:"matched"` // of those, the ones that meet the conditions
	Absent  int      `json:"absent"`  // of those, the ones that have no value
	Count   int      `json:"count"`   // values in the others; a list or a repeated subrecord gives several
	// Values has the most frequent first.
	Values []Value `json:"values"`
	// Unlisted counts the values that came after the table was full. If there are any, each count is a lower bound.
	Unlisted int `json:"unlisted"`
	// Skipped holds the first of the files that could not be read, which count nowhere else.
	Skipped      []check.Finding `json:"skipped"`
	SkippedFiles int             `json:"skipped_files"`
}

// Value is one row of a [Census].
type Value struct {
	Value    string   `json:"value"`
	By       []string `json:"by"` // one for each of [Census.By]
	Count    int      `json:"count"`
	Files    int      `json:"files"`
	Examples []string `json:"examples"`
}

// Take counts the values of one field over the files at and below paths, archived ones included, and over what
// opts.Install loads. A file that cannot be read is skipped and listed. The error matches [ErrQuery], or is that of
// the install or of ctx.
func Take(ctx context.Context, paths []string, query Query, opts check.Options) (*Census, error) {
	within := &scope{winners: query.Winners, install: opts.Install}
	counter, err := newCounter(query, within)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrQuery, err)
	}
	files, err := within.files(ctx, paths, counter.format)
	if err != nil {
		return nil, err
	}
	total, err := sweep.Survey[*sheet]{
		Fresh: func() *sheet { return &sheet{} },
		Merge: (*sheet).merge,
		File:  func(into *sheet, f *sweep.File) { counter.visit(ctx, into, f, within) },
		Archive: func(_ *sheet, _ *sweep.File, archive *bsa.Archive) []bsa.Entry {
			return sweep.EntriesOf(archive, counter.format)
		},
	}.Run(ctx, files, sweep.Options(opts))
	if err != nil {
		return nil, err
	}
	census := total.Census
	census.Subject, census.Measure, census.Unit = query.Subject, counter.measure, counter.unit
	census.By, census.Skipped = append([]string{}, query.By...), append([]check.Finding{}, census.Skipped...)
	census.Values = append([]Value{}, census.Values...)
	slices.SortFunc(census.Values, func(a, b Value) int {
		return cmp.Or(b.Count-a.Count, sweep.ByNumber(a.Value, b.Value), slices.CompareFunc(a.By, b.By, sweep.ByNumber))
	})
	return &census, nil
}

// counter counts one subject in the files of one format.
type counter struct {
	format        format.Format
	unit, measure string
	count         func(ctx context.Context, into *sheet, f *sweep.File) error
}

func newCounter(query Query, within *scope) (counter, error) {
	kind, field, _ := strings.Cut(query.Subject, ".")
	switch {
	case query.Winners && within.install == nil:
		return counter{}, errors.New("only an install has winners")
	case query.Lengths && query.As != "":
		return counter{}, errors.New("count either lengths or values")
	case isTagSubject(query.Subject):
		return treeCounter(query)
	case len(kind) == 4 && !strings.Contains(kind, "*"),
		kind == "*" && len(field) == 4 && field == strings.ToUpper(field):
		return recordCounter(query, within)
	}
	return blockCounter(query)
}

func (c counter) visit(ctx context.Context, into *sheet, f *sweep.File, within *scope) {
	unopened := f.Err != nil && f.Entry == "" &&
		(f.Format == format.Archive || f.Disk.Err != nil && f.Format == format.Other)
	if !unopened && (f.Format != c.format || !within.takesFile(f)) {
		return
	}
	err := f.Err
	if err == nil {
		err = c.count(ctx, into, f)
	}
	into.Files = 1
	if err != nil {
		*into = sheet{
			Census: Census{Skipped: []check.Finding{check.Failure(f.Disk.Path, f.Entry, err)}, SkippedFiles: 1},
		}
	}
}

// sheet is a census under way.
type sheet struct {
	Census
	rows map[string]int // into Values
}

// row returns the row of a value, or nil if it has none and the table is full.
func (s *sheet) row(value string, by []string) *Value {
	key := value + "\x00" + strings.Join(by, "\x00")
	at, ok := s.rows[key]
	if !ok {
		if len(s.Values) >= maxCensusValues {
			return nil
		} else if s.rows == nil {
			s.rows = map[string]int{}
		}
		at, s.rows[key] = len(s.Values), len(s.Values)
		s.Values = append(s.Values, Value{Value: value, By: by})
	}
	return &s.Values[at]
}

func (s *sheet) merge(part *sheet) {
	s.Files += part.Files
	s.Total += part.Total
	s.Matched += part.Matched
	s.Absent += part.Absent
	s.Count += part.Count
	s.Unlisted += part.Unlisted
	s.SkippedFiles += part.SkippedFiles
	s.Skipped = append(s.Skipped, part.Skipped[:min(len(part.Skipped), maxCensusSkipped-len(s.Skipped))]...)
	for _, more := range part.Values {
		if row := s.row(more.Value, more.By); row == nil {
			s.Unlisted += more.Count
		} else {
			row.Count, row.Files = row.Count+more.Count, row.Files+more.Files
			row.Examples = sweep.WithExamples(row.Examples, sweep.MaxExamples, more.Examples...)
		}
	}
}

// scope is the part of an install that a census takes in.
type scope struct {
	install *datadir.Install
	winners bool
	order   *esm.LoadOrder
	plugins map[string]*esm.Plugin // by path on disk
}

// files lists the paths, and the install without the plugins and archives that it does not load.
func (s *scope) files(ctx context.Context, paths []string, wanted format.Format) ([]format.Found, error) {
	if s.install == nil {
		return format.Walk(sweep.Outermost(paths)...), nil
	}
	loaded := map[string]bool{}
	for _, archive := range s.install.FS().Archives() {
		loaded[filepath.Clean(archive.Path)] = wanted != format.Plugin
	}
	// What the install would load and cannot read is among the skipped files.
	for _, err := range s.install.Errors() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			isPlugin := format.ByName(failed.Path) == format.Plugin
			loaded[filepath.Clean(failed.Path)] = isPlugin == (wanted == format.Plugin)
		}
	}
	if wanted == format.Plugin {
		report, err := s.install.Inspect(ctx)
		if err != nil {
			return nil, err
		}
		s.order, s.plugins = report.Order, map[string]*esm.Plugin{}
		for _, info := range report.Plugins {
			loaded[filepath.Clean(info.Path)], s.plugins[filepath.Clean(info.Path)] = true, s.order.Plugin(info.Name)
		}
	}
	files := slices.DeleteFunc(sweep.Visible(s.install, s.install.Paths()), func(f format.Found) bool {
		named := format.ByName(f.Name)
		return (wanted == format.Plugin || named == format.Plugin || named == format.Archive) &&
			!loaded[filepath.Clean(f.Path)]
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(append(files, format.Walk(paths...)...), func(f format.Found) bool {
		path, _ := filepath.Abs(f.Path) // it fails only without a working folder, and then so does reading
		again := seen[path]
		seen[path] = true
		return again
	}), nil
}

func (s *scope) takesFile(f *sweep.File) bool {
	if !s.winners || f.Format == format.Plugin {
		return true
	}
	sources := s.install.FS().Sources(f.DataPath())
	return len(sources) > 0 && filepath.Clean(sources[0].File) == filepath.Clean(f.Disk.Path)
}

func (s *scope) takesRecord(plugin *esm.Plugin, h esm.RecordHeader) bool {
	if !s.winners || plugin == nil {
		return !s.winners
	}
	winner, ok := s.order.Winner(plugin.Resolve(h.FormID))
	return ok && winner.Plugin == plugin && winner.Offset == h.Offset && !winner.Deleted()
}
