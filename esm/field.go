package esm

import (
	"fmt"
	"math"

	"github.com/byrokit/byrokit/codepage"
)

// reading is the subrecord being decoded, and what the decoding of its record has to remember.
//
// A value past the subrecord's end reads as zero, because the games grew their structures at the end and still load
// the shorter ones.
type reading struct {
	Subrecord
	record Record
	plugin *Plugin
	layout layout
	err    error
	items  int // in the record's lists so far

	otherName, otherModel string // for a record that has no better
	modelRank             int
	atModel               bool // the last model seen is the record's
	named, noStop         bool

	section Type // of a race
	female  bool
	part    int
}

func (x *reading) after() []byte { return x.record.Data[x.Offset+subrecordHeader+len(x.Data):] }

func (x *reading) failf(format string, args ...any) {
	if x.err == nil {
		x.err = x.record.corruptf(x.Offset, "subrecord %s: %s", x.Type, fmt.Sprintf(format, args...))
	}
}

// has reports whether the subrecord has n bytes. An empty one counts as absent, and any other short one is a fault.
func (x *reading) has(n int) bool {
	if len(x.Data) > 0 && len(x.Data) < n {
		x.failf("it has %d bytes, and %s needs %d", len(x.Data), x.plugin.order.game.Title(), n)
	}
	return len(x.Data) >= n
}

// room reports whether the record's lists can take n more items.
func (x *reading) room(n int) bool {
	if x.items += n; x.items > maxListItems {
		x.failf("the record lists more than %d items", maxListItems)
	}
	return x.err == nil
}

func (x *reading) u8(at int) uint8 {
	if at >= len(x.Data) {
		return 0
	}
	return x.Data[at]
}

func (x *reading) u16(at int) uint16 {
	if at+2 > len(x.Data) {
		return 0
	}
	return le.Uint16(x.Data[at:])
}

func (x *reading) u32(at int) uint32 {
	if at+4 > len(x.Data) {
		return 0
	}
	return le.Uint32(x.Data[at:])
}

func (x *reading) i16(at int) int         { return int(int16(x.u16(at))) }
func (x *reading) i32(at int) int         { return int(int32(x.u32(at))) }
func (x *reading) f32(at int) float32     { return math.Float32frombits(x.u32(at)) }
func (x *reading) vec3(at int) [3]float32 { return [3]float32{x.f32(at), x.f32(at + 4), x.f32(at + 8)} }
func (x *reading) color(at int) Color     { return Color{x.u8(at), x.u8(at + 1), x.u8(at + 2)} }
func (x *reading) idAt(at int) FormID     { return x.plugin.Resolve(FormID(x.u32(at))) }

// id reads a subrecord that begins with a FormID.
func (x *reading) id() FormID {
	x.has(4)
	return x.idAt(0)
}

// float reads a subrecord that is one number into v.
func (x *reading) float(v *float32) {
	if x.has(4) {
		*v = x.f32(0)
	}
}

// ids appends the FormIDs that fill the subrecord, but not the null ones.
func (x *reading) ids(list *[]FormID) {
	if !x.has(4) || !x.room(len(x.Data)/4) {
		return
	}
	for at := 0; at+4 <= len(x.Data); at += 4 {
		if id := x.idAt(at); id != 0 {
			*list = append(*list, id)
		}
	}
}

func (x *reading) floats() []float32 {
	if !x.room(len(x.Data) / 4) {
		return nil
	}
	list := make([]float32, len(x.Data)/4)
	for i := range list {
		list[i] = x.f32(4 * i)
	}
	return list
}

// plain reads text that is never translated.
func (x *reading) plain() string { return x.plainOf(x.Data) }

func (x *reading) plainOf(raw []byte) string { return x.textOf(raw, x.plugin.order.plainEncoding()) }

func (x *reading) textOf(raw []byte, page codepage.CodePage) string {
	if len(raw) > maxTextSize {
		x.failf("its text is longer than %d bytes", maxTextSize)
	}
	if !x.room(len(raw) / 64) {
		return ""
	}
	return page.Decode(Subrecord{Data: raw}.Text())
}

// shown reads text that the game shows.
func (x *reading) shown() string {
	if len(x.Data) > maxTextSize {
		x.failf("its text is longer than %d bytes", maxTextSize)
		return ""
	}
	return x.plugin.Text(x.Subrecord, Strings)
}

// add appends an item to one of the record's lists.
func add[T any](x *reading, list *[]T, item T) {
	if x.room(1) {
		*list = append(*list, item)
	}
}

// Color is red, green and blue.
type Color [3]uint8

// BySex is a value for each sex.
type BySex[T any] struct{ Male, Female T }

// For returns one of the values.
func (b BySex[T]) For(female bool) T { return *b.at(female) }

func (b *BySex[T]) at(female bool) *T {
	if female {
		return &b.Female
	}
	return &b.Male
}
