package block

func init() {
	register[BSRangeNode]("BSRangeNode", "BSBlastNode", "BSDamageStage", "BSDebrisNode")
	register[BSValueNode]("BSValueNode")
	register[BSOrderedNode]("BSOrderedNode")
	register[BSTreeNode]("BSTreeNode")
	register[BSMasterParticleSystem]("BSMasterParticleSystem")
	register[NiBillboardNode]("NiBillboardNode")
	register[NiSortAdjustNode]("NiSortAdjustNode")
	register[NiSwitchNode]("NiSwitchNode")
	register[NiLODNode]("NiLODNode")
	register[NiRangeLODData]("NiRangeLODData")
	register[NiScreenLODData]("NiScreenLODData")
	register[BSMultiBoundNode]("BSMultiBoundNode")
	register[BSDistantObjectInstancedNode]("BSDistantObjectInstancedNode")
	register[BSMultiBound]("BSMultiBound")
	register[BSMultiBoundAABB]("BSMultiBoundAABB")
	register[BSMultiBoundOBB]("BSMultiBoundOBB")
	register[BSMultiBoundSphere]("BSMultiBoundSphere")
}

// BSRangeNode is shown at some stages of damage. It is also the struct of BSBlastNode, BSDamageStage and BSDebrisNode.
type BSRangeNode struct {
	NiNode
	Min, Max, Current uint8
}

func (b *BSRangeNode) layout(s *stream) {
	b.NiNode.layout(s)
	numbers(s, &b.Min, &b.Max, &b.Current)
}

// BSValueNode marks where an add-on node goes.
type BSValueNode struct {
	NiNode
	Value      uint32
	ValueFlags uint8
}

func (b *BSValueNode) layout(s *stream) {
	b.NiNode.layout(s)
	numbers(s, &b.Value)
	numbers(s, &b.ValueFlags)
}

// BSOrderedNode draws its children in their order.
type BSOrderedNode struct {
	NiNode
	SortBound   Sphere
	StaticBound bool
}

func (b *BSOrderedNode) layout(s *stream) {
	b.NiNode.layout(s)
	numbers(s, &b.SortBound)
	s.bool(&b.StaticBound)
}

// BSTreeNode is the root of a tree that sways.
type BSTreeNode struct {
	NiNode
	TrunkBones  []Ref[NiNode]
	BranchBones []Ref[NiNode]
}

func (b *BSTreeNode) layout(s *stream) {
	b.NiNode.layout(s)
	ptrs(s, &b.TrunkBones)
	ptrs(s, &b.BranchBones)
}

// BSMasterParticleSystem shares particle systems among many emitters.
type BSMasterParticleSystem struct {
	NiNode
	MaxEmitters uint16
	Systems     []Ref[NiAVObject]
}

func (b *BSMasterParticleSystem) layout(s *stream) {
	b.NiNode.layout(s)
	numbers(s, &b.MaxEmitters)
	ptrs(s, &b.Systems)
}

// BillboardMode says how a node turns to the camera.
type BillboardMode uint16

// The billboard modes. Files also add 8 to them, for a node that is updated even when out of sight.
const (
	AlwaysFaceCamera BillboardMode = iota
	RotateAboutUp
	RigidFaceCamera
	AlwaysFaceCenter
	RigidFaceCenter
	BSRotateAboutUp
)

// NiBillboardNode turns its children to the camera.
type NiBillboardNode struct {
	NiNode
	Mode BillboardMode // before version 10.1.0.0, bits 5 and 6 of Flags hold it instead
}

func (b *NiBillboardNode) layout(s *stream) {
	b.NiNode.layout(s)
	if s.hasNodeModes() {
		numbers(s, &b.Mode)
	}
}

// NiSortAdjustNode switches the sorting of transparent objects below it.
type NiSortAdjustNode struct {
	NiNode
	Mode        uint32
	Accumulator Ref[Object] // up to version 20.0.0.3
}

func (b *NiSortAdjustNode) layout(s *stream) {
	b.NiNode.layout(s)
	numbers(s, &b.Mode)
	if s.hasAccumulator() {
		ref(s, &b.Accumulator)
	}
}

// NiSwitchNode shows one of its children.
type NiSwitchNode struct {
	NiNode
	SwitchFlags uint16
	Active      uint32 // an index into Children
}

func (b *NiSwitchNode) layout(s *stream) {
	b.NiNode.layout(s)
	if s.hasNodeModes() {
		numbers(s, &b.SwitchFlags)
	}
	numbers(s, &b.Active)
}

