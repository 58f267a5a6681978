package export

import "github.com/byrokit/byrokit/internal/raster"

const (
	// MaxSide is the greatest width and height of a picture, in pixels.
	MaxSide = raster.MaxSide

	// A picture draws every instance of a mesh, and keeps its own copy of each one that is skinned or morphed.
	maxDrawnTriangles   = 32 << 20
	maxDeformedVertices = 4 << 20
	// maxCutShapes bounds an interior that is cut open, which takes several trial pictures of twice as many shapes.
	maxCutShapes = 1 << 16
	// largePicture is the number of pixels from which a picture is a large share of the memory.
	largePicture = 16 << 20
	// maxGeometryBytes bounds the vertices and indices of a glTF file, where instances are shared.
	maxGeometryBytes = 144 << 20

	// maxAnimationValues bounds the numbers in a file's animations, where each channel counts for channelValues more.
	maxAnimationValues = 16 << 20
	channelValues      = 256
	// A curve that is not straight is sampled at this rate, but at most maxSamples times beside its keys.
	samplesPerSecond = 60
	maxSamples       = 1 << 14
	jumpSeconds      = 1e-4 // how long a jump takes, since every channel is linear

	// Textures share a budget of texels equally, and each is read from its largest mip level that fits.
	// A picture gives up one texel for every pixelsPerTexel of its own.
	pixelsPerTexel       = 4
	pictureTexels        = 24 << 20
	pictureTextureTexels = 2048 * 2048
	fileTexels           = 48 << 20 // which stay in memory, as PNG files of up to four bytes a texel
	fileTextureTexels    = 4096 * 4096
	paletteTexels        = 256 * 256
	maxTextureBytes      = 128 << 20
	// maxDecodedTexels bounds a texture without mips, which is decoded whole before it is reduced.
	maxDecodedTexels = 8192 * 4096
	// decodeBytes bounds the memory of the textures being decoded at one time. A larger one is decoded alone.
	decodeBytes = 160 << 20
	// A patch of terrain is painted into a texture of at most this side.
	terrainSide = 512
)
