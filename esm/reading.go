package esm

import (
	"fmt"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/esm/schema"
)

// reading fills one of this package's record types from the fields that package schema finds in a record.
//
// A value that is not there reads as zero, because the games grew their structures at the end and still load the
// shorter ones. The first fault is kept in err.
type reading struct {
	record     Record
	plugin     *Plugin
	generation generation
	decoded    schema.Record
	items      int // in the record's lists so far
	err        error
}

// begin matches a record with its layout.
func (x *reading) begin(p *Plugin, record Record) {
	x.record, x.plugin, x.generation, x.items, x.err = record, p, generationOf(p.order.game), 0, nil
	context := p.Decoder().typedContext(record.Type)
	x.decoded.Decode(context, record.schemaHeader(), record.Data)
}

// get returns the value at a path from the record's root.
func (x *reading) get(path string) schema.Value { return x.decoded.Root().Get(path) }

// subrecordOf returns the subrecord that a value fills from its first byte.
func (x *reading) subrecordOf(v schema.Value) Subrecord {
	head := v.Offset() - subrecordHeader
	start, end := subrecord.Bounds(x.record.Data, head)
	return Subrecord{Type: Type(v.Signature()), Data: x.record.Data[start:max(start, end)], Offset: head}
}

// failf notes a fault in the subrecord that a value fills.
func (x *reading) failf(v schema.Value, format string, args ...any) {
	if x.err != nil {
		return
	}
	message := fmt.Sprintf(format, args...)
	if v.Signature() == "" {
		x.err = x.record.corruptf(v.Offset(), "%s: %s", v.Name(), message)
		return
	}
	x.err = x.record.corruptf(v.Offset()-subrecordHeader, "subrecord %s: %s", Type(v.Signature()), message)
}

// has reports whether a subrecord reaches as far as the value at a path in it. An empty subrecord counts as absent,
// and any other that ends too soon is a fault.
func (x *reading) has(v schema.Value, path string) bool {
	if len(v.Get(path).Bytes()) > 0 {
		return true
	}
	if v.Signature() == "" {
		return false
	}
	if size := len(x.subrecordOf(v).Data); size > 0 {
		x.failf(v, "it has %d bytes, and %s needs more", size, x.plugin.order.game.Title())
	}
	return false
}

// checkWhole notes a fault if the layout found a value's subrecord cut short or damaged.
func (x *reading) checkWhole(v schema.Value) {
	for _, problem := range x.decoded.Problems() {
		fatal := problem.Kind == schema.TooShort || problem.Kind == schema.Damaged
		if fatal && v.Exists() && problem.Signature == v.Signature() {
			x.failf(v, "%s", problem.Message)
		}
	}
}

// room reports whether the record's lists can take some more items, which come from a value.
func (x *reading) room(v schema.Value, items int) bool {
	x.items += items
	if x.items > maxListItems {
		x.failf(v, "the record lists more than %d items", maxListItems)
	}
	return x.err == nil
}

// id returns the runtime ID for a link.
func (x *reading) id(link schema.Value) FormID {
	if !x.has(link, "") {
		return 0
	}
	return x.plugin.Resolve(FormID(link.Int()))
}

// idAt is id for a path from the record's root.
func (x *reading) idAt(path string) FormID { return x.id(x.get(path)) }

// ids returns the links at or below a value, but not the null ones.
func (x *reading) ids(v schema.Value) []FormID {
	var list []FormID
	for link := range v.Links() {
		if !x.room(v, 1) {
			break
		}
		if id := x.id(link); id != 0 {
			list = append(list, id)
		}
	}
	return list
}

// floatOr returns a number, or a default if the record lacks it.
func (x *reading) floatOr(v schema.Value, absent float32) float32 {
	if !x.has(v, "") {
		return absent
	}
	return v.Float()
}

// appendFloats appends the numbers below a value.
func (x *reading) appendFloats(list []float32, v schema.Value) []float32 {
	for part := range v.Parts() {
		switch {
		case !x.room(v, 1):
			return list
		case part.Len() > 0:
			list = x.appendFloats(list, part)
		default:
			list = append(list, part.Float())
		}
	}
	return list
}

// plain returns text that is never translated, such as a path.
func (x *reading) plain(v schema.Value) string { return x.textOf(v, x.plugin.order.plainEncoding()) }

func (x *reading) textOf(v schema.Value, page codepage.CodePage) string {
	const bytesPerItem = 64
	if !x.fits(v) || !x.room(v, len(v.Bytes())/bytesPerItem) {
		return ""
	}
	return page.Decode(Subrecord{Data: v.Bytes()}.Text())
}

// shown returns a name that the game shows.
func (x *reading) shown(v schema.Value) string {
	if !x.fits(v) {
		return ""
	}
	return x.plugin.Text(Subrecord{Type: "FULL", Data: v.Bytes()}, Strings)
}

// fits reports whether a text is there and within the limit.
func (x *reading) fits(v schema.Value) bool {
	if len(v.Bytes()) > maxTextSize {
		x.failf(v, "its text is longer than %d bytes", maxTextSize)
		return false
	}
	return v.Exists()
}

// integer returns a number of up to 32 bits, of which the highest of 32 is the sign.
func integer(v schema.Value) int { return int(int32(v.Int())) }

// anySet reports whether a number has one of the bits of a mask.
func anySet(v schema.Value, mask int64) bool { return v.Int()&mask != 0 }

// partsOf fills a slice with the first parts of a value.
func partsOf(v schema.Value, into []float32) {
	for part := range v.Parts() {
		if len(into) == 0 {
			return
		}
		into[0], into = part.Float(), into[1:]
	}
}

func pairOf(v schema.Value) (pair [2]float32) {
	partsOf(v, pair[:])
	return pair
}

func vectorOf(v schema.Value) (vector [3]float32) {
	partsOf(v, vector[:])
	return vector
}

func colorOf(v schema.Value) Color {
	return Color{uint8(v.Get("red").Int()), uint8(v.Get("green").Int()), uint8(v.Get("blue").Int())}
}

// bySex reads the parts "male" and "female" of a value.
func bySex[T any](v schema.Value, read func(schema.Value) T) BySex[T] {
	return BySex[T]{read(v.Get("male")), read(v.Get("female"))}
}

// Color is red, green and blue.
type Color [3]uint8

// BySex is a value for each sex.
type BySex[T any] struct{ Male, Female T }

// For returns one of the values.
func (b BySex[T]) For(female bool) T {
	if female {
		return b.Female
	}
	return b.Male
}
