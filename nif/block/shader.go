package block

import "math"

func init() {
	register[BSShaderTextureSet]("BSShaderTextureSet")
	register[BSShaderProperty]("BSDistantTreeShaderProperty", "WaterShaderProperty", "DistantLODShaderProperty",
		"HairShaderProperty", "VolumetricFogShaderProperty")
	register[BSShaderPPLightingProperty]("BSShaderPPLightingProperty", "Lighting30ShaderProperty")
	register[BSShaderNoLightingProperty]("BSShaderNoLightingProperty")
	register[SkyShaderProperty]("SkyShaderProperty")
	register[TileShaderProperty]("TileShaderProperty")
	register[TallGrassShaderProperty]("TallGrassShaderProperty")
	register[BSLightingShaderProperty]("BSLightingShaderProperty")
	register[BSEffectShaderProperty]("BSEffectShaderProperty")
	register[BSSkyShaderProperty]("BSSkyShaderProperty")
	register[BSWaterShaderProperty]("BSWaterShaderProperty")
}

// BSShaderTextureSet lists a shader's textures. What each slot is for depends on the game and the shader.
type BSShaderTextureSet struct {
	Object
	Textures []string
}

func (b *BSShaderTextureSet) layout(s *stream) { s.inlineStrings(&b.Textures) }

// BSShaderProperty is the start of Bethesda's shaders. It is also the struct of BSDistantTreeShaderProperty,
// WaterShaderProperty, DistantLODShaderProperty, HairShaderProperty and VolumetricFogShaderProperty.
type BSShaderProperty struct {
	NiShadeProperty
	Fallout3Type uint32
	// Flags1 and Flags2 mean different things in each game, and hashes of names replace them from stream version 132.
	// Use Has, Set and FlagNames.
	Flags1, Flags2           uint32
	FlagHashes1, FlagHashes2 []uint32
	EnvironmentMapScale      float32
	UVOffset, UVScale        Vec2 // from Skyrim
}

func (b *BSShaderProperty) layout(s *stream) {
	b.NiShadeProperty.layout(s)
	if !s.sinceSkyrim() {
		numbers(s, &b.Fallout3Type, &b.Flags1, &b.Flags2)
		numbers(s, &b.EnvironmentMapScale)
	}
}

// flagsLayout reads or writes what every shader from Skyrim on has after its name.
func (b *BSShaderProperty) flagsLayout(s *stream) {
	if s.hasFlagWords() {
		numbers(s, &b.Flags1, &b.Flags2)
	}
	if s.hasFlagHashes() {
		first := count[uint32](s, &b.FlagHashes1)
		if s.hasSecondFlagHashes() {
			second := count[uint32](s, &b.FlagHashes2)
			array(s, &b.FlagHashes1, first)
			array(s, &b.FlagHashes2, second)
		} else {
			array(s, &b.FlagHashes1, first)
		}
	}
	numbers(s, &b.UVOffset, &b.UVScale)
}

// MaterialOnly reports whether a lighting or effect shader has no fields but its Name, which is the path of the
// material file that holds them. That is so from Fallout 76 on.
func (b *BSShaderProperty) MaterialOnly(v Version) bool {
	return v.hasMaterialOnlyForm() && b.Name != ""
}

// BSShaderLightingProperty is the start of Fallout 3's textured shaders.
type BSShaderLightingProperty struct {
	BSShaderProperty
	Clamp ClampMode
}

func (b *BSShaderLightingProperty) layout(s *stream) {
	b.BSShaderProperty.layout(s)
	if !s.sinceSkyrim() {
		numbers(s, &b.Clamp)
	}
}

// BSShaderPPLightingProperty is Fallout 3's usual shader. It is also the struct of Lighting30ShaderProperty.
type BSShaderPPLightingProperty struct {
	BSShaderLightingProperty
	TextureSet                       Ref[BSShaderTextureSet]
	RefractionStrength               float32
	RefractionFirePeriod             int32
	ParallaxMaxPasses, ParallaxScale float32
	Emissive                         Color4 // from Skyrim
}

