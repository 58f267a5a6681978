package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/source"
)

// File is a loose file or an archive's entry while a sweep visits it.
type File struct {
	*source.File
	Disk   format.Found // the loose file, or the archive
	Entry  string       // the path inside the archive, if any
	Format format.Format
	Err    error // why the content cannot be read

	Extracted bool      // whether an entry came out of its archive whole, whatever it holds
	Codec     bsa.Codec // of a compressed entry, in a [Survey]

	opened *format.File
}

func (f *File) sniff() {
	opts := format.Options{CodePage: f.CodePage(), Game: f.Game()}
	if f.Entry == "" {
		opts.Folder = os.DirFS(filepath.Dir(f.Disk.Path))
	}
	f.opened, f.Err = format.NewFile(f.Name(), f.File, f.Size, opts)
	f.Format = f.opened.Format
}

// Name returns the entry's path, or the loose file's path on disk.
func (f *File) Name() string {
	if f.Entry == "" {
		return f.Disk.Path
	}
	return f.Entry
}

// Label names the file, and its archive, in an example.
func (f *File) Label() string {
	if f.Entry == "" {
		return f.Disk.Name
	}
	return f.Disk.Name + ": " + f.Entry
}

// DataPath returns the path by which a game would ask for the file, if the sweep is over its Data folder.
func (f *File) DataPath() string {
	if f.Entry == "" {
		return f.Disk.Name
	}
	return f.Entry
}

// Verify is [format.File.Verify], or else returns why the file cannot be read.
func (f *File) Verify(ctx context.Context) ([]diag.Warning, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	return f.opened.Verify(ctx)
}

// DecodeOptions is [format.File.DecodeOptions].
func (f *File) DecodeOptions() esm.DecodeOptions { return f.opened.DecodeOptions() }

// Facts is [format.File.Facts], or else returns why the file cannot be read.
func (f *File) Facts(ctx context.Context) (json.RawMessage, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	return f.opened.Facts(ctx)
}

// Entries unpacks entries of the archive f on f's workers, calls visit on each, and hands the results to consume in
// the order of the entries. If ctx ends it stops early, and the sweep then discards the archive's result.
func Entries[T any](ctx context.Context, f *File, entries []bsa.Entry, visit func(*File) T, consume func(T)) {
	_ = source.EachEntry(ctx, f.File, entries, func(worker int, entry bsa.Entry) T {
		inner := f.unpack(worker, entry)
		defer inner.Release()
		return visit(inner)
	}, func(_ bsa.Entry, result T) error {
		consume(result)
		return nil
	})
}

// unpack returns an entry of the archive f, read by one of f's workers. The caller releases it.
func (f *File) unpack(worker int, entry bsa.Entry) *File {
	inner := &File{Disk: f.Disk, Entry: entry.Path()}
	inner.Format = format.ByName(inner.Entry)
	inner.File, inner.Err = f.Unpack(worker, entry, inner.Format == format.Mesh)
	inner.Extracted = inner.Err == nil
	if inner.Extracted {
		inner.sniff()
	} else if corrupt, ok := errors.AsType[*diag.CorruptError](inner.Err); ok {
		// Whoever reports the error names the entry already.
		inner.Err = &diag.CorruptError{Offset: corrupt.Offset, What: "its data in the archive", Err: corrupt.Err}
	}
	return inner
}

// Cause strips the path from an error of the operating system, for a report that names the file itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
