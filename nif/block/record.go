package block

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
)

// Source is a file whose blocks can be shown as trees of fields. Package nif uses it for the tree of a whole file.
type Source struct {
	Version  Version
	Data     []byte   // the whole file
	Strings  []string // the header's table
	CodePage codepage.CodePage
	// Describe returns the meaning of a link to a block. It may be nil.
	Describe func(index int) string
}

// Tree returns the fields of the block of the named type that begins at an offset. The block is read when they are
// asked for. The errors are those of [Decoder.Decode].
func (src *Source) Tree(typeName string, offset int) field.Seq {
	return func(yield func(field.Field, error) bool) {
		b := New(typeName)
		if b == nil {
			yield(field.Field{}, diag.Unsupportedf("block type %q", typeName))
			return
		}
		r := newRecorder(src, typeName, b, offset)
		r.addScope(b, nil)
		r.stream.block(b)
		field.Of(r.finish(), r.stream.failure())(yield)
	}
}

// recorder builds the tree of a block, or of one item of a list, from what a stream reads.
//
// A statement of a layout gives it the address of the Go field that was read and the number of bytes taken. The
// address leads to the field's name, and to the structs around it. Lists are lazy, so a recorder stays small.
type recorder struct {
	stream stream
	source *Source
	block  Block

	scopes   []scope
	groups   []group // the root, and then each struct or array that is being filled
	declared []int64 // the offsets of the declared counts at the root
}

// scope is a Go value whose fields are being read, and its path in the tree.
type scope struct {
	value reflect.Value
	path  []step
}

// step leads to a member of a struct, or to an item.
type step struct {
	name   string // empty for an item
	index  int
	isList bool
	hint   hint
}

type group struct {
	step   step
	offset int64
	parts  []field.Field
}

// place is where a Go field lies. Its type tells a struct from its first member, which has the same address.
type place struct {
	address uintptr
	goType  reflect.Type
}

func placeOf[T any](p *T) place { return place{uintptr(unsafe.Pointer(p)), reflect.TypeFor[T]()} }

// framingName makes the name of a count, a length or a flag from that of the field which it belongs to. It is alone
// if that field is an item, and so has no name, or if there is no prefix or suffix.
type framingName struct{ prefix, suffix, alone string }

var (
	countName    = framingName{prefix: "num_", alone: "count"}
	presenceName = framingName{prefix: "has_", alone: "present"}
	lengthName   = framingName{suffix: "_length", alone: "length"}
)

func newRecorder(src *Source, typeName string, b Block, offset int) *recorder {
	r := &recorder{source: src, block: b, groups: make([]group, 1, 4)}
	r.stream = stream{
		Version: src.Version, typeName: typeName, data: src.Data, table: &StringTable{entries: src.Strings},
		budget: budgetFor(len(src.Data)), recorder: r,
	}
	if err := checkHost(); err != nil {
		r.stream.failf("%w", err)
	}
	r.stream.take(offset)
	return r
}

// failure returns the error that ended reading, or nil.
func (s *stream) failure() error {
	switch {
	case s.err == nil:
		return nil
	case errors.Is(s.err, errors.ErrUnsupported):
		return s.err
	case errors.Is(s.err, ErrTooLarge):
		return fmt.Errorf("%w: %w", diag.Unsupportedf("%s at offset %d", s.typeName, s.errOffset), s.err)
	}
	return &diag.CorruptError{Offset: int64(s.errOffset), What: s.typeName, Err: s.err}
}

// recordValue records that the last size bytes were the value of the field at p.
func recordValue[T any](s *stream, p *T, size int) {
	if s.recorder != nil {
		s.recorder.value(placeOf(p), size)
	}
}

// recordFraming records that the last size bytes were a number that describes the field at p.
func recordFraming[T any](s *stream, p *T, name framingName, size int) {
	if s.recorder != nil {
		s.recorder.framing(placeOf(p), name, size)
	}
}