func (b *BSShaderPPLightingProperty) layout(s *stream) {
	b.BSShaderLightingProperty.layout(s)
	ref(s, &b.TextureSet)
	if s.hasRefraction() {
		numbers(s, &b.RefractionStrength)
		numbers(s, &b.RefractionFirePeriod)
	}
	if s.hasParallax() {
		numbers(s, &b.ParallaxMaxPasses, &b.ParallaxScale)
	}
	if s.sinceSkyrim() {
		numbers(s, &b.Emissive)
	}
}

// Falloff fades a surface by the angle that it is seen at. The angles are cosines.
type Falloff struct{ StartAngle, StopAngle, StartOpacity, StopOpacity float32 }

// TileShaderProperty is an unlit shader with one texture.
type TileShaderProperty struct {
	BSShaderLightingProperty
	File string
}

func (b *TileShaderProperty) layout(s *stream) {
	b.BSShaderLightingProperty.layout(s)
	s.inlineString(&b.File)
}

// BSShaderNoLightingProperty is Fallout 3's shader for effects.
type BSShaderNoLightingProperty struct {
	BSShaderLightingProperty
	File    string
	Falloff Falloff
}

func (b *BSShaderNoLightingProperty) layout(s *stream) {
	b.BSShaderLightingProperty.layout(s)
	s.inlineString(&b.File)
	if s.hasNoLightingFalloff() {
		numbers(s, &b.Falloff)
	}
}

// SkyShaderProperty is Fallout 3's shader for the sky.
type SkyShaderProperty struct {
	BSShaderLightingProperty
	File      string
	SkyObject uint32
}

func (b *SkyShaderProperty) layout(s *stream) {
	b.BSShaderLightingProperty.layout(s)
	s.inlineString(&b.File)
	numbers(s, &b.SkyObject)
}

// TallGrassShaderProperty is Fallout 3's shader for grass.
type TallGrassShaderProperty struct {
	BSShaderProperty
	File string
}

func (b *TallGrassShaderProperty) layout(s *stream) {
	b.BSShaderProperty.layout(s)
	s.inlineString(&b.File)
}

// BSLightingShaderProperty is the usual shader from Skyrim on. From Fallout 4 on, its Name may be the path of a
// material file, which overrides it.
type BSLightingShaderProperty struct {
	BSShaderProperty
	Type               ShaderType   // Skyrim and Fallout 4
	Type76             ShaderType76 // from Fallout 76
	TextureSet         Ref[BSShaderTextureSet]
	Emissive           Color3
	EmissiveMultiple   float32
	RootMaterial       string // Fallout 4 and Fallout 76
	Clamp              ClampMode
	Alpha              float32
	RefractionStrength float32
	Glossiness         float32 // Skyrim: the specular exponent
	Smoothness         float32 // from Fallout 4: 0 to 1
	Specular           Color3
	SpecularStrength   float32
	SoftLighting       float32 // Skyrim; in Fallout 4, the subsurface rolloff
	RimLightPower      float32 // Skyrim and Fallout 4
	BackLightPower     float32 // Fallout 4, if RimLightPower is the largest float32

	// From Fallout 4.
	GreyscaleToPaletteScale float32
	FresnelPower            float32
	Wetness                 Wetness

	// From Fallout 76.
	Luminance     Luminance
	Translucency  *Translucency
	TextureArrays [][]string

	// Starfield.
	UnknownFloats [3]float32 // neither read nor written: see UnknownTail
	UnknownTail   [7]float32
	UnknownWord   uint16

	// What follows depends on the type. EnvironmentMapScale, in BSShaderProperty, is that of ShaderEnvironmentMap.
	UseSSR, WetnessUseSSR bool    // ShaderEnvironmentMap in Fallout 4
	Tint                  Color3  // skin and hair tint
	TintAlpha             float32 // skin tint, from Fallout 4
	ParallaxMaxPasses     float32 // ShaderParallaxOcclusion
	ParallaxScale         float32 // ShaderParallaxOcclusion
	InnerLayer            InnerLayer
	Sparkle               Vec4 // ShaderSparkleSnow
	Eye                   Eye
}

