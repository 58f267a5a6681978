package bsa

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/wire"
)

const (
	magicMorrowind = "\x00\x01\x00\x00"
	magicBSA       = "BSA\x00"
	magicBA2       = "BTDX"

	morrowindHeaderSize = 12
	bsaHeaderSize       = 36
	ba2MethodLZ4        = 3
)

// Format is a family of archives with one layout.
type Format string

// The formats.
const (
	Morrowind  Format = "morrowind"
	BSA        Format = "bsa"         // Oblivion to Skyrim Special Edition
	BA2General Format = "ba2-general" // Fallout 4 and later
	BA2Texture Format = "ba2-texture" // holds pixels, without their DDS headers
)

// Codec is the way in which an archive's compressed entries are compressed.
type Codec string

// The codecs.
const (
	NoCodec  Codec = "none"
	Zlib     Codec = "zlib"
	LZ4Frame Codec = "lz4-frame"
	LZ4Block Codec = "lz4-block"
	XMem     Codec = "xmem" // not supported
)

// Flags are the options in a BSA's header.
type Flags uint32

// The flags that change how an archive is read or that a [Writer] sets. Others are kept as they are.
const (
	FlagFolderNames   Flags = 0x1
	FlagFileNames     Flags = 0x2
	FlagCompressed    Flags = 0x4 // the default, which each entry can invert
	FlagRetainNames   Flags = 0x10
	FlagXbox          Flags = 0x40
	FlagRetainStrings Flags = 0x80
	FlagEmbeddedNames Flags = 0x100 // means nothing in version 103
	FlagXMem          Flags = 0x200 // means nothing in version 103
)

// Names returns a word for each known flag that is set, lowest first.
func (f Flags) Names() []string {
	return bitNames(uint32(f), "folder-names", "file-names", "compressed", "retain-folder-names", "retain-names",
		"retain-name-offsets", "xbox", "retain-strings", "embedded-names", "xmem")
}

// Content is the set of kinds of file that a BSA's header says it holds.
type Content uint16

// The kinds of content.
const (
	ContentMeshes Content = 1 << iota
	ContentTextures
	ContentMenus
	ContentSounds
	ContentVoices
	ContentShaders
	ContentTrees
	ContentFonts
	ContentMisc
)

// Names returns a word for each known kind that is set, lowest first.
func (c Content) Names() []string {
	return bitNames(uint32(c), "meshes", "textures", "menus", "sounds", "voices", "shaders", "trees", "fonts", "misc")
}

func bitNames(bits uint32, names ...string) []string {
	set := []string{}
	for i, name := range names {
		if bits>>i&1 != 0 {
			set = append(set, name)
		}
	}
	return set
}

// Header is what the start of an archive says about it.
type Header struct {
	Format  Format
	Version uint32 // 256 for Morrowind
	Codec   Codec
	Files   uint32

	// These are set for a BSA only.
	Flags           Flags
	Content         Content
	Folders         uint32
	FolderNameBytes uint32
	FileNameBytes   uint32

	// TableOffset is where a BA2's names begin, or 0 if it has none; and where Morrowind's hashes begin.
	TableOffset uint64
}

// String describes the kind of archive, as in "BSA v105".
func (h Header) String() string {
	switch h.Format {
	case Morrowind:
		return "Morrowind BSA"
	case BSA:
		return fmt.Sprintf("BSA v%d", h.Version)
	case BA2Texture:
		return fmt.Sprintf("texture BA2 v%d", h.Version)
	}
	return fmt.Sprintf("general BA2 v%d", h.Version)
}

func (h Header) isBA2() bool       { return h.Format == BA2General || h.Format == BA2Texture }
func (h Header) embedsNames() bool { return h.Flags&FlagEmbeddedNames != 0 && h.Version != 103 }
func (h Header) wideFolders() bool { return h.Version == 105 }

func (h Header) folderRecordSize() int {
	if h.wideFolders() {
		return 24
	}
	return 16
}

// recordSize is the length of a BA2's file record without its chunks.
func (h Header) recordSize() int {
	if h.Format == BA2Texture {
		return 24
	}
	return 16
}

func (h Header) chunkSize() int {
	if h.Format == BA2Texture {
		return 24
	}
	return 20
}

func (h Header) size() int64 {
	switch {
	case h.Format == Morrowind:
		return morrowindHeaderSize
	case h.Format == BSA, h.Version == 3:
		return bsaHeaderSize
	case h.Version == 2:
		return 32
	}
	return 24
}

// HasMagic reports whether data begins with the magic number of an archive. Four bytes are enough.
func HasMagic(data []byte) bool {
	return len(data) >= 4 && slices.Contains([]string{magicMorrowind, magicBSA, magicBA2}, string(data[:4]))
}

