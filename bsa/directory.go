package bsa

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/byrokit/byrokit/diag"
)

const (
	bsaSizeMask      = 1<<30 - 1
	bsaInvertBit     = 1 << 30
	bsaFileRecord    = 16
	ba2ChunkSentinel = 0xBAADF00D
)

var le = binary.LittleEndian

// directoryReader fills in an Archive. The lengths that headers give for their tables can be wrong, so it walks
// them through a buffer. The first failure sticks, and reads then give zeros.
type directoryReader struct {
	*Archive
	in        *bufio.Reader
	pos       int64
	what      string
	err       error
	names     strings.Builder
	pathBytes int
}

func newDirectoryReader(a *Archive) *directoryReader {
	// The buffer holds the longest name that a BA2 can have.
	d := &directoryReader{Archive: a, in: bufio.NewReaderSize(nil, int(min(a.size+1, 64<<10)))}
	d.seek(uint64(a.header.size()), "directory")
	return d
}

func (d *directoryReader) failf(offset int64, format string, args ...any) {
	if d.err == nil {
		d.err = diag.Corruptf(offset, d.what, format, args...)
	}
}

func (d *directoryReader) failRead(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, errShrunk) {
		d.failf(d.pos, "the archive is cut short: %w", io.ErrUnexpectedEOF)
	} else if d.err == nil {
		d.err = err
	}
}

func (d *directoryReader) warnf(code diag.Code, offset int64, format string, args ...any) {
	d.warnings = append(d.warnings, diag.Warnf(code, offset, format, args...))
}

func (d *directoryReader) seek(offset uint64, what string) {
	if d.what = what; offset > uint64(d.size) {
		d.failf(d.size, "it should begin at offset %d, past the end of the archive: %w", offset, io.ErrUnexpectedEOF)
		return
	}
	d.pos = int64(offset)
	d.in.Reset(&section{d.source, d.pos, d.size})
}

// next returns n bytes, which are valid until the next read.
func (d *directoryReader) next(n int) []byte {
	if int64(n) > d.size-d.pos {
		d.failRead(io.EOF)
	}
	if d.err == nil {
		data, err := d.in.Peek(n)
		if err == nil {
			_, _ = d.in.Discard(n) // cannot fail after Peek
			d.pos += int64(n)
			return data
		}
		d.failRead(err)
	}
	return make([]byte, n)
}

func (d *directoryReader) cString() []byte {
	data, err := d.in.ReadSlice(0)
	if errors.Is(err, bufio.ErrBufferFull) {
		d.failf(d.pos, "a name of over %d bytes", len(data))
	} else if err != nil {
		d.failRead(err)
	}
	if d.err != nil {
		return nil
	}
	d.pos += int64(len(data))
	return data[:len(data)-1]
}

// count returns n if the rest of the archive can hold that many items of a size, and otherwise fails and returns 0.
func (d *directoryReader) count(n uint64, size int, items string) int {
	if left := d.size - d.pos; n*uint64(size) > uint64(max(left, 0)) {
		d.failf(d.pos, "%d %s declared, but only %d bytes are left: %w", n, items, left, io.ErrUnexpectedEOF)
	} else if n > maxEntries {
		d.failf(d.pos, "%d %s are over the limit of %d", n, items, maxEntries)
	}
	if d.err != nil {
		return 0
	}
	return int(n)
}

// keep stores a name. prefix is the length of the folder's name, if that is stored apart.
func (d *directoryReader) keep(name []byte, prefix uint32) span {
	if d.pathBytes += int(prefix) + len(name); d.pathBytes > maxPathBytes {
		d.failf(d.pos, "the names are over the limit of %d MiB", maxPathBytes>>20)
		return span{}
	}
	start := d.names.Len()
	d.names.Write(name)
	return span{uint32(start), uint32(d.names.Len())}
}

func (d *directoryReader) expectNames(n int64) {
	d.names.Grow(int(max(min(n, d.size-d.pos, maxPathBytes), 0)))
}

