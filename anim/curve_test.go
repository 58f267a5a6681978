package anim

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

func near(a, b float32) bool { return math.Abs(float64(a-b)) <= 2e-5*max(1, math.Abs(float64(b))) }

func aboutZ(degrees float32) mgl32.Quat {
	return mgl32.QuatRotate(mgl32.DegToRad(degrees), mgl32.Vec3{0, 0, 1})
}

func sameTurn(a, b mgl32.Quat) bool { return min(a.Sub(b).Len(), a.Add(b).Len()) < 1e-5 }

func checkCurve(t *testing.T, c Curve[float32], want map[float32]float32) {
	t.Helper()
	for time, value := range want {
		if got := c.At(time); !near(got, value) {
			t.Errorf("At(%v) = %v, want %v", time, got, value)
		}
	}
}

func TestKeysHoldBeyondTheirEnds(t *testing.T) {
	for kind := range TBC + 1 {
		c := Keyed(kind, []Key[float32]{{Time: 1, Value: 3, In: 9, Out: 9}, {Time: 2, Value: 5, In: 9, Out: 9}})
		checkCurve(t, c, map[float32]float32{-inf: 3, 0: 3, 1: 3, 2: 5, 7: 5, inf: 5, nan: 3})
	}
}

func TestConstantLinearAndQuadratic(t *testing.T) {
	keys := []Key[float32]{{Time: 2, Value: 1, In: 100, Out: 8}, {Time: 6, Value: 5, In: -4, Out: 100}}
	checkCurve(t, Keyed(Constant, keys), map[float32]float32{5.9: 1, 6: 5})
	checkCurve(t, Keyed(Linear, keys), map[float32]float32{3: 2, 5: 4})
	// 1 + 8u + 0u² - 4u³ has these values and slopes at u = 0 and 1, whatever the interval's length.
	checkCurve(t, Keyed(Quadratic, keys), map[float32]float32{3: 2.9375, 4: 4.5})
}

// The values are exact fractions from the tangent equations of Kochanek and Bartels (1984), with their adjustment
// for uneven spacing, evaluated as Bézier segments by de Casteljau's construction.
var (
	tbcKeys = []Key[float32]{
		{Time: 0, Value: 0},
		{Time: 1, Value: 10, Tension: 0.5, Bias: 0.25, Continuity: -0.5},
		{Time: 4, Value: 4, Tension: -0.25, Bias: -0.5, Continuity: 0.75},
		{Time: 6, Value: 8},
	}
	tbcValues = map[float32]float32{0.5: 5.9921875, 1.75: 8.693359375, 2.5: 6.0625, 3.5: 3.59375, 5: 5.265625}
)

func TestTBC(t *testing.T) { checkCurve(t, Keyed(TBC, tbcKeys), tbcValues) }

// About a single axis, a spline of rotations is the same spline of angles.
func TestTBCRotation(t *testing.T) {
	tilt := mgl32.QuatRotate(1, mgl32.Vec3{1, 0, 0})
	var keys []Key[mgl32.Quat]
	for i, k := range tbcKeys {
		q := tilt.Mul(aboutZ(10 * k.Value)).Scale(float32(1 - i%2*2))
		keys = append(keys, Key[mgl32.Quat]{
			Time: k.Time, Value: q, Tension: k.Tension, Bias: k.Bias, Continuity: k.Continuity,
		})
	}
	for time, value := range tbcValues {
		if got, want := Keyed(TBC, keys).At(time), tilt.Mul(aboutZ(10*value)); !sameTurn(got, want) {
			t.Errorf("At(%v) = %v, want %v", time, got, want)
		}
	}
}

// The values are exact fractions from the Cox-de Boor basis functions on the knots 0 0 0 0 ¼ ½ ¾ 1 1 1 1.
func TestBSpline(t *testing.T) {
	want := map[float32]float32{
		0: 0, 1: 0, 1.25: 895.0 / 192, 2: 4.0 / 3, 2.5: 53.0 / 24, 3: 22.0 / 3, 3.75: 10789.0 / 768, 4.5: 829.0 / 96,
		5: 12, inf: 12, nan: 0,
	}
	checkCurve(t, BSpline[float32](1, 5, []float32{0, 10, -4, 7, 20, 3, 12}), want)
	checkCurve(t, CompactBSpline[float32](1, 5, []int16{-8000, 2000, -12000, -1000, 12000, -5000, 4000}, 8, 32.767),
		want)
}

