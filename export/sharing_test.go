package export_test

import (
	"errors"
	"fmt"
	"image/color"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/scene"
)

func TestVariantsShareGeometry(t *testing.T) {
	const variants = 1100 // more than are encoded in one piece
	mesh := wall()
	model := modelOf()
	for i := range variants {
		model.Nodes = append(model.Nodes, placed(mesh, textured(fmt.Sprintf("%d.dds", i)), 1, mgl32.Vec3{}))
	}
	d, _ := write(t, model, export.Options{})
	if len(d.Meshes) != variants || len(d.Accessors) != 4 {
		t.Errorf("%d meshes have %d accessors; want positions, normals, UVs and indices",
			len(d.Meshes), len(d.Accessors))
	}
}

// paletteWalls returns walls that read a.dds through evenly spaced rows of p.dds.
func paletteWalls(count int) *scene.Model {
	model := modelOf()
	for i := range count {
		m := textured("a.dds")
		m.Textures.Palette, m.PaletteRow = "p.dds", float32(i)/float32(count-1)
		model.Nodes = append(model.Nodes, placed(wall(), m, 1, mgl32.Vec3{}))
	}
	return model
}

func TestMaterialsThatReadOneRowShareATexture(t *testing.T) {
	files := textures(t, map[string][]byte{"a.dds": rowsOf(green), "p.dds": rowsOf(red, green)})
	d, _ := write(t, paletteWalls(50), export.Options{Files: files})
	first := d.Materials[0].PBR.BaseColorTexture
	last := d.Materials[49].PBR.BaseColorTexture
	if len(d.Images) != 2 || d.texel(t, first, 0, 0) != red || d.texel(t, last, 0, 0) != green {
		t.Errorf("%d images, from %v to %v", len(d.Images), d.texel(t, first, 0, 0), d.texel(t, last, 0, 0))
	}
}

// The file has a long tail that is no part of its image, so the bytes allocated count how often it is read.
func TestATextureIsReadOnceForAllItsRows(t *testing.T) {
	const rows, tail = 40, 16 << 20
	files := textures(t, map[string][]byte{
		"a.dds": append(rowsOf(green), make([]byte, tail)...),
		"p.dds": rowsOf(make([]color.NRGBA, rows)...),
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, report := draw(t, paletteWalls(rows), export.Options{Files: files, Workers: 1})
	runtime.ReadMemStats(&after)
	if reads := (after.TotalAlloc - before.TotalAlloc) / tail; reads != 1 || report.Textures != 2 {
		t.Errorf("it was read %d times: %+v", reads, report)
	}
}

func TestPastALimitIsUnsupported(t *testing.T) {
	const bc1, side = 71, 8192
	files := textures(t, map[string][]byte{"huge.dds": ddstest.Raw(bc1, side, side, make([]byte, side*side/2))})
	_, report := write(t, modelOf(placed(wall(), textured("huge.dds"), 1, mgl32.Vec3{})), export.Options{Files: files})
	warnings := report.Warnings
	if len(report.MissingTextures) > 0 || len(warnings) != 1 || warnings[0].Code != export.WarnUnsupportedTexture {
		t.Errorf("a huge texture gives %+v", report)
	}

	dense := wall()
	dense.Triangles = make([][3]uint32, 1<<16)
	model := modelOf()
	for range 513 {
		model.Nodes = append(model.Nodes, placed(dense, textured(""), 1, mgl32.Vec3{}))
	}
	if _, _, err := export.Image(t.Context(), model, export.Options{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("too many triangles give %v", err)
	}
}
