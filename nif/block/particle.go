package block

func init() {
	register[NiParticles]("NiParticles", "NiAutoNormalParticles", "NiRotatingParticles")
	register[NiParticleSystem]("NiParticleSystem", "NiMeshParticleSystem", "BSStripParticleSystem")
	register[NiParticlesData]("NiParticlesData", "NiAutoNormalParticlesData")
	register[NiRotatingParticlesData]("NiRotatingParticlesData")
	register[NiPSysData]("NiPSysData")
	register[NiMeshPSysData]("NiMeshPSysData")
	register[BSStripPSysData]("BSStripPSysData")
	register[NiPSysModifierFloatCtlr]("NiPSysEmitterSpeedCtlr", "NiPSysEmitterDeclinationCtlr", "NiPSysEmitterDeclinationVarCtlr",
		"NiPSysEmitterInitialRadiusCtlr", "NiPSysEmitterLifeSpanCtlr", "NiPSysEmitterPlanarAngleCtlr", "NiPSysEmitterPlanarAngleVarCtlr",
		"NiPSysAirFieldAirFrictionCtlr", "NiPSysAirFieldInheritVelocityCtlr", "NiPSysAirFieldSpreadCtlr",
		"NiPSysFieldAttenuationCtlr", "NiPSysFieldMagnitudeCtlr", "NiPSysFieldMaxDistanceCtlr", "NiPSysGravityStrengthCtlr",
		"NiPSysInitialRotAngleCtlr", "NiPSysInitialRotAngleVarCtlr", "NiPSysInitialRotSpeedCtlr", "NiPSysInitialRotSpeedVarCtlr",
		"NiPSysRotDampeningCtlr")
	register[NiPSysModifierActiveCtlr]("NiPSysModifierActiveCtlr")
	register[NiPSysEmitterCtlr]("NiPSysEmitterCtlr")
	register[NiPSysEmitterCtlrData]("NiPSysEmitterCtlrData")
	register[BSPSysMultiTargetEmitterCtlr]("BSPSysMultiTargetEmitterCtlr")
}

func (v Version) hasParticleCount() bool     { return v.until(4, 0, 0, 2) }
func (v Version) hasParticleRadius() bool    { return v.until(10, 0, 1, 0) }
func (v Version) hasParticleRotations() bool { return v.since(10, 0, 1, 0) }
func (v Version) hasEarlyRotations() bool    { return v.until(4, 2, 2, 0) }
func (v Version) hasParticleModifiers() bool { return v.since(10, 1, 0, 0) }
func (v Version) hasParticleAngles() bool    { return v.since(20, 0, 0, 4) }
func (v Version) hasParticleSpin() bool      { return v.since(20, 0, 0, 2) }
func (v Version) hasParticleAxis() bool      { return v.until(10, 4, 0, 1) }
func (v Version) hasMeshPools() bool         { return v.since(10, 2, 0, 0) }
func (v Version) hasParticleState() bool     { return !v.isBethesda202() }

// NiParticles draws a sprite at each vertex. It is also the struct of NiAutoNormalParticles and NiRotatingParticles.
type NiParticles struct{ NiGeometry }

// NiParticleSystem is particles that a list of modifiers emit and move. It is also the struct of NiMeshParticleSystem
// and BSStripParticleSystem.
type NiParticleSystem struct {
	NiParticles
	Bound                                Sphere     // from Skyrim SE
	BoundBox                             [2]Vec3    // from Fallout 76
	VertexDesc                           VertexDesc // from Skyrim SE
	FarBegin, FarEnd, NearBegin, NearEnd uint16     // from Skyrim
	WorldSpace                           bool
	Modifiers                            []Ref[NiPSysModifier]
}

func (b *NiParticleSystem) code(s *stream) {
	if s.sinceSkyrimSE() {
		b.NiAVObject.code(s)
		if val(s, &b.Bound); s.sinceFallout76() {
			val(s, &b.BoundBox)
		}
		ref(s, &b.Skin)
		ref(s, &b.Shader)
		ref(s, &b.Alpha)
		val(s, &b.VertexDesc)
	} else {
		b.NiGeometry.code(s)
	}
	if s.sinceSkyrim() {
		val(s, &b.FarBegin, &b.FarEnd, &b.NearBegin, &b.NearEnd)
	}
	if s.sinceSkyrimSE() {
		ref(s, &b.Data)
	}
	if s.hasParticleModifiers() {
		s.bool(&b.WorldSpace)
		refs(s, &b.Modifiers)
	}
}

