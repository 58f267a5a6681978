package bsa

import (
	"github.com/byrokit/byrokit/internal/ddsheader"
)

// Entry is one file in an archive. It is a small handle that can be copied and compared.
type Entry struct {
	a *Archive
	i int
}

func (e Entry) record() *record { return &e.a.records[e.i] }

func (e Entry) chunks() []chunk {
	r := e.record()
	return e.a.chunks[r.chunk:][:r.chunks]
}

// Index returns the entry's position in stored order.
func (e Entry) Index() int { return e.i }

// HasName reports whether the archive holds the entry's path, and not only its hash.
func (e Entry) HasName() bool { return e.record().flags&nameless == 0 }

// nameParts returns the folder, if the archive stores that apart, and the rest of the path.
func (e Entry) nameParts() (folder, name string) {
	r := e.record()
	if r.flags&inFolder != 0 {
		folder = e.a.text(e.a.folders[r.folder].name)
	}
	return folder, e.a.text(r.name)
}

// RawName returns the bytes of the path as stored, with a backslash between a BSA's folder and file.
// It is empty if the entry has no name.
func (e Entry) RawName() string {
	if !e.HasName() {
		return ""
	}
	folder, name := e.nameParts()
	if folder == "" {
		return name
	}
	return folder + `\` + name
}

// appendPath appends the cleaned path. It is in the archive's code page, unless that is a double-byte one. There the
// second byte of a character can look like a backslash or a capital, so the path is decoded first.
func (e Entry) appendPath(dst []byte) []byte {
	folder, name := e.nameParts()
	if folder == `\` || folder == "/" { // a spelling of the root folder
		folder = ""
	}
	if page := e.a.encoding; page.DoubleByte() {
		if folder != "" {
			name = folder + `\` + name // the games divide a path at its last such byte, even inside a character
		}
		folder, name = "", page.Decode(name)
	}
	return appendClean(appendClean(dst, len(dst), folder), len(dst), name)
}

func (e Entry) cleanPath() string { return string(e.appendPath(make([]byte, 0, 256))) }

// Path returns the path as UTF-8, in its stored letter case, with forward slashes and without "." elements.
// An entry with no name gets one from its hashes, such as "8a9c014e/c9fb26f9.fuz".
// The path comes from the archive's author: see [Entry.CheckName] before using it on disk.
func (e Entry) Path() string {
	if e.a.encoding.DoubleByte() {
		return e.cleanPath()
	}
	return e.a.encoding.Decode(e.cleanPath())
}

// CheckName returns an error that matches [ErrUnsafeName] if the path is absolute, climbs out of its folder,
// has a colon or a control character, or names a Windows device. Such an entry is not in the archive's file system.
func (e Entry) CheckName() error { return checkPath(e.cleanPath()) }

// Hash returns the hash as stored, which need not be the name's.
func (e Entry) Hash() Hash {
	r := e.record()
	if e.a.header.Format == BSA {
		return Hash{Folder: e.a.folders[r.folder].hash, File: r.hash}
	}
	return Hash{Folder: uint64(r.folder), File: r.hash}
}

// RecordOffset returns where the entry's record lies in the archive.
func (e Entry) RecordOffset() int64 { return int64(e.record().offset) }

// Offset returns where the entry's stored bytes begin in the archive.
func (e Entry) Offset() int64 {
	if chunks := e.chunks(); len(chunks) > 0 {
		return chunks[0].offset
	}
	return 0
}

// StoredSize returns how many bytes of the archive the entry takes. In a BSA that includes any embedded name
// and the size field of compressed data.
func (e Entry) StoredSize() (size int64) {
	for _, c := range e.chunks() {
		size += int64(c.stored)
	}
	return size
}

// Compressed reports whether any of the entry's data is compressed.
func (e Entry) Compressed() bool {
	for _, c := range e.chunks() {
		if c.compressed {
			return true
		}
	}
	return false
}

// Texture is what a texture archive keeps of a DDS header.
type Texture struct {
	Width    int        `json:"width"`
	Height   int        `json:"height"`
	Mips     int        `json:"mips"`
	Format   DXGIFormat `json:"dxgi_format"`
	Cubemap  bool       `json:"cubemap"`
	TileMode uint8      `json:"tile_mode"` // 8 on the PC; the pixels of other modes are returned as they are
	// HeaderSize is the length of the rebuilt DDS header, which comes before the pixels when the entry is read.
	HeaderSize int `json:"header_size"`
}

// DXGIFormat is Direct3D's number for a pixel format.
type DXGIFormat uint8

// String returns Microsoft's name without its prefix, such as "BC7_UNORM".
func (f DXGIFormat) String() string { return ddsheader.Format(f).String() }

// Texture describes an entry of a texture archive. It returns false for an entry of any other format.
func (e Entry) Texture() (Texture, bool) {
	if e.a.header.Format != BA2Texture {
		return Texture{}, false
	}
	t := e.a.textures[e.i]
	return Texture{
		Width: int(t.width), Height: int(t.height), Mips: int(t.mips), Format: DXGIFormat(t.format),
		Cubemap: t.flags&1 != 0, TileMode: t.tile, HeaderSize: len(e.ddsHeader()),
	}, true
}

func (t textureRecord) header() ddsheader.Header {
	return ddsheader.Header{
		Width: int(t.width), Height: int(t.height), Mips: int(t.mips),
		Format: ddsheader.Format(t.format), Cube: t.flags&1 != 0,
	}
}

// ddsHeader returns what goes before the entry's stored data.
func (e Entry) ddsHeader() []byte {
	if e.a.header.Format != BA2Texture {
		return nil
	}
	return e.a.textures[e.i].header().Append(make([]byte, 0, ddsheader.MaxSize))
}
