package nif

import (
	"cmp"
	"math"
	"slices"

	"github.com/byrokit/byrokit/nif/block"
)

// Skin binds a shape to bones. A vertex lies at the weighted sum, over its bones, of its position transformed by the
// bone's Bind and then by the bone's world transform.
type Skin struct {
	Bones []Bone
	// Joints and Weights hold each vertex's four strongest bones, as indices into Bones. The weights are as stored, so
	// their sum may not be 1. An unused place, or one that named a bone that the skin lacks, has bone 0 and weight 0.
	Joints  [][4]uint16
	Weights [][4]float32
}

// Bone is one of a skin's bones.
type Bone struct {
	Name string
	Node int             // in Scene.Nodes, or NoNode
	Bind block.Transform // from the shape's space to the bone's
}

// Influence is how strongly a bone moves a vertex.
type Influence struct {
	Bone   int
	Weight float32
}

// bones returns the skin without its weights, or nil.
func (src *source) bones() *Skin {
	if src.skin == nil {
		return nil
	}
	var binds []block.BoneBind
	names := src.attachedBones()
	if skin, ok := src.skin.(*block.BSSkinInstance); ok {
		if data := Get(src.file, skin.Data); data != nil {
			binds = data.Bones
		}
	}
	links := boneLinks(src.skin)
	skin := &Skin{Bones: make([]Bone, len(links))}
	for i, link := range links {
		bone := Bone{Node: NoNode, Bind: block.Identity()}
		if node := src.shape.scene.Node(link.Index()); node != nil {
			bone.Name, bone.Node = node.Name, node.Index
		} else if i < len(names) {
			bone.Name = names[i]
		}
		if i < len(binds) {
			bone.Bind = binds[i].Transform
		} else if src.skinData != nil && i < len(src.skinData.Bones) {
			bone.Bind = src.skinData.Bones[i].Transform
		}
		skin.Bones[i] = bone
	}
	return skin
}

// attachedBones returns the names of the bones of a Starfield skin, which links to none.
func (src *source) attachedBones() []string {
	attach := extraData(src, func(b *block.NiStringsExtraData) bool { return b.TypeName == "SkinAttach" })
	if attach != nil {
		return attach.Values
	}
	return nil
}

func (src *source) weigh(skin *Skin, r *room) {
	n := src.numVertices()
	skin.Joints, skin.Weights = reuse(&r.joints, n), reuse(&r.weights, n)
	clear(skin.Joints)
	clear(skin.Weights)
	bones := min(len(skin.Bones), math.MaxUint16)
	if src.hasPackedWeights() {
		for v := range skin.Joints {
			from, joints := &src.packed.Weights[v], &src.packed.BoneIndices[v]
			for k := range from {
				if from[k] != 0 && int(joints[k]) < bones {
					skin.Joints[v][k], skin.Weights[v][k] = uint16(joints[k]), from[k]
				}
			}
		}
		return
	}
	src.influences(func(vertex, bone int, weight float32) {
		if vertex >= n || bone >= bones {
			return
		}
		weights, weakest := &skin.Weights[vertex], 0
		for k := range weights {
			if weights[k] < weights[weakest] {
				weakest = k
			}
		}
		if weight > weights[weakest] {
			skin.Joints[vertex][weakest], weights[weakest] = uint16(bone), weight
		}
	})
}

func (src *source) hasPackedWeights() bool {
	n := src.numVertices()
	return src.packed != nil && len(src.packed.Weights) == n && len(src.packed.BoneIndices) == n
}

// influences yields every weight but zeros from the skin's data, and for a vertex that has none there, from the first
// partition that maps it. Neither index is checked.
func (src *source) influences(yield func(vertex, bone int, weight float32)) {
	if m := src.meshData; m != nil && m.WeightsPerVertex > 0 {
		for i, w := range m.Weights {
			if w.Weight != 0 {
				yield(int(uint32(i)/m.WeightsPerVertex), int(w.Bone), float32(w.Weight)/math.MaxUint16)
			}
		}
	}
	if src.skinData == nil && src.partition == nil {
		return
	}
	weighed := make([]bool, src.numVertices())
	if src.skinData != nil {
		for bone := range src.skinData.Bones {
			for _, w := range src.skinData.Bones[bone].Weights {
				if w.Weight == 0 {
					continue
				}
				yield(int(w.Vertex), bone, w.Weight)
				if int(w.Vertex) < len(weighed) {
					weighed[w.Vertex] = true
				}
			}
		}
	}
	for i := range src.partitions() {
		partitionInfluences(&src.partition.Partitions[i], weighed, yield)
	}
}

func partitionInfluences(p *block.SkinPartition, weighed []bool, yield func(vertex, bone int, weight float32)) {
	width := int(p.WeightsPerVertex)
	for i, vertex := range p.VertexMap {
		if int(vertex) >= len(weighed) || weighed[vertex] || (i+1)*width > len(p.Weights) {
			continue
		}
		weighed[vertex] = true
		for k, weight := range p.Weights[i*width:][:width] {
			// Without indices, a vertex's weights are for the partition's bones in turn.
			if at := i*width + k; at < len(p.BoneIndices) {
				k = int(p.BoneIndices[at])
			}
			if weight != 0 && k < len(p.Bones) {
				yield(int(vertex), int(p.Bones[k]), weight)
			}
		}
	}
}

// Influences returns all of one vertex's weights but zeros, as stored and sorted by bone. They come from the packed
// vertex, else from the skin's data, else from the first partition that maps the vertex. It takes time in proportion to
// the whole skin: use [Skin] for all vertices.
func (g *Geometry) Influences(vertex int) []Influence {
	var found []Influence
	switch src := &g.src; {
	case vertex < 0 || vertex >= len(g.Positions):
	case src.hasPackedWeights():
		for k, weight := range src.packed.Weights[vertex] {
			if weight != 0 {
				found = append(found, Influence{int(src.packed.BoneIndices[vertex][k]), weight})
			}
		}
	default:
		src.influences(func(v, bone int, weight float32) {
			if v == vertex {
				found = append(found, Influence{bone, weight})
			}
		})
	}
	slices.SortFunc(found, func(a, b Influence) int { return cmp.Or(a.Bone-b.Bone, cmp.Compare(a.Weight, b.Weight)) })
	return found
}
