package scene

// Limits on one model, far above what the games ship. Package nif bounds its nodes, vertices and triangles.
const (
	maxNodes           = 1 << 18 // with the bones that a file only names
	maxMorphOffsets    = 8 << 20
	maxNameBytes       = 512 // the rest of a name or path is dropped
	maxMaterialBytes   = 1 << 20
	maxControllers     = 256 // looked at on one object
	maxRateKeys        = 256 // looked at for an emitter's rate
	maxWarningsOfAKind = 50
)
