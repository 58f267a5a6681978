package nif

import (
	"iter"
	"strings"

	"github.com/byrokit/byrokit/nif/block"
)

// Textures holds an object's texture paths by role, as the file spells them. A role that is unused or blank is empty.
type Textures struct {
	Diffuse         string
	Normal          string
	Glow            string
	Specular        string // specular, gloss or smoothness
	Height          string
	Environment     string
	EnvironmentMask string
	Palette         string // turns the greys of Diffuse into colours
	Subsurface      string // the tint of skin, or a mask for soft or rim lighting
	BackLight       string
	Detail          string
	Tint            string // a face's own
	InnerLayer      string
	Dark            string
	Bump            string
	Decal           string
	Wrinkles        string
	Reflectance     string
	Lighting        string
}

var roleNames = [...]string{
	"diffuse", "normal", "glow", "specular", "height", "environment", "environment_mask", "palette",
	"subsurface", "back_light", "detail", "tint", "inner_layer", "dark", "bump", "decal",
	"wrinkles", "reflectance", "lighting",
}

func (t *Textures) roles() [len(roleNames)]*string {
	return [...]*string{
		&t.Diffuse, &t.Normal, &t.Glow, &t.Specular, &t.Height, &t.Environment, &t.EnvironmentMask, &t.Palette,
		&t.Subsurface, &t.BackLight, &t.Detail, &t.Tint, &t.InnerLayer, &t.Dark, &t.Bump, &t.Decal,
		&t.Wrinkles, &t.Reflectance, &t.Lighting,
	}
}

// All yields the role, such as "environment_mask", and the path of each texture that is set.
func (t Textures) All() iter.Seq2[string, string] {
	return func(yield func(role, path string) bool) {
		for i, path := range t.roles() {
			if *path != "" && !yield(roleNames[i], *path) {
				return
			}
		}
	}
}

// TextureSlots returns every slot of the texture set of the node's shader, or nil if it has none.
func (n *Node) TextureSlots() []string {
	var link block.Ref[block.BSShaderTextureSet]
	switch shader := n.Properties.Shader.(type) {
	case *block.BSLightingShaderProperty:
		link = shader.TextureSet
	case *block.BSShaderPPLightingProperty:
		link = shader.TextureSet
	}
	if set := Get(n.scene.file, link); set != nil {
		return set.Textures
	}
	return nil
}

// MaterialFile returns the path of the .bgsm, .bgem or .mat file that overrides the node's shader, or "".
func (n *Node) MaterialFile() string {
	name := block.Name(n.Properties.Shader)
	dot := strings.LastIndexByte(name, '.')
	switch strings.ToLower(strings.TrimRight(name[dot+1:], " \t\r\n\x00")) {
	case "bgsm", "bgem", "mat":
		if dot >= 0 {
			return name
		}
	}
	return ""
}

// Textures returns the textures that the node's properties name. Those of a material file are not among them.
func (n *Node) Textures() Textures {
	var t Textures
	if p := n.Properties.Texturing; p != nil {
		t.fromTexturing(n.scene.file, p)
	}
	switch shader := n.Properties.Shader.(type) {
	case *block.BSLightingShaderProperty:
		assign(n.TextureSlots(), t.lightingSlots(n.scene.file.Header.Version, shader)...)
	case *block.BSShaderPPLightingProperty:
		assign(n.TextureSlots(), &t.Diffuse, &t.Normal, &t.Glow, &t.Height, &t.Environment, &t.EnvironmentMask)
	case *block.BSEffectShaderProperty:
		t.Diffuse, t.Palette, t.Normal = shader.SourceTexture, shader.GreyscaleTexture, shader.NormalTexture
		t.Environment, t.EnvironmentMask = shader.EnvironmentTexture, shader.EnvironmentMaskTexture
		t.Reflectance, t.Lighting = shader.ReflectanceTexture, shader.LightingTexture
		t.Glow = shader.EmitGradientTexture
	case *block.BSSkyShaderProperty:
		assign([]string{shader.SourceTexture}, &t.Diffuse)
	case *block.BSShaderNoLightingProperty:
		assign([]string{shader.File}, &t.Diffuse)
	case *block.SkyShaderProperty:
		assign([]string{shader.File}, &t.Diffuse)
	case *block.TileShaderProperty:
		assign([]string{shader.File}, &t.Diffuse)
	case *block.TallGrassShaderProperty:
		assign([]string{shader.File}, &t.Diffuse)
	}
	for _, path := range t.roles() {
		if blank(*path) {
			*path = ""
		}
	}
	return t
}

func blank(path string) bool { return strings.TrimSpace(path) == "" }

// assign gives each role its slot's path, unless that is blank.
func assign(slots []string, roles ...*string) {
	for i, path := range slots[:min(len(slots), len(roles))] {
		if roles[i] != nil && !blank(path) {
			*roles[i] = path
		}
	}
}

// lightingSlots returns the role of each slot of a lighting shader's texture set.
func (t *Textures) lightingSlots(v Version, shader *block.BSLightingShaderProperty) []*string {
	slots := []*string{
		&t.Diffuse, &t.Normal, &t.Glow, &t.Height, &t.Environment, &t.EnvironmentMask,
		&t.InnerLayer, &t.Specular, nil, &t.Reflectance, &t.Lighting,
	}
	face := shader.Type == block.ShaderFaceTint
	if layout(v).hasPaletteSlot() {
		slots[3] = &t.Palette
		if face || shader.Type76 == block.Shader76FaceTint {
			slots[5] = &t.Wrinkles
		}
		return slots
	}
	lit := shader.Has(v, block.FlagSoftLighting) || shader.Has(v, block.FlagRimLighting)
	glows := shader.Type == block.ShaderGlow || shader.Has(v, block.FlagGlowMap)
	if face || shader.Type == block.ShaderSkinTint || lit && !glows {
		slots[2] = &t.Subsurface
	}
	if face {
		slots[3], slots[6] = &t.Detail, &t.Tint
	}
	if shader.Has(v, block.FlagBackLighting) && !shader.Has(v, block.FlagModelSpaceNormals) {
		slots[7] = &t.BackLight
	}
	return slots[:8]
}

func (t *Textures) fromTexturing(f *File, p *block.NiTexturingProperty) {
	path := func(slot *block.TextureSlot) string {
		if slot != nil {
			if source := Get(f, slot.Source); source != nil {
				return source.File
			}
		}
		return ""
	}
	t.Diffuse, t.Dark, t.Detail = path(p.Base), path(p.Dark), path(p.Detail)
	t.Specular, t.Glow = path(p.Gloss), path(p.Glow)
	t.Bump, t.Normal, t.Height, t.Decal = path(p.Bump), path(p.Normal), path(p.Parallax), path(p.Decals[0])
}
