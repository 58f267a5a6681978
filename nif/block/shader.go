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

func (b *BSShaderTextureSet) code(s *stream) { s.texts(&b.Textures) }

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

func (b *BSShaderProperty) code(s *stream) {
	b.NiShadeProperty.code(s)
	if !s.sinceSkyrim() {
		val(s, &b.Fallout3Type, &b.Flags1, &b.Flags2)
		val(s, &b.EnvironmentMapScale)
	}
}

// codeFlags codes what every shader from Skyrim on has after its name.
func (b *BSShaderProperty) codeFlags(s *stream) {
	if s.hasFlagWords() {
		val(s, &b.Flags1, &b.Flags2)
	}
	if s.hasFlagHashes() {
		first := count[uint32](s, len(b.FlagHashes1))
		if s.hasSecondFlagHashes() {
			second := count[uint32](s, len(b.FlagHashes2))
			array(s, &b.FlagHashes1, first)
			array(s, &b.FlagHashes2, second)
		} else {
			array(s, &b.FlagHashes1, first)
		}
	}
	val(s, &b.UVOffset, &b.UVScale)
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

func (b *BSShaderLightingProperty) code(s *stream) {
	b.BSShaderProperty.code(s)
	if !s.sinceSkyrim() {
		val(s, &b.Clamp)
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

func (b *BSShaderPPLightingProperty) code(s *stream) {
	b.BSShaderLightingProperty.code(s)
	ref(s, &b.TextureSet)
	if s.hasRefraction() {
		val(s, &b.RefractionStrength)
		val(s, &b.RefractionFirePeriod)
	}
	if s.hasParallax() {
		val(s, &b.ParallaxMaxPasses, &b.ParallaxScale)
	}
	if s.sinceSkyrim() {
		val(s, &b.Emissive)
	}
}

// Falloff fades a surface by the angle that it is seen at. The angles are cosines.
type Falloff struct{ StartAngle, StopAngle, StartOpacity, StopOpacity float32 }

// TileShaderProperty is an unlit shader with one texture.
type TileShaderProperty struct {
	BSShaderLightingProperty
	File string
}

func (b *TileShaderProperty) code(s *stream) {
	b.BSShaderLightingProperty.code(s)
	s.text(&b.File)
}

// BSShaderNoLightingProperty is Fallout 3's shader for effects.
type BSShaderNoLightingProperty struct {
	BSShaderLightingProperty
	File    string
	Falloff Falloff
}

func (b *BSShaderNoLightingProperty) code(s *stream) {
	b.BSShaderLightingProperty.code(s)
	s.text(&b.File)
	if s.hasNoLightingFalloff() {
		val(s, &b.Falloff)
	}
}

// SkyShaderProperty is Fallout 3's shader for the sky.
type SkyShaderProperty struct {
	BSShaderLightingProperty
	File      string
	SkyObject uint32
}

func (b *SkyShaderProperty) code(s *stream) {
	b.BSShaderLightingProperty.code(s)
	s.text(&b.File)
	val(s, &b.SkyObject)
}

// TallGrassShaderProperty is Fallout 3's shader for grass.
type TallGrassShaderProperty struct {
	BSShaderProperty
	File string
}

func (b *TallGrassShaderProperty) code(s *stream) {
	b.BSShaderProperty.code(s)
	s.text(&b.File)
}

// BSLightingShaderProperty is the usual shader from Skyrim on. From Fallout 4 on, its Name may be the path of a material
// file, which overrides it.
type BSLightingShaderProperty struct {
	BSShaderProperty
	Type               ShaderType   // Skyrim and Fallout 4
	Type76             ShaderType76 // from Fallout 76
	TextureSet         Ref[BSShaderTextureSet]
	Emissive           Color3
	EmissiveMultiple   float32
	RootMaterial       string // from Fallout 4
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
	UnknownFloats [3]float32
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

// Wetness says how a surface changes in the rain.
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

func (b *BSLightingShaderProperty) code(s *stream) {
	if !s.sinceFallout76() {
		val(s, &b.Type)
	}
	if b.NiProperty.code(s); b.MaterialOnly(s.Version) {
		return
	}
	if s.sinceFallout76() {
		val(s, &b.Type76)
	}
	b.codeFlags(s)
	ref(s, &b.TextureSet)
	val(s, &b.Emissive)
	val(s, &b.EmissiveMultiple)
	if s.sinceFallout4() {
		s.str(&b.RootMaterial)
	}
	if s.sinceStarfield() {
		val(s, &b.UnknownFloats[0])
	}
	val(s, &b.Clamp)
	val(s, &b.Alpha, &b.RefractionStrength)
	if s.sinceFallout4() {
		val(s, &b.Smoothness)
	} else {
		val(s, &b.Glossiness)
	}
	val(s, &b.Specular)
	val(s, &b.SpecularStrength)
	if !s.sinceFallout76() {
		val(s, &b.SoftLighting, &b.RimLightPower)
	}
	if s.isFallout4() && b.RimLightPower == math.MaxFloat32 {
		val(s, &b.BackLightPower)
	}
	if s.sinceFallout4() {
		val(s, &b.GreyscaleToPaletteScale, &b.FresnelPower)
		b.Wetness.code(s)
	}
	if s.sinceFallout76() {
		b.codeFallout76(s)
	} else {
		b.codeByType(s)
	}
}

func (w *Wetness) code(s *stream) {
	val(s, &w.SpecularScale, &w.SpecularPower, &w.MinVariance)
	if s.hasWetnessEnvScale() {
		val(s, &w.EnvironmentMapScale, &w.FresnelPower, &w.Metalness)
	} else {
		val(s, &w.FresnelPower, &w.Metalness, &w.Unknown1)
	}
	if s.sinceFallout76() {
		val(s, &w.Unknown2)
	}
}

func (b *BSLightingShaderProperty) codeByType(s *stream) {
	switch b.Type {
	case ShaderEnvironmentMap:
		if val(s, &b.EnvironmentMapScale); s.isFallout4() {
			s.bool(&b.UseSSR, &b.WetnessUseSSR)
		}
	case ShaderSkinTint:
		if val(s, &b.Tint); s.isFallout4() {
			val(s, &b.TintAlpha)
		}
	case ShaderHairTint:
		val(s, &b.Tint)
	case ShaderParallaxOcclusion:
		val(s, &b.ParallaxMaxPasses, &b.ParallaxScale)
	case ShaderMultiLayerParallax:
		val(s, &b.InnerLayer)
	case ShaderSparkleSnow:
		val(s, &b.Sparkle)
	case ShaderEyeEnvironmentMap:
		val(s, &b.Eye)
	}
}

func (b *BSLightingShaderProperty) codeFallout76(s *stream) {
	if val(s, &b.Luminance); s.sinceStarfield() {
		val(s, &b.UnknownFloats[1], &b.UnknownFloats[2])
		val(s, &b.UnknownWord)
	} else {
		maybe(s, &b.Translucency, s.flag(b.Translucency != nil), func(t *Translucency, s *stream) {
			val(s, &t.Color)
			val(s, &t.TransmissiveScale, &t.Turbulence)
			s.bool(&t.Thick, &t.MixAlbedo)
		})
		if s.flag(b.TextureArrays != nil) {
			codeTextureArrays(s, &b.TextureArrays)
		}
	}
	switch b.Type76 {
	case Shader76SkinTint:
		val(s, &b.Tint)
		val(s, &b.TintAlpha)
	case Shader76HairTint:
		val(s, &b.Tint)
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

func (b *BSEffectShaderProperty) code(s *stream) {
	if b.NiProperty.code(s); b.MaterialOnly(s.Version) {
		return
	}
	b.codeFlags(s)
	s.text(&b.SourceTexture)
	if s.sinceStarfield() {
		val(s, &b.UnknownFloats[0])
	}
	narrow[uint8](s, &b.Clamp)
	val(s, &b.LightingInfluence, &b.EnvironmentMapMinLOD, &b.Unused)
	val(s, &b.Falloff)
	if s.isFallout76() {
		val(s, &b.RefractionPower)
	}
	val(s, &b.BaseColor)
	val(s, &b.BaseColorScale, &b.SoftFalloffDepth)
	s.text(&b.GreyscaleTexture)
	if s.sinceFallout4() {
		s.text(&b.EnvironmentTexture, &b.NormalTexture, &b.EnvironmentMaskTexture)
		val(s, &b.EnvironmentMapScale)
	}
	if s.sinceFallout76() {
		s.text(&b.ReflectanceTexture, &b.LightingTexture)
		val(s, &b.Emittance)
		s.text(&b.EmitGradientTexture)
		val(s, &b.Luminance)
	}
	if s.sinceStarfield() {
		val(s, &b.UnknownBytes)
		for i := range b.UnknownFloats[1:] {
			val(s, &b.UnknownFloats[1+i])
		}
		val(s, &b.UnknownByte)
	}
}

// BSSkyShaderProperty is the shader for the sky from Skyrim on.
type BSSkyShaderProperty struct {
	BSShaderProperty
	SourceTexture string
	SkyObject     uint32
}

func (b *BSSkyShaderProperty) code(s *stream) {
	b.NiProperty.code(s)
	b.codeFlags(s)
	s.text(&b.SourceTexture)
	val(s, &b.SkyObject)
}

// BSWaterShaderProperty is the shader for water from Skyrim on.
type BSWaterShaderProperty struct {
	BSShaderProperty
	WaterFlags uint32
}

func (b *BSWaterShaderProperty) code(s *stream) {
	b.NiProperty.code(s)
	b.codeFlags(s)
	val(s, &b.WaterFlags)
}
