package nif

import (
	"fmt"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/nif/block"
)

// hierarchy is the parent and children of each block.
type hierarchy struct {
	file     *File
	items    []hierarchyItem
	objects  int
	warnings limit.Warnings
}

type hierarchyItem struct {
	object         *block.NiAVObject // nil for other blocks
	children       []block.Ref[block.NiAVObject]
	parent, place  int // the first node that lists it, and where
	isNode, isRoot bool
	warned         bool // of a second parent
	open, done     bool // in the search for cycles
}

func newHierarchy(f *File, room *outlineRoom) *hierarchy {
	t := &hierarchy{file: f, items: cleared(&room.items, len(f.Blocks)), warnings: newWarnings()}
	for i, b := range f.Blocks {
		item := &t.items[i]
		item.parent, item.object = NoNode, block.As[block.NiAVObject](b)
		if item.object == nil {
			continue
		}
		t.objects++
		if node := block.As[block.NiNode](b); node != nil {
			item.isNode, item.children = true, node.Children
		}
	}
	for _, root := range f.Roots {
		if t.isObject(root) {
			t.items[root].isRoot = true
		}
	}
	for i := range t.items {
		for place, ref := range t.items[i].children {
			switch child := ref.Index(); {
			case !t.isObject(child):
			case t.items[child].parent == NoNode:
				t.items[child].parent, t.items[child].place = i, place
			case !t.items[child].warned:
				t.items[child].warned = true
				t.warnings.Addf(WarnSharedNode, f.offset(i), "%v lists %v, which is already a child of block %d",
					label{f, i}, label{f, child}, t.items[child].parent)
			}
		}
	}
	return t
}

func (t *hierarchy) isObject(i int) bool {
	return uint(i) < uint(len(t.items)) && t.items[i].object != nil
}

// checkCycles fails if a node lies below itself.
func (t *hierarchy) checkCycles() error {
	type frame struct{ block, next int }
	stack := make([]frame, 0, 32)
	for start := range t.items {
		if !t.items[start].isNode || t.items[start].done {
			continue
		}
		t.items[start].open = true
		for stack = append(stack, frame{block: start}); len(stack) > 0; {
			top := &stack[len(stack)-1]
			item := &t.items[top.block]
			if top.next == len(item.children) {
				item.open, item.done, stack = false, true, stack[:len(stack)-1]
				continue
			}
			child := item.children[top.next].Index()
			top.next++
			switch {
			case !t.isObject(child) || t.items[child].done:
			case t.items[child].open:
				return t.file.corruptf(top.block, "a cycle in the node tree: its child, %v, is also above it",
					label{t.file, child})
			default:
				t.items[child].open, stack = true, append(stack, frame{block: child})
			}
		}
	}
	return nil
}

func (f *File) corruptf(index int, format string, args ...any) error {
	return diag.Corruptf(f.offset(index), label{f, index}.String(), format, args...)
}

// unsupportedf returns the error for a block that goes past a limit.
func (f *File) unsupportedf(index int, format string, args ...any) error {
	return diag.Unsupportedf("%v at offset %d: %s", label{f, index}, f.offset(index), fmt.Sprintf(format, args...))
}

// bytesPerItem is how much text counts as one vertex or triangle.
const bytesPerItem = 64

// checkSize fails if the tree is too deep, or if sharing makes the scene far larger than its file.
func (s *Scene) checkSize() error {
	depths := make([]int32, len(s.Nodes))
	shared := 0
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if n.Parent != NoNode {
			depths[i] = depths[n.Parent] + 1
		}
		if depths[i] > maxDepth {
			return s.file.unsupportedf(n.Block, "nodes are nested more than %d deep", maxDepth)
		}
		shared += len(n.Name) / bytesPerItem
	}
	costs := make([]int, len(s.file.Blocks)) // one more than the cost of each block seen
	for _, shape := range s.Shapes {
		src := shape.source()
		for _, index := range src.shareable() {
			switch {
			case s.file.Block(index) == nil:
			case costs[index] == 0:
				costs[index] = 1 + s.file.cost(index)
				shared += s.file.boneNameBytes(index) / bytesPerItem
			default:
				shared += costs[index]
			}
		}
		shared += src.textBytes() / bytesPerItem
		if shared > maxShared {
			return s.file.unsupportedf(shape.Block, "shapes share more than %d vertices, triangles and names",
				maxShared)
		}
	}
	if shared > maxShared {
		return s.file.unsupportedf(s.Nodes[0].Block, "the names of the nodes take more than %d MiB",
			maxShared*bytesPerItem>>20)
	}
	return nil
}

// textBytes returns the room that a shape's paths and attached bone names take.
func (src *source) textBytes() int {
	const perString = 16
	n, textures := len(block.Name(src.shape.Properties.Shader)), src.shape.Textures()
	for _, path := range textures.roles() {
		n += len(*path)
	}
	for _, list := range [...][]string{src.shape.TextureSlots(), src.attachedBones()} {
		for _, s := range list {
			n += perString + len(s)
		}
	}
	return n
}

// cost estimates the items that a shape gets from a block.
func (f *File) cost(index int) int {
	n := f.boneNameBytes(index) / bytesPerItem
	switch b := f.Blocks[index].(type) {
	case *block.NiTriShapeData:
		n += len(b.Vertices) + len(b.Triangles)
	case *block.NiTriStripsData:
		n += len(b.Vertices) + stripPoints(b.Strips)
	case *block.NiSkinData:
		for i := range b.Bones {
			n += 1 + len(b.Bones[i].Weights)
		}
	case *block.NiSkinPartition:
		n += b.Vertices.Len()
		for i := range b.Partitions {
			p := &b.Partitions[i]
			n += 1 + len(p.VertexMap) + len(p.Weights)/4
			n += len(p.Triangles) + len(p.TrianglesCopy) + stripPoints(p.Strips)
		}
	}
	return n
}

func stripPoints(strips [][]uint16) (n int) {
	for _, strip := range strips {
		n += 1 + len(strip)
	}
	return n
}

// boneNameBytes returns the room that the bones of a skin take, or 0 for another block.
func (f *File) boneNameBytes(index int) (n int) {
	const perBone = 64
	for _, bone := range boneLinks(f.Blocks[index]) {
		n += perBone + len(block.Name(f.Block(bone.Index())))
	}
	return n
}
