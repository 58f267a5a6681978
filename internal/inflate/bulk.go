package inflate

import "encoding/binary"

// outputMargin is more than one turn of the fast loop writes: the longest match, and what copying words adds to it.
const outputMargin = 258 + 32

func load(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at : at+8 : at+8]) }

func store(b []byte, at int, word uint64) { binary.LittleEndian.PutUint64(b[at:at+8:at+8], word) }

// bulk decodes symbols for as long as both buffers have a margin, and stops before the end of the block.
//
// Each turn begins by topping the bit buffer up to 64 bits. That covers a whole match, of 48 bits at most, or four
// short literals, and then the next table index, so the next entry is loaded before the buffer is topped up again.
// Only the low six bits of count matter, which saves masking each entry that is taken from it.
//
//nolint:gocognit // A call in this loop would move its state out of the registers.
func (d *decoder) bulk(t *tables) error {
	src, dst, in, out := d.src[:len(d.src):len(d.src)], d.dst[:len(d.dst):len(d.dst)], d.in, d.out
	if in+16 > len(src) || out+outputMargin > len(dst) {
		return nil
	}
	d.fill()
	bits, count := d.bits, entry(d.count)
	e := t.lengths[bits%(1<<lengthBits)]
	for in = d.in; in+8 <= len(src) && out+outputMargin <= len(dst); {
		bits |= load(src, in) << (count & 63)
		in, count = in+int(7&^(count>>3)), count|56
		if e&isLiteral != 0 {
			to := (*[4]byte)(dst[out : out+4 : out+4])
			to[0], out, bits, count = byte(e>>16), out+1, bits>>(e&63), count-e
			if e = t.lengths[bits%(1<<lengthBits)]; e&isLiteral == 0 {
				continue
			}
			to[1], out, bits, count = byte(e>>16), out+1, bits>>(e&63), count-e
			if e = t.lengths[bits%(1<<lengthBits)]; e&isLiteral == 0 {
				continue
			}
			to[2], out, bits, count = byte(e>>16), out+1, bits>>(e&63), count-e
			if e = t.lengths[bits%(1<<lengthBits)]; e&isLiteral == 0 {
				continue
			}
			to[3], out, bits, count = byte(e>>16), out+1, bits>>(e&63), count-e
			e = t.lengths[bits%(1<<lengthBits)]
			continue
		}
		if e&isSpecial != 0 {
			if e&isLink == 0 {
				break
			}
			e = t.lengths[e.linked(bits>>lengthBits)&(lengthEntries-1)]
			continue
		}
		end := out + e.value(bits)
		bits, count = bits>>(e&63), count-e
		if e = t.distances[bits%(1<<distanceBits)]; e&isSpecial != 0 {
			if e&isLink == 0 { // a second table never holds a symbol that is invalid
				return errSymbol
			}
			e = t.distances[e.linked(bits>>distanceBits)&(distanceEntries-1)]
		}
		from := out - e.value(bits)
		bits, count = bits>>(e&63), count-e
		e = t.lengths[bits%(1<<lengthBits)]
		if from < 0 {
			return errDistance
		}
		if out-from >= 8 {
			for ; ; from, out = from+16, out+16 {
				to, source := (*[16]byte)(dst[out:out+16:out+16]), (*[16]byte)(dst[from:from+16:from+16])
				store(to[:], 0, load(source[:], 0))
				store(to[:], 8, load(source[:], 8))
				if out+16 >= end {
					break
				}
			}
		} else {
			p := &patterns[(out-from)&7]
			for word := load(dst, from) & p.mask * p.spread; out < end; out += p.step {
				store(dst, out, word)
			}
		}
		out = end
	}
	d.in, d.out, d.bits, d.count = in, out, bits, uint(count&63)
	return nil
}

// patterns says, for each distance under a word, how to repeat that many bytes through a word, and how far to move on
// after storing it.
var patterns = [8]struct {
	mask, spread uint64
	step         int
}{
	1: {0xFF, 0x0101010101010101, 8},
	2: {0xFFFF, 0x0001000100010001, 8},
	3: {0xFFFFFF, 0x0001000001000001, 6},
	4: {0xFFFFFFFF, 1<<32 + 1, 8},
	5: {0xFFFFFFFFFF, 1<<40 + 1, 5},
	6: {0xFFFFFFFFFFFF, 1<<48 + 1, 6},
	7: {0xFFFFFFFFFFFFFF, 1<<56 + 1, 7},
}
