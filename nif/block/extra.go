package block

func init() {
	register[NiStringExtraData]("NiStringExtraData")
	register[NiStringsExtraData]("NiStringsExtraData", "SkinAttach")
	register[NiIntegerExtraData]("NiIntegerExtraData", "BSXFlags", "BSDistantObjectExtraData")
	register[NiIntegersExtraData]("NiIntegersExtraData", "BSWArray")
	register[NiFloatExtraData]("NiFloatExtraData")
	register[NiFloatsExtraData]("NiFloatsExtraData", "BSEyeCenterExtraData")
	register[NiBooleanExtraData]("NiBooleanExtraData", "BSDistantObjectLargeRefExtraData")
	register[NiVectorExtraData]("NiVectorExtraData", "NiColorExtraData")
	register[NiBinaryExtraData]("NiBinaryExtraData")
	register[NiVertWeightsExtraData]("NiVertWeightsExtraData")
	register[NiTextKeyExtraData]("NiTextKeyExtraData")
	register[BSBound]("BSBound")
	register[BSBehaviorGraphExtraData]("BSBehaviorGraphExtraData")
	register[BSBoneLODExtraData]("BSBoneLODExtraData")
	register[BSInvMarker]("BSInvMarker")
	register[BSPositionData]("BSPositionData")
	register[BSFurnitureMarker]("BSFurnitureMarker", "BSFurnitureMarkerNode")
	register[BSConnectPointParents]("BSConnectPoint::Parents")
	register[BSConnectPointChildren]("BSConnectPoint::Children")
	register[BSDecalPlacementVectorExtraData]("BSDecalPlacementVectorExtraData")
	register[BSClothExtraData]("BSClothExtraData", "BSCollisionQueryProxyExtraData")
}

// NiStringExtraData holds a string, such as the node that an item is attached to.
type NiStringExtraData struct {
	NiExtraData
	Value string
}

func (b *NiStringExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	if !s.hasExtraDataBytes() {
		s.sharedString(&b.Value)
	}
}

// NiStringsExtraData holds strings. It is also the struct of SkinAttach, which names the bones of a Starfield skin.
type NiStringsExtraData struct {
	NiExtraData
	Values []string
}

func (b *NiStringsExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	s.inlineStrings(&b.Values)
}

// NiIntegerExtraData holds a number. It is also the struct of BSXFlags and BSDistantObjectExtraData.
type NiIntegerExtraData struct {
	NiExtraData
	Value uint32
}

func (b *NiIntegerExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	numbers(s, &b.Value)
}

// NiIntegersExtraData holds numbers. It is also the struct of BSWArray.
type NiIntegersExtraData struct {
	NiExtraData
	Values []int32
}

func (b *NiIntegersExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedArray[uint32](s, &b.Values)
}

// NiFloatExtraData holds a float.
type NiFloatExtraData struct {
	NiExtraData
	Value float32
}

func (b *NiFloatExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	numbers(s, &b.Value)
}

// NiFloatsExtraData holds floats. It is also the struct of BSEyeCenterExtraData.
type NiFloatsExtraData struct {
	NiExtraData
	Values []float32
}

func (b *NiFloatsExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedArray[uint32](s, &b.Values)
}

// NiBooleanExtraData holds a boolean. It is also the struct of BSDistantObjectLargeRefExtraData.
type NiBooleanExtraData struct {
	NiExtraData
	Value bool
}

func (b *NiBooleanExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	s.byteBool(&b.Value)
}

// NiVectorExtraData holds four floats. It is also the struct of NiColorExtraData.
type NiVectorExtraData struct {
	NiExtraData
	Value Vec4
}

func (b *NiVectorExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	numbers(s, &b.Value)
}

// NiBinaryExtraData holds bytes whose meaning depends on its name. Oblivion keeps tangents in one.
type NiBinaryExtraData struct {
	NiExtraData
	Data []byte
}

func (b *NiBinaryExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedArray[uint32](s, &b.Data)
}

// NiVertWeightsExtraData holds a weight for each vertex.
type NiVertWeightsExtraData struct {
	NiExtraData
	Weights []float32
}

func (b *NiVertWeightsExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedArray[uint16](s, &b.Weights)
}

// NiTextKeyExtraData marks moments of an animation.
type NiTextKeyExtraData struct {
	NiExtraData
	Keys []TextKey
}

func (b *NiTextKeyExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedItems[uint32](s, &b.Keys, 8, func(k *TextKey, s *stream) {
		numbers(s, &k.Time)
		s.sharedString(&k.Text)
	})
}

// BSBound is an object's bounding box.
type BSBound struct {
	NiExtraData
	Center  Vec3
	Extents Vec3 // half the size
}

func (b *BSBound) layout(s *stream) {
	b.NiExtraData.layout(s)
	numbers(s, &b.Center, &b.Extents)
}

