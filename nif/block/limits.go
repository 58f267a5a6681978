package block

import "math"

// Limits on what one file may make us allocate.
const (
	// A file's decoded blocks may take baseBudget plus budgetPerByte times its size. For a large file that would be too
	// much, so they may also take at most largeBudget plus largeBudgetPerByte times its size.
	baseBudget         = 1 << 20
	budgetPerByte      = 64
	largeBudget        = 160 << 20
	largeBudgetPerByte = 2

	// maxText bounds the strings of a file's blocks, each counted as often as it is used. Escaping can make text six
	// times as long.
	maxText = 8 << 20

	// maxLinks bounds the links in all the lists of a file, such as those of children and bones.
	maxLinks = 1 << 18

	// maxNesting bounds structures that contain themselves, such as unions of bounding volumes.
	maxNesting = 32
)

// budgetFor returns how many bytes the decoded blocks of a file of some size may take.
func budgetFor(fileSize int) int {
	size := int64(fileSize)
	return int(min(baseBudget+budgetPerByte*size, largeBudget+largeBudgetPerByte*size, math.MaxInt))
}
