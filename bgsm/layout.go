package bgsm

// source fills the fields that a layout names. The binary form takes them in order, and the JSON form by name.
type source interface {
	// stores reports whether to read fields that the binary form holds only when condition is true.
	stores(condition bool) bool
	flag(name string, v *bool)
	byte(name string, v *uint8)
	float(name string, v *float32)
	text(name string, v *string)
	color(name string, v *Color)
	// bits reads flags that the binary form packs into one field of 1 or 4 bytes, from bit 0.
	bits(name string, size int, v *uint8, keys ...string)
	blend(name string, v *Blend)
}

func (m *Material) read(s source) {
	m.readCommon(s)
	if m.Effect != nil {
		m.readEffectTextures(s)
		m.readEffect(s)
		return
	}
	m.readLightingTextures(s)
	m.readSurface(s)
	m.readEmission(s)
	m.readUses(s)
}

func (m *Material) readCommon(s source) {
	tile := uint8(3)
	s.bits("tiling", 4, &tile, "bTileV", "bTileU")
	m.TileV, m.TileU = tile&1 != 0, tile&2 != 0
	s.float("fUOffset", &m.UVOffset[0])
	s.float("fVOffset", &m.UVOffset[1])
	s.float("fUScale", &m.UVScale[0])
	s.float("fVScale", &m.UVScale[1])
	s.float("fAlpha", &m.Alpha)
	s.blend("eAlphaBlendMode", &m.Blend)
	s.byte(alphaTestRef, &m.AlphaTestRef)
	s.flag("bAlphaTest", &m.AlphaTest)
	s.flag("bZBufferWrite", &m.ZBufferWrite)
	s.flag("bZBufferTest", &m.ZBufferTest)
	s.flag("bScreenSpaceReflections", &m.ScreenSpaceReflections)
	s.flag("bWetnessControl_ScreenSpaceReflections", &m.WetnessScreenSpaceReflections)
	s.flag("bDecal", &m.Decal)
	s.flag("bTwoSided", &m.TwoSided)
	s.flag("bDecalNoFade", &m.DecalNoFade)
	s.flag("bNonOccluder", &m.NonOccluder)
	s.flag("bRefraction", &m.Refraction)
	s.flag("bRefractionFalloff", &m.RefractionFalloff)
	s.float("fRefractionPower", &m.RefractionPower)
	if s.stores(m.Version < 10) {
		m.readEnvironment(s)
	}
	if s.stores(m.Version >= 10) {
		s.flag("bDepthBias", &m.DepthBias)
	}
	s.flag("bGrayscaleToPaletteColor", &m.GrayscaleToPaletteColor)
	if s.stores(m.Version >= 6) {
		s.bits("write_mask", 1, &m.WriteMask, "bWriteMaskAlbedo", "bWriteMaskNormal", "bWriteMaskSpecular",
			"bWriteMaskAmbientOcclusion", "bWriteMaskEmissive", "bWriteMaskGloss")
	}
}

func (m *Material) readEnvironment(s source) {
	s.flag("bEnvironmentMapping", &m.EnvironmentMapping)
	s.float("fEnvironmentMappingMaskScale", &m.EnvironmentMaskScale)
}

func (e *Exposure) read(s source) {
	s.float("fAdaptativeEmissive_ExposureOffset", &e.Offset)
	s.float("fAdaptativeEmissive_FinalExposureMin", &e.Min)
	s.float("fAdaptativeEmissive_FinalExposureMax", &e.Max)
}

func (m *Material) readLightingTextures(s source) {
	t, old := &m.Textures, m.Version <= 2
	s.text("sDiffuseTexture", &t.Diffuse)
	s.text("sNormalTexture", &t.Normal)
	s.text("sSmoothSpecTexture", &t.SmoothSpec)
	s.text("sGreyscaleTexture", &t.Grayscale)
	if s.stores(old) {
		s.text("sEnvmapTexture", &t.Environment)
	}
	s.text("sGlowTexture", &t.Glow)
	if s.stores(old) {
		s.text("sInnerLayerTexture", &t.InnerLayer)
	}
	s.text("sWrinklesTexture", &t.Wrinkles)
	if s.stores(old) {
		s.text("sDisplacementTexture", &t.Displacement)
	}
	if s.stores(!old) {
		s.text("sSpecularTexture", &t.Specular)
		s.text("sLightingTexture", &t.Lighting)
		s.text("sFlowTexture", &t.Flow)
	}
	if s.stores(m.Version >= 17) {
		s.text("sDistanceFieldAlphaTexture", &t.DistanceFieldAlpha)
	}
}