// recordItems reads the items of a list, and records only where each begins. The tree reads an item again to show it.
func recordItems[T any](s *stream, p *[]T, layout func(*T, *stream, int)) {
	r, bounds := s.recorder, make([]int, 1, len(*p)+1)
	bounds[0] = s.pos
	s.recorder = nil
	for i := 0; i < len(*p) && s.err == nil; i++ {
		layout(&(*p)[i], s, i)
		if s.err == nil {
			bounds = append(bounds, s.pos)
		} else if s.errOffset > bounds[i] {
			bounds = append(bounds, s.errOffset)
		}
	}
	s.recorder = r
	r.items(placeOf(p), bounds, func(item reflect.Value, s *stream, i int) { layout(item.Interface().(*T), s, i) })
}

// items records a list whose item i lies between bounds i and i+1, and is read by layout.
func (r *recorder) items(at place, bounds []int, layout func(item reflect.Value, s *stream, i int)) {
	path, itemType := r.pathTo(at), at.goType.Elem()
	itemPath := []step{{hint: path[len(path)-1].hint}}
	source, typeName, b, nesting := r.source, r.stream.typeName, r.block, r.stream.nesting
	read := func(i int) field.Field {
		item, again := reflect.New(itemType), newRecorder(source, typeName, b, bounds[i])
		again.scopes, again.stream.nesting = []scope{{item.Elem(), itemPath}}, nesting
		layout(item, &again.stream, i)
		if fields := again.finish(); len(fields) > 0 {
			return fields[0]
		}
		return field.Field{Offset: int64(bounds[i]), Parts: field.Of(nil, nil)}
	}
	list := span(bounds[0], bounds[len(bounds)-1])
	list.Traits = field.List
	list.Parts = indexed(len(bounds)-1, func(i int) field.Field {
		if itemType.Kind() != reflect.Struct {
			return read(i)
		}
		item := span(bounds[i], bounds[i+1])
		item.Parts = func(yield func(field.Field, error) bool) { read(i).Parts(yield) }
		return item
	})
	r.add(path, list)
}

// span returns a field that covers a range of the file, and has nothing else yet.
func span(start, end int) field.Field {
	return field.Field{Offset: int64(start), Size: int64(end - start)}
}

// indexed returns the sequence of item(0) to item(n-1).
func indexed(n int, item func(i int) field.Field) field.Seq {
	return func(yield func(field.Field, error) bool) {
		for i := range n {
			if !yield(item(i), nil) {
				return
			}
		}
	}
}

// last returns a leaf of the last size bytes read.
func (r *recorder) last(size int, stored field.Type) field.Field {
	end := r.stream.pos
	leaf := span(end-size, end)
	leaf.Type, leaf.Data = stored, r.source.Data[end-size:end:end]
	return leaf
}

func (r *recorder) value(at place, size int) {
	if r.stream.err != nil {
		return
	}
	path := r.pathTo(at)
	shape := shapeOf(at.goType, size, path[len(path)-1].hint)
	r.add(path, shape.at(r.context(), r.stream.pos-size))
}

func (r *recorder) context() *context { return &context{r.source, r.block} }

func (r *recorder) declaredCount(at place, size int) {
	count := r.last(size, unsignedTypes[size])
	count.Traits = field.Framing
	r.add(r.pathTo(at), count)
	r.declared = append(r.declared, count.Offset)
}

func (r *recorder) itemsLeftOut() {
	for _, open := range r.groups {
		for i := range open.parts {
			if part := &open.parts[i]; part.IsLeaf() && slices.Contains(r.declared, part.Offset) {
				part.Traits &^= field.Framing
			}
		}
	}
}

func (r *recorder) framing(at place, name framingName, size int) {
	if r.stream.err != nil {
		return
	}
	path := r.pathTo(at)
	last := len(path) - 1
	switch owner := path[last].name; {
	case owner == "":
		path = append(path, step{name: name.alone})
	case name.prefix == "" && name.suffix == "":
		path[last] = step{name: name.alone}
	default:
		path[last] = step{name: name.prefix + owner + name.suffix}
	}
	leaf := r.last(size, unsignedTypes[size])
	leaf.Traits = field.Framing
	r.add(path, leaf)
}

func (r *recorder) text(at place, size int) {
	path, leaf := r.pathTo(at), r.last(size, field.Text)
	leaf.Text = r.source.CodePage.Decode(strings.TrimSuffix(string(leaf.Data), "\x00"))
	leaf.Asset = path[len(path)-1].hint.assetOf(r.block, leaf.Text)
	r.add(path, leaf)
}

