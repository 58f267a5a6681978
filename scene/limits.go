package scene

// Limits on one model, far above what the games ship. Package nif bounds its nodes, vertices and triangles.
const (
	maxNodes         = 1 << 18 // with the bones that a file only names
	maxShapes        = 1 << 14 // each takes some KiB beyond its vertices, here and again in a glTF file
	maxMorphOffsets  = 8 << 20
	morphOverhead    = 16   // what a target counts for beside its offsets
	maxAmbientClips  = 1024 // that play
	maxNameBytes     = 512  // the rest of a name or path is dropped
	maxMaterialBytes = 1 << 20
	maxHavokKeys     = 1 << 21  // frames times tracks; a clip of 100 bones reaches it after 11 minutes
	maxControllers   = 256      // looked at on one object
	maxRateKeys      = 256      // looked at for an emitter's rate
	maxClipBytes     = 64 << 20 // memory and work for one file's clips, whose channels can all share the same keys
)

// Limits on one call of Loader.Load. What lies past them is left out, with a warning.
const (
	maxLoadEntities   = 1 << 19
	maxLoadBytes      = 256 << 20 // of geometry that is not in the cache already, and of what actors and animators keep
	maxModelFileBytes = 64 << 20
	maxLandLayers     = 32      // on one quadrant
	maxCutVertices    = 1 << 18 // added to a distant quad; past it, triangles over a loaded cell are dropped whole
	maxWorldParents   = 8
	maxReferenceScale = 1e6
	maxActorHeight    = 1e3
	nodeBytes         = 256  // what a node of a model counts for
	materialBytes     = 4096 // what a material with alternate textures counts for, here and in an export
	actorItemBytes    = 512  // what an actor, and each of its items and parts, counts for
)
