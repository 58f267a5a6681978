package export

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/byrokit/byrokit/internal/raster"
	"github.com/byrokit/byrokit/scene"
)

// A cut takes shares of a room's height off its top, and of its width off the walls nearest the camera.
type cut struct{ ceiling, walls float64 }

// cuts are tried in this order. Rooms whose walls have one side need none, since back faces are not drawn.
var cuts = []cut{{0, 0}, {0.2, 0.12}, {0.35, 0.2}, {0.5, 0.3}, {0.65, 0.4}, {0.85, 0.5}}

const (
	// shellSize is the width or height, in game units, from which an object counts as part of the building.
	shellSize = 200
	// furnitureHeight is how far above the floor it must also reach.
	furnitureHeight = 100
	// enough is the share of the best view of the contents at which cutting stops.
	enough = 0.85
	// probeWidth and probeHeight are the size of the trial pictures.
	probeWidth, probeHeight = 128, 72
)

// room is an interior sorted into its shell and its contents.
type room struct {
	objects []raster.Object
	isShell []bool
	bounds  box
	floor   float64      // nothing below this height is cut
	sides   []mgl64.Vec3 // level directions towards the camera
	spans   []box        // of the shell along each side, in the first coordinate
}

// cutAway cuts away as little of an interior's shell as shows its contents.
func (st *stage) cutAway(ctx context.Context, set *raster.Scene, workers int) error {
	r := st.survey(set)
	if !slices.Contains(r.isShell, true) {
		return nil
	}
	seen := make([]float64, len(cuts))
	for i, c := range cuts {
		var err error
		seen[i], err = r.contentsSeen(ctx, set.Camera, c, workers)
		if err != nil {
			return err
		}
	}
	chosen := cuts[2] // for an empty room
	if best := slices.Max(seen); best > 0 {
		chosen = cuts[slices.IndexFunc(seen, func(n float64) bool { return n >= enough*best })]
	}
	set.Objects = r.apply(chosen, slices.Clone(r.objects))
	return nil
}

// pieces returns for each object the box around it and its siblings, which are the other shapes of one placed model.
func (st *stage) pieces() []box {
	byParent := map[int]*box{}
	for k, i := range st.shapes {
		memo(byParent, st.Nodes[i].Parent, func() *box { return new(emptyBox()) }).join(st.boxes[k])
	}
	pieces := slices.Clone(st.boxes)
	for k, i := range st.shapes {
		if parent := st.Nodes[i].Parent; parent != scene.NoNode {
			pieces[k] = *byParent[parent]
		}
	}
	return pieces
}

// survey sorts an interior into shell and contents. The shell is what is both large and tall. The floor is taken to be
// where the lowest tenth of the contents stands, so that a pit or a cellar does not move it.
func (st *stage) survey(set *raster.Scene) *room {
	r := &room{objects: set.Objects, isShell: make([]bool, len(set.Objects)), bounds: st.framed}
	longest := func(b box) float64 { size := b.size(); return max(size[0], size[1], size[2]) }
	pieces := st.pieces()
	var bottoms []float64
	for _, i := range st.members {
		r.isShell[i] = longest(pieces[i]) >= min(shellSize, longest(r.bounds)/2)
		if !r.isShell[i] {
			bottoms = append(bottoms, st.boxes[i].low[2])
		}
	}
	slices.Sort(bottoms)
	r.floor = r.bounds.low[2]
	if len(bottoms) > 0 {
		r.floor = min(max(r.floor, bottoms[len(bottoms)/10]), r.bounds.center()[2])
	}
	height := r.bounds.high[2] - r.floor
	for i, piece := range pieces { // floors, rugs and long tables hide nothing
		r.isShell[i] = r.isShell[i] && piece.high[2] > r.floor+min(furnitureHeight, height/2)
	}
	r.floor += min(0.05*height, furnitureHeight/4)

	eye := set.Camera.View.Row(2).Vec3()
	for _, side := range []mgl64.Vec3{{eye[0], 0, 0}, {0, eye[1], 0}, {eye[0], eye[1], 0}} {
		if side.Len() > 0.1 {
			r.sides = append(r.sides, side.Normalize())
		}
	}
	for _, side := range r.sides {
		span := emptyBox()
		for _, i := range st.members {
			for p := range points(&r.objects[i], mgl64.Ident4()) {
				if p[2] > r.floor {
					span.add(mgl64.Vec3{p.Dot(side)})
				}
			}
		}
		r.spans = append(r.spans, span)
	}
	return r
}

// apply returns the objects with the shell cut. A stub of each wall stays, to show where it stood.
func (r *room) apply(c cut, objects []raster.Object) []raster.Object {
	if c == (cut{}) {
		return objects
	}
	top := r.bounds.high[2] - c.ceiling*(r.bounds.high[2]-r.floor)
	above := []mgl64.Vec4{{0, 0, 1, -r.floor}, {0, 0, -1, top}}
	for k, side := range r.sides {
		if span := r.spans[k]; !span.empty() {
			above = append(above, side.Mul(-1).Vec4(span.high[0]-c.walls*span.size()[0]))
		}
	}
	below := []mgl64.Vec4{{0, 0, -1, math.Nextafter(r.floor, math.Inf(1))}}
	for i, shell := range r.isShell {
		if shell {
			stub := objects[i]
			stub.Cuts, objects[i].Cuts = below, above
			objects = append(objects, stub)
		}
	}
	return objects
}

// contentsSeen draws the contents in white and the shell in black, and returns how much white there is.
func (r *room) contentsSeen(ctx context.Context, camera raster.Camera, c cut, workers int) (float64, error) {
	type paint struct{ shell, twoSided bool }
	paints := map[paint]*raster.Surface{}
	objects := slices.Clone(r.objects)
	for i := range objects {
		o := &objects[i]
		if o.Surface.Blend == raster.Add || isFaint(o.Surface) {
			o.Triangles = nil
		}
		p := paint{r.isShell[i], o.Surface.TwoSided}
		o.Colors, o.Surface = nil, memo(paints, p, func() *raster.Surface {
			s := &raster.Surface{TwoSided: p.twoSided, Unlit: true}
			if !p.shell {
				s.Color = mgl32.Vec4{1, 1, 1, 1}
			}
			return s
		})
	}
	picture, err := raster.Draw(ctx, &raster.Scene{Objects: r.apply(c, objects), Camera: camera},
		probeWidth, probeHeight, workers)
	if err != nil {
		return 0, err
	}
	var sum float64
	for i := 0; i < len(picture.Pix); i += 4 {
		sum += float64(picture.Pix[i])
	}
	return sum, nil
}