func (r *recorder) stringIndex(at place, text string) {
	path, leaf := r.pathTo(at), r.last(4, field.I32)
	leaf.Traits, leaf.Meaning = field.Indirect, r.source.CodePage.Decode(text)
	leaf.Asset = path[len(path)-1].hint.assetOf(r.block, leaf.Meaning)
	r.add(path, leaf)
}

// vertices records that the last bytes read were n packed vertices.
func (r *recorder) vertices(at place, format *vertexFormat, n int) {
	if format.stride == 0 {
		n = 0 // any number of vertices that hold nothing may be declared
	}
	start := r.stream.pos - n*format.stride
	r.add(r.pathTo(at), listShape(format.shape(), n).at(r.context(), start))
}

// pointer says that the field at a place points to target, whose own fields are read next.
func (r *recorder) pointer(at place, target any) { r.addScope(target, r.pathTo(at)) }

func (r *recorder) addScope(pointer any, path []step) {
	r.scopes = append(r.scopes, scope{reflect.ValueOf(pointer).Elem(), path})
}

// pathTo returns the steps from the root to the Go field at a place. Embedded structs add none.
func (r *recorder) pathTo(at place) []step {
	for _, scope := range slices.Backward(r.scopes) {
		t, offset := scope.value.Type(), at.address-scope.value.UnsafeAddr()
		if offset >= t.Size() {
			continue
		}
		path := append(make([]step, 0, 4), scope.path...)
		for t != at.goType {
			path, t, offset = descend(path, t, offset)
		}
		return path
	}
	panic("block: a layout reads into a variable that is no field of its block")
}

// descend takes one step into a value of type t, to the member or the item that holds the byte at an offset.
func descend(path []step, t reflect.Type, offset uintptr) ([]step, reflect.Type, uintptr) {
	if t.Kind() == reflect.Array {
		outer, size := &path[len(path)-1], t.Elem().Size()
		index := int(offset / size)
		if numberTypes[t.Elem().Kind()] != "" {
			// Numbers that are read one by one need not lie together, so they make no list.
			outer.name += "_" + strconv.Itoa(index)
		} else {
			outer.isList = true
			path = append(path, step{index: index, hint: outer.hint})
		}
		return path, t.Elem(), offset % size
	}
	members := membersOf(t)
	m := members[slices.IndexFunc(members, func(m member) bool { return offset-m.offset < m.goType.Size() })]
	if !m.embedded {
		path = append(path, step{name: m.name, hint: m.hint})
	}
	return path, m.goType, offset - m.offset
}

// add puts a field at the end of a path. It closes the groups that the path leaves, and opens those that it enters.
func (r *recorder) add(path []step, f field.Field) {
	shared := 0
	for shared < len(path) && shared+1 < len(r.groups) && r.groups[shared+1].step.leadsAsFar(path[shared]) {
		shared++
	}
	r.closeTo(shared)
	last := path[len(path)-1]
	f.Name = last.name
	if shared == len(path) {
		// The field is an item, and its count or its length has made a group of it.
		f.Name = "items"
		if f.Type == field.Text {
			f.Name = "text"
		}
	} else {
		for _, entered := range path[shared : len(path)-1] {
			r.groups = append(r.groups, group{step: entered, offset: f.Offset})
		}
	}
	open := &r.groups[len(r.groups)-1]
	open.parts = append(open.parts, f)
}

func (s step) leadsAsFar(other step) bool { return s.name == other.name && s.index == other.index }

// closeTo closes groups until only depth of them are open below the root.
func (r *recorder) closeTo(depth int) {
	for last := len(r.groups) - 1; last > depth; last-- {
		closed := r.groups[last]
		end := closed.parts[len(closed.parts)-1].End()
		f := field.Field{Name: closed.step.name, Offset: closed.offset, Size: end - closed.offset}
		f.Parts = field.Of(closed.parts, nil)
		if closed.step.isList {
			f.Traits = field.List
		}
		r.groups = r.groups[:last]
		r.groups[last-1].parts = append(r.groups[last-1].parts, f)
	}
}

func (r *recorder) finish() []field.Field {
	r.closeTo(0)
	return r.groups[0].parts
}
