package anim

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
)

// Curve is a value over time. The curves of this package never change, and give finite values and rotations of unit
// length for any time, NaN included.
type Curve[T Value] interface {
	// At returns the value at a time. Before the first key it is the first value, and after the last the last.
	At(t float32) T
	// Knots returns the ascending times at which the curve's pieces meet, which the caller must not change, and how it
	// moves between them. Unless that is Constant or Linear, an exporter has to sample between the knots.
	Knots() (times []float32, between Interpolation)
}

// Interpolation says how a value moves from one key to the next.
type Interpolation uint8

// The kinds of interpolation.
const (
	Linear    Interpolation = iota // a straight line; for rotations, the shorter arc
	Constant                       // each value holds until the next key
	Quadratic                      // the games' name for a cubic Hermite curve with the keys' own tangents
	TBC                            // a Kochanek-Bartels spline, shaped by tension, bias and continuity
)

// String returns the name in lower case.
func (i Interpolation) String() string {
	return enumName(uint8(i), "linear", "constant", "quadratic", "tbc")
}

func enumName(value uint8, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

// Key is a value at a time.
type Key[T Value] struct {
	Time  float32
	Value T
	// In and Out are the tangents with which a Quadratic curve arrives and leaves, as change per interval between
	// two keys, not per second.
	In, Out T
	// Tension, Bias and Continuity shape a TBC curve. All zero gives a Catmull-Rom spline.
	Tension, Bias, Continuity float32
}

// Fixed returns a curve that always has one value, or nil if that is not finite.
func Fixed[T Value](value T) Curve[T] { return Keyed(Constant, []Key[T]{{Value: value}}) }

// Keyed returns the curve through some keys, which may be in any order. Keys at one time make a jump. Keys whose
// time or value is not finite are left out, and if none remains the curve is nil.
//
// Switches are always Constant. Rotations have no tangents, so Quadratic ones are Linear.
func Keyed[T Value](between Interpolation, keys []Key[T]) Curve[T] {
	keys = slices.DeleteFunc(slices.Clone(keys), func(k Key[T]) bool {
		return !finite(float64(k.Time)) || !finiteVector(toVector(k.Value))
	})
	if len(keys) == 0 {
		return nil
	}
	slices.SortStableFunc(keys, func(a, b Key[T]) int { return cmp.Compare(a.Time, b.Time) })
	c := &keyed[T]{between: between, rotation: is[mgl32.Quat, T]()}
	switch {
	case is[bool, T]() || len(keys) == 1:
		c.between = Constant
	case between > TBC || between == Quadratic && c.rotation:
		c.between = Linear
	}
	c.times, c.values = make([]float32, len(keys)), make([]T, len(keys))
	for i, k := range keys {
		v := toVector(k.Value)
		if c.rotation && i > 0 {
			v = nearest(toVector(c.values[i-1]), unit(v))
		}
		c.times[i], c.values[i] = k.Time, fromVector[T](v)
	}
	if c.between == Quadratic || c.between == TBC {
		c.tangents = make([]tangents[T], len(keys))
		for i, k := range keys {
			c.tangents[i] = c.tangentsAt(i, k)
		}
	}
	return c
}

type keyed[T Value] struct {
	times    []float32
	values   []T // each rotation lies in the hemisphere of the one before
	tangents []tangents[T]
	between  Interpolation
	rotation bool
}

// tangents holds slopes or, for rotations, the control points of Shoemake's spherical quadrangle.
type tangents[T Value] struct{ in, out T }

func (c *keyed[T]) Knots() ([]float32, Interpolation) { return c.times, c.between }

func (c *keyed[T]) At(t float32) T {
	next, end := 0, len(c.times)
	for next < end { // finds the first key after t
		if middle := int(uint(next+end) / 2); c.times[middle] <= t {
			next = middle + 1
		} else {
			end = middle
		}
	}
	i := max(next-1, 0)
	if next == 0 || next == len(c.times) || c.between == Constant || c.times[i] == t {
		return c.values[i]
	}
	u := (float64(t) - float64(c.times[i])) / c.interval(i)
	a, b := toVector(c.values[i]), toVector(c.values[next])
	switch {
	case c.between == Linear && c.rotation:
		return fromVector[T](arc(a, b, u))
	case c.between == Linear:
		return fromVector[T](lerp(a, b, u))
	}
	out, in := toVector(c.tangents[i].out), toVector(c.tangents[next].in)
	if c.rotation {
		return fromVector[T](arc(arc(a, b, u), arc(out, in, u), 2*u*(1-u)))
	}
	return fromVector[T](lerp(a, b, u*u*(3-2*u)).Add(out.Mul(u * (1 - u) * (1 - u))).Sub(in.Mul(u * u * (1 - u))))
}

// interval returns the time from key i to the next.
func (c *keyed[T]) interval(i int) float64 { return float64(c.times[i+1]) - float64(c.times[i]) }

// change returns the step from key i to the next.
func (c *keyed[T]) change(i int) vector {
	a, b := toVector(c.values[i]), toVector(c.values[i+1])
	if c.rotation {
		return turn(a, b)
	}
	return b.Sub(a)
}

func (c *keyed[T]) tangentsAt(i int, k Key[T]) tangents[T] {
	if c.between == Quadratic {
		return tangents[T]{fromVector[T](toVector(k.In)), fromVector[T](toVector(k.Out))}
	}
	// An end key, or one beside a jump, has one neighbouring interval, which stands for both.
	before, after := max(i-1, 0), min(i, len(c.times)-2)
	if c.interval(before) == 0 {
		before = after
	} else if c.interval(after) == 0 {
		after = before
	}
	// Scaling by the intervals keeps the speed continuous where keys are unevenly spaced.
	share := 0.5
	if span := c.interval(before) + c.interval(after); span > 0 {
		share = c.interval(before) / span
	}
	slack, bias, continuity := 1-tame(k.Tension), tame(k.Bias), tame(k.Continuity)
	arriving, leaving := c.change(before), c.change(after)
	behind, ahead := arriving.Mul(slack*(1+bias)), leaving.Mul(slack*(1-bias))
	in := behind.Mul(1 - continuity).Add(ahead.Mul(1 + continuity)).Mul(share)
	out := behind.Mul(1 + continuity).Add(ahead.Mul(1 - continuity)).Mul(1 - share)
	if c.rotation {
		q := toVector(c.values[i])
		in, out = turned(q, arriving.Sub(in).Mul(0.5)), turned(q, out.Sub(leaving).Mul(0.5))
	}
	return tangents[T]{fromVector[T](in), fromVector[T](out)}
}
