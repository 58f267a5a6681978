package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/ecs"
)

// measured is what the LocalBound of a skinned or morphed mesh was last worked out from.
type measured struct {
	mesh    *Mesh
	places  []Transform // the global transforms of the entity and then of its bones
	weights []float32
}

// deformation keeps the LocalBound of each skinned or morphed mesh around its vertices as they now lie.
type deformation struct {
	globals  ecs.Reader[GlobalTransform]
	meshes   ecs.Reader[*Mesh]
	weights  ecs.Reader[MorphWeights]
	locals   ecs.Writer[LocalBound]
	measured ecs.Writer[measured]

	places  []Transform
	palette []mgl32.Mat4
	points  []mgl32.Vec3
}

func deformSystem(w *World) ecs.System {
	var d deformation
	access := ecs.Reads(w.Globals, w.Meshes, w.Skins, w.MorphWeights).Writes(w.LocalBounds, w.measured)
	return exclusive(lockingSystem("skins", ecs.PostUpdate, access, func(tx *ecs.Tx) {
		d.globals = w.Globals.Read(tx)
		d.meshes = w.Meshes.Read(tx)
		d.weights = w.MorphWeights.Read(tx)
		d.locals, d.measured = w.LocalBounds.Write(tx), w.measured.Write(tx)
		skins := w.Skins.Read(tx)
		for e, skinned := range skins.All() {
			d.measure(e, skinned)
		}
		for e := range d.weights.All() {
			if !skins.Has(e) {
				d.measure(e, Skinned{})
			}
		}
	}))
}

// locate finds the places of an entity and its bones. It finds none if there is no skin, or if it has lost a bone.
func (d *deformation) locate(e ecs.Entity, skinned Skinned) {
	d.places = d.places[:0]
	own, _ := d.globals.Get(e)
	if skinned.Skin == nil || len(skinned.Bones) != len(skinned.Skin.Bones) || own.Scale == 0 {
		return
	}
	d.places = append(d.places, own.Transform)
	for _, bone := range skinned.Bones {
		global, ok := d.globals.Get(bone)
		if !ok {
			d.places = d.places[:0]
			return
		}
		d.places = append(d.places, global.Transform)
	}
}

// measure works out the bound of a deformed mesh, unless its bones and weights are as they were last time.
func (d *deformation) measure(e ecs.Entity, skinned Skinned) {
	mesh, _ := d.meshes.Get(e)
	if mesh == nil || len(mesh.Positions) == 0 {
		return
	}
	d.locate(e, skinned)
	weights, _ := d.weights.Get(e)
	last, _ := d.measured.Get(e)
	if last.mesh == mesh && slices.Equal(last.places, d.places) && slices.Equal(last.weights, weights) {
		return
	}
	d.measured.Insert(e, measured{mesh, append(last.places[:0], d.places...), append(last.weights[:0], weights...)})

	d.points = append(d.points[:0], mesh.Positions...)
	mesh.addMorphs(d.points, weights)
	if len(d.places) > 1 && mesh.Joints != nil {
		toOwn := d.places[0].inverse()
		d.palette = d.palette[:0]
		for i, bone := range skinned.Skin.Bones {
			d.palette = append(d.palette, toOwn.Mul(d.places[1+i]).Mat4().Mul4(bone.InverseBind))
		}
		for i, p := range d.points {
			d.points[i] = mesh.blend(i, d.palette).Mul4x1(p.Vec4(1)).Vec3()
		}
	}
	if bound := BoundOf(d.points); isSane(bound.Radius) {
		update(d.locals, e, LocalBound(bound))
	}
}

// inverse returns the transform that undoes t, whose scale must not be 0.
func (t Transform) inverse() Transform {
	undo := Transform{Rotation: t.Rotation.Conjugate(), Scale: 1 / t.Scale}
	undo.Translation = undo.vector(t.Translation.Mul(-1))
	return undo
}
