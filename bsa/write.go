package bsa

import (
	"bufio"
	"context"
	"fmt"
	"hash/adler32"
	"io"

	"github.com/byrokit/byrokit/internal/lz4frame"
	"github.com/byrokit/byrokit/internal/parallel"
)

const (
	// maxBSASize is where the games' signed 32-bit offsets end.
	maxBSASize = 1 << 31
	// maxCompressors bounds memory on machines with many processors.
	maxCompressors = 16
)

var errBSATooLarge = fmt.Errorf("%w: the BSA would be over 2 GiB, and the games cannot read data past that; "+
	"split the files between archives", ErrTooLarge)

// packer streams the files through the compressors. One goroutine reads segments and later writes them in the same
// order, so nothing in the output depends on timing.
type packer struct {
	*plan
	out         *bufio.Writer // keeps its first error until the flush
	pos         int64
	queue       []*segment // oldest first
	free        []*segment
	compressors chan *compressor
	joiner      lz4frame.Joiner
	done, total int64
	err         error // of the destination
}

func (p *plan) write(ctx context.Context, dst io.WriterAt) (PackResult, error) {
	result := PackResult{Warnings: listOf(&p.found), LeftOut: p.leftOut}
	w := packer{plan: p, pos: int64(len(p.directory()))}
	least := w.pos
	for _, f := range p.files {
		result.InputSize += f.size
		if f.twin != nil {
			result.Shared++
			continue
		}
		w.total += f.size
		if !f.compress {
			least += f.size
		}
	}
	if p.header.Format == BSA && least > maxBSASize {
		return PackResult{}, errBSATooLarge
	}
	w.out = bufio.NewWriterSize(io.NewOffsetWriter(dst, w.pos), 256<<10)
	if err := w.writeData(ctx); err != nil {
		return PackResult{}, err
	}
	if p.header.isBA2() {
		p.header.TableOffset = uint64(w.pos)
		for _, f := range p.files {
			w.put(append(le.AppendUint16(nil, uint16(len(f.raw))), f.raw...))
		}
	}
	if err := w.out.Flush(); err != nil {
		return PackResult{}, err
	}
	if _, err := dst.WriteAt(p.directory(), 0); err != nil {
		return PackResult{}, err
	}
	result.Header, result.Size = p.header, w.pos
	return result, nil
}

func (w *packer) writeData(ctx context.Context) (err error) {
	w.compressors = make(chan *compressor, min(parallel.Workers(w.opts.Workers), maxCompressors))
	for range cap(w.compressors) {
		w.compressors <- new(compressor)
	}
	for i := 0; i < len(w.files) && err == nil; i++ {
		if f := w.files[i]; f.twin == nil {
			err = f.read(ctx, func(r io.Reader) error { return w.readFile(f, r) })
		}
	}
	for len(w.queue) > 0 {
		w.writeOldest()
	}
	if w.err != nil {
		return w.err // which is not the fault of the file being read
	}
	return err
}

func (w *packer) readFile(f *source, r io.Reader) error {
	if _, err := io.CopyN(io.Discard, r, f.skip); err != nil {
		return err
	}
	for i := range f.chunks {
		sum := adler32.New()
		for left, first := int64(f.chunks[i].size), true; (left > 0 || first) && w.err == nil; first = false {
			s := w.newSegment(min(left, segmentSize))
			if _, err := io.ReadFull(r, s.in); err != nil {
				return err
			}
			left -= int64(len(s.in))
			s.file, s.chunk, s.first, s.last = f, &f.chunks[i], first, left == 0
			if f.compress && w.header.Codec == Zlib {
				sum.Write(s.in)
				s.adler = sum.Sum32()
			}
			w.submit(s)
		}
	}
	if w.err != nil {
		return w.err
	}
	_, err := io.Copy(io.Discard, r) // fails if the file has grown
	return err
}

func (w *packer) newSegment(size int64) *segment {
	if len(w.queue) >= 2*cap(w.compressors)+4 {
		w.writeOldest()
	}
	s := &segment{ready: make(chan struct{}, 1)}
	if n := len(w.free); n > 0 {
		s, w.free = w.free[n-1], w.free[:n-1]
	}
	if int64(cap(s.in)) < size {
		s.in = make([]byte, min(2*size, segmentSize))
	}
	s.in = s.in[:size]
	return s
}

func (w *packer) submit(s *segment) {
	w.queue = append(w.queue, s)
	if !s.file.compress {
		s.ready <- struct{}{}
		return
	}
	go func() {
		c := <-w.compressors
		s.out, s.err = c.compress(s.out[:0], s, w.header.Codec)
		w.compressors <- c
		s.ready <- struct{}{}
	}()
}

