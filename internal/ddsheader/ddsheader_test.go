package ddsheader

import (
	"encoding/binary"
	"testing"
)

func TestEveryFormatRoundTrips(t *testing.T) {
	for format := Format(1); format < 256; format++ {
		for faces, cube := range map[int]bool{1: false, 6: true} {
			data := Header{Width: 20, Height: 12, Mips: 3, Format: format, Cube: cube}.Append(nil)
			got, err := Parse(data)
			want := Header{
				Width: 20, Height: 12, Depth: 1, Mips: 3, ArraySize: 1, Faces: faces, Cube: cube, Format: format,
				Pixels: got.Pixels, Size: len(data),
			}
			if err != nil || got != want {
				t.Errorf("%s: %+v, %v", format, got, err)
			}
			if _, err := Parse(data[:len(data)-1]); err == nil {
				t.Errorf("%s: a cut header was accepted", format)
			}
		}
	}
}

func TestNamesAndSizes(t *testing.T) {
	for name, c := range map[string]struct {
		h    Header
		size int64
	}{
		"BC1_UNORM":           {Header{Width: 1024, Height: 1024, Mips: 11, Format: BC1}, 699064},
		"BC7_UNORM_SRGB":      {Header{Width: 5, Height: 1, Mips: 3, Format: BC7SRGB, Cube: true}, 6 * (32 + 16 + 16)},
		"B8G8R8X8_UNORM_SRGB": {Header{Width: 3, Height: 3, Mips: 2, Format: BGRX8SRGB}, 40},
		"R16_UNORM":           {Header{Width: 2, Height: 2, Depth: 2, Mips: 2, Format: R16}, 18},
		"DXGI format 0":       {Header{Width: 3, Height: 2, Pixels: PixelFormat{Bits: 24}}, 18},
		"DXGI format 200":     {Header{Width: 3, Height: 2, Format: 200}, 0},
	} {
		if c.h.Format.String() != name || c.h.DataSize() != c.size {
			t.Errorf("%s of %d bytes, want %s of %d", c.h.Format, c.h.DataSize(), name, c.size)
		}
	}
}

func TestOddFields(t *testing.T) {
	with := func(format Format, at int, value uint32) (Header, error) {
		data := Header{Width: 4, Height: 4, Format: format}.Append(nil)
		binary.LittleEndian.PutUint32(data[at:], value)
		return Parse(data)
	}
	if h, err := with(BGRX8, 104, 0xFF000000); err != nil || h.Format != BGRX8 {
		t.Errorf("an alpha mask without its flag: %s, %v", h.Format, err)
	}
	if h, err := with(BC1, 28, 0); err != nil || h.Mips != 1 {
		t.Errorf("no mip count: %d, %v", h.Mips, err)
	}
	for _, at := range []int{0, 12, 16, 28, 140} {
		if _, err := with(BC7, at, 1<<32-1); err == nil {
			t.Errorf("four billion at offset %d was accepted", at)
		}
	}
}
