package export_test

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/scene"
)

func TestSmoothnessScalesItsMap(t *testing.T) {
	files := textures(t, map[string][]byte{"brick_s.dds": rowsOf(color.NRGBA{R: 9, G: 100, A: 255})})
	brick := func(file string) scene.Node {
		return placed(wall(), material(func(m *scene.Material) {
			m.File = file
			m.Textures.Specular = "brick_s.dds"
			m.Smoothness = 0.75
			m.Roughness = 0.25
		}), 1, mgl32.Vec3{})
	}
	d, _ := write(t, modelOf(brick("brick.bgsm"), brick("")), export.Options{Files: files})
	if pbr := d.Materials[0].PBR; pbr.RoughnessFactor != 1 ||
		d.texel(t, pbr.MetallicRoughnessTexture, 0, 0) != (color.NRGBA{255, 180, 255, 255}) {
		t.Errorf("with a material file: %+v", pbr)
	}
	if pbr := d.Materials[1].PBR; pbr.RoughnessFactor != 0.25 || pbr.MetallicRoughnessTexture != nil {
		t.Errorf("without one: %+v", pbr)
	}
}
