package dds

import (
	"encoding/binary"
	"strconv"
	"strings"
	"sync"

	"github.com/x448/float16"
)

// bc6Mode describes one of the 14 kinds of block in BC6H, which holds red, green and blue as 16-bit floats.
type bc6Mode struct {
	subsets int
	width   uint    // of the first endpoint, in bits
	deltas  [3]uint // of each channel of the other endpoints; if less than width, those are added to the first
	// layout lists the endpoints' bits in stored order. "g2:4" is bit 4 of the green of endpoint 2, and "r0:0-9" is
	// ten bits in a row.
	layout string
}

const bc6First10 = "r0:0-9 g0:0-9 b0:0-9 "

// bc6Modes holds the modes that the standard fixes, by the first two or five bits of a block.
var bc6Modes = map[uint64]bc6Mode{
	0: {2, 10, [3]uint{5, 5, 5}, "g2:4 b2:4 b3:4 " + bc6First10 +
		"r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	1: {2, 7, [3]uint{6, 6, 6}, "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 " +
		"r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
	2: {2, 11, [3]uint{5, 4, 4}, bc6First10 +
		"r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	6: {2, 11, [3]uint{4, 5, 4}, bc6First10 +
		"r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
	10: {2, 11, [3]uint{4, 4, 5}, bc6First10 +
		"r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4-3"},
	14: {2, 9, [3]uint{5, 5, 5}, "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 " +
		"r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	18: {2, 8, [3]uint{6, 5, 5}, "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 " +
		"r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5"},
	22: {2, 8, [3]uint{5, 6, 5}, "r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 " +
		"r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	26: {2, 8, [3]uint{5, 5, 6}, "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 " +
		"r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	30: {2, 6, [3]uint{6, 6, 6}, "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 " +
		"r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
	3:  {1, 10, [3]uint{10, 10, 10}, bc6First10 + "r1:0-9 g1:0-9 b1:0-9"},
	7:  {1, 11, [3]uint{9, 9, 9}, bc6First10 + "r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
	11: {1, 12, [3]uint{8, 8, 8}, bc6First10 + "r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10"},
	15: {1, 16, [3]uint{4, 4, 4}, bc6First10 + "r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10"},
}

// bc6Bit is where one stored bit belongs.
type bc6Bit struct{ endpoint, channel, position uint8 }

// bc6Bits returns each mode's layout, bit by bit.
var bc6Bits = sync.OnceValue(func() (all [32][]bc6Bit) {
	for number, mode := range bc6Modes {
		for run := range strings.FieldsSeq(mode.layout) {
			all[number] = appendBC6Run(all[number], run)
		}
	}
	return all
})

func appendBC6Run(bits []bc6Bit, run string) []bc6Bit {
	positions := strings.Split(run[len("r0:"):], "-")
	first, _ := strconv.Atoi(positions[0])
	last, _ := strconv.Atoi(positions[len(positions)-1])
	step := 1
	if last < first {
		step = -1
	}
	for position := first; position != last+step; position += step {
		bits = append(bits, bc6Bit{run[1] - '0', uint8(strings.IndexByte("rgb", run[0])), uint8(position)})
	}
	return bits
}

func decodeBC6(dst *block, src []byte, signed bool) {
	for i, pixel := range bc6Halves(src, signed) {
		dst[i] = opaque
		for channel, half := range pixel {
			dst[i] |= uint32(unitToByte(half.Float32())) << (8 * channel)
		}
	}
}

// bc6Halves returns the pixels of a block. Direct3D decodes the reserved modes as black.
func bc6Halves(src []byte, signed bool) (pixels [16][3]float16.Float16) {
	r := bitReader{binary.LittleEndian.Uint64(src), binary.LittleEndian.Uint64(src[8:])}
	number := r.take(2)
	if number > 1 {
		number |= r.take(3) << 2
	}
	mode, known := bc6Modes[number]
	if !known {
		return pixels
	}
	var ends [4][3]int
	for _, bit := range bc6Bits()[number] {
		ends[bit.endpoint][bit.channel] |= int(r.take(1)) << bit.position
	}
	mode.expand(&ends, signed)
	partition, indexWidth := uint64(0), uint(4)
	if mode.subsets == 2 {
		partition, indexWidth = r.take(5), 3
	}
	subsets, anchors := bc7Partition(mode.subsets, partition)
	for i := range pixels {
		weight := int(bc7Weights[indexWidth][r.take(indexWidth-uint(anchors>>i&1))])
		subset := subsets >> (2 * i) & 3
		for channel, from := range ends[2*subset] {
			blended := (from*(64-weight) + ends[2*subset+1][channel]*weight + 32) >> 6
			pixels[i][channel] = bc6Half(blended, signed)
		}
	}
	return pixels
}

func extendSign(value int, width uint) int { return int(int32(value) << (32 - width) >> (32 - width)) }

// expand turns the stored endpoints into values of 16 bits.
func (m bc6Mode) expand(ends *[4][3]int, signed bool) {
	first := ends[0]
	for i := range 2 * m.subsets {
		for channel, value := range ends[i] {
			if i > 0 && m.deltas[channel] < m.width {
				value = (first[channel] + extendSign(value, m.deltas[channel])) & (1<<m.width - 1)
			}
			if !signed {
				ends[i][channel] = stretch(value, m.width, 16)
				continue
			}
			value = extendSign(value, m.width)
			ends[i][channel] = stretch(max(value, -value), m.width-1, 15)
			if value < 0 {
				ends[i][channel] *= -1
			}
		}
	}
}

// stretch widens a magnitude to more bits, and keeps the least and the greatest at the ends of the range.
func stretch(value int, from, to uint) int {
	switch {
	case value == 0 || from == to:
		return value
	case value >= 1<<from-1:
		return 1<<to - 1
	}
	return (value<<to + 1<<(to-1)) >> from
}

// bc6Half scales a blended value to the finite range of a 16-bit float, whose bits it then is.
func bc6Half(value int, signed bool) float16.Float16 {
	switch {
	case !signed:
		return float16.Frombits(uint16(value * 31 >> 6))
	case value < 0:
		return float16.Frombits(0x8000 | uint16(-value*31>>5))
	}
	return float16.Frombits(uint16(value * 31 >> 5))
}
