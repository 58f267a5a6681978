package schema

// The limits of one record.
const (
	// maxItems bounds the values that are stored. A struct or list of a fixed size is one value.
	maxItems = 1 << 22
	// maxNesting bounds the depth of structs and lists. Only the structs of a script's properties can nest freely.
	maxNesting = 48
	// maxMembers bounds the members of a group in a layout, and the subrecords of a group that a path can reach.
	maxMembers = 512
	// maxProblems bounds the problems that are kept.
	maxProblems = 32
)
