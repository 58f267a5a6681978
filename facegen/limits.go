package facegen

// The games' heads have about 2,000 vertices, 50 morphs and 80 modes, and their texture modes are 256 pixels a side.
const (
	maxPoints = 1 << 21 // in one list of vertices, UVs or faces
	maxMorphs = 1 << 16 // in one list of morphs, modes or labels
	maxSide   = 4096    // of a texture mode
)
