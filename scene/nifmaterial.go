package scene

import (
	"cmp"
	"math"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// draft is a material being translated, with the hints that only its last steps need.
type draft struct {
	Material
	foliage, glass bool
}

// translateMaterial is the one way from any game's data to a [Material]. It lets the sources write into a draft,
// applies the material file that they name, fills the gaps, and decides on glass last of all. Shapes that come out
// alike share one material, named after the first.
func (c *converter) translateMaterial(shape string, sources func(*draft)) *Material {
	d := draft{Material: DefaultMaterial()}
	d.Name, d.Metalness, d.Roughness = shape, unset, unset
	sources(&d)
	if d.File != "" {
		c.applyMaterialFile(&d)
	}
	for _, slot := range d.Textures.slots() {
		*slot = textureName(*slot)
	}
	if d.foliage {
		d.Metalness, d.Roughness = 0, mattRoughness
	}
	d.settle()
	d.Resolve()
	if d.glass || !d.foliage && d.looksLikeGlass(shape) {
		d.Glass, d.Metalness, d.Roughness, d.IOR = true, 0, 0.1, 1.45
	}
	name := d.Name
	d.Name = ""
	if c.materials[d.Material] == nil {
		m := d.Material
		m.Name, c.materials[d.Material] = name, &m
	}
	return c.materials[d.Material]
}

// textureName drops the white space around a name. Exporters write a space or "\bNOR" for an empty slot.
func textureName(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	name = strings.TrimSpace(name)
	if strings.HasSuffix(name, "\bNOR") || strings.HasSuffix(name, `\`) {
		return ""
	}
	return name
}

// settle brings every number but metalness and roughness into its range.
func (d *draft) settle() {
	within := func(v *float32, low, high, otherwise float32) { *v = min(max(orElse(*v, otherwise), low), high) }
	for i := range 3 {
		within(&d.Color[i], 0, 1, 1)
		within(&d.SpecularColor[i], 0, 1, 1)
		within(&d.Emissive[i], 0, 1, 0)
	}
	for i := range 2 {
		within(&d.UVScale[i], -farthest, farthest, 1)
		within(&d.UVOffset[i], -farthest, farthest, 0)
	}
	within(&d.Alpha, 0, 1, 1)
	within(&d.Smoothness, 0, 1, 0)
	within(&d.PaletteRow, 0, 1, 1)
	within(&d.SpecularStrength, 0, farthest, 1)
	within(&d.EmissiveStrength, 0, farthest, 0)
	if d.Emissive == (mgl32.Vec3{}) || d.EmissiveStrength == 0 {
		d.EmissiveSource = EmissiveNone
	}
}

// material translates the properties of a shape or a particle system.
func (c *converter) material(n *nif.Node) *Material {
	return c.translateMaterial(c.text(n.Name), func(d *draft) {
		p, t := &n.Properties, n.Textures()
		d.Textures = Textures{
			BaseColor: t.Diffuse, Normal: t.Normal, Glow: t.Glow,
			Specular: t.Specular, Height: cmp.Or(t.Height, t.Bump),
			Environment: t.Environment, EnvironmentMask: t.EnvironmentMask,
			Palette: t.Palette, Subsurface: cmp.Or(t.Subsurface, t.BackLight),
			Detail: t.Detail, Tint: t.Tint, InnerLayer: t.InnerLayer,
		}
		for _, slot := range d.Textures.slots() {
			*slot = textureName(c.text(*slot))
		}
		d.File = textureName(c.text(n.MaterialFile()))
		d.VertexColors = true
		d.VertexAlpha = true
		if p.Material != nil {
			c.applyColors(d, p.Material)
		}
		if p.Texturing != nil && p.Texturing.Base != nil {
			c.applyTexturing(d, p.Texturing.Base)
		}
		if p.Stencil != nil {
			d.TwoSided = p.Stencil.TwoSided()
		}
		if p.Alpha != nil {
			source, destination, blends := p.Alpha.Blend()
			compare, tests := p.Alpha.Test()
			d.Blend = blendMode(blends, source, destination)
			d.AlphaTest = tests
			d.AlphaFunc = AlphaFunc(compare)
			d.AlphaThreshold = float32(p.Alpha.Threshold) / 255
		}
		c.applyShader(d, p.Shader)
		// The water of distant terrain has no shader, and is known by its parent's name.
		if p.Shader == nil && p.Texturing == nil && n.Parent != nif.NoNode && c.model.Nodes[n.Parent].Name == "WATER" {
			d.setWater()
		}
	})
}

func blendMode(enabled bool, source, destination block.BlendFactor) BlendMode {
	switch {
	case !enabled, source == block.BlendOne && destination == block.BlendZero:
		return BlendNone
	case source == block.BlendDstColor, source == block.BlendZero && destination == block.BlendSrcColor:
		return BlendMultiply
	case destination == block.BlendOne, destination == block.BlendInvSrcColor:
		return BlendAdd
	}
	return BlendAlpha
}

// smoothnessOf turns a specular exponent into Fallout 4's smoothness, which stands for an exponent of 2^(10s+1).
func smoothnessOf(exponent float32) float32 { return (float32(math.Log2(float64(exponent))) - 1) / 10 }

func (c *converter) applyColors(d *draft, p *block.NiMaterialProperty) {
	d.Alpha = p.Alpha
	d.SpecularColor = mgl32.Vec3(p.Specular)
	d.Smoothness = smoothnessOf(p.Glossiness)
	d.Emissive = mgl32.Vec3(p.Emissive)
	d.EmissiveStrength = 1
	d.EmissiveSource = EmissiveMaterial
	const lastWithoutMultiple, firstWithoutDiffuse = 21, 26
	if c.file.Header.Version.Stream > lastWithoutMultiple {
		d.EmissiveStrength = p.EmissiveMultiple
	}
	if c.file.Header.Version.Stream < firstWithoutDiffuse {
		d.Color = mgl32.Vec3(p.Diffuse)
	}
}

func (c *converter) applyTexturing(d *draft, base *block.TextureSlot) {
	// Oblivion ignores the diffuse colour of a textured shape, and finds two more maps by the base texture's name.
	if t := &d.Textures; t.BaseColor != "" && c.file.Header.Game() == game.Oblivion {
		d.Color = mgl32.Vec3{1, 1, 1}
		t.Normal = cmp.Or(t.Normal, c.companion(t.BaseColor, "_n"))
		t.Glow = cmp.Or(t.Glow, c.companion(t.BaseColor, "_g"))
	}
	d.setClamp(base.Clamp)
	if base.Flags != 0 {
		d.setClamp(block.ClampMode(base.Flags >> 12))
	}
	if base.Transform != nil {
		d.UVScale, d.UVOffset = base.Transform.Scale, base.Transform.Translation
	}
}

// companion returns the name of a texture with a suffix added, if there is such a file.
func (c *converter) companion(texture, suffix string) string {
	name := strings.TrimSuffix(texture, path.Ext(texture)) + suffix + ".dds"
	if c.options.Files != nil {
		if _, found := c.options.Files.Texture(name); found {
			return name
		}
	}
	return ""
}

func (d *draft) setClamp(mode block.ClampMode) {
	d.ClampU, d.ClampV = mode&block.WrapU == 0, mode&block.WrapV == 0
}