// ReadHeader reads the header of the archive in r and nothing more.
func ReadHeader(r io.ReaderAt) (Header, error) { return readHeader(r, nil) }

// readHeader records the header's fields in tree, unless that is nil.
func readHeader(source io.ReaderAt, tree *wire.Recorder) (Header, error) {
	data := make([]byte, bsaHeaderSize)
	n, err := source.ReadAt(data, 0)
	if err != nil && err != io.EOF {
		return Header{}, err
	}
	r := wire.NewReader(data[:n], 0, "archive header")
	r.Tree = tree
	switch string(data[:min(n, 4)]) {
	case magicMorrowind:
		return readMorrowindHeader(r)
	case magicBSA:
		return readBSAHeader(r)
	case magicBA2:
		return readBA2Header(r)
	}
	r.Field("magic").Bytes(4)
	if r.Err() != nil {
		return Header{}, r.Err()
	}
	return Header{}, diag.Corruptf(0, r.What, "not a BSA or BA2 archive: unknown magic %q", data[:4])
}

func readMorrowindHeader(r *wire.Reader) (Header, error) {
	h := Header{Format: Morrowind, Codec: NoCodec}
	h.Version = r.Field("version").U32()
	h.TableOffset = uint64(r.Framing("hashes_offset").U32()) + morrowindHeaderSize
	r.Means(func() string { return fmt.Sprintf("offset %d", h.TableOffset) })
	h.Files = r.Framing("file_count").U32()
	return h, r.Err()
}

func readBSAHeader(r *wire.Reader) (Header, error) {
	h := Header{Format: BSA, Codec: Zlib}
	r.Field("magic").Text(4)
	h.Version = r.Field("version").U32()
	size := r.Framing("header_size").U32()
	h.Flags = Flags(r.Field("flags").U32())
	r.Means(func() string { return withUnknownBits(h.Flags.Names(), uint32(h.Flags)) })
	h.Folders = r.Framing("folder_count").U32()
	h.Files = r.Framing("file_count").U32()
	h.FolderNameBytes = r.Framing("folder_name_bytes").U32()
	h.FileNameBytes = r.Framing("file_name_bytes").U32()
	h.Content = Content(r.Field("content").U16())
	r.Means(func() string { return withUnknownBits(h.Content.Names(), uint32(h.Content)) })
	r.Unused("padding", 2)
	switch {
	case r.Err() != nil:
		return Header{}, r.Err()
	case h.Version < 103 || h.Version > 105:
		return Header{}, diag.Unsupportedf("BSA version %d at offset 4 (103, 104 and 105 are known)", h.Version)
	case size != bsaHeaderSize:
		return Header{}, diag.Corruptf(8, r.What, "header size is %d, not %d", size, bsaHeaderSize)
	case h.Version != 103 && h.Flags&FlagXMem != 0:
		h.Codec = XMem
	case h.Version == 105:
		h.Codec = LZ4Frame
	}
	return h, nil
}

// withUnknownBits joins the names of a set's lowest bits, and adds the others in hex.
func withUnknownBits(names []string, set uint32) string {
	for range names {
		set &= set - 1
	}
	if set != 0 {
		names = append(names, fmt.Sprintf("0x%X", set))
	}
	return strings.Join(names, ", ")
}

var (
	ba2Formats = map[string]Format{"GNRL": BA2General, "DX10": BA2Texture}
	ba2Methods = map[uint32]Codec{0: Zlib, ba2MethodLZ4: LZ4Block}
)

func readBA2Header(r *wire.Reader) (Header, error) {
	var h Header
	r.Field("magic").Text(4)
	h.Version = r.Field("version").U32()
	kind := string(r.Field("type").Text(4))
	h.Files = r.Framing("file_count").U32()
	h.TableOffset = r.Framing("names_offset").U64()
	if h.size() > 24 {
		r.Field("unknown").U64()
	}
	var method uint32
	if h.Version == 3 {
		method = r.Field("compression").U32()
		r.Means(func() string { return string(ba2Methods[method]) })
	}
	h.Format, h.Codec = ba2Formats[kind], ba2Methods[method]
	switch {
	case r.Err() != nil:
		return Header{}, r.Err()
	case !slices.Contains([]uint32{1, 2, 3, 7, 8}, h.Version):
		return Header{}, diag.Unsupportedf("BA2 version %d at offset 4 (1, 2, 3, 7 and 8 are known)", h.Version)
	case kind == "GNMF":
		return Header{}, diag.Unsupportedf("GNMF archive of PlayStation textures")
	case h.Format == "":
		return Header{}, diag.Corruptf(8, r.What, "unknown archive format %q: the type must be GNRL or DX10", kind)
	case h.Codec == "":
		return Header{}, diag.Unsupportedf("BA2 compression method %d at offset 32", method)
	}
	return h, nil
}
