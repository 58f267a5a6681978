// Package bgsm reads the material files of Fallout 4 and Fallout 76: BGSM for lit surfaces and BGEM for effects, in
// binary versions up to 22 and in the JSON form that editors save. It writes nothing but changed paths, and it
// does not follow a material's [Lighting.RootMaterial].
//
//   - Read a file: [Parse], [ReadFile].
//   - Use it: [Material], with either [Material.Lighting] or [Material.Effect].
//   - List what the file holds, with offsets: [Tree], or [Fields] for the decoded values alone.
//   - Point a material at other files: [ReplacePaths].
package bgsm

import "github.com/byrokit/byrokit/diag"

// Material is a BGSM or BGEM file. A field that the file or its version lacks has the editors' default.
type Material struct {
	Version uint32 // 1 or 2 in Fallout 4, 20 to 22 in Fallout 76; 0 for JSON, which states none
	JSON    bool   // the file is text

	Lighting *Lighting // set for a BGSM
	Effect   *Effect   // set for a BGEM
	Textures Textures

	TileU, TileV      bool
	UVOffset, UVScale [2]float32

	Alpha        float32
	Blend        Blend
	AlphaTest    bool
	AlphaTestRef uint8

	ZBufferWrite, ZBufferTest, DepthBias bool
	WriteMask                            uint8 // from bit 0: albedo, normal, specular, occlusion, emission, gloss

	ScreenSpaceReflections, WetnessScreenSpaceReflections bool
	Decal, DecalNoFade, TwoSided, NonOccluder             bool

	Refraction, RefractionFalloff bool
	RefractionPower               float32

	EnvironmentMapping   bool
	EnvironmentMaskScale float32

	GrayscaleToPaletteColor bool

	Glowmap        bool
	EmittanceColor Color
	Exposure       Exposure

	Warnings []diag.Warning
}

// Color is red, green and blue from 0 to 1.
type Color [3]float32

// Blend is how a surface mixes with what lies behind it. The factors are numbered as in a NIF's alpha property:
// 0 one, 1 zero, 4 destination colour, 6 source alpha, 7 one minus source alpha.
type Blend struct {
	Enabled     bool   `json:"enabled"`
	Source      uint32 `json:"source"`
	Destination uint32 `json:"destination"`
}

// Exposure adapts emitted light to the camera, in Fallout 76.
type Exposure struct{ Offset, Min, Max float32 }

// Textures holds paths as the file has them, usually relative to the textures folder and with forward slashes.
// An unused one is empty.
type Textures struct {
	Diffuse            string // a BGEM's base texture
	Normal             string
	SmoothSpec         string
	Grayscale          string // the palette
	Environment        string
	EnvironmentMask    string
	Glow               string
	InnerLayer         string
	Wrinkles           string
	Displacement       string
	Specular           string
	Lighting           string
	Flow               string
	DistanceFieldAlpha string
	GlassScratch       string
	GlassDirt          string
}

// Lighting holds what only a BGSM has.
type Lighting struct {
	RootMaterial string // a template, relative to the materials folder

	SpecularEnabled                        bool
	SpecularColor                          Color
	SpecularMult, Smoothness, FresnelPower float32

	PBR, CustomPorosity bool
	Porosity            float32
	Wetness             Wetness

	EmitEnabled, ExternalEmittance, AdaptiveEmissive bool
	EmittanceMult, LumEmittance                      float32

	RimLighting, BackLighting, SubsurfaceLighting, AnisoLighting bool
	RimPower, BackLightPower, SubsurfaceRolloff                  float32
	Translucency                                                 Translucency

	ReceiveShadows, CastShadows, AssumeShadowmask               bool
	EditorAlphaRef, ModelSpaceNormals, HideSecret, DissolveFade bool
	EnvironmentWindow, EnvironmentEye, SkewSpecularAlpha        bool

	Hair, Tree, FaceGen, SkinTint bool
	HairTint                      Color
	GrayscaleToPaletteScale       float32

	Tessellation Tessellation
	Terrain      Terrain
}

// Wetness changes a surface in the rain. A value of -1 is not set.
type Wetness struct {
	SpecScale, SpecPowerScale, SpecMinVariance, EnvironmentScale, FresnelPower, Metalness float32
}

// Translucency passes light through a surface, from version 8.
type Translucency struct {
	Enabled, Thick, MixAlbedo     bool
	Color                         Color
	TransmissiveScale, Turbulence float32
}

// Tessellation subdivides a surface. Its numbers are stored up to version 2.
type Tessellation struct {
	Enabled                                                                bool
	DisplacementBias, DisplacementScale, PNScale, BaseFactor, FadeDistance float32
}

// Terrain blends a surface into the ground, from version 3.
type Terrain struct {
	Enabled                                         bool
	ThresholdFalloff, TilingDistance, RotationAngle float32
}

// Effect holds what only a BGEM has.
type Effect struct {
	BaseColor      Color
	BaseColorScale float32

	Blood, Lit, Soft, GrayscaleToPaletteAlpha, PBRSpecular bool
	LightingInfluence, SoftDepth                           float32
	EnvironmentMinLOD                                      uint8

	Falloff Falloff
	Glass   Glass
}

// Falloff fades an effect by the angle from which it is seen.
type Falloff struct {
	Enabled, AffectsColor                            bool
	StartAngle, StopAngle, StartOpacity, StopOpacity float32
}

// Glass is stored from version 21. The order of its blur and refraction scales in the file is not certain.
type Glass struct {
	Enabled                                bool
	FresnelColor                           Color
	BlurScale, BlurFactor, RefractionScale float32
}

func defaultMaterial(effect bool) *Material {
	white, grey := Color{1, 1, 1}, float32(128)/255
	m := &Material{
		TileU: true, TileV: true, UVScale: [2]float32{1, 1}, Alpha: 1, AlphaTestRef: 128,
		ZBufferWrite: true, ZBufferTest: true, WriteMask: 0x3F, EnvironmentMaskScale: 1, EmittanceColor: white,
	}
	if effect {
		m.Effect = &Effect{
			BaseColor: white, BaseColorScale: 1, LightingInfluence: 1, SoftDepth: 100,
			Falloff: Falloff{StartAngle: 1, StopAngle: 1},
			Glass:   Glass{FresnelColor: white, BlurScale: 0.4, BlurFactor: 1, RefractionScale: 0.05},
		}
		return m
	}
	m.Lighting = &Lighting{
		SpecularColor: white, SpecularMult: 1, Smoothness: 1, FresnelPower: 5,
		Wetness:       Wetness{-1, -1, -1, -1, -1, -1},
		EmittanceMult: 1, RimPower: 2, SubsurfaceRolloff: 0.3,
		HairTint: Color{grey, grey, grey}, GrayscaleToPaletteScale: 1,
		Tessellation: Tessellation{DisplacementBias: -0.5, DisplacementScale: 10, PNScale: 1, BaseFactor: 1},
	}
	return m
}
