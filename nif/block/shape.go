package block

import (
	"reflect"
	"strings"
	"sync"
	"unicode"

	"github.com/byrokit/byrokit/field"
)

// shape says which fields the bytes of a plain value hold. It makes them on demand, for any number of such values.
type shape struct {
	name    string
	size    int
	stored  field.Type // of a leaf
	traits  field.Traits
	meaning meaning

	parts []shape // of a struct, in order and with no gap
	item  *shape  // of a list
	items int
}

// context is what a field's value and meaning come from.
type context struct {
	*Source
	block Block
}

// numberTypes gives the leaf's type for each kind of Go number that files hold.
var numberTypes = map[reflect.Kind]field.Type{
	reflect.Uint8: field.U8, reflect.Uint16: field.U16, reflect.Uint32: field.U32, reflect.Uint64: field.U64,
	reflect.Int8: field.I8, reflect.Int16: field.I16, reflect.Int32: field.I32, reflect.Int64: field.I64,
	reflect.Float32: field.F32, reflect.Float64: field.F64,
}

// The types of integers, by their size.
var (
	unsignedTypes = [...]field.Type{1: field.U8, 2: field.U16, 4: field.U32}
	signedTypes   = [...]field.Type{1: field.I8, 2: field.I16, 4: field.I32}
)

// components names the numbers of vectors and their like, one letter for each.
var components = map[reflect.Type]string{
	reflect.TypeFor[Vec2](): "uv", reflect.TypeFor[Vec3](): "xyz", reflect.TypeFor[Vec4](): "xyzw",
	reflect.TypeFor[Color3](): "rgb", reflect.TypeFor[Color4](): "rgba", reflect.TypeFor[Triangle](): "abc",
	reflect.TypeFor[[2]Half](): "uv", reflect.TypeFor[[3]Half](): "xyz", reflect.TypeFor[[3]int16](): "xyz",
}

// anyRef is a [Ref] of any type.
type anyRef interface{ Index() int }

func isRef(t reflect.Type) bool { return t.Implements(reflect.TypeFor[anyRef]()) }

// shapeOf returns the shape of a Go value that takes size bytes in the file. That is its size in memory, except for a
// slice, a boolean and a narrowed integer.
func shapeOf(t reflect.Type, size int, h hint) *shape {
	sh := &shape{size: size}
	switch kind := t.Kind(); {
	case h.stored != "":
		sh.stored = h.stored
	case kind == reflect.Array && h.components != "":
		sh = vectorShape(shapeOf(t.Elem(), int(t.Elem().Size()), hint{}), h.components)
	case components[t] != "":
		sh = vectorShape(shapeOf(t.Elem(), int(t.Elem().Size()), hint{}), components[t])
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !h.isNumbers:
		sh.stored = field.Bytes
	case kind == reflect.Array || kind == reflect.Slice:
		itemSize := int(t.Elem().Size())
		sh = listShape(shapeOf(t.Elem(), itemSize, h), size/itemSize)
	case t == reflect.TypeFor[Quat]():
		sh = vectorShape(leafShape(field.F32, nil), "wxyz")
	case kind == reflect.Struct && isRef(t):
		sh = leafShape(field.Link, linkMeaning)
	case kind == reflect.Struct:
		sh = structShape(t)
	default:
		sh = leafShape(storedAs(t, size), meaningOf(t, h))
	}
	if h.traits != 0 {
		sh.mark(h.traits)
	}
	return sh
}

// storedAs returns the type of the leaf that holds a Go number or boolean in size bytes.
func storedAs(t reflect.Type, size int) field.Type {
	natural := numberTypes[t.Kind()]
	switch {
	case t == reflect.TypeFor[Half]():
		return field.F16
	case natural.Width() == size:
		return natural
	case natural.IsSigned():
		return signedTypes[size]
	}
	return unsignedTypes[size]
}

func leafShape(stored field.Type, m meaning) *shape {
	return &shape{size: stored.Width(), stored: stored, meaning: m}
}

// vectorShape returns the shape of numbers that are named by the letters of names.
func vectorShape(number *shape, names string) *shape {
	sh := &shape{size: number.size * len(names), parts: make([]shape, 0, len(names))}
	for i := range len(names) {
		sh.parts = append(sh.parts, number.named(names[i:i+1]))
	}
	return sh
}

// listShape returns the shape of n items. Numbers that have no meaning of their own make one leaf.
func listShape(item *shape, n int) *shape {
	sh := &shape{size: n * item.size, traits: field.List}
	if item.stored.Width() > 0 && item.meaning == nil && item.traits&field.List == 0 {
		sh.stored = item.stored
	} else {
		sh.item, sh.items = item, n
	}
	return sh
}

func structShape(t reflect.Type) *shape {
	sh := &shape{size: int(t.Size())}
	for _, m := range membersOf(t) {
		sh.parts = append(sh.parts, shapeOf(m.goType, int(m.goType.Size()), m.hint).named(m.name))
	}
	return sh
}

func (sh shape) named(name string) shape {
	sh.name = name
	return sh
}

// mark gives traits to a shape and to everything in it.
func (sh *shape) mark(traits field.Traits) {
	sh.traits |= traits
	for i := range sh.parts {
		sh.parts[i].mark(traits)
	}
	if sh.item != nil {
		sh.item.mark(traits)
	}
}

// at returns the field of the value that lies at an offset of the file.
func (sh *shape) at(c *context, offset int) field.Field {
	end := offset + sh.size
	f := field.Field{Name: sh.name, Offset: int64(offset), Size: int64(sh.size), Type: sh.stored, Traits: sh.traits}
	switch {
	case sh.item != nil:
		f.Parts = indexed(sh.items, func(i int) field.Field { return sh.item.at(c, offset+i*sh.item.size) })
	case sh.stored == "":
		f.Parts = sh.partsAt(c, offset)
	default:
		f.Data = c.Data[offset:end:end]
	}
	if sh.stored == field.Text {
		f.Text = c.CodePage.Decode(strings.TrimRight(string(f.Data), "\x00"))
	} else if sh.meaning != nil {
		f.Meaning = sh.meaning(c, f.Number(0).Bits)
	}
	return f
}

func (sh *shape) partsAt(c *context, start int) field.Seq {
	return func(yield func(field.Field, error) bool) {
		offset := start
		for i := range sh.parts {
			if !yield(sh.parts[i].at(c, offset), nil) {
				return
			}
			offset += sh.parts[i].size
		}
	}
}

// member is a field of a Go struct.
type member struct {
	goName, name string
	goType       reflect.Type
	offset       uintptr
	embedded     bool
	exported     bool
	hint         hint
}

var structMembers sync.Map

func membersOf(t reflect.Type) []member {
	if members, ok := structMembers.Load(t); ok {
		return members.([]member)
	}
	var members []member
	for f := range t.Fields() {
		members = append(members, member{
			goName: f.Name, name: snakeCase(f.Name), goType: f.Type, offset: f.Offset,
			embedded: f.Anonymous, exported: f.IsExported(), hint: hintFor(t, f.Name),
		})
	}
	structMembers.Store(t, members)
	return members
}

// snakeCase turns "EnvironmentMapMinLOD" into "environment_map_min_lod", and "UVs" into "uvs".
func snakeCase(name string) string {
	var out strings.Builder
	isLower := func(i int) bool { return i < len(name) && unicode.IsLower(rune(name[i])) }
	for i, r := range name {
		plural := i+1 < len(name) && name[i+1] == 's' && !isLower(i+2)
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(rune(name[i-1])) || isLower(i+1) && !plural) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
