package export

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/scene"
)

// This file is the one place where the games' space, Z up in units, becomes glTF's, Y up in metres.

func directionToYUp(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{v[0], v[2], 0 - v[1]} }

func pointToYUp(v mgl32.Vec3) mgl32.Vec3 { return directionToYUp(v).Mul(scene.MetresPerUnit) }

// rotationToYUp returns x, y, z and w.
func rotationToYUp(q mgl32.Quat) mgl32.Vec4 {
	q = q.Normalize()
	v := directionToYUp(q.V).Vec4(q.W)
	for i := range v {
		v[i] = clamp(v[i], -1, 1)
	}
	return v
}

// tangentToYUp also reverses the bitangent, which in glTF points up the texture.
func tangentToYUp(t mgl32.Vec4) mgl32.Vec4 { return directionToYUp(t.Vec3()).Vec4(-t[3]) }

func matrixToYUp(m mgl32.Mat4) mgl32.Mat4 {
	axis := func(column int) mgl32.Vec3 { return directionToYUp(m.Col(column).Vec3()) }
	origin := pointToYUp(m.Col(3).Vec3())
	return mgl32.Mat4FromCols(axis(0).Vec4(0), axis(2).Vec4(0), axis(1).Mul(-1).Vec4(0), origin.Vec4(1))
}

// beamTurn takes the axis along which glTF's lights shine to the +X of a [scene.Light].
var beamTurn = scene.Transform{Rotation: mgl32.QuatRotate(mgl32.DegToRad(-90), mgl32.Vec3{0, 0, 1}), Scale: 1}
