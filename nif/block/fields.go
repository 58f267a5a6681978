package block

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// Field is a field of a block, of a struct within one, or an item of a list.
type Field struct {
	Name   string // as in the struct, or an item's index
	Offset int    // from the start of the block

	value  reflect.Value
	trace  map[fieldKey]int
	traced bool // whether its parts were written one by one, so that the trace has them
}

// FieldKind says what a [Field] holds.
type FieldKind uint8

// The kinds of field.
const (
	// FieldValue is a number, bool, string, link, vector, matrix, colour, triangle or []byte.
	FieldValue FieldKind = iota
	FieldStruct
	FieldList
)

// flagNamesField is the field that Fields adds to a shader.
const flagNamesField = "FlagNames"

// Fields returns the fields that b has in a version, in the file's order, those of the types that it extends included.
// A shader also has FlagNames, the list that [BSShaderProperty.FlagNames] returns. It fails if b cannot be written.
func Fields(b Block, v Version) ([]Field, error) {
	e := NewEncoder(v, nil)
	e.s.trace = map[fieldKey]int{}
	if _, err := e.Encode(b); err != nil {
		return nil, err
	}
	fields := Field{value: reflect.ValueOf(b).Elem(), trace: e.s.trace, traced: true}.members()
	if shader := As[BSShaderProperty](b); shader != nil {
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Name == "Flags1" || f.Name == "FlagHashes1" }); at >= 0 {
			fields = slices.Insert(fields, at, Field{Name: flagNamesField, Offset: fields[at].Offset, value: reflect.ValueOf(shader.FlagNames(v))})
		}
	}
	return fields, nil
}

// Value returns the field's value, of the type that the struct declares, or that it points to.
func (f Field) Value() any { return f.value.Interface() }

// Kind says whether the field has parts.
func (f Field) Kind() FieldKind { return kindOf(f.value.Type()) }

func kindOf(t reflect.Type) FieldKind {
	switch t.Kind() {
	case reflect.Struct:
		if t.Implements(reflect.TypeFor[interface{ Index() int }]()) {
			return FieldValue
		}
		return FieldStruct
	case reflect.Slice:
		if t != reflect.TypeFor[[]byte]() {
			return FieldList
		}
	case reflect.Array:
		if !isPlain(t) || t.Elem().Kind() == reflect.Struct {
			return FieldList
		}
	case reflect.Pointer:
		return FieldStruct
	}
	return FieldValue
}

// Len returns the number of a list's items, and 0 for another kind of field.
func (f Field) Len() int {
	if f.Kind() != FieldList {
		return 0
	}
	return f.value.Len()
}

// Parts yields the fields of a struct or the items of a list, leaving out those that are absent.
func (f Field) Parts() iter.Seq[Field] {
	if f.Kind() == FieldStruct {
		return slices.Values(f.members())
	}
	return func(yield func(Field) bool) {
		for i := range f.Len() {
			item, ok := f.part(strconv.Itoa(i), f.value.Index(i), i*int(f.value.Type().Elem().Size()))
			if ok && !yield(item) {
				return
			}
		}
	}
}

func (f Field) members() []Field {
	var members []Field
	for member, value := range f.value.Fields() {
		if !member.IsExported() {
			continue
		}
		if part, ok := f.part(member.Name, value, int(member.Offset)); ok && member.Anonymous {
			members = append(members, part.members()...)
		} else if ok {
			members = append(members, part)
		}
	}
	slices.SortStableFunc(members, func(a, b Field) int { return cmp.Compare(a.Offset, b.Offset) })
	return members
}

