package spt

// The largest file known is 26,987 bytes, and its sections nest five deep.
const (
	maxPayload = 64 << 10 // bytes in one string or array; more is corrupt
	maxEntries = 1 << 18  // the walk stops here, with a warning
	maxWalked  = 4 << 20  // bytes; likewise
	maxDepth   = 32       // deeper sections are listed flat, with a warning
	maxShift   = maxPayload + 8
)
