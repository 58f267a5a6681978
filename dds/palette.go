package dds

import (
	"image"
	"slices"

	"github.com/byrokit/byrokit/internal/ddsheader"
)

func (t *Texture) paletteOffset() int { return t.raw.Size - ddsheader.PaletteSize }

// palette returns the colours that pixels index. Some writers leave each colour's fourth byte at zero, so a palette
// that would be invisible throughout is opaque.
func (t *Texture) palette() [][4]byte {
	var colors [][4]byte
	for color := range slices.Chunk(t.data[t.paletteOffset():t.raw.Size], 4) {
		colors = append(colors, [4]byte(color))
	}
	if slices.ContainsFunc(colors, func(color [4]byte) bool { return color[alpha] != 0 }) {
		return colors
	}
	for i := range colors {
		colors[i][alpha] = 255
	}
	return colors
}

func (t *Texture) decodeIndexed(dst *image.NRGBA, src []byte) {
	colors, size := t.palette(), int(t.raw.Pixels.Bits/8)
	for i := range len(src) / size {
		color := colors[src[i*size]]
		if size == 2 {
			color[alpha] = src[i*size+1]
		}
		copy(dst.Pix[4*i:], color[:])
	}
}
