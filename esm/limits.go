package esm

// The limits. The largest retail plugins have about 1.5 GB and 5.6 million records.
const (
	// maxFileSize is what the 32-bit sizes of groups, and the offsets in the index, can span.
	maxFileSize = 1<<32 - 1
	// maxDepth bounds nested groups. The games nest six deep.
	maxDepth = 64
	// maxRecordSize bounds a record's data, stored or inflated.
	maxRecordSize = 96 << 20
	// maxSubrecords bounds the subrecords of a record. The most are in NAVI, which has one for each navigation mesh.
	maxSubrecords = 1 << 18
	// maxSharedRecord is the size above which parallel work reads one record at a time.
	maxSharedRecord = 2 << 20
	// maxHeaderSize bounds the TES4 record, which can list every reference that the plugin overrides.
	maxHeaderSize = 32 << 20
	// maxMasters is the number of slots of all scales.
	maxMasters = 255 + 256 + 4096
	// maxIndexed bounds the records of a load order, together with the groups that hold those of cells and worlds.
	maxIndexed = 12 << 20
	// maxPartialRun bounds the partial versions of a record that are passed over to reach a whole one.
	maxPartialRun = 1024
	// maxListItems bounds the items of the lists in one decoded record.
	maxListItems = 1 << 18
	// maxLandLayers bounds the texture layers of a LAND. The games draw fewer than ten in each quadrant.
	maxLandLayers = 1024
	// maxTextSize bounds one text in a decoded record.
	maxTextSize = 1 << 20
	// maxStringTableSize bounds a string table.
	maxStringTableSize = 128 << 20
	// maxWarnings bounds the warnings of one code that are kept for a file.
	maxWarnings = 20
)
