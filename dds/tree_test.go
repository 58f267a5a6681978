package dds_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

// paletted returns a texture of 2 x 2 pixels and two mips. Colour i is (i, 255-i, 7, 9), and the bytes count up.
func paletted(bits uint32) []byte {
	header := ddsheader.Header{Width: 2, Height: 2, Mips: 2, Format: ddsheader.R8}
	file := patch(header.Append(nil), 80, ddsheader.FlagPalette, 0, bits)
	for i := range 256 {
		file = append(file, byte(i), byte(255-i), 7, 9)
	}
	return append(file, counting(header, 5*int(bits/8))[128:]...)
}

// cubes returns n cubemaps of 21 bytes a face, under a header with any array size.
func cubes(n int, arraySize uint32) []byte {
	header := ddsheader.Header{Width: 4, Height: 4, Mips: 3, Cube: true, Format: ddsheader.R8 + 1}
	return patch(counting(header, n*6*21), ddsheader.ArraySizeOffset, arraySize)
}

func samples() [][]byte {
	volume := counting(ddsheader.Header{Width: 4, Height: 4, Mips: 2, Format: ddsheader.R8}, 64+8)
	return [][]byte{
		paletted(8), cubes(2, 2), cubes(1, 6), patch(patch(volume, 24, 4), 112, 0x200000),
		ddstest.BC1(image.NewNRGBA(image.Rect(0, 0, 16, 16))), ddstest.Raw(200, 1, 1, []byte{1}),
	}
}

func TestPalettes(t *testing.T) {
	invisible := paletted(8)
	for i := range 256 {
		invisible[128+4*i+3] = 0
	}
	for want, file := range map[color.NRGBA][]byte{
		{4, 251, 7, 9}: paletted(8), {4, 251, 7, 255}: invisible, {8, 247, 7, 9}: paletted(16),
	} {
		if got := decode(t, file, dds.ImageOptions{Mip: 1}).NRGBAAt(0, 0); got != want {
			t.Errorf("%v, want %v", got, want)
		}
	}
	texture, _ := dds.Parse(paletted(8))
	if offset, _, _ := texture.Extent(dds.ImageOptions{}); offset != 1152 || texture.Warnings != nil {
		t.Errorf("the pixels begin at %d: %v", offset, texture.Warnings)
	}
}

func TestAnArraySizeThatCountsFaces(t *testing.T) {
	for _, c := range []struct{ cubes, stated, warnings int }{{1, 6, 1}, {2, 12, 1}, {6, 6, 0}} {
		texture, err := dds.Parse(cubes(c.cubes, uint32(c.stated)))
		if err != nil || texture.Layers != c.cubes || len(texture.Warnings) != c.warnings {
			t.Errorf("%+v: %v", c, err)
		}
	}
	if _, err := dds.Parse(cubes(2, 6)); err == nil {
		t.Error("two cubes of six are accepted")
	}
}

var readers = fieldtest.Format[*dds.Texture]{
	Parse: dds.Parse,
	Tree:  dds.Tree,
}

func TestTreesOfEveryCut(t *testing.T) { readers.CheckCuts(t, samples()) }

func TestTreesCoverTheCorpus(t *testing.T) {
	readers.CheckFiles(t, corpus.Files(t, "mods", ".dds"))
}

func TestTreeNamesValues(t *testing.T) {
	for path, want := range map[string]string{
		"header.width":     "2",
		"palette[1].green": "254",
		"images[1]":        "04",
	} {
		f, err := field.Find(dds.Tree(paletted(8)), field.ParsePath(path))
		if err != nil || f.Value() != want {
			t.Errorf("%s: %q, %v", path, f.Value(), err)
		}
	}
}
