package format

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/text"
)

// Options holds the settings of a [File]. The zero value is ready to use.
type Options struct {
	// CodePage decodes the file's names and texts.
	CodePage codepage.CodePage
	// Game, if known, is the game that the file is meant for.
	Game game.Game
	// Language, if known, is that of a plugin's texts.
	Language esm.Language
	// Folder is where a loose file lies, if it is not opened by name. A plugin's neighbours tell its game.
	Folder fs.FS
}

// File is an open file of any format: a loose one, or an entry of an archive. It is for one goroutine at a time.
type File struct {
	Path   string // on disk: of the loose file, or of the archive
	Entry  string // inside the archive, if any
	Format Format

	opts      Options
	standsFor string // the name under which it is read, if that is not its own
	content   *source.File
	closer    io.Closer // nil unless [Open] opened it
}

// ErrNoEntry is matched by the error for an entry that a file does not have.
var ErrNoEntry = errors.New("no entry")

var errNotRegular = errors.New("not a regular file")

// Open opens a loose file and tells its format. Its errors are a [*fs.PathError].
func Open(name string, opts Options) (*File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would block
		return nil, &fs.PathError{Op: "open", Path: name, Err: errNotRegular}
	}
	opened, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	f, err := NewFile(name, opened, info.Size(), opts)
	if err != nil {
		defer opened.Close()
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	f.closer = opened
	return f, nil
}

// NewFile is [Open] for content from anywhere. The name counts as for [Sniff], and so does the error. Beside an error
// the file has the format that its name promises.
func NewFile(name string, r io.ReaderAt, size int64, opts Options) (*File, error) {
	content, pooled := r.(*source.File) // a sweep over many files brings its own memory
	if !pooled {
		content = newContent(r, size, opts)
	}
	kind, err := Sniff(name, content, size)
	content.IsMesh = kind == Mesh
	return &File{Path: name, Format: kind, opts: opts, content: content}, err
}

func newContent(r io.ReaderAt, size int64, opts Options) *source.File {
	pool := source.NewPool(source.Options{CodePage: opts.CodePage, Game: opts.Game}, size)
	return pool.File(source.AllWorkers, r, size)
}

// Close closes the file on disk, if [Open] opened it.
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

// Archive reads the directory of a file whose format is [Archive].
func (f *File) Archive() (*bsa.Archive, error) {
	return bsa.NewArchive(f.content, f.Size(), bsa.Options{CodePage: f.opts.CodePage})
}

// OpenEntry opens the entry of an archive that has a name, in any letter case and with either slash. The entry can be
// read until the archive is closed.
func (f *File) OpenEntry(name string) (*File, error) {
	if f.Format != Archive {
		return nil, fmt.Errorf("not an archive, so it has %w %q", ErrNoEntry, name)
	}
	archive, err := f.Archive()
	if err != nil {
		return nil, err
	}
	entry, ok := archive.Lookup(name)
	if ok {
		return f.Unpack(entry)
	}
	paths := func(yield func(string) bool) {
		for entry := range archive.Entries() {
			if !yield(entry.Path()) {
				return
			}
		}
	}
	return nil, fmt.Errorf("%w %q%s", ErrNoEntry, name, text.Suggest(strings.ReplaceAll(name, `\`, "/"), paths))
}

// Unpack is [File.OpenEntry] for an entry of [File.Archive]. Its error begins with the entry's path.
func (f *File) Unpack(entry bsa.Entry) (*File, error) {
	// A pool of its own keeps this entry from taking the memory of another that is still open.
	content, err := newContent(f.content, f.Size(), f.opts).Unpack(0, entry, false)
	var inner *File
	if err == nil {
		inner, err = NewFile(entry.Path(), content, content.Size, f.opts)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Path(), err)
	}
	inner.Path, inner.Entry = f.Path, entry.Path()
	return inner, nil
}

// Name returns the entry's path, or the loose file's.
func (f *File) Name() string {
	if f.Entry == "" {
		return f.Path
	}
	return f.Entry
}

// ownName returns the name by which other files know this one.
func (f *File) ownName() string {
	name := cmp.Or(f.standsFor, f.Name())
	return name[strings.LastIndexAny(name, `/\`)+1:]
}

// String names the file, and its archive, in a message.
func (f *File) String() string {
	if f.Entry == "" {
		return f.Path
	}
	return f.Path + ": " + f.Entry
}

// Size returns the size of the content in bytes.
func (f *File) Size() int64 { return f.content.Size }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.content.ReadAt(p, offset) }

// Bytes returns the whole content, which must not be changed. A file over 1 GiB is unsupported.
func (f *File) Bytes() ([]byte, error) { return f.content.Bytes() }

// Verify decodes the whole file, and returns what is odd in it even beside an error. Of an archive it verifies the
// directory alone; package check goes on into the entries.
func (f *File) Verify(ctx context.Context) ([]diag.Warning, error) {
	verify := f.Format.row().verify
	if verify == nil {
		return nil, f.unsupported()
	}
	return verify(ctx, f)
}

// Fields returns the file as a tree of fields. It can be used until the file is closed.
func (f *File) Fields() field.Seq {
	fields := f.Format.row().fields
	if fields == nil {
		return field.Of(nil, f.unsupported())
	}
	return fields(f)
}

// Facts returns a JSON object with the keys that docs/facts.md lists for the format.
func (f *File) Facts(ctx context.Context) (json.RawMessage, error) {
	describe := f.Format.row().facts
	if describe == nil {
		return nil, diag.Unsupportedf("facts of %s", f.Format.Title())
	}
	facts, err := describe(ctx, f.content)
	if err != nil {
		return nil, err
	}
	return json.Marshal(facts)
}

func (f *File) unsupported() error { return diag.Unsupportedf("%s", f.Format.Title()) }
