package scene

import (
	"iter"

	"github.com/go-gl/mathgl/mgl32"
)

// Material is how a surface looks, in the same terms for every game. Colours are sRGB, and every number is finite.
type Material struct {
	Name     string
	File     string // the material file that the shape names, if any
	Textures Textures
	Terrain  *Terrain // takes the place of the base colour texture

	Color        mgl32.Vec3 // multiplies the base colour texture
	Alpha        float32
	PaletteRow   float32 // which row of the palette texture gives the colours, 0 to 1
	VertexColors bool    // whether the mesh's colours multiply Color
	VertexAlpha  bool    // whether their alpha multiplies Alpha

	UVScale, UVOffset mgl32.Vec2 // textures are read at uv × UVScale + UVOffset
	ClampU, ClampV    bool

	Metalness        float32 // 0 to 1
	Roughness        float32 // 0.04 to 1
	Smoothness       float32 // the authored gloss, 0 to 1
	IOR              float32
	SpecularStrength float32
	SpecularColor    mgl32.Vec3

	Emissive         mgl32.Vec3
	EmissiveStrength float32
	EmissiveSource   EmissiveSource

	AlphaTest      bool
	AlphaFunc      AlphaFunc // a pixel is kept if its alpha compares so with AlphaThreshold
	AlphaThreshold float32   // 0 to 1
	Blend          BlendMode

	TwoSided          bool
	Unlit             bool // lights do not change it
	Decal             bool // it lies on another surface, and wins against it
	Glass             bool
	ModelSpaceNormals bool // the normal map is in the model's space and not the tangents'
	PBR               bool // a material file asks for physically based shading; Skyrim's own materials never do
}

// Textures holds a material's texture paths by role, as the file spells them. An unused role is empty.
type Textures struct {
	BaseColor       string
	Normal          string
	Glow            string
	Specular        string // specular, gloss or smoothness
	Height          string
	Environment     string
	EnvironmentMask string
	Palette         string // turns grey levels of BaseColor into colours
	Subsurface      string // skin tint, soft light or back light
	Detail          string
	Tint            string
	InnerLayer      string

	// Starfield keeps each of these in the red of a texture of its own.
	Opacity, Roughness, Metalness, Occlusion string
}

// All yields the role, such as "base_color", and the path of each texture that is set.
func (t *Textures) All() iter.Seq2[string, string] {
	return func(yield func(role, path string) bool) {
		for i, path := range t.slots() {
			if *path != "" && !yield(textureRoles[i], *path) {
				return
			}
		}
	}
}

var textureRoles = [...]string{
	"base_color", "normal", "glow", "specular", "height", "environment",
	"environment_mask", "palette", "subsurface", "detail", "tint", "inner_layer",
	"opacity", "roughness", "metalness", "occlusion",
}

func (t *Textures) slots() [len(textureRoles)]*string {
	return [...]*string{
		&t.BaseColor, &t.Normal, &t.Glow, &t.Specular, &t.Height, &t.Environment,
		&t.EnvironmentMask, &t.Palette, &t.Subsurface, &t.Detail, &t.Tint, &t.InnerLayer,
		&t.Opacity, &t.Roughness, &t.Metalness, &t.Occlusion,
	}
}

// Terrain is a blend of repeating textures over a patch of land, whose mesh has UVs from 0 to 1 across the patch.
// The first layer takes whatever weight the others leave.
type Terrain struct {
	Repeat float32 // how often each texture repeats across the patch
	Side   int     // weights lie on a grid of Side × Side points that includes the edges
	Layers []TerrainLayer
}

// TerrainLayer is one texture of a [Terrain].
type TerrainLayer struct {
	Texture string    // empty if unknown
	Weights []float32 // 0 to 1, in rows of growing u, from v = 0; nil for the first layer
}

// EmissiveSource says where a material's emission was authored, since the games mean different things by it.
type EmissiveSource uint8

// The sources of emission.
const (
	EmissiveNone     EmissiveSource = iota
	EmissiveMaterial                // an NiMaterialProperty
	EmissiveLighting                // a lighting shader or a BGSM file
	EmissiveEffect                  // the base colour of an effect shader or a BGEM file, which tints the texture
)

// String returns "none", "material", "lighting" or "effect".
func (s EmissiveSource) String() string {
	return [...]string{"none", "material", "lighting", "effect"}[s&3]
}

// AlphaFunc is the comparison of an alpha test, numbered as in an NiAlphaProperty.
type AlphaFunc uint8

// The comparisons.
const (
	AlphaAlways AlphaFunc = iota
	AlphaLess
	AlphaEqual
	AlphaLessEqual
	AlphaGreater
	AlphaNotEqual
	AlphaGreaterEqual
	AlphaNever
)

// BlendMode says how a surface combines with what lies behind it.
type BlendMode uint8

// The blend modes.
const (
	BlendNone     BlendMode = iota
	BlendAlpha              // it covers by its alpha
	BlendAdd                // it adds its colour, times its alpha
	BlendMultiply           // it darkens by its colour
)

// DefaultMaterial returns an opaque, matt, white material with no textures.
func DefaultMaterial() Material {
	return Material{
		Color: mgl32.Vec3{1, 1, 1}, Alpha: 1, UVScale: mgl32.Vec2{1, 1},
		Roughness: 0.85, IOR: 1.5, SpecularStrength: 1, SpecularColor: mgl32.Vec3{1, 1, 1},
		AlphaFunc: AlphaGreaterEqual, AlphaThreshold: 0.5,
	}
}
