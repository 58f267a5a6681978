package anim

import "github.com/go-gl/mathgl/mgl32"

// Clip is one animation. It must not be changed once it is in a [Registry].
// Where several of its channels drive one value, the last of the highest priority counts.
type Clip struct {
	Name        string
	Start, Stop float32 // the part of the curves' time that is played
	Cycle       Cycle
	Frequency   float32 // seconds of the curves per second played; 0 means 1
	Phase       float32 // how far after Start playing begins; a Clamp clip waits out a negative one
	Weight      float32 // multiplies the weight of any layer that plays the clip; 0 means 1
	Root        Node    // the accumulation root, whose movement over the ground is root motion; optional

	Transforms []TransformChannel
	Floats     []Channel[float32]
	Colors     []Channel[mgl32.Vec3]
	Visibility []Channel[bool]
	TextKeys   []TextKey
}

// Duration returns the length of one pass in the curves' time. It is finite and never negative.
func (c *Clip) Duration() float32 { return narrow(c.length()) }

// TimeAt returns the time at which to sample the curves when the clip has played for some seconds.
func (c *Clip) TimeAt(seconds float32) float32 {
	head := newPlayhead(c)
	head.move(tame(seconds)*c.rate(), nil)
	return head.time()
}

func (c *Clip) length() float64 { return max(tame(c.Stop)-tame(c.Start), 0) }
func (c *Clip) rate() float64   { return orOne(c.Frequency) }

func orOne(x float32) float64 {
	if v := tame(x); v != 0 {
		return v
	}
	return 1
}

// Cycle says what a clip does at its end.
type Cycle uint8

// The cycles.
const (
	Loop    Cycle = iota // start again
	Reverse              // run back to the start, and so on
	Clamp                // hold the last pose
)

// String returns the name in lower case.
func (c Cycle) String() string { return enumName(uint8(c), "loop", "reverse", "clamp") }

// Node names a bone or any other part of a model.
type Node struct {
	// Name matches the first bone of that name or, failing that, of that name in any letter case.
	Name string
	// ID, unless 0, is tried before the name. It tells apart the nodes of one model whose names are equal or empty.
	ID int
}

// TransformChannel moves a node relative to its parent. A nil curve leaves that part alone.
type TransformChannel struct {
	Node        Node
	Priority    uint8 // higher ones cover lower ones
	Translation Curve[mgl32.Vec3]
	Rotation    Curve[mgl32.Quat]
	Scale       Curve[float32]
}

// Channel drives one property of a node.
type Channel[T Value] struct {
	Node     Node
	Target   Target
	Priority uint8 // higher ones cover lower ones
	Curve    Curve[T]
}

// Target says which of a node's values a [Channel] drives.
type Target struct {
	Property Property
	Index    int    // the morph target or texture slot, where the property has several
	Name     string // the morph target, extra data or particle modifier, where it has a name
}

// Property names an animated value. Clips may use names other than the constants.
type Property string

// Properties of [Clip.Floats].
const (
	Alpha               Property = "alpha"
	AlphaThreshold      Property = "alpha_threshold"
	EmissiveMultiple    Property = "emissive_multiple"
	Glossiness          Property = "glossiness"
	SpecularStrength    Property = "specular_strength"
	EnvironmentScale    Property = "environment_scale"
	RefractionStrength  Property = "refraction_strength"
	FalloffStartAngle   Property = "falloff_start_angle"
	FalloffStopAngle    Property = "falloff_stop_angle"
	FalloffStartOpacity Property = "falloff_start_opacity"
	FalloffStopOpacity  Property = "falloff_stop_opacity"
	UOffset             Property = "u_offset"
	VOffset             Property = "v_offset"
	UScale              Property = "u_scale"
	VScale              Property = "v_scale"
	UVRotation          Property = "uv_rotation"
	TextureFrame        Property = "texture_frame" // rounded down, the frame of a flip book
	MorphWeight         Property = "morph_weight"
	LightDimmer         Property = "light_dimmer"
	LightRadius         Property = "light_radius"
	FieldOfView         Property = "field_of_view"
	ExtraData           Property = "extra_data"
)

// Properties of [Clip.Colors].
const (
	AmbientColor      Property = "ambient_color"
	DiffuseColor      Property = "diffuse_color"
	SpecularColor     Property = "specular_color"
	EmissiveColor     Property = "emissive_color"
	LightAmbientColor Property = "light_ambient_color"
	LightDiffuseColor Property = "light_diffuse_color"
)

// Visible is the property of [Clip.Visibility] that shows or hides a node and all below it.
const Visible Property = "visible"

// TextKey marks a moment of a clip, such as a footfall. One outside the clip counts as lying at the nearer end.
type TextKey struct {
	Time float32
	Text string
}
