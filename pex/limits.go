package pex

// The limits of one file, beside limit.WholeFile. An ordinary script of 90 kB uses a few hundredths of them.
const (
	// maxItems bounds the strings, declarations, instructions, operands and arguments together.
	maxItems = 1 << 20
	// maxArguments bounds the arguments of one call. The count of every other list has 16 bits.
	maxArguments = 1<<16 - 1
	// maxText bounds the bytes of text, with each string counted as often as it is used.
	maxText = 32 << 20
)