// NiLODNode shows one of its children, by distance.
type NiLODNode struct {
	NiSwitchNode
	Center Vec3           // before version 10.1.0.0
	Levels []LODRange     // before version 10.1.0.0
	Data   Ref[NiLODData] // from version 10.1.0.0
}

// LODRange is the distances at which a child is shown.
type LODRange struct{ Near, Far float32 }

func (b *NiLODNode) layout(s *stream) {
	b.NiSwitchNode.layout(s)
	if s.hasLODData() {
		ref(s, &b.Data)
		return
	}
	if s.hasLODCenter() {
		numbers(s, &b.Center)
	}
	countedArray[uint32](s, &b.Levels)
}

// NiLODData is the start of the blocks that choose a [NiLODNode]'s child.
type NiLODData struct{ Object }

// NiRangeLODData chooses a child by distance.
type NiRangeLODData struct {
	NiLODData
	Center Vec3
	Levels []LODRange
}

func (b *NiRangeLODData) layout(s *stream) {
	numbers(s, &b.Center)
	countedArray[uint32](s, &b.Levels)
}

// NiScreenLODData chooses a child by its size on the screen.
type NiScreenLODData struct {
	NiLODData
	Bound, WorldBound Sphere
	Proportions       []float32
}

func (b *NiScreenLODData) layout(s *stream) {
	numbers(s, &b.Bound, &b.WorldBound)
	countedArray[uint32](s, &b.Proportions)
}

// BSMultiBoundNode is a node that is culled as a whole.
type BSMultiBoundNode struct {
	NiNode
	MultiBound  Ref[BSMultiBound]
	CullingMode uint32 // from Skyrim
}

func (b *BSMultiBoundNode) layout(s *stream) {
	b.NiNode.layout(s)
	ref(s, &b.MultiBound)
	if s.sinceSkyrim() {
		numbers(s, &b.CullingMode)
	}
}

// BSDistantObjectInstancedNode places distant objects in Fallout 76.
type BSDistantObjectInstancedNode struct {
	BSMultiBoundNode
	Instances []DistantInstance
	Textures  [3]TextureArrays
}

// DistantInstance is a mesh and the places where it is drawn.
type DistantInstance struct {
	Resource   ResourceID
	Unknown    [][3]uint32
	Transforms []Mat4
}

// TextureArrays lists the textures of several array textures.
type TextureArrays struct {
	Unknown uint8
	Arrays  [][]string
}

func (b *BSDistantObjectInstancedNode) layout(s *stream) {
	b.BSMultiBoundNode.layout(s)
	countedItems[uint32](s, &b.Instances, 20, func(d *DistantInstance, s *stream) {
		numbers(s, &d.Resource)
		countedArray[uint32](s, &d.Unknown)
		countedArray[uint32](s, &d.Transforms)
	})
	for i := range b.Textures {
		numbers(s, &b.Textures[i].Unknown)
		textureArraysLayout(s, &b.Textures[i].Arrays)
	}
}

func textureArraysLayout(s *stream, p *[][]string) {
	countedItems[uint32](s, p, 4, func(p *[]string, s *stream) { s.inlineStrings(p) })
}

// BSMultiBound links a [BSMultiBoundNode] to its volume.
type BSMultiBound struct {
	Object
	Data Ref[BSMultiBoundData]
}

func (b *BSMultiBound) layout(s *stream) { ref(s, &b.Data) }

// BSMultiBoundData is the start of the volumes of a [BSMultiBound].
type BSMultiBoundData struct {
	Object
	Center Vec3
}

// BSMultiBoundAABB is a box along the axes.
type BSMultiBoundAABB struct {
	BSMultiBoundData
	Extents Vec3
}

func (b *BSMultiBoundAABB) layout(s *stream) { numbers(s, &b.Center, &b.Extents) }

// BSMultiBoundOBB is a rotated box.
type BSMultiBoundOBB struct {
	BSMultiBoundData
	Extents  Vec3
	Rotation Mat3
}

func (b *BSMultiBoundOBB) layout(s *stream) {
	numbers(s, &b.Center, &b.Extents)
	numbers(s, &b.Rotation)
}

// BSMultiBoundSphere is a sphere.
type BSMultiBoundSphere struct {
	BSMultiBoundData
	Radius float32
}

func (b *BSMultiBoundSphere) layout(s *stream) {
	numbers(s, &b.Center)
	numbers(s, &b.Radius)
}
