package census

const (
	// maxCensusValues bounds the rows of a census. Values that come later are counted together.
	maxCensusValues = 1 << 15
	// maxCensusSkipped bounds the unreadable files that a census names. The rest are counted.
	maxCensusSkipped = 1000
	// maxCensusSteps bounds the values that a census takes from one mesh.
	maxCensusSteps = 1 << 20
	// maxCensusBlock bounds a block whose fields a census selects. A shape of 65,535 vertices has about 3 MiB.
	maxCensusBlock = 6 << 20
)
