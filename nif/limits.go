package nif

// Limits on input, far above what the games ship. Package block also limits the memory of a file's decoded blocks.
const (
	maxFileSize = 128 << 20
	maxBlocks   = 1 << 16
	maxStrings  = 1 << 20
	maxTypeName = 255
	maxWarnings = 200 // more are counted and not kept

	maxDepth = 4096 // of the node tree

	// maxShared bounds the vertices, triangles, weights and names that a scene has beyond those in its file, because
	// many shapes can link to one block.
	maxShared = 2 << 20

	// maxLookAhead is how many blocks are tried to learn where one with a wrong size really ends.
	maxLookAhead = 16
)
