package block

func init() {
	register[BSTriShape]("BSTriShape")
	register[BSDynamicTriShape]("BSDynamicTriShape")
	register[BSMeshLODTriShape]("BSMeshLODTriShape")
	register[BSSubIndexTriShape]("BSSubIndexTriShape")
	register[BSPackedCombinedGeomDataExtra]("BSPackedCombinedGeomDataExtra", sharedCombinedData)
}

// BSShape is what [BSTriShape] and [BSGeometry] have in common. No file has a block of this type.
type BSShape struct {
	NiAVObject
	Bound       Sphere
	BoundingBox [2]Vec3     // centre and half extents, from Fallout 76
	Skin        Ref[Object] // a NiSkinInstance in Skyrim SE, and later a BSSkinInstance
	Shader      Ref[BSShaderProperty]
	Alpha       Ref[NiAlphaProperty]
}

func (b *BSShape) code(s *stream) {
	b.NiAVObject.code(s)
	val(s, &b.Bound)
	if s.hasBoundingBox() {
		val(s, &b.BoundingBox)
	}
	ref(s, &b.Skin)
	ref(s, &b.Shader)
	ref(s, &b.Alpha)
}

// BSTriShape is a shape with packed vertices, from Skyrim SE on. A skinned one in Skyrim SE usually leaves its vertices
// and triangles to its [NiSkinPartition], and one of Fallout 4's precombined meshes has only the counts.
type BSTriShape struct {
	BSShape
	Desc         VertexDesc // see VertexData.Describe
	NumTriangles uint32     // written only if Triangles is empty
	NumVertices  uint16     // written only if Vertices is empty
	Vertices     VertexData
	Triangles    []Triangle
	Particles    *ParticleMesh // Skyrim SE only
}

// ParticleMesh is a copy of a shape for particles to be emitted from.
type ParticleMesh struct {
	Positions [][3]Half
	Normals   [][3]Half
	Triangles []Triangle
}

func (b *BSTriShape) code(s *stream) { b.codeShape(s) }

// codeShape codes the block and reports whether it has a data size other than zero.
func (b *BSTriShape) codeShape(s *stream) bool {
	b.BSShape.code(s)
	val(s, &b.Desc)
	var triangles int
	if s.hasWideTriangleCount() {
		triangles = declared[uint32](s, &b.NumTriangles, len(b.Triangles))
	} else {
		triangles = declared[uint16](s, &b.NumTriangles, len(b.Triangles))
	}
	vertices := declared[uint16](s, &b.NumVertices, b.Vertices.Len())
	layout, present := b.codeDataSize(s, vertices, triangles)
	if present {
		b.Vertices.code(s, &layout, vertices)
		array(s, &b.Triangles, triangles)
	}
	if s.hasParticleData() {
		b.codeParticles(s, vertices, triangles)
	}
	return present
}

// codeDataSize codes the size of the vertices and triangles. Zero means that neither follows; any other may be wrong.
func (b *BSTriShape) codeDataSize(s *stream, vertices, triangles int) (l vertexLayout, present bool) {
	size := func(l vertexLayout) uint32 { return uint32(vertices*l.stride + 6*triangles) }
	if l = b.Vertices.layoutFor(s.Version, b.Desc); s.writing {
		if b.Vertices.Len() == 0 && b.Triangles == nil {
			return l, s.derived(0) != 0
		}
		if b.Vertices.Len() > 0 && l.stride == 0 {
			s.failf("there are vertices, but Desc describes none")
		}
		return l, s.derived(size(l)) != 0
	}
	stated := s.word(0)
	if stated == 0 {
		s.spelled(0, 0)
		return l, false
	}
	if wide, ok := l.widened(b.Desc); ok && stated == size(wide) {
		l = wide
	}
	if s.spelled(size(l), stated); stated != size(l) {
		s.warnf(codeDataSize, "its data size is %d, but %d vertices and %d triangles take %d", stated, vertices, triangles, size(l))
	}
	return l, true
}

func (b *BSTriShape) codeParticles(s *stream, vertices, triangles int) {
	words := uint32(6*vertices + 3*triangles)
	present := b.Particles != nil
	if !s.writing {
		stated := s.word(0)
		if present = stated != 0; !present {
			words = 0
		}
		s.spelled(words, stated)
	} else if present {
		present = s.derived(words) != 0
	} else {
		present = s.derived(0) != 0
	}
	maybe(s, &b.Particles, present, func(p *ParticleMesh, s *stream) {
		array(s, &p.Positions, vertices)
		array(s, &p.Normals, vertices)
		array(s, &p.Triangles, triangles)
	})
}

// BSDynamicTriShape is a shape that can be morphed, such as a head.
type BSDynamicTriShape struct {
	BSTriShape
	// Dynamic holds each vertex's position and its bitangent's x. It overrides any in the packed vertices.
	Dynamic []Vec4
}

