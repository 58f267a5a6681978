package wire

import "github.com/byrokit/byrokit/field"

// Field names the next read, as in r.Field("scale").F32(). A read without a name is an item of a list.
func (r *Reader) Field(name string) *Reader {
	r.name, r.traits = name, 0
	return r
}

// Framing names the next read, which is a count, a size, an offset, a hash or a checksum.
func (r *Reader) Framing(name string) *Reader {
	r.name, r.traits = name, field.Framing
	return r
}

// Unused passes over n bytes of padding.
func (r *Reader) Unused(name string, n int) {
	r.name, r.traits = name, field.Unused
	r.Bytes(n)
}

// Rest returns the bytes that are left. If there are any, they are a field that no layout explains.
func (r *Reader) Rest(name string) []byte {
	if r.Len() == 0 {
		return nil
	}
	r.name, r.traits = name, field.Undecoded
	return r.Bytes(r.Len())
}

// Struct records what read reads as the parts of one field.
func (r *Reader) Struct(name string, read func()) { r.group(name, 0, read) }

// List calls read n times, or until a failure, and records what each call reads as an item of one field. An item is
// a single read or a [Reader.Struct].
func (r *Reader) List(name string, n int, read func(i int)) {
	r.group(name, field.List, func() {
		for i := 0; i < n && r.err == nil; i++ {
			read(i)
		}
	})
}

func (r *Reader) group(name string, traits field.Traits, read func()) {
	if r.Tree == nil || r.err != nil {
		read()
		return
	}
	r.Tree.Open(name, r.Offset(), traits)
	read()
	r.Tree.Close()
}

// Last returns the field just read, so that its meaning can be set. It returns nil if nothing is being recorded or
// the read failed.
func (r *Reader) Last() *field.Field {
	if r.err != nil {
		return nil
	}
	return r.Tree.Last()
}

// record adds the bytes just read to the tree.
func (r *Reader) record(data []byte, stored field.Type) {
	size := int64(len(data))
	leaf := field.Field{Name: r.name, Offset: r.Offset() - size, Size: size, Type: stored, Data: data, Traits: r.traits}
	if stored == field.Text {
		leaf.Text = r.CodePage.Decode(string(beforeNUL(data)))
	}
	if r.BigEndian {
		leaf.Traits |= field.BigEndian
	}
	r.Tree.Add(leaf)
	r.name, r.traits = "", 0
}
