package lz4frame

import (
	"fmt"
	"io"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// maxBlocks bounds the blocks of a frame that is shown as fields. It is 4 GiB in the smallest size of block.
const maxBlocks = 1 << 16

var flagNames = map[uint32]string{
	flagDictionary: "dictionary", flagContentChecksum: "content-checksum", flagContentSize: "content-size",
	flagBlockChecksum: "block-checksums", flagIndependent: "independent-blocks", flagVersion1: "version-1",
}

// Fields returns the fields of the frame that lies in source from offset to end. It decodes each block to learn its
// size, and verifies no checksum. The fields stop at the first that cannot be read, and the error says why.
func Fields(source io.ReaderAt, offset, end int64) ([]field.Field, error) {
	f := frameFields{source: source, offset: offset, end: end, tree: wire.NewRecorder()}
	f.readDescriptor()
	f.readBlocks()
	f.next(4).Framing("end_mark").U32()
	if f.flags&flagContentChecksum != 0 {
		f.next(4).Framing("content_checksum").U32()
	}
	if f.err == nil && f.offset < end {
		f.tree.Add(field.Field{
			Name: "padding", Offset: f.offset, Size: end - f.offset, Type: field.Bytes, Traits: field.Unused,
		})
	}
	return field.Collect(f.tree.Fields(f.err))
}

// frameFields records a frame. Its first failure sticks.
type frameFields struct {
	source      io.ReaderAt
	offset, end int64
	tree        *wire.Recorder
	err         error

	flags   byte
	limit   int    // of a block's size
	block   []byte // as stored
	decoded []byte // the window, and then the last block
}

// peek fills data with the next bytes.
func (f *frameFields) peek(data []byte) []byte {
	if f.err == nil {
		_, err := io.ReadFull(io.NewSectionReader(f.source, f.offset, f.end-f.offset), data)
		f.err = cut(err)
	}
	return data
}

// next returns a reader of the next n bytes, which records nothing after a failure.
func (f *frameFields) next(n int) *wire.Reader {
	r := wire.NewReader(f.peek(make([]byte, n)), f.offset, "LZ4 frame")
	if f.err == nil {
		r.Tree = f.tree
		f.offset += int64(n)
	}
	return r
}

func (f *frameFields) readDescriptor() {
	start := f.peek(make([]byte, len(magic)))
	r := f.next(len(magic))
	r.Framing("magic").U32()
	r.Means(func() string { return fmt.Sprintf("% X", start) })
	if f.err == nil {
		f.err = checkMagic(start)
	}
	if f.err != nil {
		return
	}
	f.tree.Open("descriptor", f.offset, field.Framing)
	defer f.tree.Close()
	r = f.next(2)
	f.flags = r.Field("flags").U8()
	r.Means(func() string { return wire.FlagNames(uint32(f.flags), flagNames) })
	f.limit = blockLimit(r.Field("block_limit").U8() >> 4 & 7)
	r.Means(func() string { return fmt.Sprintf("%d KiB", f.limit>>10) })
	if f.flags&flagContentSize != 0 {
		f.next(8).Framing("content_size").U64()
	}
	if f.flags&flagDictionary != 0 {
		f.next(4).Field("dictionary_id").U32()
	}
	f.next(1).Framing("checksum").U8()
}

// readBlocks stops before the end mark, which is a size of zero.
func (f *frameFields) readBlocks() {
	if f.err != nil {
		return
	}
	f.tree.Open("blocks", f.offset, field.List)
	defer f.tree.Close()
	for n := 0; string(f.peek(make([]byte, 4))) != "\x00\x00\x00\x00" && f.err == nil; n++ {
		if n == maxBlocks {
			f.err = diag.Unsupportedf("the fields of an LZ4 frame of over %d blocks", maxBlocks)
			return
		}
		f.readBlock()
	}
}

func (f *frameFields) readBlock() {
	f.tree.Open("block", f.offset, 0)
	defer f.tree.Close()
	r := f.next(4)
	word := r.Framing("size").U32()
	size, stored := int(word&^storedBit), word&storedBit != 0
	if stored {
		r.Means(func() string { return fmt.Sprintf("%d bytes, not compressed", size) })
	}
	if size > f.limit {
		f.err = fmt.Errorf("LZ4 block of %d bytes in a frame that allows %d", size, f.limit)
		return
	}
	f.block = f.peek(slices.Grow(f.block[:0], size)[:size])
	if f.err != nil {
		return
	}
	leaf := field.Field{Name: "data", Offset: f.offset, Size: int64(size), Type: field.LZ4}
	n, err := f.decode(stored)
	if stored {
		leaf.Type = field.Bytes
	} else if err == nil {
		leaf.Inner = field.Of([]field.Field{{Name: "content", Size: int64(n), Type: field.Bytes}}, nil)
	}
	f.tree.Add(leaf)
	f.offset, f.err = leaf.End(), err
	if f.flags&flagBlockChecksum != 0 {
		f.next(4).Framing("checksum").U32()
	}
}

// decode returns the size of the block's content, and keeps its end for a linked block to refer to.
func (f *frameFields) decode(stored bool) (int, error) {
	history := f.decoded[:copy(f.decoded, f.decoded[max(len(f.decoded)-window, 0):])]
	if f.flags&flagIndependent != 0 {
		history = history[:0]
	}
	if stored {
		f.decoded = append(history, f.block...)
		return len(f.block), nil
	}
	room := min(f.limit, int(MaxSize(int64(len(f.block)))))
	history = slices.Grow(history, room)
	n, err := uncompress(history[len(history):][:room], f.block, history)
	f.decoded = history[:len(history)+n]
	return n, err
}
