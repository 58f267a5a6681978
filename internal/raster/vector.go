package raster

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// vec is a point, a direction or a colour.
// The compiler keeps a struct in registers, but not an array such as mgl32.Vec3.
type vec struct{ x, y, z float32 }

func from32(v mgl32.Vec3) vec { return vec{v[0], v[1], v[2]} }
func from64(v mgl64.Vec3) vec { return vec{float32(v[0]), float32(v[1]), float32(v[2])} }
func grey(v float32) vec      { return vec{v, v, v} }

func (a vec) add(b vec) vec            { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec            { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) mul(b vec) vec            { return vec{a.x * b.x, a.y * b.y, a.z * b.z} }
func (a vec) scale(s float32) vec      { return vec{a.x * s, a.y * s, a.z * s} }
func (a vec) dot(b vec) float32        { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) mix(b vec, t float32) vec { return a.add(b.sub(a).scale(t)) }
func (a vec) unit() vec                { return a.scale(1 / sqrt(a.dot(a)+1e-30)) }

func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// weigh returns the sum of three vectors by the weights in w.
func weigh(v *[3]vec, w vec) vec {
	return v[0].scale(w.x).add(v[1].scale(w.y)).add(v[2].scale(w.z))
}

// apply returns m times v, where w is 1 for a point and 0 for a direction.
func apply(m *mgl64.Mat4, v vec, w float64) vec {
	x, y, z := float64(v.x), float64(v.y), float64(v.z)
	return vec{
		float32(m[0]*x + m[4]*y + m[8]*z + m[12]*w),
		float32(m[1]*x + m[5]*y + m[9]*z + m[13]*w),
		float32(m[2]*x + m[6]*y + m[10]*z + m[14]*w),
	}
}

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// saturate limits v to 0..1, and gives 0 for NaN.
func saturate(v float32) float32 {
	if v > 1 {
		return 1
	}
	if v > 0 {
		return v
	}
	return 0
}

// ceilWithin returns the least integer from low to high that is not below v, and low for NaN.
func ceilWithin(v float64, low, high int) int {
	if v >= float64(high) {
		return high
	}
	if v > float64(low) {
		return int(math.Ceil(v))
	}
	return low
}

// Linear returns the linear value of an sRGB one.
func Linear(v float32) float32 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return float32(math.Pow((float64(v)+0.055)/1.055, 2.4))
}

const encodeSteps = 4095

var decodeTable, encodeTable = gammaTables()

// gammaTables returns linear values by sRGB byte, and sRGB bytes by step of the linear value.
func gammaTables() (decode [256]float32, encode [encodeSteps + 1]uint8) {
	for i := range decode {
		decode[i] = Linear(float32(i) / 255)
	}
	nearest := 0
	for i := range encode {
		for nearest < 255 && float32(i)/encodeSteps > (decode[nearest]+decode[nearest+1])/2 {
			nearest++
		}
		encode[i] = uint8(nearest)
	}
	return decode, encode
}

func encode(v float32) uint8 { return encodeTable[int(saturate(v)*encodeSteps+0.5)] }

func decode(r, g, b uint8) vec { return vec{decodeTable[r], decodeTable[g], decodeTable[b]} }
