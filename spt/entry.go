package spt

import (
	"encoding/binary"
	"math"
)

// Entry is a tag and its payload. A method that reads another kind of payload than the entry's returns a zero value.
type Entry struct {
	Tag     Tag
	Kind    Kind   // as read: tag 13005 may be a curve or bare
	Depth   uint8  // sections around the entry; the magic entry opens the first, and a closer lies outside its own
	Offset  int64  // of the tag
	Payload []byte // all that follows the tag, a length or count included; borrowed from the input
}

// Quad is the four texture coordinates of a rectangle in an atlas.
type Quad [4][2]float32

const (
	wordSize = 4
	quadSize = 32
)

// End returns the offset that follows the payload.
func (e Entry) End() int64 { return e.Offset + wordSize + int64(len(e.Payload)) }

// Int returns the value of a [KindU8], [KindU32] or [KindI32] entry.
func (e Entry) Int() int64 {
	switch {
	case e.Kind == KindU8 && len(e.Payload) == 1:
		return int64(e.Payload[0])
	case e.Kind == KindU32 && len(e.Payload) == wordSize:
		return int64(binary.LittleEndian.Uint32(e.Payload))
	case e.Kind == KindI32 && len(e.Payload) == wordSize:
		return int64(int32(binary.LittleEndian.Uint32(e.Payload)))
	}
	return 0
}

// Floats returns the values of a [KindFloats] entry.
func (e Entry) Floats() []float32 {
	if e.Kind != KindFloats {
		return nil
	}
	values := make([]float32, len(e.Payload)/wordSize)
	for i := range values {
		values[i] = floatAt(e.Payload, i)
	}
	return values
}

// Text returns the bytes of a [KindString] or [KindCurve] entry. They are in the author's code page.
func (e Entry) Text() string {
	if e.Kind != KindString && e.Kind != KindCurve {
		return ""
	}
	return string(e.items())
}

// Quads returns the rectangles of a [KindQuads] entry.
func (e Entry) Quads() []Quad {
	if e.Kind != KindQuads {
		return nil
	}
	data := e.items()
	all := make([]Quad, len(data)/quadSize)
	for i := range len(all) * 8 {
		all[i/8][i/2%4][i%2] = floatAt(data, i)
	}
	return all
}

// items returns what follows the count of a counted payload.
func (e Entry) items() []byte { return e.Payload[min(wordSize, len(e.Payload)):] }

func floatAt(data []byte, i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[i*wordSize:]))
}
