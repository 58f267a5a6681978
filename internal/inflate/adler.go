package inflate

import "encoding/binary"

// adler is the Adler-32 checksum. That of the standard library adds one byte at a time, which takes a seventh of
// the time of checking an archive. This one adds eight, in the 16-bit lanes of two words.
type adler struct{ bytes, sums uint64 }

func newAdler() adler { return adler{bytes: 1} }

func (a *adler) value() uint32 { return uint32(a.sums<<16 | a.bytes) }

func (a *adler) add(data []byte) {
	const modulus, stretch = 65521, 1 << 20 // no total overflows within a stretch
	for len(data) > 0 {
		part := data[:min(len(data), stretch)]
		data = data[len(part):]
		for ; len(part) >= 16; part = part[16:] {
			a.addSixteen(binary.LittleEndian.Uint64(part), binary.LittleEndian.Uint64(part[8:]))
		}
		for _, b := range part {
			a.bytes += uint64(b)
			a.sums += a.bytes
		}
		a.bytes, a.sums = a.bytes%modulus, a.sums%modulus
	}
}

// addSixteen adds two words. A byte counts in sums once for each byte from itself to the end. Multiplying four lanes
// by four weights leaves their weighted total in the top lane.
func (a *adler) addSixteen(first, second uint64) {
	const lanes, ones, falling = 0x00FF00FF00FF00FF, 0x0001000100010001, 0x0007000500030001
	even := first&lanes + second&lanes
	early := first&lanes + first>>8&lanes
	all := early + second&lanes + second>>8&lanes
	a.sums += 16*a.bytes + (all*falling+(even+8*early)*ones)>>48
	a.bytes += all * ones >> 48
}
