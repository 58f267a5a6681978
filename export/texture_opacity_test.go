package export_test

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/export"
)

func TestAnOpacityTextureBecomesTheAlpha(t *testing.T) {
	green := color.NRGBA{0, 255, 0, 255}
	files := textures(t, map[string][]byte{
		"leaf.dds": rowsOf(green, green, green, green), "outline.dds": rowsOf(color.NRGBA{200, 0, 0, 255}, green),
	})
	m := textured("leaf.dds")
	m.Textures.Opacity = "outline.dds"
	doc, _ := write(t, modelOf(placed(wall(), m, 1, mgl32.Vec3{})), export.Options{Files: files})
	for y, want := range []uint8{200, 200, 0, 0} {
		got := color.NRGBAModel.Convert(doc.texel(t, doc.Materials[0].PBR.BaseColorTexture, 0, y)).(color.NRGBA)
		if got.A != want {
			t.Errorf("row %d is %v, want an alpha of %d", y, got, want)
		}
	}
}
