package scene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// addShape gives a shape's node its mesh, material and skin, if it has triangles.
func (c *converter) addShape(shape nif.Shape) error {
	mesh, skin, err := c.mesh(shape)
	if err != nil {
		return err
	}
	if mesh != nil || c.file.Header.Game() == game.Starfield { // whose shapes lack a mesh for want of another file
		material := c.material(shape.Node)
		if mesh != nil {
			node := &c.model.Nodes[shape.Index]
			node.Mesh, node.Skin, node.Material = mesh, skin, material
		}
	}
	return nil
}

// mesh returns a shape's mesh and skin, or nil if it has no triangles. Shapes with the same data block share a mesh,
// unless a stretch, a morph or a skin makes theirs differ.
func (c *converter) mesh(shape nif.Shape) (*Mesh, *Skin, error) {
	stretch, stretched := c.stretches[shape.Index]
	morpher := controllerOf[block.NiGeomMorpherController](c.file, shape.Object)
	plain := block.As[block.NiGeometry](shape.Object)
	shareable := plain != nil && !stretched && morpher == nil && c.file.Block(plain.Skin.Index()) == nil
	if shareable && c.meshes[plain.Data] != nil {
		return c.meshes[plain.Data], nil, nil
	}
	g, err := c.geometry(shape)
	if err != nil {
		return nil, nil, err
	}
	mesh := c.copyGeometry(shape, g)
	if morpher != nil {
		if err := c.addMorphs(mesh, nif.Get(c.file, morpher.Data)); err != nil {
			return nil, nil, err
		}
	}
	skin := c.skin(shape, g.Skin, mesh)
	if stretched && skin == nil {
		mesh.stretch(stretch)
	}
	if dropped := mesh.tidy() + len(g.Invalid); dropped > 0 {
		c.warnf(WarnBadNumbers, "shape %q: %d of its triangles have a corner that is absent or not finite",
			mesh.Name, dropped)
	}
	if len(mesh.Triangles) == 0 {
		if len(g.Positions) == 0 && block.TypeOf(shape.Object) == "BSGeometry" && shape.GeometryPath() == "" {
			c.warnf(WarnExternalGeometry, "shape %q is left out, as it neither holds nor names geometry", mesh.Name)
		}
		return nil, nil, nil
	}
	if shareable {
		c.meshes[plain.Data] = mesh
	}
	return mesh, skin, nil
}

func copyVertices(name string, g *nif.Geometry) *Mesh {
	mesh := &Mesh{
		Name: name, Positions: slices.Clone(g.Positions), Normals: slices.Clone(g.Normals),
		Tangents: slices.Clone(g.Tangents), UVs: slices.Clone(g.UVs),
	}
	if g.Colors != nil {
		mesh.Colors = make([][4]uint8, len(g.Colors))
		for i, color := range g.Colors {
			mesh.Colors[i] = colorBytes(color)
		}
	}
	return mesh
}

func (m *Mesh) addTriangles(triangles []block.Triangle) {
	m.Triangles = slices.Grow(m.Triangles, len(triangles))
	for _, t := range triangles {
		m.Triangles = append(m.Triangles, [3]uint32{uint32(t[0]), uint32(t[1]), uint32(t[2])})
	}
}

func (c *converter) copyGeometry(shape nif.Shape, g *nif.Geometry) *Mesh {
	mesh := copyVertices(c.text(shape.Name), g)
	if !hasBodyParts(shape, g) {
		mesh.addTriangles(g.Triangles)
		return mesh
	}
	for _, p := range g.Partitions {
		if p.BodyPart != nif.NoPart && len(p.Triangles) > 0 {
			mesh.Partitions = append(mesh.Partitions, Partition{
				BodyPart: uint16(p.BodyPart), First: len(mesh.Triangles), Count: len(p.Triangles),
			})
		}
		mesh.addTriangles(p.Triangles)
	}
	return mesh
}

// hasBodyParts reports whether a shape's partitions name body parts and can stand in for its own triangles.
// The games draw a skin's partitions whatever they hold, but segments can leave triangles out.
func hasBodyParts(shape nif.Shape, g *nif.Geometry) bool {
	named, total := false, 0
	for _, p := range g.Partitions {
		named, total = named || p.BodyPart != nif.NoPart, total+len(p.Triangles)
	}
	return named && (total == len(g.Triangles) || total > 0 && block.As[block.NiGeometry](shape.Object) != nil)
}

