package inflate

import (
	"bytes"
	"hash/adler32"
	"math/rand/v2"
	"testing"
)

func TestAdlerAgreesWithTheStandardLibrary(t *testing.T) {
	random := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random) // never fails
	inputs := [][]byte{bytes.Repeat([]byte{0xFF}, 3<<20+5), random}
	for n := range 70 {
		inputs = append(inputs, random[:n])
	}
	for _, data := range inputs {
		sum := newAdler()
		sum.add(data[:len(data)/3])
		sum.add(data[len(data)/3:])
		if want := adler32.Checksum(data); sum.value() != want {
			t.Errorf("%d bytes give %08X, want %08X", len(data), sum.value(), want)
		}
	}
}
