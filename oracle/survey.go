package oracle

import (
	"context"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/parallel"
)

// survey is a sweep that folds what it sees of each file into one total. It folds in the order of the files, so
// the total does not depend on the number of workers, and it keeps only a few files' results at a time.
type survey[T any] struct {
	fresh func() T
	merge func(into, part T)
	// file sees each loose file that is no readable archive, and each chosen entry.
	file func(into T, f *file)
	// archive sees each archive's directory, and chooses the entries to unpack.
	archive func(into T, f *file, archive *bsa.Archive) []bsa.Entry
}

func (s survey[T]) run(ctx context.Context, files []diskFile, opts Options) (T, error) {
	total := s.fresh()
	err := eachFile(ctx, newSweep(opts), files, func(f *file) T { return s.visit(ctx, f) }, func(part T) error {
		s.merge(total, part)
		return nil
	})
	return total, err
}

func (s survey[T]) visit(ctx context.Context, f *file) T {
	total := s.fresh()
	var archive *bsa.Archive
	if f.format == FormatArchive && f.err == nil {
		archive, f.err = f.archive()
	}
	if f.format != FormatArchive || f.err != nil {
		s.file(total, f)
		return total
	}
	entries := s.archive(total, f, archive)
	share := f.size / int64(max(len(entries), 1))
	// The sweep sees the end of ctx itself, and discards the file's result.
	_ = parallel.Ordered(ctx, len(f.workers), len(entries), func(worker, job int) T {
		part, inner := s.fresh(), f.unpacked(worker, entries[job])
		defer inner.release()
		if entries[job].Compressed() {
			inner.codec = archive.Header().Codec
		}
		s.file(part, inner)
		return part
	}, func(_ int, part T) error {
		s.merge(total, part)
		f.counted += share
		f.sweep.advance(share)
		return nil
	})
	return total
}

// entriesOf returns the entries that are named as files of a format, or have no name to tell by.
func entriesOf(archive *bsa.Archive, format Format) []bsa.Entry {
	return slices.DeleteFunc(slices.Collect(archive.Entries()), func(e bsa.Entry) bool { return e.HasName() && promised(e.Path()) != format })
}

// label names a file in an example.
func (f *file) label() string {
	if f.entry == "" {
		return f.disk.name
	}
	return f.disk.name + ": " + f.entry
}

// dataPath returns the path by which a game would ask for the file, if the sweep is over its Data folder.
func (f *file) dataPath() string {
	if f.entry == "" {
		return f.disk.name
	}
	return f.entry
}

// clipped bounds a text from a file.
func clipped(s string) string {
	if len(s) <= maxShownText {
		return s
	}
	return strings.ToValidUTF8(s[:maxShownText], "") + "..."
}

// withExamples adds to a list of examples until it is full.
func withExamples(list []string, most int, more ...string) []string {
	for _, example := range more {
		if len(list) < most && !slices.Contains(list, example) {
			list = append(list, example)
		}
	}
	return list
}
