package bsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/internal/walk"
)

// ErrTooLarge is the cause given for an archive or a file that its format cannot hold.
var ErrTooLarge = errors.New("too large")

// PackOptions say what archive to make. Only Game is required.
type PackOptions struct {
	Game game.Game
	// Format chooses between BA2General and BA2Texture. If it is empty, the archive is a texture one when every file is
	// a DDS. The older games have one format for everything; there BA2Texture only requires that every file be a DDS.
	Format Format
	// Uncompressed stores every file as it is. Without it, only sounds, voices and string tables are.
	Uncompressed bool
	// CodePage is the code page in which names are stored.
	CodePage codepage.CodePage
	// Filter, if set, chooses the files that [Writer.AddFS] takes.
	Filter *Filter
	// Workers is how many files are compressed at once; 0 means one per processor. It does not change the output.
	Workers int
	// Progress, if set, is told from one goroutine how many of the bytes to store have been read.
	Progress func(done, total int64)
	// Force lets [PackFolder] replace an existing file.
	Force bool
}

// PackResult describes an archive that was written.
type PackResult struct {
	Header    Header
	Shared    int   // files that are not stored because an identical one is
	InputSize int64 // of all the files
	Size      int64 // of the archive
	Warnings  []diag.Warning
	LeftOut   []LeftOut // all of them; Warnings names the first twenty
}

// Writer makes an archive. An archive begins with a directory that depends on every name, so files are first
// added by name and size, and [Writer.Pack] then streams their content. Memory grows with the number of files only.
// The same files give the same bytes, in whatever order they are added.
type Writer struct {
	opts    PackOptions
	files   []*source
	leftOut []LeftOut
	// output is left out by AddFS, for an archive written into the folder being packed.
	output fs.FileInfo
}

// source is a file to pack.
type source struct {
	path string // as given
	raw  string // encoded, with backslashes
	key  string // raw, with A to Z folded
	hash Hash
	size int64
	open func() (io.ReadCloser, error)

	compress bool
	texture  textureRecord
	skip     int64   // the length of a DDS header that is not stored
	chunks   []chunk // planned with their sizes, and placed as they are written
	twin     *source // an earlier file with the same content
}

// NewWriter returns a writer with no files. It fails if the options name no game or a format that cannot be written.
func NewWriter(opts PackOptions) (*Writer, error) {
	kinds, ok := games[opts.Game]
	if !ok {
		return nil, errors.New("packing needs a game, which decides the archive's format")
	}
	if !slices.Contains([]Format{"", kinds.general.Format, BA2General, BA2Texture}, opts.Format) {
		return nil, fmt.Errorf("%s does not load the format %q", opts.Game.Title(), opts.Format)
	}
	return &Writer{opts: opts}, nil
}

// Add adds a file of size bytes under a path such as "meshes/crate.nif". Pack calls open more than once, and from any
// goroutine. Add refuses a name that the game cannot hold: an unsafe one, one of 260 bytes or more, or one with
// characters that Windows or the code page lacks. Unlike [Writer.AddFS], it takes a file of any kind.
func (w *Writer) Add(path string, size int64, open func() (io.ReadCloser, error)) error {
	raw, err := w.encode(path)
	if err == nil && (size < 0 || size >= 1<<32) {
		err = fmt.Errorf("%w: an archive cannot hold a file of %d bytes", ErrTooLarge, size)
	}
	if err == nil && len(w.files) == maxEntries {
		err = fmt.Errorf("%w: over %d files", ErrTooLarge, maxEntries)
	}
	if err != nil {
		return fmt.Errorf("%q: %w", path, err)
	}
	w.files = append(w.files, &source{path: path, raw: raw, key: w.fold(raw), size: size, open: open})
	return nil
}

// fold returns an encoded path with A to Z in lower case, where they are not the second byte of another character.
func (w *Writer) fold(raw string) string {
	key := []byte(raw)
	for i := 0; i < len(key); i += w.opts.CodePage.Width(raw[i:]) {
		foldInPlace(key[i : i+1])
	}
	return string(key)
}

