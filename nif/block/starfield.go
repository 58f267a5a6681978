package block

import (
	"bytes"
	"strings"
)

func init() {
	register[BSGeometry]("BSGeometry")
	register[BSFaceGenNiNode]("BSFaceGenNiNode")
	register[BSWeakReferenceNode]("BSWeakReferenceNode")
	register[BoneTranslations]("BoneTranslations")
}

// EmbeddedMeshes is set on a [BSGeometry] that holds its meshes and does not name .mesh files.
const EmbeddedMeshes ObjectFlags = 0x200

// BSGeometry is Starfield's shape.
type BSGeometry struct {
	BSShape
	LODs [4]*GeometryLOD // the most detailed first; any may be nil
}

// GeometryLOD is one level of detail of a [BSGeometry].
type GeometryLOD struct {
	NumIndices  uint32
	NumVertices uint32
	Flags       uint32
	Path        string    // below geometries/, without ".mesh"
	Mesh        *MeshData // in place of Path, with the flag EmbeddedMeshes
}

// MeshData is the content of a Starfield .mesh file.
type MeshData struct {
	Version          uint32
	Triangles        []Triangle
	Scale            float32 // in metres; nothing follows unless it is above zero
	WeightsPerVertex uint32
	Positions        [][3]int16 // fractions of Scale
	UVs, UVs2        [][2]Half
	Colors           [][4]uint8 // blue, green, red, alpha
	Normals          []uint32   // 10 bits each of x, y and z, and 2 of w
	Tangents         []uint32
	Weights          []MeshWeight
	LODs             [][]Triangle // from version 1
	Meshlets         []Meshlet
	CullBoxes        [][2]Vec3 // centre and half extents
}

// MeshWeight is a bone and its weight in 65,535ths.
type MeshWeight struct{ Bone, Weight uint16 }

// Meshlet is a small run of a mesh's vertices and triangles.
type Meshlet struct{ NumVertices, FirstVertex, NumTriangles, FirstTriangle uint32 }

func (b *BSGeometry) code(s *stream) {
	b.BSShape.code(s)
	for i := range b.LODs {
		maybe(s, &b.LODs[i], s.flag(b.LODs[i] != nil), func(l *GeometryLOD, s *stream) {
			val(s, &l.NumIndices, &l.NumVertices, &l.Flags)
			if b.Flags&EmbeddedMeshes != 0 {
				maybe(s, &l.Mesh, true, (*MeshData).code)
			} else {
				s.text(&l.Path)
			}
		})
	}
}

func (m *MeshData) code(s *stream) {
	const newest = 2
	if val(s, &m.Version); m.Version > newest {
		s.failf("mesh data of version %d", m.Version)
	}
	codeIndices(&m.Triangles, s)
	if val(s, &m.Scale); m.Scale <= 0 {
		return
	}
	val(s, &m.WeightsPerVertex)
	list[uint32](s, &m.Positions)
	list[uint32](s, &m.UVs)
	list[uint32](s, &m.UVs2)
	list[uint32](s, &m.Colors)
	list[uint32](s, &m.Normals)
	list[uint32](s, &m.Tangents)
	list[uint32](s, &m.Weights)
	if m.Version > 0 {
		items[uint32](s, &m.LODs, 4, codeIndices)
	}
	list[uint32](s, &m.Meshlets)
	list[uint32](s, &m.CullBoxes)
}

// codeIndices codes triangles after the number of their indices.
func codeIndices(p *[]Triangle, s *stream) {
	n := count[uint32](s, 3*len(*p))
	if n%3 != 0 {
		s.failf("%d indices do not make whole triangles", n)
	}
	array(s, p, n/3)
}

// BSFaceGenNiNode is the root of a Starfield face.
type BSFaceGenNiNode struct {
	NiNode
	Unknown uint16
}

func (b *BSFaceGenNiNode) code(s *stream) {
	b.NiNode.code(s)
	val(s, &b.Unknown)
}

// ResourceID names a file by the hashes that a BA2 archive has for it.
type ResourceID struct {
	FileHash      uint32
	Extension     [4]byte
	DirectoryHash uint32
}

// BSWeakReferenceNode places other meshes, and water, by name.
type BSWeakReferenceNode struct {
	NiNode
	References []WeakReference
	Padding    uint16 // from stream version 175
	Unknown    uint32
	Water      []WaterReference
}

// WeakReference is a mesh and the places where it is drawn.
type WeakReference struct {
	FormID     uint32 // from stream version 173
	Resource   ResourceID
	Transforms []Mat4
	Materials  []WeakMaterial
}

// WeakMaterial is a material for a biome.
type WeakMaterial struct {
	BiomeFormID, DirectoryHash, FileHash uint32
	Extension                            string
}

// WaterReference places water.
type WaterReference struct {
	Transform Mat4
	Resource  ResourceID
	Unknown   uint32
	Material  string
}

func (b *BSWeakReferenceNode) code(s *stream) {
	b.NiNode.code(s)
	items[uint32](s, &b.References, 20, func(r *WeakReference, s *stream) {
		if s.hasWeakFormIDs() {
			val(s, &r.FormID)
		}
		val(s, &r.Resource)
		list[uint32](s, &r.Transforms)
		items[uint32](s, &r.Materials, 13, func(m *WeakMaterial, s *stream) {
			val(s, &m.BiomeFormID, &m.DirectoryHash, &m.FileHash)
			s.closedText(&m.Extension)
		})
	})
	if s.hasWeakPadding() {
		val(s, &b.Padding)
	}
	val(s, &b.Unknown)
	items[uint32](s, &b.Water, 84, func(w *WaterReference, s *stream) {
		val(s, &w.Transform)
		val(s, &w.Resource)
		val(s, &w.Unknown)
		s.text(&w.Material)
	})
}

// closedText codes a string that ends with a NUL.
func (s *stream) closedText(p *string) {
	if note(s, p); s.writing {
		if strings.Contains(*p, "\x00") {
			s.failf("%q holds a NUL", *p)
		}
		s.data = append(append(s.data, *p...), 0)
		return
	}
	rest := s.data[s.pos:]
	text, _, _ := bytes.Cut(rest, []byte{0})
	if s.spend(len(text)) && s.take(len(text)+1) != nil {
		*p = string(text)
	}
}

// BoneTranslations moves the named bones of a Starfield skin.
type BoneTranslations struct {
	NiExtraData
	Bones []BoneTranslation
}

// BoneTranslation is an item of [BoneTranslations].
type BoneTranslation struct {
	Name        string
	Translation Vec3
}

func (b *BoneTranslations) code(s *stream) {
	b.NiExtraData.code(s)
	items[uint32](s, &b.Bones, 16, func(t *BoneTranslation, s *stream) {
		s.text(&t.Name)
		val(s, &t.Translation)
	})
}
