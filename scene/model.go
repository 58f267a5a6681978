package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
)

// Model is a tree of nodes in the games' own space: Z up, in game units.
// It is shared by everything that places it, so neither it nor anything it points to changes once it is made.
type Model struct {
	Name     string
	Nodes    []Node // every parent comes before its children
	Clips    Clips
	AttachTo string // the bone that carries the model when it is worn or held, if the file names one
	Skeleton string // in the model of an actor, the path of its skeleton's mesh in the Data folder
	Warnings []diag.Warning
}

// NoNode stands where an index into [Model.Nodes] names no node.
const NoNode = -1

// Node is one place in a [Model], with whatever is attached there.
type Node struct {
	Name      string
	Parent    int // index into Model.Nodes, or NoNode
	Block     int // index of the NIF block that the node came from, or -1
	Local     Transform
	Flags     Flags // the node's own; they also apply to everything below it
	Billboard BillboardMode

	Mesh         *Mesh
	Material     *Material // set whenever Mesh is
	Skin         *Skin     // set when Mesh follows bones and not this node
	MorphWeights []float32 // one for each of Mesh.Morphs; nil means all zero
	Light        *Light
	Emitter      *Emitter
}

// Flags says why a node or an entity is left out of pictures and exports.
type Flags uint32

// The flags.
const (
	Hidden       Flags = 1 << iota // the file or an animation hides it, or it is collision geometry
	EditorMarker                   // only the editor shows it
	Disabled                       // it belongs to a disabled reference
)

// BillboardMode says how a node turns towards the camera.
type BillboardMode uint8

// The billboard modes.
const (
	NoBillboard      BillboardMode = iota
	BillboardFacing                // its +Z points at the camera, with +Y up
	BillboardUpright               // it turns about its own +Y until its +Z is nearest the camera
	BillboardTree                  // it turns about world up until its +Y is nearest the camera
)

// Turn returns the global rotation of a billboard that has the given one at rest, for a camera in a direction from it.
// It returns rest if the camera lies along the axis about which the billboard turns.
func (m BillboardMode) Turn(rest mgl32.Quat, toCamera mgl32.Vec3) mgl32.Quat {
	var none mgl32.Vec3
	toCamera = unit(toCamera, none)
	axis := mgl32.Vec3{0, 0, 1}
	if m == BillboardUpright {
		axis = rest.Rotate(mgl32.Vec3{0, 1, 0})
	}
	right := unit(axis.Cross(toCamera), none)
	var turn mgl32.Mat3
	switch {
	case m == NoBillboard || toCamera == none || right == none && m != BillboardFacing:
		return rest
	case m == BillboardFacing:
		right = unit(right, mgl32.Vec3{1, 0, 0})
		turn = mgl32.Mat3FromCols(right, toCamera.Cross(right), toCamera)
	case m == BillboardUpright:
		turn = mgl32.Mat3FromCols(right, axis, right.Cross(axis))
	default:
		turn = mgl32.Mat3FromCols(right.Mul(-1), right.Cross(axis), axis)
	}
	return mgl32.Mat4ToQuat(turn.Mat4()).Normalize()
}

// LightKind is the shape of a light.
type LightKind uint8

// The kinds of light.
const (
	PointLight       LightKind = iota
	SpotLight                  // shines along its +X
	DirectionalLight           // shines along its +X
	AmbientLight
)

// Light is a source of light.
type Light struct {
	Kind      LightKind
	Color     mgl32.Vec3 // sRGB, 0 to 1
	Intensity float32    // multiplies Color; 1 is usual
	Radius    float32    // distance at which it has faded out, in game units; 0 if it has none
	Angle     float32    // a spot light's angle from its axis to the edge of its cone, in radians
}

// EmitterShape is the volume in which particles are born.
type EmitterShape uint8

// The shapes of emitter.
const (
	PointEmitter EmitterShape = iota
	BoxEmitter
	CylinderEmitter
	SphereEmitter
	MeshEmitter
)

// Emitter holds the parameters of a particle system. Particles are neither simulated nor drawn.
// Angles are in radians, lengths in game units and times in seconds.
type Emitter struct {
	Shape        EmitterShape
	Extent       mgl32.Vec3 // the size of the shape's box
	MaxParticles int
	Rate         float32 // births per second; 0 if the file gives none

	Speed, SpeedVariation             float32
	Declination, DeclinationVariation float32
	PlanarAngle, PlanarAngleVariation float32
	Life, LifeVariation               float32
	Size, SizeVariation               float32 // the initial radius times the base scale
	Color                             mgl32.Vec4
	Material                          *Material
}

// GlobalFlags returns each node's flags together with those of its ancestors.
func (m *Model) GlobalFlags() []Flags {
	flags := make([]Flags, len(m.Nodes))
	for i := range m.Nodes {
		node := &m.Nodes[i]
		flags[i] = node.Flags
		if node.Parent >= 0 && node.Parent < i {
			flags[i] |= flags[node.Parent]
		}
	}
	return flags
}

// Globals returns each node's transform relative to the model.
func (m *Model) Globals() []Transform {
	globals := make([]Transform, len(m.Nodes))
	for i := range m.Nodes {
		node := &m.Nodes[i]
		globals[i] = node.Local
		if node.Parent >= 0 && node.Parent < i {
			globals[i] = globals[node.Parent].Mul(node.Local)
		}
	}
	return globals
}
