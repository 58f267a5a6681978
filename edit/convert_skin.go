package edit

import (
	"fmt"
	"math"
	"slices"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// maxPartitionBones is how many bones Special Edition can draw at once.
const maxPartitionBones = 80

// skinContent is how a shape follows its bones.
type skinContent struct {
	instance  int             // the index of its NiSkinInstance
	weights   []vertexWeights // for each vertex
	parts     []skinPart
	bodyParts []block.BodyPart // of a dismember skin
}

// vertexWeights names up to four of the skin's bones. An unused place has bone 0 and weight 0.
type vertexWeights struct {
	bones   [4]uint16
	weights [4]float32
}

// skinPart is a partition whose triangles index the shape's vertices.
type skinPart struct {
	triangles []block.Triangle
	// old gives the level of detail, and the order of the vertices and bones that the partition had.
	old block.SkinPartition
}

// readSkin reads a skin as the games draw it. The weights in a NiSkinData may be more than four or not add up to 1, so
// they count only for a vertex that has no others.
func (s *shapeContent) readSkin(
	file *nif.File, link block.Ref[block.NiSkinInstance], g *nif.Geometry, packed *block.VertexData,
) error {
	instance := nif.Get(file, link)
	if instance == nil {
		return fmt.Errorf("its skin is %s, which is not a skin", blockLabel(link.Index(), file.Block(link.Index())))
	}
	partition := nif.Get(file, instance.Partition)
	if index := instance.Partition.Index(); partition == nil && index >= 0 {
		return fmt.Errorf("its skin's partition is %s, which is not one", blockLabel(index, file.Block(index)))
	}
	s.skin = &skinContent{instance: link.Index(), weights: make([]vertexWeights, len(s.positions))}
	if dismember, ok := file.Block(link.Index()).(*block.BSDismemberSkinInstance); ok {
		s.skin.bodyParts = dismember.Parts
	}
	if len(s.positions) == 0 && (partition == nil || len(partition.Partitions) == 0) {
		return nil
	}
	if err := s.readParts(partition, g); err != nil {
		return err
	}
	for _, part := range slices.Backward(s.skin.parts) { // the first to map a vertex wins
		if err := s.skin.readWeights(&part.old, len(instance.Bones)); err != nil {
			return err
		}
	}
	for vertex, found := range s.skin.weights {
		stored := vertexWeights{g.Skin.Joints[vertex], g.Skin.Weights[vertex]}
		switch {
		case len(packed.Weights) > 0 && !found.isNear(stored):
			s.skin.weights[vertex] = stored
		case len(packed.Weights) == 0 && found == vertexWeights{}:
			s.skin.weights[vertex] = stored.normalized()
		}
	}
	return nil
}

// readParts takes the shape's triangles from its partitions, or makes one partition if there is none.
func (s *shapeContent) readParts(partition *block.NiSkinPartition, g *nif.Geometry) error {
	if partition == nil || len(partition.Partitions) == 0 {
		s.triangles, s.skin.parts = g.Triangles, []skinPart{{triangles: g.Triangles}}
		s.notef("its skin gets a partition")
		return nil
	}
	s.triangles = nil
	drawn := map[block.Triangle]bool{}
	for i, old := range partition.Partitions {
		part := skinPart{old: old}
		if i < len(g.Partitions) { // a shape without vertices has none
			part.triangles = g.Partitions[i].Triangles
		}
		for _, t := range part.triangles {
			drawn[lowestFirst(t)] = true
		}
		s.triangles, s.skin.parts = append(s.triangles, part.triangles...), append(s.skin.parts, part)
	}
	for _, t := range g.Triangles {
		if !drawn[lowestFirst(t)] {
			return fmt.Errorf("its triangle %v is in none of its skin's partitions, and would be lost", t)
		}
	}
	return nil
}

// lowestFirst returns the same triangle, starting from its lowest vertex.
func lowestFirst(t block.Triangle) block.Triangle {
	for t[0] > min(t[1], t[2]) {
		t = block.Triangle{t[1], t[2], t[0]}
	}
	return t
}

// readWeights sets the weights of the vertices that a partition maps.
func (k *skinContent) readWeights(p *block.SkinPartition, bones int) error {
	if len(p.Bones) > 0 && int(slices.Max(p.Bones)) >= bones {
		return fmt.Errorf("a partition names bone %d, but its skin has %d", slices.Max(p.Bones), bones)
	}
	if len(p.VertexMap) > 0 && int(slices.Max(p.VertexMap)) >= len(k.weights) {
		return fmt.Errorf("a partition names vertex %d, but it has %d", slices.Max(p.VertexMap), len(k.weights))
	}
	width := int(p.WeightsPerVertex)
	for i := 0; i < len(p.VertexMap) && len(p.Weights) > 0; i++ {
		var found vertexWeights
		used := 0
		for place, weight := range p.Weights[i*width:][:width] {
			bone := place // without indices, the weights are for the partition's bones in turn
			if p.BoneIndices != nil {
				bone = int(p.BoneIndices[i*width+place])
			}
			switch {
			case weight == 0:
				continue
			case bone >= len(p.Bones):
				return fmt.Errorf("vertex %d follows bone %d of its partition's %d", p.VertexMap[i], bone, len(p.Bones))
			case used == len(found.bones):
				return fmt.Errorf("vertex %d follows more than %d bones in a partition", p.VertexMap[i], used)
			}
			found.bones[used], found.weights[used] = p.Bones[bone], weight
			used++
		}
		k.weights[p.VertexMap[i]] = found
	}
	return nil
}

func (w vertexWeights) normalized() vertexWeights {
	sum := w.weights[0] + w.weights[1] + w.weights[2] + w.weights[3]
	for i := 0; i < len(w.weights) && sum > 0; i++ {
		w.weights[i] /= sum
	}
	return w
}

// isNear reports whether each bone has the same weight in both, as far as a half float can tell.
func (w vertexWeights) isNear(other vertexWeights) bool {
	const tolerance = 1.0 / 1024
	for _, bone := range slices.Concat(w.bones[:], other.bones[:]) {
		if !within([]float32{w.weightOf(bone)}, []float32{other.weightOf(bone)}, tolerance) {
			return false
		}
	}
	return true
}

func (w vertexWeights) weightOf(bone uint16) (sum float32) {
	for i, weight := range w.weights {
		if w.bones[i] == bone {
			sum += weight
		}
	}
	return sum
}

// packWeights gives the weights to packed vertices, which index the skin's bones and not a partition's.
func (k *skinContent) packWeights(packed *block.VertexData) error {
	for vertex, w := range k.weights {
		if highest := slices.Max(w.bones[:]); highest > math.MaxUint8 {
			return fmt.Errorf("vertex %d follows bone %d, and a packed vertex can name only bones 0 to %d",
				vertex, highest, math.MaxUint8)
		}
		bones := [4]uint8{uint8(w.bones[0]), uint8(w.bones[1]), uint8(w.bones[2]), uint8(w.bones[3])}
		packed.Weights, packed.BoneIndices = append(packed.Weights, w.weights), append(packed.BoneIndices, bones)
	}
	return nil
}

// numbering lists distinct vertices or bones in the order in which they are first met.
type numbering struct {
	list   []uint16
	places map[uint16]uint16
}

func newNumbering(first []uint16) *numbering {
	n := &numbering{list: []uint16{}, places: make(map[uint16]uint16, len(first))}
	for _, item := range first {
		n.place(item)
	}
	return n
}

// place returns where an item is in the list, after adding it if need be.
func (n *numbering) place(item uint16) uint16 {
	place, known := n.places[item]
	if !known {
		place = uint16(len(n.list))
		n.list, n.places[item] = append(n.list, item), place
	}
	return place
}

// addBones adds the bones that move some vertices to a numbering.
func (k *skinContent) addBones(bones *numbering, vertices []uint16) {
	for _, vertex := range vertices {
		w := k.weights[vertex]
		for i, weight := range w.weights {
			if weight != 0 {
				bones.place(w.bones[i])
			}
		}
	}
}

// partition lays a part out as the original Skyrim does, with triangles that index its own vertices.
func (k *skinContent) partition(part skinPart) block.SkinPartition {
	p := block.SkinPartition{
		WeightsPerVertex: 4, LODLevel: part.old.LODLevel, GlobalVB: part.old.GlobalVB,
		Triangles: []block.Triangle{}, Weights: []float32{}, BoneIndices: []uint8{},
	}
	vertices, bones := newNumbering(part.old.VertexMap), newNumbering(part.old.Bones)
	for _, t := range part.triangles {
		local := block.Triangle{vertices.place(t[0]), vertices.place(t[1]), vertices.place(t[2])}
		p.Triangles = append(p.Triangles, local)
	}
	for _, vertex := range vertices.list {
		w := k.weights[vertex]
		for i, weight := range w.weights {
			var bone uint8
			if weight != 0 {
				bone = uint8(bones.place(w.bones[i]))
			}
			p.Weights, p.BoneIndices = append(p.Weights, weight), append(p.BoneIndices, bone)
		}
	}
	p.VertexMap, p.Bones = vertices.list, bones.list
	return p
}

// splitPartitions cuts up each partition that has too many bones for Special Edition. The pieces keep its body part.
func (s *shapeContent) splitPartitions() {
	const startsBoneSet = 0x100
	k := s.skin
	var parts []skinPart
	var bodyParts []block.BodyPart
	for i, part := range k.parts {
		pieces := k.split(part)
		parts = append(parts, pieces...)
		if len(pieces) > 1 {
			s.notef("partition %d is cut into %s of at most %d bones", i, text.Count(len(pieces), "piece"),
				maxPartitionBones)
		}
		if i >= len(k.bodyParts) {
			continue
		}
		for range pieces {
			bodyPart := k.bodyParts[i]
			if len(parts) > i+1 { // its bones may no longer be those of the partition before it
				bodyPart.Flags |= startsBoneSet
			}
			bodyParts = append(bodyParts, bodyPart)
		}
	}
	spare := k.bodyParts[min(len(k.parts), len(k.bodyParts)):]
	k.parts, k.bodyParts = parts, append(bodyParts, spare...)
}

func (k *skinContent) split(part skinPart) []skinPart {
	if len(k.partition(part).Bones) <= maxPartitionBones {
		return []skinPart{part}
	}
	like := block.SkinPartition{LODLevel: part.old.LODLevel, GlobalVB: part.old.GlobalVB}
	var pieces []skinPart
	bones, start := newNumbering(nil), 0
	for i, t := range part.triangles {
		k.addBones(bones, t[:])
		if len(bones.list) > maxPartitionBones {
			pieces = append(pieces, skinPart{part.triangles[start:i], like})
			bones, start = newNumbering(nil), i
			k.addBones(bones, t[:])
		}
	}
	return append(pieces, skinPart{part.triangles[start:], like})
}

// withWeights returns a skin's data with each bone's list of weights filled in.
func (k *skinContent) withWeights(data block.NiSkinData) *block.NiSkinData {
	data.NoWeights, data.Bones = false, slices.Clone(data.Bones)
	for i := range data.Bones {
		data.Bones[i].NumWeights = 0
	}
	for vertex, w := range k.weights {
		for i, index := range w.bones {
			if w.weights[i] != 0 && int(index) < len(data.Bones) {
				bone := &data.Bones[index]
				bone.Weights = append(bone.Weights, block.VertexWeight{Vertex: uint16(vertex), Weight: w.weights[i]})
			}
		}
	}
	return &data
}

// placeSkin gives a shape a skin instance of its own with a new partition, and returns the instance's index. Shapes
// cannot share these in Special Edition, where the partition holds the vertices.
func (c *meshConverter) placeSkin(shape int, s *shapeContent, partition *block.NiSkinPartition) int {
	k := s.skin
	old := c.file.Blocks[k.instance]
	instance := *block.As[block.NiSkinInstance](old)
	instance.Bones = slices.Clone(instance.Bones)
	instance.Partition.Set(c.claim(shape, instance.Partition.Index(), partition))
	if data := nif.Get(c.file, instance.Data); data != nil && data.NoWeights && c.Game == game.Skyrim {
		instance.Data.Set(c.claim(shape, instance.Data.Index(), k.withWeights(*data)))
		s.notef("its weights are added to its NiSkinData, where the original Skyrim's tools look for them")
	}
	if _, dismember := old.(*block.BSDismemberSkinInstance); dismember {
		return c.claim(shape, k.instance, &block.BSDismemberSkinInstance{NiSkinInstance: instance, Parts: k.bodyParts})
	}
	return c.claim(shape, k.instance, &instance)
}
