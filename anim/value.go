package anim

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Value lists what a [Curve] can carry: a number, a position or RGB colour, a rotation, or a switch.
type Value interface {
	float32 | mgl32.Vec3 | mgl32.Quat | bool
}

// vector is the form in which every value is interpolated. A rotation is w, x, y, z.
// It has double precision so that no product of two finite values overflows.
type vector = mgl64.Vec4

func toVector[T Value](value T) vector {
	switch v := any(value).(type) {
	case float32:
		return vector{float64(v)}
	case mgl32.Vec3:
		return vector{float64(v[0]), float64(v[1]), float64(v[2])}
	case mgl32.Quat:
		return vector{float64(v.W), float64(v.V[0]), float64(v.V[1]), float64(v.V[2])}
	case bool:
		if v {
			return vector{1}
		}
	}
	return vector{}
}

// fromVector returns a finite value; a rotation has unit length.
func fromVector[T Value](v vector) (value T) {
	switch p := any(&value).(type) {
	case *float32:
		*p = narrow(v[0])
	case *mgl32.Vec3:
		*p = mgl32.Vec3{narrow(v[0]), narrow(v[1]), narrow(v[2])}
	case *mgl32.Quat:
		v = unit(v)
		*p = mgl32.Quat{W: float32(v[0]), V: mgl32.Vec3{float32(v[1]), float32(v[2]), float32(v[3])}}
	case *bool:
		*p = v[0] >= 0.5
	}
	return value
}

// width returns how many numbers make a T.
func width[T Value]() int {
	switch any(*new(T)).(type) {
	case mgl32.Vec3:
		return 3
	case mgl32.Quat:
		return 4
	}
	return 1
}

func is[U, T Value]() bool {
	_, same := any(*new(T)).(U)
	return same
}

// narrow returns the nearest finite float32, and 0 for NaN.
func narrow(x float64) float32 {
	if math.Abs(x) <= math.MaxFloat32 {
		return float32(x)
	}
	if math.IsNaN(x) {
		return 0
	}
	return float32(math.Copysign(math.MaxFloat32, x))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func finiteVector(v vector) bool { return finite(v[0] + v[1] + v[2] + v[3]) }

// tame returns x as a finite number, and 0 for NaN.
func tame(x float32) float64 { return float64(narrow(float64(x))) }

func lerp(a, b vector, u float64) vector {
	return vector{a[0] + (b[0]-a[0])*u, a[1] + (b[1]-a[1])*u, a[2] + (b[2]-a[2])*u, a[3] + (b[3]-a[3])*u}
}
