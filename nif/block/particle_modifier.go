package block

func init() {
	register[NiPSysModifier]("NiPSysPositionModifier")
	register[NiPSysAgeDeathModifier]("NiPSysAgeDeathModifier")
	register[NiPSysSpawnModifier]("NiPSysSpawnModifier")
	register[NiPSysPartSpawnModifier]("NiPSysPartSpawnModifier")
	register[NiPSysBoundUpdateModifier]("NiPSysBoundUpdateModifier")
	register[NiPSysColorModifier]("NiPSysColorModifier")
	register[NiPSysGrowFadeModifier]("NiPSysGrowFadeModifier")
	register[NiPSysRotationModifier]("NiPSysRotationModifier")
	register[NiPSysMeshUpdateModifier]("NiPSysMeshUpdateModifier")
	register[BSPSysHavokUpdateModifier]("BSPSysHavokUpdateModifier")
	register[BSPSysInheritVelocityModifier]("BSPSysInheritVelocityModifier")
	register[BSPSysLODModifier]("BSPSysLODModifier")
	register[BSPSysRecycleBoundModifier]("BSPSysRecycleBoundModifier")
	register[BSPSysScaleModifier]("BSPSysScaleModifier")
	register[BSPSysSimpleColorModifier]("BSPSysSimpleColorModifier")
	register[BSPSysStripUpdateModifier]("BSPSysStripUpdateModifier")
	register[BSPSysSubTexModifier]("BSPSysSubTexModifier")
	register[BSParentVelocityModifier]("BSParentVelocityModifier")
}

// NiPSysModifier is the start of every step in updating a [NiParticleSystem]. It is the struct of
// NiPSysPositionModifier, which moves particles by their velocity.
type NiPSysModifier struct {
	Object
	Name   string
	Order  uint32 // modifiers run from the lowest to the highest
	System Ref[NiParticleSystem]
	Active bool
}

func (b *NiPSysModifier) blockName() string { return b.Name }

func (b *NiPSysModifier) code(s *stream) {
	s.str(&b.Name)
	val(s, &b.Order)
	ptr(s, &b.System)
	s.bool(&b.Active)
}

// NiPSysAgeDeathModifier ages particles and removes the dead.
type NiPSysAgeDeathModifier struct {
	NiPSysModifier
	SpawnOnDeath bool
	Spawner      Ref[NiPSysSpawnModifier]
}

func (b *NiPSysAgeDeathModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	s.bool(&b.SpawnOnDeath)
	ref(s, &b.Spawner)
}

// NiPSysSpawnModifier makes new particles from old ones.
type NiPSysSpawnModifier struct {
	NiPSysModifier
	Generations                        uint16
	Chance                             float32
	MinCount, MaxCount                 uint16
	SpeedVariation, DirectionVariation float32
	LifeSpan, LifeSpanVariation        float32
}

func (b *NiPSysSpawnModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.Generations)
	val(s, &b.Chance)
	val(s, &b.MinCount, &b.MaxCount)
	val(s, &b.SpeedVariation, &b.DirectionVariation, &b.LifeSpan, &b.LifeSpanVariation)
}

// NiPSysPartSpawnModifier makes particles spawn while they live.
type NiPSysPartSpawnModifier struct {
	NiPSysModifier
	PerSecond, Time float32
	Spawner         Ref[NiPSysSpawnModifier]
}

func (b *NiPSysPartSpawnModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.PerSecond, &b.Time)
	ref(s, &b.Spawner)
}

// NiPSysBoundUpdateModifier keeps a system's bounding sphere up to date.
type NiPSysBoundUpdateModifier struct {
	NiPSysModifier
	UpdateSkip uint16
}

func (b *NiPSysBoundUpdateModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.UpdateSkip)
}

// NiPSysColorModifier colours particles by their age.
type NiPSysColorModifier struct {
	NiPSysModifier
	Data Ref[NiColorData]
}

func (b *NiPSysColorModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	ref(s, &b.Data)
}

// NiPSysGrowFadeModifier grows new particles and shrinks dying ones.
type NiPSysGrowFadeModifier struct {
	NiPSysModifier
	GrowTime       float32
	GrowGeneration uint16
	FadeTime       float32
	FadeGeneration uint16
	BaseScale      float32 // from Fallout 3
}

func (b *NiPSysGrowFadeModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.GrowTime)
	val(s, &b.GrowGeneration)
	val(s, &b.FadeTime)
	if val(s, &b.FadeGeneration); s.sinceFallout3() {
		val(s, &b.BaseScale)
	}
}

