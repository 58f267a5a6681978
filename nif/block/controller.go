package block

func init() {
	register[NiTimeController]("NiTimeController", "NiPSysUpdateCtlr", "NiPSysResetOnLoopCtlr")
	register[NiSingleInterpController](
		"NiLightDimmerController", "NiLightIntensityController", "NiLightRadiusController", "BSFrustumFOVController",
		"BSMaterialEmittanceMultController", "BSNiAlphaPropertyTestRefController", "BSRefractionStrengthController",
	)
	register[NiTransformController]("NiTransformController", "NiKeyframeController")
	register[BSKeyframeController]("BSKeyframeController")
	register[NiMultiTargetTransformController]("NiMultiTargetTransformController")
	register[NiVisController]("NiVisController")
	register[NiAlphaController]("NiAlphaController")
	register[NiMaterialColorController]("NiMaterialColorController")
	register[NiLightColorController]("NiLightColorController")
	register[NiTextureTransformController]("NiTextureTransformController")
	register[NiFlipController]("NiFlipController")
	register[NiUVController]("NiUVController")
	register[NiFloatExtraDataController]("NiFloatExtraDataController")
	register[NiGeomMorpherController]("NiGeomMorpherController")
	register[NiMorphWeightsController]("NiMorphWeightsController")
	register[NiPathController]("NiPathController")
	register[NiLookAtController]("NiLookAtController")
	register[NiBoneLODController]("NiBoneLODController", "NiBSBoneLODController")
	register[BSShaderController](
		"BSLightingShaderPropertyFloatController", "BSLightingShaderPropertyColorController",
		"BSLightingShaderPropertyUShortController", "BSEffectShaderPropertyFloatController",
		"BSEffectShaderPropertyColorController",
	)
	register[BSRefractionFirePeriodController]("BSRefractionFirePeriodController")
	register[BSLagBoneController]("BSLagBoneController")
	register[BSProceduralLightningController]("BSProceduralLightningController")
}

func (v Version) hasInterpolators() bool      { return v.since(10, 1, 0, 104) }
func (v Version) hasManagedFlag() bool        { return v.hasInterpolators() && v.until(10, 1, 0, 108) }
func (v Version) hasControllerOptions() bool  { return v.since(10, 1, 0, 0) }
func (v Version) hasControlledDataName() bool { return v.since(10, 2, 0, 0) }
func (v Version) hasControlledDataRaw() bool  { return v.until(10, 1, 0, 0) }
func (v Version) hasMorpherFlags() bool       { return v.since(10, 0, 1, 2) }
func (v Version) hasAlwaysUpdate() bool       { return v.since(4, 0, 0, 2) }
func (v Version) hasMorpherWeights() bool     { return v.since(20, 1, 0, 3) }
func (v Version) hasLODSkins() bool           { return v.since(4, 2, 2, 0) && v.Stream == 0 }
func (v Version) hasMorpherTail() bool {
	return v.since(10, 2, 0, 0) && v.until(20, 0, 0, 5) && v.Stream > 9
}

// CycleType says what an animation does at its end.
type CycleType uint32

// The cycle types.
const (
	CycleLoop CycleType = iota
	CycleReverse
	CycleClamp
)

// String returns the type's name.
func (c CycleType) String() string { return nameOrNumber(c, "loop", "reverse", "clamp") }

// Cycle returns the cycle type in the controller's flags.
func (b *NiTimeController) Cycle() CycleType { return CycleType(b.Flags >> 1 & 3) }

// Active reports whether the controller's flags let it run.
func (b *NiTimeController) Active() bool { return b.Flags&(1<<3) != 0 }

// NiInterpController is the start of the controllers that a sequence can drive.
type NiInterpController struct {
	NiTimeController
	ManagerControlled bool // from version 10.1.0.104 to 10.1.0.108; later it is bit 5 of the flags
}

func (b *NiInterpController) layout(s *stream) {
	b.NiTimeController.layout(s)
	if s.hasManagedFlag() {
		s.bool(&b.ManagerControlled)
	}
}