func (b *BSDynamicTriShape) code(s *stream) {
	b.BSTriShape.code(s)
	if s.writing {
		s.derived(uint32(16 * len(b.Dynamic)))
		array(s, &b.Dynamic, len(b.Dynamic))
		return
	}
	stated := s.word(0)
	n := int(stated / 16)
	if stated != 0 && b.NumVertices != 0 && n != int(b.NumVertices) {
		n = int(b.NumVertices)
		s.warnf(codeDataSize, "its dynamic data size is %d, but %d vertices take %d", stated, n, 16*n)
	}
	s.spelled(uint32(16*n), stated)
	array(s, &b.Dynamic, n)
}

// BSMeshLODTriShape is a Fallout 4 shape whose triangles are sorted by level of detail.
type BSMeshLODTriShape struct {
	BSTriShape
	LODSizes [3]uint32 // in triangles
}

func (b *BSMeshLODTriShape) code(s *stream) {
	b.BSTriShape.code(s)
	val(s, &b.LODSizes)
}

// BSSubIndexTriShape is a shape in segments: the cells of distant scenery, or from Fallout 4 on the parts of a body.
type BSSubIndexTriShape struct {
	BSTriShape
	NumPrimitives uint32 // from Fallout 4
	TotalSegments uint32 // with sub-segments, from Fallout 4
	Segments      []Segment
	Shared        *SegmentData // if TotalSegments exceeds the number of Segments
}

// SegmentData says what each segment and sub-segment of a body stands for.
type SegmentData struct {
	Starts  []uint32 // for each segment, its index in Parts
	Parts   []SegmentPart
	SSFFile string
}

// SegmentPart describes a segment or a sub-segment.
type SegmentPart struct {
	UserIndex  uint32 // the body slot
	BoneID     uint32
	CutOffsets []float32
}

func (b *BSSubIndexTriShape) code(s *stream) {
	present := b.codeShape(s)
	if !s.sinceFallout4() {
		items[uint32](s, &b.Segments, 9, (*Segment).code)
	} else if present {
		val(s, &b.NumPrimitives)
		n := count[uint32](s, len(b.Segments))
		val(s, &b.TotalSegments)
		each(s, &b.Segments, n, 16, (*Segment).code)
		maybe(s, &b.Shared, uint32(n) < b.TotalSegments, (*SegmentData).code)
	}
}

func (d *SegmentData) code(s *stream) {
	segments, parts := count[uint32](s, len(d.Starts)), count[uint32](s, len(d.Parts))
	array(s, &d.Starts, segments)
	each(s, &d.Parts, parts, 12, func(p *SegmentPart, s *stream) {
		val(s, &p.UserIndex, &p.BoneID)
		list[uint32](s, &p.CutOffsets)
	})
	sized[uint16](s, &d.SSFFile)
}

const sharedCombinedData = "BSPackedCombinedSharedGeomDataExtra"

// BSPackedCombinedGeomDataExtra lists the meshes and placements in one of Fallout 4's precombined batches. It is also the
// struct of BSPackedCombinedSharedGeomDataExtra, whose vertices and triangles lie in a .csg file.
type BSPackedCombinedGeomDataExtra struct {
	NiExtraData
	Desc         VertexDesc
	NumVertices  uint32
	NumTriangles uint32
	Flags        [2]uint32
	Sources      []CombinedSource // of shared data: one for each mesh
	Meshes       []CombinedMesh
}

// CombinedSource is the place of a mesh in a .csg file.
type CombinedSource struct{ FileHash, Offset uint32 }

// CombinedMesh is a mesh and the places where it is drawn.
type CombinedMesh struct {
	NumVertices uint32 // written only if Vertices is empty
	LODLevels   uint32
	LODs        [3]TriangleRange
	Instances   []CombinedInstance
	Desc        VertexDesc
	Vertices    VertexData
	Triangles   []Triangle
}

// TriangleRange is a run of triangles.
type TriangleRange struct{ Count, Offset uint32 }

// CombinedInstance is one placement of a [CombinedMesh].
type CombinedInstance struct {
	GreyscaleToPaletteScale float32
	Transform               Transform
	Bound                   Sphere
}

func (b *BSPackedCombinedGeomDataExtra) code(s *stream) {
	b.NiExtraData.code(s)
	val(s, &b.Desc)
	val(s, &b.NumVertices, &b.NumTriangles)
	val(s, &b.Flags)
	n := count[uint32](s, len(b.Meshes))
	if s.typeName == sharedCombinedData {
		array(s, &b.Sources, n)
	}
	each(s, &b.Meshes, n, 44, (*CombinedMesh).code)
}

func (m *CombinedMesh) code(s *stream) {
	n := declared[uint32](s, &m.NumVertices, m.Vertices.Len())
	val(s, &m.LODLevels)
	val(s, &m.LODs)
	list[uint32](s, &m.Instances)
	val(s, &m.Desc)
	if layout := packedLayout(s.Version, m.Desc); s.typeName != sharedCombinedData && (s.writing || s.holds(n, layout.stride)) {
		m.Vertices.code(s, &layout, n)
		array(s, &m.Triangles, int(m.LODs[0].Count)+int(m.LODs[1].Count)+int(m.LODs[2].Count))
	}
}