// BSBehaviorGraphExtraData names the Havok behaviour that drives a mesh.
type BSBehaviorGraphExtraData struct {
	NiExtraData
	File                 string
	ControlsBaseSkeleton bool
}

func (b *BSBehaviorGraphExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	s.sharedString(&b.File)
	s.bool(&b.ControlsBaseSkeleton)
}

// BSBoneLODExtraData says at what distance bones stop being animated.
type BSBoneLODExtraData struct {
	NiExtraData
	Bones []BoneLOD
}

func (b *BSBoneLODExtraData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedItems[uint32](s, &b.Bones, 8, func(l *BoneLOD, s *stream) {
		numbers(s, &l.Distance)
		s.sharedString(&l.Name)
	})
}

// BSInvMarker says how an item is shown in the inventory.
type BSInvMarker struct {
	NiExtraData
	Rotation [3]uint16 // about x, y and z, in thousandths of a radian
	Zoom     float32
}

func (b *BSInvMarker) layout(s *stream) {
	b.NiExtraData.layout(s)
	numbers(s, &b.Rotation)
	numbers(s, &b.Zoom)
}

// BSPositionData holds vertex positions for particles to be emitted from.
type BSPositionData struct {
	NiExtraData
	Values []Half
}

func (b *BSPositionData) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedArray[uint32](s, &b.Values)
}

// BSFurnitureMarker says where actors sit, lie or lean. It is also the struct of BSFurnitureMarkerNode.
type BSFurnitureMarker struct {
	NiExtraData
	Positions []FurniturePosition
}

func (b *BSFurnitureMarker) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedItems[uint32](s, &b.Positions, 16, (*FurniturePosition).layout)
}

// BSConnectPointParents lists where other meshes attach. Files call it BSConnectPoint::Parents.
type BSConnectPointParents struct {
	NiExtraData
	Points []ConnectPoint
}

func (b *BSConnectPointParents) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedItems[uint32](s, &b.Points, 40, func(p *ConnectPoint, s *stream) {
		s.inlineString(&p.Parent, &p.Name)
		numbers(s, &p.Rotation)
		numbers(s, &p.Translation)
		numbers(s, &p.Scale)
	})
}

// BSConnectPointChildren lists the points that a mesh attaches to. Files call it BSConnectPoint::Children.
type BSConnectPointChildren struct {
	NiExtraData
	Skinned bool
	Names   []string
}

func (b *BSConnectPointChildren) layout(s *stream) {
	b.NiExtraData.layout(s)
	s.bool(&b.Skinned)
	s.inlineStrings(&b.Names)
}

// TextKey is an item of [NiTextKeyExtraData].
type TextKey struct {
	Time float32
	Text string
}

// BoneLOD is an item of [BSBoneLODExtraData].
type BoneLOD struct {
	Distance uint32
	Name     string
}

// ConnectPoint is an item of [BSConnectPointParents].
type ConnectPoint struct {
	Parent, Name string
	Rotation     Quat
	Translation  Vec3
	Scale        float32
}

// FurniturePosition is an item of [BSFurnitureMarker].
type FurniturePosition struct {
	Offset      Vec3
	Orientation uint16   // before Skyrim, in thousandths of a radian
	Markers     [2]uint8 // before Skyrim
	Heading     float32  // from Skyrim, in radians
	Animation   uint16   // from Skyrim; 1: sit, 2: sleep, 4: lean
	Entries     uint16   // from Skyrim; bits for front, behind, right, left and up
}

func (p *FurniturePosition) layout(s *stream) {
	numbers(s, &p.Offset)
	if s.sinceSkyrim() {
		numbers(s, &p.Heading)
		numbers(s, &p.Animation, &p.Entries)
	} else {
		numbers(s, &p.Orientation)
		numbers(s, &p.Markers)
	}
}

// BSDecalPlacementVectorExtraData says where decals may go.
type BSDecalPlacementVectorExtraData struct {
	NiFloatExtraData
	Groups []DecalVectors
}

// DecalVectors is points and a normal for each.
type DecalVectors struct{ Points, Normals []Vec3 }

func (b *BSDecalPlacementVectorExtraData) layout(s *stream) {
	b.NiFloatExtraData.layout(s)
	countedItems[uint16](s, &b.Groups, 2, func(g *DecalVectors, s *stream) {
		countedArray[uint16](s, &g.Points)
		array(s, &g.Normals, len(g.Points))
	})
}

// BSClothExtraData holds Havok's cloth data, and has no name. It is also the struct of BSCollisionQueryProxyExtraData.
type BSClothExtraData struct {
	NiExtraData
	Data []byte
}

func (b *BSClothExtraData) layout(s *stream) { countedArray[uint32](s, &b.Data) }