// NiSingleInterpController sets one value. Before version 10.1.0.104 there are no interpolators, and the types that
// extend it link to their keys in a field named Data.
//
// It is the struct of NiLightDimmerController, NiLightIntensityController, NiLightRadiusController,
// BSFrustumFOVController, BSMaterialEmittanceMultController, BSNiAlphaPropertyTestRefController and
// BSRefractionStrengthController.
type NiSingleInterpController struct {
	NiInterpController
	Interpolator Ref[NiInterpolator]
}

func (b *NiSingleInterpController) layout(s *stream) {
	b.NiInterpController.layout(s)
	if s.hasInterpolators() {
		ref(s, &b.Interpolator)
	}
}

// ownKeys reads or writes the link from a controller to its keys, in the versions without interpolators.
func ownKeys[T any](s *stream, data *Ref[T]) {
	if !s.hasInterpolators() {
		ref(s, data)
	}
}

// NiTransformController moves an object. It is also the struct of NiKeyframeController, its older name.
type NiTransformController struct {
	NiSingleInterpController
	Data Ref[NiTransformData]
}

func (b *NiTransformController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	ownKeys(s, &b.Data)
}

// BSKeyframeController moves an object, and has a second set of keys.
type BSKeyframeController struct {
	NiTransformController
	SecondData Ref[NiTransformData]
}

func (b *BSKeyframeController) layout(s *stream) {
	b.NiTransformController.layout(s)
	ref(s, &b.SecondData)
}

// NiMultiTargetTransformController lists the objects that a manager's sequences move.
type NiMultiTargetTransformController struct {
	NiInterpController
	ExtraTargets []Ref[NiAVObject]
}

func (b *NiMultiTargetTransformController) layout(s *stream) {
	b.NiInterpController.layout(s)
	linkArray(s, &b.ExtraTargets, count[uint16](s, &b.ExtraTargets), true)
}

// NiVisController shows and hides an object.
type NiVisController struct {
	NiSingleInterpController
	Data Ref[NiVisData]
}

func (b *NiVisController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	ownKeys(s, &b.Data)
}

// NiAlphaController sets a material's opacity.
type NiAlphaController struct {
	NiSingleInterpController
	Data Ref[NiFloatData]
}

func (b *NiAlphaController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	ownKeys(s, &b.Data)
}

// NiMaterialColorController sets one of a material's colours.
type NiMaterialColorController struct {
	NiSingleInterpController
	Color uint16 // ambient, diffuse, specular or emissive; before version 10.1.0.0 it is in the flags, from bit 4
	Data  Ref[NiPosData]
}

func (b *NiMaterialColorController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	if s.hasControllerOptions() {
		numbers(s, &b.Color)
	}
	ownKeys(s, &b.Data)
}

// Variable returns the number of the colour, wherever a file of some version keeps it.
func (b *NiMaterialColorController) Variable(v Version) int {
	if v.hasControllerOptions() {
		return int(b.Color)
	}
	return int(b.Flags >> 4 & 3)
}

// NiLightColorController sets a light's diffuse colour or, if Color is 1, its ambient one.
type NiLightColorController NiMaterialColorController

func (b *NiLightColorController) layout(s *stream) { (*NiMaterialColorController)(b).layout(s) }

// TextureOperation is the part of a texture's transform that a controller sets.
type TextureOperation uint32

// The parts of a texture's transform.
const (
	TranslateU TextureOperation = iota
	TranslateV
	RotateUV
	ScaleU
	ScaleV
)

// String returns the operation's name.
func (o TextureOperation) String() string {
	return nameOrNumber(o, "translate u", "translate v", "rotate", "scale u", "scale v")
}

// NiTextureTransformController moves one texture of a texturing property.
type NiTextureTransformController struct {
	NiSingleInterpController
	ShaderMap bool // Slot counts the property's shader maps
	Slot      uint32
	Operation TextureOperation
	Data      Ref[NiFloatData]
}

func (b *NiTextureTransformController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	s.bool(&b.ShaderMap)
	numbers(s, &b.Slot)
	numbers(s, &b.Operation)
	ownKeys(s, &b.Data)
}

