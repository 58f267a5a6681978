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
	"github.com/byrokit/byrokit/internal/wire"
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
	// tables is where each table and its items were found. It is kept only for a tree.
	tables  []table
	forTree bool
}

func newDirectoryReader(a *Archive) *directoryReader {
	// The buffer holds the longest name that a BA2 can have.
	d := &directoryReader{Archive: a, in: bufio.NewReaderSize(nil, int(min(a.size+1, 2+64<<10)))}
	d.seek(uint64(a.header.size()), "directory")
	return d
}

func (d *directoryReader) failf(offset int64, format string, args ...any) {
	if d.err == nil {
		d.err = diag.Corruptf(offset, d.what, format, args...)
	}
}

func (d *directoryReader) overLimit(what string, most int) {
	if d.err == nil {
		d.err = diag.Unsupportedf("%s at offset %d are over the limit of %d", what, d.pos, most)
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
	d.what = what
	if offset > uint64(d.size) {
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

// record returns a reader of the next n bytes, which is valid until the next read.
func (d *directoryReader) record(n int) *wire.Reader { return wire.NewReader(d.next(n), 0, "") }

// counted returns a reader of a length of width bytes, and of as many bytes after it.
func (d *directoryReader) counted(width int) *wire.Reader {
	var length [2]byte
	head, _ := d.in.Peek(width) // record reports a failure
	copy(length[:], head)
	return d.record(width + int(le.Uint16(length[:])))
}

// begin starts a table of the tree.
func (d *directoryReader) begin(kind tableKind) {
	if d.forTree {
		d.tables = append(d.tables, table{kind: kind})
	}
}

// found notes that what has been read from start on is the item of a folder or an entry in the current table.
func (d *directoryReader) found(index int, start int64) {
	if d.forTree && d.pos > start {
		t := &d.tables[len(d.tables)-1]
		t.items = append(t.items, item{start, d.pos, index})
	}
}

func (d *directoryReader) cString() []byte {
	if d.err != nil {
		return nil
	}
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
		d.overLimit(fmt.Sprintf("%d %s", n, items), maxEntries)
	}
	if d.err != nil {
		return 0
	}
	return int(n)
}

// keep stores a name. prefix is the length of the folder's name, if that is stored apart.
func (d *directoryReader) keep(name []byte, prefix uint32) span {
	d.pathBytes += int(prefix) + len(name)
	if d.pathBytes > maxPathBytes {
		d.overLimit("the bytes of the names", maxPathBytes)
		return span{}
	}
	start := d.names.Len()
	d.names.Write(name)
	return span{uint32(start), uint32(d.names.Len())}
}

func (d *directoryReader) expectNames(n int64) {
	d.names.Grow(int(max(min(n, d.size-d.pos, maxPathBytes), 0)))
}

// read fills in the archive, as far as it can.
func (d *directoryReader) read() error {
	switch d.header.Format {
	case Morrowind:
		d.readMorrowind()
	case BSA:
		d.readBSA()
	default:
		d.readBA2()
	}
	d.Archive.names = d.names.String()
	return d.err
}

func trimNUL(name []byte) []byte { return bytes.TrimRight(name, "\x00") }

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
