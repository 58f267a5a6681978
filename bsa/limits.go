package bsa

// Limits on what is read. Neither an archive's size nor that of a streamed entry has one.
const (
	// maxEntries bounds the files in an archive, and its folders. The largest retail archives have about a third of this.
	maxEntries = 1 << 20
	// maxChunks bounds the chunks of all entries together.
	maxChunks = 2 << 20
	// maxPathBytes bounds the paths of all entries together.
	maxPathBytes = 64 << 20
	// maxPath is the longest path that is safe to use. The games stop at 259 bytes.
	maxPath = 1024
	// maxReadAll is the largest entry that is returned in one piece. An 8,192-pixel BC7 texture takes 86 MiB.
	maxReadAll = 192 << 20
	// maxExcess bounds how much more the entries may hold, by sharing data, than the archive could if all of it were
	// compressed as far as zlib goes.
	maxExcess = 8 << 30
	// maxFailures is how many failures of an extraction are kept; the rest are counted.
	maxFailures = 10_000
	// maxWarnings is how many warnings of one code are given; one more counts the rest.
	maxWarnings = 20
)
