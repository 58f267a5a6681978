package hkx

import "github.com/byrokit/byrokit/field"

// pointer reads the room of a pointer, and returns where its fixup leads. A null pointer has none.
func (d *decoder) pointer(name string, traits field.Traits) (target int64, set bool) {
	d.align("alignment", d.file.Header.PointerSize)
	target, set = d.targets[d.Offset()]
	if d.file.Header.PointerSize == 8 {
		d.Field(name).U64()
	} else {
		d.Field(name).U32()
	}
	d.mark(traits)
	return target, set
}

// reference reads a pointer to an object, and returns the object's offset, or 0.
func (d *decoder) reference(name string) int64 {
	target, _ := d.pointer(name, field.Indirect)
	d.Means(func() string { return d.CodePage.Decode(d.classAt[target]) })
	return target
}

// textPiece names the strings among the pieces of a tree.
const textPiece = "text"

// text reads a pointer to a string, and the string.
func (d *decoder) text(name string) (text string) {
	target, set := d.pointer(name, field.Indirect)
	if set {
		d.follow(target, func() { text = string(d.Framing(textPiece).CString()) })
		d.Means(func() string { return d.CodePage.Decode(text) })
	}
	return text
}

// extent is where the items of an array lie.
type extent struct {
	offset int64
	count  uint32
}

// arrayHeader reads the member that stands for an array.
func (d *decoder) arrayHeader(name string) (items extent) {
	d.align("alignment", d.file.Header.PointerSize)
	start, set := d.Offset(), false
	d.Struct(name+"_array", func() {
		items.offset, set = d.pointer("pointer", field.Framing)
		items.count = d.Framing("count").U32()
		d.Framing("capacity_and_flags").U32()
	})
	d.mark(field.Framing)
	if items.count > 0 && !set {
		d.corrupt(start, "%s has %d items and no pointer to them", name, items.count)
	}
	return items
}

// mark adds traits to the field just read.
func (d *decoder) mark(traits field.Traits) {
	if last := d.Last(); last != nil {
		last.Traits |= traits
	}
}

// array reads an array's member and then its items, each of which has at least size bytes.
func array[T any](d *decoder, name string, size int, item func() T) (all []T) {
	items := d.arrayHeader(name)
	if items.count == 0 {
		return nil
	}
	d.follow(items.offset, func() {
		all = make([]T, d.charge(d.Count(items.count, size)))
		d.List(name, len(all), func(i int) { all[i] = item() })
	})
	return all
}

// structs reads an array of structures that hold a pointer, and so are padded to a multiple of its size.
func (d *decoder) structs(name string, members func()) {
	array(d, name, d.file.Header.PointerSize, func() (nothing struct{}) {
		d.Struct("", func() {
			members()
			d.align("padding", d.file.Header.PointerSize)
		})
		return nothing
	})
}

func (d *decoder) indexes(name string) []int {
	return array(d, name, 2, func() int { return int(d.I16()) })
}

func (d *decoder) floats(name string) { array(d, name, 4, d.F32) }

func (d *decoder) offsets(name string) []uint32 {
	return array(d, name, 4, func() uint32 { return d.Framing("").U32() })
}
