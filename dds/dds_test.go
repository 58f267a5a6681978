package dds_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
)

// noiseCases hold the start of the SHA-256 of the RGBA pixels that Pillow 13.0 decodes from each noiseTexture.
var noiseCases = []struct {
	name   string
	format ddsheader.Format
	pillow string
}{
	{"BC1", ddsheader.BC1, "cb69a9767cbb9d2d"},
	{"BC2", ddsheader.BC2, "58933427eb4424b2"},
	{"BC3", ddsheader.BC3, "cc1e666b1e1105a6"},
	{"BC4", ddsheader.BC4, "c4ed7e30cd2f32a6"},
	{"BC5", ddsheader.BC5, "bf4d5a1800d12028"},
	{"BC5S", ddsheader.BC5Signed, "3615e392d005e857"},
	{"RGBA8", ddsheader.RGBA8, "3fc02855d7b1b32e"},
	{"BC7 mode 0", ddsheader.BC7, "c062986c423a82f5"},
	{"BC7 mode 1", ddsheader.BC7, "6be3c39d3051dba0"},
	{"BC7 mode 2", ddsheader.BC7, "02293b1d6df786a7"},
	{"BC7 mode 3", ddsheader.BC7, "ba6008c2270ee6ae"},
	{"BC7 mode 4", ddsheader.BC7, "e06ede9c855fed73"},
	{"BC7 mode 5", ddsheader.BC7, "784b329f408c7efe"},
	{"BC7 mode 6", ddsheader.BC7, "5026333073c9937b"},
	{"BC7 mode 7", ddsheader.BC7, "23ebc638632ec9f4"},
}

// noiseTexture returns 4,096 random blocks, at a size that cuts those on two edges. A BC7 name ends in the mode.
func noiseTexture(name string, format ddsheader.Format) []byte {
	var pixels []byte
	for i := 0; len(pixels) < 256*256*format.Bits()/8; i++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", name, i))
		pixels = append(pixels, sum[:]...)
	}
	for i := 0; format == ddsheader.BC7 && i < len(pixels); i += 16 {
		pixels[i] = (pixels[i] | 1) << (name[len(name)-1] - '0')
	}
	return ddstest.Raw(format, 254, 253, pixels)
}

