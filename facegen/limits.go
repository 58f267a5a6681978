package facegen

// The games' heads have about 50 morphs and 80 modes, and their textures are 256 pixels a side. All other counts are
// bounded by the bytes that the file has left.
const (
	maxMorphs = 1 << 16 // in one list of morphs, modes or labels
	maxSide   = 8192    // of a texture mode
)