// Wetness says how a surface changes in the rain. Starfield has only the first three numbers and FresnelPower.
type Wetness struct {
	SpecularScale, SpecularPower, MinVariance float32
	EnvironmentMapScale                       float32 // stream version 130 only
	FresnelPower, Metalness                   float32
	Unknown1, Unknown2                        float32
}

// Luminance sets how brightly a surface glows.
type Luminance struct{ Emittance, ExposureOffset, MinExposure, MaxExposure float32 }

// Translucency sets how light passes through a surface.
type Translucency struct {
	Color                         Color3
	TransmissiveScale, Turbulence float32
	Thick, MixAlbedo              bool
}

// InnerLayer holds the fields of [ShaderMultiLayerParallax].
type InnerLayer struct {
	Thickness, RefractionScale float32
	UVScale                    Vec2
	EnvironmentMapStrength     float32
}

// Eye holds the fields of [ShaderEyeEnvironmentMap].
type Eye struct {
	CubemapScale            float32
	LeftCenter, RightCenter Vec3
}

func (b *BSLightingShaderProperty) layout(s *stream) {
	if !s.sinceFallout76() {
		numbers(s, &b.Type)
	}
	b.NiProperty.layout(s)
	if b.MaterialOnly(s.Version) {
		return
	}
	if s.sinceFallout76() {
		numbers(s, &b.Type76)
	}
	b.flagsLayout(s)
	ref(s, &b.TextureSet)
	numbers(s, &b.Emissive)
	numbers(s, &b.EmissiveMultiple)
	if s.sinceFallout4() && !s.sinceStarfield() {
		s.sharedString(&b.RootMaterial)
	}
	numbers(s, &b.Clamp)
	numbers(s, &b.Alpha, &b.RefractionStrength)
	if s.sinceFallout4() {
		numbers(s, &b.Smoothness)
	} else {
		numbers(s, &b.Glossiness)
	}
	numbers(s, &b.Specular)
	numbers(s, &b.SpecularStrength)
	if !s.sinceFallout76() {
		numbers(s, &b.SoftLighting, &b.RimLightPower)
	}
	if s.isFallout4() && b.RimLightPower == math.MaxFloat32 {
		numbers(s, &b.BackLightPower)
	}
	if s.sinceFallout4() {
		numbers(s, &b.GreyscaleToPaletteScale, &b.FresnelPower)
		b.Wetness.layout(s)
	}
	if s.sinceFallout76() {
		b.fallout76Layout(s)
	} else {
		b.byTypeLayout(s)
	}
}

func (w *Wetness) layout(s *stream) {
	numbers(s, &w.SpecularScale, &w.SpecularPower, &w.MinVariance)
	if s.sinceStarfield() {
		numbers(s, &w.FresnelPower)
		return
	}
	if s.hasWetnessEnvScale() {
		numbers(s, &w.EnvironmentMapScale, &w.FresnelPower, &w.Metalness)
	} else {
		numbers(s, &w.FresnelPower, &w.Metalness, &w.Unknown1)
	}
	if s.sinceFallout76() {
		numbers(s, &w.Unknown2)
	}
}

func (b *BSLightingShaderProperty) byTypeLayout(s *stream) {
	switch b.Type {
	case ShaderEnvironmentMap:
		numbers(s, &b.EnvironmentMapScale)
		if s.isFallout4() {
			s.bool(&b.UseSSR, &b.WetnessUseSSR)
		}
	case ShaderSkinTint:
		numbers(s, &b.Tint)
		if s.isFallout4() {
			numbers(s, &b.TintAlpha)
		}
	case ShaderHairTint:
		numbers(s, &b.Tint)
	case ShaderParallaxOcclusion:
		numbers(s, &b.ParallaxMaxPasses, &b.ParallaxScale)
	case ShaderMultiLayerParallax:
		numbers(s, &b.InnerLayer)
	case ShaderSparkleSnow:
		numbers(s, &b.Sparkle)
	case ShaderEyeEnvironmentMap:
		numbers(s, &b.Eye)
	}
}

