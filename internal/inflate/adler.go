package inflate

// adler32 is hash/adler32's sum at several times its speed. It adds eight bytes at a time, in lanes of 16 bits.
func adler32(data []byte) uint32 {
	const (
		modulus = 65521
		group   = 128     // the most bytes, in a power of two, whose running sums fit the lanes
		stretch = 1 << 20 // between reductions, far below where b would overflow
		bytes   = 0x00FF00FF00FF00FF
		halves  = 0x0000FFFF0000FFFF
	)
	// weigh returns the sum of four lanes, with the lowest taken top times and each next one step times less.
	weigh := func(lanes, top, step uint64) uint64 {
		return ((lanes&halves)*(top<<32|(top-2*step)) + (lanes>>16&halves)*((top-step)<<32|(top-3*step))) >> 32
	}
	a, b := uint64(1), uint64(0)
	for len(data) > 0 {
		part := data[:min(len(data), stretch)]
		for data = data[len(part):]; len(part) >= group; part = part[group:] {
			var even, odd, evenSums, oddSums uint64
			for i, block := 0, (*[group]byte)(part); i <= group-16; i += 16 {
				first, second := load(block[:], i), load(block[:], i+8)
				evenSums, oddSums = evenSums+even, oddSums+odd
				even, odd = even+first&bytes, odd+first>>8&bytes
				evenSums, oddSums = evenSums+even, oddSums+odd
				even, odd = even+second&bytes, odd+second>>8&bytes
			}
			b += group*a + weigh(evenSums+oddSums, 8, 0) + weigh(even, 8, 2) + weigh(odd, 7, 2)
			a += weigh(even+odd, 1, 0)
		}
		for _, x := range part {
			a += uint64(x)
			b += a
		}
		a, b = a%modulus, b%modulus
	}
	return uint32(b<<16 | a)
}