// NiPSysRotationModifier spins particles. Before version 20.0.0.2 it has only a speed and an axis.
type NiPSysRotationModifier struct {
	NiPSysModifier
	Speed, SpeedVariation  float32
	UnknownVector          Vec4  // from Fallout 76
	UnknownByte            uint8 // from Fallout 76
	Angle, AngleVariation  float32
	RandomSign, RandomAxis bool
	Axis                   Vec3
}

func (b *NiPSysRotationModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	if val(s, &b.Speed); s.hasParticleSpin() {
		if val(s, &b.SpeedVariation); s.sinceFallout76() {
			val(s, &b.UnknownVector)
			val(s, &b.UnknownByte)
		}
		val(s, &b.Angle, &b.AngleVariation)
		s.bool(&b.RandomSign)
	}
	s.bool(&b.RandomAxis)
	val(s, &b.Axis)
}

// NiPSysMeshUpdateModifier gives mesh particles their meshes.
type NiPSysMeshUpdateModifier struct {
	NiPSysModifier
	Meshes []Ref[NiAVObject]
}

func (b *NiPSysMeshUpdateModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	refs(s, &b.Meshes)
}

// BSPSysHavokUpdateModifier hands mesh particles over to physics.
type BSPSysHavokUpdateModifier struct {
	NiPSysMeshUpdateModifier
	Modifier Ref[NiPSysModifier]
}

func (b *BSPSysHavokUpdateModifier) code(s *stream) {
	b.NiPSysMeshUpdateModifier.code(s)
	ref(s, &b.Modifier)
}

// BSPSysInheritVelocityModifier gives new particles some of an object's velocity.
type BSPSysInheritVelocityModifier struct {
	NiPSysModifier
	From                        Ref[NiAVObject]
	Chance, Multiple, Variation float32
}

func (b *BSPSysInheritVelocityModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	ptr(s, &b.From)
	val(s, &b.Chance, &b.Multiple, &b.Variation)
}

// BSPSysLODModifier emits fewer and larger particles with distance.
type BSPSysLODModifier struct {
	NiPSysModifier
	BeginDistance, EndDistance, EndEmitScale, EndSize float32
}

func (b *BSPSysLODModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.BeginDistance, &b.EndDistance, &b.EndEmitScale, &b.EndSize)
}

// BSPSysRecycleBoundModifier keeps particles within a box around an object.
type BSPSysRecycleBoundModifier struct {
	NiPSysModifier
	Offset, Extent Vec3
	Origin         Ref[NiAVObject]
}

func (b *BSPSysRecycleBoundModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.Offset, &b.Extent)
	ptr(s, &b.Origin)
}

// BSPSysScaleModifier sizes particles by their age.
type BSPSysScaleModifier struct {
	NiPSysModifier
	Scales []float32
}

func (b *BSPSysScaleModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	list[uint32](s, &b.Scales)
}

// BSPSysSimpleColorModifier takes particles through three colours. Its times are shares of a life.
type BSPSysSimpleColorModifier struct {
	NiPSysModifier
	FadeIn, FadeOut                                float32
	Color1End, Color2Start, Color2End, Color3Start float32
	Colors                                         [3]Color4
	Unknown                                        [26]uint16 // from Fallout 76
}

func (b *BSPSysSimpleColorModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.FadeIn, &b.FadeOut, &b.Color1End, &b.Color2Start, &b.Color2End, &b.Color3Start)
	if val(s, &b.Colors); s.sinceFallout76() {
		val(s, &b.Unknown)
	}
}

// BSPSysStripUpdateModifier extends the ribbons of strip particles.
type BSPSysStripUpdateModifier struct {
	NiPSysModifier
	Interval float32
}

func (b *BSPSysStripUpdateModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.Interval)
}

// BSPSysSubTexModifier takes particles through the cells of a texture atlas.
type BSPSysSubTexModifier struct {
	NiPSysModifier
	StartFrame, StartFrameVariation, EndFrame float32
	LoopStartFrame, LoopStartFrameVariation   float32
	FrameCount, FrameCountVariation           float32
}

func (b *BSPSysSubTexModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.StartFrame, &b.StartFrameVariation, &b.EndFrame, &b.LoopStartFrame, &b.LoopStartFrameVariation)
	val(s, &b.FrameCount, &b.FrameCountVariation)
}

// BSParentVelocityModifier gives particles some of their system's velocity.
type BSParentVelocityModifier struct {
	NiPSysModifier
	Damping float32
}

func (b *BSParentVelocityModifier) code(s *stream) {
	b.NiPSysModifier.code(s)
	val(s, &b.Damping)
}
