package bgsm

// A material is a few hundred bytes in binary, and a few thousand as JSON.
const (
	maxJSONSize = 1 << 20
	lastVersion = 22
)
