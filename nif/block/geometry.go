package block

import "slices"

func init() {
	register[NiTriShape]("NiTriShape")
	register[NiTriStrips]("NiTriStrips")
	register[NiTriShapeData]("NiTriShapeData")
	register[NiTriStripsData]("NiTriStripsData")
	register[BSLODTriShape]("BSLODTriShape")
	register[BSSegmentedTriShape]("BSSegmentedTriShape")
	register[NiAdditionalGeometryData]("NiAdditionalGeometryData", packedAdditionalData)
}

// NiGeometry is an object whose vertices lie in a data block.
type NiGeometry struct {
	NiAVObject
	Data      Ref[NiGeometryData]
	Skin      Ref[NiSkinInstance]
	Materials MaterialList
	Shader    Ref[BSShaderProperty] // from Skyrim
	Alpha     Ref[NiAlphaProperty]  // from Skyrim
}

func (b *NiGeometry) code(s *stream) {
	b.NiAVObject.code(s)
	ref(s, &b.Data)
	ref(s, &b.Skin)
	b.Materials.code(s)
	if s.hasShaderLinks() {
		ref(s, &b.Shader)
		ref(s, &b.Alpha)
	}
}

// MaterialList names Gamebryo's own shaders, which Bethesda's games hardly use.
type MaterialList struct {
	Names       []string // at most one before version 20.2.0.5
	ExtraData   []int32  // one for each name
	Active      int32
	NeedsUpdate bool
}

func (m *MaterialList) code(s *stream) {
	n := 0
	switch {
	case s.hasMaterialList():
		n = count[uint32](s, len(m.Names))
	case !s.hasShaderName() || !s.flag(len(m.Names) > 0):
		return
	default:
		n = 1
	}
	each(s, &m.Names, n, 8, func(p *string, s *stream) { s.str(p) })
	array(s, &m.ExtraData, n)
	if s.hasMaterialList() {
		val(s, &m.Active)
	}
	if s.hasMaterialUpdate() {
		s.bool(&m.NeedsUpdate)
	}
}

// NiTriBasedGeom is a shape made of triangles, unlike a particle system.
type NiTriBasedGeom struct{ NiGeometry }

// NiTriShape is a shape whose data is a [NiTriShapeData].
type NiTriShape struct{ NiTriBasedGeom }

// NiTriStrips is a shape whose data is a [NiTriStripsData].
type NiTriStrips struct{ NiTriBasedGeom }

// BSLODTriShape is a Skyrim shape whose triangles are sorted by level of detail. It is not a [BSTriShape].
type BSLODTriShape struct {
	NiTriBasedGeom
	LODSizes [3]uint32 // in triangles
}

func (b *BSLODTriShape) code(s *stream) {
	b.NiGeometry.code(s)
	val(s, &b.LODSizes)
}

// BSSegmentedTriShape is distant scenery whose parts can be hidden cell by cell.
type BSSegmentedTriShape struct {
	NiTriShape
	Segments []Segment
}

func (b *BSSegmentedTriShape) code(s *stream) {
	b.NiGeometry.code(s)
	items[uint32](s, &b.Segments, 9, (*Segment).code)
}

// Segment is a run of a shape's triangles.
type Segment struct {
	Flags        uint8  // before Fallout 4
	StartIndex   uint32 // counts vertex indices, three to a triangle
	NumTriangles uint32
	ParentIndex  uint32       // from Fallout 4
	SubSegments  []SubSegment // from Fallout 4
}

// SubSegment is a run of triangles within a [Segment].
type SubSegment struct{ StartIndex, NumTriangles, ParentIndex, Unused uint32 }

func (g *Segment) code(s *stream) {
	if !s.sinceFallout4() {
		val(s, &g.Flags)
	}
	val(s, &g.StartIndex, &g.NumTriangles)
	if s.sinceFallout4() {
		val(s, &g.ParentIndex)
		list[uint32](s, &g.SubSegments)
	}
}

