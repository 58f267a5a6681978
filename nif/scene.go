package nif

import (
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/nif/block"
)

// Scene is a file's objects as a tree. It points into the file, so make it anew after an edit.
type Scene struct {
	// Nodes holds every object, shapes and lights included, in depth-first order: the roots' trees, and then whatever
	// no root leads to.
	Nodes    []Node
	Shapes   []Shape // in the order of Nodes; particle systems are not shapes
	Warnings []diag.Warning

	file    *File
	byBlock []int32 // one more than each block's index in Nodes, or 0
}

// NoNode stands where an index into [Scene.Nodes] names no node.
const NoNode = -1

// Node is an object in a [Scene].
type Node struct {
	Name   string
	Index  int         // in Scene.Nodes
	Parent int         // in Scene.Nodes, or NoNode
	Block  int         // in File.Blocks
	Object block.Block // which extends block.NiAVObject
	Local  block.Transform
	World  block.Transform // through all ancestors

	Flags      NodeFlags // its own and those of its ancestors
	OwnFlags   NodeFlags
	Properties Properties

	scene *Scene
}

// NodeFlags are the reasons why a game would not draw an object.
type NodeFlags uint8

// The reasons.
const (
	Hidden       NodeFlags = 1 << iota // its flags say so
	EditorMarker                       // its name says that only the editor shows it
	Collision                          // it is one of Morrowind's RootCollisionNode or AvoidNode
	Inactive                           // its parent is a switch or a level-of-detail node that shows another child
	Detached                           // no root leads to it
)

