package block

func init() {
	register[NiExtraData]("NiExtraData")
	register[NiNode]("NiNode", "AvoidNode", "BSFadeNode", "BSLeafAnimNode", "NiBSAnimationNode", "NiBSParticleNode",
		"RootCollisionNode", "NiCollisionSwitch", "NiBone")
}

// NiObjectNET is a block with a name, extra data and controllers.
type NiObjectNET struct {
	Object
	Name           string
	FirstExtraData Ref[NiExtraData]   // up to version 4.2.2.0, where extra data forms a chain
	ExtraData      []Ref[NiExtraData] // from version 10.0.1.0
	Controller     Ref[NiTimeController]
}

func (b *NiObjectNET) blockName() string { return b.Name }

func (b *NiObjectNET) layout(s *stream) {
	s.sharedString(&b.Name)
	if s.hasExtraDataChain() {
		ref(s, &b.FirstExtraData)
	}
	if s.hasExtraDataList() {
		refs(s, &b.ExtraData)
	}
	ref(s, &b.Controller)
}

// NiExtraData is the start of every item of extra data.
type NiExtraData struct {
	Object
	Name     string
	Next     Ref[NiExtraData] // up to version 4.2.2.0
	Bytes    []byte           // up to version 3.3.0.13
	NumBytes uint32           // from version 4.0.0.0 to 4.2.2.0; readers ignore it
}

func (b *NiExtraData) blockName() string { return b.Name }

func (b *NiExtraData) layout(s *stream) {
	if s.hasExtraDataList() {
		s.sharedString(&b.Name)
	}
	if s.hasExtraDataChain() {
		ref(s, &b.Next)
		if s.hasExtraDataBytes() {
			countedArray[uint32](s, &b.Bytes)
		} else {
			numbers(s, &b.NumBytes)
		}
	}
}

// ObjectFlags are the flags of an object in the scene. Most bits differ from game to game.
type ObjectFlags uint32

// Hidden is set on an object that is not drawn, nor is anything below it.
const Hidden ObjectFlags = 1

// NiAVObject is an object with a place in the scene.
type NiAVObject struct {
	NiObjectNET
	Flags           ObjectFlags
	Transform       Transform
	Velocity        Vec3              // up to version 4.2.2.0
	Properties      []Ref[NiProperty] // before Skyrim
	BoundingVolume  *BoundingVolume   // up to version 4.2.2.0
	CollisionObject Ref[NiCollisionObject]
}

func (b *NiAVObject) layout(s *stream) {
	b.NiObjectNET.layout(s)
	if s.hasWideFlags() {
		numbers(s, &b.Flags)
	} else {
		narrow[uint16](s, &b.Flags)
	}
	numbers(s, &b.Transform.Translation)
	numbers(s, &b.Transform.Rotation)
	numbers(s, &b.Transform.Scale)
	if s.hasBoundingVolume() {
		numbers(s, &b.Velocity)
	}
	if s.hasPropertyList() {
		refs(s, &b.Properties)
	}
	if s.hasBoundingVolume() {
		flaggedStruct(s, &b.BoundingVolume, (*BoundingVolume).layout)
	}
	if s.hasCollisionObject() {
		ref(s, &b.CollisionObject)
	}
}

// VolumeKind says which fields of a [BoundingVolume] count.
type VolumeKind uint32

// The kinds of bounding volume.
const (
	VolumeSphere    VolumeKind = 0
	VolumeBox       VolumeKind = 1
	VolumeCapsule   VolumeKind = 2
	VolumeUnion     VolumeKind = 4
	VolumeHalfSpace VolumeKind = 5
)

// BoundingVolume is the collision shape of Morrowind's objects.
type BoundingVolume struct {
	Kind    VolumeKind
	Center  Vec3
	Axes    Mat3    // box
	Extents Vec3    // box
	Origin  Vec3    // capsule
	Extent  float32 // capsule
	Radius  float32 // sphere, capsule
	Plane   Plane   // half space
	Union   []BoundingVolume
}

func (b *BoundingVolume) layout(s *stream) {
	numbers(s, &b.Kind)
	switch b.Kind {
	case VolumeSphere:
		numbers(s, &b.Center)
		numbers(s, &b.Radius)
	case VolumeBox:
		numbers(s, &b.Center)
		numbers(s, &b.Axes)
		numbers(s, &b.Extents)
	case VolumeCapsule:
		numbers(s, &b.Center, &b.Origin)
		numbers(s, &b.Extent, &b.Radius)
	case VolumeUnion:
		s.nested(func() { countedItems[uint32](s, &b.Union, 4, (*BoundingVolume).layout) })
	case VolumeHalfSpace:
		numbers(s, &b.Plane)
		numbers(s, &b.Center)
	}
}

// NiNode groups other objects. It is also the struct of BSFadeNode, BSLeafAnimNode, RootCollisionNode, AvoidNode,
// NiBSAnimationNode, NiBSParticleNode, NiCollisionSwitch and NiBone.
type NiNode struct {
	NiAVObject
	Children []Ref[NiAVObject]
	Effects  []Ref[NiDynamicEffect] // before Fallout 4
}

func (b *NiNode) layout(s *stream) {
	b.NiAVObject.layout(s)
	refs(s, &b.Children)
	if s.hasEffectList() {
		// An effect is owned by the node that has it as a child.
		ptrs(s, &b.Effects)
	}
}

// NiProperty is the start of every property, which says how the objects at and below a node are drawn.
type NiProperty struct{ NiObjectNET }

// NiTimeController is the start of every controller, which changes its target over time.
type NiTimeController struct {
	Object
	Next      Ref[NiTimeController]
	Flags     uint16
	Frequency float32
	Phase     float32
	StartTime float32
	StopTime  float32
	Target    Ref[NiObjectNET]
}

func (b *NiTimeController) layout(s *stream) {
	ref(s, &b.Next)
	numbers(s, &b.Flags)
	numbers(s, &b.Frequency, &b.Phase, &b.StartTime, &b.StopTime)
	ptr(s, &b.Target)
}

// NiCollisionObject is the start of every block that gives an object a collision shape.
type NiCollisionObject struct {
	Object
	Target Ref[NiAVObject]
}

func (b *NiCollisionObject) layout(s *stream) { ptr(s, &b.Target) }
