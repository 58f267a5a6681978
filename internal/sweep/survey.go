package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/parallel"
)

// Survey is a sweep that folds what it sees of each file into one total. It keeps only a few files' results at a time.
type Survey[T any] struct {
	Fresh func() T
	Merge func(into, part T)
	// File sees each loose file that is no readable archive, and each chosen entry.
	File func(into T, f *File)
	// Archive sees each archive's directory, and chooses the entries to unpack.
	Archive func(into T, f *File, archive *bsa.Archive) []bsa.Entry
}

// Run returns the total over files. The error is only ever that of ctx.
func (s Survey[T]) Run(ctx context.Context, files []format.Found, opts Options) (T, error) {
	total := s.Fresh()
	err := Files(ctx, files, opts, func(f *File) T { return s.visit(ctx, f) }, func(part T) error {
		s.Merge(total, part)
		return nil
	})
	return total, err
}

func (s Survey[T]) visit(ctx context.Context, f *File) T {
	total := s.Fresh()
	var archive *bsa.Archive
	if f.Format == format.Archive && f.Err == nil {
		archive, f.Err = f.Archive()
	}
	if f.Format != format.Archive || f.Err != nil {
		s.File(total, f)
		return total
	}
	entries := s.Archive(total, f, archive)
	// The sweep sees the end of ctx itself, and discards the file's result.
	_ = parallel.Ordered(ctx, f.Workers(), len(entries), func(worker, job int) T {
		part, inner := s.Fresh(), f.unpack(worker, entries[job])
		defer inner.Release()
		if entries[job].Compressed() {
			inner.Codec = archive.Header().Codec
		}
		s.File(part, inner)
		return part
	}, func(job int, part T) error {
		s.Merge(total, part)
		f.Progress(f.Size / int64(len(entries)) * int64(job+1))
		return nil
	})
	return total
}

// EntriesOf returns the entries that are named as files of a format, or have no name to tell by.
func EntriesOf(archive *bsa.Archive, wanted format.Format) []bsa.Entry {
	return slices.DeleteFunc(slices.Collect(archive.Entries()), func(e bsa.Entry) bool {
		return e.HasName() && format.ByName(e.Path()) != wanted
	})
}

// The limits of the tables that surveys make.
const (
	MaxExamples  = 3   // of one row
	MaxShownText = 300 // bytes of a value or an example
)

// Clipped bounds a text from a file.
func Clipped(s string) string {
	if len(s) <= MaxShownText {
		return s
	}
	return strings.ToValidUTF8(s[:MaxShownText], "") + "..."
}

// WithExamples adds to a list of distinct examples until it is full.
func WithExamples(list []string, most int, more ...string) []string {
	for _, example := range more {
		if len(list) < most && !slices.Contains(list, example) {
			list = append(list, example)
		}
	}
	return list
}

// ByNumber compares the keys of two rows so that "9" comes before "10".
func ByNumber(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	if x, y := digits(a), digits(b); x > 0 && y > 0 && x != y {
		return x - y
	}
	return strings.Compare(a, b)
}

var looseSpelling = strings.NewReplacer(`\`, "/", "_", " ")

// Loosely returns one spelling for a name in any letter case, with either slash, and with spaces or underscores.
func Loosely(s string) string { return looseSpelling.Replace(strings.ToLower(s)) }
