package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/internal/text"
)

// Transform places a node relative to its parent: scale, then rotation, then translation.
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       float32
}

// Identity returns the transform that changes nothing.
func Identity() Transform { return Transform{Rotation: mgl32.QuatIdent(), Scale: 1} }

// Bone is a node that clips can drive.
type Bone struct {
	Node Node
	Rest Transform // what it has where no clip says otherwise; the zero value means [Identity]
}

// Rig numbers the bones of a model. It never changes, so every placement of the model can share it.
type Rig struct {
	bones          []Bone
	byID           map[int]int
	byName, byFold map[string]int
}

// NewRig returns a rig whose bones are numbered in the order given.
func NewRig(bones []Bone) *Rig {
	r := &Rig{bones: slices.Clone(bones), byID: map[int]int{}, byName: map[string]int{}, byFold: map[string]int{}}
	for i, b := range slices.Backward(bones) {
		if b.Rest == (Transform{}) {
			r.bones[i].Rest = Identity()
		}
		if b.Node.ID != 0 {
			r.byID[b.Node.ID] = i
		}
		if b.Node.Name != "" {
			r.byName[b.Node.Name], r.byFold[text.Fold(b.Node.Name)] = i, i
		}
	}
	return r
}

// Len returns the number of bones.
func (r *Rig) Len() int { return len(r.bones) }

// Bone returns a bone by its number.
func (r *Rig) Bone(i int) Bone { return r.bones[i] }

// Find returns the number of the bone that a node means. An ID counts only if that bone also has the node's name,
// so that a clip from one model cannot drive unrelated bones of another.
func (r *Rig) Find(n Node) (int, bool) {
	if i, ok := r.byID[n.ID]; ok && r.bones[i].Node.Name == n.Name {
		return i, true
	}
	if i, ok := r.byName[n.Name]; ok {
		return i, true
	}
	i, ok := r.byFold[text.Fold(n.Name)]
	return i, ok
}

// Mask returns a mask with the given weights for the named bones, and another weight for all the others.
func (r *Rig) Mask(others float32, weights map[string]float32) Mask {
	m := slices.Repeat(Mask{others}, len(r.bones))
	for name, weight := range weights {
		if i, ok := r.Find(Node{Name: name}); ok {
			m[i] = weight
		}
	}
	return m
}

// Mask multiplies a layer's weight for each bone, by number. A bone beyond its end counts in full.
type Mask []float32
