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

func (b *NiDynamicEffect) code(s *stream) {
	b.NiAVObject.code(s)
	if s.hasSwitchState() {
		s.bool(&b.On)
	}
	if s.hasAffectedNodes() {
		ptrs(s, &b.AffectedNodes)
	} else if s.hasAffectedAddresses() {
		list[uint32](s, &b.AffectedAddresses)
	}
}

// NiLight is the start of every light, and the struct of NiAmbientLight and NiDirectionalLight.
type NiLight struct {
	NiDynamicEffect
	Dimmer                     float32
	Ambient, Diffuse, Specular Color3
}

func (b *NiLight) code(s *stream) {
	b.NiDynamicEffect.code(s)
	val(s, &b.Dimmer)
	val(s, &b.Ambient, &b.Diffuse, &b.Specular)
}

// NiPointLight shines in all directions.
type NiPointLight struct {
	NiLight
	ConstantAttenuation, LinearAttenuation, QuadraticAttenuation float32
}

func (b *NiPointLight) code(s *stream) {
	b.NiLight.code(s)
	val(s, &b.ConstantAttenuation, &b.LinearAttenuation, &b.QuadraticAttenuation)
}

// NiSpotLight shines in a cone.
type NiSpotLight struct {
	NiPointLight
	OuterAngle, InnerAngle, Exponent float32
}

func (b *NiSpotLight) code(s *stream) {
	b.NiPointLight.code(s)
	val(s, &b.OuterAngle)
	if s.hasInnerSpotAngle() {
		val(s, &b.InnerAngle)
	}
	val(s, &b.Exponent)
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

func (b *NiTextureEffect) code(s *stream) {
	b.NiDynamicEffect.code(s)
	val(s, &b.ProjectionRotation)
	val(s, &b.ProjectionTranslation)
	val(s, &b.Filter)
	val(s, &b.Clamp)
	val(s, &b.Kind, &b.Coordinates)
	ref(s, &b.Source)
	s.byteBool(&b.UsePlane)
	val(s, &b.Plane)
	if s.hasEffectPS2() {
		val(s, &b.PS2)
	}
	if s.hasTextureWord() {
		val(s, &b.Unknown)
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

func (b *NiCamera) code(s *stream) {
	b.NiAVObject.code(s)
	if s.hasNodeModes() {
		val(s, &b.CameraFlags)
	}
	val(s, &b.Left, &b.Right, &b.Top, &b.Bottom, &b.Near, &b.Far)
	if s.hasNodeModes() {
		s.bool(&b.Orthographic)
	}
	val(s, &b.Viewport)
	val(s, &b.LODAdjust)
	ptr(s, &b.Scene)
	val(s, &b.NumScreenPolygons)
	if s.hasScreenTextures() {
		val(s, &b.NumScreenTextures)
	}
}
