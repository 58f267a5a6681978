package block

func init() {
	register[NiParticles]("NiParticles", "NiAutoNormalParticles", "NiRotatingParticles")
	register[NiParticleSystem]("NiParticleSystem", "NiMeshParticleSystem", "BSStripParticleSystem")
	register[NiParticlesData]("NiParticlesData", "NiAutoNormalParticlesData")
	register[NiRotatingParticlesData]("NiRotatingParticlesData")
	register[NiPSysData]("NiPSysData")
	register[NiMeshPSysData]("NiMeshPSysData")
	register[BSStripPSysData]("BSStripPSysData")
	register[NiPSysModifierFloatCtlr](
		"NiPSysEmitterSpeedCtlr", "NiPSysEmitterDeclinationCtlr", "NiPSysEmitterDeclinationVarCtlr",
		"NiPSysEmitterInitialRadiusCtlr", "NiPSysEmitterLifeSpanCtlr", "NiPSysEmitterPlanarAngleCtlr",
		"NiPSysEmitterPlanarAngleVarCtlr", "NiPSysAirFieldAirFrictionCtlr", "NiPSysAirFieldInheritVelocityCtlr",
		"NiPSysAirFieldSpreadCtlr", "NiPSysFieldAttenuationCtlr", "NiPSysFieldMagnitudeCtlr",
		"NiPSysFieldMaxDistanceCtlr", "NiPSysGravityStrengthCtlr", "NiPSysInitialRotAngleCtlr",
		"NiPSysInitialRotAngleVarCtlr", "NiPSysInitialRotSpeedCtlr", "NiPSysInitialRotSpeedVarCtlr",
		"NiPSysRotDampeningCtlr",
	)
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

func (b *NiParticleSystem) layout(s *stream) {
	if s.sinceSkyrimSE() {
		b.NiAVObject.layout(s)
		numbers(s, &b.Bound)
		if s.sinceFallout76() {
			numbers(s, &b.BoundBox)
		}
		ref(s, &b.Skin)
		ref(s, &b.Shader)
		ref(s, &b.Alpha)
		numbers(s, &b.VertexDesc)
	} else {
		b.NiGeometry.layout(s)
	}
	if s.sinceSkyrim() {
		numbers(s, &b.FarBegin, &b.FarEnd, &b.NearBegin, &b.NearEnd)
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

func (p *PerParticle[T]) layout(s *stream, n int) {
	s.bool(&p.Present)
	if p.Present && s.hasParticleState() {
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

func (b *NiParticlesData) layout(s *stream) { b.particlesLayout(s, b.verticesLayout(s)) }

// particlesLayout reads or writes what follows the n vertices.
func (b *NiParticlesData) particlesLayout(s *stream, n int) {
	if s.hasParticleCount() {
		numbers(s, &b.NumParticles)
	}
	if s.hasParticleRadius() {
		numbers(s, &b.Radius)
	}
	if s.hasParticleModifiers() {
		b.Radii.layout(s, n)
	}
	numbers(s, &b.NumActive)
	b.Sizes.layout(s, n)
	if s.hasParticleRotations() {
		b.Rotations.layout(s, n)
	}
	if s.hasParticleAngles() {
		b.RotationAngles.layout(s, n)
		b.RotationAxes.layout(s, n)
	}
	if s.hasParticleState() {
		return
	}
	s.bool(&b.HasTextureIndices)
	if !s.sinceSkyrim() {
		countedArray[uint8](s, &b.Subtextures)
		return
	}
	countedArray[uint32](s, &b.Subtextures)
	numbers(s, &b.AspectRatio)
	numbers(s, &b.AspectFlags)
	numbers(s, &b.SpeedToAspect)
}

// NiRotatingParticlesData holds particles that had rotations before all kinds did.
type NiRotatingParticlesData struct{ NiParticlesData }

func (b *NiRotatingParticlesData) layout(s *stream) {
	n := b.verticesLayout(s)
	b.particlesLayout(s, n)
	if s.hasEarlyRotations() {
		b.Rotations.layout(s, n)
	}
}

// Particle is the state of one particle when the file was saved.
type Particle struct {
	Velocity                  Vec3
	RotationAxis              Vec3 // up to version 10.4.0.1
	Age, LifeSpan, LastUpdate float32
	Generation, Code          uint16
}

func (p *Particle) layout(s *stream) {
	numbers(s, &p.Velocity)
	if s.hasParticleAxis() {
		numbers(s, &p.RotationAxis)
	}
	numbers(s, &p.Age, &p.LifeSpan, &p.LastUpdate)
	numbers(s, &p.Generation, &p.Code)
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

func (b *NiPSysData) layout(s *stream) {
	n := b.vertexCountLayout(s)
	if !s.hasParticleState() {
		s.itemsLeftOut()
		n = 0
	}
	b.vertexArraysLayout(s, n)
	b.particlesLayout(s, n)
	if s.hasParticleState() {
		eachItem(s, &b.Particles, n, 28, (*Particle).layout)
	}
	if s.sinceFallout76() {
		numbers(s, &b.Unknown)
	}
	if s.hasParticleSpin() {
		b.RotationSpeeds.layout(s, n)
	}
	if s.hasParticleState() {
		numbers(s, &b.NumAdded, &b.AddedBase)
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

func (b *NiMeshPSysData) layout(s *stream) {
	b.NiPSysData.layout(s)
	if s.hasMeshPools() {
		numbers(s, &b.DefaultPoolSize)
		s.bool(&b.FillPoolsOnLoad)
		countedArray[uint32](s, &b.PoolSizes)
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

func (b *BSStripPSysData) layout(s *stream) {
	b.NiPSysData.layout(s)
	numbers(s, &b.MaxPoints)
	numbers(s, &b.StartCapSize, &b.EndCapSize)
	s.bool(&b.DepthPrepass)
}

// NiPSysModifierCtlr is the start of the controllers that set a value of a particle system's modifier.
type NiPSysModifierCtlr struct {
	NiSingleInterpController
	ModifierName string
}

func (b *NiPSysModifierCtlr) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	s.sharedString(&b.ModifierName)
}

// NiPSysModifierFloatCtlr sets the number that its TypeName says. It is the struct of NiPSysEmitterSpeedCtlr,
// NiPSysGravityStrengthCtlr, NiPSysFieldMagnitudeCtlr, NiPSysInitialRotSpeedCtlr and their like.
type NiPSysModifierFloatCtlr struct {
	NiPSysModifierCtlr
	Data Ref[NiFloatData]
}

func (b *NiPSysModifierFloatCtlr) layout(s *stream) {
	b.NiPSysModifierCtlr.layout(s)
	ownKeys(s, &b.Data)
}

// NiPSysModifierActiveCtlr switches a modifier on and off.
type NiPSysModifierActiveCtlr struct {
	NiPSysModifierCtlr
	Data Ref[NiVisData]
}

func (b *NiPSysModifierActiveCtlr) layout(s *stream) {
	b.NiPSysModifierCtlr.layout(s)
	ownKeys(s, &b.Data)
}

// NiPSysEmitterCtlr sets an emitter's birth rate, and switches it on and off.
type NiPSysEmitterCtlr struct {
	NiPSysModifierCtlr
	Data               Ref[NiPSysEmitterCtlrData]
	ActiveInterpolator Ref[NiInterpolator]
}

func (b *NiPSysEmitterCtlr) layout(s *stream) {
	b.NiPSysModifierCtlr.layout(s)
	ownKeys(s, &b.Data)
	if s.hasInterpolators() {
		ref(s, &b.ActiveInterpolator)
	}
}

// NiPSysEmitterCtlrData holds an emitter's keys, in versions without interpolators.
type NiPSysEmitterCtlrData struct {
	Object
	BirthRate KeyGroup[float32]
	Active    []Key[uint8]
}

func (b *NiPSysEmitterCtlrData) layout(s *stream) {
	b.BirthRate.layout(s)
	keysLayout(s, &b.Active, count[uint32](s, &b.Active), KeyConstant)
}

// BSPSysMultiTargetEmitterCtlr emits from each object that is registered with a master particle system.
type BSPSysMultiTargetEmitterCtlr struct {
	NiPSysEmitterCtlr
	MaxEmitters uint16
	Master      Ref[NiNode]
}

func (b *BSPSysMultiTargetEmitterCtlr) layout(s *stream) {
	b.NiPSysEmitterCtlr.layout(s)
	numbers(s, &b.MaxEmitters)
	ptr(s, &b.Master)
}
