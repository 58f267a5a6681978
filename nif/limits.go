package nif

// Limits on input, far above what the games ship. A file may have up to limit.WholeFile bytes, and package block limits
// the memory of its decoded blocks.
const (
	// maxKeptBlocks is the most blocks for which a [Parser] keeps room from one outline to the next.
	maxKeptBlocks = 1 << 12
	maxBlocks     = 1 << 16
	maxStrings    = 1 << 20
	maxTypeName   = 255

	maxDepth = 4096 // of the node tree

	// maxShared bounds the vertices, triangles, weights and names that a scene has beyond those in its file, because
	// many shapes can link to one block.
	maxShared = 2 << 20

	// maxLookAhead is how many blocks are tried to learn where one with a wrong size really ends.
	maxLookAhead = 16
)
