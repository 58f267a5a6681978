package check

import (
	"strings"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// assetNames is what the shapes of a mesh name, as it spells it.
type assetNames struct{ textures, materials, geometries []string }

// namedByMesh returns the names in a mesh's shapes. A material file replaces its shader's own textures.
// A nil mesh names nothing.
func namedByMesh(mesh *nif.File) *assetNames {
	names := &assetNames{}
	if mesh == nil {
		return names
	}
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
		case *block.BSGeometry:
			names.addGeometries(b)
		default:
			names.addTextures(onlyTexture(b))
		}
	}
	return names
}

func isMaterial(name string) bool {
	kind := format.ByName(strings.TrimSpace(name))
	return kind == format.Material || kind == format.StarfieldMaterial
}

// addMaterial keeps a copy, so that the name does not hold on to the rest of its mesh. So does addTextures.
func (n *assetNames) addMaterial(name string) { n.materials = append(n.materials, strings.Clone(name)) }

func (n *assetNames) addTextures(names ...string) {
	for _, name := range names {
		if name != "" {
			n.textures = append(n.textures, strings.Clone(name))
		}
	}
}

func (n *assetNames) addGeometries(shape *block.BSGeometry) {
	for _, lod := range shape.LODs {
		if lod != nil && lod.Mesh == nil && strings.TrimSpace(lod.Path) != "" {
			n.geometries = append(n.geometries, strings.Clone(lod.Path))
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