// NiGeometryData holds vertices. Each array is nil or has one item for each vertex.
type NiGeometryData struct {
	Object
	GroupID       int32
	NumVertices   uint16 // written only if Vertices is empty
	KeepFlags     uint8
	CompressFlags uint8
	Vertices      []Vec3
	// DataFlags count the UV sets and say whether there are tangents. Writing takes those bits from the arrays.
	DataFlags      uint16
	MaterialCRC    uint32
	Normals        []Vec3
	Tangents       []Vec3 // follow dP/dv
	Bitangents     []Vec3 // follow dP/du
	Bound          Sphere
	Colors         []Color4
	UVSets         [][]Vec2
	Consistency    uint16
	AdditionalData Ref[NiAdditionalGeometryData]
}

const dataHasTangents = 0x1000

func (b *NiGeometryData) code(s *stream) { b.codeVertices(s) }

// codeVertices codes the block and returns its number of vertices.
func (b *NiGeometryData) codeVertices(s *stream) int {
	n := b.codeVertexCount(s)
	b.codeVertexArrays(s, n)
	return n
}

func (b *NiGeometryData) codeVertexCount(s *stream) int {
	if s.hasGeometryGroup() {
		val(s, &b.GroupID)
	}
	return declared[uint16](s, &b.NumVertices, len(b.Vertices))
}

func (b *NiGeometryData) codeVertexArrays(s *stream, n int) {
	if s.hasKeepFlags() {
		val(s, &b.KeepFlags, &b.CompressFlags)
	}
	optional(s, &b.Vertices, n)
	var sets int
	var tangents bool
	if s.hasEarlyDataFlags() {
		sets, tangents = b.codeFlags(s)
	}
	if s.sinceSkyrim() {
		val(s, &b.MaterialCRC)
	}
	if optional(s, &b.Normals, n) && tangents {
		array(s, &b.Tangents, n)
		array(s, &b.Bitangents, n)
	} else if len(b.Tangents) > 0 && b.Normals == nil {
		s.failf("there are tangents without normals")
	}
	val(s, &b.Bound)
	optional(s, &b.Colors, n)
	if !s.hasEarlyDataFlags() {
		sets, _ = b.codeFlags(s)
	}
	if s.hasUVFlag() {
		s.derived(uint32(min(sets, 1)))
	}
	each(s, &b.UVSets, sets, 8*n, func(p *[]Vec2, s *stream) { array(s, p, n) })
	if s.hasEarlyDataFlags() {
		val(s, &b.Consistency)
	}
	if s.hasAdditionalData() {
		ref(s, &b.AdditionalData)
	}
}

func (b *NiGeometryData) codeFlags(s *stream) (uvSets int, tangents bool) {
	mask := uint16(63)
	if s.isBethesda202() {
		mask = 1
	}
	flags := b.DataFlags&^mask | uint16(len(b.UVSets))&mask
	if b.Normals != nil && s.hasTangentArrays() {
		if flags &^= dataHasTangents; b.Tangents != nil {
			flags |= dataHasTangents
		}
	}
	note(s, &b.DataFlags)
	if val(s, &flags); !s.writing {
		b.DataFlags = flags
	}
	return int(flags & mask), flags&dataHasTangents != 0 && s.hasTangentArrays()
}

// NiTriShapeData holds vertices and a list of triangles.
type NiTriShapeData struct {
	NiGeometryData
	NumTriangles uint16 // written only if Triangles is empty
	Triangles    []Triangle
	MatchGroups  [][]uint16 // vertices that share a normal
}

func (b *NiTriShapeData) code(s *stream) {
	b.NiGeometryData.code(s)
	n := declared[uint16](s, &b.NumTriangles, len(b.Triangles))
	s.derived(uint32(3 * n))
	if s.hasTrianglesFlag() {
		optional(s, &b.Triangles, n)
	} else {
		array(s, &b.Triangles, n)
	}
	items[uint16](s, &b.MatchGroups, 2, func(p *[]uint16, s *stream) { list[uint16](s, p) })
}

