package bsa

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/wire"
)

func (d *directoryReader) readMorrowind() {
	n := d.count(uint64(d.header.Files), 20, "files")
	d.records, d.chunks = make([]record, n), make([]chunk, n)
	d.directoryEnd = int64(d.header.TableOffset) + 8*int64(n)
	d.begin(morrowindFiles)
	for i := range d.records {
		start := d.pos
		d.records[i] = record{offset: uint32(start), chunk: uint32(i), chunks: 1}
		d.chunks[i] = readMorrowindFile(d.record(8), d.directoryEnd)
		d.found(i, start)
	}
	d.begin(nameOffsets)
	offsets := make([]uint32, n)
	for i := range offsets {
		start := d.pos
		offsets[i] = d.record(4).U32()
		d.found(i, start)
	}
	if int64(d.header.TableOffset) < d.pos {
		d.failf(4, "the hash table at offset %d lies inside the file records", d.header.TableOffset)
	}
	d.readMorrowindNames(offsets)
	d.seek(d.header.TableOffset, "hash table")
	d.begin(morrowindHashes)
	for i := range d.records {
		start := d.pos
		d.records[i].hash = readMorrowindHash(d.record(8))
		d.found(i, start)
	}
}

// readMorrowindNames takes offsets that count from the current one.
func (d *directoryReader) readMorrowindNames(offsets []uint32) {
	d.what = "file names"
	d.begin(fileNames)
	first := d.pos
	for i := 0; i < len(offsets) && d.err == nil; i++ {
		start := first + int64(offsets[i])
		if start != d.pos {
			d.seek(uint64(start), d.what)
		}
		d.records[i].name = d.keep(d.cString(), 0)
		d.found(i, start)
	}
}

func (d *directoryReader) readBSA() {
	h := d.header
	folders, total := d.readFolderRecords()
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
	d.readFolderBlocks(folders)
	d.readFileNames()
	d.directoryEnd = d.pos
	if both := FlagFolderNames | FlagFileNames; h.Flags&both != both && h.embedsNames() {
		d.readEmbeddedNames()
	}
}

func (d *directoryReader) readFolderRecords() (stored []folderRecord, files uint64) {
	h := d.header
	d.what = "folder records"
	n := d.count(uint64(h.Folders), h.folderRecordSize(), "folders")
	d.folders, stored = make([]folder, n), make([]folderRecord, n)
	d.begin(folderRecords)
	for i := range stored {
		start := d.pos
		stored[i] = h.readFolderRecord(d.record(h.folderRecordSize()))
		d.folders[i] = folder{hash: stored[i].hash, offset: uint32(start)}
		files += uint64(stored[i].files)
		d.found(i, start)
	}
	return stored, files
}

// readFolderBlocks reads each folder's name and the records of its files.
func (d *directoryReader) readFolderBlocks(stored []folderRecord) {
	h, nameBytes, misplaced := d.header, 0, false
	d.begin(folderBlocks)
	for i := 0; i < len(d.folders) && d.err == nil; i++ {
		f, flags, start := &d.folders[i], inFolder, d.pos
		if want := start + int64(h.FileNameBytes); stored[i].block != want && !misplaced {
			misplaced = true
			d.warnf(WarnFolderOffset, int64(f.offset), "folder %d gives its block's offset as %d, which should be %d",
				i, stored[i].block, want)
		}
		if h.Flags&FlagFolderNames != 0 {
			name := readShortName(d.counted(1))
			nameBytes += len(name)
			f.name = d.keep(trimNUL(name), 0)
		} else {
			f.name, flags = d.keep(hashName(f.hash), 0), inFolder|nameless
		}
		for range stored[i].files {
			d.readFile(record{folder: uint32(i), flags: flags})
		}
		d.found(i, start)
	}
	if h.Flags&FlagFolderNames != 0 && nameBytes != int(h.FolderNameBytes) {
		d.warnf(WarnWrongTotal, 24, "the header gives %d bytes of folder names, but there are %d",
			h.FolderNameBytes, nameBytes)
	}
}

