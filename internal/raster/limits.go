package raster

const (
	// MaxSide is the greatest width and height of a picture.
	MaxSide = 8192
	// maxTriangles counts every instance. A chunk's number and a triangle's place in it share 32 bits.
	maxTriangles = 1 << 25
	// maxOverdraw is how many times over the triangles may cover the picture, in units of an opaque triangle.
	maxOverdraw = 1500
	// maxLayers is how many transparent surfaces a sample keeps; the farthest are dropped.
	maxLayers = 8
	maxLamps  = 128
)
