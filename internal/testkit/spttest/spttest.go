// Package spttest builds SpeedTree files for tests and for the sample Data folder.
package spttest

import (
	"encoding/binary"
	"fmt"
	"math"
)

// File is the bytes of a tree. Each method returns a copy with more entries.
type File []byte

// New returns a file that holds only the magic entry.
func New() File { return File{}.Text(1000, "__IdvSpt_02_") }

// Raw adds bytes.
func (f File) Raw(data ...byte) File { return append(f[:len(f):len(f)], data...) }

// Words adds 32-bit words: bare tags, or a tag and its integer.
func (f File) Words(words ...uint32) File {
	f = f[:len(f):len(f)]
	for _, w := range words {
		f = binary.LittleEndian.AppendUint32(f, w)
	}
	return f
}

// Byte adds an entry with one byte.
func (f File) Byte(tag uint32, v byte) File { return f.Words(tag).Raw(v) }

// Floats adds an entry with floats.
func (f File) Floats(tag uint32, values ...float32) File {
	f = f.Words(tag)
	for _, v := range values {
		f = f.Words(math.Float32bits(v))
	}
	return f
}

// Text adds an entry with a string.
func (f File) Text(tag uint32, s string) File { return f.Words(tag, uint32(len(s))).Raw([]byte(s)...) }

// Curve adds an entry with a curve that falls in a straight line from high to low.
func (f File) Curve(tag uint32, low, high float32) File {
	const points = "{\n\n\t2\n\t0 1 0.707107 -0.707107 0.1\n\t1 0 0.707107 -0.707107 0.1\n\n}\n"
	return f.Text(tag, fmt.Sprintf("BezierSpline %g\t%g\t0\n%s", low, high, points))
}

// Quads adds an entry with n rectangles, each of which covers the whole atlas.
func (f File) Quads(tag uint32, n int) File {
	const one = 0x3F800000
	f = f.Words(tag, uint32(n))
	for range n {
		f = f.Words(one, one, 0, one, 0, 0, one, 0)
	}
	return f
}

// Oak returns a whole tree of the short variant, with the given leaf texture and no frond corners.
func Oak(leafTexture string) File {
	f := New().Words(1002).Text(2000, "OakBark.dds").Floats(2001, 1000).Byte(2002, 0).Floats(2003, 100).
		Words(2005, 1729).Floats(2006, 40).Floats(2007, 5).Words(1014, 2)
	for level := range 2 {
		f = f.Words(1016)
		for tag := uint32(6000); tag <= 6007; tag++ {
			f = f.Curve(tag, 0, 1/float32(level+1))
		}
		f = f.Words(6008, 6, 6009, 4).Floats(6010, 0.25).Floats(6011, 1).Floats(6012, 12).Byte(6015, 0).
			Curve(6017, 0, 1).Words(1017)
	}
	f = f.Words(1015, 1003, 1004).Floats(3007, 0.5).Byte(3009, 1).Words(1009, 1006, 1, 1007).Byte(4000, 0).
		Floats(4001, 1, 1, 1).Text(4003, leafTexture).Floats(4005, 0.125, 0.125, 0).Floats(4006, 5, 5, 0).
		Words(1008, 1010, 1005, 1001)
	f = f.Words(8000, 8002, 1).Floats(8003, 1, 1, 1, 0.5, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 8).
		Words(8001, 11000, 11002, 1, 11001)
	f = f.Words(10000).Quads(10002, 1).Quads(10003, 1).Quads(10004, 0).Words(10001, 12000).
		Floats(12003, 0, 0, 0, 2, 20).Words(12001)
	f = f.Words(13000, 13002, 1).Curve(13005, 0, 1).Byte(13007, 0).Floats(13013, 0.25).
		Words(14007, 2, 14008, 1, 13008, 0, 13001)
	return f.Words(20000).Text(20002, "OakComposite").Byte(20003, 0).Words(20001)
}