func (w *Writer) encode(name string) (string, error) {
	// The name is examined as UTF-8, because in a double-byte code page a character's second byte can be any of these.
	if i := strings.IndexAny(name, `\*?"<>|`); i >= 0 {
		return "", fmt.Errorf("a name cannot have %q in it on Windows", name[i])
	}
	name = string(appendClean(nil, 0, name))
	raw, err := w.opts.CodePage.Encode(name)
	if err != nil { // macOS spells an accented letter as two characters
		raw, err = w.opts.CodePage.Encode(norm.NFC.String(name))
	}
	if err != nil {
		return "", fmt.Errorf("the name cannot be stored: %w (rename it, or choose another encoding)", err)
	}
	if err := checkPath(raw); err != nil {
		return "", err
	}
	if len(raw) >= gamePathLimit {
		return "", fmt.Errorf("the path is too long: it has %d bytes, and the games allow %d",
			len(raw), gamePathLimit-1)
	}
	if n := strings.LastIndexByte(raw, '/'); n > 254 && !games[w.opts.Game].general.isBA2() {
		return "", fmt.Errorf("the folder's name is too long: it has %d bytes, and a BSA allows 254", n)
	}
	return strings.ReplaceAll(raw, "/", `\`), nil
}

// Pack writes the archive to dst from offset 0. It refuses paths that differ only by case, hash collisions, textures
// that a texture archive cannot hold, a file whose size is not the one given, and a BSA over 2 GiB, which the games
// misread. After an error dst holds nothing of use.
func (w *Writer) Pack(ctx context.Context, dst io.WriterAt) (PackResult, error) {
	p, err := w.plan(ctx)
	if err != nil {
		return PackResult{}, err
	}
	return p.write(ctx, dst)
}

// PackFolder packs the files below dir, which stands for the game's Data folder, into a file called name.
// That appears under its name only when it is whole, and a failure leaves an existing one as it was.
func PackFolder(ctx context.Context, name, dir string, opts PackOptions) (PackResult, error) {
	w, err := NewWriter(opts)
	if err != nil {
		return PackResult{}, err
	}
	if info, err := os.Stat(dir); err != nil {
		return PackResult{}, err
	} else if !info.IsDir() {
		return PackResult{}, &fs.PathError{Op: "pack", Path: dir, Err: errNotFolder}
	}
	if err := safefile.Check(name, opts.Force); err != nil {
		return PackResult{}, err
	}
	w.output, _ = os.Stat(name) // nil if there is none yet
	if err := w.addFS(ctx, walk.Disk(dir)); err != nil {
		return PackResult{}, err
	}
	p, err := w.plan(ctx)
	if err != nil {
		return PackResult{}, err
	}
	if want := p.header.Format.extension(); !strings.EqualFold(filepath.Ext(name), want) {
		p.found.Addf(WarnWrongExtension, diag.NoOffset, "%s loads only archives whose names end in %s",
			opts.Game.Title(), want)
	}
	top := filepath.Base(dir)
	if contentByFolder[text.Fold(top)] != 0 && !slices.ContainsFunc(p.files, (*source).inGameFolder) {
		p.found.Addf(WarnWrongFolder, diag.NoOffset,
			"the paths in the archive lack %q, so the game will not find the files; pack the folder above it", top)
	}
	var result PackResult
	err = safefile.Write(ctx, name, opts.Force, func(f *os.File) (err error) {
		result, err = p.write(ctx, f)
		return err
	})
	return result, err
}

// inGameFolder reports whether the file lies in a top folder such as "meshes".
func (f *source) inGameFolder() bool {
	top, _, _ := strings.Cut(f.key, `\`)
	return contentByFolder[top] != 0
}

func (f Format) extension() string {
	if f == BSA {
		return ".bsa"
	}
	return ".ba2"
}

func compareSources(p, q *source) int {
	return cmp.Or(compareHashes(p.hash, q.hash), strings.Compare(p.key, q.key), strings.Compare(p.path, q.path))
}
