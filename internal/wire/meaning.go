package wire

import (
	"fmt"
	"math/bits"
	"strings"
)

// Means sets the meaning of the field just read. It calls meaning only if the field is being recorded.
func (r *Reader) Means(meaning func() string) {
	if last := r.Last(); last != nil {
		last.Meaning = meaning()
	}
}

// FlagNames lists the bits that are set, lowest first. A bit without a name is given in hex.
func FlagNames(set uint32, names map[uint32]string) string {
	var words []string
	for ; set != 0; set &= set - 1 {
		bit := uint32(1) << bits.TrailingZeros32(set)
		word, known := names[bit]
		if !known {
			word = fmt.Sprintf("0x%X", bit)
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}
