package audit

const (
	// maxAuditFaults bounds the examples of a row that does not pass.
	maxAuditFaults = 5
	// maxAuditRows bounds one table of an audit. Rows that come later are counted together.
	maxAuditRows = 5000
	// maxTracedShapes bounds the shapes that a trace lists, and maxTextureSlots the slots of a set that are counted.
	maxTracedShapes, maxTextureSlots = 8, 16
)
