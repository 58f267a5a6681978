package hkx

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// packing is one way to store a quaternion.
type packing struct {
	size, alignment int
	unpack          func([]byte) mgl32.Vec4 // nil if it is not read
}

// packings is indexed by a track's quantization of rotations.
var packings = []packing{
	{4, 4, unpackPolar},
	{5, 1, unpack40},
	{6, 2, unpack48},
	{3, 1, nil},
	{2, 2, nil},
	{16, 4, unpackFloats},
}

// unpackPolar reads 18 bits that number a direction in one octant, ring by ring from the z axis, 10 bits for w, and
// four signs.
func unpackPolar(packed []byte) mgl32.Vec4 {
	bits := binary.LittleEndian.Uint32(packed)
	direction := float64(bits & (1<<18 - 1))
	ring := math.Floor(math.Sqrt(direction))
	sinTilt, cosTilt := math.Sincos(ring / 511 * math.Pi / 2)
	sinTurn, cosTurn := math.Sincos((direction - ring*ring) / max(ring, 1) * math.Pi / 4)
	root := float64(bits>>18&1023) / 1023
	w := 1 - root*root
	length := math.Sqrt(1 - w*w)

	var v mgl32.Vec4
	for i, value := range [4]float64{length * sinTilt * cosTurn, length * sinTilt * sinTurn, length * cosTilt, w} {
		if bits>>(28+i)&1 != 0 {
			value = -value
		}
		v[i] = float32(value)
	}
	return v
}

// unpack40 reads three components of 12 bits, the place of the fourth, and its sign.
func unpack40(packed []byte) mgl32.Vec4 {
	bits := uint64(binary.LittleEndian.Uint32(packed)) | uint64(packed[4])<<32
	three := [3]uint16{uint16(bits & 0xFFF), uint16(bits >> 12 & 0xFFF), uint16(bits >> 24 & 0xFFF)}
	return withLargest(three, 2047, int(bits>>36&3), bits>>38&1 != 0)
}

// unpack48 reads three components of 15 bits, whose spare bits hold the place of the fourth and its sign.
func unpack48(packed []byte) mgl32.Vec4 {
	var three, spare [3]uint16
	for i := range three {
		word := binary.LittleEndian.Uint16(packed[2*i:])
		three[i], spare[i] = word&0x7FFF, word>>15
	}
	return withLargest(three, 16383, int(spare[0]|spare[1]<<1), spare[2] != 0)
}

// withLargest completes a unit quaternion whose largest component is left out. The others lie within ±√½, and are
// stored from 0 to twice the number that stands for zero.
func withLargest(three [3]uint16, zero float64, place int, negative bool) (v mgl32.Vec4) {
	rest := 1.0
	for i, stored := range three {
		value := (float64(stored) - zero) / zero / math.Sqrt2
		rest -= value * value
		if i >= place {
			i++
		}
		v[i] = float32(value)
	}
	v[place] = float32(math.Sqrt(max(rest, 0)))
	if negative {
		v[place] = -v[place]
	}
	return v
}

func unpackFloats(packed []byte) (v mgl32.Vec4) {
	for i := range v {
		v[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
	}
	return v
}
