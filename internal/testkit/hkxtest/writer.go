package hkxtest

import "encoding/binary"

const dataSection = 2

// writer lays out objects, each followed by what it points to.
type writer struct {
	pointerSize int
	fallout     bool

	data, classNames       []byte
	local, global, virtual []uint32
	pending                []func() // writes what the pointers so far lead to
}

func (w *writer) put(values ...any) {
	for _, value := range values {
		data, err := binary.Append(w.data, binary.LittleEndian, value)
		if err != nil {
			panic(err)
		}
		w.data = data
	}
}

func (w *writer) pad(size int, filler byte) {
	for len(w.data)%size != 0 {
		w.data = append(w.data, filler)
	}
}

func (w *writer) offset() uint32 { return uint32(len(w.data)) }

// pointer writes a null pointer, and returns its offset.
func (w *writer) pointer() uint32 {
	w.pad(w.pointerSize, 0)
	w.put(make([]byte, w.pointerSize))
	return w.offset() - uint32(w.pointerSize)
}

func (w *writer) base() { w.put(make([]byte, 2*w.pointerSize)) }

// nested runs write, and then writes what its pointers lead to.
func (w *writer) nested(write func()) {
	w.pending = nil
	write()
	w.pad(16, 0)
	for _, next := range w.pending {
		next()
	}
}

func (w *writer) pointTo(write func()) {
	pointer := w.pointer()
	w.pending = append(w.pending, func() {
		w.local = append(w.local, pointer, w.offset())
		w.nested(write)
	})
}

func (w *writer) text(text string) { w.pointTo(func() { w.put([]byte(text + "\x00")) }) }

func (w *writer) array(n int, item func(i int)) {
	if n == 0 {
		w.pointer()
	} else {
		w.pointTo(func() {
			for i := range n {
				item(i)
			}
		})
	}
	w.put(uint32(n), uint32(n)|1<<31)
}

func (w *writer) emptyArrays(n int) {
	for range n {
		w.array(0, nil)
	}
}

// object writes an object, and returns its offset.
func (w *writer) object(class string, members func()) uint32 {
	start := w.offset()
	w.virtual = append(w.virtual, start, 0, uint32(len(w.classNames)+5))
	w.classNames = append(w.classNames, "\x00\x00\x00\x00\t"+class+"\x00"...)
	w.nested(members)
	return start
}

func (w *writer) packfile() []byte {
	var ends [6]uint32
	for i, table := range [][]uint32{nil, w.local, w.global, w.virtual, nil, nil} {
		w.put(table)
		w.pad(16, 0xFF)
		ends[i] = w.offset()
	}
	names := writer{data: w.classNames}
	names.pad(16, 0xFF)
	size := names.offset()

	version, havok, tail, start := int32(8), "hk_2010.2.0-r1", []byte("\xff\xff\xff\xff"), uint32(208)
	if w.fallout {
		version, havok, tail, start = 11, "hk_2014.1.0-r1", append([]byte{21, 0, 16, 0}, make([]byte, 16)...), 272
	}
	out := writer{fallout: w.fallout}
	out.put([]byte("\x57\xe0\xe0\x57\x10\xc0\xc0\x10"), int32(0), version, [4]uint8{uint8(w.pointerSize), 1, 0, 1})
	out.put([5]int32{3, dataSection, 0, 0, 5}, []byte(havok+"\x00\xff"), int32(0), tail)
	out.sectionHeader("__classnames__", start, [6]uint32{size, size, size, size, size, size})
	out.sectionHeader("__types__", start+size, [6]uint32{})
	out.sectionHeader("__data__", start+size, ends)
	out.put(names.data, w.data)
	return out.data
}

func (w *writer) sectionHeader(name string, start uint32, ends [6]uint32) {
	padded := [20]byte{19: 0xFF}
	copy(padded[:], name)
	w.put(padded, start, ends)
	if w.fallout {
		w.put([4]int32{-1, -1, -1, -1})
	}
}
