package check

import (
	"strings"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// assetNames is what a mesh names, as it spells it. The tree of fields has the same names, but takes a hundred times
// as long to build.
type assetNames struct {
	textures, materials, geometries []string
	graphs                          []string // of behaviour
	optional                        []string // files that the game can do without
}

// namedByMesh returns the names in a mesh. A material file replaces its shader's own textures.
// A nil mesh names nothing.
func namedByMesh(mesh *nif.File) *assetNames {
	names := &assetNames{}
	if mesh == nil {
		return names
	}
	drawn := map[*block.BSShaderTextureSet]bool{}
	for _, b := range mesh.Blocks {
		switch b := b.(type) {
		case *block.BSLightingShaderProperty:
			if isMaterial(b.Name) {
				addNames(&names.materials, b.Name)
			} else {
				drawn[nif.Get(mesh, b.TextureSet)] = true
			}
			addNames(&names.optional, b.RootMaterial)
		case *block.BSShaderPPLightingProperty:
			drawn[nif.Get(mesh, b.TextureSet)] = true
		case *block.BSEffectShaderProperty:
			if isMaterial(b.Name) {
				addNames(&names.materials, b.Name)
			} else {
				addNames(&names.textures, b.SourceTexture, b.GreyscaleTexture, b.EnvironmentTexture, b.NormalTexture,
					b.EnvironmentMaskTexture, b.ReflectanceTexture, b.LightingTexture, b.EmitGradientTexture)
			}
		case *block.BSGeometry:
			names.addGeometries(b)
		case *block.BSBehaviorGraphExtraData:
			addNames(&names.graphs, b.File)
		case *block.BSSubIndexTriShape:
			if b.Shared != nil {
				addNames(&names.optional, b.Shared.SSFFile)
			}
		default:
			addNames(&names.textures, onlyTexture(b))
		}
	}
	for _, b := range mesh.Blocks {
		set, isSet := b.(*block.BSShaderTextureSet)
		if isSet && drawn[set] {
			addNames(&names.textures, set.Textures...)
		} else if isSet {
			addNames(&names.optional, set.Textures...)
		}
	}
	return names
}

func isMaterial(name string) bool {
	kind := format.ByName(strings.TrimSpace(name))
	return kind == format.Material || kind == format.StarfieldMaterial
}

// addNames keeps copies, so that no name holds on to the rest of its mesh.
func addNames(list *[]string, names ...string) {
	for _, name := range names {
		if strings.TrimSpace(name) != "" {
			*list = append(*list, strings.Clone(name))
		}
	}
}

func (n *assetNames) addGeometries(shape *block.BSGeometry) {
	for _, lod := range shape.LODs {
		if lod != nil && lod.Mesh == nil {
			addNames(&n.geometries, lod.Path)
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
