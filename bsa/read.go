package bsa

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/inflate"
	"github.com/byrokit/byrokit/internal/lz4frame"
)

// wholeChunk is the size up to which a chunk is decoded from memory in one call, which is faster than streaming it.
const wholeChunk = 4 << 20

var (
	errShrunk     = fmt.Errorf("the archive has become shorter since it was opened: %w", io.ErrUnexpectedEOF)
	errWrongSize  = errors.New("the data does not have its declared size")
	errNotRegular = errors.New("not a regular file")
)

// Chunk is a run of an entry's data that is compressed by itself. Only a BA2 has more than one for an entry.
type Chunk struct {
	Offset     int64 `json:"offset"`      // in the archive; in a BSA, past any embedded name and size field
	StoredSize int64 `json:"stored_size"` // from Offset on
	Size       int64 `json:"size"`        // when decoded
	Compressed bool  `json:"compressed"`
	FirstMip   int   `json:"first_mip"` // in a texture archive
	LastMip    int   `json:"last_mip"`
}

// Chunks says where the entry's raw data lies. It fails if that is outside the archive, or if the declared size is
// more than the data could decode to.
func (e Entry) Chunks() ([]Chunk, error) { return e.appendChunks(nil) }

func (e Entry) appendChunks(dst []Chunk) ([]Chunk, error) {
	for _, stored := range e.chunks() {
		c := Chunk{stored.offset, int64(stored.stored), int64(stored.size), stored.compressed, int(stored.firstMip), int(stored.lastMip)}
		if c.StoredSize > 0 && (c.Offset < 0 || c.Offset > e.a.size-c.StoredSize) {
			return nil, e.damaged(c, fmt.Errorf("its %d bytes run past the end of the archive, which is %d bytes long: %w",
				c.StoredSize, e.a.size, io.ErrUnexpectedEOF))
		}
		if !e.a.header.isBA2() {
			if err := e.a.skipPrefix(&c); err != nil {
				return nil, e.damaged(c, err)
			}
		}
		if c.Compressed && c.Size > e.a.header.Codec.maxSize(c.StoredSize) {
			return nil, e.damaged(c, fmt.Errorf("%d compressed bytes cannot hold the %d declared", c.StoredSize, c.Size))
		}
		dst = append(dst, c)
	}
	return dst, nil
}

// skipPrefix moves a BSA's chunk past the embedded name and the size field, and sets its size.
func (a *Archive) skipPrefix(c *Chunk) error {
	if c.StoredSize == 0 || !c.Compressed && !a.header.embedsNames() {
		c.Size = c.StoredSize
		return nil
	}
	buf := getBuffer(min(c.StoredSize, 1+255+4))
	defer putBuffer(buf)
	prefix, n := *buf, 0
	if err := readFull(a.source, prefix, c.Offset); err != nil {
		return err
	}
	if a.header.embedsNames() {
		n = 1 + int(prefix[0])
	}
	if c.Compressed {
		n += 4
	}
	if n > len(prefix) {
		return fmt.Errorf("its %d bytes are too few for its name and size field: %w", c.StoredSize, io.ErrUnexpectedEOF)
	}
	c.Offset, c.StoredSize = c.Offset+int64(n), c.StoredSize-int64(n)
	if c.Size = c.StoredSize; c.Compressed {
		c.Size = int64(le.Uint32(prefix[n-4:]))
	}
	return nil
}

// layout returns the rebuilt header if there is one, the chunks appended to scratch, and the size of them all.
func (e Entry) layout(scratch []Chunk) (header []byte, chunks []Chunk, size int64, err error) {
	if chunks, err = e.appendChunks(scratch); err != nil {
		return nil, nil, 0, err
	}
	header = e.ddsHeader()
	size = int64(len(header))
	for _, c := range chunks {
		size += c.Size
	}
	return header, chunks, size, nil
}

// Size returns the length of the entry's content. A BSA keeps that with the data, so this can read a few bytes.
// It fails as [Entry.Chunks] does.
func (e Entry) Size() (int64, error) {
	_, _, size, err := e.layout(make([]Chunk, 0, 4))
	return size, err
}

// CheckExpansion returns an error that matches [errors.ErrUnsupported] if so many entries share highly compressed
// data that reading them all would take out of all proportion to the archive's size. Call it before reading every
// entry of an archive from a stranger. It reads nothing from an archive whose entries share no data.
func (a *Archive) CheckExpansion() error { return a.checkExpansion(a.Entries()) }

func (a *Archive) checkExpansion(entries iter.Seq[Entry]) error {
	var stored, content int64
	for e := range entries {
		stored += e.StoredSize()
	}
	if stored <= a.size {
		return nil
	}
	for e := range entries {
		size, _ := e.Size() // a damaged entry costs nothing, and fails when it is read
		if content += size; content-maxExcess > inflate.MaxSize(a.size) {
			return diag.Unsupportedf("a decompression bomb: its entries share the data at offset %d and elsewhere, so that %d bytes give over %d GiB",
				e.Offset(), a.size, content>>30)
		}
	}
	return nil
}

