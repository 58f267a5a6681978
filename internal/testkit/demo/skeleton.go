package demo

import (
	"math"
	"slices"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// bone is a joint of the guard, who is bound standing upright with his arms down.
type bone struct {
	name, parent string
	at           vec // in the model's space
}

var skeleton = []bone{
	{"Root", "", vec{}}, {"Pelvis", "Root", vec{0, 0, 70}}, {"Spine", "Pelvis", vec{0, 0, 74}},
	{"Head", "Spine", vec{0, 0, 106}},
	{"L Arm", "Spine", vec{-18, 0, 98}}, {"L Forearm", "L Arm", vec{-18, 0, 78}},
	{"R Arm", "Spine", vec{18, 0, 98}}, {"R Forearm", "R Arm", vec{18, 0, 78}},
	{"L Thigh", "Pelvis", vec{-7, 0, 60}}, {"L Calf", "L Thigh", vec{-7, 0, 30}},
	{"R Thigh", "Pelvis", vec{7, 0, 60}}, {"R Calf", "R Thigh", vec{7, 0, 30}},
}

func boneNamed(name string) bone {
	return skeleton[slices.IndexFunc(skeleton, func(b bone) bool { return b.name == name })]
}

func moved(by vec) block.Transform {
	t := block.Identity()
	t.Translation = snapped(by)
	return t
}

// addNode adds a node below another, and returns its index.
func addNode(f *nif.File, parent int, name string, at vec) int {
	node := &block.NiNode{NiAVObject: object(name)}
	node.Transform = moved(at)
	index, above := f.Add(node), block.As[block.NiNode](f.Block(parent))
	above.Children = append(above.Children, block.To[block.NiAVObject](index))
	return index
}

func skeletonFile() ([]byte, error) {
	f := nif.New(nif.VersionOf(game.SkyrimSE))
	nodes, places := map[string]int{"": f.Add(&block.NiNode{NiAVObject: object("skeleton")})}, map[string]vec{}
	for _, b := range skeleton {
		nodes[b.name], places[b.name] = addNode(f, nodes[b.parent], b.name, b.at.Sub(places[b.parent])), b.at
	}
	return f.Bytes()
}

// skinning is how the vertices of a shape follow bones.
type skinning struct {
	bones        []string
	upper, lower string // of the vertices still to come
	parts        []block.BodyPart
	starts       []int // the first triangle of each part
}

// on makes the vertices to come follow one bone above the joint of another, and that one below it.
func (s *shape) on(upper, lower string) *shape {
	s.upper, s.lower = upper, lower
	return s
}

// part starts a partition for a biped slot.
func (s *shape) part(slot uint16) *shape {
	s.parts, s.starts = append(s.parts, block.BodyPart{Part: slot}), append(s.starts, len(s.triangles))
	return s
}

func (s *shape) weigh(height float64) {
	index := func(name string) uint8 {
		if !slices.Contains(s.bones, name) {
			s.bones = append(s.bones, name)
		}
		return uint8(slices.Index(s.bones, name))
	}
	weights := [4]float32{0.5, 0.5}
	if joint := boneNamed(s.lower).at[2]; height > joint {
		weights = [4]float32{1}
	} else if height < joint {
		weights = [4]float32{0, 1}
	}
	s.vertices.Weights = append(s.vertices.Weights, weights)
	s.vertices.BoneIndices = append(s.vertices.BoneIndices, [4]uint8{index(s.upper), index(s.lower)})
}

// addSkin moves a shape's geometry into its partitions. As in the game's armour, the bones lie side by side below the
// root.
func (s *shape) addSkin(f *nif.File, b *block.BSTriShape) {
	skin := &block.BSDismemberSkinInstance{Parts: s.parts}
	data := &block.NiSkinData{Transform: block.Identity(), NoWeights: true}
	skin.Root = block.To[block.NiAVObject](0)
	var bones []uint16
	for i, name := range s.bones {
		node := slices.IndexFunc(f.Blocks, func(b block.Block) bool { return block.Name(b) == name })
		if node < 0 {
			node = addNode(f, 0, name, boneNamed(name).at)
		}
		skin.Bones, bones = append(skin.Bones, block.To[block.NiAVObject](node)), append(bones, uint16(i))
		data.Bones = append(data.Bones, block.SkinBone{Transform: moved(boneNamed(name).at.Mul(-1))})
	}
	partitions := &block.NiSkinPartition{Desc: b.Desc, Vertices: b.Vertices}
	for i, first := range s.starts {
		end := slices.Concat(s.starts[1:], []int{len(s.triangles)})[i]
		p := block.SkinPartition{WeightsPerVertex: 4, Bones: bones, Desc: b.Desc, Triangles: s.triangles[first:end]}
		for v := p.Triangles[0][0]; v <= slices.Max(p.Triangles[len(p.Triangles)-1][:]); v++ {
			p.VertexMap, p.Weights = append(p.VertexMap, v), append(p.Weights, b.Vertices.Weights[v][:]...)
			p.BoneIndices = append(p.BoneIndices, b.Vertices.BoneIndices[v][:]...)
		}
		partitions.Partitions = append(partitions.Partitions, p)
	}
	b.Skin.Set(f.Add(skin))
	skin.Data.Set(f.Add(data))
	skin.Partition.Set(f.Add(partitions))
	b.Vertices, b.Triangles = block.VertexData{}, nil
}

// turn is a bone's angles about one axis, in degrees, spread evenly over a clip.
type turn struct {
	bone    string
	axis    int
	degrees []float64
}

// clipFile returns a .kf file with one looping sequence.
func clipFile(name string, seconds float32, keys []block.TextKey, turns ...turn) ([]byte, error) {
	f := nif.New(nif.VersionOf(game.SkyrimSE))
	sequence := &block.NiControllerSequence{Name: name, Weight: 1, Frequency: 1, StopTime: seconds, AccumRoot: "Root"}
	f.Add(sequence)
	sequence.TextKeys.Set(f.Add(&block.NiTextKeyExtraData{Keys: keys}))
	for _, t := range turns {
		data := &block.NiTransformData{Rotations: block.KeyGroup[block.Quat]{Type: block.KeyLinear}}
		for i, degrees := range t.degrees {
			sin, cos := math.Sincos(degrees * math.Pi / 360)
			key := block.Key[block.Quat]{Time: snap(float64(seconds) * float64(i) / float64(len(t.degrees)-1)),
				Value: block.Quat{W: snap(cos)}}
			key.Value.V[t.axis] = snap(sin)
			data.Rotations.Keys = append(data.Rotations.Keys, key)
		}
		unset := block.Vec3{block.NoValue, block.NoValue, block.NoValue}
		interpolator := &block.NiTransformInterpolator{
			Value: block.Pose{Translation: unset, Rotation: block.Quat{W: block.NoValue, V: unset}, Scale: block.NoValue},
		}
		controlled := block.ControlledBlock{Names: block.ControlledNames[string]{Node: t.bone,
			ControllerType: "NiTransformController"}}
		controlled.Interpolator.Set(f.Add(interpolator))
		interpolator.Data.Set(f.Add(data))
		sequence.Controlled = append(sequence.Controlled, controlled)
	}
	return f.Bytes()
}

func idleFile() ([]byte, error) {
	return clipFile("Idle", 4, []block.TextKey{{Time: 1, Text: "LookLeft"}, {Time: 3, Text: "LookRight"}},
		turn{"Head", 2, []float64{0, 40, 0, -40, 0}}, turn{"Spine", 2, []float64{0, 8, 0, -8, 0}},
		turn{"L Arm", 1, []float64{6, 10, 6}}, turn{"R Arm", 1, []float64{-6, -10, -6}},
		turn{"L Forearm", 0, []float64{15, 25, 15}}, turn{"R Forearm", 0, []float64{15, 25, 15}})
}

func waveFile() ([]byte, error) {
	return clipFile("Wave", 2, []block.TextKey{{Time: 0.75, Text: "Hello"}},
		turn{"R Arm", 1, []float64{-6, -110, -110, -110, -6}},
		turn{"R Forearm", 1, []float64{0, -10, -40, -80, -30, -80, -40, -10, 0}},
		turn{"Head", 1, []float64{0, -10, 0}})
}

// morphFile returns a .tri file for a shape, with one morph that lowers everything below a height.
func morphFile(s *shape, name string, below float32) []byte {
	positions := s.vertices.Positions
	corners, offsets := []uint32{}, make([][3]int16, len(positions))
	for _, t := range s.triangles {
		corners = append(corners, uint32(t[0]), uint32(t[1]), uint32(t[2]))
	}
	for i, p := range positions {
		if p[2] < below && p[1] > 0 {
			offsets[i][2] = -2
		}
	}
	counts := []uint32{0: uint32(len(positions)), 1: uint32(len(s.triangles)), 7: 1}
	return facegentest.File("FRTRI003", counts, positions, corners, name, float32(1), offsets)
}
