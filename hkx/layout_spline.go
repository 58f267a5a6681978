package hkx

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
)

// maxBlockFrames follows from a knot being a frame's number in one byte.
const maxBlockFrames = 256

func (d *decoder) splineClip() {
	c := d.clip()
	c.Frames = d.count("frame_count")
	c.Blocks = d.count("block_count")
	perBlock := d.count("max_frames_per_block")
	masksSize := d.count("masks_size")
	d.mark(field.Framing)
	d.Field("block_duration").F32()
	d.Field("block_inverse_duration").F32()
	d.Field("frame_duration").F32()
	starts := d.offsets("block_offsets")
	d.offsets("float_block_offsets")
	d.offsets("transform_offsets")
	d.offsets("float_offsets")
	data := d.arrayHeader("data")
	d.Field("endian").I32()

	switch {
	case len(starts) != c.Blocks:
		d.corrupt(d.origin, "%d blocks have %d offsets", c.Blocks, len(starts))
	case int64(c.Frames) > int64(c.Blocks)*int64(min(perBlock, maxBlockFrames)):
		d.corrupt(d.origin, "%d frames do not fit %d blocks of %d", c.Frames, c.Blocks, perBlock)
	case c.Tracks > min(masksSize, int(data.count))/4:
		d.corrupt(d.origin, "the masks of %d tracks do not fit %d bytes", c.Tracks, min(masksSize, int(data.count)))
	}
	c.blockFrames = max(perBlock-1, 1)
	if data.count == 0 {
		return
	}
	d.follow(data.offset, func() {
		end := data.offset + int64(d.Count(data.count, 1))
		for i := 0; i < len(starts) && d.Err() == nil; i++ {
			d.What = fmt.Sprintf("block %d of a clip", i)
			d.stretch(data.offset+int64(starts[i]), end, func() {
				d.Struct("block", func() { c.blocks = append(c.blocks, d.block(c, masksSize)) })
				d.floatTracks(c, i, starts)
			})
		}
	})
}

// floatTracks passes over the values of a block's float tracks, which follow its transform tracks.
func (d *decoder) floatTracks(c *Clip, block int, starts []uint32) {
	if c.FloatTracks == 0 {
		return
	}
	size := int64(d.Len())
	if block+1 < len(starts) {
		size = min(size, d.origin+int64(starts[block+1])-int64(starts[block])-d.Offset())
	}
	if size > 0 {
		d.Field("float_tracks").Bytes(int(size))
		d.mark(field.Undecoded)
	}
}

// mask says how one track is stored in a block.
type mask struct {
	quantization                 uint8 // two bits for translation, four for rotation and two for scale
	translation, rotation, scale components
}

// components has a bit for each component that is constant, and above those one for each that follows a spline.
// A component with neither keeps its identity value.
type components uint8

func (c components) constant(axis int) bool { return c>>axis&1 != 0 }
func (c components) moves(axis int) bool    { return c>>(4+axis)&1 != 0 }

func (d *decoder) block(c *Clip, masksSize int) []track {
	masks := make([]mask, d.charge(d.Count(uint32(c.Tracks), 4)))
	d.List("masks", len(masks), func(i int) {
		d.Struct("", func() {
			masks[i] = mask{
				quantization: d.Field("quantization").U8(),
				translation:  components(d.Field("translation").U8()),
				rotation:     components(d.Field("rotation").U8()),
				scale:        components(d.Field("scale").U8()),
			}
		})
	})
	if rest := masksSize - 4*len(masks); rest > 0 {
		d.Field("float_masks").Run(rest, field.U8)
	}
	d.align("padding", 4)
	tracks := make([]track, len(masks))
	d.List("tracks", len(tracks), func(i int) {
		d.Struct("", func() { tracks[i] = d.track(masks[i]) })
		if i < len(c.TrackNames) && len(c.TrackNames[i]) < 256 {
			d.Means(func() string { return d.CodePage.Decode(c.TrackNames[i]) })
		}
	})
	return tracks
}

