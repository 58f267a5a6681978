package hkx

import (
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl32"
)

// track is the movement of one bone through one block.
type track struct{ translation, rotation, scale spline }

func (t *track) at(frame int) Transform {
	return Transform{
		Translation: t.translation.at(frame).Vec3(),
		Rotation:    quaternion(unit(t.rotation.at(frame))),
		Scale:       t.scale.at(frame).Vec3(),
	}
}

// spline is a B-spline over the frames of a block or, without points, a constant.
type spline struct {
	constant mgl32.Vec4
	points   []mgl32.Vec4
	knots    []uint8 // in order; there are degree+1 more than points
}

// at evaluates the spline by de Boor's algorithm. A frame outside the knots counts as the nearer end, so the result
// is always a blend of the points.
func (s *spline) at(frame int) mgl32.Vec4 {
	if len(s.points) == 0 {
		return s.constant
	}
	degree := len(s.knots) - len(s.points) - 1
	frame = min(max(frame, int(s.knots[degree])), int(s.knots[len(s.points)]))
	inner := s.knots[degree+1 : len(s.points)]
	first := sort.Search(len(inner), func(i int) bool { return int(inner[i]) > frame })

	var blend [maxDegree + 1]mgl32.Vec4
	copy(blend[:degree+1], s.points[first:])
	for round := 1; round <= degree; round++ {
		for i := degree; i >= round; i-- {
			from, to := int(s.knots[first+i]), int(s.knots[first+i+degree+1-round])
			blend[i] = mix(blend[i-1], blend[i], float64(frame-from)/float64(max(to-from, 1)))
		}
	}
	return blend[degree]
}

func mix(a, b mgl32.Vec4, share float64) mgl32.Vec4 {
	for i := range a {
		a[i] = float32(float64(a[i]) + (float64(b[i])-float64(a[i]))*share)
	}
	return a
}

// unit returns a quaternion at length 1, or the identity if it has no direction.
func unit(v mgl32.Vec4) mgl32.Vec4 {
	length := float64(v.Len())
	if length < 1e-20 || math.IsNaN(length) || math.IsInf(length, 0) {
		return mgl32.Vec4{3: 1}
	}
	return v.Mul(float32(1 / length))
}
