package crosscheck

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

const (
	drawnKey     = "drawn"
	materialsKey = "materials"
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
		markShape(ours, mesh, shape)
		shapes[strconv.Itoa(shape.Block)] = ours
	}
	return shapes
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

// drawnShapes describes the shapes that a game draws, in the order of the scene, as lod_probe and material_dump
// number them. Read says which blocks a reader has decoded.
func drawnShapes(mesh *nif.File, scene *nif.Scene, read []bool, q *quirks) (bounds, materials object) {
	bounds, materials = object{}, object{}
	count := 0
	for _, shape := range scene.Shapes {
		if shape.Flags != 0 || shape.Block >= len(read) || !read[shape.Block] {
			continue
		}
		g := shape.Geometry()
		triangles := len(g.Triangles) + len(g.Invalid)
		if mapped, ok := partitionTriangles(mesh, shape.Object, q); ok {
			triangles = len(mapped)
		}
		if len(g.Positions) == 0 || triangles == 0 {
			continue
		}
		extent := boundsOf(shape, g)
		markShape(extent, mesh, shape)
		bounds[strconv.Itoa(count)], materials[strconv.Itoa(count)] = extent, materialOf(mesh, shape, g)
		count++
	}
	bounds["count"], materials["count"] = integer(count), integer(count)
	return bounds, materials
}

func yUp(v block.Vec3) block.Vec3 { return block.Vec3{v[0], v[2], -v[1]} }

// boundsOf gives the box around a shape's vertices, moved by its own translation but neither turned nor scaled.
func boundsOf(shape nif.Shape, g *nif.Geometry) object {
	far := float32(math.Inf(1))
	move, least, most := yUp(shape.Local.Translation), block.Vec3{far, far, far}, block.Vec3{-far, -far, -far}
	for _, position := range g.Positions {
		for axis, v := range yUp(position) {
			if moved := v + move[axis]; !math.IsNaN(float64(moved)) {
				least[axis], most[axis] = min(least[axis], moved), max(most[axis], moved)
			}
		}
	}
	return object{"vertices": integer(len(g.Positions)), engine.AsPrinted: object{
		"translation": measuredList(move[:]...), "min": measuredList(least[:]...), "max": measuredList(most[:]...),
	}}
}

// materialOf gives what the file says of a shape's surface. The engine prints defaults of its own for the rest.
func materialOf(mesh *nif.File, shape nif.Shape, g *nif.Geometry) object {
	values := object{}
	for _, key := range []string{
		"glossiness", "environment_scale", "specular_strength", "specular_luminance", "emissive_multiple", "vertex_alpha",
	} {
		values[key] = notInFile{}
	}
	ours := object{"shader_type": notInFile{}, "blends": notInFile{}, "texture": notInFile{}, engine.AsPrinted: values}
	mark(ours, mesh.Spans[shape.Block].Offset)
	properties, version, texture := shape.Properties, mesh.Header.Version, ""
	if at := slices.Index(mesh.Blocks, properties.Shader); at >= 0 {
		mark(ours, mesh.Spans[at].Offset)
	}
	if slots := shape.TextureSlots(); len(slots) > 0 {
		texture = slots[0]
	}
	switch shader := properties.Shader.(type) {
	case *block.BSLightingShaderProperty:
		if !shader.MaterialOnly(version) {
			describeLighting(ours, shader, version)
			values["vertex_alpha"] = alphaOf(g.Colors)
		}
	case *block.BSEffectShaderProperty:
		if !shader.MaterialOnly(version) {
			values["emissive_multiple"], texture = measured(shader.BaseColorScale), shader.SourceTexture
		}
	default:
		if properties.Material != nil {
			values["glossiness"] = measured(properties.Material.Glossiness)
		}
		texture = cmp.Or(texture, baseTexture(mesh, properties.Texturing))
	}
	if properties.Alpha != nil {
		_, _, blends := properties.Alpha.Blend()
		if _, tests := properties.Alpha.Test(); blends && !tests {
			ours["blends"] = true
		}
	}
	if texture != "" {
		ours["texture"] = describe.Text(text.Fold(texture))
	}
	return ours
}

func describeLighting(ours object, shader *block.BSLightingShaderProperty, version nif.Version) {
	values, color := keysAt(ours, engine.AsPrinted), shader.Specular
	// A version stores one of the two, and the engine gives smoothness in percent.
	values["glossiness"] = measured(shader.Glossiness + 100*shader.Smoothness)
	values["specular_strength"] = measured(shader.SpecularStrength)
	values["specular_luminance"] = measured(0.2126*color[0] + 0.7152*color[1] + 0.0722*color[2])
	values["emissive_multiple"] = measured(shader.EmissiveMultiple)
	if version.Stream <= fallout4Stream {
		ours["shader_type"] = integer(uint32(shader.Type))
	}
	if shader.Type == block.ShaderEnvironmentMap {
		values["environment_scale"] = measured(shader.EnvironmentMapScale)
	}
}

func baseTexture(mesh *nif.File, texturing *block.NiTexturingProperty) string {
	if texturing == nil || texturing.Base == nil {
		return ""
	}
	if source := nif.Get(mesh, texturing.Base.Source); source != nil && source.External {
		return source.File
	}
	return ""
}

// alphaOf gives the least, mean and greatest alpha of vertex colours.
func alphaOf(colors []block.Color4) any {
	if len(colors) == 0 {
		return notInFile{}
	}
	least, most, total := colors[0][3], colors[0][3], float32(0)
	for _, c := range colors {
		least, most, total = min(least, c[3]), max(most, c[3]), total+c[3]
	}
	return measuredList(least, total/float32(len(colors)), most)
}
