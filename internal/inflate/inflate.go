// Package inflate decodes whole zlib streams whose size is known in advance.
package inflate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// ErrChecksum says that the data decoded in full but its Adler-32 is wrong or missing.
var ErrChecksum = errors.New("wrong zlib checksum")

// MaxSize returns the most that n bytes of zlib can decode to. Check a declared size against it before allocating.
func MaxSize(n int64) int64 { return n * 1032 }

type decoder struct {
	src bytes.Reader
	z   io.ReadCloser
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Zlib decodes the stream in src, which must fill dst exactly. Bytes after the stream are ignored. If the error
// is [ErrChecksum], dst holds all the data. Zlib is safe for concurrent use and does not allocate once warm.
func Zlib(dst, src []byte) (err error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.src.Reset(src)
	if d.z == nil {
		d.z, err = zlib.NewReader(&d.src)
	} else {
		err = d.z.(zlib.Resetter).Reset(&d.src, nil)
	}
	if err != nil {
		return err
	}
	if n, err := io.ReadFull(d.z, dst); err != nil {
		return fmt.Errorf("zlib data gives %d of %d bytes: %w", n, len(dst), err)
	}
	var more [1]byte
	switch n, err := d.z.Read(more[:]); {
	case n > 0:
		return fmt.Errorf("zlib data is longer than the %d bytes declared", len(dst))
	case errors.Is(err, zlib.ErrChecksum):
		return ErrChecksum
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}