func (d *directoryReader) readFile(r record) {
	r.offset, r.chunk, r.chunks = uint32(d.pos), uint32(len(d.chunks)), 1
	stored := d.header.readFileRecord(d.record(bsaFileRecord))
	if d.err != nil {
		return
	}
	r.hash = stored.hash
	if stored.bit31 {
		r.flags |= sizeBit31
	}
	if stored.data.compressed && d.header.Codec == XMem {
		d.err = diag.Unsupportedf("XMem compression, which only the Xbox 360 uses")
	}
	d.records, d.chunks = append(d.records, r), append(d.chunks, stored.data)
}

func (d *directoryReader) readFileNames() {
	d.what = "file names"
	d.begin(fileNames)
	first, named := d.pos, d.header.Flags&FlagFileNames != 0
	for i := 0; i < len(d.records) && d.err == nil; i++ {
		r, start := &d.records[i], d.pos
		parent := d.folders[r.folder].name
		if named {
			r.name = d.keep(d.cString(), parent.end-parent.start)
		} else {
			r.name = d.keep(hashName(r.hash), parent.end-parent.start)
			r.flags |= nameless
		}
		d.found(i, start)
	}
	if named && d.pos-first != int64(d.header.FileNameBytes) {
		d.warnf(WarnWrongTotal, 28, "the header gives %d bytes of file names, but there are %d",
			d.header.FileNameBytes, d.pos-first)
	}
}

// readEmbeddedNames names entries from the prefix of their data. One whose prefix cannot be read stays nameless,
// and reading its data gives the error.
func (d *directoryReader) readEmbeddedNames() {
	buf := make([]byte, 256)
	for i := 0; i < len(d.records) && d.err == nil; i++ {
		r, c := &d.records[i], d.chunks[i]
		prefix := buf[:min(len(buf), int(c.stored))]
		if readFull(d.source, prefix, c.offset) != nil {
			continue
		}
		if name := readShortName(wire.NewReader(prefix, c.offset, "")); len(name) > 0 {
			r.name = d.keep(name, 0)
			r.flags &^= inFolder | nameless
		}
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
	d.begin(ba2Files)
	for i := 0; i < n && d.err == nil; i++ {
		start := d.pos
		stored := h.readBA2Record(d.record(h.recordSize()))
		if int(stored.size) != h.recordSize() {
			d.failf(start+14, "record size is %d, not %d", stored.size, h.recordSize())
		}
		if d.textures != nil {
			d.textures[i] = stored.texture
		}
		r := &d.records[i]
		*r = record{hash: stored.hash, folder: stored.folder, offset: uint32(start), chunk: uint32(len(d.chunks))}
		for ; r.chunks < stored.chunks && d.err == nil; r.chunks++ {
			d.readChunk()
		}
		d.found(i, start)
	}
	d.directoryEnd = d.pos
	d.readNameTable()
}

func (d *directoryReader) readChunk() {
	c, sentinel := d.header.readChunk(d.record(d.header.chunkSize()))
	if sentinel != ba2ChunkSentinel {
		d.failf(d.pos-4, "chunk sentinel is %08X, not %08X", sentinel, uint32(ba2ChunkSentinel))
	} else if len(d.chunks) == maxChunks {
		d.overLimit("the chunks", maxChunks)
	}
	d.chunks = append(d.chunks, c)
}

func (d *directoryReader) readNameTable() {
	named := d.header.TableOffset != 0
	if named && len(d.records) > 0 && d.err == nil {
		d.seek(d.header.TableOffset, "name table")
		d.expectNames(128 * int64(len(d.records)))
	}
	d.begin(ba2Names)
	for i := 0; i < len(d.records) && d.err == nil; i++ {
		r, start := &d.records[i], d.pos
		if named {
			r.name = d.keep(readLongName(d.counted(2)), 0)
			d.namesEnd = d.pos
		} else {
			r.name, r.flags = d.keep(ba2HashName(Hash{Folder: uint64(r.folder), File: r.hash}), 0), nameless
		}
		d.found(i, start)
	}
}
