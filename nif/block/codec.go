package block

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
)

// ErrTooLarge is the cause when a file's blocks would take more memory than its size can justify.
var ErrTooLarge = errors.New("the blocks take more memory than the limit for a file of this size")

var errNilBlock = errors.New("the block is nil")

// checkHost refuses big-endian machines, because arrays are copied between files and memory as they are.
func checkHost() error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return diag.Unsupportedf("NIF blocks on a big-endian machine")
	}
	return nil
}

// Decoder decodes single blocks. Package nif uses it to read whole files.
type Decoder struct {
	// Outline leaves the arrays of each [VertexData] nil, except those of its skin. No value in the others can be
	// invalid, so damage is found as well without them. Other arrays then share memory with the file. Such blocks
	// must not be changed or encoded, and they last only until the next file.
	Outline bool

	s     stream
	spare spareBlocks
}

// Reset starts on a new file. The arrays of blocks decoded before are overwritten from now on.
func (d *Decoder) Reset(v Version, file []byte, table *StringTable) {
	const smallChunk, keptChunk = 1 << 10, 1 << 20 // in words
	const keptItems = 1 << 14
	s := &d.s
	if table == nil {
		table = &StringTable{}
	}
	if file != nil {
		d.spare.takeBack()
	}
	room := arena{chunk: s.arena.chunk, next: max(smallChunk, min(len(file)/32, keptChunk))}
	words := min(len(file)/7, keptChunk)
	if d.Outline {
		words /= 4
	}
	if words > len(room.chunk) {
		room.chunk = make([]uint64, max(words, min(2*len(room.chunk), keptChunk)))
	}
	if max(cap(s.links), cap(s.spellings)) > keptItems {
		s.links, s.spellings = nil, nil
	}
	*s = stream{
		Version: v, data: file, table: table, arena: room, links: s.links, spellings: s.spellings,
		budget: budgetFor(len(file)), outline: d.Outline,
	}
}

// Decoded is a block and what was seen while decoding it. The slices last until the next call of [Decoder.Decode].
type Decoded struct {
	Block    Block
	End      int // the offset after its last field
	Links    []Link
	Warnings []diag.Warning
}

// Decode decodes the block of the named type at an offset of the file. Unless in outline, it copies all
// that it keeps. An unknown type is unsupported, as is [ErrTooLarge], and damage gives a [*diag.CorruptError].
func (d *Decoder) Decode(typeName string, offset int) (Decoded, error) {
	s, info := &d.s, byName[typeName]
	if info == nil {
		return Decoded{}, diag.Unsupportedf("block type %q", typeName)
	}
	if err := checkHost(); err != nil {
		return Decoded{}, err
	}
	s.pos, s.err, s.turn, s.typeName = 0, nil, 0, typeName
	s.links, s.warnings, s.spellings = s.links[:0], s.warnings[:0], s.spellings[:0]
	s.take(offset)
	s.spend(info.size)
	b := d.newBlock(info)
	b.object().TypeName = typeName
	s.block(b)
	if len(s.spellings) > 0 {
		kept := alloc[spelling](s, len(s.spellings))
		b.object().spellings = kept[:copy(kept, s.spellings)]
	}
	if s.err != nil {
		return Decoded{}, s.failure()
	}
	return Decoded{Block: b, End: s.pos, Links: s.links, Warnings: s.warnings}, nil
}

func (d *Decoder) newBlock(info *structInfo) Block {
	if d.Outline {
		return d.spare.lend(info)
	}
	return info.make()
}

func (s *stream) block(b Block) {
	if s.hasGroupPrefix() && !isHavokObject(s.typeName) {
		derived(s, &b.object().TypeName, "group", 0)
	}
	b.layout(s)
}

// isHavokObject reports whether Havok's own code writes the type, which leaves out the group number of early versions.
func isHavokObject(name string) bool {
	isHavok := strings.HasPrefix(name, "bhk") || strings.HasPrefix(name, "hk")
	return isHavok && !strings.HasSuffix(name, "CollisionObject")
}

// Encoder encodes blocks one after another. Package nif uses it to write whole files.
type Encoder struct{ s stream }

// NewEncoder returns an encoder for a version. The table is the one that the blocks were decoded with, or nil.
func NewEncoder(v Version, table *StringTable) *Encoder {
	if table == nil {
		table = &StringTable{}
	}
	return &Encoder{stream{Version: v, writing: true, out: newTableWriter(table)}}
}

// Grow makes room for n more bytes of blocks.
func (e *Encoder) Grow(n int) { e.s.data = slices.Grow(e.s.data, n) }

// Encode adds a block and returns its size. After an error the encoder is of no more use.
func (e *Encoder) Encode(b Block) (size int, err error) {
	if b == nil || reflect.ValueOf(b).IsZero() {
		return 0, errNilBlock
	}
	s, name := &e.s, TypeOf(b)
	_, raw := b.(*Unknown)
	if info := byName[name]; name == "" || !raw && (info == nil || info != byStruct[idOf(reflect.TypeOf(b))]) {
		return 0, fmt.Errorf("a %T cannot be written as type %q", b, name)
	}
	if err := checkHost(); err != nil {
		return 0, err
	}
	start, o := len(s.data), b.object()
	s.turn, s.typeName, s.spellings, s.links = 0, name, o.spellings, s.links[:0]
	s.block(b)
	if len(o.Surplus) > 0 {
		array(s, &o.Surplus, len(o.Surplus))
	}
	s.out.pinned = s.out.pinned || raw || len(o.Surplus) > 0
	return len(s.data) - start, s.err
}

// Finish returns the encoded blocks and the string table that they refer to. Call it once.
func (e *Encoder) Finish() (blocks []byte, table []string) {
	return e.s.data, e.s.out.finish(e.s.data)
}

// Links returns the links that b has in a version, with offsets from its start.
func Links(b Block, v Version) ([]Link, error) {
	e := NewEncoder(v, nil)
	_, err := e.Encode(b)
	return e.s.links, err
}