func decode(t *testing.T, data []byte, options dds.ImageOptions) *image.NRGBA {
	t.Helper()
	texture, err := dds.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	img, err := texture.Image(options)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestNoiseAgreesWithPillow(t *testing.T) {
	for _, c := range noiseCases {
		img, name, err := image.Decode(bytes.NewReader(noiseTexture(c.name, c.format)))
		if err != nil || name != "dds" {
			t.Fatalf("%s: %q, %v", c.name, name, err)
		}
		if sum := sha256.Sum256(img.(*image.NRGBA).Pix); fmt.Sprintf("%x", sum[:8]) != c.pillow {
			t.Errorf("%s: pixels hash to %x", c.name, sum[:8])
		}
	}
}

// patch returns data with 32-bit words put in from offset on.
func patch(data []byte, offset int, words ...uint32) []byte {
	for i, word := range words {
		binary.LittleEndian.PutUint32(data[offset+4*i:], word)
	}
	return data
}

func TestOnePixel(t *testing.T) {
	pixel := func(format ddsheader.Format, data ...byte) []byte { return ddstest.Raw(format, 1, 1, data) }
	masked := func(data []byte, format ...uint32) []byte {
		return patch(pixel(ddsheader.BGRA8, data...), 80, format...)
	}
	halfGrey := []byte{128, 0, 0, 0, 0, 0, 0, 0, 0x08, 0x42, 0, 0, 0, 0, 0, 0}
	for name, c := range map[string]struct {
		file []byte
		want color.NRGBA
	}{
		"BGRA8":      {pixel(ddsheader.BGRA8, 1, 2, 3, 4), color.NRGBA{3, 2, 1, 4}},
		"BGRX8 sRGB": {pixel(ddsheader.BGRX8SRGB, 1, 2, 3, 4), color.NRGBA{3, 2, 1, 255}},
		"24 bits": {
			masked([]byte{1, 2, 3}, 0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), color.NRGBA{3, 2, 1, 255},
		},
		"565":         {pixel(ddsheader.B5G6R5, 0x10, 0xF8), color.NRGBA{255, 0, 132, 255}},
		"5551":        {pixel(ddsheader.BGR5A1, 0xE0, 0x03), color.NRGBA{0, 255, 0, 0}},
		"4444":        {pixel(ddsheader.BGRA4, 0x21, 0x43), color.NRGBA{51, 34, 17, 68}},
		"luminance":   {pixel(ddsheader.R8, 9), color.NRGBA{9, 9, 9, 255}},
		"grey, alpha": {masked([]byte{9, 7}, 0x20001, 0, 16, 0xFF, 0, 0, 0xFF00), color.NRGBA{9, 9, 9, 7}},
		"alpha":       {pixel(ddsheader.A8, 9), color.NRGBA{0, 0, 0, 9}},
		"signed pair": {pixel(ddsheader.RG8Signed, 0x7F, 0x80), color.NRGBA{255, 0, 128, 255}},
		"ten bits":    {pixel(ddsheader.RGB10A2, 0xFF, 0x03, 0x08, 0x40), color.NRGBA{255, 128, 0, 85}},
		"16 bits":     {pixel(ddsheader.RGBA16, 0, 0, 0x80, 0x80, 0xFF, 0xFF, 1, 1), color.NRGBA{0, 128, 255, 1}},
		"halves": {
			pixel(ddsheader.RGBA16Float, 0, 0x38, 0, 0x7E, 0, 0xBC, 0, 0x44), color.NRGBA{128, 0, 0, 255},
		},
		"small floats": {pixel(26, 0xC0, 0x03, 0, 0x70), color.NRGBA{255, 0, 128, 255}},
		"float":        {pixel(ddsheader.R32Float, 0, 0, 0x80, 0x3E), color.NRGBA{64, 64, 64, 255}},
		"signed BC4":   {pixel(ddsheader.BC4Signed, 0xC0, 0, 0, 0, 0, 0, 0, 0), color.NRGBA{64, 64, 64, 255}},
		"premultiplied": {
			patch(pixel(ddsheader.BC3, halfGrey...), 84, '4'<<24|'T'<<16|'X'<<8|'D'), color.NRGBA{131, 129, 131, 128},
		},
		"BC6H": {
			pixel(ddsheader.BC6H, append([]byte{0xE3, 0x7F}, make([]byte, 14)...)...), color.NRGBA{255, 0, 0, 255},
		},
		"reserved BC7": {pixel(ddsheader.BC7, make([]byte, 16)...), color.NRGBA{}},
	} {
		if got := decode(t, c.file, dds.ImageOptions{}).NRGBAAt(0, 0); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
	flat := pixel(ddsheader.BC5, 128, 0, 0, 0, 0, 0, 0, 0, 204, 0, 0, 0, 0, 0, 0, 0)
	if got := decode(t, flat, dds.ImageOptions{NormalMap: true}).NRGBAAt(0,
		0); got != (color.NRGBA{128, 204, 229, 255}) {
		t.Errorf("normal map: %v", got)
	}
}

// counting returns a file of one-byte pixels whose values count up from 0.
func counting(h ddsheader.Header, pixels int) []byte {
	file := h.Append(nil)
	for i := range pixels {
		file = append(file, byte(i))
	}
	return file
}

func TestChoosingAnImage(t *testing.T) {
	cube := counting(ddsheader.Header{Width: 4, Height: 4, Mips: 3, Cube: true, Format: ddsheader.R8}, 6*21)
	volume := patch(patch(counting(ddsheader.Header{Width: 4, Height: 4, Mips: 2, Format: ddsheader.R8}, 64+8), 24, 4),
		112, 0x200000)
	array := patch(counting(ddsheader.Header{Width: 2, Height: 2, Mips: 2, Format: ddsheader.R8 + 1}, 3*5), 140, 3)
	for _, c := range []struct {
		file        []byte
		options     dds.ImageOptions
		first, side int
	}{
		{cube, dds.ImageOptions{Mip: 1, Face: 2}, 2*21 + 16, 2},
		{cube, dds.ImageOptions{Mip: 2, Face: 5}, 125, 1},
		{volume, dds.ImageOptions{Mip: 1, Layer: 1}, 68, 2},
		{array, dds.ImageOptions{Mip: 1, Layer: 2}, 14, 1},
	} {
		if img := decode(t, c.file, c.options); int(img.Pix[0]) != c.first || img.Rect.Dx() != c.side {
			t.Errorf("%+v: starts with %d, %v", c.options, img.Pix[0], img.Rect)
		}
	}
	texture, _ := dds.Parse(cube)
	for _, options := range []dds.ImageOptions{{Mip: 3}, {Mip: -1}, {Face: 6}, {Layer: 1}} {
		if _, err := texture.Image(options); err == nil {
			t.Errorf("%+v decodes", options)
		}
	}
	if got := []int{
		texture.MipWithin(9), texture.MipWithin(3), texture.MipWithin(0),
	}; !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("MipWithin gives %v", got)
	}
}

func TestShortFiles(t *testing.T) {
	file := ddstest.BC1(image.NewNRGBA(image.Rect(0, 0, 16, 16))) // mips of 128, 32, 8, 8 and 8 bytes
	for pixels, mips := range map[int]int{0: 0, 100: 0, 128: 1, 140: 0, 170: 3, 184: 5} {
		texture, err := dds.Parse(file[:128+pixels])
		if mips == 0 && !errors.Is(err, io.ErrUnexpectedEOF) ||
			mips > 0 && (err != nil || texture.Mips != mips || (len(texture.Warnings) == 0) != (mips == 5)) {
			t.Errorf("%d bytes of pixels: %+v, %v", pixels, texture, err)
		}
	}
	if _, err := dds.Decode(bytes.NewReader(ddstest.Raw(ddsheader.BC1, 8192, 8192, nil))); !errors.Is(err,
		io.ErrUnexpectedEOF) {
		t.Errorf("a header alone: %v", err)
	}
}

func TestUnsupported(t *testing.T) {
	for _, file := range [][]byte{
		ddstest.Raw(67, 1, 1, make([]byte, 4)),
		ddstest.Raw(200, 1, 1, nil),
		ddstest.Raw(ddsheader.BC1, 65535, 65535, nil),
	} {
		if _, err := dds.Decode(bytes.NewReader(file)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("got %v", err)
		}
		if config, err := dds.DecodeConfig(bytes.NewReader(file)); err != nil || config.Width == 0 {
			t.Errorf("config %v, %v", config, err)
		}
	}
}

func TestCorpusDecodes(t *testing.T) {
	for _, name := range corpus.Files(t, "mods", ".dds") {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texture, err := dds.Parse(data)
		if err != nil || len(texture.Warnings) > 0 {
			t.Fatalf("%s: %v", name, err)
		}
		last := dds.ImageOptions{Mip: texture.Mips - 1, Face: texture.Faces - 1}
		decode(t, data, last)
		if offset, size, _ := texture.Extent(last); offset+size != int64(len(data)) {
			t.Errorf("%s: the last image ends at %d of %d", name, offset+size, len(data))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, format := range []ddsheader.Format{
		ddsheader.BC1, ddsheader.BC3, ddsheader.BC5, ddsheader.BC6HSigned, ddsheader.BC7, ddsheader.B5G6R5,
		ddsheader.RGBA16Float, 26,
	} {
		h := ddsheader.Header{Width: 5, Height: 3, Mips: 2, Format: format}
		f.Add(counting(h, int(h.DataSize())))
	}
	f.Add(paletted(8))
	f.Add(cubes(1, 6))
	f.Fuzz(func(t *testing.T, data []byte) {
		readers.Check(t, data)
		top, topErr := dds.Decode(bytes.NewReader(data))
		texture, err := dds.Parse(data)
		if err != nil || texture.Decodable() != nil {
			return
		}
		if first := decode(t, data, dds.ImageOptions{}); topErr != nil ||
			!bytes.Equal(first.Pix, top.(*image.NRGBA).Pix) {
			t.Fatalf("Decode and Image differ: %v", topErr)
		}
		decode(t, data, dds.ImageOptions{
			Mip: texture.Mips - 1, Face: texture.Faces - 1, Layer: texture.Layers - 1, NormalMap: true,
		})
	})
}

func BenchmarkImage(b *testing.B) {
	for _, c := range noiseCases {
		b.Run(c.name, func(b *testing.B) {
			texture, err := dds.Parse(noiseTexture(c.name, c.format))
			b.SetBytes(254 * 253 * 4)
			for err == nil && b.Loop() {
				_, err = texture.Image(dds.ImageOptions{})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