func (d *directoryReader) readMorrowind() {
	n := d.count(uint64(d.header.Files), 20, "files")
	d.records, d.chunks = make([]record, n), make([]chunk, n)
	d.directoryEnd = int64(d.header.TableOffset) + 8*int64(n)
	for i := range d.records {
		d.records[i] = record{offset: uint32(d.pos), chunk: uint32(i), chunks: 1}
		b := d.next(8)
		d.chunks[i] = chunk{offset: d.directoryEnd + int64(le.Uint32(b[4:])), stored: le.Uint32(b)}
	}
	starts := make([]uint32, n)
	for i := range starts {
		starts[i] = le.Uint32(d.next(4))
	}
	namesStart := d.pos
	if int64(d.header.TableOffset) < namesStart {
		d.failf(4, "the hash table at offset %d lies inside the file records", d.header.TableOffset)
	}
	d.seek(d.header.TableOffset, "hash table")
	for i := range d.records {
		b := d.next(8)
		d.records[i].hash = uint64(le.Uint32(b))<<32 | uint64(le.Uint32(b[4:]))
	}
	for i := 0; i < n && d.err == nil; i++ {
		if at := namesStart + int64(starts[i]); at != d.pos || i == 0 {
			d.seek(uint64(at), "file names")
		}
		d.records[i].name = d.keep(d.cString(), 0)
	}
}

func (d *directoryReader) readBSA() {
	h := d.header
	d.what = "folder records"
	d.folders = make([]folder, d.count(uint64(h.Folders), h.folderRecordSize(), "folders"))
	counts, blocks, total := make([]uint32, len(d.folders)), make([]int64, len(d.folders)), uint64(0)
	for i := range d.folders {
		d.folders[i].offset = uint32(d.pos)
		b := d.next(h.folderRecordSize())
		d.folders[i].hash, counts[i] = h.storedHash(le.Uint64(b)), le.Uint32(b[8:])
		if blocks[i] = int64(le.Uint32(b[12:])); h.wideFolders() {
			blocks[i] = int64(le.Uint32(b[16:]))
		}
		total += uint64(counts[i])
	}
	d.what = "file records"
	d.count(uint64(h.Files), bsaFileRecord, "files")
	n := d.count(total, bsaFileRecord, "files")
	if d.err != nil {
		return
	}
	if total != uint64(h.Files) {
		d.warnf(WarnWrongTotal, 20, "the header counts %d files, but the folders hold %d", h.Files, total)
	}
	d.records, d.chunks = make([]record, 0, n), make([]chunk, 0, n)
	d.expectNames(int64(h.FolderNameBytes) + int64(h.FileNameBytes))
	d.readFolderBlocks(counts, blocks)
	d.readFileNames()
	d.directoryEnd = d.pos
	if both := FlagFolderNames | FlagFileNames; h.Flags&both != both && h.embedsNames() {
		d.readEmbeddedNames()
	}
}

func (d *directoryReader) readFolderBlocks(counts []uint32, blocks []int64) {
	h, nameBytes, misplaced := d.header, 0, false
	for i := 0; i < len(d.folders) && d.err == nil; i++ {
		f, flags := &d.folders[i], inFolder
		if want := d.pos + int64(h.FileNameBytes); blocks[i] != want && !misplaced {
			misplaced = true
			d.warnf(WarnFolderOffset, int64(f.offset), "folder %d gives its block's offset as %d, which should be %d", i, blocks[i], want)
		}
		if h.Flags&FlagFolderNames != 0 {
			name := d.next(int(d.next(1)[0]))
			nameBytes += len(name)
			f.name = d.keep(bytes.TrimRight(name, "\x00"), 0)
		} else {
			f.name, flags = d.keep(hashName(f.hash), 0), inFolder|nameless
		}
		for range counts[i] {
			d.readFileRecord(record{folder: uint32(i), flags: flags})
		}
	}
	if h.Flags&FlagFolderNames != 0 && nameBytes != int(h.FolderNameBytes) {
		d.warnf(WarnWrongTotal, 24, "the header gives %d bytes of folder names, but there are %d", h.FolderNameBytes, nameBytes)
	}
}

func (d *directoryReader) readFileRecord(r record) {
	r.offset, r.chunk, r.chunks = uint32(d.pos), uint32(len(d.chunks)), 1
	b := d.next(bsaFileRecord)
	r.hash = d.header.storedHash(le.Uint64(b))
	size := le.Uint32(b[8:])
	if size>>31 != 0 {
		r.flags |= sizeBit31
	}
	compressed := (d.header.Flags&FlagCompressed != 0) != (size&bsaInvertBit != 0)
	if compressed && d.header.Codec == XMem && d.err == nil {
		d.err = diag.Unsupportedf("XMem compression, which only the Xbox 360 uses")
	}
	d.records = append(d.records, r)
	d.chunks = append(d.chunks, chunk{offset: int64(le.Uint32(b[12:])), stored: size & bsaSizeMask, compressed: compressed})
}

