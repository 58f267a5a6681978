package block

import (
	"strconv"
	"unsafe"
)

func init() {
	register[NiFloatData]("NiFloatData")
	register[NiPosData]("NiPosData")
	register[NiColorData]("NiColorData")
	register[NiBoolData]("NiBoolData")
	register[NiVisData]("NiVisData")
	register[NiUVData]("NiUVData")
	register[NiTransformData]("NiTransformData", "NiKeyframeData")
	register[NiMorphData]("NiMorphData")
	register[NiBSplineData]("NiBSplineData")
	register[NiBSplineBasisData]("NiBSplineBasisData")
}

func (v Version) hasEulerOrder() bool { return v.until(10, 1, 0, 0) }
func (v Version) hasMorphKeys() bool  { return v.until(10, 1, 0, 0) }
func (v Version) hasMorphNames() bool { return v.since(10, 1, 0, 106) }
func (v Version) hasMorphWeight() bool {
	return v.hasInterpolators() && v.until(20, 1, 0, 2) && v.Stream < 10
}

// nameOrNumber returns the name of an enumeration's value, or its number if it has none.
func nameOrNumber[T unsigned](value T, names ...string) string {
	if uint64(value) < uint64(len(names)) && names[value] != "" {
		return names[value]
	}
	return strconv.FormatUint(uint64(value), 10)
}

// KeyType says how a value moves between keys, and so which fields they have.
type KeyType uint32

// The types of key.
const (
	KeyLinear    KeyType = 1
	KeyQuadratic KeyType = 2
	KeyTBC       KeyType = 3
	KeyEuler     KeyType = 4 // rotations only
	KeyConstant  KeyType = 5
)

// String returns the type's name.
func (t KeyType) String() string {
	return nameOrNumber(t, "", "linear", "quadratic", "tbc", "euler", "constant")
}

// Key is a value at a time.
type Key[T any] struct {
	Time  float32
	Value T
	// The tangents of a quadratic key that is not a rotation, per interval between keys. NifSkope calls the arriving
	// one Forward and the leaving one Backward.
	In, Out T
	// The shape of a TBC key, in the order stored.
	Tension, Continuity, Bias float32
}

// KeyGroup is a list of keys of one type.
type KeyGroup[T any] struct {
	Type KeyType // not stored if there are no keys
	Keys []Key[T]
}

func (g *KeyGroup[T]) code(s *stream) {
	n := count[uint32](s, len(g.Keys))
	if n > 0 {
		val(s, &g.Type)
	}
	codeKeys(s, &g.Keys, n, g.Type)
}

// codeKeys codes n keys of a plain type. They hold no pointers, so they can lie in the arena.
func codeKeys[T any](s *stream, p *[]Key[T], n int, kind KeyType) {
	if s.writing {
		expect(s, p, n)
	} else if s.holds(n, 4+int(unsafe.Sizeof(*new(T)))) {
		*p = alloc[Key[T]](s, n)
		clear(*p)
	}
	for i := range *p {
		k := &(*p)[i]
		val(s, &k.Time)
		val(s, &k.Value)
		switch kind {
		case KeyQuadratic:
			val(s, &k.In, &k.Out)
		case KeyTBC:
			val(s, &k.Tension, &k.Continuity, &k.Bias)
		}
	}
}

// NiFloatData holds keys of numbers.
type NiFloatData struct {
	Object
	Data KeyGroup[float32]
}

func (b *NiFloatData) code(s *stream) { b.Data.code(s) }

// NiPosData holds keys of positions or RGB colours.
type NiPosData struct {
	Object
	Data KeyGroup[Vec3]
}

func (b *NiPosData) code(s *stream) { b.Data.code(s) }

// NiColorData holds keys of RGBA colours.
type NiColorData struct {
	Object
	Data KeyGroup[Color4]
}

func (b *NiColorData) code(s *stream) { b.Data.code(s) }

// NiBoolData holds keys that are on unless 0.
type NiBoolData struct {
	Object
	Data KeyGroup[uint8]
}

func (b *NiBoolData) code(s *stream) { b.Data.code(s) }

