package block

import (
	"math"
	"strconv"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"
)

// Vec2 is u and v. Vectors and quaternions are those of mathgl, which lays them out as the files do.
type Vec2 = mgl32.Vec2

// Vec3 is x, y and z.
type Vec3 = mgl32.Vec3

// Vec4 is x, y, z and w.
type Vec4 = mgl32.Vec4

// Quat is w, and then x, y and z.
type Quat = mgl32.Quat

// Color3 is red, green and blue.
type Color3 [3]float32

// Color4 is red, green, blue and alpha.
type Color4 [4]float32

// Triangle is three vertex indices, counter-clockwise from the front.
type Triangle [3]uint16

// Sphere is a bounding sphere.
type Sphere struct {
	Center Vec3
	Radius float32
}

// Plane holds the points whose dot product with Normal is Constant.
type Plane struct {
	Normal   Vec3
	Constant float32
}

// Mat3 is three rows, in the order stored. It multiplies column vectors.
type Mat3 [3]Vec3

// Mat4 is sixteen floats in the order stored.
type Mat4 [4]Vec4

// Apply returns m times v.
func (m Mat3) Apply(v Vec3) Vec3 { return Vec3{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v)} }

// Mul returns m times n.
func (m Mat3) Mul(n Mat3) Mat3 {
	var out Mat3
	for i := range out {
		for j := range out[i] {
			out[i][j] = m[i][0]*n[0][j] + m[i][1]*n[1][j] + m[i][2]*n[2][j]
		}
	}
	return out
}

// Transform scales, then rotates, then translates. The zero value collapses everything: start from [Identity].
type Transform struct {
	Rotation    Mat3
	Translation Vec3
	Scale       float32
}

// Identity returns the transform that changes nothing.
func Identity() Transform {
	return Transform{Rotation: Mat3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, Scale: 1}
}

// Apply returns the transformed point.
func (t Transform) Apply(p Vec3) Vec3 { return t.Rotation.Apply(p.Mul(t.Scale)).Add(t.Translation) }

// Mul returns the transform that applies child and then t.
func (t Transform) Mul(child Transform) Transform {
	return Transform{t.Rotation.Mul(child.Rotation), t.Apply(child.Translation), t.Scale * child.Scale}
}

// Matrix returns the transform as a mathgl matrix.
func (t Transform) Matrix() mgl32.Mat4 {
	r := t.Rotation
	m := mgl32.Mat3FromRows(r[0], r[1], r[2]).Mul(t.Scale).Mat4()
	m.SetCol(3, t.Translation.Vec4(1))
	return m
}

// Half is the bits of an IEEE 754 binary16 number.
type Half uint16

const (
	halfSign     = 0x8000
	halfExponent = 0x7C00
	halfFraction = 0x03FF
	halfShift    = 13 // how many more fraction bits a float32 has
)

// Float32 widens h exactly. A NaN keeps its payload, and stays signalling if it was.
func (h Half) Float32() float32 {
	if f := float16.Frombits(uint16(h)); !f.IsNaN() {
		return f.Float32()
	}
	return math.Float32frombits(uint32(h&halfSign)<<16 | 0x7F800000 | uint32(h&halfFraction)<<halfShift)
}

// String returns the number.
func (h Half) String() string { return strconv.FormatFloat(float64(h.Float32()), 'g', -1, 32) }

// ToHalf returns the nearest Half. It undoes [Half.Float32] for every value.
func ToHalf(f float32) Half {
	bits := math.Float32bits(f)
	if payload := Half(bits>>halfShift) & halfFraction; f != f && payload != 0 {
		return Half(bits>>16)&halfSign | halfExponent | payload
	}
	return Half(float16.Fromfloat32(f).Bits())
}

var halfTable = sync.OnceValue(func() *[1 << 16]float32 {
	table := new([1 << 16]float32)
	for h := range table {
		table[h] = Half(h).Float32()
	}
	return table
})
