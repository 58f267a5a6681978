// Package ddstest builds DDS textures for tests and for the sample Data folder.
package ddstest

import (
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"

	"github.com/byrokit/byrokit/internal/ddsheader"
)

// Raw returns a texture of one mip with the given pixel bytes.
func Raw(format ddsheader.Format, width, height int, pixels []byte) []byte {
	return append(ddsheader.Header{Width: width, Height: height, Format: format}.Append(nil), pixels...)
}

// BC1 returns img with a full chain of mips. Pixels with less than half alpha become holes.
func BC1(img *image.NRGBA) []byte {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	mips := bits.Len(uint(max(width, height)))
	file := ddsheader.Header{Width: width, Height: height, Mips: mips, Format: ddsheader.BC1}.Append(nil)
	for range mips {
		for y := 0; y < img.Rect.Dy(); y += 4 {
			for x := 0; x < img.Rect.Dx(); x += 4 {
				file = appendBlock(file, img, x, y)
			}
		}
		img = halve(img)
	}
	return file
}

func at(img *image.NRGBA, x, y int) color.NRGBA {
	return img.NRGBAAt(min(x, img.Rect.Dx()-1), min(y, img.Rect.Dy()-1))
}

func halve(img *image.NRGBA) *image.NRGBA {
	half := image.NewNRGBA(image.Rect(0, 0, max(img.Rect.Dx()/2, 1), max(img.Rect.Dy()/2, 1)))
	for y := range half.Rect.Dy() {
		for x := range half.Rect.Dx() {
			var r, g, b, a int
			for i := range 4 {
				c := at(img, 2*x+i%2, 2*y+i/2)
				r, g, b, a = r+int(c.R)*int(c.A), g+int(c.G)*int(c.A), b+int(c.B)*int(c.A), a+int(c.A)
			}
			if a > 0 {
				half.SetNRGBA(x, y, color.NRGBA{byte(r / a), byte(g / a), byte(b / a), byte((a + 2) / 4)})
			}
		}
	}
	return half
}

func dot(a, b, origin color.NRGBA) int {
	product := func(a, b, origin byte) int { return (int(a) - int(origin)) * (int(b) - int(origin)) }
	return product(a.R, b.R, origin.R) + product(a.G, b.G, origin.G) + product(a.B, b.B, origin.B)
}

func to565(c color.NRGBA) uint16 {
	return (uint16(c.R)*31+127)/255<<11 | (uint16(c.G)*63+127)/255<<5 | (uint16(c.B)*31+127)/255
}

// appendBlock takes the two colours that lie furthest apart for endpoints.
func appendBlock(dst []byte, img *image.NRGBA, x, y int) []byte {
	var pixels [16]color.NRGBA
	for i := range pixels {
		pixels[i] = at(img, x+i%4, y+i/4)
	}
	var from, to color.NRGBA
	span, holes := -1, false
	for _, a := range pixels {
		holes = holes || a.A < 128
		for _, b := range pixels {
			if d := dot(a, a, b); d > span && min(a.A, b.A) >= 128 {
				from, to, span = a, b, d
			}
		}
	}
	if holes == (to565(from) > to565(to)) {
		from, to = to, from
	}
	steps := []uint32{0, 2, 1}
	if to565(from) > to565(to) {
		steps = []uint32{0, 2, 3, 1}
	}
	var indices uint32
	for i, c := range pixels {
		index, last := uint32(3), len(steps)-1
		if c.A >= 128 {
			index = steps[min(max((dot(c, to, from)*last+span/2)/max(span, 1), 0), last)]
		}
		indices |= index << (2 * i)
	}
	dst = binary.LittleEndian.AppendUint32(dst, uint32(to565(from))|uint32(to565(to))<<16)
	return binary.LittleEndian.AppendUint32(dst, indices)
}
