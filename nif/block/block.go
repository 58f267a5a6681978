package block

import (
	"maps"
	"reflect"
	"slices"
)

// Block is a pointer to one of this package's block structs.
type Block interface {
	object() *Object
	// layout states the block once: it reads the fields or writes them, as the stream is set to.
	layout(s *stream)
}

// Object is the start of every block.
type Object struct {
	// TypeName is the block's type in the file. If it is empty, the type is the one that the struct is named for.
	TypeName string
	// Surplus is what a file holds between the block's last field and its declared end.
	Surplus []byte

	spellings []spelling
}

func (o *Object) object() *Object { return o }
func (o *Object) layout(*stream)  {}

// Unknown is a block that was not decoded, because its type is not known or its bytes are damaged.
type Unknown struct {
	Object
	Data []byte
}

func (b *Unknown) layout(s *stream) { array(s, &b.Data, len(b.Data)) }

// typeID identifies a Go type. It is hashed and compared several times faster than a reflect.Type, and [As] does both
// for every link and block of a file.
type typeID uintptr

func idOf(t reflect.Type) typeID { return typeID(reflect.ValueOf(t).UnsafePointer()) }

// structInfo describes a block struct.
type structInfo struct {
	name    string   // the first name it was registered under
	extends []typeID // itself and what it embeds, all of which lie at its address
	size    int
	index   int // its place among the structs, in the order of registering
	make    func() Block
	clear   func(Block)
}

var (
	byName   = map[string]*structInfo{}
	byStruct = map[typeID]*structInfo{}
)

// register makes T the struct of the named block types. A T with no TypeName is written under the first.
func register[T any, P interface {
	*T
	Block
}](names ...string) {
	t := reflect.TypeFor[T]()
	info := byStruct[idOf(reflect.TypeFor[P]())]
	if info == nil {
		info = &structInfo{name: names[0], extends: lineage(t), size: int(t.Size()), index: len(byStruct)}
		info.make = func() Block { return P(new(T)) }
		info.clear = func(b Block) { *b.(P) = *new(T) }
		byStruct[idOf(reflect.TypeFor[P]())] = info
	}
	for _, name := range names {
		byName[name] = info
	}
}

// lineage returns t and the structs that it embeds at its start.
func lineage(t reflect.Type) []typeID {
	types := []typeID{idOf(t)}
	for t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Anonymous {
		t = t.Field(0).Type
		types = append(types, idOf(t))
	}
	return types
}

// Types returns the names of the block types that can be decoded, sorted.
func Types() []string { return slices.Sorted(maps.Keys(byName)) }

// Known reports whether blocks of the named type can be decoded.
func Known(typeName string) bool { return byName[typeName] != nil }

// New returns a zero block of the named type, or nil if the type is not known.
func New(typeName string) Block {
	info := byName[typeName]
	if info == nil {
		return nil
	}
	b := info.make()
	b.object().TypeName = typeName
	return b
}

// TypeOf returns the name of b's type in a file, or "" if it has none.
func TypeOf(b Block) string {
	if b == nil {
		return ""
	}
	if name := b.object().TypeName; name != "" {
		return name
	}
	if info := byStruct[idOf(reflect.TypeOf(b))]; info != nil {
		return info.name
	}
	return ""
}

// As returns the T within b, if b is a T or extends one, and otherwise nil.
func As[T any](b Block) *T {
	if t, ok := any(b).(*T); ok || !extends(b, reflect.TypeFor[T]()) {
		return t
	}
	return (*T)(reflect.ValueOf(b).UnsafePointer())
}

func extends(b Block, base reflect.Type) bool {
	if b == nil {
		return false
	}
	t := reflect.TypeOf(b)
	if info := byStruct[idOf(t)]; info != nil {
		return slices.Contains(info.extends, idOf(base))
	}
	return t.Kind() == reflect.Pointer && slices.Contains(lineage(t.Elem()), idOf(base))
}

// Name returns the name of an object, a property or an item of extra data, and "" for other blocks.
func Name(b Block) string {
	if named, ok := b.(interface{ blockName() string }); ok {
		return named.blockName()
	}
	return ""
}