func (w *packer) writeOldest() {
	s := w.queue[0]
	<-s.ready
	w.queue, w.free = w.queue[1:], append(w.free, s)
	w.fail(s.err)
	if w.err != nil {
		return
	}
	if s.first {
		w.beginChunk(s.file, s.chunk)
	}
	switch {
	case !s.file.compress:
		w.put(s.in)
	case w.header.Codec == LZ4Block:
		w.joiner.Join(s.out, s.last, w.put)
	default:
		w.put(s.out)
	}
	stored := w.pos - s.chunk.offset
	s.chunk.stored = uint32(stored)
	if stored >= 1<<32 || w.header.Format == BSA && stored > bsaSizeMask {
		w.fail(fmt.Errorf("%q: %w: a BSA holds under 1 GiB for one file, and a BA2 under 4 GiB",
			s.file.path, ErrTooLarge))
	}
	w.done += int64(len(s.in))
	if w.opts.Progress != nil {
		w.opts.Progress(w.done, w.total)
	}
}

func (w *packer) beginChunk(f *source, c *chunk) {
	c.offset, c.compressed = w.pos, f.compress
	if w.header.embedsNames() {
		w.put(append([]byte{byte(len(f.key))}, f.key...))
	}
	if w.header.Format == BSA && f.compress {
		w.put(le.AppendUint32(nil, c.size))
	}
}

func (w *packer) put(data []byte) {
	w.pos += int64(len(data))
	if w.header.Format == BSA && w.pos > maxBSASize {
		w.fail(errBSATooLarge)
	}
	_, err := w.out.Write(data)
	w.fail(err)
}

func (w *packer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// placed returns the chunks that hold the file's data.
func (f *source) placed() []chunk {
	if f.twin != nil {
		return f.twin.chunks
	}
	return f.chunks
}

// directory returns everything that comes before the data. Its length does not depend on where the chunks lie.
func (p *plan) directory() []byte {
	if p.header.Format == BSA {
		return p.bsaDirectory()
	}
	return p.ba2Directory()
}

func (p *plan) bsaDirectory() []byte {
	h, out := p.header, []byte(magicBSA)
	words := []uint32{
		h.Version, bsaHeaderSize, uint32(h.Flags), h.Folders, h.Files, h.FolderNameBytes, h.FileNameBytes,
		uint32(h.Content),
	}
	for _, word := range words {
		out = le.AppendUint32(out, word)
	}
	var blocks, names []byte
	blocksStart := bsaHeaderSize + int(h.Folders)*h.folderRecordSize()
	for files := range p.folders {
		out = le.AppendUint32(le.AppendUint64(out, files[0].hash.Folder), uint32(len(files)))
		offset := uint32(blocksStart+len(blocks)) + h.FileNameBytes
		if h.wideFolders() {
			out = le.AppendUint64(le.AppendUint32(out, 0), uint64(offset))
		} else {
			out = le.AppendUint32(out, offset)
		}
		folder := files[0].folder()
		blocks = append(append(append(blocks, byte(len(folder)+1)), folder...), 0)
		for _, f := range files {
			c := f.placed()[0]
			if c.compressed != (h.Flags&FlagCompressed != 0) {
				c.stored |= bsaInvertBit
			}
			blocks = le.AppendUint32(le.AppendUint32(le.AppendUint64(blocks, f.hash.File), c.stored), uint32(c.offset))
			_, name := splitPath(f.key)
			names = append(append(names, name...), 0)
		}
	}
	return append(append(out, blocks...), names...)
}

func (p *plan) ba2Directory() []byte {
	h, kind := p.header, "GNRL"
	if h.Format == BA2Texture {
		kind = "DX10"
	}
	out := append(le.AppendUint32([]byte(magicBA2), h.Version), kind...)
	out = le.AppendUint64(le.AppendUint32(out, h.Files), h.TableOffset)
	if int64(len(out)) < h.size() {
		out = le.AppendUint64(out, 1) // what Starfield's own archives have here
	}
	if h.Codec == LZ4Block {
		out = le.AppendUint32(out, ba2MethodLZ4)
	}
	for _, f := range p.files {
		out = le.AppendUint32(le.AppendUint64(out, f.hash.File), uint32(f.hash.Folder))
		out = le.AppendUint16(append(out, 0, byte(len(f.placed()))), uint16(h.recordSize()))
		if h.Format == BA2Texture {
			t := f.texture
			out = append(le.AppendUint16(le.AppendUint16(out, t.height), t.width), t.mips, t.format, t.flags, t.tile)
		}
		for _, c := range f.placed() {
			if !c.compressed {
				c.stored = 0
			}
			out = le.AppendUint32(le.AppendUint32(le.AppendUint64(out, uint64(c.offset)), c.stored), c.size)
			if h.Format == BA2Texture {
				out = le.AppendUint16(le.AppendUint16(out, c.firstMip), c.lastMip)
			}
			out = le.AppendUint32(out, ba2ChunkSentinel)
		}
	}
	return out
}
