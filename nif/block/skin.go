package block

import (
	"encoding/binary"
	"math"
)

func init() {
	register[NiSkinInstance]("NiSkinInstance")
	register[BSDismemberSkinInstance]("BSDismemberSkinInstance")
	register[NiSkinData]("NiSkinData")
	register[NiSkinPartition]("NiSkinPartition")
	register[BSSkinInstance]("BSSkin::Instance")
	register[BSSkinBoneData]("BSSkin::BoneData")
}

// NiSkinInstance binds a shape to bones, up to Skyrim SE.
type NiSkinInstance struct {
	Object
	Data      Ref[NiSkinData]
	Partition Ref[NiSkinPartition] // from version 10.1.0.101
	Root      Ref[NiAVObject]
	Bones     []Ref[NiAVObject]
}

func (b *NiSkinInstance) layout(s *stream) {
	ref(s, &b.Data)
	if s.hasPartitionInSkin() {
		ref(s, &b.Partition)
	}
	ptr(s, &b.Root)
	ptrs(s, &b.Bones)
}

// BSDismemberSkinInstance is a skin that gives each partition a part of the body.
type BSDismemberSkinInstance struct {
	NiSkinInstance
	Parts []BodyPart // one for each partition
}

// BodyPart says what a partition covers.
type BodyPart struct {
	Flags uint16 // 1: visible in the editor; 0x100: starts a new set of bones
	Part  uint16 // in Skyrim the body slot, from 30 to 61, or that plus 100 or 200 for a cut-off part or its cap
}

func (b *BSDismemberSkinInstance) layout(s *stream) {
	b.NiSkinInstance.layout(s)
	countedArray[uint32](s, &b.Parts)
}

// NiSkinData holds a skin's bind pose and, usually, its weights.
type NiSkinData struct {
	Object
	Transform Transform            // from the space of the skeleton's root to that of the shape
	Partition Ref[NiSkinPartition] // from version 4.0.0.2 to 10.1.0.0
	NoWeights bool                 // the weights lie in the partitions alone
	Bones     []SkinBone
}

// SkinBone is one bone of a [NiSkinData].
type SkinBone struct {
	Transform  Transform // from the space of the shape to that of the bone
	Bound      Sphere
	NumWeights uint16 // written only if Weights is empty
	Weights    []VertexWeight
}

// VertexWeight is how strongly a bone moves a vertex.
type VertexWeight struct {
	Vertex uint16
	Weight float32
}

func (b *NiSkinData) layout(s *stream) {
	numbers(s, &b.Transform)
	n := count[uint32](s, &b.Bones)
	if s.hasPartitionInData() {
		ref(s, &b.Partition)
	}
	if s.hasWeightsFlag() {
		present := s.flag(!b.NoWeights, 1)
		recordFraming(s, &b.NoWeights, framingName{alone: "has_weights"}, 1)
		if !s.writing {
			b.NoWeights = !present
		}
	}
	eachItem(s, &b.Bones, n, 70, func(bone *SkinBone, s *stream) {
		numbers(s, &bone.Transform)
		numbers(s, &bone.Bound)
		n := declaredCount[uint16](s, &bone.NumWeights, len(bone.Weights))
		if !b.NoWeights || !s.obeysWeightsFlag() {
			weightsLayout(s, &bone.Weights, n)
		} else {
			s.itemsLeftOut()
		}
	})
}

// weightsLayout reads or writes items that take six bytes in a file and eight in memory.
func weightsLayout(s *stream, p *[]VertexWeight, n int) {
	if s.writing || s.recording() {
		eachItem(s, p, n, 6, func(w *VertexWeight, s *stream) {
			numbers(s, &w.Vertex)
			numbers(s, &w.Weight)
		})
		return
	}
	if !s.holds(n, 6) {
		return
	}
	raw := s.take(6 * n)
	weights := alloc[VertexWeight](s, len(raw)/6)
	for i := range weights {
		item := raw[6*i:][:6]
		weights[i].Vertex = binary.LittleEndian.Uint16(item)
		weights[i].Weight = math.Float32frombits(binary.LittleEndian.Uint32(item[2:]))
	}
	*p = weights
}

// NiSkinPartition cuts a skinned shape into parts that each use few bones. In Skyrim SE it also holds the vertices.
type NiSkinPartition struct {
	Object
	Desc       VertexDesc // Skyrim SE only
	Vertices   VertexData // Skyrim SE only
	Partitions []SkinPartition
}