// NiFlipController shows textures one after another.
type NiFlipController struct {
	NiSingleInterpController
	Slot            uint32
	AccumulatedTime float32 // without interpolators
	FrameTime       float32 // without interpolators
	Textures        []Ref[NiSourceTexture]
}

func (b *NiFlipController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	numbers(s, &b.Slot)
	if !s.hasInterpolators() {
		numbers(s, &b.AccumulatedTime, &b.FrameTime)
	}
	refs(s, &b.Textures)
}

// NiUVController scrolls and scales a shape's texture coordinates.
type NiUVController struct {
	NiTimeController
	UVSet uint16
	Data  Ref[NiUVData]
}

func (b *NiUVController) layout(s *stream) {
	b.NiTimeController.layout(s)
	numbers(s, &b.UVSet)
	ref(s, &b.Data)
}

// NiFloatExtraDataController sets the number in an item of extra data.
type NiFloatExtraDataController struct {
	NiSingleInterpController
	ExtraDataName string   // from version 10.2.0.0
	Unknown       [7]uint8 // up to version 10.1.0.0
	UnknownTail   []uint8  // up to version 10.1.0.0
	Data          Ref[NiFloatData]
}

func (b *NiFloatExtraDataController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	if s.hasControlledDataName() {
		s.sharedString(&b.ExtraDataName)
	}
	if s.hasControlledDataRaw() {
		n := count[uint8](s, &b.UnknownTail)
		numbers(s, &b.Unknown)
		array(s, &b.UnknownTail, n)
	}
	ownKeys(s, &b.Data)
}

// NiGeomMorpherController mixes a shape's vertices from several targets.
type NiGeomMorpherController struct {
	NiInterpController
	UpdateNormals uint16
	Data          Ref[NiMorphData]
	AlwaysUpdate  bool
	Targets       []MorphWeight // from version 10.1.0.106
	Unknown       []uint32      // Oblivion
}

// MorphWeight says how much of one morph target is mixed in.
type MorphWeight struct {
	Interpolator Ref[NiInterpolator]
	Weight       float32 // from version 20.1.0.3
}

func (b *NiGeomMorpherController) layout(s *stream) {
	b.NiInterpController.layout(s)
	if s.hasMorpherFlags() {
		numbers(s, &b.UpdateNormals)
	}
	ref(s, &b.Data)
	if s.hasAlwaysUpdate() {
		s.byteBool(&b.AlwaysUpdate)
	}
	if s.hasMorphNames() {
		countedItems[uint32](s, &b.Targets, 4, func(w *MorphWeight, s *stream) {
			ref(s, &w.Interpolator)
			if s.hasMorpherWeights() {
				numbers(s, &w.Weight)
			}
		})
	}
	if s.hasMorpherTail() {
		countedArray[uint32](s, &b.Unknown)
	}
}

// NiMorphWeightsController sets the weights of a mesh's named morph targets.
type NiMorphWeightsController struct {
	NiInterpController
	Count         uint32
	Interpolators []Ref[NiInterpolator]
	TargetNames   []string
}

func (b *NiMorphWeightsController) layout(s *stream) {
	b.NiInterpController.layout(s)
	numbers(s, &b.Count)
	refs(s, &b.Interpolators)
	countedItems[uint32](s, &b.TargetNames, 4, sharedStringItem)
}

// NiPathController moves an object along a curve.
type NiPathController struct {
	NiTimeController
	Path Path
}

func (b *NiPathController) layout(s *stream) {
	b.NiTimeController.layout(s)
	b.Path.layout(s)
}

// NiLookAtController turns an object towards another.
type NiLookAtController struct {
	NiTimeController
	LookAtFlags uint16 // as in [NiLookAtInterpolator]; from version 10.1.0.0
	LookAt      Ref[NiAVObject]
}

func (b *NiLookAtController) layout(s *stream) {
	b.NiTimeController.layout(s)
	if s.hasControllerOptions() {
		numbers(s, &b.LookAtFlags)
	}
	ptr(s, &b.LookAt)
}

