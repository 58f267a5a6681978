package block

func init() {
	register[BhkMeshShape]("bhkMeshShape")
	register[BhkNiTriStripsShape]("bhkNiTriStripsShape")
	register[BhkPackedNiTriStripsShape]("bhkPackedNiTriStripsShape")
	register[HkPackedNiTriStripsData]("hkPackedNiTriStripsData")
	register[BhkCompressedMeshShape]("bhkCompressedMeshShape")
	register[BhkCompressedMeshShapeData]("bhkCompressedMeshShapeData")
}

func (v Version) hasMeshShapeStrips() bool { return v.until(10, 0, 1, 0) }
func (v Version) hasOblivionHavok() bool   { return v.until(20, 0, 0, 5) }

// BhkMeshShape is the triangle mesh of Oblivion's oldest files.
type BhkMeshShape struct {
	BhkShape
	Unknown1 [2]uint32
	Radius   float32
	Unknown2 [2]uint32
	Scale    Vec4
	Arrays   []HavokArray
	Unknown3 [3]uint32
	Strips   []Ref[NiTriStripsData] // up to version 10.0.1.0
}

func (b *BhkMeshShape) layout(s *stream) {
	numbers(s, &b.Unknown1)
	numbers(s, &b.Radius)
	numbers(s, &b.Unknown2)
	numbers(s, &b.Scale)
	countedArray[uint32](s, &b.Arrays)
	numbers(s, &b.Unknown3)
	if s.hasMeshShapeStrips() {
		refs(s, &b.Strips)
	}
}

// BhkNiTriStripsShape is a triangle mesh made of ordinary geometry data, in the game's units.
type BhkNiTriStripsShape struct {
	BhkShape
	Material HavokMaterial
	Radius   float32
	Unused   [5]uint32
	GrowBy   uint32
	Scale    Vec4 // from version 10.1.0.0
	Strips   []Ref[NiTriStripsData]
	Filters  []CollisionFilter
}

func (b *BhkNiTriStripsShape) layout(s *stream) {
	b.Material.layout(s)
	numbers(s, &b.Radius)
	numbers(s, &b.Unused)
	numbers(s, &b.GrowBy)
	if s.hasHavokLimits() {
		numbers(s, &b.Scale)
	}
	refs(s, &b.Strips)
	countedArray[uint32](s, &b.Filters)
}

// PackedPart is a run of a packed mesh's vertices that have one material.
type PackedPart struct {
	Filter      CollisionFilter
	NumVertices uint32
	Material    HavokMaterial
}

func (p *PackedPart) layout(s *stream) {
	numbers(s, &p.Filter)
	numbers(s, &p.NumVertices)
	p.Material.layout(s)
}

// BhkPackedNiTriStripsShape is the triangle mesh of Oblivion and Fallout 3.
type BhkPackedNiTriStripsShape struct {
	BhkShape
	Parts      []PackedPart // Oblivion; later they are in the data
	UserData   uint32
	Unused1    uint32
	Radius     float32
	Unused2    uint32
	Scale      Vec4
	RadiusCopy float32
	ScaleCopy  Vec4
	Data       Ref[HkPackedNiTriStripsData]
}

func (b *BhkPackedNiTriStripsShape) layout(s *stream) {
	if s.hasOblivionHavok() {
		countedItems[uint16](s, &b.Parts, 12, (*PackedPart).layout)
	}
	numbers(s, &b.UserData, &b.Unused1)
	numbers(s, &b.Radius)
	numbers(s, &b.Unused2)
	numbers(s, &b.Scale)
	numbers(s, &b.RadiusCopy)
	numbers(s, &b.ScaleCopy)
	ref(s, &b.Data)
}

// PackedTriangle is a triangle of a packed mesh.
type PackedTriangle struct {
	Triangle Triangle
	Welding  uint16
	Normal   Vec3 // Oblivion
}

// HkPackedNiTriStripsData holds the triangles of a [BhkPackedNiTriStripsShape].
type HkPackedNiTriStripsData struct {
	BhkShape
	Triangles    []PackedTriangle
	Vertices     []Vec3
	HalfVertices [][3]Half    // from Fallout 3; if not nil, they are written instead of Vertices
	Parts        []PackedPart // from Fallout 3
}

