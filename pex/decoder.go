package pex

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/internal/wire"
)

// decoder reads the small pieces that the layout is made of. A copy of it reads on from the same place, on its own.
type decoder struct {
	wire.Reader
	dialect   dialect
	strings   []string
	flagNames []string // of the user flags, by bit

	position, instructions int // in the function being read: where we are, and how many there are

	items, text int // used so far, against the limits
	cause       error
	warnings    limit.Warnings
	forTree     bool // text is decoded as it is read, and nothing warns
}

func newDecoder(data []byte) *decoder {
	d := &decoder{Reader: *wire.NewReader(data, 0, "script header")}
	d.BigEndian = bytes.HasPrefix(data, []byte(bigMagic))
	return d
}

// stop ends reading with an error, unless it has ended already.
func (d *decoder) stop(err error) {
	if d.Err() == nil {
		d.cause = err
		d.Failf("%w", err)
	}
}

// failure returns the error that ended reading, or nil.
func (d *decoder) failure() error {
	if d.cause != nil {
		return d.cause
	}
	return d.Err()
}

func (d *decoder) corrupt(offset int64, format string, args ...any) {
	d.stop(diag.Corruptf(offset, d.What, format, args...))
}

func (d *decoder) pastLimit(most int, what string) {
	d.stop(diag.Unsupportedf("%s at offset %d: more than %d %s", d.What, d.Offset(), most, what))
}

func (d *decoder) warn(code diag.Code, offset int64, format string, args ...any) {
	if !d.forTree {
		d.warnings.Addf(code, offset, format, args...)
	}
}

// enter names what is being read in later messages, as in "function OnInit".
func (d *decoder) enter(kind, name string) {
	const longest = 120
	d.What = kind + " " + text.Escape(name[:min(len(name), longest)])
}

// explain gives the field just read a meaning, which is worked out only for a tree.
func (d *decoder) explain(meaning func() string) {
	if last := d.Last(); last != nil {
		last.Meaning = meaning()
	}
}

// key gives the item just read the name that identifies it in its list.
func (d *decoder) key(name string) {
	if last := d.Last(); last != nil {
		last.Key = name
	}
}

// mark adds traits to the field just read.
func (d *decoder) mark(traits field.Traits) {
	if last := d.Last(); last != nil {
		last.Traits |= traits
	}
}

// count reads the 16-bit length of a list. Its field is named after one item.
func (d *decoder) count(item string) int {
	if d.Tree != nil {
		d.Framing(item + "_count")
	}
	return int(d.U16())
}

// list reads n items as one field. Each call of read must read one field, through the decoder that it is given.
//
// A tree holds no items until they are asked for: the list is read once without recording, to find its end, and a
// copy of the decoder reads it again on demand. So a walk holds one list for each level, not the whole file.
func list[T any](d *decoder, name string, n int, read func(*decoder) T) []T {
	if d.Tree == nil || d.Err() != nil {
		return readItems(d, n, read)
	}
	start := *d
	d.Tree = nil
	items := readItems(d, n, read)
	d.Tree = start.Tree
	parts := func(yield func(field.Field, error) bool) {
		again := start
		again.Tree = wire.NewRecorder()
		readItems(&again, n, read)
		again.Tree.Fields(nil)(yield) // any damage is reported once, at the root
	}
	offset := start.Offset()
	d.Tree.Add(field.Field{Name: name, Offset: offset, Size: d.Offset() - offset, Traits: field.List, Parts: parts})
	return items
}

// countItems counts n items against the file's limit.
func (d *decoder) countItems(n int) {
	d.items += n
	if d.items > maxItems {
		d.pastLimit(maxItems, "items in one script")
	}
}

func readItems[T any](d *decoder, n int, read func(*decoder) T) []T {
	d.countItems(n)
	items := slices.Grow([]T(nil), min(n, d.Len()))
	for len(items) < n && d.Err() == nil {
		items = append(items, read(d))
	}
	return items
}

// sizedText reads text that follows its length.
func (d *decoder) sizedText(name string) string {
	var raw []byte
	d.Struct(name, func() {
		length := d.Framing("length").U16()
		raw = d.Field("text").Text(int(length))
	})
	found := string(raw)
	if d.forTree {
		// Decoding comes before any quoting, since a character of two bytes may end in the byte of a backslash.
		found = d.CodePage.Decode(found)
	}
	d.explain(func() string { return found })
	return found
}

// indexed reads an index into the string table, and returns that string.
func (d *decoder) indexed(name string) string {
	offset := d.Offset()
	index := int(d.Field(name).U16())
	if d.Err() != nil {
		return ""
	}
	if index >= len(d.strings) {
		d.corrupt(offset, "string %d is used, but the table has %d", index, len(d.strings))
		return ""
	}
	found := d.strings[index]
	d.text += len(found)
	if d.text > maxText {
		d.pastLimit(maxText, "bytes of text in one script")
	}
	d.mark(field.Indirect)
	d.explain(func() string { return found })
	return found
}

// nameItem reads an item that is only a name.
func (d *decoder) nameItem() string {
	name := d.indexed("")
	d.key(name)
	return name
}

func (d *decoder) boolean(name string) bool { return d.Field(name).U8() != 0 }

// time reads seconds since 1970.
func (d *decoder) time(name string) time.Time {
	moment := time.Unix(int64(d.Field(name).U64()), 0).UTC()
	d.explain(func() string { return moment.Format(time.RFC3339) })
	return moment
}

// flags reads a byte of flags, whose names are given from the lowest bit up.
func (d *decoder) flags(names []string) uint8 {
	bits := d.Field("flags").U8()
	d.explain(func() string { return namesOfBits(uint32(bits), names) })
	return bits
}

// userFlags reads flags whose names the file itself gives.
func (d *decoder) userFlags() uint32 {
	bits := d.Field("user_flags").U32()
	for bit, name := range d.flagNames {
		d.text += int(bits>>bit&1) * len(name) // the next use of a string checks the limit
	}
	d.explain(func() string { return namesOfBits(bits, d.flagNames) })
	return bits
}

func namesOfBits(bits uint32, names []string) string {
	var set []string
	for bit, name := range names {
		if bits>>bit&1 != 0 && name != "" {
			set = append(set, name)
		}
	}
	return strings.Join(set, ", ")
}