func (m *Material) readSurface(s source) {
	l := m.Lighting
	s.flag("bEnableEditorAlphaRef", &l.EditorAlphaRef)
	if s.stores(m.Version >= 8) {
		t := &l.Translucency
		s.flag("bTranslucency", &t.Enabled)
		s.flag("bTranslucencyThickObject", &t.Thick)
		s.flag("bTranslucencyMixAlbedoWithSubsurfaceColor", &t.MixAlbedo)
		s.color("cTranslucencySubsurfaceColor", &t.Color)
		s.float("fTranslucencyTransmissiveScale", &t.TransmissiveScale)
		s.float("fTranslucencyTurbulence", &t.Turbulence)
	}
	if s.stores(m.Version < 8) {
		s.flag("bRimLighting", &l.RimLighting)
		s.float("fRimPower", &l.RimPower)
		s.float("fBackLightPower", &l.BackLightPower)
		s.flag("bSubsurfaceLighting", &l.SubsurfaceLighting)
		s.float("fSubsurfaceLightingRolloff", &l.SubsurfaceRolloff)
	}
	s.flag("bSpecularEnabled", &l.SpecularEnabled)
	s.color("cSpecularColor", &l.SpecularColor)
	s.float("fSpecularMult", &l.SpecularMult)
	s.float("fSmoothness", &l.Smoothness)
	s.float("fFresnelPower", &l.FresnelPower)
	s.float("fWetnessControl_SpecScale", &l.Wetness.SpecScale)
	s.float("fWetnessControl_SpecPowerScale", &l.Wetness.SpecPowerScale)
	s.float("fWetnessControl_SpecMinvar", &l.Wetness.SpecMinVariance)
	if s.stores(m.Version < 10) {
		s.float("fWetnessControl_EnvMapScale", &l.Wetness.EnvironmentScale)
	}
	s.float("fWetnessControl_FresnelPower", &l.Wetness.FresnelPower)
	s.float("fWetnessControl_Metalness", &l.Wetness.Metalness)
	if s.stores(m.Version >= 3) {
		s.flag("bPBR", &l.PBR)
	}
	if s.stores(m.Version >= 9) {
		s.flag("bCustomPorosity", &l.CustomPorosity)
		s.float("fPorosityValue", &l.Porosity)
	}
	s.text(rootMaterialKey, &l.RootMaterial)
	s.flag("bAnisoLighting", &l.AnisoLighting)
}

func (m *Material) readEmission(s source) {
	l := m.Lighting
	s.flag("bEmitEnabled", &l.EmitEnabled)
	if s.stores(l.EmitEnabled) {
		s.color("cEmittanceColor", &m.EmittanceColor)
	}
	s.float("fEmittanceMult", &l.EmittanceMult)
	s.flag("bModelSpaceNormals", &l.ModelSpaceNormals)
	s.flag("bExternalEmittance", &l.ExternalEmittance)
	if s.stores(m.Version >= 12) {
		s.float("fLumEmittance", &l.LumEmittance)
	}
	if s.stores(m.Version >= 13) {
		s.flag("bUseAdaptativeEmissive", &l.AdaptiveEmissive)
		m.Exposure.read(s)
	}
	if s.stores(m.Version < 8) {
		s.flag("bBackLighting", &l.BackLighting)
	}
}

