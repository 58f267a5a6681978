package block

func init() {
	register[NiLight]("NiAmbientLight", "NiDirectionalLight")
	register[NiPointLight]("NiPointLight")
	register[NiSpotLight]("NiSpotLight")
	register[NiTextureEffect]("NiTextureEffect")
	register[NiCamera]("NiCamera")
}

// NiDynamicEffect is the start of lights and projected textures.
type NiDynamicEffect struct {
	NiAVObject
	On                bool // from version 10.1.0.106 until Fallout 4
	AffectedNodes     []Ref[NiNode]
	AffectedAddresses []uint32 // Morrowind's exporter wrote memory addresses in place of links
}

func (b *NiDynamicEffect) layout(s *stream) {
	b.NiAVObject.layout(s)
	if s.hasSwitchState() {
		s.bool(&b.On)
	}
	if s.hasAffectedNodes() {
		ptrs(s, &b.AffectedNodes)
	} else if s.hasAffectedAddresses() {
		countedArray[uint32](s, &b.AffectedAddresses)
	}
}

// NiLight is the start of every light, and the struct of NiAmbientLight and NiDirectionalLight.
type NiLight struct {
	NiDynamicEffect
	Dimmer                     float32
	Ambient, Diffuse, Specular Color3
}

func (b *NiLight) layout(s *stream) {
	b.NiDynamicEffect.layout(s)
	numbers(s, &b.Dimmer)
	numbers(s, &b.Ambient, &b.Diffuse, &b.Specular)
}

// NiPointLight shines in all directions.
type NiPointLight struct {
	NiLight
	ConstantAttenuation, LinearAttenuation, QuadraticAttenuation float32
}

func (b *NiPointLight) layout(s *stream) {
	b.NiLight.layout(s)
	numbers(s, &b.ConstantAttenuation, &b.LinearAttenuation, &b.QuadraticAttenuation)
}

// NiSpotLight shines in a cone.
type NiSpotLight struct {
	NiPointLight
	OuterAngle, InnerAngle, Exponent float32
}

func (b *NiSpotLight) layout(s *stream) {
	b.NiPointLight.layout(s)
	numbers(s, &b.OuterAngle)
	if s.hasInnerSpotAngle() {
		numbers(s, &b.InnerAngle)
	}
	numbers(s, &b.Exponent)
}

// NiTextureEffect projects a texture, usually as an environment map.
type NiTextureEffect struct {
	NiDynamicEffect
	ProjectionRotation    Mat3
	ProjectionTranslation Vec3
	Filter                uint32
	Clamp                 ClampMode
	Kind                  uint32
	Coordinates           uint32
	Source                Ref[NiSourceTexture]
	UsePlane              bool
	Plane                 Plane
	PS2                   [2]int16
	Unknown               uint16
}

func (b *NiTextureEffect) layout(s *stream) {
	b.NiDynamicEffect.layout(s)
	numbers(s, &b.ProjectionRotation)
	numbers(s, &b.ProjectionTranslation)
	numbers(s, &b.Filter)
	numbers(s, &b.Clamp)
	numbers(s, &b.Kind, &b.Coordinates)
	ref(s, &b.Source)
	s.byteBool(&b.UsePlane)
	numbers(s, &b.Plane)
	if s.hasEffectPS2() {
		numbers(s, &b.PS2)
	}
	if s.hasTextureWord() {
		numbers(s, &b.Unknown)
	}
}

// NiCamera is a point of view.
type NiCamera struct {
	NiAVObject
	CameraFlags                         uint16
	Left, Right, Top, Bottom, Near, Far float32
	Orthographic                        bool
	Viewport                            [4]float32 // left, right, top, bottom
	LODAdjust                           float32
	Scene                               Ref[NiAVObject]
	NumScreenPolygons                   uint32
	NumScreenTextures                   uint32
}

func (b *NiCamera) layout(s *stream) {
	b.NiAVObject.layout(s)
	if s.hasNodeModes() {
		numbers(s, &b.CameraFlags)
	}
	numbers(s, &b.Left, &b.Right, &b.Top, &b.Bottom, &b.Near, &b.Far)
	if s.hasNodeModes() {
		s.bool(&b.Orthographic)
	}
	numbers(s, &b.Viewport)
	numbers(s, &b.LODAdjust)
	ptr(s, &b.Scene)
	numbers(s, &b.NumScreenPolygons)
	if s.hasScreenTextures() {
		numbers(s, &b.NumScreenTextures)
	}
}
