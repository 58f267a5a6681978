package block

func init() {
	register[NiAlphaProperty]("NiAlphaProperty")
	register[NiMaterialProperty]("NiMaterialProperty")
	register[NiSpecularProperty]("NiSpecularProperty", "NiDitherProperty", "NiWireframeProperty")
	register[NiShadeProperty]("NiShadeProperty")
	register[NiFogProperty]("NiFogProperty")
	register[NiStencilProperty]("NiStencilProperty")
	register[NiVertexColorProperty]("NiVertexColorProperty")
	register[NiZBufferProperty]("NiZBufferProperty")
}

// BlendFactor is what a colour is multiplied by when blending.
type BlendFactor uint8

// The blend factors.
const (
	BlendOne BlendFactor = iota
	BlendZero
	BlendSrcColor
	BlendInvSrcColor
	BlendDstColor
	BlendInvDstColor
	BlendSrcAlpha
	BlendInvSrcAlpha
	BlendDstAlpha
	BlendInvDstAlpha
	BlendSrcAlphaSaturate
)

// TestFunc is the comparison of an alpha or depth test.
type TestFunc uint32

// The comparisons, of a pixel's value with the threshold.
const (
	TestAlways TestFunc = iota
	TestLess
	TestEqual
	TestLessEqual
	TestGreater
	TestNotEqual
	TestGreaterEqual
	TestNever
)

// NiAlphaProperty sets blending and alpha testing.
type NiAlphaProperty struct {
	NiProperty
	Flags     uint16 // see Blend and Test
	Threshold uint8
}

func (b *NiAlphaProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	numbers(s, &b.Flags)
	numbers(s, &b.Threshold)
}

// Blend returns the blend factors and whether blending is on.
func (b *NiAlphaProperty) Blend() (source, destination BlendFactor, on bool) {
	return BlendFactor(b.Flags >> 1 & 15), BlendFactor(b.Flags >> 5 & 15), b.Flags&1 != 0
}

// Test returns the comparison with Threshold that a pixel must pass, and whether testing is on.
func (b *NiAlphaProperty) Test() (pass TestFunc, on bool) {
	return TestFunc(b.Flags >> 10 & 7), b.Flags&(1<<9) != 0
}

// NiMaterialProperty gives colours, before Skyrim.
type NiMaterialProperty struct {
	NiProperty
	Flags              uint16
	Ambient, Diffuse   Color3 // before stream version 26
	Specular, Emissive Color3
	Glossiness, Alpha  float32
	EmissiveMultiple   float32 // after stream version 21
}

func (b *NiMaterialProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	if s.hasOldPropertyFlags() {
		numbers(s, &b.Flags)
	}
	if s.hasDiffuseColor() {
		numbers(s, &b.Ambient, &b.Diffuse)
	}
	numbers(s, &b.Specular, &b.Emissive)
	numbers(s, &b.Glossiness, &b.Alpha)
	if s.hasEmissiveMultiple() {
		numbers(s, &b.EmissiveMultiple)
	}
}

// NiSpecularProperty is a switch. It is also the struct of NiDitherProperty and NiWireframeProperty.
type NiSpecularProperty struct {
	NiProperty
	Flags uint16 // 1: on
}

func (b *NiSpecularProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	numbers(s, &b.Flags)
}

// NiShadeProperty chooses between flat and smooth shading.
type NiShadeProperty struct {
	NiProperty
	ShadeFlags uint16 // before Skyrim; 1: smooth
}

func (b *NiShadeProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	if !s.sinceSkyrim() {
		numbers(s, &b.ShadeFlags)
	}
}

// NiFogProperty sets fog.
type NiFogProperty struct {
	NiProperty
	Flags uint16
	Depth float32
	Color Color3
}

func (b *NiFogProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	numbers(s, &b.Flags)
	numbers(s, &b.Depth)
	numbers(s, &b.Color)
}

// NiStencilProperty sets the stencil test, and is mostly used to draw both sides of a shape.
// From Fallout 3 on, Flags holds all but Reference and Mask.
type NiStencilProperty struct {
	NiProperty
	Flags                 uint16
	Enabled               bool
	Function              uint32
	Reference, Mask       uint32
	Fail, DepthFail, Pass uint32
	DrawMode              uint32
}

func (b *NiStencilProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	if s.hasOldPropertyFlags() || s.hasPackedModes() {
		numbers(s, &b.Flags)
	}
	if s.hasPackedModes() {
		numbers(s, &b.Reference, &b.Mask)
		return
	}
	s.byteBool(&b.Enabled)
	numbers(s, &b.Function, &b.Reference, &b.Mask, &b.Fail, &b.DepthFail, &b.Pass, &b.DrawMode)
}

// TwoSided reports whether both sides of each triangle are drawn.
func (b *NiStencilProperty) TwoSided() bool {
	const both = 3
	return b.DrawMode == both || b.Flags>>10&3 == both
}

// NiVertexColorProperty says how vertex colours are lit. From Fallout 3 on, Flags holds both modes.
type NiVertexColorProperty struct {
	NiProperty
	Flags        uint16
	VertexMode   uint32 // 0: ignored, 1: emissive, 2: ambient and diffuse
	LightingMode uint32
}

func (b *NiVertexColorProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	numbers(s, &b.Flags)
	if !s.hasPackedModes() {
		numbers(s, &b.VertexMode, &b.LightingMode)
	}
}

// NiZBufferProperty sets the depth test.
type NiZBufferProperty struct {
	NiProperty
	Flags    uint16 // 1: test; 2: write
	Function TestFunc
}

func (b *NiZBufferProperty) layout(s *stream) {
	b.NiProperty.layout(s)
	numbers(s, &b.Flags)
	if s.hasDepthFunction() {
		numbers(s, &b.Function)
	}
}
