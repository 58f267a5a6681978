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

func (g *KeyGroup[T]) layout(s *stream) {
	n := count[uint32](s, &g.Keys)
	if n > 0 {
		numbers(s, &g.Type)
	}
	keysLayout(s, &g.Keys, n, g.Type)
}

// keysLayout reads or writes n keys of a plain type. They hold no pointers, so they can lie in the arena.
func keysLayout[T any](s *stream, p *[]Key[T], n int, kind KeyType) {
	minSize := 4 + int(unsafe.Sizeof(*new(T)))
	if s.writing || s.recording() {
		eachItem(s, p, n, minSize, func(k *Key[T], s *stream) { k.layout(s, kind) })
		return
	}
	if s.holds(n, minSize) {
		*p = alloc[Key[T]](s, n)
		clear(*p)
	}
	for i := range *p {
		(*p)[i].layout(s, kind)
	}
}

func (k *Key[T]) layout(s *stream, kind KeyType) {
	numbers(s, &k.Time)
	numbers(s, &k.Value)
	switch kind {
	case KeyQuadratic:
		numbers(s, &k.In, &k.Out)
	case KeyTBC:
		numbers(s, &k.Tension, &k.Continuity, &k.Bias)
	}
}

// NiFloatData holds keys of numbers.
type NiFloatData struct {
	Object
	Data KeyGroup[float32]
}

func (b *NiFloatData) layout(s *stream) { b.Data.layout(s) }

// NiPosData holds keys of positions or RGB colours.
type NiPosData struct {
	Object
	Data KeyGroup[Vec3]
}

func (b *NiPosData) layout(s *stream) { b.Data.layout(s) }

// NiColorData holds keys of RGBA colours.
type NiColorData struct {
	Object
	Data KeyGroup[Color4]
}

func (b *NiColorData) layout(s *stream) { b.Data.layout(s) }

// NiBoolData holds keys that are on unless 0.
type NiBoolData struct {
	Object
	Data KeyGroup[uint8]
}

func (b *NiBoolData) layout(s *stream) { b.Data.layout(s) }

// NiVisData holds keys that show an object unless 0, in versions without interpolators.
type NiVisData struct {
	Object
	Keys []Key[uint8]
}

func (b *NiVisData) layout(s *stream) { keysLayout(s, &b.Keys, count[uint32](s, &b.Keys), KeyConstant) }

// NiUVData holds the keys of a [NiUVController].
type NiUVData struct {
	Object
	UOffset, VOffset, UScale, VScale KeyGroup[float32]
}

func (b *NiUVData) layout(s *stream) {
	b.UOffset.layout(s)
	b.VOffset.layout(s)
	b.UScale.layout(s)
	b.VScale.layout(s)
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

func (b *NiTransformData) layout(s *stream) {
	b.rotationsLayout(s)
	b.Translations.layout(s)
	b.Scales.layout(s)
}

func (b *NiTransformData) rotationsLayout(s *stream) {
	r := &b.Rotations
	// The three lists of angles count as one key, but any number above zero will do.
	n := uint32(len(r.Keys))
	if s.writing && r.Type == KeyEuler {
		n = max(s.spell(1), 1)
	}
	n = framingWord(s, &r.Keys, "num_keys", n)
	if n > 0 {
		numbers(s, &r.Type)
	}
	switch r.Type {
	case KeyEuler:
		if !s.writing {
			s.spelled(1, n)
		}
		if s.hasEulerOrder() {
			numbers(s, &b.EulerOrder)
		}
		for i := range b.Euler {
			b.Euler[i].layout(s)
		}
	case KeyQuadratic:
		keysLayout(s, &r.Keys, int(n), KeyLinear)
	default:
		keysLayout(s, &r.Keys, int(n), r.Type)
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

func (b *NiMorphData) layout(s *stream) {
	n, vertices := count[uint32](s, &b.Morphs), 0
	if len(b.Morphs) > 0 {
		vertices = len(b.Morphs[0].Vectors)
	}
	vertices = declaredCount[uint32](s, &b.NumVertices, vertices)
	s.byteBool(&b.Relative)
	eachItem(s, &b.Morphs, n, 0, func(m *Morph, s *stream) {
		if s.hasMorphNames() {
			s.sharedString(&m.Name)
		}
		if s.hasMorphKeys() {
			keys := count[uint32](s, &m.Weights.Keys)
			numbers(s, &m.Weights.Type)
			keysLayout(s, &m.Weights.Keys, keys, m.Weights.Type)
		}
		if s.hasMorphWeight() {
			numbers(s, &m.Weight)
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

func (b *NiBSplineData) layout(s *stream) {
	countedArray[uint32](s, &b.Floats)
	countedArray[uint32](s, &b.Compact)
}

// NiBSplineBasisData says how many control points a B-spline has.
type NiBSplineBasisData struct {
	Object
	NumControlPoints uint32
}

func (b *NiBSplineBasisData) layout(s *stream) { numbers(s, &b.NumControlPoints) }
