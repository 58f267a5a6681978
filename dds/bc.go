package dds

import (
	"encoding/binary"
	"image"
)

const blockSide = 4

// block is four rows of four pixels, each with red in its least byte and alpha in its greatest.
type block [16]uint32

const opaque = 0xFF << 24

// byBlocks returns a decoder that calls decode for each block of size bytes.
func byBlocks(size int, decode func(dst *block, src []byte)) func(*image.NRGBA, []byte) {
	return func(img *image.NRGBA, src []byte) {
		width, height := img.Rect.Dx(), img.Rect.Dy()
		b := new(block)
		for y := 0; y < height; y += blockSide {
			for x := 0; x < width; x, src = x+blockSide, src[size:] {
				decode(b, src[:size])
				b.store(img.Pix[y*img.Stride+x*4:], img.Stride, min(width-x, blockSide), min(height-y, blockSide))
			}
		}
	}
}

func (b *block) store(dst []byte, stride, width, height int) {
	for y := range height {
		row, from := dst[y*stride:], (*[4]uint32)(b[y*blockSide:])
		if width == blockSide {
			row = row[:16]
			binary.LittleEndian.PutUint64(row, uint64(from[0])|uint64(from[1])<<32)
			binary.LittleEndian.PutUint64(row[8:], uint64(from[2])|uint64(from[3])<<32)
			continue
		}
		for x, pixel := range from[:width] {
			binary.LittleEndian.PutUint32(row[x*4:], pixel)
		}
	}
}

func expand565(c uint16) (r, g, b uint32) {
	r, g, b = uint32(c>>11), uint32(c>>5&63), uint32(c&31)
	return r<<3 | r>>2, g<<2 | g>>4, b<<3 | b>>2
}

func rgb(r, g, b uint32) uint32 { return r | g<<8 | b<<16 }

// decodeColors reads the eight bytes of colour. With alpha elsewhere, it leaves alpha at 0 and always has four colours.
func decodeColors(dst *block, src []byte, withAlpha bool) {
	c0, c1 := binary.LittleEndian.Uint16(src), binary.LittleEndian.Uint16(src[2:])
	r0, g0, b0 := expand565(c0)
	r1, g1, b1 := expand565(c1)
	var a uint32
	if withAlpha {
		a = opaque
	}
	palette := [4]uint32{rgb(r0, g0, b0) | a, rgb(r1, g1, b1) | a}
	if c0 > c1 || !withAlpha {
		palette[2] = rgb((2*r0+r1)/3, (2*g0+g1)/3, (2*b0+b1)/3) | a
		palette[3] = rgb((r0+2*r1)/3, (g0+2*g1)/3, (b0+2*b1)/3) | a
	} else {
		palette[2] = rgb((r0+r1)/2, (g0+g1)/2, (b0+b1)/2) | a
	}
	indices := binary.LittleEndian.Uint32(src[4:])
	for i := 0; i < len(dst); i, indices = i+4, indices>>8 {
		dst[i], dst[i+1] = palette[indices&3], palette[indices>>2&3]
		dst[i+2], dst[i+3] = palette[indices>>4&3], palette[indices>>6&3]
	}
}

// addRamp reads eight bytes of one channel, multiplies each value by spread to put it in place, and adds it to dst.
func addRamp(dst *block, src []byte, signed bool, spread uint32) {
	word := binary.LittleEndian.Uint64(src)
	v0, v1 := uint32(src[0]), uint32(src[1])
	if signed {
		v0, v1 = v0^0x80, v1^0x80
	}
	ramp := [8]uint32{v0, v1, (4*v0 + v1) / 5, (3*v0 + 2*v1) / 5, (2*v0 + 3*v1) / 5, (v0 + 4*v1) / 5, 0, 255}
	if v0 > v1 {
		ramp = [8]uint32{
			v0, v1, (6*v0 + v1) / 7, (5*v0 + 2*v1) / 7, (4*v0 + 3*v1) / 7, (3*v0 + 4*v1) / 7, (2*v0 + 5*v1) / 7,
			(v0 + 6*v1) / 7,
		}
	}
	word >>= 16
	for i := range dst {
		dst[i] |= ramp[word&7] * spread
		word >>= 3
	}
}

func (b *block) fill(pixel uint32) {
	for i := range b {
		b[i] = pixel
	}
}

func decodeBC1(dst *block, src []byte) { decodeColors(dst, src, true) }

func decodeBC2(dst *block, src []byte) {
	decodeColors(dst, src[8:], false)
	alphas := binary.LittleEndian.Uint64(src)
	for i := range dst {
		dst[i] |= uint32(alphas&15) * 17 << 24
		alphas >>= 4
	}
}

func decodeBC3(dst *block, src []byte) {
	decodeColors(dst, src[8:], false)
	addRamp(dst, src, false, 1<<24)
}

func decodeBC4(dst *block, src []byte, signed bool) {
	dst.fill(opaque)
	addRamp(dst, src, signed, rgb(1, 1, 1))
}

func decodeBC5(dst *block, src []byte, signed bool) {
	var zero uint32
	if signed {
		zero = 128
	}
	dst.fill(opaque | rgb(0, 0, zero))
	addRamp(dst, src, signed, rgb(1, 0, 0))
	addRamp(dst, src[8:], signed, rgb(0, 1, 0))
}
