package block

import "fmt"

// FileVersion is the version of the NIF container, one byte for each of its four numbers.
type FileVersion uint32

// String returns the dotted form, such as "20.2.0.7".
func (v FileVersion) String() string {
	return fmt.Sprintf("%d.%d.%d.%d", byte(v>>24), byte(v>>16), byte(v>>8), byte(v))
}

// MarshalText returns the dotted form.
func (v FileVersion) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Version decides which fields a file's blocks have.
type Version struct {
	File   FileVersion
	User   uint32
	Stream uint32 // Bethesda's own version, or 0
}

// The stream versions at which the games' layouts begin.
const (
	streamFallout3  = 34
	streamSkyrim    = 83
	streamSkyrimSE  = 100
	streamFallout4  = 130
	streamFallout76 = 140 // the first after Fallout 4's; the released game has 155
	streamStarfield = 170 // the released game has 172 to 175
)

func ver(a, b, c, d FileVersion) FileVersion { return a<<24 | b<<16 | c<<8 | d }

// since and until include their bound. They are for defining capabilities, which is what layouts ask about.
func (v Version) since(a, b, c, d FileVersion) bool { return v.File >= ver(a, b, c, d) }
func (v Version) until(a, b, c, d FileVersion) bool { return v.File <= ver(a, b, c, d) }

// Eras, for layouts that changed with a game.
func (v Version) isBethesda202() bool  { return v.File == ver(20, 2, 0, 7) && v.Stream > 0 }
func (v Version) sinceFallout3() bool  { return v.Stream >= streamFallout3 }
func (v Version) sinceSkyrim() bool    { return v.Stream > streamFallout3 }
func (v Version) sinceSkyrimSE() bool  { return v.Stream >= streamSkyrimSE }
func (v Version) sinceFallout4() bool  { return v.Stream >= streamFallout4 }
func (v Version) sinceFallout76() bool { return v.Stream >= streamFallout76 }
func (v Version) sinceStarfield() bool { return v.Stream >= streamStarfield }
func (v Version) isSkyrimSE() bool     { return v.sinceSkyrimSE() && !v.sinceFallout4() }
func (v Version) isFallout4() bool     { return v.sinceFallout4() && !v.sinceFallout76() }
func (v Version) isFallout76() bool    { return v.sinceFallout76() && !v.sinceStarfield() }

// Capabilities of the encoding itself.
func (v Version) hasWideBools() bool   { return v.until(4, 0, 0, 2) }
func (v Version) hasStringTable() bool { return v.since(20, 1, 0, 1) }
func (v Version) hasGroupPrefix() bool { return v.since(5, 0, 0, 6) && v.until(10, 1, 0, 113) }

// Capabilities of objects.
func (v Version) hasExtraDataChain() bool  { return v.until(4, 2, 2, 0) }
func (v Version) hasExtraDataList() bool   { return v.since(10, 0, 1, 0) }
func (v Version) hasExtraDataBytes() bool  { return v.until(3, 3, 0, 13) }
func (v Version) hasWideFlags() bool       { return v.Stream > 26 }
func (v Version) hasBoundingVolume() bool  { return v.until(4, 2, 2, 0) }
func (v Version) hasCollisionObject() bool { return v.since(10, 0, 1, 0) }
func (v Version) hasPropertyList() bool    { return !v.sinceSkyrim() }
func (v Version) hasEffectList() bool      { return !v.sinceFallout4() }

// Capabilities of geometry.
func (v Version) hasShaderName() bool      { return v.since(10, 0, 1, 0) && v.until(20, 1, 0, 3) }
func (v Version) hasMaterialList() bool    { return v.since(20, 2, 0, 5) }
func (v Version) hasMaterialUpdate() bool  { return v.since(20, 2, 0, 7) }
func (v Version) hasShaderLinks() bool     { return v.sinceSkyrim() }
func (v Version) hasGeometryGroup() bool   { return v.since(10, 1, 0, 114) }
func (v Version) hasKeepFlags() bool       { return v.since(10, 1, 0, 0) }
func (v Version) hasEarlyDataFlags() bool  { return v.since(10, 0, 1, 0) }
func (v Version) hasTangentArrays() bool   { return v.since(10, 1, 0, 0) }
func (v Version) hasUVFlag() bool          { return v.until(4, 0, 0, 2) }
func (v Version) hasAdditionalData() bool  { return v.since(20, 0, 0, 4) }
func (v Version) hasTrianglesFlag() bool   { return v.since(10, 1, 0, 0) }
func (v Version) hasStripPointsFlag() bool { return v.since(10, 0, 1, 3) }

