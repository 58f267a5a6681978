package lz4frame

import (
	"encoding/binary"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// level is the C library's number for the effort. Higher ones take several times as long to save a few percent.
const level = lz4.CCompatLevel2

// descriptorChecksums holds, by the code of the block size, the byte of xxHash that closes each header that is written.
var descriptorChecksums = [...]byte{4: 0x82, 5: 0xFB, 6: 0x51, 7: 0x73}

// Compressor compresses blocks. The zero value is ready; it is not safe for concurrent use.
type Compressor struct{ hc lz4.CompressorCCompatHC }

// AppendBlock appends src as one bare block.
func (c *Compressor) AppendBlock(dst, src []byte) ([]byte, error) {
	bound := lz4.CompressBlockBound(len(src))
	dst = slices.Grow(dst, bound)
	c.hc.Level = level
	n, err := c.hc.CompressBlock(src, dst[len(dst):][:bound])
	return dst[:len(dst)+n], err
}

// AppendFramePart appends src as one independent block of a frame, after the frame's header if it is the first and
// before its end mark if it is the last. No part may be empty, over 4 MiB, or longer than the first.
// The frame has no checksums, like those that the games' own tools write.
func (c *Compressor) AppendFramePart(dst, src []byte, first, last bool) ([]byte, error) {
	if first {
		code := byte(4)
		for len(src) > blockLimit(code) {
			code++
		}
		dst = append(append(dst, magic...), flagVersion1|flagIndependent, code<<4, descriptorChecksums[code])
	}
	start := len(dst) + 4
	dst, err := c.AppendBlock(append(dst, 0, 0, 0, 0), src)
	word := uint32(len(dst) - start)
	if int(word) >= len(src) {
		dst, word = append(dst[:start], src...), uint32(len(src))|storedBit
	}
	binary.LittleEndian.PutUint32(dst[start-4:], word)
	if last {
		dst = append(dst, 0, 0, 0, 0)
	}
	return dst, err
}

// Joiner makes one bare block out of several, so that a large one can be compressed in parts. A block ends with
// literals that have no match, which is allowed nowhere else; they move into the next block's first sequence.
type Joiner struct{ literals []byte }

// Join gives put what can be written of the joined block so far. block must come from [Compressor.AppendBlock].
func (j *Joiner) Join(block []byte, last bool, put func([]byte)) {
	if last && len(j.literals) == 0 {
		put(block)
		return
	}
	start, end := literalsAt(block, 0)
	j.literals = append(j.literals, block[start:end]...)
	if end == len(block) && !last {
		return
	}
	token := []byte{byte(min(len(j.literals), 15))<<4 | block[0]&15}
	for n := len(j.literals) - 15; n >= 0; n -= 255 {
		token = append(token, byte(min(n, 255)))
	}
	put(token)
	put(j.literals)
	j.literals = j.literals[:0]
	if last {
		put(block[end:])
		return
	}
	final := lastSequence(block)
	put(block[end:final])
	start, _ = literalsAt(block, final)
	j.literals = append(j.literals, block[start:]...)
}

// lengthAt adds the bytes that extend a token's nibble, and returns the position after them.
func lengthAt(block []byte, at int, nibble byte) (length, next int) {
	length = int(nibble)
	for more := nibble == 15; more; at++ {
		length, more = length+int(block[at]), block[at] == 255
	}
	return length, at
}

// literalsAt returns where the literals of the sequence at a position lie.
func literalsAt(block []byte, at int) (start, end int) {
	length, start := lengthAt(block, at+1, block[at]>>4)
	return start, start + length
}

func lastSequence(block []byte) int {
	for at := 0; ; {
		_, end := literalsAt(block, at)
		if end == len(block) {
			return at
		}
		_, at = lengthAt(block, end+2, block[at]&15)
	}
}
