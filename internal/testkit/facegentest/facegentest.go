// Package facegentest builds FaceGen files for tests.
package facegentest

import "encoding/binary"

// File returns a header with the magic and counts, and then the values. A string gets its length and a NUL.
func File(magic string, counts []uint32, values ...any) []byte {
	out := make([]byte, 64)
	for i, count := range counts {
		binary.LittleEndian.PutUint32(out[8+4*i:], count)
	}
	copy(out, magic)
	for _, v := range values {
		if s, ok := v.(string); ok {
			out, v = binary.LittleEndian.AppendUint32(out, uint32(len(s)+1)), append([]byte(s), 0)
		}
		var err error
		out, err = binary.Append(out, binary.LittleEndian, v)
		if err != nil {
			panic(err)
		}
	}
	return out
}

// TRI returns one triangle with UVs and two morphs: "Smile" moves vertex 0 by (1, -2, 0), and the sparse "Blink"
// moves vertex 2 by (0, -0.5, 3).
func TRI() []byte {
	corners := []uint32{0, 1, 2}
	return File("FRTRI003", []uint32{3, 1, 0, 0, 0, 3, 1, 1, 1, 1},
		[]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, []float32{0, 0.5, 3}, corners, []float32{0, 0, 1, 0, 0, 1}, corners,
		"Smile", float32(0.5), []int16{2, -4, 0, 0, 0, 0, 0, 0, 0}, "Blink", []uint32{1, 2})
}

// EGM returns modes for two vertices: a symmetric one moves the first by (1, 0, 0) and the second by (0, 0, -2), and an
// asymmetric one moves the first by (0, 6, 0).
func EGM() []byte {
	return File("FREGM002", []uint32{2, 1, 1, 7}, float32(0.25), []int16{4, 0, 0, 0, 0, -8}, float32(2),
		[]int16{0, 3, 0, 0, 0, 0})
}

// EGT returns one mode of two pixels side by side, which changes them by (20, -20, 0) and (100, 0, -200).
func EGT() []byte {
	return File("FREGT003", []uint32{1, 2, 1, 0, 81}, float32(2), []int8{10, 50, -10, 0, 0, -100})
}