// NiTriStripsData holds vertices and strips of triangles.
type NiTriStripsData struct {
	NiGeometryData
	NumTriangles uint16   // written only if Strips is empty
	StripLengths []uint16 // written only if Strips is nil
	Strips       [][]uint16
}

func (b *NiTriStripsData) code(s *stream) {
	b.NiGeometryData.code(s)
	lengths, triangles := stripLengths(s, b.Strips, b.StripLengths)
	codeStripTriangles(s, &b.NumTriangles, triangles, lengths, b.StripLengths)
	note(s, &b.StripLengths)
	if list[uint16](s, &lengths); !s.writing {
		b.StripLengths = lengths
	}
	if !s.hasStripPointsFlag() || s.flag(b.Strips != nil) {
		codeStrips(s, &b.Strips, lengths)
	}
}

// stripLengths returns the lengths to write, and the number of triangles that the strips make.
func stripLengths(s *stream, strips [][]uint16, stated []uint16) (lengths []uint16, triangles int) {
	if strips == nil {
		return stated, 0
	}
	for _, strip := range strips {
		if len(strip) > 0xFFFF {
			s.failf("a strip of %d points is too long", len(strip))
		}
		lengths, triangles = append(lengths, uint16(len(strip))), triangles+max(len(strip)-2, 0)
	}
	return lengths, triangles
}

// codeStripTriangles codes the triangle count of strips. Tools disagree on whether it takes in the triangles without
// area that join strips, so it stands until the strips change.
func codeStripTriangles(s *stream, p *uint16, triangles int, lengths, stated []uint16) int {
	if slices.Equal(lengths, stated) {
		triangles = 0
	}
	return declared[uint16](s, p, min(triangles, 0xFFFF))
}

func codeStrips(s *stream, p *[][]uint16, lengths []uint16) {
	i := 0
	each(s, p, len(lengths), 0, func(strip *[]uint16, s *stream) {
		array(s, strip, int(lengths[i]))
		i++
	})
}

const packedAdditionalData = "BSPackedAdditionalGeometryData"

// NiAdditionalGeometryData holds more data for each vertex, in a layout that it describes itself. It is also the struct
// of BSPackedAdditionalGeometryData.
type NiAdditionalGeometryData struct {
	Object
	NumVertices uint16
	Channels    []DataChannel
	Buffers     []*DataBuffer // an item may be nil
}

// DataChannel says where one value of each vertex lies in a [DataBuffer].
type DataChannel struct {
	Type, UnitSize, TotalSize, Stride, Buffer, Offset uint32
	Flags                                             uint8
}

// DataBuffer is interleaved vertex data.
type DataBuffer struct {
	Size        uint32
	Offsets     []uint32
	DataSizes   []uint32
	Data        [][]byte // Size bytes for each of DataSizes
	ShaderIndex uint32   // packed data only
	TotalSize   uint32   // packed data only
}

func (b *NiAdditionalGeometryData) code(s *stream) {
	val(s, &b.NumVertices)
	items[uint32](s, &b.Channels, 25, func(c *DataChannel, s *stream) {
		val(s, &c.Type, &c.UnitSize, &c.TotalSize, &c.Stride, &c.Buffer, &c.Offset)
		val(s, &c.Flags)
	})
	items[uint32](s, &b.Buffers, 1, func(p **DataBuffer, s *stream) { maybe(s, p, s.flag(*p != nil), (*DataBuffer).code) })
}

func (b *DataBuffer) code(s *stream) {
	val(s, &b.Size)
	list[uint32](s, &b.Offsets)
	list[uint32](s, &b.DataSizes)
	each(s, &b.Data, len(b.DataSizes), 0, func(p *[]byte, s *stream) { array(s, p, int(b.Size)) })
	if s.typeName == packedAdditionalData {
		val(s, &b.ShaderIndex, &b.TotalSize)
	}
}
