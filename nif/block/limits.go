package block

// Limits on what one file may make us allocate.
const (
	// A file's decoded blocks may take baseBudget plus budgetPerByte times its size, up to maxBudget.
	baseBudget    = 1 << 20
	budgetPerByte = 64
	maxBudget     = 160 << 20

	// maxText bounds the strings of a file's blocks, each counted as often as it is used. Escaping can make text six
	// times as long.
	maxText = 8 << 20

	// maxLinks bounds the links in all the lists of a file, such as those of children and bones.
	maxLinks = 1 << 18

	// maxFields bounds what Fields lists of one block. An array of numbers or vectors counts once.
	maxFields = 1 << 20

	// maxNesting bounds structures that contain themselves, such as unions of bounding volumes.
	maxNesting = 32
)