// NiBoneLODController switches bones off with distance. It is also the struct of NiBSBoneLODController.
type NiBoneLODController struct {
	NiTimeController
	Level         uint32
	NumNodeGroups uint32
	Levels        [][]Ref[NiNode]
	Skins         [][]LODSkin           // not in Bethesda's versions
	Shapes        []Ref[NiTriBasedGeom] // not in Bethesda's versions
}

// LODSkin is the skin that a shape has at one level of detail.
type LODSkin struct {
	Shape Ref[NiTriBasedGeom]
	Skin  Ref[NiSkinInstance]
}

func (b *NiBoneLODController) layout(s *stream) {
	b.NiTimeController.layout(s)
	numbers(s, &b.Level)
	n := count[uint32](s, &b.Levels)
	numbers(s, &b.NumNodeGroups)
	eachItem(s, &b.Levels, n, 4, func(p *[]Ref[NiNode], s *stream) { ptrs(s, p) })
	if s.hasLODSkins() {
		countedItems[uint32](s, &b.Skins, 4, func(p *[]LODSkin, s *stream) {
			countedItems[uint32](s, p, 8, (*LODSkin).layout)
		})
		ptrs(s, &b.Shapes)
	}
}

func (k *LODSkin) layout(s *stream) {
	ptr(s, &k.Shape)
	ref(s, &k.Skin)
}

// BSShaderController sets one value of a shader. It is the struct of BSLightingShaderPropertyFloatController,
// BSLightingShaderPropertyColorController, BSLightingShaderPropertyUShortController,
// BSEffectShaderPropertyFloatController and BSEffectShaderPropertyColorController.
type BSShaderController struct {
	NiSingleInterpController
	Variable uint32 // each of the five types numbers its own
}

func (b *BSShaderController) layout(s *stream) {
	b.NiSingleInterpController.layout(s)
	numbers(s, &b.Variable)
}

// BSRefractionFirePeriodController sets the period of a heat haze.
type BSRefractionFirePeriodController struct {
	NiTimeController
	Interpolator Ref[NiInterpolator]
}

func (b *BSRefractionFirePeriodController) layout(s *stream) {
	b.NiTimeController.layout(s)
	ref(s, &b.Interpolator)
}

// BSLagBoneController makes a bone trail behind its parent.
type BSLagBoneController struct {
	NiTimeController
	LinearVelocity, LinearRotation, MaxDistance float32
}

func (b *BSLagBoneController) layout(s *stream) {
	b.NiTimeController.layout(s)
	numbers(s, &b.LinearVelocity, &b.LinearRotation, &b.MaxDistance)
}

// BSProceduralLightningController draws a branching bolt.
type BSProceduralLightningController struct {
	NiTimeController
	Interpolators                                  LightningInterpolators
	Subdivisions, Branches, BranchVariation        uint16
	Length, LengthVariation                        float32
	Width, ChildWidthMultiple, ArcOffset           float32
	FadeMainBolt, FadeChildBolts, AnimateArcOffset bool
	Shader                                         Ref[BSShaderProperty]
}

// LightningInterpolators animate the settings of a bolt.
type LightningInterpolators struct {
	Generation, Mutation, Subdivisions, Branches, BranchVariation Ref[NiInterpolator]
	Length, LengthVariation, Width, ArcOffset                     Ref[NiInterpolator]
}

func (b *BSProceduralLightningController) layout(s *stream) {
	b.NiTimeController.layout(s)
	i := &b.Interpolators
	ref(s, &i.Generation, &i.Mutation, &i.Subdivisions, &i.Branches, &i.BranchVariation)
	ref(s, &i.Length, &i.LengthVariation, &i.Width, &i.ArcOffset)
	numbers(s, &b.Subdivisions, &b.Branches, &b.BranchVariation)
	numbers(s, &b.Length, &b.LengthVariation, &b.Width, &b.ChildWidthMultiple, &b.ArcOffset)
	s.bool(&b.FadeMainBolt, &b.FadeChildBolts, &b.AnimateArcOffset)
	ref(s, &b.Shader)
}