// SkinPartition is one part of a skinned shape. Its triangles and strips index VertexMap, except in Skyrim SE, where
// they index the shape's vertices.
type SkinPartition struct {
	NumVertices      uint16 // written only if VertexMap is empty
	NumTriangles     uint16 // written only if there are no triangles or strips
	WeightsPerVertex uint16
	Bones            []uint16  // indices into the skin's bones
	VertexMap        []uint16  // indices into the shape's vertices
	Weights          []float32 // WeightsPerVertex for each vertex
	StripLengths     []uint16  // written only if Strips is nil
	Strips           [][]uint16
	Triangles        []Triangle // if there are no strips
	BoneIndices      []uint8    // into Bones, one for each weight
	LODLevel         uint8      // from Skyrim
	GlobalVB         bool       // from Skyrim
	Desc             VertexDesc // Skyrim SE only
	TrianglesCopy    []Triangle // Skyrim SE only; if it is nil, Triangles is written again
}

func (b *NiSkinPartition) layout(s *stream) {
	n := count[uint32](s, &b.Partitions)
	if s.hasPartitionVertices() {
		b.verticesLayout(s)
	}
	eachItem(s, &b.Partitions, n, 11, (*SkinPartition).layout)
}

func (b *NiSkinPartition) verticesLayout(s *stream) {
	format, n := b.Vertices.formatFor(s.Version, b.Desc), b.Vertices.Len()
	if s.writing {
		stride := s.spell(uint32(format.stride))
		if n > 0 && stride == 0 {
			stride = uint32(format.stride)
		}
		derived(s, &b.Desc, "data_size", uint32(n)*stride)
		s.word(stride)
		numbers(s, &b.Desc)
	} else {
		size := framingWord(s, &b.Desc, "data_size", 0)
		stride := framingWord(s, &b.Desc, "vertex_size", 0)
		numbers(s, &b.Desc)
		format = packedFormat(s.Version, b.Desc)
		if size > 0 && (stride == 0 || format.stride == 0) {
			s.failf("%d bytes of vertices that have no size", size)
		} else if size > 0 {
			n = int(size / stride)
		}
		if wide, ok := format.widened(b.Desc); ok && n > 0 && int(stride) == wide.stride {
			format = wide
		}
		s.spelled(uint32(format.stride), stride)
		s.spelled(uint32(n)*stride, size)
	}
	if n > 0 && (s.writing || s.holds(n, format.stride)) {
		b.Vertices.layout(s, &format, n)
	}
}

func (p *SkinPartition) layout(s *stream) {
	vertices := declaredCount[uint16](s, &p.NumVertices, len(p.VertexMap))
	lengths, triangles := stripLengths(s, p.Strips, p.StripLengths)
	if len(lengths) > 0 {
		triangles = stripTrianglesLayout(s, &p.NumTriangles, triangles, lengths, p.StripLengths)
	} else {
		triangles = declaredCount[uint16](s, &p.NumTriangles, len(p.Triangles))
	}
	bones, strips := count[uint16](s, &p.Bones), countAs[uint16](s, &p.Strips, len(lengths))
	numbers(s, &p.WeightsPerVertex)
	weights := vertices * int(p.WeightsPerVertex)
	always := !s.hasPartitionFlags()
	array(s, &p.Bones, bones)
	if always || presence(s, &p.VertexMap, p.VertexMap != nil) {
		array(s, &p.VertexMap, vertices)
	}
	if always || presence(s, &p.Weights, p.Weights != nil) {
		array(s, &p.Weights, weights)
	}
	lengths = stripLengthsLayout(s, &p.StripLengths, lengths, strips)
	faces := always || presence(s, &p.Triangles, p.Strips != nil || p.Triangles != nil)
	if faces && strips > 0 {
		stripsLayout(s, &p.Strips, lengths)
	} else if faces {
		array(s, &p.Triangles, triangles)
	}
	optionalArray(s, &p.BoneIndices, weights)
	if s.sinceSkyrim() {
		numbers(s, &p.LODLevel)
		s.bool(&p.GlobalVB)
	}
	if s.hasPartitionVertices() {
		numbers(s, &p.Desc)
		if s.writing && p.TrianglesCopy == nil {
			again := p.Triangles
			array(s, &again, triangles)
		} else {
			array(s, &p.TrianglesCopy, triangles)
		}
	}
}

// BSSkinInstance binds a shape to bones from Fallout 4 on. Files call it BSSkin::Instance.
type BSSkinInstance struct {
	Object
	Root   Ref[NiAVObject]
	Data   Ref[BSSkinBoneData]
	Bones  []Ref[NiAVObject] // Starfield leaves these empty and names the bones in a SkinAttach
	Scales []Vec3
}

func (b *BSSkinInstance) layout(s *stream) {
	ptr(s, &b.Root)
	ref(s, &b.Data)
	ptrs(s, &b.Bones)
	countedArray[uint32](s, &b.Scales)
}

// BSSkinBoneData holds the bind pose of a [BSSkinInstance]. Files call it BSSkin::BoneData.
type BSSkinBoneData struct {
	Object
	Bones []BoneBind
}

// BoneBind is one bone of a [BSSkinBoneData].
type BoneBind struct {
	Bound     Sphere
	Transform Transform // from the space of the shape to that of the bone
}

func (b *BSSkinBoneData) layout(s *stream) { countedArray[uint32](s, &b.Bones) }
