package spt

import (
	"errors"
	"fmt"
	"math"
	"strconv"
)

const curveKeyword = "BezierSpline"

// Curve is a spline over 0 to 1, stored as text. Low may exceed High, and a point's Y may leave 0 to 1.
type Curve struct {
	Low      float32      `json:"low"`      // the value where Y is 0
	High     float32      `json:"high"`     // the value where Y is 1
	Variance float32      `json:"variance"` // the random spread
	Points   []CurvePoint `json:"points"`
}

// CurvePoint is a control point of a [Curve].
type CurvePoint struct {
	X             float32 `json:"x"`
	Y             float32 `json:"y"`
	TangentX      float32 `json:"tangent_x"`
	TangentY      float32 `json:"tangent_y"`
	TangentLength float32 `json:"tangent_length"`
}

// Curve parses the text of a [KindCurve] entry. It fails on any other kind.
func (e Entry) Curve() (Curve, error) {
	if e.Kind != KindCurve {
		return Curve{}, errors.New("the entry is not a curve")
	}
	s := curveScanner{rest: e.Text()}
	s.expect(curveKeyword)
	c := Curve{Low: s.number(), High: s.number(), Variance: s.number()}
	s.expect("{")
	c.Points = make([]CurvePoint, s.count())
	for i := range c.Points {
		c.Points[i] = CurvePoint{s.number(), s.number(), s.number(), s.number(), s.number()}
	}
	s.expect("}")
	if word := s.word(); word != "" {
		s.fail("the end", word)
	}
	if s.err != nil {
		return Curve{}, s.err
	}
	return c, nil
}

// curveScanner reads words. Its first failure sticks.
type curveScanner struct {
	rest string
	err  error
}

func (s *curveScanner) word() string {
	start := 0
	for start < len(s.rest) && s.rest[start] <= ' ' {
		start++
	}
	end := start
	for end < len(s.rest) && s.rest[end] > ' ' {
		end++
	}
	word := s.rest[start:end]
	s.rest = s.rest[end:]
	return word
}

func (s *curveScanner) fail(want, got string) {
	if s.err == nil {
		s.rest, s.err = "", fmt.Errorf("the curve has %.20q where %s belongs", got, want)
	}
}

func (s *curveScanner) expect(want string) {
	if word := s.word(); word != want {
		s.fail(strconv.Quote(want), word)
	}
}

func (s *curveScanner) number() float32 {
	if s.err != nil {
		return 0
	}
	word := s.word()
	v, err := strconv.ParseFloat(word, 32)
	if err != nil || !finite(float32(v)) {
		s.fail("a number", word)
	}
	return float32(v)
}

func (s *curveScanner) count() int {
	const leastPointSize = len(" 0 0 0 0 0")
	word := s.word()
	n, err := strconv.Atoi(word)
	if err != nil || n < 0 || n > len(s.rest)/leastPointSize {
		s.fail("the number of its points", word)
		return 0
	}
	return n
}

func finite(values ...float32) bool {
	for _, v := range values {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return false
		}
	}
	return true
}
