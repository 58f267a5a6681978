package nif

import (
	"github.com/byrokit/byrokit/nif/block"
)

// source is the blocks that a shape's geometry lies in. Any of them may be nil.
type source struct {
	file  *File
	shape *Node

	data      *block.NiGeometryData
	dataBlock block.Block
	tri       *block.BSTriShape
	packed    *block.VertexData // the shape's own, or its partition's
	dynamic   []block.Vec4
	meshData  *block.MeshData // Starfield's, embedded or from a .mesh file

	skin      block.Block
	skinData  *block.NiSkinData
	partition *block.NiSkinPartition

	dataIndex, skinIndex, skinDataIndex, partitionIndex int
}

func (s Shape) source() source {
	f := s.scene.file
	src := source{file: f, shape: s.Node, dataIndex: -1, skinIndex: -1, skinDataIndex: -1, partitionIndex: -1}
	if g := block.As[block.NiGeometry](s.Object); g != nil {
		src.dataIndex, src.skinIndex = g.Data.Index(), g.Skin.Index()
		src.data, src.dataBlock = Get(f, g.Data), f.Block(src.dataIndex)
	} else if g, ok := s.Object.(*block.BSGeometry); ok {
		src.skinIndex = g.Skin.Index()
		if lod := mostDetailed(g); lod != nil {
			src.meshData = lod.Mesh
		}
	} else if tri := block.As[block.BSTriShape](s.Object); tri != nil {
		src.tri, src.skinIndex, src.packed = tri, tri.Skin.Index(), &tri.Vertices
		if dynamic, ok := s.Object.(*block.BSDynamicTriShape); ok {
			src.dynamic = dynamic.Dynamic
		}
	}
	src.findSkin()
	return src
}

func (src *source) findSkin() {
	f := src.file
	b := f.Block(src.skinIndex)
	if _, ok := b.(*block.BSSkinInstance); ok {
		src.skin = b
	}
	skin := block.As[block.NiSkinInstance](b)
	if skin == nil {
		return
	}
	src.skin, src.skinDataIndex, src.skinData = b, skin.Data.Index(), Get(f, skin.Data)
	link := skin.Partition
	if link.Index() == -1 && src.skinData != nil {
		link = src.skinData.Partition
	}
	src.partitionIndex, src.partition = link.Index(), Get(f, link)
	if src.tri != nil && src.partition != nil && src.partition.Vertices.Len() > 0 {
		src.packed = &src.partition.Vertices
	}
}

func (src *source) shareable() [4]int {
	return [...]int{src.dataIndex, src.skinIndex, src.skinDataIndex, src.partitionIndex}
}

// numVertices returns how many vertices have a position.
func (src *source) numVertices() int {
	switch {
	case src.data != nil:
		return len(src.data.Vertices)
	case len(src.dynamic) > 0:
		return len(src.dynamic)
	case src.packed != nil:
		return src.packed.NumPositions()
	case src.meshData != nil:
		return len(src.meshData.Positions)
	}
	return 0
}

func (src *source) partitions() []block.SkinPartition {
	if src.partition == nil {
		return nil
	}
	return src.partition.Partitions
}

// ownTriangles returns the triangles that do not lie in partitions, unless the partitions replace them.
func (src *source) ownTriangles() []block.Triangle {
	switch data := src.dataBlock.(type) {
	case *block.NiTriShapeData:
		return data.Triangles
	case *block.NiTriStripsData:
		return unroll(data.Strips)
	}
	switch {
	case src.meshData != nil:
		return src.meshData.Triangles
	case src.tri != nil && src.packed == &src.tri.Vertices:
		return src.tri.Triangles
	}
	return nil
}

// partitionTriangles returns a partition's triangles as indices into the shape's vertices.
func (src *source) partitionTriangles(p *block.SkinPartition) []block.Triangle {
	if src.tri != nil && len(p.TrianglesCopy) > 0 {
		return p.TrianglesCopy
	}
	triangles := p.Triangles
	if len(p.Strips) > 0 {
		triangles = unroll(p.Strips)
	}
	if src.tri != nil || p.VertexMap == nil {
		return triangles
	}
	const nowhere = 0xFFFF // no shape has this many vertices
	mapped := make([]block.Triangle, len(triangles))
	for i, t := range triangles {
		for k, v := range t {
			mapped[i][k] = nowhere
			if int(v) < len(p.VertexMap) {
				mapped[i][k] = p.VertexMap[v]
			}
		}
	}
	return mapped
}

// unroll returns the triangles of strips, all wound alike, without those that only join strips.
func unroll(strips [][]uint16) []block.Triangle {
	triangles := make([]block.Triangle, 0, stripPoints(strips))
	for _, strip := range strips {
		for i := 2; i < len(strip); i++ {
			t := block.Triangle{strip[i-2], strip[i-1], strip[i]}
			if i%2 != 0 {
				t[1], t[2] = t[2], t[1]
			}
			if !degenerate(t) {
				triangles = append(triangles, t)
			}
		}
	}
	return triangles
}

func degenerate(t block.Triangle) bool { return t[0] == t[1] || t[1] == t[2] || t[0] == t[2] }

func inRange(t block.Triangle, vertices int) bool { return int(max(t[0], t[1], t[2])) < vertices }

// boneLinks returns the bones of a skin, or nil for another block.
func boneLinks(b block.Block) []block.Ref[block.NiAVObject] {
	switch skin := b.(type) {
	case *block.NiSkinInstance:
		return skin.Bones
	case *block.BSDismemberSkinInstance:
		return skin.Bones
	case *block.BSSkinInstance:
		return skin.Bones
	}
	return nil
}

// extraData returns the first of the shape's items of extra data that is a T and that accept takes.
func extraData[T any](src *source, accept func(*T) bool) *T {
	for _, ref := range block.As[block.NiObjectNET](src.shape.Object).ExtraData {
		if item := block.As[T](src.file.Block(ref.Index())); item != nil && accept(item) {
			return item
		}
	}
	return nil
}