func (b *BSLightingShaderProperty) fallout76Layout(s *stream) {
	numbers(s, &b.Luminance)
	if s.sinceStarfield() {
		numbers(s, &b.UnknownTail)
		numbers(s, &b.UnknownWord)
	} else {
		flaggedStruct(s, &b.Translucency, func(t *Translucency, s *stream) {
			numbers(s, &t.Color)
			numbers(s, &t.TransmissiveScale, &t.Turbulence)
			s.bool(&t.Thick, &t.MixAlbedo)
		})
		if presence(s, &b.TextureArrays, b.TextureArrays != nil) {
			textureArraysLayout(s, &b.TextureArrays)
		}
	}
	switch b.Type76 {
	case Shader76SkinTint:
		numbers(s, &b.Tint)
		numbers(s, &b.TintAlpha)
	case Shader76HairTint:
		numbers(s, &b.Tint)
	}
}

// BSEffectShaderProperty is the unlit shader from Skyrim on. From Fallout 4 on, its Name may be the path of a material
// file, which overrides it.
type BSEffectShaderProperty struct {
	BSShaderProperty
	SourceTexture        string
	Clamp                ClampMode
	LightingInfluence    uint8 // in 255ths
	EnvironmentMapMinLOD uint8
	Unused               uint8
	Falloff              Falloff
	RefractionPower      float32 // Fallout 76
	BaseColor            Color4
	BaseColorScale       float32
	SoftFalloffDepth     float32
	GreyscaleTexture     string

	// From Fallout 4, as is EnvironmentMapScale.
	EnvironmentTexture, NormalTexture, EnvironmentMaskTexture string

	// From Fallout 76.
	ReflectanceTexture, LightingTexture string
	Emittance                           Color3
	EmitGradientTexture                 string
	Luminance                           Luminance

	// Starfield.
	UnknownFloats [7]float32
	UnknownBytes  [7]uint8
	UnknownByte   uint8
}

func (b *BSEffectShaderProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	if b.MaterialOnly(s.Version) {
		return
	}
	b.flagsLayout(s)
	s.inlineString(&b.SourceTexture)
	if s.sinceStarfield() {
		numbers(s, &b.UnknownFloats[0])
	}
	narrow[uint8](s, &b.Clamp)
	numbers(s, &b.LightingInfluence, &b.EnvironmentMapMinLOD, &b.Unused)
	numbers(s, &b.Falloff)
	if s.isFallout76() {
		numbers(s, &b.RefractionPower)
	}
	numbers(s, &b.BaseColor)
	numbers(s, &b.BaseColorScale, &b.SoftFalloffDepth)
	s.inlineString(&b.GreyscaleTexture)
	if s.sinceFallout4() {
		s.inlineString(&b.EnvironmentTexture, &b.NormalTexture, &b.EnvironmentMaskTexture)
		numbers(s, &b.EnvironmentMapScale)
	}
	if s.sinceFallout76() {
		s.inlineString(&b.ReflectanceTexture, &b.LightingTexture)
		numbers(s, &b.Emittance)
		s.inlineString(&b.EmitGradientTexture)
		numbers(s, &b.Luminance)
	}
	if s.sinceStarfield() {
		numbers(s, &b.UnknownBytes)
		for i := range b.UnknownFloats[1:] {
			numbers(s, &b.UnknownFloats[1+i])
		}
		numbers(s, &b.UnknownByte)
	}
}

// BSSkyShaderProperty is the shader for the sky from Skyrim on.
type BSSkyShaderProperty struct {
	BSShaderProperty
	SourceTexture string
	SkyObject     uint32
}

func (b *BSSkyShaderProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	b.flagsLayout(s)
	s.inlineString(&b.SourceTexture)
	numbers(s, &b.SkyObject)
}

// BSWaterShaderProperty is the shader for water from Skyrim on.
type BSWaterShaderProperty struct {
	BSShaderProperty
	WaterFlags uint32
}

func (b *BSWaterShaderProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	b.flagsLayout(s)
	numbers(s, &b.WaterFlags)
}
