// Package inflate decodes the zlib streams of archives and plugins with the flate package of klauspost/compress.
//
// It reads the two bytes before the deflate data and the checksum after it, because the games ship streams that are
// whole but for their checksum, and a zlib reader cannot tell those from streams that are cut short.
package inflate

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

var (
	// ErrChecksum says that the data decoded in full, but that its Adler-32 does not confirm it.
	ErrChecksum = errors.New("wrong zlib checksum")
	// ErrNoChecksum is the [ErrChecksum] of a stream that ends before or inside a checksum that is right so far.
	ErrNoChecksum = fmt.Errorf("%w: it is missing", ErrChecksum)

	errCut  = fmt.Errorf("zlib data is cut short: %w", io.ErrUnexpectedEOF)
	errLong = errors.New("zlib data is longer than declared")
)

// MaxSize returns the most that n bytes of zlib can decode to. Check a declared size against it before allocating.
func MaxSize(n int64) int64 { return n * 1032 }

// reader decodes one stream. It takes no byte from its source past the checksum.
type reader struct {
	source  flate.Reader
	deflate io.ReadCloser
	sum     adler
	err     error

	whole   bytes.Reader // the source, for a stream in memory
	scratch [8]byte
}

// NewReader returns a reader of the stream in source. After the last byte it gives [io.EOF] or an [ErrChecksum].
func NewReader(source *bufio.Reader) (io.Reader, error) {
	r := new(reader)
	return r, r.reset(source)
}

func (r *reader) reset(source flate.Reader) error {
	r.source, r.sum, r.err = source, newAdler(), nil
	head := r.scratch[:2]
	if _, err := io.ReadFull(source, head); err != nil {
		return explain(err)
	}
	const methodAndWindow, deflate, dictionary = 0x8F, 8, 0x20
	if head[0]&methodAndWindow != deflate || head[1]&dictionary != 0 || binary.BigEndian.Uint16(head)%31 != 0 {
		return fmt.Errorf("not zlib data: it begins with % X", head)
	}
	if r.deflate == nil {
		r.deflate = flate.NewReader(source)
		return nil
	}
	return r.deflate.(flate.Resetter).Reset(source, nil)
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	if at, ok := errors.AsType[flate.CorruptInputError](err); ok {
		return fmt.Errorf("zlib data is damaged within its first %d bytes", 2+int64(at))
	}
	return err
}

func (r *reader) Read(p []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	n, err := r.deflate.Read(p)
	r.sum.add(p[:n])
	if errors.Is(err, io.EOF) {
		r.err = r.verify()
	} else if err != nil {
		r.err = explain(err)
	}
	return n, r.err
}

// verify returns io.EOF if the checksum follows the data.
func (r *reader) verify() error {
	stored, want := r.scratch[:4], binary.BigEndian.AppendUint32(r.scratch[4:4], r.sum.value())
	n, err := io.ReadFull(r.source, stored)
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return err
	case !bytes.HasPrefix(want, stored[:n]):
		return ErrChecksum
	case n < len(want):
		return ErrNoChecksum
	}
	return io.EOF
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// Zlib decodes the stream in src, which must fill dst exactly. Bytes after the stream are ignored. If the error
// matches [ErrChecksum], dst holds all the data. Zlib is safe for concurrent use.
func Zlib(dst, src []byte) error {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.whole.Reset(src)
	defer r.whole.Reset(nil)
	if err := r.reset(&r.whole); err != nil {
		return err
	}
	n, _ := io.ReadFull(r, dst) // the error stays in r
	extra, _ := io.ReadFull(r, make([]byte, 1))
	ended := errors.Is(r.err, io.EOF)
	switch {
	case extra > 0:
		return errLong
	case n < len(dst) && (ended || errors.Is(r.err, ErrChecksum)):
		return fmt.Errorf("zlib data gives %d bytes, not the %d declared", n, len(dst))
	case ended:
		return nil
	}
	return r.err
}
