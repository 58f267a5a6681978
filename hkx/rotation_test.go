package hkx

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestPolarRotations(t *testing.T) {
	const equator, noW, half = 511 * 511, 1023 << 18, math.Sqrt2 / 2
	for bits, want := range map[uint32]mgl32.Vec4{
		0:                             {0, 0, 0, 1},
		1 << 31:                       {0, 0, 0, -1},
		noW:                           {0, 0, 1, 0},
		noW | equator | 1<<28:         {-1, 0, 0, 0},
		noW | (equator + 511) | 1<<29: {half, -half, 0, 0},
		noW | (equator + 1022):        {0, 1, 0, 0},
		341 << 18:                     {0, 0, 0.458123, 8.0 / 9},
	} {
		if got := unpackPolar(binary.LittleEndian.AppendUint32(nil, bits)); got.Sub(want).Len() > 1e-5 {
			t.Errorf("%#x: got %v, want %v", bits, got, want)
		}
	}
}
