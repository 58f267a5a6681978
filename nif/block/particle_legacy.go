package block

func init() {
	register[NiParticleSystemController]("NiParticleSystemController", "NiBSPArrayController")
	register[NiGravity]("NiGravity")
	register[NiParticleBomb]("NiParticleBomb")
	register[NiParticleColorModifier]("NiParticleColorModifier")
	register[NiParticleGrowFade]("NiParticleGrowFade")
	register[NiParticleRotation]("NiParticleRotation")
	register[NiPlanarCollider]("NiPlanarCollider")
	register[NiSphericalCollider]("NiSphericalCollider")
}

func (v Version) hasStaticBound() bool     { return v.since(3, 3, 0, 15) }
func (v Version) hasBombSymmetry() bool    { return v.since(4, 1, 0, 12) }
func (v Version) hasColliderOptions() bool { return v.since(4, 2, 0, 2) }

// NiParticleSystemController emits and moves Morrowind's particles. It is also the struct of NiBSPArrayController,
// which emits from every node below the emitter.
type NiParticleSystemController struct {
	NiTimeController
	Launch                         Launch
	InitialNormal                  Vec3
	InitialColor                   Color4
	InitialSize                    float32
	EmitStartTime, EmitStopTime    float32
	Reset                          bool
	BirthRate                      float32
	LifeSpan, LifeSpanVariation    float32
	UseBirthRate, SpawnOnDeath     bool
	EmitterSize                    Vec3
	Emitter                        Ref[NiAVObject]
	SpawnGenerations               uint16
	SpawnChance                    float32
	SpawnMultiplier                uint16
	SpawnSpeedChaos, SpawnDirChaos float32
	NumActive                      uint16
	Particles                      []Particle
	EmitterModifier                Ref[Object]
	Modifier, Collider             Ref[NiParticleModifier] // each the first of a chain
	StaticBound                    bool
}

func (b *NiParticleSystemController) layout(s *stream) {
	b.NiTimeController.layout(s)
	numbers(s, &b.Launch)
	numbers(s, &b.InitialNormal)
	numbers(s, &b.InitialColor)
	numbers(s, &b.InitialSize, &b.EmitStartTime, &b.EmitStopTime)
	s.byteBool(&b.Reset)
	numbers(s, &b.BirthRate, &b.LifeSpan, &b.LifeSpanVariation)
	s.byteBool(&b.UseBirthRate)
	s.byteBool(&b.SpawnOnDeath)
	numbers(s, &b.EmitterSize)
	ptr(s, &b.Emitter)
	numbers(s, &b.SpawnGenerations)
	numbers(s, &b.SpawnChance)
	numbers(s, &b.SpawnMultiplier)
	numbers(s, &b.SpawnSpeedChaos, &b.SpawnDirChaos)
	n := count[uint16](s, &b.Particles)
	numbers(s, &b.NumActive)
	eachItem(s, &b.Particles, n, 28, (*Particle).layout)
	ref(s, &b.EmitterModifier)
	ref(s, &b.Modifier, &b.Collider)
	if s.hasStaticBound() {
		s.byteBool(&b.StaticBound)
	}
}

// NiParticleModifier is the start of every modifier of a [NiParticleSystemController].
type NiParticleModifier struct {
	Object
	Next       Ref[NiParticleModifier]
	Controller Ref[NiParticleSystemController]
}

func (b *NiParticleModifier) layout(s *stream) {
	ref(s, &b.Next)
	ptr(s, &b.Controller)
}

// NiGravity pulls particles.
type NiGravity struct {
	NiParticleModifier
	Decay, Force        float32
	Kind                ForceKind
	Position, Direction Vec3
}

func (b *NiGravity) layout(s *stream) {
	b.NiParticleModifier.layout(s)
	numbers(s, &b.Decay, &b.Force)
	numbers(s, &b.Kind)
	numbers(s, &b.Position, &b.Direction)
}

// NiParticleBomb pushes particles away for a while.
type NiParticleBomb struct {
	NiParticleModifier
	Decay, Duration, DeltaV, Start float32
	DecayKind                      DecayKind
	Symmetry                       Symmetry // from version 4.1.0.12
	Position, Direction            Vec3
}

func (b *NiParticleBomb) layout(s *stream) {
	b.NiParticleModifier.layout(s)
	numbers(s, &b.Decay, &b.Duration, &b.DeltaV, &b.Start)
	numbers(s, &b.DecayKind)
	if s.hasBombSymmetry() {
		numbers(s, &b.Symmetry)
	}
	numbers(s, &b.Position, &b.Direction)
}

// NiParticleColorModifier colours particles by their age.
type NiParticleColorModifier struct {
	NiParticleModifier
	Data Ref[NiColorData]
}

func (b *NiParticleColorModifier) layout(s *stream) {
	b.NiParticleModifier.layout(s)
	ref(s, &b.Data)
}

// NiParticleGrowFade grows new particles and shrinks dying ones.
type NiParticleGrowFade struct {
	NiParticleModifier
	GrowTime, FadeTime float32
}

func (b *NiParticleGrowFade) layout(s *stream) {
	b.NiParticleModifier.layout(s)
	numbers(s, &b.GrowTime, &b.FadeTime)
}

// NiParticleRotation spins particles.
type NiParticleRotation struct {
	NiParticleModifier
	RandomAxis bool
	Axis       Vec3
	Speed      float32
}

func (b *NiParticleRotation) layout(s *stream) {
	b.NiParticleModifier.layout(s)
	s.byteBool(&b.RandomAxis)
	numbers(s, &b.Axis)
	numbers(s, &b.Speed)
}

// NiParticleCollider is the start of the shapes that Morrowind's particles bounce off.
type NiParticleCollider struct {
	NiParticleModifier
	Bounce                       float32
	SpawnOnCollide, DieOnCollide bool // from version 4.2.0.2
}

func (b *NiParticleCollider) layout(s *stream) {
	b.NiParticleModifier.layout(s)
	numbers(s, &b.Bounce)
	if s.hasColliderOptions() {
		s.bool(&b.SpawnOnCollide, &b.DieOnCollide)
	}
}

// NiPlanarCollider is a rectangle that particles bounce off.
type NiPlanarCollider struct {
	NiParticleCollider
	Height, Width          float32
	Position, XAxis, YAxis Vec3
	Plane                  Plane
}

func (b *NiPlanarCollider) layout(s *stream) {
	b.NiParticleCollider.layout(s)
	numbers(s, &b.Height, &b.Width)
	numbers(s, &b.Position, &b.XAxis, &b.YAxis)
	numbers(s, &b.Plane)
}

// NiSphericalCollider is a sphere that particles bounce off.
type NiSphericalCollider struct {
	NiParticleCollider
	Radius   float32
	Position Vec3
}

func (b *NiSphericalCollider) layout(s *stream) {
	b.NiParticleCollider.layout(s)
	numbers(s, &b.Radius)
	numbers(s, &b.Position)
}
