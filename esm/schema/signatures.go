package schema

import "math/bits"

// signature is the four bytes that name a subrecord, as a little-endian number.
type signature uint32

func signatureOf[T string | []byte](b T) signature {
	return signature(b[0]) | signature(b[1])<<8 | signature(b[2])<<16 | signature(b[3])<<24
}

// signatureTable gives the positions of members by signature. It is asked for every subrecord of a plugin, and
// answers several times as fast as a map.
type signatureTable struct {
	slots []signatureSlot // at least half of them are empty
	shift uint8
}

type signatureSlot struct {
	name      signature
	positions []int
}

func newSignatureTable(positions map[signature][]int) signatureTable {
	width := bits.Len(uint(len(positions))) + 2
	t := signatureTable{slots: make([]signatureSlot, 1<<width), shift: uint8(32 - width)}
	for name, list := range positions {
		*t.slot(name) = signatureSlot{name, list}
	}
	return t
}

// slot returns the slot that has a signature, or the empty one that it would take.
func (t *signatureTable) slot(name signature) *signatureSlot {
	const golden = 0x9E3779B1
	for at := int(uint32(name) * golden >> t.shift); ; at++ {
		s := &t.slots[at&(len(t.slots)-1)]
		if s.name == name || s.positions == nil {
			return s
		}
	}
}
