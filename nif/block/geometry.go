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

func (b *NiGeometry) layout(s *stream) {
	b.NiAVObject.layout(s)
	ref(s, &b.Data)
	ref(s, &b.Skin)
	b.Materials.layout(s)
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

func (m *MaterialList) layout(s *stream) {
	n := 0
	switch {
	case s.hasMaterialList():
		n = count[uint32](s, &m.Names)
	case !s.hasShaderName() || !presence(s, &m.Names, len(m.Names) > 0):
		return
	default:
		n = 1
	}
	eachItem(s, &m.Names, n, 8, sharedStringItem)
	array(s, &m.ExtraData, n)
	if s.hasMaterialList() {
		numbers(s, &m.Active)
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

func (b *BSLODTriShape) layout(s *stream) {
	b.NiGeometry.layout(s)
	numbers(s, &b.LODSizes)
}

// BSSegmentedTriShape is distant scenery whose parts can be hidden cell by cell.
type BSSegmentedTriShape struct {
	NiTriShape
	Segments []Segment
}

func (b *BSSegmentedTriShape) layout(s *stream) {
	b.NiGeometry.layout(s)
	countedItems[uint32](s, &b.Segments, 9, (*Segment).layout)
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

func (g *Segment) layout(s *stream) {
	if !s.sinceFallout4() {
		numbers(s, &g.Flags)
	}
	numbers(s, &g.StartIndex, &g.NumTriangles)
	if s.sinceFallout4() {
		numbers(s, &g.ParentIndex)
		countedArray[uint32](s, &g.SubSegments)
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

func (b *NiGeometryData) layout(s *stream) { b.verticesLayout(s) }

// verticesLayout reads or writes the block and returns its number of vertices.
func (b *NiGeometryData) verticesLayout(s *stream) int {
	n := b.vertexCountLayout(s)
	b.vertexArraysLayout(s, n)
	return n
}

func (b *NiGeometryData) vertexCountLayout(s *stream) int {
	if s.hasGeometryGroup() {
		numbers(s, &b.GroupID)
	}
	return declaredCount[uint16](s, &b.NumVertices, len(b.Vertices))
}

func (b *NiGeometryData) vertexArraysLayout(s *stream, n int) {
	if s.hasKeepFlags() {
		numbers(s, &b.KeepFlags, &b.CompressFlags)
	}
	optionalArray(s, &b.Vertices, n)
	var sets int
	var tangents bool
	if s.hasEarlyDataFlags() {
		sets, tangents = b.flagsLayout(s)
	}
	if s.sinceSkyrim() {
		numbers(s, &b.MaterialCRC)
	}
	if optionalArray(s, &b.Normals, n) && tangents {
		array(s, &b.Tangents, n)
		array(s, &b.Bitangents, n)
	} else if len(b.Tangents) > 0 && b.Normals == nil {
		s.failf("there are tangents without normals")
	}
	numbers(s, &b.Bound)
	optionalArray(s, &b.Colors, n)
	if !s.hasEarlyDataFlags() {
		sets, _ = b.flagsLayout(s)
	}
	if s.hasUVFlag() {
		derived(s, &b.UVSets, "has_uv_sets", uint32(min(sets, 1)))
	}
	eachItem(s, &b.UVSets, sets, 8*n, func(p *[]Vec2, s *stream) { array(s, p, n) })
	if s.hasEarlyDataFlags() {
		numbers(s, &b.Consistency)
	}
	if s.hasAdditionalData() {
		ref(s, &b.AdditionalData)
	}
}

func (b *NiGeometryData) flagsLayout(s *stream) (uvSets int, tangents bool) {
	mask := uint16(63)
	if s.isBethesda202() {
		mask = 1
	}
	flags := b.DataFlags&^mask | uint16(len(b.UVSets))&mask
	if b.Normals != nil && s.hasTangentArrays() {
		flags &^= dataHasTangents
		if b.Tangents != nil {
			flags |= dataHasTangents
		}
	}
	transfer(s, &flags)
	if !s.writing {
		b.DataFlags = flags
	}
	recordValue(s, &b.DataFlags, 2)
	return int(flags & mask), flags&dataHasTangents != 0 && s.hasTangentArrays()
}

// NiTriShapeData holds vertices and a list of triangles.
type NiTriShapeData struct {
	NiGeometryData
	NumTriangles uint16 // written only if Triangles is empty
	Triangles    []Triangle
	MatchGroups  [][]uint16 // vertices that share a normal
}

func (b *NiTriShapeData) layout(s *stream) {
	b.NiGeometryData.layout(s)
	n := declaredCount[uint16](s, &b.NumTriangles, len(b.Triangles))
	derived(s, &b.Triangles, "num_triangle_points", uint32(3*n))
	if s.hasTrianglesFlag() {
		optionalArray(s, &b.Triangles, n)
	} else {
		array(s, &b.Triangles, n)
	}
	countedItems[uint16](s, &b.MatchGroups, 2, func(p *[]uint16, s *stream) { countedArray[uint16](s, p) })
}

// NiTriStripsData holds vertices and strips of triangles.
type NiTriStripsData struct {
	NiGeometryData
	NumTriangles uint16   // written only if Strips is empty
	StripLengths []uint16 // written only if Strips is nil
	Strips       [][]uint16
}

func (b *NiTriStripsData) layout(s *stream) {
	b.NiGeometryData.layout(s)
	lengths, triangles := stripLengths(s, b.Strips, b.StripLengths)
	stripTrianglesLayout(s, &b.NumTriangles, triangles, lengths, b.StripLengths)
	lengths = stripLengthsLayout(s, &b.StripLengths, lengths, countAs[uint16](s, &b.Strips, len(lengths)))
	if !s.hasStripPointsFlag() || presence(s, &b.Strips, b.Strips != nil) {
		stripsLayout(s, &b.Strips, lengths)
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

// stripTrianglesLayout reads or writes the triangle count of strips. Tools disagree on whether it takes in the
// triangles without area that join strips, so it stands until the strips change.
func stripTrianglesLayout(s *stream, p *uint16, triangles int, lengths, stated []uint16) int {
	if slices.Equal(lengths, stated) {
		triangles = 0
	}
	return declaredCount[uint16](s, p, min(triangles, 0xFFFF))
}

// stripLengthsLayout writes lengths or reads n of them into the field at p, and returns them.
func stripLengthsLayout(s *stream, p *[]uint16, lengths []uint16, n int) []uint16 {
	if s.writing {
		p = &lengths
	}
	array(s, p, n)
	return *p
}

func stripsLayout(s *stream, p *[][]uint16, lengths []uint16) {
	eachIndexed(s, p, len(lengths), 0, func(strip *[]uint16, s *stream, i int) { array(s, strip, int(lengths[i])) })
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

func (b *NiAdditionalGeometryData) layout(s *stream) {
	numbers(s, &b.NumVertices)
	countedItems[uint32](s, &b.Channels, 25, func(c *DataChannel, s *stream) {
		numbers(s, &c.Type, &c.UnitSize, &c.TotalSize, &c.Stride, &c.Buffer, &c.Offset)
		numbers(s, &c.Flags)
	})
	countedItems[uint32](s, &b.Buffers, 1, func(p **DataBuffer, s *stream) {
		flaggedStruct(s, p, (*DataBuffer).layout)
	})
}

func (b *DataBuffer) layout(s *stream) {
	numbers(s, &b.Size)
	countedArray[uint32](s, &b.Offsets)
	countedArray[uint32](s, &b.DataSizes)
	eachItem(s, &b.Data, len(b.DataSizes), 0, func(p *[]byte, s *stream) { array(s, p, int(b.Size)) })
	if s.typeName == packedAdditionalData {
		numbers(s, &b.ShaderIndex, &b.TotalSize)
	}
}
