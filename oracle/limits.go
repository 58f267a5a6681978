package oracle

const (
	maxBlockTypes = 1 << 16 // counted by name in a report

	// maxArchiveFindings bounds the warnings, and the errors, that are listed for one archive's entries. The rest are counted.
	maxArchiveFindings = 20_000
	// entryBatch is how many entries are checked before their findings are gathered.
	entryBatch = 2048
	// maxAskers bounds the records that are listed for one missing file. The rest are counted.
	maxAskers = 10
	// maxWholeFile bounds a mesh, tree or other file that is read into memory. Archives and plugins never are.
	maxWholeFile = 192 << 20
	// maxKeptBuffer is the most that a worker keeps between files. Larger files are read one at a time.
	maxKeptBuffer = 16 << 20
	// maxMeshMemory bounds what the meshes being read at one time may decode to. Package block lets a mesh take
	// meshMemoryPerByte times its size, up to maxOneMesh. A mesh under minCountedMesh does not wait for room.
	maxMeshMemory, maxOneMesh, meshMemoryPerByte, minCountedMesh = 224 << 20, 160 << 20, 64, 64 << 10
	// maxKeptMesh is the largest mesh that is read and decoded into memory that its worker keeps.
	maxKeptMesh = 4 << 20
	// maxFactsLine bounds one line of a facts file. An archive of 500,000 entries needs about 90 MiB.
	maxFactsLine = 128 << 20
	// maxBaseline bounds a table of the engine's, which has a row for each of some 300 block types.
	maxBaseline = 1 << 20
	// maxKnown bounds a list of known differences.
	maxKnown = 64 << 20
	// maxFirstHangs is how often one of the engine's programs may hang before its first answer.
	maxFirstHangs = 2
	// minSharedFile is the size from which all workers share one archive or plugin.
	minSharedFile = 2 << 20
	// maxRecordTypes bounds the types of record that the facts of a plugin count. A game has about 200.
	maxRecordTypes = 1 << 16

	// maxExamples bounds the examples of one row of a census or an audit.
	maxExamples = 3
	// maxShownText bounds a value or an example there.
	maxShownText = 300
	// maxAuditFaults bounds the examples of a row that does not pass.
	maxAuditFaults = 5
	// maxAuditRows bounds one table of an audit. Rows that come later are counted together.
	maxAuditRows = 5000
	// maxTracedShapes bounds the shapes that a trace lists, and maxTextureSlots the slots of a set that are counted.
	maxTracedShapes, maxTextureSlots = 8, 16
	// maxCensusValues bounds the rows of a census. Values that come later are counted together.
	maxCensusValues = 1 << 15
	// maxCensusSkipped bounds the unreadable files that a census names. The rest are counted.
	maxCensusSkipped = 1000
	// maxCensusSteps bounds the values that a census takes from one mesh.
	maxCensusSteps = 1 << 20
	// maxCensusBlock bounds a block whose fields a census selects. A shape of 65,535 vertices has about 3 MiB.
	maxCensusBlock = 6 << 20
)
