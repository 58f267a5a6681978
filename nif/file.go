// Package nif reads and writes NIF files: the meshes and animations (.nif, .kf, .btr, .bto) of Bethesda's games from
// Morrowind to Starfield. It does not load textures or materials, play animations, or look inside
// embedded Havok data.
//
//   - To read a file, use [ReadFile], [Read] or [Parse]; for its header alone, [ParseHeader].
//   - To read many files, use a [Parser].
//   - To get shapes, vertices, bones and textures, use [File.Scene].
//   - To see or change any field, use [File.Blocks] and [Get] with the types of package block.
//   - For a Starfield shape whose vertices lie in a .mesh file, use [ParseGeometryFile] and [Shape.GeometryFrom].
//   - To ask what a byte is, use [Tree].
//   - To build a file, use [New] and [File.Add].
//   - To write one, use [File.WriteTo] or [File.Bytes]. A file that was not changed comes back byte for byte.
//
// Coordinates are the file's own, with Z up. Names and paths are the file's bytes, in no particular encoding.
package nif

import (
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/nif/block"
)

// File is a NIF file. Any number of goroutines may read or write it out at once, while none changes it.
type File struct {
	Header   Header
	Blocks   []block.Block
	Roots    []int  // indices into Blocks
	Trailing []byte // what follows the footer

	// Spans says where each block lay and how it was read. Edits do not change it.
	Spans    []Span
	Warnings []diag.Warning

	table  *block.StringTable
	room   *outlineRoom // nil unless the file is an outline
	damage error        // of the first damaged block
}

// Span is the place of a block in the file that it was read from.
type Span struct {
	Offset, Size int64
	Status       Status
}

// Status says how a block was read.
type Status uint8

// The ways in which a block can have been read.
const (
	Clean     Status = iota // decoded, using exactly the bytes that the header gives it
	Recovered               // of a known type, but of another size than the header says, or damaged and kept raw
	Unknown                 // of an unknown type, and kept raw
)

// String returns "clean", "recovered" or "unknown".
func (s Status) String() string { return [...]string{"clean", "recovered", "unknown"}[min(s, Unknown)] }

// MarshalText returns what String does.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// New returns a file with no blocks. See [VersionOf].
func New(v Version) *File { return &File{Header: Header{Version: v}} }

// Open is the older name of [ReadFile].
func Open(name string) (*File, error) { return ReadFile(name) }

// ReadFile reads the named file.
func ReadFile(name string) (*File, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// Read reads a file from r.
func Read(r io.Reader) (*File, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit.WholeFile+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Add appends a block and returns its index. The first block added becomes the root.
func (f *File) Add(b block.Block) int {
	if len(f.Blocks) == 0 && len(f.Roots) == 0 {
		f.Roots = []int{0}
	}
	f.Blocks = append(f.Blocks, b)
	return len(f.Blocks) - 1
}

// Block returns the block with the given index, or nil if there is none.
func (f *File) Block(index int) block.Block {
	if uint(index) >= uint(len(f.Blocks)) {
		return nil
	}
	return f.Blocks[index]
}

// Get follows a link. It returns nil if the link leads to nothing or to a block of another type.
func Get[T any](f *File, r block.Ref[T]) *T { return block.As[T](f.Block(r.Index())) }

// Damage returns the error of the first block that could not be decoded and was kept raw, or nil.
func (f *File) Damage() error { return f.damage }

// offset returns where a block was read from.
func (f *File) offset(index int) int64 {
	if index >= len(f.Spans) {
		return diag.NoOffset
	}
	return f.Spans[index].Offset
}

// describe names a block for a message.
func describe(index int, typeName string) string {
	const longest = 64
	if !block.Known(typeName) {
		typeName = fmt.Sprintf("%.*q", longest, typeName)
	}
	return fmt.Sprintf("block %d (%s)", index, typeName)
}

// label is a block's description, made only if a message needs it.
type label struct {
	file  *File
	index int
}

func (l label) String() string { return describe(l.index, block.TypeOf(l.file.Block(l.index))) }
