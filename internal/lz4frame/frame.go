// Package lz4frame decodes LZ4 frames and bare blocks, whole or as streams, and compresses them in parts.
//
// It walks a frame itself and hands the blocks to the lz4 package's block decoder, which writes straight into the
// caller's buffer. That is several times faster for small files than an lz4.Reader for each.
package lz4frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pierrec/lz4/v4"
)

const (
	magic     = 0x184D2204
	window    = 64 << 10 // how far back a match can reach
	storedBit = 1 << 31

	flagDictionary      = 0x01
	flagContentChecksum = 0x04
	flagContentSize     = 0x08
	flagBlockChecksum   = 0x10
	flagIndependent     = 0x20
	flagVersion1        = 0x40
	maskVersion         = 0xC2 // with the reserved bit
)

var (
	errCut   = fmt.Errorf("LZ4 data is cut short: %w", io.ErrUnexpectedEOF)
	errBlock = errors.New("LZ4 block is damaged, or longer than declared")
)

// MaxSize returns the most that n bytes of LZ4 can decode to. Check a declared size against it before allocating.
func MaxSize(n int64) int64 { return n * 255 }

// frame reads one frame from a slice or, if stream is set, from that.
type frame struct {
	data   []byte // what is left of the slice, or the stream's buffer
	stream io.Reader

	flags        byte
	blockSize    int
	declared, at uint64
	content      digest
}

// take returns the next n bytes, which are valid until the next call.
func (f *frame) take(n int) ([]byte, error) {
	if f.stream != nil {
		f.data = slices.Grow(f.data[:0], n)[:n]
		_, err := io.ReadFull(f.stream, f.data)
		return f.data, cut(err)
	}
	if n > len(f.data) {
		return nil, errCut
	}
	taken := f.data[:n]
	f.data = f.data[n:]
	return taken, nil
}

func cut(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

func (f *frame) header() error {
	b, err := f.take(6)
	if err != nil {
		return err
	}
	if binary.LittleEndian.Uint32(b) != magic {
		return fmt.Errorf("not an LZ4 frame: it begins with % X", b[:4])
	}
	descriptor := append(make([]byte, 0, 11), b[4:]...)
	f.flags, f.blockSize, f.content = b[4], 1<<(8+2*(b[5]>>4&7)), newDigest()
	if f.flags&maskVersion != flagVersion1 || b[5]&0xCF != 0x40 {
		return fmt.Errorf("invalid LZ4 frame descriptor % X", b[4:])
	}
	if f.flags&flagDictionary != 0 {
		return errors.New("LZ4 frame needs a dictionary")
	}
	sizeBytes := int(f.flags & flagContentSize) // the flag's value is also the field's length
	if b, err = f.take(sizeBytes + 1); err != nil {
		return err
	}
	if sizeBytes > 0 {
		f.declared = binary.LittleEndian.Uint64(b)
	}
	if byte(checksum(append(descriptor, b[:sizeBytes]...))>>8) != b[sizeBytes] {
		return errors.New("wrong LZ4 header checksum")
	}
	return nil
}

// block decodes the next block to out[pos:], with out[:pos] as history, and returns its length.
func (f *frame) block(out []byte, pos int) (n int, last bool, err error) {
	b, err := f.take(4)
	if err != nil {
		return 0, false, err
	}
	word := binary.LittleEndian.Uint32(b)
	if word == 0 {
		return 0, true, f.trailer()
	}
	src, err := f.payload(int(word &^ storedBit))
	if err != nil {
		return 0, false, err
	}
	dst, history := out[pos:pos+min(len(out)-pos, f.blockSize)], out[max(pos-window, 0):pos]
	if f.flags&flagIndependent != 0 {
		history = nil
	}
	if word&storedBit != 0 {
		if n = copy(dst, src); n < len(src) {
			return 0, false, errBlock
		}
	} else if n, err = uncompress(dst, src, history); err != nil {
		return 0, false, err
	}
	if f.at += uint64(n); f.flags&flagContentChecksum != 0 {
		f.content.write(dst[:n])
	}
	return n, false, nil
}

func uncompress(dst, src, history []byte) (int, error) {
	if len(src) == 1 && src[0] == 0 { // how the C library writes an empty block
		return 0, nil
	}
	n, err := lz4.UncompressBlockWithDict(src, dst, history)
	if err != nil {
		return 0, errBlock
	}
	return n, nil
}

func (f *frame) payload(size int) ([]byte, error) {
	if size > f.blockSize {
		return nil, fmt.Errorf("LZ4 block of %d bytes in a frame that allows %d", size, f.blockSize)
	}
	if f.flags&flagBlockChecksum == 0 {
		return f.take(size)
	}
	b, err := f.take(size + 4)
	if err != nil {
		return nil, err
	}
	if checksum(b[:size]) != binary.LittleEndian.Uint32(b[size:]) {
		return nil, errors.New("wrong LZ4 block checksum")
	}
	return b[:size], nil
}

func (f *frame) trailer() error {
	if f.declared != 0 && f.declared != f.at {
		return fmt.Errorf("LZ4 frame holds %d bytes, but its header says %d", f.at, f.declared)
	}
	if f.flags&flagContentChecksum == 0 {
		return nil
	}
	b, err := f.take(4)
	if err == nil && binary.LittleEndian.Uint32(b) != f.content.sum() {
		return errors.New("wrong LZ4 content checksum")
	}
	return err
}

// Decode decodes the frame in src, which must fill dst exactly, and verifies its checksums.
// Bytes after the frame are ignored.
func Decode(dst, src []byte) error {
	f := frame{data: src}
	if err := f.header(); err != nil {
		return err
	}
	for pos := 0; ; {
		n, last, err := f.block(dst, pos)
		if err != nil {
			return err
		}
		if pos += n; last {
			return filled(pos, len(dst))
		}
	}
}

// DecodeBlock decodes a bare block, which must fill dst exactly.
func DecodeBlock(dst, src []byte) error {
	n, err := uncompress(dst, src, nil)
	if err != nil {
		return err
	}
	return filled(n, len(dst))
}

func filled(n, want int) error {
	if n != want {
		return fmt.Errorf("LZ4 data gives %d bytes, not the %d declared", n, want)
	}
	return nil
}
