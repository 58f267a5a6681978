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

func (b *NiPSysModifier) layout(s *stream) {
	s.sharedString(&b.Name)
	numbers(s, &b.Order)
	ptr(s, &b.System)
	s.bool(&b.Active)
}

// NiPSysAgeDeathModifier ages particles and removes the dead.
type NiPSysAgeDeathModifier struct {
	NiPSysModifier
	SpawnOnDeath bool
	Spawner      Ref[NiPSysSpawnModifier]
}

func (b *NiPSysAgeDeathModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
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

func (b *NiPSysSpawnModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Generations)
	numbers(s, &b.Chance)
	numbers(s, &b.MinCount, &b.MaxCount)
	numbers(s, &b.SpeedVariation, &b.DirectionVariation, &b.LifeSpan, &b.LifeSpanVariation)
}

// NiPSysPartSpawnModifier makes particles spawn while they live.
type NiPSysPartSpawnModifier struct {
	NiPSysModifier
	PerSecond, Time float32
	Spawner         Ref[NiPSysSpawnModifier]
}

func (b *NiPSysPartSpawnModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.PerSecond, &b.Time)
	ref(s, &b.Spawner)
}

// NiPSysBoundUpdateModifier keeps a system's bounding sphere up to date.
type NiPSysBoundUpdateModifier struct {
	NiPSysModifier
	UpdateSkip uint16
}

func (b *NiPSysBoundUpdateModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.UpdateSkip)
}

// NiPSysColorModifier colours particles by their age.
type NiPSysColorModifier struct {
	NiPSysModifier
	Data Ref[NiColorData]
}

func (b *NiPSysColorModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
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

func (b *NiPSysGrowFadeModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.GrowTime)
	numbers(s, &b.GrowGeneration)
	numbers(s, &b.FadeTime)
	numbers(s, &b.FadeGeneration)
	if s.sinceFallout3() {
		numbers(s, &b.BaseScale)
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

func (b *NiPSysRotationModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Speed)
	if s.hasParticleSpin() {
		numbers(s, &b.SpeedVariation)
		if s.sinceFallout76() {
			numbers(s, &b.UnknownVector)
			numbers(s, &b.UnknownByte)
		}
		numbers(s, &b.Angle, &b.AngleVariation)
		s.bool(&b.RandomSign)
	}
	s.bool(&b.RandomAxis)
	numbers(s, &b.Axis)
}

// NiPSysMeshUpdateModifier gives mesh particles their meshes.
type NiPSysMeshUpdateModifier struct {
	NiPSysModifier
	Meshes []Ref[NiAVObject]
}

func (b *NiPSysMeshUpdateModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	refs(s, &b.Meshes)
}

// BSPSysHavokUpdateModifier hands mesh particles over to physics.
type BSPSysHavokUpdateModifier struct {
	NiPSysMeshUpdateModifier
	Modifier Ref[NiPSysModifier]
}

func (b *BSPSysHavokUpdateModifier) layout(s *stream) {
	b.NiPSysMeshUpdateModifier.layout(s)
	ref(s, &b.Modifier)
}

// BSPSysInheritVelocityModifier gives new particles some of an object's velocity.
type BSPSysInheritVelocityModifier struct {
	NiPSysModifier
	From                        Ref[NiAVObject]
	Chance, Multiple, Variation float32
}

func (b *BSPSysInheritVelocityModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	ptr(s, &b.From)
	numbers(s, &b.Chance, &b.Multiple, &b.Variation)
}

// BSPSysLODModifier emits fewer and larger particles with distance.
type BSPSysLODModifier struct {
	NiPSysModifier
	BeginDistance, EndDistance, EndEmitScale, EndSize float32
}

func (b *BSPSysLODModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.BeginDistance, &b.EndDistance, &b.EndEmitScale, &b.EndSize)
}

// BSPSysRecycleBoundModifier keeps particles within a box around an object.
type BSPSysRecycleBoundModifier struct {
	NiPSysModifier
	Offset, Extent Vec3
	Origin         Ref[NiAVObject]
}

func (b *BSPSysRecycleBoundModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Offset, &b.Extent)
	ptr(s, &b.Origin)
}

// BSPSysScaleModifier sizes particles by their age.
type BSPSysScaleModifier struct {
	NiPSysModifier
	Scales []float32
}

func (b *BSPSysScaleModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	countedArray[uint32](s, &b.Scales)
}

// BSPSysSimpleColorModifier takes particles through three colours. Its times are shares of a life.
type BSPSysSimpleColorModifier struct {
	NiPSysModifier
	FadeIn, FadeOut                                float32
	Color1End, Color2Start, Color2End, Color3Start float32
	Colors                                         [3]Color4
	Unknown                                        [26]uint16 // from Fallout 76
}

func (b *BSPSysSimpleColorModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.FadeIn, &b.FadeOut, &b.Color1End, &b.Color2Start, &b.Color2End, &b.Color3Start)
	numbers(s, &b.Colors)
	if s.sinceFallout76() {
		numbers(s, &b.Unknown)
	}
}

// BSPSysStripUpdateModifier extends the ribbons of strip particles.
type BSPSysStripUpdateModifier struct {
	NiPSysModifier
	Interval float32
}

func (b *BSPSysStripUpdateModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Interval)
}

// BSPSysSubTexModifier takes particles through the cells of a texture atlas.
type BSPSysSubTexModifier struct {
	NiPSysModifier
	StartFrame, StartFrameVariation, EndFrame float32
	LoopStartFrame, LoopStartFrameVariation   float32
	FrameCount, FrameCountVariation           float32
}

func (b *BSPSysSubTexModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.StartFrame, &b.StartFrameVariation, &b.EndFrame, &b.LoopStartFrame, &b.LoopStartFrameVariation)
	numbers(s, &b.FrameCount, &b.FrameCountVariation)
}

// BSParentVelocityModifier gives particles some of their system's velocity.
type BSParentVelocityModifier struct {
	NiPSysModifier
	Damping float32
}

func (b *BSParentVelocityModifier) layout(s *stream) {
	b.NiPSysModifier.layout(s)
	numbers(s, &b.Damping)
}
