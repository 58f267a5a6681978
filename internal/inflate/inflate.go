// Package inflate decodes whole zlib streams whose size is known in advance.
//
// Checking an archive or a plugin is bound by this work. With all the input and output at hand there is no window to
// copy through and no call for each byte, which makes it much faster than a streaming decoder.
package inflate

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
)

// ErrChecksum says that the data decoded in full but its Adler-32 is wrong.
var ErrChecksum = errors.New("wrong zlib checksum")

var (
	errCut      = fmt.Errorf("zlib data is cut short: %w", io.ErrUnexpectedEOF)
	errLong     = errors.New("zlib data is longer than declared")
	errBlock    = errors.New("zlib data has a damaged block header")
	errSymbol   = errors.New("zlib data has an invalid code")
	errDistance = errors.New("zlib data refers to bytes before its start")
)

// MaxSize returns the most that n bytes of zlib can decode to. Check a declared size against it before allocating.
func MaxSize(n int64) int64 { return n * 1032 }

type decoder struct {
	tables
	src, dst []byte
	in, out  int    // in passes len(src) when the bit buffer is topped up with zeros
	bits     uint64 // those above count are zero, or the input's next ones
	count    uint
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Zlib decodes the stream in src, which must fill dst exactly. Bytes after the stream are ignored. If the error
// is [ErrChecksum], dst holds all the data. Zlib is safe for concurrent use and does not allocate once warm.
func Zlib(dst, src []byte) error {
	if len(src) < 2 {
		return errCut
	}
	if src[0]&0x8F != 8 || src[1]&0x20 != 0 || binary.BigEndian.Uint16(src)%31 != 0 {
		return fmt.Errorf("not zlib data: it begins with % X", src[:2])
	}
	d := decoders.Get().(*decoder)
	d.src, d.dst, d.in, d.out, d.bits, d.count = src, dst, 2, 0, 0, 0
	err := d.blocks()
	end, n := d.align(), d.out
	d.src, d.dst = nil, nil
	decoders.Put(d)
	switch {
	case end > len(src) || err == nil && end+4 > len(src):
		return errCut
	case err != nil:
		return err
	case n < len(dst):
		return fmt.Errorf("zlib data gives %d bytes, not the %d declared", n, len(dst))
	case binary.BigEndian.Uint32(src[end:]) != adler32(dst):
		return ErrChecksum
	}
	return nil
}

// fill brings the bit buffer to at least 56 bits.
func (d *decoder) fill() {
	if d.in+8 <= len(d.src) {
		d.bits |= load(d.src, d.in) << d.count
		d.in, d.count = d.in+int(7-d.count>>3), d.count|56
	}
	for ; d.count < 56; d.in, d.count = d.in+1, d.count+8 {
		if d.in < len(d.src) {
			d.bits |= uint64(d.src[d.in]) << d.count
		}
	}
}

// take returns n bits from the buffer.
func (d *decoder) take(n uint) int {
	value := int(d.bits & (1<<n - 1))
	d.bits, d.count = d.bits>>n, d.count-n
	return value
}

// align empties the bit buffer, and returns the position of the first byte of which no bit was taken.
func (d *decoder) align() int {
	d.in, d.bits, d.count = d.in-int(d.count>>3), 0, 0
	return d.in
}

// exhausted reports whether bits from beyond the input have been taken.
func (d *decoder) exhausted() bool { return d.in-int(d.count>>3) > len(d.src) }

func (d *decoder) blocks() (err error) {
	for last := false; !last && err == nil; {
		d.fill()
		last = d.take(1) == 1
		switch d.take(2) {
		case 0:
			err = d.stored()
		case 1:
			err = d.symbols(fixedTables())
		case 2:
			if err = d.readTables(); err == nil {
				err = d.symbols(&d.tables)
			}
		default:
			err = errBlock
		}
	}
	return err
}

func (d *decoder) stored() error {
	at := d.align() + 4
	if at > len(d.src) {
		return errCut
	}
	n := int(binary.LittleEndian.Uint16(d.src[at-4:]))
	switch {
	case uint16(n) != ^binary.LittleEndian.Uint16(d.src[at-2:]):
		return errBlock
	case n > len(d.src)-at:
		return errCut
	case n > len(d.dst)-d.out:
		return errLong
	}
	d.in, d.out = at+n, d.out+copy(d.dst[d.out:], d.src[at:at+n])
	return nil
}

// symbols decodes a block. The fast loop does the bulk; this one does the ends of the buffers and of the block.
func (d *decoder) symbols(t *tables) error {
	for {
		if err := d.bulk(t); err != nil {
			return err
		}
		d.fill()
		e, value := d.next(t.lengths[:], lengthBits)
		switch {
		case d.exhausted():
			return errCut
		case e&isEnd != 0:
			return nil
		case e&isSpecial != 0:
			return errSymbol
		case d.out == len(d.dst):
			return errLong
		case e&isLiteral != 0:
			d.dst[d.out] = byte(value)
			d.out++
		default:
			if err := d.match(t, value); err != nil {
				return err
			}
		}
	}
}

// next takes a code and its extra bits.
func (d *decoder) next(table []entry, width uint) (entry, int) {
	e := table[d.bits&(1<<width-1)]
	if e&isLink != 0 {
		e = table[e.linked(d.bits>>width)]
	}
	value := e.value(d.bits)
	d.take(uint(e & 63))
	return e, value
}

func (d *decoder) match(t *tables, length int) error {
	e, distance := d.next(t.distances[:], distanceBits)
	switch {
	case e&isSpecial != 0:
		return errSymbol
	case distance > d.out:
		return errDistance
	case length > len(d.dst)-d.out:
		return errLong
	}
	for from, end := d.out-distance, d.out+length; d.out < end; {
		d.out += copy(d.dst[d.out:end], d.dst[from:d.out])
	}
	return nil
}
