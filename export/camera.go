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
	// Another upper corner must show twice as much as the usual one, and the lower four times as much as any.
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

// distance returns the length of the gap between two boxes.
func (b box) distance(other box) float64 {
	var gap mgl64.Vec3
	for i := range gap {
		gap[i] = max(b.low[i]-other.high[i], other.low[i]-b.high[i], 0)
	}
	return gap.Len()
}

// withoutStrays returns the boxes that belong together.
// Cells keep small things far out of sight, which must not shrink the rest.
func withoutStrays(boxes []box) (members []int) {
	// The core holds this share of all the boxes' area.
	// Beyond it, a stray lies further off than this share of its size.
	const fewest, core, reach = 8, 0.9, 0.3
	area := func(i int) float64 { size := boxes[i].size(); return size.Dot(size) }
	var total float64
	for i, b := range boxes {
		if !b.empty() {
			members = append(members, i)
			total += area(i)
		}
	}
	if len(members) < fewest {
		return members
	}
	// The group grows outwards from the largest box.
	largest := boxes[slices.MaxFunc(members, func(a, b int) int { return cmp.Compare(area(a), area(b)) })]
	slices.SortStableFunc(members, func(a, b int) int {
		return cmp.Compare(largest.distance(boxes[a]), largest.distance(boxes[b]))
	})
	crowd, held := emptyBox(), 0.0
	return slices.DeleteFunc(members, func(i int) bool {
		if held > core*total && crowd.distance(boxes[i]) > max(reach*crowd.size().Len(), boxes[i].size().Len()) {
			return true
		}
		crowd.join(boxes[i])
		held += area(i)
		return false
	})
}

// isFaint reports whether a surface is too transparent to frame a picture by.
func isFaint(s *raster.Surface) bool {
	return s.Blend != raster.Opaque && s.Color[3] <= missingEffectAlpha
}

// frame sets a camera that lies towards eye and just holds the subject.
func (st *stage) frame(set *raster.Scene, eye mgl64.Vec3, perspective bool, aspect float64) {
	const distance = 4 // in radii of the subject
	st.boxes, st.framed = make([]box, len(set.Objects)), emptyBox()
	anyPlain := slices.ContainsFunc(set.Objects, func(o raster.Object) bool { return !isFaint(o.Surface) })
	for i := range set.Objects {
		st.boxes[i] = emptyBox()
		if anyPlain && isFaint(set.Objects[i].Surface) {
			continue
		}
		for p := range points(&set.Objects[i], mgl64.Ident4()) {
			st.boxes[i].add(p)
		}
	}
	st.members = withoutStrays(st.boxes)
	for _, i := range st.members {
		st.framed.join(st.boxes[i])
	}
	if st.framed.empty() {
		st.framed = box{}
	}
	set.Center = st.framed.center()
	set.Radius = max(st.framed.size().Len()/2, 1e-3) * 1.02
	top := up
	if eye == up {
		top = mgl64.Vec3{0, 1, 0}
	}
	from := set.Center.Add(eye.Mul(distance * set.Radius))
	view := mgl64.LookAtV(eye, mgl64.Vec3{}, top)
	view.SetCol(3, view.Mat3().Mul3x1(from).Mul(-1).Vec4(1))
	middle, half := st.window(set.Objects, view, perspective, aspect)
	set.Camera = raster.Camera{
		View: view, Perspective: perspective, Near: (distance - 1) * set.Radius, Far: (distance + 1) * set.Radius,
		Left: middle[0] - half*aspect, Right: middle[0] + half*aspect, Bottom: middle[1] - half, Top: middle[1] + half,
	}
}

// window returns the middle of the picture in the camera's space, and half its height. It closes in on what stands on
// terrain if that is a small part of it.
func (st *stage) window(
	objects []raster.Object, view mgl64.Mat4, perspective bool, aspect float64,
) (mgl64.Vec3, float64) {
	const margin, setting, closest, farthest = 1.08, 1.4, 0.3, 0.75
	all, standing := emptyBox(), emptyBox()
	for _, i := range st.members {
		seen := emptyBox()
		for p := range points(&objects[i], view) {
			if perspective {
				p = p.Mul(-1 / p[2])
			}
			seen.add(p)
		}
		all.join(seen)
		if st.Nodes[st.shapes[i]].Material.Terrain == nil {
			standing.join(seen)
		}
	}
	if all.empty() {
		all = box{}
	}
	half := func(b box) float64 { return max(b.size()[0]/aspect, b.size()[1], 1e-6) / 2 }
	if near := half(standing) * setting; !standing.empty() && near < farthest*half(all) {
		return standing.center(), max(near, closest*half(all))
	}
	return all.center(), half(all) * margin
}
