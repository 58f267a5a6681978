package block

func init() {
	register[NiPSysGravityModifier]("NiPSysGravityModifier")
	register[NiPSysDragModifier]("NiPSysDragModifier")
	register[NiPSysBombModifier]("NiPSysBombModifier")
	register[BSWindModifier]("BSWindModifier")
	register[NiPSysGravityFieldModifier]("NiPSysGravityFieldModifier")
	register[NiPSysVortexFieldModifier]("NiPSysVortexFieldModifier")
	register[NiPSysDragFieldModifier]("NiPSysDragFieldModifier")
	register[NiPSysTurbulenceFieldModifier]("NiPSysTurbulenceFieldModifier")
	register[NiPSysAirFieldModifier]("NiPSysAirFieldModifier")
	register[NiPSysRadialFieldModifier]("NiPSysRadialFieldModifier")
	register[NiPSysColliderManager]("NiPSysColliderManager")
	register[NiPSysPlanarCollider]("NiPSysPlanarCollider")
	register[NiPSysSphericalCollider]("NiPSysSphericalCollider")
}

func (v Version) hasWorldAlignedGravity() bool { return v.Stream > 16 }

// ForceKind is 0 for a force along an axis, and 1 for one towards a point.
type ForceKind uint32

// String returns the kind's name.
func (k ForceKind) String() string { return nameOrNumber(k, "planar", "spherical") }

// DecayKind says how a force weakens with distance: 0 not at all, 1 linearly, 2 exponentially.
type DecayKind uint32

// String returns the kind's name.
func (k DecayKind) String() string { return nameOrNumber(k, "none", "linear", "exponential") }

// Symmetry is the shape of a blast: 0 a sphere, 1 a cylinder, 2 a plane.
type Symmetry uint32

// String returns the shape's name.
func (y Symmetry) String() string { return nameOrNumber(y, "spherical", "cylindrical", "planar") }

// NiPSysGravityModifier pulls particles.
type NiPSysGravityModifier struct {
	NiPSysModifier
	Origin                      Ref[NiAVObject]
	Axis                        Vec3
	Decay, Strength             float32
	Kind                        ForceKind
	Turbulence, TurbulenceScale float32
	WorldAligned                bool // after Oblivion
}

func (b *NiPSysGravityModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	ptr(s, &b.Origin)
	numbers(s, &b.Axis)
	numbers(s, &b.Decay, &b.Strength)
	numbers(s, &b.Kind)
	numbers(s, &b.Turbulence, &b.TurbulenceScale)
	if s.hasWorldAlignedGravity() {
		s.bool(&b.WorldAligned)
	}
}

// NiPSysDragModifier slows particles along an axis.
type NiPSysDragModifier struct {
	NiPSysModifier
	Origin                          Ref[NiAVObject]
	Axis                            Vec3
	Percentage, Range, RangeFalloff float32
}

func (b *NiPSysDragModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	ptr(s, &b.Origin)
	numbers(s, &b.Axis)
	numbers(s, &b.Percentage, &b.Range, &b.RangeFalloff)
}

// NiPSysBombModifier pushes particles away.
type NiPSysBombModifier struct {
	NiPSysModifier
	Origin        Ref[NiAVObject]
	Axis          Vec3
	Decay, DeltaV float32
	DecayKind     DecayKind
	Symmetry      Symmetry
}

func (b *NiPSysBombModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	ptr(s, &b.Origin)
	numbers(s, &b.Axis)
	numbers(s, &b.Decay, &b.DeltaV)
	numbers(s, &b.DecayKind)
	numbers(s, &b.Symmetry)
}

// BSWindModifier lets the weather blow particles.
type BSWindModifier struct {
	NiPSysModifier
	Strength float32
}

func (b *BSWindModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Strength)
}

// NiPSysFieldModifier is the start of the forces that spread from an object.
type NiPSysFieldModifier struct {
	NiPSysModifier
	Origin                 Ref[NiAVObject]
	Magnitude, Attenuation float32
	UseMaxDistance         bool
	MaxDistance            float32
}

func (b *NiPSysFieldModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	// The object belongs to the node tree, and may be an ancestor of the system.
	ptr(s, &b.Origin)
	numbers(s, &b.Magnitude, &b.Attenuation)
	s.bool(&b.UseMaxDistance)
	numbers(s, &b.MaxDistance)
}

