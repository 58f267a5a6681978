package scene

import (
	"errors"
	"io/fs"
	"path"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif/block"
)

// applyMaterialFile replaces what the mesh says with what its material file says. Without the file, the mesh's own
// copy of the values stands.
func (c *converter) applyMaterialFile(d *draft) {
	if text.Fold(path.Ext(d.File)) == ".mat" {
		c.applyLayeredMaterial(d)
		return
	}
	m, known := c.materialFiles[d.File]
	if !known {
		m = c.readBGSM(d.File)
		c.materialFiles[d.File] = m
	}
	if m != nil {
		d.applyBGSM(m)
	}
}

// readBGSM returns a BGSM or BGEM file, or warns and returns nil.
func (c *converter) readBGSM(name string) (m *bgsm.Material) {
	data, err := c.materialBytes(name, maxMaterialBytes)
	if err == nil {
		m, err = bgsm.Parse(data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		c.warnf(WarnMissingMaterial, "%s: no such material; using what the mesh holds", name)
	} else if err != nil {
		c.warnf(WarnBadMaterial, "%s: %v; using what the mesh holds", name, err)
	}
	return m
}

func (c *converter) materialBytes(name string, most int64) ([]byte, error) {
	files := c.options.Files
	if files == nil {
		return nil, fs.ErrNotExist
	}
	found, _ := files.Material(name)
	info, err := files.Stat(found)
	if err != nil {
		return nil, err
	}
	if info.Size() > most {
		return nil, diag.Unsupportedf("a material file of %d bytes", info.Size())
	}
	return files.ReadFile(found)
}

func (d *draft) applyBGSM(m *bgsm.Material) {
	t := &m.Textures
	d.Textures = Textures{
		BaseColor: t.Diffuse, Normal: t.Normal, Glow: t.Glow, Specular: t.SmoothSpec, Height: t.Displacement,
		Environment: t.Environment, EnvironmentMask: t.EnvironmentMask, InnerLayer: t.InnerLayer,
	}
	if t.Specular != "" {
		d.Textures.Specular = t.Specular
	}
	d.Color, d.Alpha = mgl32.Vec3{1, 1, 1}, m.Alpha
	d.UVScale = m.UVScale
	d.UVOffset = m.UVOffset
	d.ClampU = !m.TileU
	d.ClampV = !m.TileV
	d.TwoSided, d.Decal = m.TwoSided, m.Decal
	d.Blend = blendMode(m.Blend.Enabled, block.BlendFactor(m.Blend.Source), block.BlendFactor(m.Blend.Destination))
	d.AlphaTest = m.AlphaTest
	d.AlphaFunc = AlphaGreater
	d.AlphaThreshold = float32(m.AlphaTestRef) / 255
	if m.GrayscaleToPaletteColor {
		d.Textures.Palette = textureName(t.Grayscale)
	}
	if e := m.Effect; e != nil {
		d.setEffect(mgl32.Vec3(e.BaseColor), e.BaseColorScale)
		d.glass = e.Glass.Enabled
		return
	}
	l := m.Lighting
	d.Unlit, d.PBR, d.ModelSpaceNormals = false, l.PBR, l.ModelSpaceNormals
	d.PaletteRow = l.GrayscaleToPaletteScale
	if l.Tree {
		d.setFoliage()
	}
	d.VertexColors = d.VertexColors && d.Textures.Palette == "" // with a palette they shift the row
	d.SpecularColor, d.SpecularStrength = mgl32.Vec3(l.SpecularColor), l.SpecularMult
	d.Smoothness, d.Roughness = l.Smoothness, 1-l.Smoothness
	d.Emissive = mgl32.Vec3(m.EmittanceColor)
	d.EmissiveStrength = l.EmittanceMult
	d.EmissiveSource = EmissiveLighting
	if !l.EmitEnabled {
		d.EmissiveStrength = 0
	}
	if !l.SpecularEnabled {
		d.SpecularStrength = 0
	}
}