// PerParticle is a value that each particle may have. From Fallout 3 on, a file says only whether it does.
type PerParticle[T any] struct {
	Present bool
	Values  []T
}

func (p *PerParticle[T]) code(s *stream, n int) {
	if s.bool(&p.Present); p.Present && s.hasParticleState() {
		array(s, &p.Values, n)
	}
}

// NiParticlesData holds the particles of a [NiParticles]. It is also the struct of NiAutoNormalParticlesData.
type NiParticlesData struct {
	NiGeometryData
	NumParticles      uint16  // up to version 4.0.0.2
	Radius            float32 // up to version 10.0.1.0
	Radii             PerParticle[float32]
	NumActive         uint16
	Sizes             PerParticle[float32]
	Rotations         PerParticle[Quat]
	RotationAngles    PerParticle[float32]
	RotationAxes      PerParticle[Vec3]
	HasTextureIndices bool       // from Fallout 3
	Subtextures       []Vec4     // from Fallout 3: the cells of a texture atlas
	AspectRatio       float32    // from Skyrim
	AspectFlags       uint16     // from Skyrim
	SpeedToAspect     [3]float32 // from Skyrim: a second aspect ratio, and the speeds for the first and the second
}

func (b *NiParticlesData) code(s *stream) { b.codeParticles(s, b.codeVertices(s)) }

// codeParticles codes what follows the n vertices.
func (b *NiParticlesData) codeParticles(s *stream, n int) {
	if s.hasParticleCount() {
		val(s, &b.NumParticles)
	}
	if s.hasParticleRadius() {
		val(s, &b.Radius)
	}
	if s.hasParticleModifiers() {
		b.Radii.code(s, n)
	}
	val(s, &b.NumActive)
	b.Sizes.code(s, n)
	if s.hasParticleRotations() {
		b.Rotations.code(s, n)
	}
	if s.hasParticleAngles() {
		b.RotationAngles.code(s, n)
		b.RotationAxes.code(s, n)
	}
	if s.hasParticleState() {
		return
	}
	if s.bool(&b.HasTextureIndices); !s.sinceSkyrim() {
		list[uint8](s, &b.Subtextures)
		return
	}
	list[uint32](s, &b.Subtextures)
	val(s, &b.AspectRatio)
	val(s, &b.AspectFlags)
	val(s, &b.SpeedToAspect)
}

// NiRotatingParticlesData holds particles that had rotations before all kinds did.
type NiRotatingParticlesData struct{ NiParticlesData }

func (b *NiRotatingParticlesData) code(s *stream) {
	n := b.codeVertices(s)
	if b.codeParticles(s, n); s.hasEarlyRotations() {
		b.Rotations.code(s, n)
	}
}

// Particle is the state of one particle when the file was saved.
type Particle struct {
	Velocity                  Vec3
	RotationAxis              Vec3 // up to version 10.4.0.1
	Age, LifeSpan, LastUpdate float32
	Generation, Code          uint16
}

func (p *Particle) code(s *stream) {
	if val(s, &p.Velocity); s.hasParticleAxis() {
		val(s, &p.RotationAxis)
	}
	val(s, &p.Age, &p.LifeSpan, &p.LastUpdate)
	val(s, &p.Generation, &p.Code)
}

// NiPSysData holds the particles of a [NiParticleSystem]. From Fallout 3 on it stores none: NumVertices is how many
// there may be, and an array that is empty but not nil is one that the game should keep.
type NiPSysData struct {
	NiParticlesData
	Particles           []Particle
	Unknown             Vec3 // from Fallout 76
	RotationSpeeds      PerParticle[float32]
	NumAdded, AddedBase uint16 // before Fallout 3
}

