package inflate

import (
	"math/bits"
	"sync"
)

const (
	// A table is indexed by this many bits of input. Longer codes go on to a second table behind the first.
	lengthBits, distanceBits, headerBits = 11, 8, 7

	// The most entries that any code can need are 2,342 and 402. Powers of two let a mask replace a bounds check.
	lengthEntries, distanceEntries = 4096, 512

	maxCodeBits                    = 15
	lengthSymbols, distanceSymbols = 288, 32
)

// entry is what a code means. Bits 0 to 5 hold how many bits it takes with its extra bits, bits 8 to 11 how many
// without, and the upper half a literal, the least length or distance, or where a second table begins.
type entry uint32

const (
	isLiteral entry = 1 << 7
	isSpecial entry = 1 << 15 // the end, a link, or else invalid
	isEnd     entry = 1 << 14
	isLink    entry = 1 << 6 // bits 8 to 11 hold the second table's width
)

// value returns what the entry stands for, given the input from the start of its code.
func (e entry) value(input uint64) int {
	return int(e>>16) + int(input&(1<<(e&63)-1)>>(e>>8&63))
}

// linked returns an index into a second table, given the input after the first table's bits.
func (e entry) linked(input uint64) int { return int(e>>16) + int(input&(1<<(e>>8&15)-1)) }

type tables struct {
	lengths   [lengthEntries]entry // and literals
	distances [distanceEntries]entry
}

// The meanings of symbols, as entries without a code.
var lengthMeanings, distanceMeanings, headerMeanings = meanings()

func meanings() (lengths [lengthSymbols]entry, distances [distanceSymbols]entry, header [19]entry) {
	for i := range entry(256) {
		lengths[i] = i<<16 | isLiteral
	}
	for i, least := 0, entry(3); i < 28; i++ {
		extra := entry(max(i/4-1, 0))
		lengths[257+i], least = least<<16|extra, least+1<<extra
	}
	lengths[256], lengths[285], lengths[286], lengths[287] = isSpecial|isEnd, 258<<16, isSpecial, isSpecial
	for i, least := 0, entry(1); i < 30; i++ {
		extra := entry(max(i/2-1, 0))
		distances[i], least = least<<16|extra, least+1<<extra
	}
	distances[30], distances[31] = isSpecial, isSpecial
	for i := range header {
		header[i] = entry(i) << 16
	}
	return lengths, distances, header
}

var fixedTables = sync.OnceValue(func() *tables {
	var sizes [lengthSymbols + distanceSymbols]uint8
	for _, run := range [...]struct{ from, size int }{{0, 8}, {144, 9}, {256, 7}, {280, 8}, {lengthSymbols, 5}} {
		for i := run.from; i < len(sizes); i++ {
			sizes[i] = uint8(run.size)
		}
	}
	t := new(tables)
	t.build(sizes[:lengthSymbols], sizes[lengthSymbols:])
	return t
})

func (t *tables) build(lengths, distances []uint8) bool {
	return buildTable(t.lengths[:], lengthBits, lengths, lengthMeanings[:]) &&
		buildTable(t.distances[:], distanceBits, distances, distanceMeanings[:])
}

var headerOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// readTables reads the sizes of a block's codes, which are themselves coded.
func (d *decoder) readTables() error {
	lengths, distances, headerCount := d.take(5)+257, d.take(5)+1, d.take(4)+4
	var headerSizes [len(headerOrder)]uint8
	for _, symbol := range headerOrder[:headerCount] {
		d.fill()
		headerSizes[symbol] = uint8(d.take(3))
	}
	var header [1 << headerBits]entry
	if lengths > 286 || distances > 30 || !buildTable(header[:], headerBits, headerSizes[:], headerMeanings[:]) {
		return errBlock
	}
	var room [lengthSymbols + distanceSymbols]uint8
	sizes := room[:lengths+distances]
	for i := 0; i < len(sizes); {
		if d.count < 2*headerBits {
			d.fill()
		}
		e := header[d.bits%(1<<headerBits)]
		d.take(uint(e & 63))
		size, repeat := uint8(e>>16), 1
		switch {
		case e&isSpecial != 0 || size == 16 && i == 0:
			return errBlock
		case size == 16:
			size, repeat = sizes[i-1], 3+d.take(2)
		case size == 17:
			size, repeat = 0, 3+d.take(3)
		case size == 18:
			size, repeat = 0, 11+d.take(7)
		}
		if repeat > len(sizes)-i {
			return errBlock
		}
		for end := i + repeat; i < end; i++ {
			sizes[i] = size
		}
	}
	if !d.build(sizes[:lengths], sizes[lengths:]) {
		return errBlock
	}
	return nil
}

// buildTable fills table from the size of each symbol's code, and reports whether the sizes make a valid code.
func buildTable(table []entry, width int, sizes []uint8, meanings []entry) bool {
	var counts, starts [maxCodeBits + 1]int
	for _, size := range sizes {
		counts[size&15]++
	}
	used, free := 0, 1
	for size := 1; size <= maxCodeBits; size++ {
		starts[size], used, free = used, used+counts[size], 2*free-counts[size]
	}
	// Only a code with no symbol, or with a single one of one bit, may leave gaps.
	if free != 0 && used != 0 && (used != 1 || counts[1] != 1) {
		return false
	}
	var sorted [lengthSymbols]entry
	for symbol, size := range sizes {
		if size != 0 {
			sorted[starts[size&15]] = meanings[symbol] + entry(size)*0x101
			starts[size&15]++
		}
	}
	// Codes arrive lowest bit first, so a table that is whole for n bits is doubled to make it ready for n+1.
	table[0] = isSpecial
	rest, code := sorted[:used], uint16(0) // code has its first bit at the top
	for size := 1; size <= width; size++ {
		copy(table[1<<(size-1):1<<size], table)
		for _, e := range rest[:counts[size]] {
			table[bits.Reverse16(code)] = e
			code += 1 << (16 - size)
		}
		rest = rest[counts[size]:]
	}
	buildLinks(table, width, rest, code)
	return true
}

// buildLinks makes a second table for each run of long codes that begin with the same bits.
func buildLinks(table []entry, width int, long []entry, code uint16) {
	for start := 1 << width; len(long) > 0; {
		n := 0
		for room := 1 << (16 - width); room > 0; n++ {
			room -= 1 << (16 - long[n]>>8&15)
		}
		extra := int(long[n-1]>>8&15) - width
		table[bits.Reverse16(code)] = entry(start)<<16 | entry(extra)<<8 | isSpecial | isLink
		for _, e := range long[:n] {
			size := int(e >> 8 & 15)
			for i := int(bits.Reverse16(code)) >> width; i < 1<<extra; i += 1 << (size - width) {
				table[start+i] = e
			}
			code += 1 << (16 - size)
		}
		long, start = long[n:], start+1<<extra
	}
}
