package anim

import "math"

// BSpline returns the open uniform cubic B-spline that runs from its first control point at start to its last at stop.
// With fewer than four points the degree is lower, and with none the curve is nil.
//
// The points' components follow one another; a rotation's are w, x, y, z. The curve keeps the slice.
func BSpline[T Value](start, stop float32, points []float32) Curve[T] {
	return newSpline[T](start, stop, points, 0, 1)
}

// CompactBSpline is [BSpline] for quantised points: a component c stands for offset + halfRange × c / 32767.
func CompactBSpline[T Value](start, stop float32, points []int16, offset, halfRange float32) Curve[T] {
	return newSpline[T](start, stop, points, float64(offset), float64(halfRange)/math.MaxInt16)
}

type spline[T Value, P int16 | float32] struct {
	points               []P
	width, degree, spans int
	start, length        float64
	offset, scale        float64
}

func newSpline[T Value, P int16 | float32](start, stop float32, points []P, offset, scale float64) Curve[T] {
	count := len(points) / width[T]()
	if count == 0 || !finite(offset+scale) {
		return nil
	}
	degree := min(3, count-1)
	return &spline[T, P]{
		points: points, width: width[T](), degree: degree, spans: count - degree,
		start: tame(start), length: max(tame(stop)-tame(start), 0), offset: offset, scale: scale,
	}
}

func (s *spline[T, P]) Knots() ([]float32, Interpolation) {
	times := make([]float32, s.spans+1)
	for i := range times {
		times[i] = float32(s.start + s.length*float64(i)/float64(s.spans))
	}
	return times, Quadratic
}

// At follows de Boor's algorithm, with time scaled so that the knots are the whole numbers from 0 to spans.
func (s *spline[T, P]) At(t float32) T {
	x := 0.0
	if elapsed := float64(t) - s.start; elapsed > 0 {
		x = min(elapsed/s.length, 1) * float64(s.spans)
	}
	span := min(int(x), s.spans-1)
	var p [4]vector
	for i := range s.degree + 1 {
		for j, component := range s.points[(span+i)*s.width:][:s.width] {
			p[i][j] = s.offset + s.scale*float64(component)
		}
	}
	for level := 1; level <= s.degree; level++ {
		for i := s.degree; i >= level; i-- {
			low, high := max(span+i-s.degree, 0), min(span+i+1-level, s.spans)
			p[i] = lerp(p[i-1], p[i], (x-float64(low))/float64(high-low))
		}
	}
	return fromVector[T](p[s.degree])
}
