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

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/inflate"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/lz4frame"
	"github.com/byrokit/byrokit/internal/wire"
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
		c, err := e.locate(stored, nil)
		if err != nil {
			return nil, err
		}
		dst = append(dst, c)
	}
	return dst, nil
}

// public returns the chunk as the directory has it, with any prefix.
func (c chunk) public() Chunk {
	return Chunk{c.offset, int64(c.stored), int64(c.size), c.compressed, int(c.firstMip), int(c.lastMip)}
}

func (e Entry) checkBounds(c Chunk) error {
	if c.StoredSize == 0 || c.Offset >= 0 && c.Offset <= e.a.size-c.StoredSize {
		return nil
	}
	return e.damaged(c, fmt.Errorf("its %d bytes run past the end of the archive, which is %d bytes long: %w",
		c.StoredSize, e.a.size, io.ErrUnexpectedEOF))
}

// locate finds a chunk's data and size. It records what stands before the data in tree, unless that is nil.
func (e Entry) locate(stored chunk, tree *wire.Recorder) (Chunk, error) {
	c := stored.public()
	if err := e.checkBounds(c); err != nil {
		return c, err
	}
	if !e.a.header.isBA2() {
		if err := e.a.skipPrefix(&c, tree); err != nil {
			return c, e.damaged(c, err)
		}
	}
	if c.Compressed && c.Size > e.a.header.Codec.maxSize(c.StoredSize) {
		return c, e.damaged(c, fmt.Errorf("%d compressed bytes cannot hold the %d declared", c.StoredSize, c.Size))
	}
	return c, nil
}

// skipPrefix moves a BSA's chunk past the embedded name and the size field, and sets its size.
func (a *Archive) skipPrefix(c *Chunk, tree *wire.Recorder) error {
	if c.StoredSize == 0 || !c.Compressed && !a.header.embedsNames() {
		c.Size = c.StoredSize
		return nil
	}
	longest := int64(4)
	if a.header.embedsNames() {
		longest += 1 + 255
	}
	prefix := make([]byte, min(c.StoredSize, longest))
	if err := readFull(a.source, prefix, c.Offset); err != nil {
		return err
	}
	r := wire.NewReader(prefix, c.Offset, "")
	r.Tree, r.CodePage = tree, a.encoding
	size := a.header.readPrefix(r, c.Compressed)
	if r.Err() != nil {
		return fmt.Errorf("its %d bytes are too few for its name and size field: %w", c.StoredSize, io.ErrUnexpectedEOF)
	}
	c.Offset, c.StoredSize = r.Offset(), c.Offset+c.StoredSize-r.Offset()
	c.Size = c.StoredSize
	if c.Compressed {
		c.Size = int64(size)
	}
	return nil
}

// layout returns the rebuilt header if there is one, the chunks appended to scratch, and the size of them all.
func (e Entry) layout(scratch []Chunk) (header []byte, chunks []Chunk, size int64, err error) {
	chunks, err = e.appendChunks(scratch)
	if err != nil {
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
		content += size
		if content-maxExcess > inflate.MaxSize(a.size) {
			return diag.Unsupportedf("a decompression bomb: its entries share the data at offset %d and elsewhere, "+
				"so that %d bytes give over %d GiB", e.Offset(), a.size, content>>30)
		}
	}
	return nil
}

// ReadAll returns the entry's content, with its checksums verified. It overwrites buf if that has the capacity, so
// passing the last result in again saves allocating; buf may be nil. An entry over 512 MiB is refused with an error
// that matches [errors.ErrUnsupported]: read it as a stream.
func (e Entry) ReadAll(buf []byte) ([]byte, error) {
	header, chunks, size, err := e.layout(make([]Chunk, 0, 4))
	if err != nil {
		return buf[:0], err
	}
	if size > limit.WholeFile {
		return buf[:0], diag.Unsupportedf("%q at offset %d is %d bytes, over the limit of %d MiB for a file read whole",
			e.Path(), e.Offset(), size, limit.WholeFile>>20)
	}
	if int64(cap(buf)) < size || buf == nil {
		if err := e.proveSize(size); err != nil {
			return buf[:0], err
		}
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

// proveSize returns nil if memory may be reserved for the size that an entry declares. A large size that is out of
// proportion to the stored bytes is believed only when the data has been decoded once as a stream.
func (e Entry) proveSize(size int64) error {
	if size <= max(believedSize, believedRatio*e.StoredSize()) {
		return nil
	}
	return e.Verify()
}

// Warnings returns what reading the entry's data has found to be odd, so call it after [Entry.ReadAll],
// [Entry.Verify] or a stream that has reached its end.
func (e Entry) Warnings() []diag.Warning {
	var found []diag.Warning
	for _, c := range e.chunks() {
		if e.a.lacksChecksum(c.public()) {
			found = append(found, diag.Warnf(WarnNoChecksum, c.offset,
				"the zlib data of %q is whole, but its checksum is missing", e.Path()))
		}
	}
	return found
}

func (a *Archive) lacksChecksum(c Chunk) bool {
	_, found := a.unchecked.Load(c.Offset + c.StoredSize)
	return found && c.Compressed && c.StoredSize > 0
}

// excuse remembers a missing checksum for [Entry.Warnings], and returns any other error as it is.
func (a *Archive) excuse(c Chunk, err error) error {
	if !errors.Is(err, inflate.ErrNoChecksum) {
		return err
	}
	a.unchecked.Store(c.Offset+c.StoredSize, true)
	return nil
}

// zlibStream takes a missing checksum for the end of the data.
type zlibStream struct {
	io.Reader
	a     *Archive
	chunk Chunk
}

func (z zlibStream) Read(p []byte) (int, error) {
	n, err := z.Reader.Read(p)
	if err != nil && z.a.excuse(z.chunk, err) == nil {
		err = io.EOF
	}
	return n, err
}

// decode fills dst, which has the chunk's size.
func (a *Archive) decode(dst []byte, c Chunk) error {
	switch {
	case !c.Compressed || c.StoredSize == 0:
		return readFull(a.source, dst, c.Offset)
	case a.header.Codec == LZ4Frame:
		return lz4frame.Decode(dst, &section{a.source, c.Offset, c.Offset + c.StoredSize})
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
	if a.header.Codec == LZ4Block {
		return lz4frame.DecodeBlock(dst, *src)
	}
	return a.excuse(c, inflate.Zlib(dst, *src))
}

// stream returns a reader of a chunk's content whose memory does not depend on the chunk's size.
func (a *Archive) stream(c Chunk) (r io.Reader, err error) {
	raw := &section{a.source, c.Offset, c.Offset + c.StoredSize}
	if !c.Compressed {
		return raw, nil
	}
	in := bufio.NewReaderSize(raw, 64<<10)
	switch a.header.Codec {
	case LZ4Frame:
		r, err = lz4frame.NewReader(in)
	case LZ4Block:
		r = lz4frame.NewBlockReader(in)
	default:
		r, err = inflate.NewReader(in)
		r = zlibStream{r, a, c}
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
	x.got += int64(n)
	if x.got == x.size && err == nil {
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
