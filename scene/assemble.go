package scene

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/nif/block"
)

// WarnMissingBone says that a part follows a bone that the skeleton lacks, and so stays where its own file has it.
const WarnMissingBone diag.Code = "model-missing-bone"

// Assemble returns one model of a skeleton and the parts that it carries, below a root with the given name.
//
// A part's node gives way to the skeleton's node of the same name, in any letter case, so its skins follow the
// skeleton. A part with [Model.AttachTo] hangs from that bone. With a nil skeleton, each part keeps its own bones.
// Block numbers run on from one file to the next, and the clips of all the files are kept.
func Assemble(name string, skeleton *Model, parts ...*Model) *Model {
	a := assembly{Model: &Model{Name: name, Nodes: []Node{{Name: name, Parent: NoNode, Block: -1, Local: Identity()}}}}
	if skeleton != nil {
		a.add(skeleton)
		a.bones = skeleton.Rig()
	}
	for _, part := range parts {
		a.add(part)
	}
	return a.Model
}

type assembly struct {
	*Model
	bones  *anim.Rig // of the skeleton, whose nodes follow the root; nil if there is none
	blocks int       // the numbers that are taken
}

// bone returns the skeleton's node with a name, or 0, which is the root.
func (a *assembly) bone(name string) int {
	if a.bones != nil && name != "" {
		if i, ok := a.bones.Find(anim.Node{Name: name}); ok {
			return 1 + i
		}
	}
	return 0
}

// add joins a part to the assembly, and warns of the bones that it follows and the skeleton lacks.
func (a *assembly) add(part *Model) {
	first, firstBlock := len(a.Nodes), a.blocks
	places, carried := a.addNodes(part)
	var absent []string
	if part.AttachTo != "" && a.bone(part.AttachTo) == 0 {
		absent = append(absent, part.AttachTo)
	}
	for i := first; i < len(a.Nodes); i++ {
		node := &a.Nodes[i]
		if node.Skin == nil {
			continue
		}
		node.Skin = &Skin{Bones: slices.Clone(node.Skin.Bones)}
		for k, bone := range node.Skin.Bones {
			node.Skin.Bones[k].Node = places[bone.Node]
			if !carried[bone.Node] && places[bone.Node] >= first {
				absent = append(absent, bone.Name)
			}
		}
	}
	a.Warnings = append(a.Warnings, part.Warnings...)
	if len(absent) > 0 && a.bones != nil {
		slices.Sort(absent)
		absent = slices.Compact(absent)
		a.Warnings = append(a.Warnings, diag.Warnf(WarnMissingBone, diag.NoOffset,
			"%s: the skeleton lacks %d of its bones, such as %q", part.Name, len(absent), absent[0]))
	}
	a.Clips.Sequences = append(a.Clips.Sequences, renumberClips(part.Clips.Sequences, firstBlock)...)
	a.Clips.Ambient = append(a.Clips.Ambient, renumberClips(part.Clips.Ambient, firstBlock)...)
}

// addNodes adds the nodes of a part, except those for which a bone of the skeleton stands. For each node of the part
// it returns its place in the assembly, and whether it moves with a limb of the skeleton.
func (a *assembly) addNodes(part *Model) (places []int, carried []bool) {
	firstBlock, top := a.blocks, a.bone(part.AttachTo)
	places = make([]int, len(part.Nodes))
	carried = make([]bool, len(part.Nodes))
	for i, node := range part.Nodes {
		if bone := a.bone(node.Name); bone != 0 && node.Mesh == nil && (node.Parent != NoNode || top == 0) {
			places[i] = bone
			// A root that is named like the skeleton's does not move with any limb.
			carried[i] = node.Parent != NoNode || a.Nodes[bone].Parent != 0
			continue
		}
		if node.Parent >= 0 && node.Parent < i {
			carried[i] = carried[node.Parent]
			node.Parent = places[node.Parent]
		} else {
			carried[i] = top != 0
			node.Parent = top
		}
		if node.Block >= 0 {
			node.Block += firstBlock
			a.blocks = max(a.blocks, node.Block+1)
		}
		places[i] = len(a.Nodes)
		a.Nodes = append(a.Nodes, node)
	}
	return places, carried
}

// renumberClips returns clips whose nodes' IDs are greater by an offset.
func renumberClips(clips []*anim.Clip, offset int) []*anim.Clip {
	if offset == 0 {
		return clips
	}
	shift := func(n *anim.Node) {
		if n.ID != 0 {
			n.ID += offset
		}
	}
	transforms := changedCopies(func(c *anim.TransformChannel) { shift(&c.Node) })
	floats := changedCopies(func(c *anim.Channel[float32]) { shift(&c.Node) })
	colors := changedCopies(func(c *anim.Channel[mgl32.Vec3]) { shift(&c.Node) })
	switches := changedCopies(func(c *anim.Channel[bool]) { shift(&c.Node) })
	shifted := make([]*anim.Clip, len(clips))
	for i, clip := range clips {
		c := *clip
		shift(&c.Root)
		c.Transforms = transforms(c.Transforms)
		c.Floats = floats(c.Floats)
		c.Colors = colors(c.Colors)
		c.Visibility = switches(c.Visibility)
		shifted[i] = &c
	}
	return shifted
}

// changedCopies returns a function that makes a changed copy of a list, once for all the groups of a
// timeline that share it.
func changedCopies[T any](change func(*T)) func([]T) []T {
	copies := map[*T][]T{}
	return func(list []T) []T {
		if len(list) == 0 {
			return nil
		}
		if len(copies[&list[0]]) != len(list) {
			changed := slices.Clone(list)
			for i := range changed {
				change(&changed[i])
			}
			copies[&list[0]] = changed
		}
		return copies[&list[0]]
	}
}

