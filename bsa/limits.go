package bsa

// Limits on what is read. Neither an archive's size nor that of a streamed entry has one.
const (
	// maxEntries bounds the files in an archive, and its folders. The largest retail archives have a third as many.
	maxEntries = 1 << 20
	// maxChunks bounds the chunks of all entries together.
	maxChunks = 2 << 20
	// maxPathBytes bounds the paths of all entries together.
	maxPathBytes = 64 << 20
	// maxPath is the longest path that is safe to use. The games stop at 259 bytes.
	maxPath = 1024
	// Memory is reserved unseen for an entry that declares at most believedSize, or believedRatio times what it stores.
	believedSize, believedRatio = 16 << 20, 4
	// maxExcess bounds how much more the entries may hold, by sharing data, than the archive could if all of it were
	// compressed as far as zlib goes.
	maxExcess = 8 << 30
	// maxFailures is how many failures of an extraction are kept; the rest are counted.
	maxFailures = 10_000
	// maxVisited bounds the files and folders that are looked at for packing, which links can multiply.
	maxVisited = 4 * maxEntries
	// maxRefusals is how many of the files that cannot be packed are named.
	maxRefusals = 20
)
