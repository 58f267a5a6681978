package dds

import (
	"encoding/binary"
	"math/bits"
)

// bc7Mode gives the widths of a block's fields, in bits.
type bc7Mode struct {
	subsets                       int
	partition, rotation, selector uint
	color, alpha                  uint
	endpointBit, subsetBit        uint // a last bit shared by the channels of one endpoint, or of both
	index, secondIndex            uint
}

var bc7Modes = [8]bc7Mode{
	{subsets: 3, partition: 4, color: 4, endpointBit: 1, index: 3},
	{subsets: 2, partition: 6, color: 6, subsetBit: 1, index: 3},
	{subsets: 3, partition: 6, color: 5, index: 2},
	{subsets: 2, partition: 6, color: 7, endpointBit: 1, index: 2},
	{subsets: 1, rotation: 2, selector: 1, color: 5, alpha: 6, index: 2, secondIndex: 3},
	{subsets: 1, rotation: 2, color: 7, alpha: 8, index: 2, secondIndex: 2},
	{subsets: 1, color: 7, alpha: 7, endpointBit: 1, index: 4},
	{subsets: 2, partition: 6, color: 5, alpha: 5, endpointBit: 1, index: 2},
}

// bc7Weights holds the share of the second endpoint, in 64ths, by index width and index.
var bc7Weights = [5][16]uint8{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

// bitReader reads a block from its least bit up.
type bitReader struct{ low, high uint64 }

// take returns the next n bits, for n below 64.
func (r *bitReader) take(n uint) uint64 {
	n &= 63
	v := r.low & (1<<n - 1)
	r.low, r.high = r.low>>n|r.high<<1<<(63-n), r.high>>n
	return v
}

// An endpoint holds each channel in 16 bits of a word, so that one multiplication blends all four.
const (
	eachLane  = 0x0001_0001_0001_0001
	alphaLane = 0xFF << 48
)

func blend(from, to uint64, weight uint8) uint64 {
	return (from*uint64(64-weight) + to*uint64(weight) + 32*eachLane) >> 6 & (0xFF * eachLane)
}

func packLanes(v uint64) uint32 {
	v |= v >> 8
	return uint32(v&0xFFFF | v>>16&0xFFFF0000)
}

func decodeBC7(dst *block, src []byte) {
	number := uint(bits.TrailingZeros8(src[0]))
	if number == 8 {
		*dst = block{} // Direct3D decodes the reserved mode as transparent black.
		return
	}
	m := &bc7Modes[number]
	r := bitReader{binary.LittleEndian.Uint64(src), binary.LittleEndian.Uint64(src[8:])}
	r.take(number + 1)
	partition, rotation, selector := r.take(m.partition), r.take(m.rotation), r.take(m.selector)
	var ends [8]uint64
	m.readEndpoints(&r, ends[:2*m.subsets])
	if m.secondIndex != 0 {
		m.blendApart(dst, &r, ends[0], ends[1], uint(rotation), selector != 0)
		return
	}
	subsets, anchors := bc7Partition(m.subsets, partition)
	indices, weights, mask := readIndices(&r, m.index, anchors), &bc7Weights[m.index], uint64(1)<<m.index-1
	for i := range dst {
		s := subsets & 3 * 2
		dst[i] = packLanes(blend(ends[s], ends[s+1], weights[indices&mask&15]))
		subsets, indices = subsets>>2, indices>>(m.index&7)
	}
}

func (m *bc7Mode) readEndpoints(r *bitReader, ends []uint64) {
	for lane, width := range [4]uint{m.color, m.color, m.color, m.alpha} {
		values := r.take(width * uint(len(ends)))
		for i := range ends {
			ends[i] |= values & (1<<width - 1) << (16 * lane)
			values >>= width
		}
	}
	extra := m.endpointBit + m.subsetBit
	last := r.take(extra * uint(len(ends)) >> m.subsetBit)
	for i, v := range ends {
		v = v<<extra | last>>(uint(i)>>m.subsetBit)&1*eachLane
		a := uint64(alphaLane)
		if m.alpha != 0 {
			a = widen(v, m.alpha+extra) & alphaLane
		}
		ends[i] = widen(v&^alphaLane, m.color+extra) | a
	}
}

// widen scales lanes of width bits to eight, by repeating their top bits.
func widen(v uint64, width uint) uint64 {
	v <<= 8 - width
	return (v | v>>width) & (0xFF * eachLane)
}

// readIndices returns sixteen indices of width bits. The top bit of each anchor's is not stored, and is zero.
func readIndices(r *bitReader, width uint, anchors uint16) uint64 {
	v := r.take(16*width - uint(bits.OnesCount16(anchors)))
	for ; anchors != 0; anchors &= anchors - 1 {
		below := uint64(1)<<((uint(bits.TrailingZeros16(anchors))+1)*width-1) - 1
		v = v&below | v&^below<<1
	}
	return v
}

// blendApart finishes the modes in which one channel has indices of its own.
func (m *bc7Mode) blendApart(dst *block, r *bitReader, from, to uint64, rotation uint, swap bool) {
	colorWidth, alphaWidth := m.index, m.secondIndex
	colors, alphas := readIndices(r, colorWidth, 1), readIndices(r, alphaWidth, 1)
	if swap {
		colors, alphas, colorWidth, alphaWidth = alphas, colors, alphaWidth, colorWidth
	}
	apart := uint64(alphaLane)
	if rotation != 0 {
		shift := 16 * (rotation - 1)
		from, to, apart = swapAlpha(from, shift), swapAlpha(to, shift), 0xFF<<shift
	}
	for i := range dst {
		color := blend(from, to, bc7Weights[colorWidth][colors&(1<<colorWidth-1)&15])
		single := blend(from, to, bc7Weights[alphaWidth][alphas&(1<<alphaWidth-1)&15])
		dst[i] = packLanes(color&^apart | single&apart)
		colors, alphas = colors>>colorWidth, alphas>>alphaWidth
	}
}

func swapAlpha(v uint64, shift uint) uint64 {
	difference := (v>>48 ^ v>>shift) & 0xFF
	return v ^ difference<<48 ^ difference<<shift
}
