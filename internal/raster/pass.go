package raster

import (
	"context"
	"image"
	"math"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/parallel"
)

// A pattern has one sample in each of the rows into which it divides a pixel, and gives how far along it lies.
type pattern []float64

var (
	centre       = pattern{0.5}
	eightSamples = pattern{5.0 / 16, 11.0 / 16, 1.0 / 16, 7.0 / 16, 13.0 / 16, 3.0 / 16, 9.0 / 16, 15.0 / 16}
)

const (
	maxSamples = 8
	chunkSize  = 32
	tileWidth  = 128
	tileHeight = 16
)

// pass is the objects as one camera sees them.
type pass struct {
	camera        Camera
	width, height int
	pattern       pattern
	workers       int
	instances     []instance
	chunks        []chunk
}

type instance struct {
	*Object
	toView, toScreen mgl64.Mat4
	cuts             []mgl64.Vec4 // in the object's space
	mirrored         bool
	varies           bool // alpha must be looked at for each sample
}

// chunk is a run of one instance's triangles. Tiles project them again, which spares keeping anything per triangle.
type chunk struct {
	instance, first          int32
	left, top, right, bottom int16
}

// projection returns the matrix from the camera's space to pixels, with depth from 0 to 1.
func (c *Camera) projection(width, height int) mgl64.Mat4 {
	lens := mgl64.Ortho(c.Left, c.Right, c.Bottom, c.Top, c.Near, c.Far)
	if c.Perspective {
		lens = mgl64.Frustum(c.Left*c.Near, c.Right*c.Near, c.Bottom*c.Near, c.Top*c.Near, c.Near, c.Far)
	}
	return mgl64.Scale3D(float64(width)/2, -float64(height)/2, 0.5).Mul4(mgl64.Translate3D(1, -1, 1)).Mul4(lens)
}

// newPass projects the objects. It refuses a picture that would take too long to draw, before drawing any of it.
func newPass(
	ctx context.Context, objects []Object, camera Camera, width, height int, samples pattern, workers int,
) (*pass, error) {
	p := &pass{camera: camera, width: width, height: height, pattern: samples, workers: workers}
	p.instances = make([]instance, 0, len(objects))
	projection := camera.projection(width, height)
	varies := map[*Surface]bool{}
	for i := range objects {
		o := &objects[i]
		if _, known := varies[o.Surface]; !known {
			varies[o.Surface] = o.Surface.Blend != Opaque || slices.Contains(o.Surface.Rejects[:], true)
		}
		in := instance{
			Object: o, toView: camera.View.Mul4(o.Transform),
			mirrored: o.Transform.Det() < 0, varies: varies[o.Surface],
		}
		in.toScreen = projection.Mul4(in.toView)
		for _, cut := range o.Cuts {
			in.cuts = append(in.cuts, o.Transform.Transpose().Mul4x1(cut))
		}
		p.instances = append(p.instances, in)
		if len(p.chunks)*chunkSize+len(o.Triangles) > maxTriangles {
			return nil, diag.Unsupportedf("more than %d triangles to draw", maxTriangles)
		}
		for first := 0; first < len(o.Triangles); first += chunkSize {
			p.chunks = append(p.chunks, chunk{instance: int32(i), first: int32(first)})
		}
	}
	var work atomic.Int64
	if err := parallel.For(ctx, workers, len(p.chunks), func(_, i int) { work.Add(p.measure(i)) }); err != nil {
		return nil, err
	}
	if work.Load() > maxOverdraw*int64(max(width*height*len(samples), 1<<22)) {
		return nil, diag.Unsupportedf("too many triangles lie on top of one another to draw")
	}
	return p, nil
}

// triangles returns the first ID in a chunk and the one after its last.
func (p *pass) triangles(i int) (first, end triangleID) {
	c := &p.chunks[i]
	first = triangleID(i * chunkSize)
	return first, first + triangleID(min(len(p.instances[c.instance].Triangles)-int(c.first), chunkSize))
}

// measure finds the pixels that a chunk can touch, and returns the cost of drawing it in opaque samples.
func (p *pass) measure(i int) int64 {
	const rowCost, alphaCost, projectCost = 8, 10, 20
	screen := image.Rect(0, 0, p.width, p.height)
	var box image.Rectangle
	var t triangle
	var work float64
	for id, end := p.triangles(i); id < end; id++ {
		if !p.project(&t, id, screen) {
			continue
		}
		box = box.Union(t.box)
		area := float64(t.box.Dx() * t.box.Dy())
		if w := t.corners[0].w * t.corners[1].w * t.corners[2].w; w > 0 {
			area = min(area, math.Abs(t.det)/w/2)
		}
		if t.varies {
			area *= alphaCost
		}
		work += area + float64(rowCost*t.box.Dy()*(1+t.box.Dx()/tileWidth))
	}
	c := &p.chunks[i]
	c.left = int16(box.Min.X)
	c.top = int16(box.Min.Y)
	c.right = int16(box.Max.X)
	c.bottom = int16(box.Max.Y)
	tiles := (1 + box.Dx()/tileWidth) * (1 + box.Dy()/tileHeight)
	return int64(work)*int64(len(p.pattern)) + int64(tiles*chunkSize*projectCost)
}

// run fills every tile and hands it to a consumer. Each worker makes its own consumer.
func (p *pass) run(ctx context.Context, newConsumer func() func(*tile)) error {
	type worker struct {
		tile    *tile
		consume func(*tile)
		band    []int
	}
	workers := make([]worker, parallel.Workers(p.workers))
	return parallel.For(ctx, p.workers, (p.height+tileHeight-1)/tileHeight, func(n, row int) {
		w := &workers[n]
		if w.tile == nil {
			w.tile, w.consume = newTile(p), newConsumer()
		}
		top, bottom := row*tileHeight, min((row+1)*tileHeight, p.height)
		w.band = w.band[:0]
		for i := range p.chunks {
			if c := &p.chunks[i]; int(c.top) < bottom && int(c.bottom) > top {
				w.band = append(w.band, i)
			}
		}
		for left := 0; left < p.width && ctx.Err() == nil; left += tileWidth {
			w.tile.fill(image.Rect(left, top, min(left+tileWidth, p.width), bottom), w.band)
			w.consume(w.tile)
		}
	})
}

// depthMap returns the depth of the nearest opaque surface at each pixel, and 1 where there is none.
func depthMap(ctx context.Context, objects []Object, camera Camera, width, height, workers int) ([]float32, error) {
	p, err := newPass(ctx, objects, camera, width, height, centre, workers)
	if err != nil {
		return nil, err
	}
	depths := make([]float32, width*height)
	return depths, p.run(ctx, func() func(*tile) {
		return func(t *tile) {
			for y := range t.box.Dy() {
				for x := range t.box.Dx() {
					depths[(t.box.Min.Y+y)*width+t.box.Min.X+x] = t.opaque[y*tileWidth+x].depth
				}
			}
		}
	})
}