// NiVisData holds keys that show an object unless 0, in versions without interpolators.
type NiVisData struct {
	Object
	Keys []Key[uint8]
}

func (b *NiVisData) code(s *stream) { codeKeys(s, &b.Keys, count[uint32](s, len(b.Keys)), KeyConstant) }

// NiUVData holds the keys of a [NiUVController].
type NiUVData struct {
	Object
	UOffset, VOffset, UScale, VScale KeyGroup[float32]
}

func (b *NiUVData) code(s *stream) {
	b.UOffset.code(s)
	b.VOffset.code(s)
	b.UScale.code(s)
	b.VScale.code(s)
}

// NiTransformData holds keys that move an object. It is also the struct of NiKeyframeData, its older name.
type NiTransformData struct {
	Object
	Rotations    KeyGroup[Quat]       // has no keys if its type is KeyEuler
	EulerOrder   uint32               // up to version 10.1.0.0: XYZ, XZY, YZX, YXZ, ZXY, ZYX, XYX, YZY or ZXZ
	Euler        [3]KeyGroup[float32] // radians about X, Y and Z, if the type is KeyEuler
	Translations KeyGroup[Vec3]
	Scales       KeyGroup[float32]
}

func (b *NiTransformData) code(s *stream) {
	b.codeRotations(s)
	b.Translations.code(s)
	b.Scales.code(s)
}

func (b *NiTransformData) codeRotations(s *stream) {
	r := &b.Rotations
	// The three lists of angles count as one key, but any number above zero will do.
	n := uint32(len(r.Keys))
	if s.writing && r.Type == KeyEuler {
		n = max(s.spell(1), 1)
	}
	if n = s.word(n); n > 0 {
		val(s, &r.Type)
	}
	switch r.Type {
	case KeyEuler:
		if !s.writing {
			s.spelled(1, n)
		}
		if s.hasEulerOrder() {
			val(s, &b.EulerOrder)
		}
		note(s, &b.Euler)
		for i := range b.Euler {
			b.Euler[i].code(s)
		}
	case KeyQuadratic:
		codeKeys(s, &r.Keys, int(n), KeyLinear)
	default:
		codeKeys(s, &r.Keys, int(n), r.Type)
	}
}

// NiMorphData holds the targets of a [NiGeomMorpherController]. The first is the base shape.
type NiMorphData struct {
	Object
	NumVertices uint32 // written only if there are no vectors
	Relative    bool   // the later targets are offsets from the first
	Morphs      []Morph
}

// Morph is one target shape.
type Morph struct {
	Name    string            // from version 10.1.0.106
	Weights KeyGroup[float32] // up to version 10.1.0.0; the type is stored even with no keys
	Weight  float32           // in Oblivion's early files
	Vectors []Vec3
}

func (b *NiMorphData) code(s *stream) {
	n, vertices := count[uint32](s, len(b.Morphs)), 0
	if len(b.Morphs) > 0 {
		vertices = len(b.Morphs[0].Vectors)
	}
	vertices = declared[uint32](s, &b.NumVertices, vertices)
	s.byteBool(&b.Relative)
	each(s, &b.Morphs, n, 0, func(m *Morph, s *stream) {
		if s.hasMorphNames() {
			s.str(&m.Name)
		}
		if s.hasMorphKeys() {
			keys := count[uint32](s, len(m.Weights.Keys))
			val(s, &m.Weights.Type)
			codeKeys(s, &m.Weights.Keys, keys, m.Weights.Type)
		}
		if s.hasMorphWeight() {
			val(s, &m.Weight)
		}
		array(s, &m.Vectors, vertices)
	})
}

// NiBSplineData holds the control points of several B-splines, each of which starts at its interpolator's handle.
type NiBSplineData struct {
	Object
	Floats  []float32
	Compact []int16
}

func (b *NiBSplineData) code(s *stream) {
	list[uint32](s, &b.Floats)
	list[uint32](s, &b.Compact)
}

// NiBSplineBasisData says how many control points a B-spline has.
type NiBSplineBasisData struct {
	Object
	NumControlPoints uint32
}

func (b *NiBSplineBasisData) code(s *stream) { val(s, &b.NumControlPoints) }
