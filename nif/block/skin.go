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

func (b *NiSkinInstance) code(s *stream) {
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

func (b *BSDismemberSkinInstance) code(s *stream) {
	b.NiSkinInstance.code(s)
	list[uint32](s, &b.Parts)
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

func (b *NiSkinData) code(s *stream) {
	val(s, &b.Transform)
	n := count[uint32](s, len(b.Bones))
	if s.hasPartitionInData() {
		ref(s, &b.Partition)
	}
	if s.hasWeightsFlag() {
		note(s, &b.NoWeights)
		if present := s.flag(!b.NoWeights); !s.writing {
			b.NoWeights = !present
		}
	}
	each(s, &b.Bones, n, 70, func(bone *SkinBone, s *stream) {
		val(s, &bone.Transform)
		val(s, &bone.Bound)
		if n := declared[uint16](s, &bone.NumWeights, len(bone.Weights)); !b.NoWeights || !s.obeysWeightsFlag() {
			codeWeights(s, &bone.Weights, n)
		}
	})
}

// codeWeights codes items that take six bytes in a file and eight in memory.
func codeWeights(s *stream, p *[]VertexWeight, n int) {
	if s.writing {
		each(s, p, n, 6, func(w *VertexWeight, s *stream) {
			val(s, &w.Vertex)
			val(s, &w.Weight)
		})
		return
	}
	raw := s.take(6 * n)
	weights := alloc[VertexWeight](s, len(raw)/6)
	for i := range weights {
		item := raw[6*i:][:6]
		weights[i] = VertexWeight{binary.LittleEndian.Uint16(item), math.Float32frombits(binary.LittleEndian.Uint32(item[2:]))}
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

// SkinPartition is one part of a skinned shape. Its triangles and strips index VertexMap, except in Skyrim SE, where they
// index the shape's vertices.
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

func (b *NiSkinPartition) code(s *stream) {
	n := count[uint32](s, len(b.Partitions))
	if s.hasPartitionVertices() {
		b.codeVertices(s)
	}
	each(s, &b.Partitions, n, 11, (*SkinPartition).code)
}

func (b *NiSkinPartition) codeVertices(s *stream) {
	layout, n := b.Vertices.layoutFor(s.Version, b.Desc), b.Vertices.Len()
	if s.writing {
		stride := s.spell(uint32(layout.stride))
		if n > 0 && stride == 0 {
			stride = uint32(layout.stride)
		}
		s.derived(uint32(n) * stride)
		s.word(stride)
		val(s, &b.Desc)
	} else {
		size, stride := s.word(0), s.word(0)
		val(s, &b.Desc)
		layout = packedLayout(s.Version, b.Desc)
		if size > 0 && (stride == 0 || layout.stride == 0) {
			s.failf("%d bytes of vertices that have no size", size)
		} else if size > 0 {
			n = int(size / stride)
		}
		if wide, ok := layout.widened(b.Desc); ok && n > 0 && int(stride) == wide.stride {
			layout = wide
		}
		s.spelled(uint32(layout.stride), stride)
		s.spelled(uint32(n)*stride, size)
	}
	if n > 0 && (s.writing || s.holds(n, layout.stride)) {
		b.Vertices.code(s, &layout, n)
	}
}

func (p *SkinPartition) code(s *stream) {
	vertices := declared[uint16](s, &p.NumVertices, len(p.VertexMap))
	lengths, triangles := stripLengths(s, p.Strips, p.StripLengths)
	if len(lengths) > 0 {
		triangles = codeStripTriangles(s, &p.NumTriangles, triangles, lengths, p.StripLengths)
	} else {
		triangles = declared[uint16](s, &p.NumTriangles, len(p.Triangles))
	}
	bones, strips := count[uint16](s, len(p.Bones)), count[uint16](s, len(lengths))
	val(s, &p.WeightsPerVertex)
	weights := vertices * int(p.WeightsPerVertex)
	present := func(has bool) bool { return !s.hasPartitionFlags() || s.flag(has) }
	array(s, &p.Bones, bones)
	if present(p.VertexMap != nil) {
		array(s, &p.VertexMap, vertices)
	}
	if present(p.Weights != nil) {
		array(s, &p.Weights, weights)
	}
	note(s, &p.StripLengths)
	if array(s, &lengths, strips); !s.writing {
		p.StripLengths = lengths
	}
	if faces := present(p.Strips != nil || p.Triangles != nil); faces && strips > 0 {
		codeStrips(s, &p.Strips, lengths)
	} else if faces {
		array(s, &p.Triangles, triangles)
	}
	optional(s, &p.BoneIndices, weights)
	if s.sinceSkyrim() {
		val(s, &p.LODLevel)
		s.bool(&p.GlobalVB)
	}
	if s.hasPartitionVertices() {
		if val(s, &p.Desc); s.writing && p.TrianglesCopy == nil {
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

func (b *BSSkinInstance) code(s *stream) {
	ptr(s, &b.Root)
	ref(s, &b.Data)
	ptrs(s, &b.Bones)
	list[uint32](s, &b.Scales)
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

func (b *BSSkinBoneData) code(s *stream) { list[uint32](s, &b.Bones) }
