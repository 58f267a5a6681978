package bsa_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math/bits"
	"strings"

	"github.com/pierrec/lz4/v4"

	"github.com/byrokit/byrokit/bsa"
)

// These builders write what the package's own writer never would: odd flags, bad names and wrong fields.

var le = binary.LittleEndian

func fields(values ...any) (out []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		out = must(binary.Append(out, le, value))
	}
	return out
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w := must(zlib.NewWriterLevel(&out, zlib.BestSpeed))
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

func framed(data []byte) []byte {
	var out bytes.Buffer
	w := lz4.NewWriter(&out)
	must(0, w.Apply(lz4.BlockSizeOption(lz4.Block64Kb), lz4.ChecksumOption(true)))
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

// rawFile is an entry by its raw path and its stored bytes.
type rawFile struct {
	path     string
	stored   []byte
	sizeBits uint32 // set in a BSA's size field
	offset   uint64 // if not 0, where the record says the data is
}

const named = bsa.FlagFolderNames | bsa.FlagFileNames

// rawBSA gives each file a folder record of its own, in the order given.
func rawBSA(version uint32, flags bsa.Flags, entries ...rawFile) []byte {
	var head, data []byte
	var folderBytes, nameBytes, blocksAt uint32
	hash := func(h uint64) uint64 {
		if flags&bsa.FlagXbox != 0 {
			return uint64(bits.ReverseBytes32(uint32(h>>32)))<<32 | uint64(uint32(h))
		}
		return h
	}
	for range 2 { // the first pass learns the lengths
		var records, blocks, names []byte
		data, folderBytes = nil, 0
		for _, e := range entries {
			slash, h := strings.LastIndex(e.path, `\`), bsa.BSA.Hash(e.path)
			records = append(records, fields(hash(h.Folder), uint32(1))...)
			at := blocksAt + uint32(len(blocks)) + nameBytes
			if version == 105 {
				records = append(records, fields(uint32(0), uint64(at))...)
			} else {
				records = le.AppendUint32(records, at)
			}
			if flags&bsa.FlagFolderNames != 0 {
				blocks, folderBytes = append(blocks, fields(byte(slash+1), e.path[:slash], byte(0))...),
					folderBytes+uint32(slash+1)
			}
			if flags&bsa.FlagFileNames != 0 {
				names = append(names, e.path[slash+1:]+"\x00"...)
			}
			if e.offset == 0 {
				e.offset = uint64(len(head) + len(data))
			}
			blocks = append(blocks, fields(hash(h.File), uint32(len(e.stored))|e.sizeBits, uint32(e.offset))...)
			data = append(data, e.stored...)
		}
		nameBytes, blocksAt = uint32(len(names)), uint32(36+len(records))
		n := uint32(len(entries))
		head = fields("BSA\x00", version, uint32(36), flags, n, n, folderBytes, nameBytes, uint32(0), records, blocks,
			names)
	}
	return append(head, data...)
}

// rawBA2 makes a general archive of stored files, with its names between the records and the data.
func rawBA2(version uint32, entries ...rawFile) []byte {
	extra := map[uint32][]byte{2: fields(uint64(1)), 3: fields(uint64(1), uint32(0))}[version]
	var names, data []byte
	for _, e := range entries {
		names = append(le.AppendUint16(names, uint16(len(e.path))), e.path...)
	}
	namesAt := 24 + len(extra) + 36*len(entries)
	out := fields("BTDX", version, "GNRL", uint32(len(entries)), uint64(namesAt), extra)
	for _, e := range entries {
		if e.offset == 0 {
			e.offset = uint64(namesAt + len(names) + len(data))
		}
		h := bsa.BA2General.Hash(e.path)
		out = append(out, fields(h.File, uint32(h.Folder), "\x00\x01\x10\x00", e.offset, uint32(0),
			uint32(len(e.stored)), uint32(0xBAADF00D))...)
		data = append(data, e.stored...)
	}
	return append(append(out, names...), data...)
}

func rawMorrowind(entries ...rawFile) []byte {
	var records, starts, names, hashes, data []byte
	for _, e := range entries {
		records = append(records, fields(uint32(len(e.stored)), uint32(len(data)))...)
		starts = le.AppendUint32(starts, uint32(len(names)))
		names = append(names, e.path+"\x00"...)
		hashes = le.AppendUint64(hashes, bits.RotateLeft64(bsa.Morrowind.Hash(e.path).File, 32))
		data = append(data, e.stored...)
	}
	return fields(uint32(256), uint32(12*len(entries)+len(names)), uint32(len(entries)), records, starts, names, hashes,
		data)
}

func patched(data []byte, at int, values ...any) []byte {
	data = bytes.Clone(data)
	copy(data[at:], fields(values...))
	return data
}

// sparse is zeros, except for a head and one island of data far out.
type sparse struct {
	head, island []byte
	at           int64
	bytesRead    int
}

func (s *sparse) ReadAt(p []byte, offset int64) (int, error) {
	s.bytesRead += len(p)
	clear(p)
	if offset < int64(len(s.head)) {
		copy(p, s.head[offset:])
	} else if offset >= s.at {
		if n := copy(p, s.island[offset-s.at:]); n < len(p) {
			return n, io.EOF
		}
	}
	return len(p), nil
}
