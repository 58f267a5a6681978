package block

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

func (b *BSGeometry) layout(s *stream) {
	b.BSShape.layout(s)
	for i := range b.LODs {
		flaggedStruct(s, &b.LODs[i], func(l *GeometryLOD, s *stream) {
			numbers(s, &l.NumIndices, &l.NumVertices, &l.Flags)
			if b.Flags&EmbeddedMeshes != 0 {
				optionalStruct(s, &l.Mesh, true, (*MeshData).layout)
			} else {
				s.inlineString(&l.Path)
			}
		})
	}
}

// BSFaceGenNiNode is the root of a Starfield face.
type BSFaceGenNiNode struct {
	NiNode
	Unknown uint16
}

func (b *BSFaceGenNiNode) layout(s *stream) {
	b.NiNode.layout(s)
	numbers(s, &b.Unknown)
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
	Padding    uint16      // neither read nor written: the number in its place is the length of Entries
	Entries    []WeakEntry // from stream version 175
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

// WeakEntry is an item of unknown use in a [BSWeakReferenceNode].
type WeakEntry struct {
	Unknown1           uint16
	Unknown2, Unknown3 uint32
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

func (b *BSWeakReferenceNode) layout(s *stream) {
	b.NiNode.layout(s)
	countedItems[uint32](s, &b.References, 20, func(r *WeakReference, s *stream) {
		if s.hasWeakFormIDs() {
			numbers(s, &r.FormID)
		}
		numbers(s, &r.Resource)
		countedArray[uint32](s, &r.Transforms)
		countedItems[uint32](s, &r.Materials, 13, func(m *WeakMaterial, s *stream) {
			numbers(s, &m.BiomeFormID, &m.DirectoryHash, &m.FileHash)
			s.terminatedString(&m.Extension)
		})
	})
	if s.hasWeakEntries() {
		countedItems[uint16](s, &b.Entries, 10, func(e *WeakEntry, s *stream) {
			numbers(s, &e.Unknown1)
			numbers(s, &e.Unknown2, &e.Unknown3)
		})
	}
	numbers(s, &b.Unknown)
	countedItems[uint32](s, &b.Water, 84, func(w *WaterReference, s *stream) {
		numbers(s, &w.Transform)
		numbers(s, &w.Resource)
		numbers(s, &w.Unknown)
		s.inlineString(&w.Material)
	})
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

func (b *BoneTranslations) layout(s *stream) {
	b.NiExtraData.layout(s)
	countedItems[uint32](s, &b.Bones, 16, func(t *BoneTranslation, s *stream) {
		s.inlineString(&t.Name)
		numbers(s, &t.Translation)
	})
}
