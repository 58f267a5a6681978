package crosscheck

import (
	"strconv"

	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// markShape gives an object the place of a shape's block.
func markShape(o object, mesh *nif.File, shape nif.Shape) {
	mark(o, mesh.Spans[shape.Block].Offset)
	if block.As[block.BSTriShape](shape.Object) != nil {
		markPart(o, Vertices)
	}
}

// shapesAsAsked returns each shape's place, and those of its facts that the mistakes of q change.
func shapesAsAsked(mesh *nif.File, scene *nif.Scene, q *quirks) object {
	shapes := object{}
	for _, shape := range scene.Shapes {
		ours := object{}
		if triangles, ok := partitionTriangles(mesh, shape.Object, q); ok {
			ours["triangles"], ours["triangles_sha256"] = integer(len(triangles)), describe.HashTriangles(triangles)
		}
		if skin := misreadSkin(mesh, shape, q); skin != nil {
			overlay(ours, objectOf(describe.Weights(skin)))
		}
		if hasLoneTangents(shape) && q.makes(causeDynamicTangents) {
			ours["bitangents_sha256"], ours["mirrored_vertices"] = notInFile{}, notInFile{}
			for _, vertex := range []string{"first_vertex", "middle_vertex", "last_vertex"} {
				ours[vertex] = object{"bitangent": notInFile{}}
			}
		}
		markShape(ours, mesh, shape)
		shapes[strconv.Itoa(shape.Block)] = ours
	}
	return shapes
}

// hasLoneTangents reports whether a shape's own packed vertices have tangents, and leave positions to its dynamic ones.
func hasLoneTangents(shape nif.Shape) bool {
	dynamic, ok := shape.Object.(*block.BSDynamicTriShape)
	return ok && dynamic.Vertices.Tangents != nil && dynamic.Vertices.Positions == nil
}

// partitionsOf returns the partitions of a BSTriShape's skin, or nil.
func partitionsOf(mesh *nif.File, b block.Block) *block.NiSkinPartition {
	shape := block.As[block.BSTriShape](b)
	if shape == nil {
		return nil
	}
	skin := block.As[block.NiSkinInstance](mesh.Block(shape.Skin.Index()))
	if skin == nil {
		return nil
	}
	return nif.Get(mesh, skin.Partition)
}

// misreadSkin returns a shape's skin as the mistakes of q have it, or nil if they leave it alone.
func misreadSkin(mesh *nif.File, shape nif.Shape, q *quirks) *nif.Skin {
	tri := block.As[block.BSTriShape](shape.Object)
	if q == nil || tri == nil {
		return nil
	}
	skin, partitions := shape.Geometry().Skin, partitionsOf(mesh, shape.Object)
	hasWeights := tri.Vertices.Weights != nil || partitions != nil && partitions.Vertices.Weights != nil
	switch {
	case skin == nil:
		return nil
	case !hasWeights && q.makes(causeUnflaggedSkin):
		return &nif.Skin{Bones: skin.Bones}
	case !hasWeights || partitions == nil || !q.makes(causeBoneIndices):
		return nil
	}
	mapped := make([]bool, len(skin.Joints))
	for _, part := range partitions.Partitions {
		for _, v := range part.VertexMap {
			if int(v) < len(mapped) && !mapped[v] {
				mapped[v], skin.Joints[v] = true, throughList(skin.Joints[v], part.Bones)
			}
		}
	}
	return skin
}

// throughList takes bone indices for places in a list. One past its end gives 0.
func throughList(joints [4]uint16, list []uint16) (mapped [4]uint16) {
	for k, joint := range joints {
		if int(joint) < len(list) {
			mapped[k] = list[joint]
		}
	}
	return mapped
}