// NiPSysGravityFieldModifier pulls particles in a direction.
type NiPSysGravityFieldModifier struct {
	NiPSysFieldModifier
	Direction Vec3
}

func (b *NiPSysGravityFieldModifier) layout(s *stream) {
	b.NiPSysFieldModifier.layout(s)
	numbers(s, &b.Direction)
}

// NiPSysVortexFieldModifier whirls particles about a direction.
type NiPSysVortexFieldModifier NiPSysGravityFieldModifier

func (b *NiPSysVortexFieldModifier) layout(s *stream) { (*NiPSysGravityFieldModifier)(b).layout(s) }

// NiPSysDragFieldModifier slows particles.
type NiPSysDragFieldModifier struct {
	NiPSysFieldModifier
	UseDirection bool
	Direction    Vec3
}

func (b *NiPSysDragFieldModifier) layout(s *stream) {
	b.NiPSysFieldModifier.layout(s)
	s.bool(&b.UseDirection)
	numbers(s, &b.Direction)
}

// NiPSysTurbulenceFieldModifier shakes particles.
type NiPSysTurbulenceFieldModifier struct {
	NiPSysFieldModifier
	Frequency float32
}

func (b *NiPSysTurbulenceFieldModifier) layout(s *stream) {
	b.NiPSysFieldModifier.layout(s)
	numbers(s, &b.Frequency)
}

// NiPSysAirFieldModifier carries particles along in moving air.
type NiPSysAirFieldModifier struct {
	NiPSysFieldModifier
	Direction                                    Vec3
	AirFriction, InheritVelocity                 float32
	InheritRotation, ComponentOnly, EnableSpread bool
	Spread                                       float32
}

func (b *NiPSysAirFieldModifier) layout(s *stream) {
	b.NiPSysFieldModifier.layout(s)
	numbers(s, &b.Direction)
	numbers(s, &b.AirFriction, &b.InheritVelocity)
	s.bool(&b.InheritRotation, &b.ComponentOnly, &b.EnableSpread)
	numbers(s, &b.Spread)
}

// NiPSysRadialFieldModifier pushes particles away from its object.
type NiPSysRadialFieldModifier struct {
	NiPSysFieldModifier
	RadialType float32
}

func (b *NiPSysRadialFieldModifier) layout(s *stream) {
	b.NiPSysFieldModifier.layout(s)
	numbers(s, &b.RadialType)
}

// NiPSysColliderManager holds the chain of shapes that particles bounce off.
type NiPSysColliderManager struct {
	NiPSysModifier
	Collider Ref[NiPSysCollider]
}

func (b *NiPSysColliderManager) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	ref(s, &b.Collider)
}

// NiPSysCollider is the start of the shapes that particles bounce off.
type NiPSysCollider struct {
	Object
	Bounce                       float32
	SpawnOnCollide, DieOnCollide bool
	Spawner                      Ref[NiPSysSpawnModifier]
	Manager                      Ref[NiPSysColliderManager]
	Next                         Ref[NiPSysCollider]
	Origin                       Ref[NiAVObject]
}

func (b *NiPSysCollider) layout(s *stream) {
	numbers(s, &b.Bounce)
	s.bool(&b.SpawnOnCollide, &b.DieOnCollide)
	ref(s, &b.Spawner)
	ptr(s, &b.Manager)
	ref(s, &b.Next)
	ptr(s, &b.Origin)
}

// NiPSysPlanarCollider is a rectangle that particles bounce off.
type NiPSysPlanarCollider struct {
	NiPSysCollider
	Width, Height float32
	XAxis, YAxis  Vec3
}

func (b *NiPSysPlanarCollider) layout(s *stream) {
	b.NiPSysCollider.layout(s)
	numbers(s, &b.Width, &b.Height)
	numbers(s, &b.XAxis, &b.YAxis)
}

// NiPSysSphericalCollider is a sphere that particles bounce off.
type NiPSysSphericalCollider struct {
	NiPSysCollider
	Radius float32
}

func (b *NiPSysSphericalCollider) layout(s *stream) {
	b.NiPSysCollider.layout(s)
	numbers(s, &b.Radius)
}
