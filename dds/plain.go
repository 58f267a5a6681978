package dds

import (
	"encoding/binary"
	"image"
	"math"
	"math/bits"
	"strings"

	"github.com/x448/float16"

	"github.com/byrokit/byrokit/internal/ddsheader"
)

const (
	red = iota
	green
	blue
	alpha
)

// channel is a run of bits in a pixel, counted from the least bit of its first byte.
type channel struct{ shift, bits int }

// pixelLayout describes an uncompressed pixel.
type pixelLayout struct {
	size          int // in bytes
	channels      [4]channel
	signed, float bool
}

// maskLayout reads the masks of a header without a four-character code.
func maskLayout(p ddsheader.PixelFormat) (pixelLayout, bool) {
	const kinds = ddsheader.FlagRGB | ddsheader.FlagLuminance | ddsheader.FlagAlphaOnly | ddsheader.FlagSigned
	masks := [4]uint32{p.R, p.G, p.B, p.A}
	switch {
	case p.Flags&kinds == 0 || p.Bits%8 != 0 || p.Bits == 0 || p.Bits > 32:
		return pixelLayout{}, false
	case p.Flags&kinds == ddsheader.FlagAlphaOnly:
		masks = [4]uint32{alpha: p.A}
	case p.Flags&ddsheader.FlagLuminance != 0:
		masks[green], masks[blue] = 0, 0
	}
	if p.Flags&(ddsheader.FlagAlphaPixels|ddsheader.FlagAlphaOnly|ddsheader.FlagSigned) == 0 {
		masks[alpha] = 0
	}
	l := pixelLayout{size: int(p.Bits / 8), signed: p.Flags&ddsheader.FlagSigned != 0}
	for c, mask := range masks {
		mask &= uint32(uint64(1)<<p.Bits - 1)
		if mask != 0 {
			shift := bits.TrailingZeros32(mask)
			l.channels[c] = channel{shift, bits.Len32(mask) - shift}
		}
	}
	return l, l.channels != [4]channel{}
}

// namedLayout reads a DXGI layout such as "B5G6R5", which lists channels and their widths from the least bit up.
func namedLayout(name string, signed, float bool) (pixelLayout, bool) {
	l, shift := pixelLayout{signed: signed, float: float}, 0
	for name != "" {
		c, width := strings.IndexByte("RGBAX", name[0]), 0
		for name = name[1:]; name != "" && '0' <= name[0] && name[0] <= '9'; name = name[1:] {
			width = width*10 + int(name[0]-'0')
		}
		if c < 0 || width == 0 {
			return pixelLayout{}, false
		}
		if c <= alpha {
			l.channels[c] = channel{shift, width}
		}
		shift += width
	}
	l.size = shift / 8
	return l, true
}

func (l pixelLayout) decode(dst *image.NRGBA, src []byte) {
	absent := [4]byte{alpha: 255}
	if l.signed {
		absent = [4]byte{128, 128, 128, 255}
	}
	for c, ch := range l.channels {
		if (c == green || c == blue) && l.channels[green].bits+l.channels[blue].bits == 0 {
			ch = l.channels[red]
		}
		l.decodeChannel(dst.Pix[c:], src, ch, absent[c])
	}
}

// decodeChannel writes every fourth byte of dst.
func (l pixelLayout) decodeChannel(dst, src []byte, ch channel, absent byte) {
	switch {
	case ch.bits == 0:
		for i := 0; i < len(dst); i += 4 {
			dst[i] = absent
		}
	case ch.bits == 8 && ch.shift%8 == 0 && !l.signed:
		for i, at := 0, ch.shift/8; i < len(dst); i, at = i+4, at+l.size {
			dst[i] = src[at]
		}
	default:
		var word [8]byte
		for i, at := 0, ch.shift/8; i < len(dst); i, at = i+4, at+l.size {
			copy(word[:], src[at:])
			dst[i] = l.toByte(binary.LittleEndian.Uint64(word[:])>>(ch.shift%8)&(1<<ch.bits-1), ch.bits)
		}
	}
}

func (l pixelLayout) toByte(v uint64, width int) byte {
	top := uint64(1)<<width - 1
	switch {
	case l.float && width == 32:
		return unitToByte(math.Float32frombits(uint32(v)))
	case l.float:
		// The floats of 10 and 11 bits are halves without the sign and the last bits.
		return unitToByte(float16.Frombits(uint16(v << max(15-width, 0))).Float32())
	case l.signed:
		v ^= 1 << (width - 1)
	}
	return byte((v*255 + top/2) / top)
}

func unitToByte(v float32) byte {
	if v > 0 {
		return byte(min(v, 1)*255 + 0.5)
	}
	return 0
}
