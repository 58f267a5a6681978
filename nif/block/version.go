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
	streamStarfield = 172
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
