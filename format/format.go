// Package format knows every kind of file that byrokit reads. It tells a file's format, opens it loose or inside an
// archive, and walks folders. An open [File] can be verified or shown as a tree of fields, whatever its format.
//
// For more than that, such as the shapes of a mesh, use the package of the format.
package format

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/text"
)

// Format names a kind of file, as in the "format" key of JSON output.
type Format string

// The formats.
const (
	Archive  Format = "bsa" // BA2 too
	Plugin   Format = "esm"
	Mesh     Format = "nif" // .kf, .btr and .bto too
	Tree     Format = "spt"
	Texture  Format = "dds"
	Material Format = "bgsm" // BGEM too
	FaceGen  Format = "facegen"
	Strings  Format = "strings"
	Havok    Format = "hkx"
	Script   Format = "pex"

	Geometry          Format = "mesh" // Starfield's .mesh
	StarfieldMaterial Format = "mat"

	BodySlide       Format = "bodyslide-tri"    // recognised and passed over
	HavokTagfile    Format = "hkx-tagfile"      // binary or XML; recognised and passed over
	MorrowindPlugin Format = "morrowind-plugin" // recognised and passed over
	Other           Format = "other"            // not a game file that we know

	// Order is no file's format. In reports it marks what is about a load order.
	Order Format = "order"
)

// Readable reports whether files of the format are decoded, and not passed over.
func (f Format) Readable() bool { return f.row().verify != nil }

// HasFacts reports whether [File.Facts] describes files of the format.
func (f Format) HasFacts() bool { return f.row().facts != nil }

// Title names a file of the format in a sentence, as in "a mesh".
func (f Format) Title() string { return f.row().title }

func (f Format) row() *row {
	for i := range table {
		if table[i].format == f {
			return &table[i]
		}
	}
	return &otherRow
}

// ByName returns the format that a name's extension promises, or [Other].
func ByName(name string) Format {
	extension := text.Extension(name)
	for i := range table {
		if slices.Contains(table[i].extensions, extension) {
			return table[i].format
		}
	}
	return Other
}

// headSize is the number of leading bytes that tell a format.
const headSize = 32

// start is what a format is told by: a file's first bytes, filled up with zeros, and its size.
type start struct {
	head [headSize]byte
	size int64
}

func (s *start) u32(offset int) int64 { return int64(binary.LittleEndian.Uint32(s.head[offset:])) }

// signature is how a format begins. A short magic word also begins text files and fonts, so where confirm is not nil,
// a file that lacks the format's extension must pass it too.
type signature struct {
	magic   string
	confirm func(*start) bool
}

// Sniff tells a file's format from its first bytes. Only formats that have no magic word, such as string tables, are
// told by name. A file that has one of our extensions and no known magic gives the format that its name promises, and
// a [*diag.CorruptError].
func Sniff(name string, r io.ReaderAt, size int64) (Format, error) {
	named := ByName(name).row()
	s := start{size: size}
	n, err := r.ReadAt(s.head[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return named.format, err
	}
	head := s.head[:n]
	if named != &otherRow && bytes.HasPrefix(head, []byte("version https://git-lfs")) {
		return named.format, diag.Corruptf(0, "magic", "a Git LFS pointer stands in for the file; run git lfs pull")
	}
	if named != &otherRow && named.signatures == nil {
		return named.format, nil
	}
	for i := range table {
		for _, sign := range table[i].signatures {
			trusted := sign.confirm == nil || named == &table[i]
			if bytes.HasPrefix(head, []byte(sign.magic)) && (trusted || sign.confirm(&s)) {
				return table[i].format, nil
			}
		}
	}
	switch {
	case named.unsigned != nil && named.unsigned(&s):
		return cmp.Or(named.unsignedAs, named.format), nil
	case size == 0:
		return named.format, diag.Corruptf(0, "magic", "%w: the file is empty", io.ErrUnexpectedEOF)
	}
	return named.format, diag.Corruptf(0, "magic", "not a %s file: it begins with %q",
		text.Extension(name), head[:min(n, 8)])
}

func anyStart(*start) bool { return true }

func startsAsOtherHavok(s *start) bool { return hkx.Sniff(s.head[:]) != "" }

func startsAsJSON(s *start) bool {
	const marksAndSpaces = "\xef\xbb\xbf\xff\xfe\x00 \t\r\n"
	return bytes.HasPrefix(bytes.TrimLeft(s.head[:], marksAndSpaces), []byte("{"))
}

func smallVersion(s *start) bool { return s.u32(4) < 256 }

// morrowindTablesFit reports whether the offset of the hashes leaves room for each file's record and name.
func morrowindTablesFit(s *start) bool {
	hashes, files := s.u32(4), s.u32(8)
	return files > 0 && hashes >= 13*files && hashes <= (12+260)*files && 12+hashes+8*files <= s.size
}

func hedrAt(offsets ...int) func(*start) bool {
	return func(s *start) bool {
		return slices.ContainsFunc(offsets, func(at int) bool { return string(s.head[at:at+4]) == "HEDR" })
	}
}
