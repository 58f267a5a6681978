package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Euler returns the rotation made of three curves of angles in radians: about X first, then the fixed Y, then the
// fixed Z. A nil curve is no turn, and three give nil. The angles are interpolated, so a turn may exceed half a circle.
func Euler(x, y, z Curve[float32]) Curve[mgl32.Quat] {
	if x == nil && y == nil && z == nil {
		return nil
	}
	return &euler{x, y, z}
}

type euler [3]Curve[float32]

func (e *euler) At(t float32) mgl32.Quat {
	q := mgl64.QuatIdent()
	for i, angle := range e {
		if angle != nil {
			var axis mgl64.Vec3
			axis[i] = 1
			q = mgl64.QuatRotate(float64(angle.At(t)), axis).Mul(q)
		}
	}
	return fromVector[mgl32.Quat](flat(q))
}

func (e *euler) Knots() ([]float32, Interpolation) {
	var all []float32
	between := Constant
	for _, angle := range e {
		if angle == nil {
			continue
		}
		times, kind := angle.Knots()
		all = append(all, times...)
		if kind != Constant {
			between = Quadratic
		}
	}
	slices.Sort(all)
	return slices.Compact(all), between
}

func quat(v vector) mgl64.Quat { return mgl64.Quat{W: v[0], V: mgl64.Vec3{v[1], v[2], v[3]}} }
func flat(q mgl64.Quat) vector { return vector{q.W, q.V[0], q.V[1], q.V[2]} }

// unit returns a rotation with unit length, or no rotation for one that has no direction.
func unit(v vector) vector {
	length := math.Sqrt(v.Dot(v))
	if length == 0 || !finite(length) {
		return vector{1}
	}
	return v.Mul(1 / length)
}

// nearest returns whichever of q and -q, the same rotation, is the shorter way from the reference.
func nearest(reference, q vector) vector {
	if reference.Dot(q) < 0 {
		return q.Mul(-1)
	}
	return q
}

// arc moves along the great circle from a to b at constant speed, without choosing the shorter way.
func arc(a, b vector, u float64) vector {
	cos := a.Dot(b)
	if math.Abs(cos) > 1-1e-6 {
		return lerp(a, b, u)
	}
	sinStep, cosStep := math.Sincos(math.Acos(cos) * u)
	along := sinStep / math.Sqrt(1-cos*cos)
	return a.Mul(cosStep - cos*along).Add(b.Mul(along))
}

// turn returns the logarithm of the rotation that leads from a to b: its axis times half its angle.
func turn(a, b vector) vector {
	q := quat(a).Conjugate().Mul(quat(b))
	sin := q.V.Len()
	if sin == 0 {
		return vector{}
	}
	return q.V.Mul(math.Atan2(sin, q.W) / sin).Vec4(0)
}

// turned is the inverse of turn.
func turned(a, by vector) vector {
	half := by.Len()
	if half == 0 {
		return a
	}
	return flat(quat(a).Mul(mgl64.QuatRotate(2*half, by.Vec3().Mul(1/half))))
}
