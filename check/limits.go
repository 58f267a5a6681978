package check

const (
	// maxBlockTypes bounds the types of block that a report counts by name.
	maxBlockTypes = 1 << 16
	// maxArchiveFindings bounds the warnings, and the errors, that are listed for one archive's entries. The rest are
	// counted.
	maxArchiveFindings = 20_000
	// maxAskers bounds the records that are listed for one missing file. The rest are counted.
	maxAskers = 10
	// maxExamples bounds the names in a finding that stands for many.
	maxExamples = 5
	// maxScriptParents bounds the scripts in which a property is sought, since parents can form a loop.
	maxScriptParents = 100
)
