package check

import (
	"strings"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// assetNames is what a mesh or a material names, as it spells it.
type assetNames struct{ textures, materials []string }

func namedByMaterial(material *bgsm.Material) *assetNames {
	t := material.Textures
	names := &assetNames{textures: []string{
		t.Diffuse, t.Normal, t.SmoothSpec, t.Grayscale, t.Environment, t.EnvironmentMask, t.Glow, t.InnerLayer,
		t.Wrinkles, t.Displacement, t.Specular, t.Lighting, t.Flow, t.DistanceFieldAlpha, t.GlassScratch, t.GlassDirt,
	}}
	if material.Lighting != nil {
		names.materials = []string{material.Lighting.RootMaterial}
	}
	return names
}

// namedByMesh returns the names in a mesh's shaders. A material file replaces its shader's own textures.
func namedByMesh(mesh *nif.File) *assetNames {
	names := &assetNames{}
	sets := map[block.Ref[block.BSShaderTextureSet]]bool{}
	addSet := func(ref block.Ref[block.BSShaderTextureSet]) {
		if set := nif.Get(mesh, ref); set != nil && !sets[ref] {
			sets[ref] = true
			names.addTextures(set.Textures...)
		}
	}
	for _, b := range mesh.Blocks {
		switch b := b.(type) {
		case *block.BSLightingShaderProperty:
			if isMaterial(b.Name) {
				names.addMaterial(b.Name)
			} else {
				addSet(b.TextureSet)
			}
		case *block.BSShaderPPLightingProperty:
			addSet(b.TextureSet)
		case *block.BSEffectShaderProperty:
			if isMaterial(b.Name) {
				names.addMaterial(b.Name)
			} else {
				names.addTextures(b.SourceTexture, b.GreyscaleTexture, b.EnvironmentTexture, b.NormalTexture,
					b.EnvironmentMaskTexture, b.ReflectanceTexture, b.LightingTexture, b.EmitGradientTexture)
			}
		default:
			names.addTextures(onlyTexture(b))
		}
	}
	return names
}

func isMaterial(name string) bool { return format.ByName(strings.TrimSpace(name)) == format.Material }

// addMaterial keeps a copy, since the parser of meshes uses its memory again. So does addTextures.
func (n *assetNames) addMaterial(name string) { n.materials = append(n.materials, strings.Clone(name)) }

func (n *assetNames) addTextures(names ...string) {
	for _, name := range names {
		if name != "" {
			n.textures = append(n.textures, strings.Clone(name))
		}
	}
}

// onlyTexture returns the texture of a block that has one at most.
func onlyTexture(b block.Block) string {
	switch b := b.(type) {
	case *block.NiSourceTexture:
		if b.External {
			return b.File
		}
	case *block.BSShaderNoLightingProperty:
		return b.File
	case *block.SkyShaderProperty:
		return b.File
	case *block.TallGrassShaderProperty:
		return b.File
	case *block.TileShaderProperty:
		return b.File
	case *block.BSSkyShaderProperty:
		return b.SourceTexture
	}
	return ""
}
