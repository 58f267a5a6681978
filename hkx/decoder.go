package hkx

import (
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/wire"
)

// decoder reads the small pieces that the layouts are made of. A packfile is an image of memory, so it reads in
// stretches, wherever a pointer leads.
type decoder struct {
	wire.Reader
	origin int64 // of the stretch being read; alignment counts from here

	data []byte
	file *File

	reusesPadding bool // members begin inside the padding of their base class
	partitions    bool // the classes are those of 2014, which know partitions of a skeleton
	sections      []section
	classNames    map[int64]string // by the offset of the name
	targets       map[int64]int64  // where each pointer leads, by its own offset
	classAt       map[int64]string // by the offset of the object
	clipAt        map[int64]*Clip
	bindings      []boundClip

	items    int   // used so far, against the limits
	read     int64 // bytes, likewise
	cause    error
	warnings limit.Warnings

	forTree bool
	pieces  []field.Field // all that has been read, in no order
}

func newDecoder(data []byte) *decoder {
	return &decoder{Reader: *wire.NewReader(nil, 0, "header"), data: data, file: new(File)}
}

// stop ends reading with an error, unless it has ended already.
func (d *decoder) stop(err error) {
	if d.err() == nil {
		d.cause = err
	}
	d.Failf("%w", err)
}

// err returns the error that ended reading, or nil.
func (d *decoder) err() error {
	if d.cause != nil {
		return d.cause
	}
	return d.Err()
}

func (d *decoder) corrupt(offset int64, format string, args ...any) {
	d.stop(diag.Corruptf(offset, d.What, format, args...))
}

func (d *decoder) unsupported(what string, most int) {
	d.stop(diag.Unsupportedf("%s at offset %d: more than %d %s", d.What, d.Offset(), most, what))
}

// stretch runs read on the bytes between two offsets, and then goes on where it was.
func (d *decoder) stretch(from, to int64, read func()) {
	if d.Err() != nil {
		return
	}
	to = min(to, int64(len(d.data)))
	if from > to {
		d.corrupt(to, "%w: it is said to lie at offset %d", io.ErrUnexpectedEOF, from)
		return
	}
	outer, origin := d.Reader, d.origin
	d.Reader, d.origin = *wire.NewReader(d.data[from:to], from, outer.What), from
	d.BigEndian, d.CodePage = d.file.Header.BigEndian, outer.CodePage
	if d.forTree {
		d.Tree = wire.NewRecorder()
	}
	read()
	if d.forTree {
		recorded, _ := field.Collect(d.Tree.Fields(nil))
		d.pieces = append(d.pieces, recorded...)
	}
	d.read += d.Offset() - from
	if d.read > maxRereads*int64(len(d.data)) {
		d.unsupported("times the file's size in shared arrays and strings", maxRereads)
	}
	failure := d.err()
	d.Reader, d.origin = outer, origin
	if failure != nil {
		d.stop(failure)
	}
}

// follow runs read on what a pointer leads to, which may reach to the end of its section's content.
func (d *decoder) follow(target int64, read func()) {
	for _, s := range d.sections {
		if s.start <= target && target < s.contentEnd() {
			d.stretch(target, s.contentEnd(), read)
			return
		}
	}
	d.corrupt(d.Offset(), "a pointer leads to offset %d, outside the sections", target)
}

// charge counts some items against the limit, and returns their number, or 0 if they are too many.
func (d *decoder) charge(n int) int {
	d.items += n
	if d.items > maxItems {
		d.unsupported("items", maxItems)
		return 0
	}
	return n
}

// align passes over the padding up to a multiple of a size.
func (d *decoder) align(name string, size int) {
	past := int(d.Offset()-d.origin) % size
	if past > 0 {
		d.Unused(name, size-past)
	}
}

// count reads a number that cannot be negative.
func (d *decoder) count(name string) int {
	n := d.Field(name).I32()
	if n < 0 {
		d.corrupt(d.Offset()-4, "%s is %d", name, n)
		return 0
	}
	return int(n)
}

// finite reads a float, of which NaN and the infinities are taken as 0.
func (d *decoder) finite(name string) float32 {
	value := d.Field(name).F32()
	if math.Abs(float64(value)) <= math.MaxFloat32 {
		return value
	}
	d.warnings.Addf(WarnNotFinite, d.Offset()-4, "%s has the number %v", d.What, value)
	return 0
}

// vector reads three floats in the room of four.
func (d *decoder) vector(name string) (v mgl32.Vec3) {
	d.Struct(name, func() {
		v = mgl32.Vec3{d.finite("x"), d.finite("y"), d.finite("z")}
		d.Unused("w", 4)
	})
	return v
}

func (d *decoder) fourFloats(name string) (v mgl32.Vec4) {
	d.Struct(name, func() { v = mgl32.Vec4{d.finite("x"), d.finite("y"), d.finite("z"), d.finite("w")} })
	return v
}

const transformSize = 48

func (d *decoder) transform() (t Transform) {
	d.Struct("", func() {
		t.Translation = d.vector("translation")
		t.Rotation = quaternion(d.fourFloats("rotation"))
		t.Scale = d.vector("scale")
	})
	return t
}

func quaternion(v mgl32.Vec4) mgl32.Quat { return mgl32.Quat{W: v[3], V: v.Vec3()} }