func (d *directoryReader) readFileNames() {
	d.what = "file names"
	start, named := d.pos, d.header.Flags&FlagFileNames != 0
	for i := 0; i < len(d.records) && d.err == nil; i++ {
		r := &d.records[i]
		parent := d.folders[r.folder].name
		if named {
			r.name = d.keep(d.cString(), parent.end-parent.start)
		} else {
			r.name = d.keep(hashName(r.hash), parent.end-parent.start)
			r.flags |= nameless
		}
	}
	if named && d.pos-start != int64(d.header.FileNameBytes) {
		d.warnf(WarnWrongTotal, 28, "the header gives %d bytes of file names, but there are %d", d.header.FileNameBytes, d.pos-start)
	}
}

// readEmbeddedNames names entries from the prefix of their data. One whose prefix cannot be read stays nameless,
// and reading its data gives the error.
func (d *directoryReader) readEmbeddedNames() {
	buf := make([]byte, 256)
	for i := 0; i < len(d.records) && d.err == nil; i++ {
		r, c := &d.records[i], d.chunks[i]
		prefix := buf[:min(len(buf), int(c.stored))]
		if len(prefix) == 0 || readFull(d.source, prefix, c.offset) != nil || prefix[0] == 0 || int(prefix[0]) >= len(prefix) {
			continue
		}
		r.name = d.keep(prefix[1:][:prefix[0]], 0)
		r.flags &^= inFolder | nameless
	}
}

func (d *directoryReader) readBA2() {
	h := d.header
	d.what = "file records"
	n := d.count(uint64(h.Files), h.recordSize(), "files")
	d.records, d.chunks = make([]record, n), make([]chunk, 0, n)
	if h.Format == BA2Texture {
		d.textures = make([]textureRecord, n)
	}
	for i := 0; i < n && d.err == nil; i++ {
		r := &d.records[i]
		r.offset, r.chunk = uint32(d.pos), uint32(len(d.chunks))
		b := d.next(h.recordSize())
		r.hash, r.folder, r.chunks = le.Uint64(b), le.Uint32(b[8:]), b[13]
		if size := int(le.Uint16(b[14:])); size != h.recordSize() {
			d.failf(int64(r.offset)+14, "record size is %d, not %d", size, h.recordSize())
		}
		if d.textures != nil {
			d.textures[i] = textureRecord{le.Uint16(b[16:]), le.Uint16(b[18:]), b[20], b[21], b[22], b[23]}
		}
		for range r.chunks {
			d.readChunk()
		}
	}
	d.directoryEnd = d.pos
	d.readNameTable()
}

func (d *directoryReader) readChunk() {
	b := d.next(d.header.chunkSize())
	if sentinel := le.Uint32(b[len(b)-4:]); sentinel != ba2ChunkSentinel {
		d.failf(d.pos-4, "chunk sentinel is %08X, not %08X", sentinel, uint32(ba2ChunkSentinel))
	} else if len(d.chunks) == maxChunks {
		d.failf(d.pos, "the chunks are over the limit of %d", maxChunks)
	}
	c := chunk{offset: int64(le.Uint64(b)), stored: le.Uint32(b[8:]), size: le.Uint32(b[12:])}
	if c.compressed = c.stored != 0; !c.compressed {
		c.stored = c.size
	}
	if d.textures != nil {
		c.firstMip, c.lastMip = le.Uint16(b[16:]), le.Uint16(b[18:])
	}
	d.chunks = append(d.chunks, c)
}

func (d *directoryReader) readNameTable() {
	named := d.header.TableOffset != 0
	if named && len(d.records) > 0 && d.err == nil {
		d.seek(d.header.TableOffset, "name table")
		d.expectNames(128 * int64(len(d.records)))
	}
	for i := 0; i < len(d.records) && d.err == nil; i++ {
		if r := &d.records[i]; named {
			r.name = d.keep(d.next(int(le.Uint16(d.next(2)))), 0)
			d.namesEnd = d.pos
		} else {
			r.name, r.flags = d.keep(ba2HashName(Hash{Folder: uint64(r.folder), File: r.hash}), 0), nameless
		}
	}
}

// hashName stands in for a name that a BSA lacks.
func hashName(hash uint64) []byte { return fmt.Appendf(nil, "%016x", hash) }

// ba2HashName stands in for a path that a BA2 lacks.
func ba2HashName(h Hash) []byte {
	name := fmt.Appendf(nil, `%08x\%08x`, h.Folder, uint32(h.File))
	if extension := bytes.TrimRight(le.AppendUint32(nil, uint32(h.File>>32)), "\x00"); len(extension) > 0 {
		name = append(append(name, '.'), extension...)
	}
	return name
}
