// Package bgsmtest builds material files for tests.
package bgsmtest

import (
	"encoding/binary"
	"slices"
)

type (
	floats = []float32
	flags  = []byte
)

// pack joins values, giving a string its length and NUL.
func pack(values ...any) []byte {
	var out []byte
	for _, v := range values {
		if s, ok := v.(string); ok {
			out, v = binary.LittleEndian.AppendUint32(out, uint32(len(s)+1)), []byte(s+"\x00")
		}
		out, _ = binary.Append(out, binary.LittleEndian, v) // every caller passes values of fixed size
	}
	return out
}

// when returns the packed values if condition holds.
func when(condition bool, values ...any) []byte {
	if !condition {
		return nil
	}
	return pack(values...)
}

// common is two-sided, tiles in U only, has alpha 0.5 with standard blending, and tests alpha against 100.
func common(magic string, v uint32) []byte {
	return pack([]byte(magic), v, uint32(2), floats{0, 0.25, 1, 2, 0.5}, flags{1}, []uint32{6, 7},
		flags{100, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0}, floats{0},
		when(v < 10, flags{1}, floats{0.75}), when(v >= 10, flags{0}), flags{0}, when(v >= 6, flags{0x3F}))
}

// Lighting returns a BGSM of the version. Its smoothness is 0.625, it emits (1, 0.5, 0) times 3 through "glow.dds",
// its palette scale is 0.125, and from version 3 it is terrain that is turned by 45.
func Lighting(v uint32, diffuse string) []byte {
	return slices.Concat(common("BGSM", v), pack(diffuse, "normal.dds", "spec.dds", "",
		when(v <= 2, "", "glow.dds", "", "", ""), when(v > 2, "glow.dds", "", "", "", ""), when(v >= 17, ""), flags{0},
		when(v >= 8, flags{0, 0, 0}, floats{1, 1, 1, 0, 0}), when(v < 8, flags{0}, floats{2, 0}, flags{0}, floats{0.3}),
		flags{1}, floats{1, 1, 1, 1, 0.625, 5, -1, -1, -1}, when(v < 10, floats{-1}), floats{-1, -1},
		when(v > 2, flags{1}), when(v >= 9, flags{0}, floats{0}), "template/wood.bgsm",
		flags{0, 1}, floats{1, 0.5, 0, 3}, flags{0, 0}, when(v >= 12, floats{100}), when(v >= 13, flags{0}, floats{0, 0, 0}),
		when(v < 8, flags{0}), flags{1, 0, 1, 0, 0, 1}, when(v < 7, flags{0, 0}), flags{0}, floats{0.5, 0.5, 0.5},
		flags{0, 0, 0, 0},
		when(v < 3, floats{0, 0, 0, 0, 0}), floats{0.125}, when(v >= 1, flags{0}),
		when(v >= 3, flags{1}, when(v == 3, uint32(0)), floats{0, 0, 45})))
}

// Effect returns a BGEM of the version. Its base colour is (0, 0.5, 1) times 2, its soft depth is 50, and from
// version 21 it is glass with a refraction scale of 0.25.
func Effect(v uint32, base string) []byte {
	return slices.Concat(common("BGEM", v), pack(base, "", "cube.dds", "normal.dds", "", when(v >= 11, "", "", ""),
		when(v >= 21, "", "", flags{1}, floats{1, 1, 1, 0}, when(v >= 22, floats{1}), floats{0.25}),
		when(v >= 10, flags{1}, floats{0.75}), flags{0, 1, 0, 0, 0, 1}, floats{0, 0.5, 1, 2, 1, 1, 0, 0, 1}, flags{0},
		floats{50},
		when(v >= 11, floats{1, 1, 1}), when(v >= 15, floats{0, 0, 0}), when(v >= 16, flags{0}), when(v >= 20, flags{0})))
}