// part returns a part of f that lies at an offset within it in memory, and whether it is written.
func (f Field) part(name string, value reflect.Value, within int) (Field, bool) {
	if value.Kind() == reflect.Pointer {
		if value.IsNil() {
			return Field{}, false
		}
		value = value.Elem()
	}
	part := Field{Name: name, Offset: f.Offset, value: value, trace: f.trace}
	if !f.traced {
		if stride, ok := f.trace[f.key(strideKey)]; ok {
			part.Offset += within / int(value.Type().Size()) * stride
		} else if f.trace != nil {
			part.Offset += within
		}
		return part, true
	}
	t := value.Type()
	if offset, ok := f.trace[part.key(t.Size())]; ok {
		part.Offset, part.traced = offset, t.Kind() == reflect.Slice && !isPlain(t.Elem())
		if t.Kind() == reflect.Slice && value.Len() > 0 && !part.traced {
			// Items that could be copied as they are may still have been written one by one, with some left out.
			_, part.traced = f.trace[fieldKey{value.Pointer(), firstSize(t.Elem())}]
		}
		return part, true
	}
	if t.Kind() == reflect.Array && value.Len() > 0 && part.Kind() == FieldValue {
		offset, ok := f.trace[part.key(t.Elem().Size())]
		part.Offset = offset
		return part, ok
	}
	if part.traced = true; t.Kind() != reflect.Slice {
		for first := range part.Parts() {
			part.Offset = first.Offset
			return part, true
		}
	}
	return part, false
}

// firstSize returns the size of a struct's first field, or of another type itself.
func firstSize(t reflect.Type) uintptr {
	if t.Kind() == reflect.Struct {
		return t.Field(0).Type.Size()
	}
	return t.Size()
}

// strideKey stands for the size in the key under which the trace has the stride of a column of packed vertices.
const strideKey = 0

func (f Field) key(size uintptr) fieldKey {
	if !f.value.CanAddr() {
		return fieldKey{}
	}
	return fieldKey{f.value.UnsafeAddr(), size}
}

// Select returns the values that a path such as "Alpha" or "transform.scale" names in b. Letter case and underscores do not
// count, a list gives each of its items unless an index such as "textures.1" follows it, and a field that b lacks in this
// version gives none. It fails if the type of b has no such field in any version.
func Select(b Block, v Version, path string) ([]Field, error) {
	names := strings.Split(path, ".")
	if err := checkPath(reflect.TypeOf(b), names); err != nil {
		return nil, err
	}
	fields, err := Fields(b, v)
	for i, name := range names {
		if i > 0 {
			fields = partsOf(fields, !isIndex(name))
		}
		fields = slices.DeleteFunc(fields, func(f Field) bool { return !sameName(f.Name, name) })
	}
	return flatten(fields), err
}

func isIndex(name string) bool {
	_, err := strconv.ParseUint(name, 10, 31)
	return err == nil
}

func sameName(a, b string) bool {
	return strings.EqualFold(a, strings.ReplaceAll(strings.ReplaceAll(b, "_", ""), " ", ""))
}

func partsOf(fields []Field, throughLists bool) (parts []Field) {
	if throughLists {
		fields = flatten(fields)
	}
	for _, f := range fields {
		parts = slices.AppendSeq(parts, f.Parts())
	}
	return parts
}

// flatten replaces each list by its items.
func flatten(fields []Field) (items []Field) {
	for _, f := range fields {
		if f.Kind() == FieldList {
			items = append(items, flatten(slices.Collect(f.Parts()))...)
		} else {
			items = append(items, f)
		}
	}
	return items
}

func checkPath(t reflect.Type, names []string) error {
	if t == nil {
		return errNilBlock
	}
	if sameName(flagNamesField, names[0]) && slices.Contains(lineage(t.Elem()), reflect.TypeFor[BSShaderProperty]()) {
		t, names = reflect.TypeFor[[]ShaderFlag](), names[1:]
	}
	for _, name := range names {
		if kindOf(t) == FieldList && isIndex(name) {
			t = t.Elem()
			continue
		}
		for kindOf(t) == FieldList || t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if kindOf(t) != FieldStruct {
			return fmt.Errorf("no field %q: a %v has no fields", name, t)
		}
		members := slices.DeleteFunc(reflect.VisibleFields(t), func(m reflect.StructField) bool { return m.Anonymous || !m.IsExported() })
		at := slices.IndexFunc(members, func(m reflect.StructField) bool { return sameName(m.Name, name) })
		if at < 0 {
			var known []string
			for _, m := range members {
				known = append(known, m.Name)
			}
			return fmt.Errorf("%s has no field %q%s", t.Name(), name, text.Suggest(name, slices.Values(known)))
		}
		t = members[at].Type
	}
	return nil
}
