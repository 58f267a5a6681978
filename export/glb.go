package export

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/gltf"
	"github.com/byrokit/byrokit/scene"
)

// GLB writes a model as a binary glTF file: Y up, in metres, with its node tree, shared meshes, skins, morph targets,
// animations, materials, embedded textures and lights. More geometry than one file may hold is unsupported.
func GLB(ctx context.Context, w io.Writer, model *scene.Model, options Options) (*Report, error) {
	s, err := newSubject(model, options)
	if err != nil {
		return nil, err
	}
	b := newBuilder(s)
	b.addNodes()
	for _, i := range s.shapes {
		b.addShape(i)
		if b.doc.Size() > maxGeometryBytes {
			return nil, diag.Unsupportedf("more than %d MiB of geometry in one glTF file", maxGeometryBytes>>20)
		}
	}
	b.addAnimations()
	for _, i := range s.lights {
		b.addLight(i)
	}
	if err := b.addMaterials(ctx, options); err != nil {
		return nil, err
	}
	if err := b.doc.Encode(w); err != nil {
		return nil, err
	}
	return s.report, nil
}

// shape is what makes a glTF mesh.
type shape struct {
	mesh     *scene.Mesh
	material *scene.Material
}

// builder fills a document from a subject.
type builder struct {
	*subject
	doc        gltf.Document
	nodes      []int // the document's node for each of the model's that is kept
	geometry   map[*scene.Mesh]gltf.Primitive
	attributes map[meshUse]gltf.Attributes
	meshes     map[shape]int
	materials  map[*scene.Material]int
	images     map[*pngFile]int

	rig             *anim.Rig // nil if there are no clips
	animationValues int       // spent so far
}

func newBuilder(s *subject) *builder {
	b := &builder{
		subject:    s,
		doc:        gltf.Document{Generator: "byrokit"},
		geometry:   map[*scene.Mesh]gltf.Primitive{},
		attributes: map[meshUse]gltf.Attributes{},
		meshes:     map[shape]int{},
		materials:  map[*scene.Material]int{},
		images:     map[*pngFile]int{},
	}
	for i, m := range s.materials {
		b.materials[m] = i
	}
	if len(s.Clips.Sequences)+len(s.Clips.Ambient) > 0 {
		b.rig = s.Rig()
	}
	return b
}

// kept returns which nodes the file needs: those shown, and hidden ones that a skin follows or an animation moves.
// The parents of a kept node are kept too. A hidden node is written without its mesh.
func (b *builder) kept() []bool {
	kept := slices.Clone(b.shown)
	keep := func(node int) {
		for ; node != scene.NoNode && !kept[node]; node = b.Nodes[node].Parent {
			kept[node] = true
		}
	}
	for _, i := range b.shapes {
		if node := &b.Nodes[i]; isSkinned(node) {
			for _, bone := range node.Skin.Bones {
				keep(bone.Node)
			}
		}
	}
	seen := map[*anim.TransformChannel]bool{} // The groups of a timeline share one list of channels.
	for _, clip := range slices.Concat(b.Clips.Sequences, b.Clips.Ambient) {
		if len(clip.Transforms) == 0 || seen[&clip.Transforms[0]] {
			continue
		}
		seen[&clip.Transforms[0]] = true
		for _, channel := range clip.Transforms {
			if node, ok := b.rig.Find(channel.Node); ok {
				keep(node)
			}
		}
	}
	return kept
}

func (b *builder) addNodes() {
	kept, roots := b.kept(), 0
	for i, keep := range kept {
		if keep && b.Nodes[i].Parent == scene.NoNode {
			roots++
		}
	}
	b.doc.Nodes = make([]gltf.Node, 0, len(kept)+1+len(b.lights))
	top := scene.NoNode
	if roots != 1 { // the joints of a skin need a common root
		top = b.addNode(scene.NoNode, b.Name, scene.Identity())
	}
	b.nodes = make([]int, len(b.Nodes))
	for i, keep := range kept {
		node, parent := &b.Nodes[i], top
		if node.Parent != scene.NoNode {
			parent = b.nodes[node.Parent]
		}
		if keep {
			b.nodes[i] = b.addNode(parent, node.Name, node.Local)
		} else {
			b.nodes[i] = scene.NoNode
		}
	}
}

func (b *builder) addNode(parent int, name string, local scene.Transform) int {
	node := gltf.Node{Name: name, Translation: pointToYUp(local.Translation)}
	if rotation := [4]float32(rotationToYUp(local.Rotation)); rotation != [4]float32{0, 0, 0, 1} {
		node.Rotation = &rotation
	}
	if local.Scale != 1 {
		node.Scale = &[3]float32{local.Scale, local.Scale, local.Scale}
	}
	index := len(b.doc.Nodes)
	b.doc.Nodes = append(b.doc.Nodes, node)
	if parent != scene.NoNode {
		b.doc.Nodes[parent].Children = append(b.doc.Nodes[parent].Children, index)
	}
	return index
}

func (b *builder) addShape(i int) {
	node, at := &b.Nodes[i], b.nodes[i]
	key := shape{node.Mesh, node.Material}
	b.doc.Nodes[at].Mesh = gltf.Ref(memo(b.meshes, key, func() int { return b.addMesh(key) }))
	if len(node.MorphWeights) == len(node.Mesh.Morphs) {
		b.doc.Nodes[at].Weights = node.MorphWeights
	}
	if isSkinned(node) {
		skin := b.addSkin(node.Skin)
		b.doc.Nodes[at].Skin = &skin
	}
}

func (b *builder) addSkin(skin *scene.Skin) int {
	var joints []int
	var binds []float32
	used := map[int]bool{}
	for _, bone := range skin.Bones {
		joint := b.nodes[bone.Node]
		if used[joint] { // glTF names a joint once
			joint = b.addNode(joint, bone.Name, scene.Identity())
		}
		bind := matrixToYUp(bone.InverseBind)
		used[joint] = true
		joints = append(joints, joint)
		binds = append(binds, bind[:]...)
	}
	b.doc.Skins = append(b.doc.Skins, gltf.Skin{
		Joints: joints, InverseBindMatrices: b.doc.Floats(binds, 16, gltf.Other),
	})
	return len(b.doc.Skins) - 1
}

func (b *builder) addLight(i int) {
	node, at := &b.Nodes[i], b.nodes[i]
	l := node.Light
	reach := clamp(l.Radius*scene.MetresPerUnit, 0, math.MaxUint16)
	light := gltf.Light{Name: node.Name, Type: "point", Color: linear(l.Color), Range: reach}
	// The games' lights have no physical unit. This many candela give full daylight, π lux, at a third of the radius.
	light.Intensity = clamp(l.Intensity, 0, math.MaxUint16) * math.Pi * max(reach*reach/9, 1)
	switch l.Kind {
	case scene.SpotLight:
		light.Type = "spot"
		light.Spot = &gltf.Spot{OuterConeAngle: clamp(l.Angle, 0.01, mgl32.DegToRad(89.9))}
	case scene.DirectionalLight:
		light.Type = "directional"
		light.Range = 0
		light.Intensity = clamp(l.Intensity, 0, math.MaxUint16) * math.Pi
	}
	if l.Kind != scene.PointLight {
		at = b.addNode(at, node.Name, beamTurn)
	}
	b.doc.AddLight(at, light)
}
