package dds

import (
	"image"
	"math"
	"strings"

	"github.com/byrokit/byrokit/diag"
)

// decoder fills an image from exactly the bytes that its size calls for.
type decoder struct {
	decode      func(dst *image.NRGBA, src []byte)
	twoChannels bool
}

func (t *Texture) decoder() (decoder, error) {
	layout, variant, _ := strings.Cut(t.raw.Format.String(), "_")
	signed := variant == "SNORM" || variant == "SINT" || variant == "SF16"
	switch layout {
	case "BC1":
		return decoder{decode: byBlocks(8, decodeBC1)}, nil
	case "BC2":
		return decoder{decode: byBlocks(16, decodeBC2)}, nil
	case "BC3":
		return decoder{decode: byBlocks(16, decodeBC3)}, nil
	case "BC4":
		return decoder{decode: byBlocks(8, func(dst *block, src []byte) { decodeBC4(dst, src, signed) })}, nil
	case "BC5":
		decode := byBlocks(16, func(dst *block, src []byte) { decodeBC5(dst, src, signed) })
		return decoder{decode: decode, twoChannels: true}, nil
	case "BC6H":
		return decoder{decode: byBlocks(16, func(dst *block, src []byte) { decodeBC6(dst, src, signed) })}, nil
	case "BC7":
		return decoder{decode: byBlocks(16, decodeBC7)}, nil
	}
	if t.raw.Pixels.HasPalette() {
		return decoder{decode: t.decodeIndexed}, nil
	}
	p, ok := maskLayout(t.raw.Pixels)
	if t.raw.Pixels.FourCC != "" {
		p, ok = namedLayout(layout, signed, variant == "FLOAT")
	}
	if !ok {
		return decoder{}, diag.Unsupportedf("DDS pixel format %s", t.Format)
	}
	return decoder{decode: p.decode, twoChannels: p.channels[green].bits > 0 && p.channels[blue].bits == 0}, nil
}

func divideByAlpha(pix []byte) {
	for ; len(pix) >= 4; pix = pix[4:] {
		if a := int(pix[alpha]); a != 0 {
			for c := range alpha {
				pix[c] = byte(min((int(pix[c])*255+a/2)/a, 255))
			}
		}
	}
}

func rebuildZ(pix []byte) {
	for ; len(pix) >= 4; pix = pix[4:] {
		x, y := float64(pix[red])/127.5-1, float64(pix[green])/127.5-1
		pix[blue] = byte(math.Sqrt(max(1-x*x-y*y, 0))*127.5 + 128)
	}
}