func (m *Material) readUses(s source) {
	l := m.Lighting
	s.flag("bReceiveShadows", &l.ReceiveShadows)
	s.flag("bHideSecret", &l.HideSecret)
	s.flag("bCastShadows", &l.CastShadows)
	s.flag("bDissolveFade", &l.DissolveFade)
	s.flag("bAssumeShadowmask", &l.AssumeShadowmask)
	s.flag("bGlowmap", &m.Glowmap)
	if s.stores(m.Version < 7) {
		s.flag("bEnvironmentMappingWindow", &l.EnvironmentWindow)
		s.flag("bEnvironmentMappingEye", &l.EnvironmentEye)
	}
	s.flag("bHair", &l.Hair)
	s.color("cHairTintColor", &l.HairTint)
	s.flag("bTree", &l.Tree)
	s.flag("bFacegen", &l.FaceGen)
	s.flag("bSkinTint", &l.SkinTint)
	s.flag("bTessellate", &l.Tessellation.Enabled)
	if s.stores(m.Version <= 2) {
		t := &l.Tessellation
		s.float("fDisplacementTextureBias", &t.DisplacementBias)
		s.float("fDisplacementTextureScale", &t.DisplacementScale)
		s.float("fTessellationPnScale", &t.PNScale)
		s.float("fTessellationBaseFactor", &t.BaseFactor)
		s.float("fTessellationFadeDistance", &t.FadeDistance)
	}
	s.float("fGrayscaleToPaletteScale", &l.GrayscaleToPaletteScale)
	if s.stores(m.Version >= 1) {
		s.flag("bSkewSpecularAlpha", &l.SkewSpecularAlpha)
	}
	if s.stores(m.Version >= 3) {
		s.flag("bTerrain", &l.Terrain.Enabled)
	}
	if t := &l.Terrain; s.stores(t.Enabled) {
		if m.Version == 3 {
			s.bits("terrain_unknown", 4, new(uint8))
		}
		s.float("fTerrainThresholdFalloff", &t.ThresholdFalloff)
		s.float("fTerrainTilingDistance", &t.TilingDistance)
		s.float("fTerrainRotationAngle", &t.RotationAngle)
	}
}

func (m *Material) readEffectTextures(s source) {
	t, g := &m.Textures, &m.Effect.Glass
	s.text("sBaseTexture", &t.Diffuse)
	s.text("sGrayscaleTexture", &t.Grayscale)
	s.text("sEnvmapTexture", &t.Environment)
	s.text("sNormalTexture", &t.Normal)
	s.text("sEnvmapMaskTexture", &t.EnvironmentMask)
	if s.stores(m.Version >= 11) {
		s.text("sSpecularTexture", &t.Specular)
		s.text("sLightingTexture", &t.Lighting)
		s.text("sGlowTexture", &t.Glow)
	}
	if s.stores(m.Version >= 21) {
		s.text("sGlassRoughnessScratch", &t.GlassScratch)
		s.text("sGlassDirtOverlay", &t.GlassDirt)
		s.flag("bGlassEnabled", &g.Enabled)
	}
	if s.stores(g.Enabled) {
		s.color("cGlassFresnelColor", &g.FresnelColor)
		s.float("fGlassBlurScaleBase", &g.BlurScale)
		if s.stores(m.Version >= 22) {
			s.float("fGlassBlurScaleFactor", &g.BlurFactor)
		}
		s.float("fGlassRefractionScaleBase", &g.RefractionScale)
	}
}

func (m *Material) readEffect(s source) {
	e := m.Effect
	if m.Version >= 10 {
		m.readEnvironment(s)
	}
	s.flag("bBloodEnabled", &e.Blood)
	s.flag("bEffectLightingEnabled", &e.Lit)
	s.flag("bFalloffEnabled", &e.Falloff.Enabled)
	s.flag("bFalloffColorEnabled", &e.Falloff.AffectsColor)
	s.flag("bGrayscaleToPaletteAlpha", &e.GrayscaleToPaletteAlpha)
	s.flag("bSoftEnabled", &e.Soft)
	s.color("cBaseColor", &e.BaseColor)
	s.float("fBaseColorScale", &e.BaseColorScale)
	s.float("fFalloffStartAngle", &e.Falloff.StartAngle)
	s.float("fFalloffStopAngle", &e.Falloff.StopAngle)
	s.float("fFalloffStartOpacity", &e.Falloff.StartOpacity)
	s.float("fFalloffStopOpacity", &e.Falloff.StopOpacity)
	s.float("fLightingInfluence", &e.LightingInfluence)
	s.byte("iEnvmapMinLOD", &e.EnvironmentMinLOD)
	s.float("fSoftDepth", &e.SoftDepth)
	if s.stores(m.Version >= 11) {
		s.color("cEmittanceColor", &m.EmittanceColor)
	}
	if s.stores(m.Version >= 15) {
		m.Exposure.read(s)
	}
	if s.stores(m.Version >= 16) {
		s.flag("bGlowmap", &m.Glowmap)
	}
	if s.stores(m.Version >= 20) {
		s.flag("bEffectPbrSpecular", &e.PBRSpecular)
	}
}