func (b *HkPackedNiTriStripsData) layout(s *stream) {
	if s.hasOblivionHavok() {
		countedArray[uint32](s, &b.Triangles)
		countedArray[uint32](s, &b.Vertices)
		return
	}
	countedItems[uint32](s, &b.Triangles, 8, func(t *PackedTriangle, s *stream) {
		numbers(s, &t.Triangle)
		numbers(s, &t.Welding)
	})
	n := len(b.Vertices)
	if b.HalfVertices != nil {
		n = len(b.HalfVertices)
	}
	n = countAs[uint32](s, &b.Vertices, n)
	if !optionalArray(s, &b.HalfVertices, n) {
		array(s, &b.Vertices, n)
	}
	countedItems[uint16](s, &b.Parts, 12, (*PackedPart).layout)
}

// BhkCompressedMeshShape is Skyrim's triangle mesh.
type BhkCompressedMeshShape struct {
	BhkShape
	Target          Ref[NiAVObject]
	UserData        uint32
	Radius, Unknown float32
	Scale           Vec4
	RadiusCopy      float32
	ScaleCopy       Vec4
	Data            Ref[BhkCompressedMeshShapeData]
}

func (b *BhkCompressedMeshShape) layout(s *stream) {
	ptr(s, &b.Target)
	numbers(s, &b.UserData)
	numbers(s, &b.Radius, &b.Unknown)
	numbers(s, &b.Scale)
	numbers(s, &b.RadiusCopy)
	numbers(s, &b.ScaleCopy)
	ref(s, &b.Data)
}

// BhkCompressedMeshShapeData holds the triangles of a [BhkCompressedMeshShape]: most in chunks with quantised
// vertices, and those too big for a chunk on their own.
type BhkCompressedMeshShapeData struct {
	Object
	BitsPerIndex, BitsPerWindingIndex    uint32
	WindingIndexMask, IndexMask          uint32
	Step                                 float32 // of the quantised vertices
	Min, Max                             Vec4
	WeldingType, MaterialType            uint8
	Materials32, Materials16, Materials8 []uint32
	Materials                            []ChunkMaterial
	NumNamedMaterials                    uint32 // none is stored
	Transforms                           []ChunkTransform
	BigVertices                          []Vec4
	BigTriangles                         []BigTriangle
	Chunks                               []MeshChunk
	NumConvexPieces                      uint32 // none is stored
}

// ChunkMaterial is what a [MeshChunk] or [BigTriangle] is made of.
type ChunkMaterial struct {
	ID     uint32
	Filter CollisionFilter
}

// ChunkTransform places a [MeshChunk].
type ChunkTransform struct {
	Translation Vec4
	Rotation    HavokQuat
}

// BigTriangle is a triangle of a compressed mesh that fits no chunk.
type BigTriangle struct {
	Triangle Triangle
	Material uint32
	Welding  uint16
}

// MeshChunk is a part of a compressed mesh.
type MeshChunk struct {
	Origin       Vec4
	Material     uint32
	Reference    uint16 // the chunk whose geometry this one shares, or 0xFFFF
	Transform    uint16
	Coordinates  []uint16 // x, y and z of each vertex, in steps from Origin
	Indices      []uint16 // the strips, and then single triangles
	StripLengths []uint16
	Welding      []uint16
}

func (b *BhkCompressedMeshShapeData) layout(s *stream) {
	numbers(s, &b.BitsPerIndex, &b.BitsPerWindingIndex, &b.WindingIndexMask, &b.IndexMask)
	numbers(s, &b.Step)
	numbers(s, &b.Min, &b.Max)
	numbers(s, &b.WeldingType, &b.MaterialType)
	countedArray[uint32](s, &b.Materials32)
	countedArray[uint32](s, &b.Materials16)
	countedArray[uint32](s, &b.Materials8)
	countedArray[uint32](s, &b.Materials)
	numbers(s, &b.NumNamedMaterials)
	countedArray[uint32](s, &b.Transforms)
	countedArray[uint32](s, &b.BigVertices)
	countedItems[uint32](s, &b.BigTriangles, 12, func(t *BigTriangle, s *stream) {
		numbers(s, &t.Triangle)
		numbers(s, &t.Material)
		numbers(s, &t.Welding)
	})
	countedItems[uint32](s, &b.Chunks, 40, (*MeshChunk).layout)
	numbers(s, &b.NumConvexPieces)
}

func (c *MeshChunk) layout(s *stream) {
	numbers(s, &c.Origin)
	numbers(s, &c.Material)
	numbers(s, &c.Reference, &c.Transform)
	countedArray[uint32](s, &c.Coordinates)
	countedArray[uint32](s, &c.Indices)
	countedArray[uint32](s, &c.StripLengths)
	countedArray[uint32](s, &c.Welding)
}
