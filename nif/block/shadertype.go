package block

import "strconv"

// ShaderType is the type of a [BSLightingShaderProperty] in Skyrim and Fallout 4.
type ShaderType uint32

// The shader types of Skyrim and Fallout 4.
const (
	ShaderDefault ShaderType = iota
	ShaderEnvironmentMap
	ShaderGlow
	ShaderParallax
	ShaderFaceTint
	ShaderSkinTint
	ShaderHairTint
	ShaderParallaxOcclusion
	ShaderLandscape
	ShaderLODLandscape
	ShaderSnow
	ShaderMultiLayerParallax
	ShaderTreeAnimation
	ShaderLODObjects
	ShaderSparkleSnow
	ShaderLODObjectsHD
	ShaderEyeEnvironmentMap
	ShaderCloud
	ShaderLODLandscapeNoise
	ShaderLandscapeLODBlend
	ShaderDismemberment
)

var shaderTypeNames = [...]string{
	"default", "environment map", "glow", "parallax", "face tint", "skin tint", "hair tint", "parallax occlusion",
	"landscape", "LOD landscape", "snow", "multi-layer parallax", "tree animation", "LOD objects", "sparkle snow",
	"LOD objects HD", "eye environment map", "cloud", "LOD landscape noise", "landscape LOD blend", "dismemberment",
}

// String returns the type's name, such as "skin tint".
func (t ShaderType) String() string {
	if t > ShaderDismemberment {
		return "type " + strconv.FormatUint(uint64(t), 10)
	}
	return shaderTypeNames[t]
}

// ShaderType76 is the type of a [BSLightingShaderProperty] from Fallout 76 on, whose numbers differ from
// [ShaderType]'s.
type ShaderType76 uint32

// The shader types of Fallout 76.
const (
	Shader76Default           ShaderType76 = 0
	Shader76Glow              ShaderType76 = 2
	Shader76FaceTint          ShaderType76 = 3
	Shader76SkinTint          ShaderType76 = 4
	Shader76HairTint          ShaderType76 = 5
	Shader76EyeEnvironmentMap ShaderType76 = 12
	Shader76Terrain           ShaderType76 = 17
)

var olderShaderTypes = map[ShaderType76]ShaderType{
	Shader76Default:           ShaderDefault,
	Shader76Glow:              ShaderGlow,
	Shader76FaceTint:          ShaderFaceTint,
	Shader76SkinTint:          ShaderSkinTint,
	Shader76HairTint:          ShaderHairTint,
	Shader76EyeEnvironmentMap: ShaderEyeEnvironmentMap,
	Shader76Terrain:           ShaderLandscape,
}

// Older returns the [ShaderType] of the same meaning, if there is one.
func (t ShaderType76) Older() (ShaderType, bool) {
	older, ok := olderShaderTypes[t]
	return older, ok
}

// String returns the type's name, such as "skin tint".
func (t ShaderType76) String() string {
	if older, ok := t.Older(); ok {
		return older.String()
	}
	return "type " + strconv.FormatUint(uint64(t), 10)
}
