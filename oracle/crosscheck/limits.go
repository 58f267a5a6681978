package crosscheck

const (
	// maxBaseline bounds a table of the engine's, which has a row for each of some 300 block types.
	maxBaseline = 1 << 20
	// maxKnown bounds a list of known differences.
	maxKnown = 64 << 20
	// maxFirstHangs is how often one of the engine's programs may hang before its first answer.
	maxFirstHangs = 2
)
