package pex

// The limits of one file, beside limit.WholeFile. A real script of 90 kB has 9,000 items and uses 137 kB of text.
const (
	// maxItems bounds the items of all lists together: strings, declarations, instructions and arguments.
	maxItems = 1 << 19
	// maxArguments bounds the arguments of one call. The count of every other list has 16 bits.
	maxArguments = 1<<16 - 1
	// maxText bounds the bytes of text, with each string counted as often as it is used.
	maxText = 32 << 20
)
