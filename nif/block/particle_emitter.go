package block

func init() {
	register[NiPSysBoxEmitter]("NiPSysBoxEmitter")
	register[NiPSysCylinderEmitter]("NiPSysCylinderEmitter")
	register[NiPSysSphereEmitter]("NiPSysSphereEmitter")
	register[NiPSysMeshEmitter]("NiPSysMeshEmitter")
	register[NiPSysVolumeEmitter]("BSPSysArrayEmitter")
}

func (v Version) hasRadiusVariation() bool { return v.since(10, 4, 0, 1) }

// Launch is the speed and direction of new particles. Angles are in radians.
type Launch struct {
	Speed, SpeedVariation             float32
	Declination, DeclinationVariation float32 // from the Z axis
	PlanarAngle, PlanarAngleVariation float32 // about the Z axis
}

// NiPSysEmitter is the start of the modifiers that make particles.
type NiPSysEmitter struct {
	NiPSysModifier
	Launch                      Launch
	InitialColor                Color4
	InitialRadius               float32
	RadiusVariation             float32 // from version 10.4.0.1
	LifeSpan, LifeSpanVariation float32
}

func (b *NiPSysEmitter) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Launch)
	numbers(s, &b.InitialColor)
	numbers(s, &b.InitialRadius)
	if s.hasRadiusVariation() {
		numbers(s, &b.RadiusVariation)
	}
	numbers(s, &b.LifeSpan, &b.LifeSpanVariation)
}

// NiPSysVolumeEmitter is the start of the emitters that fill a space around an object. It is the struct of
// BSPSysArrayEmitter, which emits from the nodes below that object.
type NiPSysVolumeEmitter struct {
	NiPSysEmitter
	Origin Ref[NiAVObject]
}

func (b *NiPSysVolumeEmitter) layout(s *stream) {
	b.NiPSysEmitter.layout(s)
	if s.hasParticleModifiers() {
		ptr(s, &b.Origin)
	}
}

// NiPSysBoxEmitter makes particles in a box.
type NiPSysBoxEmitter struct {
	NiPSysVolumeEmitter
	Width, Height, Depth float32
}

func (b *NiPSysBoxEmitter) layout(s *stream) {
	b.NiPSysVolumeEmitter.layout(s)
	numbers(s, &b.Width, &b.Height, &b.Depth)
}

// NiPSysCylinderEmitter makes particles in a cylinder.
type NiPSysCylinderEmitter struct {
	NiPSysVolumeEmitter
	Radius, Height float32
}

func (b *NiPSysCylinderEmitter) layout(s *stream) {
	b.NiPSysVolumeEmitter.layout(s)
	numbers(s, &b.Radius, &b.Height)
}

// NiPSysSphereEmitter makes particles in a sphere.
type NiPSysSphereEmitter struct {
	NiPSysVolumeEmitter
	Radius float32
}

func (b *NiPSysSphereEmitter) layout(s *stream) {
	b.NiPSysVolumeEmitter.layout(s)
	numbers(s, &b.Radius)
}

// EmitDirection says which way the particles of a mesh emitter go: 0 along its normals, 1 at random, 2 along its axis.
type EmitDirection uint32

// String returns the direction's name.
func (d EmitDirection) String() string { return nameOrNumber(d, "normals", "random", "axis") }

// EmitPlace says where on a mesh particles appear: 0 at vertices, 1 and 2 at the centres of faces and of edges,
// 3 and 4 anywhere on them.
type EmitPlace uint32

// String returns the place's name.
func (p EmitPlace) String() string {
	return nameOrNumber(p, "vertices", "face centres", "edge centres", "faces", "edges")
}

// NiPSysMeshEmitter makes particles on the surface of shapes.
type NiPSysMeshEmitter struct {
	NiPSysEmitter
	Meshes    []Ref[NiAVObject]
	Direction EmitDirection
	Place     EmitPlace
	Axis      Vec3
}

func (b *NiPSysMeshEmitter) layout(s *stream) {
	b.NiPSysEmitter.layout(s)
	ptrs(s, &b.Meshes)
	numbers(s, &b.Direction)
	numbers(s, &b.Place)
	numbers(s, &b.Axis)
}