func (b *NiPSysData) code(s *stream) {
	n := b.codeVertexCount(s)
	if !s.hasParticleState() {
		n = 0
	}
	b.codeVertexArrays(s, n)
	b.codeParticles(s, n)
	if s.hasParticleState() {
		each(s, &b.Particles, n, 28, (*Particle).code)
	}
	if s.sinceFallout76() {
		val(s, &b.Unknown)
	}
	if s.hasParticleSpin() {
		b.RotationSpeeds.code(s, n)
	}
	if s.hasParticleState() {
		val(s, &b.NumAdded, &b.AddedBase)
	}
}

// NiMeshPSysData holds particles that are meshes.
type NiMeshPSysData struct {
	NiPSysData
	DefaultPoolSize uint32
	FillPoolsOnLoad bool
	PoolSizes       []uint32 // for each generation
	Meshes          Ref[NiNode]
}

func (b *NiMeshPSysData) code(s *stream) {
	if b.NiPSysData.code(s); s.hasMeshPools() {
		val(s, &b.DefaultPoolSize)
		s.bool(&b.FillPoolsOnLoad)
		list[uint32](s, &b.PoolSizes)
	}
	ref(s, &b.Meshes)
}

// BSStripPSysData holds particles that leave ribbons.
type BSStripPSysData struct {
	NiPSysData
	MaxPoints                uint16
	StartCapSize, EndCapSize float32
	DepthPrepass             bool
}

func (b *BSStripPSysData) code(s *stream) {
	b.NiPSysData.code(s)
	val(s, &b.MaxPoints)
	val(s, &b.StartCapSize, &b.EndCapSize)
	s.bool(&b.DepthPrepass)
}

// NiPSysModifierCtlr is the start of the controllers that set a value of a particle system's modifier.
type NiPSysModifierCtlr struct {
	NiSingleInterpController
	ModifierName string
}

func (b *NiPSysModifierCtlr) code(s *stream) {
	b.NiSingleInterpController.code(s)
	s.str(&b.ModifierName)
}

// NiPSysModifierFloatCtlr sets the number that its TypeName says. It is the struct of NiPSysEmitterSpeedCtlr,
// NiPSysGravityStrengthCtlr, NiPSysFieldMagnitudeCtlr, NiPSysInitialRotSpeedCtlr and their like.
type NiPSysModifierFloatCtlr struct {
	NiPSysModifierCtlr
	Data Ref[NiFloatData]
}

func (b *NiPSysModifierFloatCtlr) code(s *stream) {
	b.NiPSysModifierCtlr.code(s)
	ownKeys(s, &b.Data)
}

// NiPSysModifierActiveCtlr switches a modifier on and off.
type NiPSysModifierActiveCtlr struct {
	NiPSysModifierCtlr
	Data Ref[NiVisData]
}

func (b *NiPSysModifierActiveCtlr) code(s *stream) {
	b.NiPSysModifierCtlr.code(s)
	ownKeys(s, &b.Data)
}

// NiPSysEmitterCtlr sets an emitter's birth rate, and switches it on and off.
type NiPSysEmitterCtlr struct {
	NiPSysModifierCtlr
	Data               Ref[NiPSysEmitterCtlrData]
	ActiveInterpolator Ref[NiInterpolator]
}

func (b *NiPSysEmitterCtlr) code(s *stream) {
	b.NiPSysModifierCtlr.code(s)
	if ownKeys(s, &b.Data); s.hasInterpolators() {
		ref(s, &b.ActiveInterpolator)
	}
}

// NiPSysEmitterCtlrData holds an emitter's keys, in versions without interpolators.
type NiPSysEmitterCtlrData struct {
	Object
	BirthRate KeyGroup[float32]
	Active    []Key[uint8]
}

func (b *NiPSysEmitterCtlrData) code(s *stream) {
	b.BirthRate.code(s)
	codeKeys(s, &b.Active, count[uint32](s, len(b.Active)), KeyConstant)
}

// BSPSysMultiTargetEmitterCtlr emits from each object that is registered with a master particle system.
type BSPSysMultiTargetEmitterCtlr struct {
	NiPSysEmitterCtlr
	MaxEmitters uint16
	Master      Ref[NiNode]
}

func (b *BSPSysMultiTargetEmitterCtlr) code(s *stream) {
	b.NiPSysEmitterCtlr.code(s)
	val(s, &b.MaxEmitters)
	ptr(s, &b.Master)
}
