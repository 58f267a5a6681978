package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/nif/block"
)

// applyShader reads one of Bethesda's shaders, but for its textures.
func (c *converter) applyShader(d *draft, shader block.Block) {
	if p := block.As[block.BSShaderLightingProperty](shader); p != nil {
		d.setClamp(p.Clamp)
	}
	if p := block.As[block.BSShaderProperty](shader); p != nil {
		d.Decal = c.has(p, block.FlagDecal) || c.has(p, block.FlagDynamicDecal)
	}
	switch p := shader.(type) {
	case *block.BSLightingShaderProperty:
		if c.applyFlags(d, &p.BSShaderProperty) {
			c.applyLighting(d, p)
		}
	case *block.BSEffectShaderProperty:
		if c.applyFlags(d, &p.BSShaderProperty) {
			d.setClamp(p.Clamp)
			d.Alpha = p.BaseColor[3]
			d.setEffect(mgl32.Vec4(p.BaseColor).Vec3(), p.BaseColorScale)
		}
	case *block.BSShaderPPLightingProperty:
		if c.has(&p.BSShaderProperty, "face") {
			t := &d.Textures
			t.Glow, t.Subsurface = "", t.Glow
		}
	case *block.BSShaderNoLightingProperty:
		d.Unlit = true
		if d.EmissiveStrength != 0 && d.Emissive != (mgl32.Vec3{}) {
			d.Color = d.Emissive.Mul(d.EmissiveStrength)
		}
	case *block.TileShaderProperty, *block.SkyShaderProperty:
		d.Unlit = true
	case *block.BSSkyShaderProperty:
		d.Unlit, d.UVScale, d.UVOffset = true, p.UVScale, p.UVOffset
	case *block.TallGrassShaderProperty:
		d.setFoliage()
	case *block.BSWaterShaderProperty:
		d.setWater()
	case *block.BSShaderProperty:
		if block.TypeOf(p) == "WaterShaderProperty" {
			d.setWater()
		}
	}
}

func (c *converter) has(p *block.BSShaderProperty, flag block.ShaderFlag) bool {
	return p.Has(c.file.Header.Version, flag)
}

// applyFlags reads what the shaders share from Skyrim on. It reports false if a material file holds everything.
func (c *converter) applyFlags(d *draft, p *block.BSShaderProperty) bool {
	const firstWithFiles = 130
	if c.file.Header.Version.Stream < firstWithFiles {
		d.File = ""
	}
	if p.MaterialOnly(c.file.Header.Version) {
		d.File, d.VertexColors, d.VertexAlpha = textureName(c.text(p.Name)), false, false
		return false
	}
	d.UVScale, d.UVOffset = p.UVScale, p.UVOffset
	d.VertexColors = c.has(p, block.FlagVertexColors)
	d.VertexAlpha = c.has(p, block.FlagVertexAlpha)
	d.TwoSided, d.PBR = c.has(p, block.FlagDoubleSided), c.has(p, block.FlagPBR)
	if !c.has(p, block.FlagGreyscaleToPaletteColor) {
		d.Textures.Palette = ""
	}
	return true
}

func (c *converter) applyLighting(d *draft, p *block.BSLightingShaderProperty) {
	const firstWithSmoothness, firstRenumbered = 130, 140
	has := func(flag block.ShaderFlag) bool { return c.has(&p.BSShaderProperty, flag) }
	stream, kind := c.file.Header.Version.Stream, p.Type
	if stream >= firstRenumbered {
		kind, _ = p.Type76.Older()
	}
	d.setClamp(p.Clamp)
	d.Alpha, d.ModelSpaceNormals = p.Alpha, has(block.FlagModelSpaceNormals)
	d.Emissive = mgl32.Vec3(p.Emissive)
	d.EmissiveStrength = p.EmissiveMultiple
	d.EmissiveSource = EmissiveLighting
	d.SpecularColor = mgl32.Vec3(p.Specular)
	d.SpecularStrength = p.SpecularStrength
	d.Smoothness = smoothnessOf(p.Glossiness)
	if kind == block.ShaderTreeAnimation || has(block.FlagTreeAnimation) {
		d.setFoliage()
	}
	if p.Alpha < 1 && d.Blend == BlendNone {
		d.Blend = BlendAlpha
	}
	if has(block.FlagRefraction) { // it only bends what lies behind it
		d.Alpha, d.Blend = d.Alpha*0.1, BlendAlpha
	}
	if stream >= firstWithSmoothness {
		d.Smoothness, d.PaletteRow = p.Smoothness, p.GreyscaleToPaletteScale
		d.VertexColors = d.VertexColors && d.Textures.Palette == ""
	} else if kind == block.ShaderHairTint { // its vertex colours are a mask for the tint
		d.VertexColors = false
		if p.Tint != (block.Color3{}) { // black waits for the actor's own colour
			d.Color = mgl32.Vec3(p.Tint).Mul(2)
		}
	}
}

// setFoliage marks leaves and grass, whose vertex alpha is how far they sway.
func (d *draft) setFoliage() { d.foliage, d.VertexAlpha = true, false }

func (d *draft) setWater() {
	d.Color = mgl32.Vec3{0.25, 0.45, 0.55}
	d.Alpha = 0.6
	d.Blend = BlendAlpha
	d.VertexColors = false
	d.Metalness, d.Roughness, d.IOR = 0, 0.1, 1.33
}

// setEffect makes the material an effect. With a palette, the red of its colour chooses the row.
func (d *draft) setEffect(color mgl32.Vec3, scale float32) {
	d.Unlit, d.Color = true, color.Mul(scale)
	d.Emissive, d.EmissiveStrength, d.EmissiveSource = color, scale, EmissiveEffect
	if d.Textures.Palette != "" {
		d.Color = mgl32.Vec3{scale, scale, scale}
		d.PaletteRow = color[0]
		d.VertexColors = false
	}
}
