package crosscheck

const (
	// maxBaseline bounds a table of the engine's, which has a row for each of some 300 block types.
	maxBaseline = 1 << 20
	// maxKnown bounds a list of known differences.
	maxKnown = 64 << 20
	// maxFirstHangs is how often one of the engine's programs may hang before its first answer.
	maxFirstHangs = 2
	// maxListedReferences bounds each table of references that the engine is asked to print for a cell.
	maxListedReferences = 5000
	// maxProbedForms bounds the FormIDs on the command line of probe_form, for which Windows has 32,767 characters.
	maxProbedForms = 2000
	// maxDrawnDepth is the deepest node that the engine draws. maxDrawnVisits bounds the walk of a mesh whose nodes
	// share children, which could otherwise grow exponentially.
	maxDrawnDepth, maxDrawnVisits = 128, 1 << 17
	// maxDumpedTypes is how many types of a plugin have their first record compared byte by byte.
	maxDumpedTypes = 4
)
