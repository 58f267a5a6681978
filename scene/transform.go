package scene

import "github.com/go-gl/mathgl/mgl32"

// Transform scales, then turns, then moves. As a component it is relative to the entity's parent.
// The zero value has no size: start from [Identity].
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat // of unit length
	Scale       float32
}

// Identity returns the transform that changes nothing.
func Identity() Transform { return Transform{Rotation: mgl32.QuatIdent(), Scale: 1} }

// Mul returns the transform that applies child and then t.
func (t Transform) Mul(child Transform) Transform {
	return Transform{
		Translation: t.Point(child.Translation),
		Rotation:    t.Rotation.Mul(child.Rotation),
		Scale:       t.Scale * child.Scale,
	}
}

// Point returns p transformed.
func (t Transform) Point(p mgl32.Vec3) mgl32.Vec3 {
	return t.Rotation.Rotate(p.Mul(t.Scale)).Add(t.Translation)
}

// Mat4 returns the transform as a matrix for column vectors.
func (t Transform) Mat4() mgl32.Mat4 {
	m := t.Rotation.Mat4().Mul(t.Scale)
	m.SetCol(3, t.Translation.Vec4(1))
	return m
}