// attachment returns the bone that a file's root names as its parent, if any.
func (c *converter) attachment() string {
	if len(c.model.Nodes) == 0 {
		return ""
	}
	root := block.As[block.NiObjectNET](c.file.Block(c.model.Nodes[0].Block))
	if root == nil {
		return ""
	}
	for _, link := range root.ExtraData {
		if extra := block.As[block.NiStringExtraData](c.file.Block(link.Index())); extra != nil && extra.Name == "Prn" {
			return c.text(extra.Value)
		}
	}
	return ""
}

// edited returns a copy of the model in which edit has changed each node that has a mesh.
func (m *Model) edited(edit func(i int, node *Node)) *Model {
	changed := *m
	changed.Nodes = slices.Clone(m.Nodes)
	for i := range changed.Nodes {
		if changed.Nodes[i].Mesh != nil {
			edit(i, &changed.Nodes[i])
		}
	}
	return &changed
}

// WithoutPartitions returns the model without the triangles of the body parts that hide accepts. A shape that would
// lose them all is flagged [Hidden] instead.
func (m *Model) WithoutPartitions(hide func(bodyPart uint16) bool) *Model {
	return m.edited(func(_ int, node *Node) {
		if !slices.ContainsFunc(node.Mesh.Partitions, func(p Partition) bool { return hide(p.BodyPart) }) {
			return
		}
		all, mesh, done := node.Mesh.Triangles, *node.Mesh, 0
		mesh.Triangles, mesh.Partitions = nil, nil
		for _, p := range node.Mesh.Partitions {
			mesh.Triangles = append(mesh.Triangles, all[done:p.First]...)
			done = p.First
			if hide(p.BodyPart) {
				done += p.Count
			} else {
				mesh.Partitions = append(mesh.Partitions, Partition{
					BodyPart: p.BodyPart, First: len(mesh.Triangles), Count: p.Count,
				})
			}
		}
		mesh.Triangles = append(mesh.Triangles, all[done:]...)
		if len(mesh.Triangles) == 0 {
			node.Flags |= Hidden
		} else {
			node.Mesh = &mesh
		}
	})
}

// MorphOptions holds the settings of [Model.WithMorphs].
type MorphOptions struct {
	Shape    string            // the one shape to change; empty means any
	CodePage codepage.CodePage // of the morphs' names
}

// WithMorphs returns the model with the morphs of a FaceGen .tri file added to each shape that has as many vertices
// as the file, and the number of such shapes. Morphs past the limit on a model are left out.
func (m *Model) WithMorphs(tri *facegen.TRI, options MorphOptions) (with *Model, shapes int) {
	var morphs []Morph
	for _, source := range tri.Morphs[:min(len(tri.Morphs), maxMorphOffsets/(morphOverhead+len(tri.Positions)))] {
		offsets := make([]mgl32.Vec3, len(tri.Positions))
		for i, delta := range source.Deltas() {
			if i < len(offsets) && isSane(delta[:]...) {
				offsets[i] = delta
			}
		}
		morphs = append(morphs, Morph{Name: options.CodePage.Decode(source.Name), Offsets: offsets})
	}
	return m.edited(func(_ int, node *Node) {
		if len(node.Mesh.Positions) != len(tri.Positions) || options.Shape != "" && node.Name != options.Shape ||
			shapes*len(morphs)*(morphOverhead+len(tri.Positions)) > maxMorphOffsets {
			return
		}
		mesh := *node.Mesh
		mesh.Morphs = slices.Concat(mesh.Morphs, morphs)
		node.Mesh = &mesh
		if node.MorphWeights != nil {
			node.MorphWeights = slices.Concat(node.MorphWeights, make([]float32, len(morphs)))
		}
		shapes++
	}), shapes
}

// WithBoneShapes returns the model with a spike from each node to each of its children, so that a bare skeleton shows
// in a picture. The spikes fit the present pose.
func (m *Model) WithBoneShapes() *Model {
	with, material := *m, new(DefaultMaterial())
	with.Nodes = slices.Clone(m.Nodes)
	material.Color = mgl32.Vec3{0.85, 0.8, 0.65}
	globals := m.Globals()
	for _, node := range m.Nodes {
		// Whatever hangs from the origin is a body's root or a helper, such as a camera, and is joined to it by no
		// bone. Root motion carries that origin along, as the parent of a NonAccum node.
		tip := node.Local.Translation
		if node.Parent == NoNode || strings.HasSuffix(node.Name, nonAccum) {
			continue
		}
		from := globals[node.Parent]
		if tip.Len()*from.Scale < 0.1 || from.Translation.Len() < 0.1 {
			continue
		}
		u := perpendicular(tip.Normalize()).Mul(min(tip.Len()/10, 1.5/from.Scale))
		v, waist := tip.Normalize().Cross(u), tip.Mul(0.2)
		mesh := &Mesh{Positions: []mgl32.Vec3{waist.Add(u), waist.Add(v), waist.Sub(u), waist.Sub(v), {}, tip}}
		for i := range uint32(4) {
			mesh.Triangles = append(mesh.Triangles, [3]uint32{i, (i + 1) % 4, 5}, [3]uint32{(i + 1) % 4, i, 4})
		}
		mesh.tidy()
		with.Nodes = append(with.Nodes, Node{
			Parent: node.Parent, Block: -1, Local: Identity(), Mesh: mesh, Material: material,
		})
	}
	return &with
}