func (d *decoder) track(m mask) track {
	t := track{
		translation: spline{constant: mgl32.Vec4{}},
		rotation:    spline{constant: mgl32.Vec4{3: 1}},
		scale:       spline{constant: mgl32.Vec4{1, 1, 1}},
	}
	if m.translation != 0 {
		d.Struct("translation", func() { d.vectorSpline(&t.translation, m.translation, m.quantization&3) })
	}
	if m.rotation != 0 {
		d.Struct("rotation", func() { d.rotationSpline(&t.rotation, m.rotation, m.quantization>>2&15) })
	}
	if m.scale != 0 {
		d.Struct("scale", func() { d.vectorSpline(&t.scale, m.scale, m.quantization>>6) })
	}
	return t
}

// knots reads what a spline begins with, and returns the number of its control points.
func (d *decoder) knots(s *spline) int {
	start := d.Offset()
	points := int(d.Framing("last_point").U16()) + 1
	degree := int(d.Field("degree").U8())
	s.knots = slices.Clone(d.Field("knots").Run(points+degree+1, field.U8))
	switch {
	case degree >= points:
		d.corrupt(start, "a spline of degree %d has %d points", degree, points)
	case degree > maxDegree:
		d.unsupported("degrees of a spline", maxDegree)
	case !slices.IsSorted(s.knots):
		d.corrupt(start, "the knots of a spline are out of order")
	}
	if d.Err() != nil {
		return 0
	}
	return points
}

var axisNames = [3]struct{ value, low, high string }{
	{"x", "x_min", "x_max"}, {"y", "y_min", "y_max"}, {"z", "z_min", "z_max"},
}

// vectorSpline reads a translation or a scale. Its points are fractions of a range, in one byte or two.
func (d *decoder) vectorSpline(s *spline, stored components, quantization uint8) {
	points := 0
	if stored&0x70 != 0 {
		points = d.knots(s)
		d.align("knots_padding", 4)
	}
	var high mgl32.Vec4
	moving := make([]int, 0, 3)
	for axis, names := range axisNames {
		if stored.moves(axis) {
			s.constant[axis], high[axis] = d.finite(names.low), d.finite(names.high)
			moving = append(moving, axis)
		} else if stored.constant(axis) {
			s.constant[axis] = d.finite(names.value)
		}
	}
	if points == 0 {
		return
	}
	fractions := d.fractions(points*len(moving), quantization)
	s.points = make([]mgl32.Vec4, len(fractions)/len(moving))
	for i := range s.points {
		s.points[i] = s.constant
		for j, axis := range moving {
			share := fractions[i*len(moving)+j]
			s.points[i][axis] = float32(float64(s.constant[axis])*(1-share) + float64(high[axis])*share)
		}
	}
	d.align("padding", 4)
}

// fractions reads n numbers from 0 to 1.
func (d *decoder) fractions(n int, quantization uint8) []float64 {
	all := make([]float64, 0, min(n, d.Len()))
	switch quantization {
	case 0:
		for _, value := range d.Field("points").Run(n, field.U8) {
			all = append(all, float64(value)/0xFF)
		}
	case 1:
		for value := range slices.Chunk(d.Field("points").Run(n, field.U16), 2) {
			all = append(all, float64(binary.LittleEndian.Uint16(value))/0xFFFF)
		}
	default:
		d.corrupt(d.Offset(), "a vector has the quantization %d", quantization)
	}
	return all
}

func (d *decoder) rotationSpline(s *spline, stored components, quantization uint8) {
	if int(quantization) >= len(packings) {
		d.corrupt(d.Offset(), "a rotation has the quantization %d", quantization)
		return
	}
	packing := packings[quantization]
	if packing.unpack == nil {
		d.stop(diag.Unsupportedf("%s at offset %d: rotations of %d bits", d.What, d.Offset(), 8*packing.size))
		return
	}
	if stored&0xF0 == 0 {
		s.constant = d.rotation("value", packing)
	} else {
		points := d.knots(s)
		d.align("knots_padding", packing.alignment)
		s.points = make([]mgl32.Vec4, d.Count(uint32(points), packing.size))
		d.List("points", len(s.points), func(i int) { s.points[i] = d.rotation("", packing) })
	}
	d.align("padding", 4)
}

func (d *decoder) rotation(name string, p packing) mgl32.Vec4 {
	packed := d.Field(name).Bytes(p.size)
	if packed == nil {
		return mgl32.Vec4{3: 1}
	}
	v := unit(p.unpack(packed))
	d.Means(func() string { return fmt.Sprintf("%.5f, %.5f, %.5f, %.5f", v[0], v[1], v[2], v[3]) })
	return v
}
