package bsa

import (
	"fmt"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// This file states the layout of each record. Opening an archive and making its tree both read through it.

const (
	bsaSizeMask      = 1<<30 - 1
	bsaInvertBit     = 1 << 30
	bsaFileRecord    = 16
	ba2ChunkSentinel = 0xBAADF00D
)

func readHex32(r *wire.Reader, name string) uint32 {
	value := r.Framing(name).U32()
	r.Means(func() string { return fmt.Sprintf("%08X", value) })
	return value
}

// readMorrowindFile reads a size, and an offset that counts from where the data begins.
func readMorrowindFile(r *wire.Reader, dataStart int64) chunk {
	c := chunk{stored: r.Framing("size").U32()}
	c.offset = dataStart + int64(r.Framing("offset").U32())
	r.Means(func() string { return fmt.Sprintf("offset %d", c.offset) })
	return c
}

func readMorrowindHash(r *wire.Reader) uint64 {
	return uint64(readHex32(r, "first_half"))<<32 | uint64(readHex32(r, "second_half"))
}

func (h Header) readHash(r *wire.Reader) uint64 {
	hash := h.storedHash(r.Framing("hash").U64())
	r.Means(func() string { return fmt.Sprintf("%016X", hash) })
	return hash
}

// folderRecord is a folder as a BSA lists it.
type folderRecord struct {
	hash  uint64
	files uint32
	block int64 // the offset of the folder's block, plus the length of all file names
}

func (h Header) readFolderRecord(r *wire.Reader) folderRecord {
	f := folderRecord{hash: h.readHash(r), files: r.Framing("file_count").U32()}
	if h.wideFolders() {
		r.Unused("padding", 4)
	}
	f.block = int64(r.Framing("block_offset").U32())
	r.Means(func() string { return fmt.Sprintf("offset %d", f.block-int64(h.FileNameBytes)) })
	if h.wideFolders() {
		r.Unused("padding_2", 4)
	}
	return f
}

// readShortName reads a folder's name, or the path before an entry's data. It returns the bytes with any NUL.
func readShortName(r *wire.Reader) []byte {
	length := r.Framing("name_length").U8()
	return readName(r, int(length))
}

// readName returns all n bytes, because a name with a NUL inside must be seen to be unsafe.
func readName(r *wire.Reader, n int) []byte {
	name := r.Field("name").Bytes(n)
	if leaf := r.Last(); leaf != nil {
		leaf.Type, leaf.Text = field.Text, r.CodePage.Decode(string(trimNUL(name)))
	}
	return name
}

// fileRecord is a file as a BSA lists it.
type fileRecord struct {
	hash  uint64
	data  chunk
	bit31 bool
}

func (h Header) readFileRecord(r *wire.Reader) fileRecord {
	f := fileRecord{hash: h.readHash(r)}
	size := r.Framing("size").U32()
	f.data.stored, f.bit31 = size&bsaSizeMask, size>>31 != 0
	f.data.compressed = (h.Flags&FlagCompressed != 0) != (size&bsaInvertBit != 0)
	r.Means(func() string { return describeSize(size, f.data.compressed) })
	f.data.offset = int64(r.Framing("offset").U32())
	return f
}

func describeSize(size uint32, compressed bool) string {
	words := fmt.Sprintf("%d bytes, not compressed", size&bsaSizeMask)
	if compressed {
		words = fmt.Sprintf("%d bytes, compressed", size&bsaSizeMask)
	}
	if size&bsaInvertBit != 0 {
		words += "; bit 30 inverts the archive's default"
	}
	if size>>31 != 0 {
		words += "; bit 31 is ignored"
	}
	return words
}

// readPrefix reads what a BSA puts before an entry's data. It returns the unpacked size, if that is stored.
func (h Header) readPrefix(r *wire.Reader, compressed bool) (size uint32) {
	if h.embedsNames() {
		readShortName(r)
	}
	if compressed {
		size = r.Framing("unpacked_size").U32()
	}
	return size
}

// ba2Record is a file as a BA2 lists it, without its chunks.
type ba2Record struct {
	hash    uint64
	folder  uint32
	chunks  uint8
	size    uint16 // of this record
	texture textureRecord
}

func (h Header) readBA2Record(r *wire.Reader) ba2Record {
	f := ba2Record{hash: uint64(readHex32(r, "name_hash"))}
	f.hash |= uint64(r.Framing("extension").U32()) << 32
	if leaf := r.Last(); leaf != nil {
		leaf.Type, leaf.Text = field.Text, r.CodePage.Decode(string(trimNUL(leaf.Data)))
	}
	f.folder = readHex32(r, "folder_hash")
	r.Field("unknown").U8()
	f.chunks = r.Framing("chunk_count").U8()
	f.size = r.Framing("record_size").U16()
	if h.Format == BA2Texture {
		f.texture = readTextureRecord(r)
	}
	return f
}

func readTextureRecord(r *wire.Reader) (t textureRecord) {
	t.height = r.Field("height").U16()
	t.width = r.Field("width").U16()
	t.mips = r.Field("mip_count").U8()
	t.format = r.Field("format").U8()
	r.Means(DXGIFormat(t.format).String)
	t.flags = r.Field("flags").U8()
	r.Means(func() string { return wire.FlagNames(uint32(t.flags), map[uint32]string{1: "cubemap"}) })
	t.tile = r.Field("tile_mode").U8()
	return t
}

func (h Header) readChunk(r *wire.Reader) (c chunk, sentinel uint32) {
	c.offset = int64(r.Framing("offset").U64())
	c.stored = r.Framing("packed_size").U32()
	c.compressed = c.stored != 0
	if !c.compressed {
		r.Means(func() string { return "not compressed" })
	}
	c.size = r.Framing("unpacked_size").U32()
	if !c.compressed {
		c.stored = c.size
	}
	if h.Format == BA2Texture {
		c.firstMip = r.Field("first_mip").U16()
		c.lastMip = r.Field("last_mip").U16()
	}
	return c, readHex32(r, "sentinel")
}

// readLongName reads an item of a BA2's name table.
func readLongName(r *wire.Reader) []byte {
	length := r.Framing("name_length").U16()
	return readName(r, int(length))
}