// addMorphs adds every target of the data but the first, which is the base shape.
func (c *converter) addMorphs(mesh *Mesh, data *block.NiMorphData) error {
	if data == nil || len(data.Morphs) < 2 || len(data.Morphs[0].Vectors) != len(mesh.Positions) {
		return nil
	}
	c.morphOffsets += len(data.Morphs) * (morphOverhead + len(mesh.Positions))
	if c.morphOffsets > maxMorphOffsets {
		return diag.Unsupportedf("the morph targets have more than %d vertices", maxMorphOffsets)
	}
	for _, target := range data.Morphs[1:] {
		offsets := make([]mgl32.Vec3, len(mesh.Positions))
		for i, v := range target.Vectors[:min(len(target.Vectors), len(offsets))] {
			if !data.Relative {
				v = v.Sub(mesh.Positions[i])
			}
			if isSane(v[:]...) {
				offsets[i] = v
			}
		}
		mesh.Morphs = append(mesh.Morphs, Morph{Name: c.text(target.Name), Offsets: offsets})
	}
	return nil
}

// skin gives a mesh its weights and returns its bones, or nil if no vertex has a weight.
func (c *converter) skin(shape nif.Shape, source *nif.Skin, mesh *Mesh) *Skin {
	if source == nil || len(source.Joints) != len(mesh.Positions) {
		return nil
	}
	joints := slices.Clone(source.Joints)
	weights := slices.Clone(source.Weights)
	weighed := false
	for i := range joints {
		if tidyWeights(&joints[i], &weights[i], len(source.Bones)) {
			weighed = true
		} else {
			weights[i] = [4]float32{1} // it keeps its place among its neighbours
		}
	}
	if !weighed {
		return nil
	}
	mesh.Joints, mesh.Weights = joints, weights
	skin := &Skin{Bones: make([]Bone, len(source.Bones))}
	for i, bone := range source.Bones {
		skin.Bones[i] = c.bone(shape, bone)
	}
	return skin
}

// bone returns a bone whose node is always in the model, and whose bind transform is finite.
func (c *converter) bone(shape nif.Shape, source nif.Bone) Bone {
	bone := Bone{Name: c.text(source.Name), Node: source.Node, InverseBind: source.Bind.Matrix()}
	if stretch, ok := c.stretches[bone.Node]; ok {
		bone.InverseBind = stretch.Mat4().Mul4(bone.InverseBind)
	}
	if !isSane(bone.InverseBind[:]...) {
		c.warnf(WarnBadNumbers, "bone %q: its bind transform is not finite", bone.Name)
		bone.InverseBind = mgl32.Ident4()
	}
	if bone.Node != nif.NoNode && !c.lacksRotation(shape, bone.Node) {
		return bone
	}
	// A bone that the file only names gets a node where it stood when the mesh was bound.
	rest, place := Identity(), bone.InverseBind.Inv()
	if squares := place.Mat3().Mul3(place.Mat3().Transpose()); isSane(squares[:]...) && isSane(place[12:]...) {
		rest.Translation = place.Col(3).Vec3()
		rest.Rotation, rest.Scale, _ = decompose(place.Mat3())
	}
	if bone.Node != nif.NoNode {
		c.model.Nodes[bone.Node].Local.Rotation = rest.Rotation
		return bone
	}
	if len(c.model.Nodes) >= maxNodes {
		bone.Node, bone.InverseBind = shape.Index, mgl32.Ident4()
		return bone
	}
	bone.Node = len(c.model.Nodes)
	c.model.Nodes = append(c.model.Nodes, Node{
		Name: cmp.Or(bone.Name, "bone"), Parent: shape.Index, Block: -1, Local: rest,
	})
	return bone
}

// lacksRotation reports whether a bone is one of a Fallout 4 FaceGen head, whose file gives it a position alone.
// The game takes the rest from the skeleton; without one, the head would lie on its side.
func (c *converter) lacksRotation(shape nif.Shape, bone int) bool {
	node := &c.model.Nodes[bone]
	source := block.As[block.NiNode](c.file.Block(node.Block))
	return c.file.Header.Game() == game.Fallout4 && shape.Parent != nif.NoNode &&
		c.model.Nodes[shape.Parent].Name == "BSFaceGenNiNodeSkinned" &&
		node.Local.Rotation == mgl32.QuatIdent() && source != nil && len(source.Children) == 0
}
