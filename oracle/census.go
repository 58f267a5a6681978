package oracle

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
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
)

// ErrQuery is matched by errors that lie in a [CensusQuery] rather than in a file.
var ErrQuery = errors.New("wrong query")

// CensusQuery says what [TakeCensus] counts. docs/audits.md lists the terms and conditions.
type CensusQuery struct {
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
	// Winners leaves out the records and files that others override. It needs [Options.Install].
	Winners bool
}

// Census is what [TakeCensus] counted.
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
	Values []CensusValue `json:"values"`
	// Unlisted counts the values that came after the table was full. If there are any, each count is a lower bound.
	Unlisted int `json:"unlisted"`
	// Skipped holds the first of the files that could not be read, which count nowhere else.
	Skipped      []Finding `json:"skipped"`
	SkippedFiles int       `json:"skipped_files"`
}

// CensusValue is one row of a [Census].
type CensusValue struct {
	Value    string   `json:"value"`
	By       []string `json:"by"` // one for each of [Census.By]
	Count    int      `json:"count"`
	Files    int      `json:"files"`
	Examples []string `json:"examples"`
}

// TakeCensus counts the values of one field over the files at and below paths, archived ones included, and over what
// opts.Install loads. A file that cannot be read is skipped and listed. The error matches [ErrQuery], or is that of
// the install or of ctx.
func TakeCensus(ctx context.Context, paths []string, query CensusQuery, opts Options) (*Census, error) {
	scope := &censusScope{winners: query.Winners, install: opts.Install}
	counter, err := newCounter(query, scope)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrQuery, err)
	}
	files, err := scope.files(ctx, paths, counter.format)
	if err != nil {
		return nil, err
	}
	sheet, err := survey[*censusSheet]{
		fresh: func() *censusSheet { return &censusSheet{} },
		merge: (*censusSheet).merge,
		file:  func(into *censusSheet, f *file) { counter.visit(ctx, into, f, scope) },
		archive: func(_ *censusSheet, _ *file, archive *bsa.Archive) []bsa.Entry {
			return entriesOf(archive, counter.format)
		},
	}.run(ctx, files, opts)
	if err != nil {
		return nil, err
	}
	census := sheet.Census
	census.Subject, census.Measure, census.Unit = query.Subject, counter.measure, counter.unit
	census.By, census.Skipped = append([]string{}, query.By...), append([]Finding{}, census.Skipped...)
	census.Values = append([]CensusValue{}, census.Values...)
	slices.SortFunc(census.Values, func(a, b CensusValue) int {
		return cmp.Or(b.Count-a.Count, byNumber(a.Value, b.Value), slices.CompareFunc(a.By, b.By, byNumber))
	})
	return &census, nil
}

// byNumber compares texts so that "9" comes before "10".
func byNumber(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	if x, y := digits(a), digits(b); x > 0 && y > 0 && x != y {
		return x - y
	}
	return strings.Compare(a, b)
}

// counter counts one subject in the files of one format.
type counter struct {
	format        Format
	unit, measure string
	count         func(ctx context.Context, into *censusSheet, f *file) error
}

func newCounter(query CensusQuery, scope *censusScope) (counter, error) {
	kind, field, _ := strings.Cut(query.Subject, ".")
	switch {
	case query.Winners && scope.install == nil:
		return counter{}, errors.New("only an install has winners")
	case query.Lengths && query.As != "":
		return counter{}, errors.New("count either lengths or values")
	case isTagSubject(query.Subject):
		return treeCounter(query)
	case len(kind) == 4 && !strings.Contains(kind, "*"), kind == "*" && len(field) == 4 && field == strings.ToUpper(field):
		return recordCounter(query, scope)
	}
	return blockCounter(query)
}

func (c counter) visit(ctx context.Context, into *censusSheet, f *file, scope *censusScope) {
	unopened := f.err != nil && f.entry == "" && (f.format == FormatArchive || f.disk.err != nil && f.format == FormatOther)
	if !unopened && (f.format != c.format || !scope.takesFile(f)) {
		return
	}
	err := f.err
	if err == nil {
		err = c.count(ctx, into, f)
	}
	if into.Files = 1; err != nil {
		*into = censusSheet{Census: Census{Skipped: []Finding{f.failure(err)}, SkippedFiles: 1}}
	}
}

// censusSheet is a census under way.
type censusSheet struct {
	Census
	rows map[string]int // into Values
}

// row returns the row of a value, or nil if it has none and the table is full.
func (s *censusSheet) row(value string, by []string) *CensusValue {
	key := value + "\x00" + strings.Join(by, "\x00")
	at, ok := s.rows[key]
	if !ok {
		if len(s.Values) >= maxCensusValues {
			return nil
		} else if s.rows == nil {
			s.rows = map[string]int{}
		}
		at, s.rows[key] = len(s.Values), len(s.Values)
		s.Values = append(s.Values, CensusValue{Value: value, By: by})
	}
	return &s.Values[at]
}

func (s *censusSheet) merge(part *censusSheet) {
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
			row.Examples = withExamples(row.Examples, maxExamples, more.Examples...)
		}
	}
}

// censusScope is the part of an install that a census takes in.
type censusScope struct {
	install *datadir.Install
	winners bool
	order   *esm.LoadOrder
	plugins map[string]*esm.Plugin // by path on disk
}

// files lists the paths, and the install without the plugins and archives that it does not load.
func (s *censusScope) files(ctx context.Context, paths []string, format Format) ([]diskFile, error) {
	if s.install == nil {
		return listFiles(outermost(paths)), nil
	}
	loaded := map[string]bool{}
	for _, archive := range s.install.FS().Archives() {
		loaded[filepath.Clean(archive.Path)] = format != FormatPlugin
	}
	// What the install would load and cannot read is among the skipped files.
	for _, err := range s.install.Errors() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			loaded[filepath.Clean(failed.Path)] = (promised(failed.Path) == FormatPlugin) == (format == FormatPlugin)
		}
	}
	if format == FormatPlugin {
		report, err := s.install.Inspect(ctx)
		if err != nil {
			return nil, err
		}
		s.order, s.plugins = report.Order, map[string]*esm.Plugin{}
		for _, info := range report.Plugins {
			loaded[filepath.Clean(info.Path)], s.plugins[filepath.Clean(info.Path)] = true, s.order.Plugin(info.Name)
		}
	}
	files := slices.DeleteFunc(listFiles(s.install.Paths()), func(f diskFile) bool {
		named := promised(f.name)
		return (format == FormatPlugin || named == FormatPlugin || named == FormatArchive) && !loaded[filepath.Clean(f.path)]
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(append(files, listFiles(paths)...), func(f diskFile) bool {
		path, _ := filepath.Abs(f.path) // it fails only without a working folder, and then so does reading
		again := seen[path]
		seen[path] = true
		return again
	}), nil
}

func (s *censusScope) takesFile(f *file) bool {
	if !s.winners || f.format == FormatPlugin {
		return true
	}
	sources := s.install.FS().Sources(f.dataPath())
	return len(sources) > 0 && filepath.Clean(sources[0].File) == filepath.Clean(f.disk.path)
}

func (s *censusScope) takesRecord(plugin *esm.Plugin, h esm.RecordHeader) bool {
	if !s.winners || plugin == nil {
		return !s.winners
	}
	winner, ok := s.order.Winner(plugin.Resolve(h.FormID))
	return ok && winner.Plugin == plugin && winner.Offset == h.Offset && !winner.Deleted()
}
