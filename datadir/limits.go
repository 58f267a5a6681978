package datadir

// Limits on what an install may hold. Each is far above the largest real case.
const (
	// maxTextFile bounds a plugin list, ccc, ini or Steam library file. A list of 4,350 plugins takes about 200 KiB.
	maxTextFile = 4 << 20
	// maxLooseEntries bounds the loose files and folders that are remembered, which links between folders can
	// multiply without end. Large mod lists deploy about 500,000.
	maxLooseEntries = 1_500_000
	// The plugins and archives that are open at a time are a quarter of what the system allows, within these bounds.
	// macOS can allow a program as few as 256 files.
	leastOpenFiles, mostOpenFiles = 128, 5000
	// maxHistoryBytes and maxHistoryFields bound all the versions of one record together. The largest records,
	// worldspaces and navigation indexes, have a few MiB.
	maxHistoryBytes  = 32 << 20
	maxHistoryFields = 400_000
	// maxReferences bounds the references listed for one cell. A worldspace's persistent cell has tens of thousands.
	maxReferences = 300_000
	// maxCells bounds a list of cells. The largest worldspaces have under 100,000.
	maxCells = 750_000
	// maxWarningsPerCode bounds the warnings of one kind. The rest are counted.
	maxWarningsPerCode = 100
	// maxNesting bounds chains of templates and levelled lists. The games' own are under ten deep.
	maxNesting = 64
	// maxListSteps bounds the levelled-list entries followed for one actor. A merchant takes a few thousand.
	maxListSteps = 100_000
)
