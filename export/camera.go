package export

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/byrokit/byrokit/internal/raster"
)

// direction returns the unit vector from the subject to the camera.
func (v View) direction() mgl64.Vec3 {
	return [...]mgl64.Vec3{Iso: {0.72, 1, 0.78}, Front: {0, 1, 0}, Side: {1, 0, 0}, Top: up}[v].Normalize()
}

// bestCorner returns the direction of the [Iso] view. It leaves the usual one for a subject that mostly turns its back
// there, such as a wall or a ceiling with one side.
func bestCorner(objects []raster.Object, interior bool) mgl64.Vec3 {
	corners := []mgl64.Vec3{Iso.direction()}
	for range 3 {
		last := corners[len(corners)-1]
		corners = append(corners, mgl64.Vec3{-last[1], last[0], last[2]})
	}
	if !interior {
		corners = append(corners, mgl64.Vec3{corners[0][0], corners[0][1], -corners[0][2]})
	}
	shown := make([]float64, len(corners))
	for i := range objects {
		o := &objects[i]
		turn := o.Transform.Mat3()
		turn = turn.Mul(turn.Col(0).Len())
		for _, t := range o.Triangles {
			a := o.Positions[t[0]]
			area := turn.Mul3x1(widen(o.Positions[t[1]].Sub(a).Cross(o.Positions[t[2]].Sub(a))))
			for k := range corners {
				if facing := area.Dot(corners[k]); facing > 0 {
					shown[k] += facing
				} else if o.Surface.TwoSided {
					shown[k] -= facing
				}
			}
		}
	}
	best := 0
	for k, needs := range []float64{1, 2, 2, 2, 4}[:len(corners)] {
		if shown[k] > needs*shown[0] && shown[k] > shown[best] && (k < 4 || shown[k] > needs*shown[best]) {
			best = k
		}
	}
	return corners[best]
}

// box is a box along the axes.
type box struct{ low, high mgl64.Vec3 }

func emptyBox() box {
	far := math.Inf(1)
	return box{mgl64.Vec3{far, far, far}, mgl64.Vec3{-far, -far, -far}}
}

func (b *box) add(p mgl64.Vec3) {
	for i, v := range &p {
		if v < b.low[i] {
			b.low[i] = v
		}
		if v > b.high[i] {
			b.high[i] = v
		}
	}
}

func (b *box) join(other box) {
	if !other.empty() {
		b.add(other.low)
		b.add(other.high)
	}
}

func (b box) empty() bool        { return b.low[0] > b.high[0] }
func (b box) size() mgl64.Vec3   { return b.high.Sub(b.low) }
func (b box) center() mgl64.Vec3 { return b.low.Add(b.high).Mul(0.5) }

// points yields the finite vertices that an object's triangles use, moved to the world and then by view.
func points(o *raster.Object, view mgl64.Mat4) iter.Seq[mgl64.Vec3] {
	return func(yield func(mgl64.Vec3) bool) {
		used := make([]bool, len(o.Positions))
		for _, t := range o.Triangles {
			used[t[0]], used[t[1]], used[t[2]] = true, true, true
		}
		m := view.Mul4(o.Transform)
		for i, p := range o.Positions {
			x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
			x, y, z = m[0]*x+m[4]*y+m[8]*z+m[12], m[1]*x+m[5]*y+m[9]*z+m[13], m[2]*x+m[6]*y+m[10]*z+m[14]
			if used[i] && x*x+y*y+z*z < math.MaxFloat32 && !yield(mgl64.Vec3{x, y, z}) {
				return
			}
		}
	}
}

// gathered returns the boxes that belong together. Cells keep things far out of sight, which must not shrink the rest.
func gathered(boxes []box) (members []int) {
	const fewest, stray = 8, 4
	for i, b := range boxes {
		if !b.empty() {
			members = append(members, i)
		}
	}
	if len(members) < fewest {
		return members
	}
	quantile := func(share float64, value func(box) float64) float64 {
		values := make([]float64, len(members))
		for k, i := range members {
			values[k] = value(boxes[i])
		}
		slices.Sort(values)
		return values[int(share*float64(len(values)-1))]
	}
	var middle mgl64.Vec3
	for axis := range middle {
		middle[axis] = quantile(0.5, func(b box) float64 { return b.center()[axis] })
	}
	gap := func(b box) float64 { return b.center().Sub(middle).Len() - b.size().Len()/2 }
	reach := quantile(0.9, func(b box) float64 { return gap(b) + b.size().Len() })
	// Large things near the crowd widen it, so that land and buildings draw in their neighbours.
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(gap(boxes[a]), gap(boxes[b])) })
	for k, i := range members {
		if gap(boxes[i]) > stray*reach {
			return members[:k]
		}
		reach = max(reach, (gap(boxes[i])+boxes[i].size().Len())/stray*1.5)
	}
	return members
}

// isFaint reports whether a surface is too transparent to frame a picture by.
func isFaint(s *raster.Surface) bool {
	return s.Blend != raster.Opaque && s.Color[3] <= missingEffectAlpha
}

// frame sets a camera that lies towards eye and just holds the subject.
func (st *stage) frame(set *raster.Scene, eye mgl64.Vec3, perspective bool, aspect float64) {
	const distance, margin = 4, 1.08 // the distance is in radii of the subject
	st.boxes, st.framed = make([]box, len(set.Objects)), emptyBox()
	anyPlain := slices.ContainsFunc(set.Objects, func(o raster.Object) bool { return !isFaint(o.Surface) })
	for i := range set.Objects {
		if st.boxes[i] = emptyBox(); anyPlain && isFaint(set.Objects[i].Surface) {
			continue
		}
		for p := range points(&set.Objects[i], mgl64.Ident4()) {
			st.boxes[i].add(p)
		}
	}
	members := gathered(st.boxes)
	for _, i := range members {
		st.framed.join(st.boxes[i])
	}
	if st.framed.empty() {
		st.framed = box{}
	}
	set.Center, set.Radius = st.framed.center(), max(st.framed.size().Len()/2, 1e-3)*1.02
	top := up
	if eye == up {
		top = mgl64.Vec3{0, 1, 0}
	}
	from := set.Center.Add(eye.Mul(distance * set.Radius))
	view := mgl64.LookAtV(eye, mgl64.Vec3{}, top)
	view.SetCol(3, view.Mat3().Mul3x1(from).Mul(-1).Vec4(1))
	window := emptyBox()
	for _, i := range members {
		for p := range points(&set.Objects[i], view) {
			if perspective {
				p = p.Mul(-1 / p[2])
			}
			window.add(p)
		}
	}
	if window.empty() {
		window = box{}
	}
	middle, size := window.center(), window.size()
	half := max(size[0]/aspect, size[1], 1e-6) * margin / 2
	set.Camera = raster.Camera{
		View: view, Perspective: perspective, Near: (distance - 1) * set.Radius, Far: (distance + 1) * set.Radius,
		Left: middle[0] - half*aspect, Right: middle[0] + half*aspect, Bottom: middle[1] - half, Top: middle[1] + half,
	}
}