// Capabilities of packed geometry and skins.
func (v Version) hasHalfPositions() bool     { return v.sinceFallout4() }
func (v Version) hasWideTriangleCount() bool { return v.sinceFallout4() }
func (v Version) hasBoundingBox() bool       { return v.sinceFallout76() }
func (v Version) hasParticleData() bool      { return v.isSkyrimSE() }
func (v Version) hasPartitionVertices() bool { return v.isSkyrimSE() }
func (v Version) hasPartitionFlags() bool    { return v.since(10, 1, 0, 0) }
func (v Version) hasPartitionInSkin() bool   { return v.since(10, 1, 0, 101) }
func (v Version) hasPartitionInData() bool   { return v.since(4, 0, 0, 2) && v.until(10, 1, 0, 0) }
func (v Version) hasWeightsFlag() bool       { return v.since(4, 2, 1, 0) }
func (v Version) obeysWeightsFlag() bool     { return v.since(4, 2, 2, 0) }

// Capabilities of nodes, lights and cameras.
func (v Version) hasNodeModes() bool         { return v.since(10, 1, 0, 0) }
func (v Version) hasLODData() bool           { return v.since(10, 1, 0, 0) }
func (v Version) hasLODCenter() bool         { return v.since(4, 0, 0, 2) }
func (v Version) hasAccumulator() bool       { return v.until(20, 0, 0, 3) }
func (v Version) hasWeakFormIDs() bool       { return v.Stream >= 173 }
func (v Version) hasWeakEntries() bool       { return v.Stream >= 175 }
func (v Version) hasSwitchState() bool       { return v.since(10, 1, 0, 106) && !v.sinceFallout4() }
func (v Version) hasAffectedAddresses() bool { return v.since(4, 0, 0, 0) && v.until(4, 0, 0, 2) }
func (v Version) hasInnerSpotAngle() bool    { return v.since(20, 2, 0, 5) }
func (v Version) hasScreenTextures() bool    { return v.since(4, 2, 1, 0) }
func (v Version) hasEffectPS2() bool         { return v.until(10, 2, 0, 0) }
func (v Version) hasAffectedNodes() bool {
	return v.until(3, 3, 0, 13) || v.since(10, 1, 0, 0) && !v.sinceFallout4()
}

// Capabilities of properties and textures.
func (v Version) hasOldPropertyFlags() bool { return v.until(10, 0, 1, 2) }
func (v Version) hasPackedModes() bool      { return v.since(20, 1, 0, 2) }
func (v Version) hasDepthFunction() bool    { return v.since(4, 1, 0, 12) && !v.hasPackedModes() }
func (v Version) hasDiffuseColor() bool     { return v.Stream < 26 }
func (v Version) hasEmissiveMultiple() bool { return v.Stream > 21 }
func (v Version) hasTexturePS2() bool       { return v.until(10, 4, 0, 1) }
func (v Version) hasTextureWord() bool      { return v.until(4, 1, 0, 12) }
func (v Version) hasTextureTransform() bool { return v.since(10, 1, 0, 0) }
func (v Version) hasNormalSlots() bool      { return v.since(20, 2, 0, 5) }
func (v Version) hasShaderTextures() bool   { return v.since(10, 0, 1, 0) }
func (v Version) hasInternalFlag() bool     { return v.until(10, 0, 1, 3) }
func (v Version) hasNameAndPixels() bool    { return v.since(10, 1, 0, 0) }
func (v Version) hasDirectRender() bool     { return v.since(10, 1, 0, 103) }
func (v Version) hasPersistFlag() bool      { return v.since(20, 2, 0, 4) }
func (v Version) hasPixelChannels() bool    { return v.since(10, 4, 0, 2) }
func (v Version) hasPixelTiling() bool      { return v.since(10, 1, 0, 0) }
func (v Version) hasPixelPadding() bool     { return v.since(20, 2, 0, 6) }

// Capabilities of shaders.
func (v Version) hasNoLightingFalloff() bool { return v.Stream > 26 }
func (v Version) hasRefraction() bool        { return v.Stream > 14 }
func (v Version) hasParallax() bool          { return v.Stream > 24 }
func (v Version) hasFlagWords() bool         { return v.Stream <= streamFallout4 }
func (v Version) hasFlagHashes() bool        { return v.Stream >= 132 }
func (v Version) hasSecondFlagHashes() bool  { return v.Stream >= 152 }
func (v Version) hasWetnessEnvScale() bool   { return v.Stream == streamFallout4 }
func (v Version) hasMaterialOnlyForm() bool  { return v.sinceFallout76() }
