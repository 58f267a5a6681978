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

func (b *BhkMeshShape) code(s *stream) {
	val(s, &b.Unknown1)
	val(s, &b.Radius)
	val(s, &b.Unknown2)
	val(s, &b.Scale)
	list[uint32](s, &b.Arrays)
	if val(s, &b.Unknown3); s.hasMeshShapeStrips() {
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

func (b *BhkNiTriStripsShape) code(s *stream) {
	b.Material.code(s)
	val(s, &b.Radius)
	val(s, &b.Unused)
	if val(s, &b.GrowBy); s.hasHavokLimits() {
		val(s, &b.Scale)
	}
	refs(s, &b.Strips)
	list[uint32](s, &b.Filters)
}

// PackedPart is a run of a packed mesh's vertices that have one material.
type PackedPart struct {
	Filter      CollisionFilter
	NumVertices uint32
	Material    HavokMaterial
}

func (p *PackedPart) code(s *stream) {
	val(s, &p.Filter)
	val(s, &p.NumVertices)
	p.Material.code(s)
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

func (b *BhkPackedNiTriStripsShape) code(s *stream) {
	if s.hasOblivionHavok() {
		items[uint16](s, &b.Parts, 12, (*PackedPart).code)
	}
	val(s, &b.UserData, &b.Unused1)
	val(s, &b.Radius)
	val(s, &b.Unused2)
	val(s, &b.Scale)
	val(s, &b.RadiusCopy)
	val(s, &b.ScaleCopy)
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

func (b *HkPackedNiTriStripsData) code(s *stream) {
	if s.hasOblivionHavok() {
		list[uint32](s, &b.Triangles)
		list[uint32](s, &b.Vertices)
		return
	}
	items[uint32](s, &b.Triangles, 8, func(t *PackedTriangle, s *stream) {
		val(s, &t.Triangle)
		val(s, &t.Welding)
	})
	n := len(b.Vertices)
	if b.HalfVertices != nil {
		n = len(b.HalfVertices)
	}
	if n = count[uint32](s, n); !optional(s, &b.HalfVertices, n) {
		array(s, &b.Vertices, n)
	}
	items[uint16](s, &b.Parts, 12, (*PackedPart).code)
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

func (b *BhkCompressedMeshShape) code(s *stream) {
	ptr(s, &b.Target)
	val(s, &b.UserData)
	val(s, &b.Radius, &b.Unknown)
	val(s, &b.Scale)
	val(s, &b.RadiusCopy)
	val(s, &b.ScaleCopy)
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

func (b *BhkCompressedMeshShapeData) code(s *stream) {
	val(s, &b.BitsPerIndex, &b.BitsPerWindingIndex, &b.WindingIndexMask, &b.IndexMask)
	val(s, &b.Step)
	val(s, &b.Min, &b.Max)
	val(s, &b.WeldingType, &b.MaterialType)
	list[uint32](s, &b.Materials32)
	list[uint32](s, &b.Materials16)
	list[uint32](s, &b.Materials8)
	list[uint32](s, &b.Materials)
	val(s, &b.NumNamedMaterials)
	list[uint32](s, &b.Transforms)
	list[uint32](s, &b.BigVertices)
	items[uint32](s, &b.BigTriangles, 12, func(t *BigTriangle, s *stream) {
		val(s, &t.Triangle)
		val(s, &t.Material)
		val(s, &t.Welding)
	})
	items[uint32](s, &b.Chunks, 40, (*MeshChunk).code)
	val(s, &b.NumConvexPieces)
}

func (c *MeshChunk) code(s *stream) {
	val(s, &c.Origin)
	val(s, &c.Material)
	val(s, &c.Reference, &c.Transform)
	list[uint32](s, &c.Coordinates)
	list[uint32](s, &c.Indices)
	list[uint32](s, &c.StripLengths)
	list[uint32](s, &c.Welding)
}
