package bsa

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/lz4frame"
	"github.com/byrokit/byrokit/internal/text"
)

// payload is the stored bytes of a chunk.
type payload struct {
	start, end int64
	entry      int32
	chunk      uint8 // among the entry's
	sharers    int32 // how many other chunks have exactly these bytes
}

// payloads returns the payloads in the order of their offsets, and the error of the first that is not in the archive.
func (a *Archive) payloads() (all []payload, outside error) {
	all = make([]payload, 0, len(a.chunks))
	for e := range a.Entries() {
		for i, c := range e.chunks() {
			if outside == nil {
				outside = e.checkBounds(c.public())
			}
			if c.stored > 0 && c.offset >= 0 && c.offset < a.size {
				all = append(all, payload{c.offset, c.offset + int64(c.stored), int32(e.i), uint8(i), 0})
			}
		}
	}
	slices.SortFunc(all, func(p, q payload) int {
		return cmp.Or(cmp.Compare(p.start, q.start), cmp.Compare(q.end, p.end), cmp.Compare(p.entry, q.entry))
	})
	distinct := all[:0]
	for _, p := range all {
		if last := len(distinct) - 1; last >= 0 && distinct[last].start == p.start && distinct[last].end == p.end {
			distinct[last].sharers++
		} else {
			distinct = append(distinct, p)
		}
	}
	return distinct, outside
}

// dataField lists the payloads and gaps from start to end.
func (a *Archive) dataField(payloads []payload, start, end int64) field.Field {
	items := func(yield func(field.Field, error) bool) {
		for _, p := range payloads {
			if p.start >= end || p.end > start && !yield(a.payloadField(p), nil) {
				return
			}
		}
	}
	parts := cover(items, start, end)
	return field.Field{Name: "data", Offset: start, Size: end - start, Traits: field.List, Parts: parts}
}

func (a *Archive) payloadField(p payload) field.Field {
	e := Entry{a, int(p.entry)}
	f := field.Field{Name: "file", Key: e.Path(), Offset: p.start, Size: p.end - p.start}
	if len(e.chunks()) > 1 {
		f.Key = fmt.Sprintf("%s, chunk %d", f.Key, p.chunk)
	}
	f.Meaning = f.Key
	if p.sharers > 0 {
		f.Meaning += ", shared with " + text.Count(int(p.sharers), "other")
	}
	f.Parts = func(yield func(field.Field, error) bool) { e.chunkFields(e.chunks()[p.chunk])(yield) }
	return f
}

// chunkFields returns what stands before a chunk's data, and the data.
func (e Entry) chunkFields(stored chunk) field.Seq {
	r := e.a.recording(nil, 0)
	c, err := e.locate(stored, r.Tree)
	if err != nil {
		return r.Tree.Fields(err)
	}
	data := field.Field{Name: "data", Offset: c.Offset, Size: c.StoredSize, Type: field.Bytes}
	switch {
	case !c.Compressed || c.StoredSize == 0:
	case e.a.header.Codec == LZ4Frame:
		data.Name, data.Type, data.Parts = "frame", "", e.frameFields(c)
	case e.a.header.Codec == LZ4Block:
		data.Type, data.Inner = field.LZ4, e.contentFields(c)
	default:
		data.Type, data.Inner = field.Zlib, e.contentFields(c)
		data.Meaning = e.a.describeZlib(c)
	}
	r.Tree.Add(data)
	return r.Tree.Fields(nil)
}

// describeZlib says what the two bytes that begin a zlib stream hold. It is empty if they are not zlib's.
func (a *Archive) describeZlib(c Chunk) string {
	var head [2]byte
	if c.StoredSize < 2 || readFull(a.source, head[:], c.Offset) != nil || head[0]&0x8F != 8 {
		return ""
	}
	levels := [...]string{"fastest", "fast", "default", "best"}
	return fmt.Sprintf("header % X: a window of %d bytes, %s compression", head, 256<<(head[0]>>4), levels[head[1]>>6])
}

// contentFields yields one leaf for all that a chunk decodes to, once it has been verified.
func (e Entry) contentFields(c Chunk) field.Seq {
	return func(yield func(field.Field, error) bool) {
		if err := e.verifyChunk(c); err != nil {
			yield(field.Field{}, err)
			return
		}
		content := field.Field{Name: "content", Size: c.Size, Type: field.Bytes}
		if e.a.lacksChecksum(c) {
			content.Meaning = "its checksum is missing"
		}
		yield(content, nil)
	}
}

// frameFields yields the fields of an LZ4 frame, and then any fault that reading the entry would meet.
func (e Entry) frameFields(c Chunk) field.Seq {
	return func(yield func(field.Field, error) bool) {
		fields, err := lz4frame.Fields(e.a.source, c.Offset, c.Offset+c.StoredSize)
		for _, f := range fields {
			if !yield(f, nil) {
				return
			}
		}
		if err == nil {
			err = e.verifyChunk(c)
		} else if !errors.Is(err, errors.ErrUnsupported) {
			err = e.damaged(c, err)
		}
		if err != nil {
			yield(field.Field{}, err)
		}
	}
}

func (e Entry) verifyChunk(c Chunk) error {
	f := &file{entry: e, chunks: []Chunk{c}, size: c.Size}
	defer f.Close()
	_, err := f.WriteTo(io.Discard)
	return err
}
