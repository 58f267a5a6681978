package edit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// convertShape replaces a shape by one of the other game, unless both games read it as it is.
func (c *meshConverter) convertShape(shape nif.Shape) error {
	if c.staysAsItIs(shape.Object) {
		return nil
	}
	content, err := readShape(c.file, shape)
	if err != nil {
		return err
	}
	if c.Game == game.SkyrimSE {
		err = c.packShape(shape, content)
	} else {
		err = c.unpackShape(shape, content)
	}
	if err != nil {
		return err
	}
	c.shapes[shape.Block] = content
	c.report(shape.Block, BlockChange{
		Vertices: len(content.positions), Triangles: len(content.triangles), Notes: content.notes,
	})
	return nil
}

// staysAsItIs reports whether a shape already has a form that the other game uses. Special Edition has no packed shape
// with levels of detail, and keeps BSLODTriShape for that, but it skins only packed vertices.
func (c *meshConverter) staysAsItIs(shape block.Block) bool {
	if c.Game == game.Skyrim {
		return block.As[block.BSTriShape](shape) == nil
	}
	lod, isLOD := shape.(*block.BSLODTriShape)
	return isLOD && lod.Skin.Index() < 0
}

// checkTriangleCount refuses more triangles than one list can count.
func checkTriangleCount(triangles []block.Triangle) error {
	if len(triangles) > math.MaxUint16 {
		return fmt.Errorf("it has %d triangles, and a list holds at most %d", len(triangles), math.MaxUint16)
	}
	return nil
}

// packShape replaces a shape of the original Skyrim, and its data, by a packed shape.
func (c *meshConverter) packShape(shape nif.Shape, s *shapeContent) error {
	old := block.As[block.NiGeometry](shape.Object)
	if err := c.checkControllers(old.Controller); err != nil {
		return err
	}
	_, segmented := shape.Object.(*block.BSSegmentedTriShape)
	dynamic := !segmented && c.isHeadPart(shape, s)
	c.complete(shape, s, dynamic)
	tri := block.BSTriShape{BSShape: block.BSShape{
		NiAVObject: old.NiAVObject, Bound: s.bound, Shader: old.Shader, Alpha: old.Alpha,
	}}
	tri.TypeName = ""
	if err := c.packGeometry(shape.Block, &tri, s, dynamic); err != nil {
		return err
	}
	if c.emitters[shape.Block] && len(s.positions) > 0 {
		if err := s.addParticleMesh(&tri); err != nil {
			return err
		}
	}
	switch {
	case segmented:
		c.replace(shape.Block, &block.BSSubIndexTriShape{BSTriShape: tri, Segments: s.segments})
	case dynamic:
		tri.NumVertices = uint16(len(s.positions))
		c.replace(shape.Block, &block.BSDynamicTriShape{BSTriShape: tri, Dynamic: s.dynamicVertices()})
	default:
		c.replace(shape.Block, &tri)
	}
	if data := nif.Get(c.file, old.Data); data != nil {
		c.absorbed[old.Data.Index()], c.absorbed[data.AdditionalData.Index()] = true, true
	}
	return nil
}

// packGeometry gives the vertices and triangles to a packed shape, or if it is skinned, to its partition.
func (c *meshConverter) packGeometry(index int, tri *block.BSTriShape, s *shapeContent, dynamic bool) error {
	vertices, err := s.pack()
	if err != nil {
		return err
	}
	version := nif.VersionOf(game.SkyrimSE)
	tri.Desc = vertices.Describe(version, 0)
	if dynamic {
		// The second four bits give the size, in words, of a vertex in the array that replaces the positions.
		const dynamicVertexSize = 4 << 4
		vertices.Positions, vertices.BitangentX = nil, nil
		tri.Desc = vertices.Describe(version, block.VertexFullPrecision) | dynamicVertexSize
	}
	if s.skin == nil {
		tri.Vertices, tri.Triangles = vertices, s.triangles
		return checkTriangleCount(s.triangles)
	}
	s.splitPartitions()
	partition := &block.NiSkinPartition{Desc: tri.Desc, Vertices: vertices}
	for _, part := range s.skin.parts {
		if err := checkTriangleCount(part.triangles); err != nil {
			return err
		}
		p := s.skin.partition(part)
		p.Desc, p.Triangles = tri.Desc, append([]block.Triangle{}, part.triangles...)
		partition.Partitions = append(partition.Partitions, p)
	}
	tri.Skin.Set(c.placeSkin(index, s, partition))
	return nil
}

// checkControllers refuses the controllers that write into a shape's data block, which a packed shape lacks.
func (c *meshConverter) checkControllers(link block.Ref[block.NiTimeController]) error {
	// Shapes may share a chain, so each controller is looked at once.
	for nif.Get(c.file, link) != nil && !c.checked[link.Index()] {
		c.checked[link.Index()] = true
		b := c.file.Block(link.Index())
		if name := block.TypeOf(b); name == "NiGeomMorpherController" || name == "NiUVController" {
			return fmt.Errorf("its %s changes vertices, which it cannot do once they are packed",
				blockLabel(link.Index(), b))
		}
		link = nif.Get(c.file, link).Next
	}
	return nil
}

