package dds

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"testing"
)

// The sums are of the 16-bit floats that the bcdec library decodes from the same 4,096 random blocks.
func TestBC6AgreesWithBcdec(t *testing.T) {
	for signed, want := range map[bool]string{false: "31c65b0e0eb617bb", true: "227066b14a86a552"} {
		var halves []byte
		for i := range 4096 {
			block := sha256.Sum256(fmt.Append(nil, i))
			halves, _ = binary.Append(halves, binary.LittleEndian, bc6Halves(block[:16], signed))
		}
		if sum := sha256.Sum256(halves); fmt.Sprintf("%x", sum[:8]) != want {
			t.Errorf("signed %v: the pixels hash to %x", signed, sum[:8])
		}
	}
}
