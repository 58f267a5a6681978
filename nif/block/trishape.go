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

func (b *BSShape) layout(s *stream) {
	b.NiAVObject.layout(s)
	numbers(s, &b.Bound)
	if s.hasBoundingBox() {
		numbers(s, &b.BoundingBox)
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

func (b *BSTriShape) layout(s *stream) { b.shapeLayout(s) }

// shapeLayout reads or writes the block and reports whether it has a data size other than zero.
func (b *BSTriShape) shapeLayout(s *stream) bool {
	b.BSShape.layout(s)
	numbers(s, &b.Desc)
	var triangles int
	if s.hasWideTriangleCount() {
		triangles = declaredCount[uint32](s, &b.NumTriangles, len(b.Triangles))
	} else {
		triangles = declaredCount[uint16](s, &b.NumTriangles, len(b.Triangles))
	}
	vertices := declaredCount[uint16](s, &b.NumVertices, b.Vertices.Len())
	format, present := b.dataSizeLayout(s, vertices, triangles)
	if present {
		b.Vertices.layout(s, &format, vertices)
		array(s, &b.Triangles, triangles)
	} else {
		s.itemsLeftOut()
	}
	if s.hasParticleData() {
		b.particlesLayout(s, vertices, triangles)
	}
	return present
}

// dataSizeLayout reads or writes the size of the vertices and triangles. Zero means that neither follows; any other may
// be wrong.
func (b *BSTriShape) dataSizeLayout(s *stream, vertices, triangles int) (l vertexFormat, present bool) {
	size := func(l vertexFormat) uint32 { return uint32(vertices*l.stride + 6*triangles) }
	l = b.Vertices.formatFor(s.Version, b.Desc)
	if s.writing {
		if b.Vertices.Len() == 0 && b.Triangles == nil {
			return l, derived(s, &b.Desc, "data_size", 0) != 0
		}
		if b.Vertices.Len() > 0 && l.stride == 0 {
			s.failf("there are vertices, but Desc describes none")
		}
		return l, derived(s, &b.Desc, "data_size", size(l)) != 0
	}
	stated := framingWord(s, &b.Desc, "data_size", 0)
	if stated == 0 {
		s.spelled(0, 0)
		return l, false
	}
	if wide, ok := l.widened(b.Desc); ok && stated == size(wide) {
		l = wide
	}
	s.spelled(size(l), stated)
	if stated != size(l) {
		s.warnf(warnDataSize, "its data size is %d, but %d vertices and %d triangles take %d",
			stated, vertices, triangles, size(l))
	}
	return l, true
}

func (b *BSTriShape) particlesLayout(s *stream, vertices, triangles int) {
	words := uint32(6*vertices + 3*triangles)
	stated := uint32(0)
	if s.writing {
		if b.Particles == nil {
			words = 0
		}
		stated = s.spell(words)
	}
	stated = framingWord(s, &b.Particles, "particles_size", stated)
	present := stated != 0
	if !s.writing {
		if !present {
			words = 0
		}
		s.spelled(words, stated)
	}
	optionalStruct(s, &b.Particles, present, func(p *ParticleMesh, s *stream) {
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

func (b *BSDynamicTriShape) layout(s *stream) {
	b.BSTriShape.layout(s)
	if s.writing {
		derived(s, &b.Dynamic, "dynamic_size", uint32(16*len(b.Dynamic)))
		array(s, &b.Dynamic, len(b.Dynamic))
		return
	}
	stated := framingWord(s, &b.Dynamic, "dynamic_size", 0)
	n := int(stated / 16)
	if stated != 0 && b.NumVertices != 0 && n != int(b.NumVertices) {
		n = int(b.NumVertices)
		s.warnf(warnDataSize, "its dynamic data size is %d, but %d vertices take %d", stated, n, 16*n)
	}
	s.spelled(uint32(16*n), stated)
	array(s, &b.Dynamic, n)
}

// BSMeshLODTriShape is a Fallout 4 shape whose triangles are sorted by level of detail.
type BSMeshLODTriShape struct {
	BSTriShape
	LODSizes [3]uint32 // in triangles
}

func (b *BSMeshLODTriShape) layout(s *stream) {
	b.BSTriShape.layout(s)
	numbers(s, &b.LODSizes)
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

func (b *BSSubIndexTriShape) layout(s *stream) {
	present := b.shapeLayout(s)
	if !s.sinceFallout4() {
		countedItems[uint32](s, &b.Segments, 9, (*Segment).layout)
	} else if present {
		numbers(s, &b.NumPrimitives)
		n := count[uint32](s, &b.Segments)
		numbers(s, &b.TotalSegments)
		eachItem(s, &b.Segments, n, 16, (*Segment).layout)
		optionalStruct(s, &b.Shared, uint32(n) < b.TotalSegments, (*SegmentData).layout)
	}
}

func (d *SegmentData) layout(s *stream) {
	segments, parts := count[uint32](s, &d.Starts), count[uint32](s, &d.Parts)
	array(s, &d.Starts, segments)
	eachItem(s, &d.Parts, parts, 12, func(p *SegmentPart, s *stream) {
		numbers(s, &p.UserIndex, &p.BoneID)
		countedArray[uint32](s, &p.CutOffsets)
	})
	sizedString[uint16](s, &d.SSFFile)
}

const sharedCombinedData = "BSPackedCombinedSharedGeomDataExtra"

// BSPackedCombinedGeomDataExtra lists the meshes and placements in one of Fallout 4's precombined batches. It is also
// the struct of BSPackedCombinedSharedGeomDataExtra, whose vertices and triangles lie in a .csg file.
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

func (b *BSPackedCombinedGeomDataExtra) layout(s *stream) {
	b.NiExtraData.layout(s)
	numbers(s, &b.Desc)
	numbers(s, &b.NumVertices, &b.NumTriangles)
	numbers(s, &b.Flags)
	n := count[uint32](s, &b.Meshes)
	if s.typeName == sharedCombinedData {
		array(s, &b.Sources, n)
	}
	eachItem(s, &b.Meshes, n, 44, (*CombinedMesh).layout)
}

func (m *CombinedMesh) layout(s *stream) {
	n := declaredCount[uint32](s, &m.NumVertices, m.Vertices.Len())
	numbers(s, &m.LODLevels)
	numbers(s, &m.LODs)
	countedArray[uint32](s, &m.Instances)
	numbers(s, &m.Desc)
	if s.typeName == sharedCombinedData {
		s.itemsLeftOut()
		return
	}
	format := packedFormat(s.Version, m.Desc)
	if s.writing || s.holds(n, format.stride) {
		m.Vertices.layout(s, &format, n)
		array(s, &m.Triangles, int(m.LODs[0].Count)+int(m.LODs[1].Count)+int(m.LODs[2].Count))
	}
}
