// Package lz4frame fits the lz4 package to archives, where each entry is one frame or one bare block of a known size.
//
// It adds what that package lacks: a stream over a bare block, one frame or block compressed in parts on several
// cores, and the fields of a frame.
package lz4frame

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/pierrec/lz4/v4"
)

const (
	magic     = "\x04\x22\x4D\x18"
	window    = 64 << 10 // how far back a match can reach
	storedBit = 1 << 31

	flagDictionary      = 0x01
	flagContentChecksum = 0x04
	flagContentSize     = 0x08
	flagBlockChecksum   = 0x10
	flagIndependent     = 0x20
	flagVersion1        = 0x40
)

var (
	errCut   = fmt.Errorf("LZ4 data is cut short: %w", io.ErrUnexpectedEOF)
	errBlock = errors.New("LZ4 block is damaged, or longer than declared")
)

// MaxSize returns the most that n bytes of LZ4 can decode to. Check a declared size against it before allocating.
func MaxSize(n int64) int64 { return n * 255 }

// blockLimit returns the size of the largest block that a frame allows, given the code in its descriptor.
func blockLimit(code byte) int { return 1 << (8 + 2*code) }

func cut(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

func checkMagic(start []byte) error {
	switch {
	case len(start) < len(magic):
		return errCut
	case string(start[:len(magic)]) != magic:
		return fmt.Errorf("not an LZ4 frame: it begins with % X", start[:len(magic)])
	}
	return nil
}

// frameReader reads one frame and, as the games do, ignores what follows it.
//
// An lz4.Reader looks for another frame after each one. Its input is therefore followed by four bytes that begin
// none, so a frame is whole exactly when the reader goes on to refuse a magic number.
type frameReader struct {
	frames  *lz4.Reader
	padding strings.Reader
	small   *bufio.Reader // joins the reads of sizes and flags; blocks pass it by
}

func (f *frameReader) reset(source io.Reader) {
	if f.frames == nil {
		f.frames = lz4.NewReader(nil)
	}
	f.padding.Reset("\xFF\xFF\xFF\xFF")
	f.frames.Reset(io.MultiReader(source, &f.padding))
}

func (f *frameReader) Read(p []byte) (int, error) {
	n, err := f.frames.Read(p)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, lz4.ErrInvalidFrame):
		return n, io.EOF
	case int64(f.padding.Len()) < f.padding.Size():
		return n, errCut
	case errors.Is(err, lz4.ErrInvalidFrameChecksum):
		return n, errors.New("wrong LZ4 content checksum")
	case errors.Is(err, lz4.ErrInvalidSourceShortBuffer), errors.Is(err, lz4.ErrOptionInvalidBlockSize):
		return n, errBlock
	}
	return n, err
}

// NewReader returns a reader of the frame in r, which verifies its checksums. It holds one block at a time.
func NewReader(r *bufio.Reader) (io.Reader, error) {
	f := new(frameReader)
	f.reset(r)
	return f, checkMagicOf(r)
}

func checkMagicOf(r *bufio.Reader) error {
	start, err := r.Peek(len(magic))
	if err != nil {
		return cut(err)
	}
	return checkMagic(start)
}

var frameReaders = sync.Pool{New: func() any { return &frameReader{small: bufio.NewReaderSize(nil, 512)} }}

// Decode decodes the frame in source, which must fill dst exactly, and verifies its checksums.
func Decode(dst []byte, source io.Reader) error {
	f := frameReaders.Get().(*frameReader)
	defer frameReaders.Put(f)
	f.small.Reset(source)
	defer f.small.Reset(nil)
	if err := checkMagicOf(f.small); err != nil {
		return err
	}
	f.reset(f.small)
	n, err := f.Read(dst) // fills dst unless the frame ends or fails
	extra := 0
	if err == nil {
		extra, err = f.Read(make([]byte, 1))
	}
	switch {
	case extra > 0:
		return errBlock
	case errors.Is(err, io.EOF):
		return filled(n, len(dst))
	}
	return err
}

// DecodeBlock decodes a bare block, which must fill dst exactly.
func DecodeBlock(dst, src []byte) error {
	n, err := uncompress(dst, src, nil)
	if err != nil {
		return err
	}
	return filled(n, len(dst))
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

func filled(n, want int) error {
	if n != want {
		return fmt.Errorf("LZ4 data gives %d bytes, not the %d declared", n, want)
	}
	return nil
}
