package bsa

import (
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"sync"
	"syscall"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
)

// Options adjust how an archive is opened. The zero value suits the English releases.
type Options struct {
	// CodePage is the code page of the entries' names.
	CodePage codepage.CodePage
}

// Archive is an open archive. It implements [fs.FS], [fs.ReadDirFS], [fs.ReadFileFS] and [fs.StatFS].
type Archive struct {
	header   Header
	source   io.ReaderAt
	size     int64
	closer   io.Closer
	encoding codepage.CodePage

	// The directory is kept in a few slices without pointers, which cost the collector nothing.
	names        string
	folders      []folder
	records      []record
	chunks       []chunk
	textures     []textureRecord // beside records, in a texture archive
	directoryEnd int64
	namesEnd     int64          // of a BA2's name table
	warnings     []diag.Warning // from reading the directory

	// unchecked holds the end offset of each chunk that has been read and found to lack its checksum.
	unchecked *sync.Map

	index  func() *index
	sorted func() []int32
}

// span is a part of Archive.names.
type span struct{ start, end uint32 }

type folder struct {
	hash   uint64
	name   span
	offset uint32 // of the folder's record
}

type record struct {
	hash   uint64 // a BA2 has the extension in the upper half
	name   span
	folder uint32 // an index into folders, or a BA2's folder hash
	offset uint32 // of this record
	chunk  uint32 // index of the first
	chunks uint8
	flags  recordFlags
}

type recordFlags uint8

const (
	inFolder recordFlags = 1 << iota // name lacks the folder's
	nameless                         // name is made from the hash
	sizeBit31
)

type chunk struct {
	offset            int64
	stored, size      uint32 // a BSA keeps size in the data
	firstMip, lastMip uint16
	compressed        bool
}

type textureRecord struct {
	height, width             uint16
	mips, format, flags, tile uint8
}

// Open opens the archive in the named file and reads its directory. The caller closes it.
// Errors of the format are not prefixed with the name.
func Open(name string, opts Options) (*Archive, error) {
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.EISDIR}
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errNotRegular}
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	var a *Archive
	info, err := f.Stat()
	if err == nil {
		a, err = NewArchive(f, info.Size(), opts)
	}
	if err != nil {
		_ = f.Close() // Nothing was written.
		return nil, err
	}
	a.closer = f
	return a, nil
}

// NewArchive reads the directory of the archive in r, which is size bytes long. It reads from r for as long as
// the archive is used. An entry whose data is damaged or missing fails only when that entry is read.
func NewArchive(r io.ReaderAt, size int64, opts Options) (*Archive, error) {
	header, err := ReadHeader(io.NewSectionReader(r, 0, size))
	if err != nil {
		return nil, err
	}
	a := &Archive{header: header, source: r, size: size, encoding: opts.CodePage, unchecked: new(sync.Map)}
	if err := newDirectoryReader(a).read(); err != nil {
		return nil, err
	}
	a.index, a.sorted = sync.OnceValue(a.buildIndex), sync.OnceValue(a.sortEntries)
	return a, nil
}

// Close closes the file that [Open] opened. It does nothing for an archive from [NewArchive].
func (a *Archive) Close() error {
	if a.closer == nil {
		return nil
	}
	return a.closer.Close()
}

// Header returns the archive's header.
func (a *Archive) Header() Header { return a.header }

// Size returns the length of the archive in bytes.
func (a *Archive) Size() int64 { return a.size }

// Len returns the number of entries.
func (a *Archive) Len() int { return len(a.records) }

// Entry returns entry i in stored order. It panics unless 0 <= i < [Archive.Len].
func (a *Archive) Entry(i int) Entry {
	if i < 0 || i >= len(a.records) {
		panic(fmt.Sprintf("bsa: entry %d of %d", i, len(a.records)))
	}
	return Entry{a, i}
}

// Entries yields every entry in stored order, those with unsafe, repeated or missing names included.
func (a *Archive) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range a.records {
			if !yield(Entry{a, i}) {
				return
			}
		}
	}
}

func (a *Archive) text(s span) string { return a.names[s.start:s.end] }