func TestShortBSplines(t *testing.T) {
	checkCurve(t, BSpline[float32](0, 1, []float32{4}), map[float32]float32{0.5: 4})
	checkCurve(t, BSpline[float32](0, 1, []float32{4, 8}), map[float32]float32{0.25: 5})
	checkCurve(t, BSpline[float32](0, 1, []float32{0, 8, 4}), map[float32]float32{0.5: 5})
	checkCurve(t, BSpline[float32](2, 2, []float32{1, 2, 3, 4}), map[float32]float32{2: 1, 3: 4})
	if BSpline[mgl32.Vec3](0, 1, []float32{1, 2}) != nil {
		t.Error("less than a point made a curve")
	}
	half := CompactBSpline[mgl32.Quat](0, 1, []int16{32767, 0, 0, 0, 0, 0, 0, 32767}, 0, 1).At(0.5)
	if !sameTurn(half, aboutZ(90)) {
		t.Errorf("halfway to a half turn is %v", half)
	}
}

func TestRotationsTakeTheShortWay(t *testing.T) {
	for _, kind := range []Interpolation{Linear, Quadratic, TBC} {
		c := Keyed(kind, []Key[mgl32.Quat]{{Time: 0, Value: aboutZ(10)}, {Time: 1, Value: aboutZ(290)}})
		if got := c.At(0.25); !sameTurn(got, aboutZ(-10)) {
			t.Errorf("%v: %v", kind, got)
		}
	}
}

func TestEuler(t *testing.T) {
	quarter := Fixed[float32](math.Pi / 2)
	// X takes +Y to +Z, Y takes that to +X, and Z takes that to +Y. The opposite order would give -Y.
	if got := Euler(quarter, quarter, quarter).At(0).Rotate(
		mgl32.Vec3{0, 1, 0}); got.Sub(mgl32.Vec3{0, 1, 0}).Len() > 1e-6 {
		t.Errorf("+Y went to %v", got)
	}
	spin := Euler(nil, quarter, Keyed(Linear, []Key[float32]{{}, {Time: 4, Value: 2 * math.Pi}}))
	if got := spin.At(3); !sameTurn(got, aboutZ(270).Mul(mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 1, 0}))) {
		t.Errorf("three quarters of a full turn is %v", got)
	}
	if times, between := spin.Knots(); !slices.Equal(times, []float32{0, 4}) || between != Quadratic {
		t.Errorf("knots %v, %v", times, between)
	}
}

func TestColoursAndSwitches(t *testing.T) {
	colour := Keyed(Linear, []Key[mgl32.Vec3]{{Value: mgl32.Vec3{1, 0, 0}}, {Time: 2, Value: mgl32.Vec3{0, 1, 1}}})
	if got := colour.At(0.5); got != (mgl32.Vec3{0.75, 0.25, 0.25}) {
		t.Errorf("colour %v", got)
	}
	on := Keyed(Linear, []Key[bool]{{Value: true}, {Time: 1}})
	if !on.At(0.99) || on.At(1) {
		t.Error("a switch does not change at its key")
	}
}

func TestOddKeys(t *testing.T) {
	keys := []Key[float32]{
		{Time: 2, Value: 6}, {Time: nan, Value: 9}, {Time: 1, Value: 1},
		{Time: 1, Value: 5}, {Time: 0.5, Value: inf}, {},
	}
	for _, kind := range []Interpolation{Linear, TBC} {
		checkCurve(t, Keyed(kind, keys), map[float32]float32{0.5: 0.5, 1: 5, 1.5: 5.5})
	}
	if Fixed(nan) != nil || Keyed[bool](Linear, nil) != nil {
		t.Error("a curve without usable keys is not nil")
	}
	if got := Fixed(mgl32.Quat{}).At(0); got != mgl32.QuatIdent() {
		t.Errorf("a zero rotation is %v", got)
	}
}

func FuzzCurvesAreFinite(f *testing.F) {
	f.Add(uint8(3), float32(1), float32(2), float32(3), float32(0.5))
	f.Add(uint8(3), float32(math.MaxFloat32), float32(-math.MaxFloat32), inf, float32(7))
	f.Add(uint8(2), float32(math.MaxFloat32), float32(math.MaxFloat32), nan, float32(1e38))
	f.Fuzz(func(t *testing.T, kind uint8, a, b, c, at float32) {
		q := mgl32.Quat{W: a, V: mgl32.Vec3{b, 0, 1}}
		number := Keyed(Interpolation(kind), []Key[float32]{
			{Out: c, Tension: a}, {Time: a, Value: b, In: b, Bias: c}, {Time: b, Value: a},
		})
		rotation := Keyed(Interpolation(kind), []Key[mgl32.Quat]{
			{Tension: a}, {Time: a, Value: q, Bias: c}, {Time: b, Value: aboutZ(c)},
		})
		for _, v := range []float32{number.At(at), BSpline[float32](a, b, []float32{a, b, c, a, b}).At(at)} {
			if !finite(float64(v)) {
				t.Errorf("value %v", v)
			}
		}
		for _, q := range []mgl32.Quat{rotation.At(at), BSpline[mgl32.Quat](a, b, []float32{a, b, c, a}).At(at)} {
			if !near(q.Len(), 1) {
				t.Errorf("rotation %v", q)
			}
		}
	})
}