// Names returns the flags that are set, such as "editor_marker".
func (f NodeFlags) Names() []string {
	names := []string{}
	for bit, name := range [...]string{"hidden", "editor_marker", "collision", "inactive", "detached"} {
		if f>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Properties are those that apply to an object: of each kind its own, or else that of its nearest ancestor.
type Properties struct {
	Shader      block.Block // which extends block.BSShaderProperty
	Alpha       *block.NiAlphaProperty
	Material    *block.NiMaterialProperty
	Texturing   *block.NiTexturingProperty
	Stencil     *block.NiStencilProperty
	VertexColor *block.NiVertexColorProperty
	ZBuffer     *block.NiZBufferProperty
	Fog         *block.NiFogProperty
	Specular    *block.NiSpecularProperty
	Wireframe   *block.NiSpecularProperty
}

// Shape is a node that has triangles.
type Shape struct{ *Node }

// Node returns the node made from a block, or nil.
func (s *Scene) Node(blockIndex int) *Node {
	if uint(blockIndex) >= uint(len(s.byBlock)) || s.byBlock[blockIndex] == 0 {
		return nil
	}
	return &s.Nodes[s.byBlock[blockIndex]-1]
}

// Find returns the first node with a name, in any letter case, or nil.
func (s *Scene) Find(name string) *Node {
	for i := range s.Nodes {
		if strings.EqualFold(s.Nodes[i].Name, name) {
			return &s.Nodes[i]
		}
	}
	return nil
}

// Scene arranges the file's objects as a tree. It fails if they form a cycle or exceed the package's limits.
func (f *File) Scene() (*Scene, error) { return f.sceneIn(new(outlineRoom)) }

func (f *File) sceneIn(room *outlineRoom) (*Scene, error) {
	t := newHierarchy(f, room)
	if err := t.checkCycles(); err != nil {
		return nil, err
	}
	s := &Scene{file: f, Nodes: cleared(&room.nodes, t.objects)[:0], byBlock: make([]int32, len(f.Blocks))}
	for _, root := range f.Roots {
		if f.Block(root) != nil && t.items[root].object != nil && t.items[root].parent == NoNode {
			s.addTree(t, root, 0)
		}
	}
	for i := range t.items {
		if t.items[i].object != nil && t.items[i].parent == NoNode {
			s.addTree(t, i, Detached)
		}
	}
	if err := s.checkSize(); err != nil {
		return nil, err
	}
	s.Warnings = t.warnings.List()
	return s, nil
}

// addTree adds a block that has no parent, and all below it.
func (s *Scene) addTree(t *hierarchy, top int, flags NodeFlags) {
	type visit struct {
		block int
		flags NodeFlags
	}
	for stack := append(make([]visit, 0, 32), visit{top, flags}); len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if s.byBlock[v.block] != 0 {
			continue
		}
		item := &t.items[v.block]
		s.add(v.block, item, v.flags)
		active, switches := activeChild(s.file, s.file.Blocks[v.block])
		for i, ref := range slices.Backward(item.children) {
			child := visit{block: ref.Index()}
			if switches && ref != active {
				child.flags = Inactive
			}
			if t.isObject(child.block) && t.items[child.block].parent == v.block && t.items[child.block].place == i {
				stack = append(stack, child)
			}
		}
	}
}

func (s *Scene) add(index int, item *hierarchyItem, flags NodeFlags) {
	f, object := s.file, item.object
	s.Nodes = append(s.Nodes, Node{
		Name: object.Name, Index: len(s.Nodes), Parent: NoNode, Block: index, Object: f.Blocks[index],
		Local: object.Transform, World: object.Transform, OwnFlags: flags | ownFlags(object), scene: s,
	})
	n := &s.Nodes[len(s.Nodes)-1]
	s.byBlock[index] = int32(len(s.Nodes))
	if parent := s.Node(item.parent); parent != nil {
		n.Parent, n.World = parent.Index, parent.World.Mul(n.Local)
		n.Flags, n.Properties = parent.Flags, parent.Properties
	}
	n.Flags |= n.OwnFlags
	if n.Flags&Detached != 0 && item.isRoot {
		n.Flags &^= Detached
	}
	for _, ref := range slices.Backward(object.Properties) {
		n.Properties.set(f.Block(ref.Index()))
	}
	if item.isNode {
		return
	}
	if g := block.As[block.NiGeometry](n.Object); g != nil {
		n.Properties.set(f.Block(g.Shader.Index()))
		n.Properties.set(f.Block(g.Alpha.Index()))
		if block.As[block.NiTriBasedGeom](n.Object) != nil {
			s.Shapes = append(s.Shapes, Shape{n})
		}
	} else if g := block.As[block.BSShape](n.Object); g != nil {
		n.Properties.set(f.Block(g.Shader.Index()))
		n.Properties.set(f.Block(g.Alpha.Index()))
		s.Shapes = append(s.Shapes, Shape{n})
	}
}

func ownFlags(object *block.NiAVObject) (flags NodeFlags) {
	if object.Flags&block.Hidden != 0 {
		flags |= Hidden
	}
	if object.TypeName == "RootCollisionNode" || object.TypeName == "AvoidNode" {
		flags |= Collision
	}
	for _, prefix := range [...]string{"EditorMarker", "Tri EditorMarker"} {
		if len(object.Name) >= len(prefix) && strings.EqualFold(object.Name[:len(prefix)], prefix) {
			flags |= EditorMarker
		}
	}
	return flags
}

// activeChild returns the one child that a switch shows, or that a level-of-detail node shows from nearest.
func activeChild(f *File, b block.Block) (active block.Ref[block.NiAVObject], switches bool) {
	var node *block.NiSwitchNode
	var index uint32
	switch b := b.(type) {
	case *block.NiSwitchNode:
		node, index = b, b.Active
	case *block.NiLODNode:
		levels := b.Levels
		if data, ok := f.Block(b.Data.Index()).(*block.NiRangeLODData); ok {
			levels = data.Levels
		}
		node = &b.NiSwitchNode
		for i, level := range levels[:min(len(levels), len(b.Children))] {
			if level.Near < levels[index].Near {
				index = uint32(i)
			}
		}
	default:
		return active, false
	}
	if uint64(index) < uint64(len(node.Children)) {
		active = node.Children[index]
	}
	return active, true
}

func (p *Properties) set(b block.Block) {
	switch b := b.(type) {
	case nil:
	case *block.NiAlphaProperty:
		p.Alpha = b
	case *block.NiMaterialProperty:
		p.Material = b
	case *block.NiTexturingProperty:
		p.Texturing = b
	case *block.NiStencilProperty:
		p.Stencil = b
	case *block.NiVertexColorProperty:
		p.VertexColor = b
	case *block.NiZBufferProperty:
		p.ZBuffer = b
	case *block.NiFogProperty:
		p.Fog = b
	case *block.NiSpecularProperty:
		switch block.TypeOf(b) {
		case "NiSpecularProperty":
			p.Specular = b
		case "NiWireframeProperty":
			p.Wireframe = b
		}
	default:
		if block.As[block.BSShaderProperty](b) != nil {
			p.Shader = b
		}
	}
}
