package bsa

import (
	"fmt"
	"io"
	"slices"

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
func ReadHeader(r io.ReaderAt) (Header, error) {
	data := make([]byte, bsaHeaderSize)
	n, err := r.ReadAt(data, 0)
	if err != nil && err != io.EOF {
		return Header{}, err
	}
	switch fields := wire.NewReader(data[:n], 0, "archive header"); string(fields.Bytes(4)) {
	case magicMorrowind:
		h := Header{Format: Morrowind, Version: 256, Codec: NoCodec}
		h.TableOffset, h.Files = uint64(fields.U32())+morrowindHeaderSize, fields.U32()
		return h, fields.Err()
	case magicBSA:
		return readBSAHeader(fields)
	case magicBA2:
		return readBA2Header(fields)
	case "":
		return Header{}, fields.Err()
	default:
		return Header{}, diag.Corruptf(0, fields.What, "not a BSA or BA2 archive: unknown magic %q", data[:4])
	}
}

func readBSAHeader(r *wire.Reader) (Header, error) {
	h := Header{Format: BSA, Version: r.U32(), Codec: Zlib}
	size := r.U32()
	h.Flags, h.Folders, h.Files, h.FolderNameBytes, h.FileNameBytes = Flags(r.U32()), r.U32(), r.U32(), r.U32(), r.U32()
	h.Content = Content(r.U32())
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

func readBA2Header(r *wire.Reader) (Header, error) {
	h := Header{Version: r.U32(), Codec: Zlib}
	kind := string(r.Bytes(4))
	h.Files, h.TableOffset = r.U32(), r.U64()
	h.Format = map[string]Format{"GNRL": BA2General, "DX10": BA2Texture}[kind]
	var method uint32
	if r.Bytes(min(int(h.size())-24, 8)); h.Version == 3 {
		method = r.U32()
	}
	switch {
	case r.Err() != nil:
		return Header{}, r.Err()
	case !slices.Contains([]uint32{1, 2, 3, 7, 8}, h.Version):
		return Header{}, diag.Unsupportedf("BA2 version %d at offset 4 (1, 2, 3, 7 and 8 are known)", h.Version)
	case kind == "GNMF":
		return Header{}, diag.Unsupportedf("GNMF archive of PlayStation textures")
	case h.Format == "":
		return Header{}, diag.Corruptf(8, r.What, "unknown archive format %q: the type must be GNRL or DX10", kind)
	case method == ba2MethodLZ4:
		h.Codec = LZ4Block
	case method != 0:
		return Header{}, diag.Unsupportedf("BA2 compression method %d at offset 32", method)
	}
	return h, nil
}
