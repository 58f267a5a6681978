package hkx

// The limits of one file, beside limit.WholeFile.
const (
	// maxSections bounds the sections. The games' files have three.
	maxSections = 64
	// maxItems bounds the fixups, class names, items of arrays and tracks of blocks together. An uncompressed clip of
	// 250 bones reaches it after nine minutes.
	maxItems = 1 << 22
	// maxRereads bounds how often the file's size may be read in all, where several pointers lead to the same bytes.
	maxRereads = 8
	// maxClassName bounds the bytes of a class's name, which is repeated for each object.
	maxClassName = 255
	// maxDegree bounds the degree of a spline. The games' clips are at most cubic.
	maxDegree = 7
)