// isHeadPart reports whether the game will morph a shape. Only some head parts can be told from the mesh alone.
func (c *meshConverter) isHeadPart(shape nif.Shape, s *shapeContent) bool {
	return c.HeadParts || c.inFaceGen[shape.Index] || s.eyeSides != nil || shaderTypeOf(shape) == block.ShaderFaceTint
}

// complete adds what Special Edition needs of a shape and the original game does without.
func (c *meshConverter) complete(shape nif.Shape, s *shapeContent, dynamic bool) {
	if s.tangents == nil && s.normals != nil && s.uvs != nil && !c.hasFlag(shape, block.FlagModelSpaceNormals) {
		s.addTangents()
	}
	isEye := shaderTypeOf(shape) == block.ShaderEyeEnvironmentMap || c.hasFlag(shape, "eye_environment_map")
	if dynamic && isEye && s.eyeSides == nil {
		s.addEyeSides()
	}
	if !dynamic && s.skin != nil && (isEye || shaderTypeOf(shape) == block.ShaderHairTint) {
		s.notef("it has the shader of hair or eyes; if it is a head part, convert it with --head-parts")
	}
	if _, isLOD := shape.Object.(*block.BSLODTriShape); isLOD {
		s.notef("its levels of detail are left out, because a skinned shape must be packed")
	}
}

func shaderTypeOf(shape nif.Shape) block.ShaderType {
	if shader, ok := shape.Properties.Shader.(*block.BSLightingShaderProperty); ok {
		return shader.Type
	}
	return block.ShaderDefault
}

func (c *meshConverter) hasFlag(shape nif.Shape, flag block.ShaderFlag) bool {
	shader := block.As[block.BSShaderProperty](shape.Properties.Shader)
	return shader != nil && shader.Has(c.file.Header.Version, flag)
}

// faceGenNodes says for each node of a scene whether it is part of a head that the Creation Kit has generated.
func faceGenNodes(scene *nif.Scene) []bool {
	inside := make([]bool, len(scene.Nodes))
	for i, node := range scene.Nodes {
		inside[i] = strings.EqualFold(node.Name, "BSFaceGenNiNodeSkinned") ||
			node.Parent != nif.NoNode && inside[node.Parent]
	}
	return inside
}

// emittingShapes returns the blocks that a mesh emitter names, and those that are marked for one in another file.
func emittingShapes(file *nif.File) map[int]bool {
	isMark := func(link block.Ref[block.NiExtraData]) bool {
		mark := block.As[block.NiStringExtraData](file.Block(link.Index()))
		return mark != nil && strings.Contains(mark.Value, "NiOptimizeKeep")
	}
	emitting := map[int]bool{}
	for index, b := range file.Blocks {
		if emitter := block.As[block.NiPSysMeshEmitter](b); emitter != nil {
			for _, mesh := range emitter.Meshes {
				emitting[mesh.Index()] = true
			}
		}
		if shape := block.As[block.NiGeometry](b); shape != nil && slices.ContainsFunc(shape.ExtraData, isMark) {
			emitting[index] = true
		}
	}
	return emitting
}

// staticData is the consistency of vertices that the game never changes. Zero means that it may.
const staticData = 0x4000

// unpackShape replaces a packed shape by one of the original Skyrim, with a block of data.
func (c *meshConverter) unpackShape(shape nif.Shape, s *shapeContent) error {
	if err := checkTriangleCount(s.triangles); err != nil {
		return err
	}
	old, data := block.As[block.BSTriShape](shape.Object), s.unpack()
	if _, dynamic := shape.Object.(*block.BSDynamicTriShape); !dynamic {
		data.Consistency = staticData
	} else if c.hasFlag(shape, "packed_tangent") {
		s.notef("its shader has the flag packed_tangent, which is said to break head parts in the original Skyrim")
	}
	var result block.NiTriShape
	result.NiAVObject, result.Shader, result.Alpha = old.NiAVObject, old.Shader, old.Alpha
	result.TypeName = ""
	result.Data.Set(c.insert(shape.Block, data))
	if s.eyeSides != nil {
		data.AdditionalData.Set(c.insert(shape.Block, s.eyeData()))
	}
	if s.skin != nil {
		partition := new(block.NiSkinPartition)
		for _, part := range s.skin.parts {
			partition.Partitions = append(partition.Partitions, s.skin.partition(part))
		}
		result.Skin.Set(c.placeSkin(shape.Block, s, partition))
	}
	if _, segmented := shape.Object.(*block.BSSubIndexTriShape); segmented {
		c.replace(shape.Block, &block.BSSegmentedTriShape{NiTriShape: result, Segments: s.segments})
	} else {
		c.replace(shape.Block, &result)
	}
	return nil
}