// ReadAll returns the entry's content, with its checksums verified. It overwrites buf if that has the capacity, so
// passing the last result in again saves allocating; buf may be nil. An entry over 192 MiB is refused with an error
// that matches [errors.ErrUnsupported]: read it as a stream.
func (e Entry) ReadAll(buf []byte) ([]byte, error) {
	header, chunks, size, err := e.layout(make([]Chunk, 0, 4))
	if err != nil {
		return buf[:0], err
	}
	if size > maxReadAll {
		return buf[:0], diag.Unsupportedf("%q at offset %d is %d bytes, over the limit of %d MiB for a file read whole",
			e.Path(), e.Offset(), size, maxReadAll>>20)
	}
	if int64(cap(buf)) < size || buf == nil {
		buf = make([]byte, max(size, min(2*int64(cap(buf)), wholeChunk)))
	}
	rest := buf[copy(buf[:size], header):size]
	for _, c := range chunks {
		if err := e.a.decode(rest[:c.Size], c); err != nil {
			return buf[:0], e.damaged(c, err)
		}
		rest = rest[c.Size:]
	}
	return buf[:size], nil
}

// decode fills dst, which has the chunk's size.
func (a *Archive) decode(dst []byte, c Chunk) error {
	switch {
	case !c.Compressed || c.StoredSize == 0:
		return readFull(a.source, dst, c.Offset)
	case c.StoredSize > wholeChunk:
		r, err := a.stream(c)
		if err == nil {
			_, err = io.ReadFull(r, dst)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, r) // verifies the end
		}
		return err
	}
	src := getBuffer(c.StoredSize)
	defer putBuffer(src)
	if err := readFull(a.source, *src, c.Offset); err != nil {
		return err
	}
	switch a.header.Codec {
	case LZ4Frame:
		return lz4frame.Decode(dst, *src)
	case LZ4Block:
		return lz4frame.DecodeBlock(dst, *src)
	}
	return inflate.Zlib(dst, *src)
}

// stream returns a reader of a chunk's content whose memory does not depend on the chunk's size.
func (a *Archive) stream(c Chunk) (r io.Reader, err error) {
	raw := &section{a.source, c.Offset, c.Offset + c.StoredSize}
	if !c.Compressed {
		return raw, nil
	}
	switch in := bufio.NewReaderSize(raw, 64<<10); a.header.Codec {
	case LZ4Frame:
		r, err = lz4frame.NewReader(in)
	case LZ4Block:
		r = lz4frame.NewBlockReader(in)
	default:
		r, err = zlib.NewReader(in)
	}
	return &exactReader{r: r, size: c.Size, mismatch: errWrongSize}, err
}

func (c Codec) maxSize(stored int64) int64 {
	if c == Zlib {
		return inflate.MaxSize(stored)
	}
	return lz4frame.MaxSize(stored)
}

// damaged returns the error for a failure to read a chunk. A failure of the source itself is not damage.
func (e Entry) damaged(c Chunk, err error) error {
	if source, ok := errors.AsType[sourceError](err); ok {
		return source.error
	}
	if c.Offset < 0 { // it has over 63 bits
		c.Offset = e.RecordOffset()
	}
	return &diag.CorruptError{Offset: c.Offset, What: "data of " + strconv.Quote(e.Path()), Err: err}
}

// Open returns the entry as a file, which also implements [io.Seeker] and [io.WriterTo]. It holds a few MiB at
// most, whatever the entry's size. A checksum is verified, at the latest, by the read that reaches the end.
// Seeking backwards in compressed data decodes it again.
func (e Entry) Open() (fs.File, error) { return e.open() }

// WriteTo streams the entry's content to w.
func (e Entry) WriteTo(w io.Writer) (int64, error) {
	f, err := e.open()
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return f.WriteTo(w)
}

// Verify decodes all of the entry's data and checks its sizes and checksums, without keeping it.
func (e Entry) Verify() error {
	_, err := e.WriteTo(io.Discard)
	return err
}

// sourceError marks an error from the io.ReaderAt as it passes through a decoder.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

// readFull reads bytes that were there when the archive was opened.
func readFull(r io.ReaderAt, dst []byte, offset int64) error {
	if len(dst) == 0 {
		return nil
	}
	switch n, err := r.ReadAt(dst, offset); {
	case n == len(dst):
		return nil
	case err == nil || errors.Is(err, io.EOF):
		return errShrunk
	default:
		return sourceError{err}
	}
}

// section is like io.SectionReader, but a source that ends early is an error.
type section struct {
	r        io.ReaderAt
	pos, end int64
}

func (s *section) Read(p []byte) (int, error) {
	if s.pos >= s.end {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), s.end-s.pos)]
	if err := readFull(s.r, p, s.pos); err != nil {
		return 0, err
	}
	s.pos += int64(len(p))
	return len(p), nil
}

// exactReader fails unless r gives exactly size bytes. It withholds the last of them until r has ended well.
type exactReader struct {
	r         io.Reader
	size, got int64
	mismatch  error // the cause to give for another size
}

func (x *exactReader) Read(p []byte) (int, error) {
	n, err := x.r.Read(p)
	if x.got += int64(n); x.got == x.size && err == nil {
		var extra int
		extra, err = io.ReadFull(x.r, make([]byte, 1))
		x.got += int64(extra)
	}
	switch {
	case x.got > x.size:
		return 0, fmt.Errorf("%w: over %d bytes", x.mismatch, x.size)
	case err == io.EOF && x.got < x.size:
		return 0, fmt.Errorf("%w: %d bytes, not %d", x.mismatch, x.got, x.size)
	case err != nil && err != io.EOF:
		return 0, err
	}
	return n, err
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// getBuffer returns n bytes of scratch space.
func getBuffer(n int64) *[]byte {
	buf := buffers.Get().(*[]byte)
	if int64(cap(*buf)) < n {
		*buf = make([]byte, n, max(n, min(2*n, wholeChunk)))
	}
	*buf = (*buf)[:n]
	return buf
}

func putBuffer(buf *[]byte) { buffers.Put(buf) }
