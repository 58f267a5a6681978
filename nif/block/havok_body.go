package block

func init() {
	register[NiCollisionObject]("NiCollisionObject")
	register[BhkCollisionObject]("bhkCollisionObject", "bhkPCollisionObject", "bhkSPCollisionObject")
	register[BhkBlendCollisionObject]("bhkBlendCollisionObject")
	register[BhkBlendController]("bhkBlendController")
	register[BhkNPCollisionObject]("bhkNPCollisionObject")
	register[BhkPhysicsSystem]("bhkPhysicsSystem", "bhkRagdollSystem")
	register[BhkRigidBody]("bhkRigidBody", "bhkRigidBodyT")
	register[BhkAabbPhantom]("bhkAabbPhantom")
	register[BhkSimpleShapePhantom]("bhkSimpleShapePhantom")
	register[BhkLiquidAction]("bhkLiquidAction")
	register[BhkOrientHingedBodyAction]("bhkOrientHingedBodyAction")
}

func (v Version) hasHavokPrefix() bool     { return v.until(10, 0, 1, 2) }
func (v Version) hasHavokLimits() bool     { return v.since(10, 1, 0, 0) }
func (v Version) hasEarlyBlendGains() bool { return v.Stream < 9 }
func (v Version) hasNarrowBodyFlags() bool { return v.Stream >= 76 }
func (v Version) hasHavok2014Body() bool   { return v.Stream == streamFallout4 }

// BhkCollisionObject gives an object a body or a phantom. It is also the struct of bhkPCollisionObject and
// bhkSPCollisionObject.
type BhkCollisionObject struct {
	NiCollisionObject
	Flags uint16
	Body  Ref[BhkWorldObject]
}

func (b *BhkCollisionObject) layout(s *stream) {
	b.NiCollisionObject.layout(s)
	numbers(s, &b.Flags)
	ref(s, &b.Body)
}

// BhkBlendCollisionObject gives a bone a body, and mixes animation with physics.
type BhkBlendCollisionObject struct {
	BhkCollisionObject
	HierarchyGain, VelocityGain float32
	Unknown                     [2]float32 // before stream version 9
}

func (b *BhkBlendCollisionObject) layout(s *stream) {
	b.BhkCollisionObject.layout(s)
	numbers(s, &b.HierarchyGain, &b.VelocityGain)
	if s.hasEarlyBlendGains() {
		numbers(s, &b.Unknown)
	}
}

// BhkBlendController sets the gains of a [BhkBlendCollisionObject].
type BhkBlendController struct {
	NiTimeController
	NumKeys uint32 // no keys are stored
}

func (b *BhkBlendController) layout(s *stream) {
	b.NiTimeController.layout(s)
	numbers(s, &b.NumKeys)
}

// BhkNPCollisionObject gives an object one of the bodies of a physics system, from Fallout 4 on.
type BhkNPCollisionObject struct {
	NiCollisionObject
	Flags  uint16
	System Ref[BhkPhysicsSystem]
	BodyID uint32
}

func (b *BhkNPCollisionObject) layout(s *stream) {
	b.NiCollisionObject.layout(s)
	numbers(s, &b.Flags)
	ref(s, &b.System)
	numbers(s, &b.BodyID)
}

// BhkPhysicsSystem embeds a file in Havok's own format. It is also the struct of bhkRagdollSystem.
type BhkPhysicsSystem struct {
	Object
	Data []byte
}

func (b *BhkPhysicsSystem) layout(s *stream) { countedArray[uint32](s, &b.Data) }

// CollisionFilter says what collides with what.
type CollisionFilter struct {
	Layer uint8 // numbered per game
	Flags uint8 // the low five bits are the part of a body
	Group uint16
}

// HavokArray is the header of an array as it lay in the exporter's memory. It means nothing in a file.
type HavokArray struct{ Address, Size, CapacityAndFlags uint32 }

// HavokQuat is a rotation in Havok's order.
type HavokQuat struct{ X, Y, Z, W float32 }

// Quat returns the rotation as a mathgl quaternion.
func (q HavokQuat) Quat() Quat { return Quat{W: q.W, V: Vec3{q.X, q.Y, q.Z}} }

// BhkWorldObject is the start of bodies and phantoms. Lengths in Havok's blocks are in its own units: about 7 of the
// game's before Skyrim and 70 since. Fields named Unused are padding, which often holds leftovers.
type BhkWorldObject struct {
	Object
	Shape      Ref[BhkShape]
	Unknown    uint32 // up to version 10.0.1.2
	Filter     CollisionFilter
	Unused1    uint32
	BroadPhase uint8 // 1 for a body, 2 for a phantom
	Unused2    [3]uint8
	Properties HavokArray
}

func (b *BhkWorldObject) layout(s *stream) {
	ref(s, &b.Shape)
	if s.hasHavokPrefix() {
		numbers(s, &b.Unknown)
	}
	numbers(s, &b.Filter)
	numbers(s, &b.Unused1)
	numbers(s, &b.BroadPhase)
	numbers(s, &b.Unused2)
	numbers(s, &b.Properties)
}

// ContactResponse says what a body does on contact.
type ContactResponse struct {
	Kind          uint8 // 1 collides, 2 only reports, 3 does nothing
	Unused        uint8
	CallbackDelay uint16
}

// MotionKind says how a body moves.
type MotionKind uint8

// The kinds of motion.
const (
	MotionDynamic MotionKind = 1 + iota
	MotionSphere
	MotionSphereStabilized
	MotionBox
	MotionBoxStabilized
	MotionKeyframed
	MotionFixed
	MotionThinBox
	MotionCharacter
)

// String returns the kind's name.
func (k MotionKind) String() string {
	return nameOrNumber(k, "", "dynamic", "sphere", "stabilized sphere", "box", "stabilized box", "keyframed", "fixed",
		"thin box", "character")
}

// BhkRigidBody is a solid. It is also the struct of bhkRigidBodyT, the only one of the two whose Translation and
// Rotation move the shape away from its node.
type BhkRigidBody struct {
	BhkWorldObject
	Response     ContactResponse
	Unused3      uint32
	FilterCopy   CollisionFilter
	Unused4      uint32
	ResponseCopy ContactResponse
	Unused5      uint32
	Unused6      uint32 // Fallout 4

	Translation                           Vec4
	Rotation                              HavokQuat
	LinearVelocity, AngularVelocity       Vec4
	Inertia                               [3]Vec4
	Center                                Vec4
	Mass, LinearDamping, AngularDamping   float32
	TimeFactor, GravityFactor             float32 // from Skyrim
	Friction                              float32
	RollingFriction                       float32 // from Skyrim
	Restitution                           float32
	MaxLinearVelocity, MaxAngularVelocity float32
	PenetrationDepth                      float32

	Motion                                   MotionKind
	Deactivator, SolverDeactivation, Quality uint8
	AutoRemoveLevel, ResponseModifiers       uint8 // from Skyrim
	ShapeKeysInContact                       uint8 // from Skyrim
	ForceCollideOnPPU                        bool  // from Skyrim
	Unused7                                  [3]uint32
	Unused8                                  uint8    // Fallout 4
	Unused9                                  uint32   // Fallout 4
	Unused10                                 [3]uint8 // Fallout 4

	Constraints []Ref[Object] // constraints and actions
	BodyFlags   uint32        // 1 responds to wind
}

func (b *BhkRigidBody) layout(s *stream) {
	b.BhkWorldObject.layout(s)
	numbers(s, &b.Response)
	b.copiesLayout(s)
	numbers(s, &b.Translation)
	numbers(s, &b.Rotation)
	numbers(s, &b.LinearVelocity, &b.AngularVelocity)
	numbers(s, &b.Inertia)
	numbers(s, &b.Center)
	numbers(s, &b.Mass, &b.LinearDamping, &b.AngularDamping)
	if s.hasHavok2014Body() {
		b.motion2014Layout(s)
	} else {
		b.motionLayout(s)
	}
	refs(s, &b.Constraints)
	if s.hasNarrowBodyFlags() {
		narrow[uint16](s, &b.BodyFlags)
	} else {
		numbers(s, &b.BodyFlags)
	}
}

func (b *BhkRigidBody) copiesLayout(s *stream) {
	numbers(s, &b.Unused3)
	if !s.hasHavokLimits() {
		return
	}
	numbers(s, &b.FilterCopy)
	numbers(s, &b.Unused4)
	switch {
	case s.hasHavok2014Body():
		numbers(s, &b.Unused5, &b.Unused6)
	case s.sinceSkyrim():
		numbers(s, &b.Unused5)
		numbers(s, &b.ResponseCopy)
	default:
		numbers(s, &b.ResponseCopy)
		numbers(s, &b.Unused5)
	}
}

func (b *BhkRigidBody) motionLayout(s *stream) {
	if s.sinceSkyrim() {
		numbers(s, &b.TimeFactor, &b.GravityFactor, &b.Friction, &b.RollingFriction, &b.Restitution)
	} else {
		numbers(s, &b.Friction, &b.Restitution)
	}
	if s.hasHavokLimits() {
		numbers(s, &b.MaxLinearVelocity, &b.MaxAngularVelocity, &b.PenetrationDepth)
	}
	numbers(s, &b.Motion)
	numbers(s, &b.Deactivator, &b.SolverDeactivation, &b.Quality)
	if s.sinceSkyrim() {
		numbers(s, &b.AutoRemoveLevel, &b.ResponseModifiers, &b.ShapeKeysInContact)
		s.bool(&b.ForceCollideOnPPU)
	}
	numbers(s, &b.Unused7)
}

func (b *BhkRigidBody) motion2014Layout(s *stream) {
	numbers(s, &b.GravityFactor, &b.Friction, &b.RollingFriction, &b.Restitution)
	numbers(s, &b.MaxLinearVelocity, &b.MaxAngularVelocity)
	numbers(s, &b.Motion)
	numbers(s, &b.Deactivator, &b.SolverDeactivation, &b.Unused8)
	numbers(s, &b.PenetrationDepth, &b.TimeFactor)
	numbers(s, &b.Unused9)
	numbers(s, &b.ResponseCopy)
	numbers(s, &b.Quality, &b.AutoRemoveLevel, &b.ResponseModifiers, &b.ShapeKeysInContact)
	s.bool(&b.ForceCollideOnPPU)
	numbers(s, &b.Unused10)
}

// BhkAabbPhantom is a box along the axes that reports what enters it.
type BhkAabbPhantom struct {
	BhkWorldObject
	Unused3  [2]uint32
	Min, Max Vec4
}

func (b *BhkAabbPhantom) layout(s *stream) {
	b.BhkWorldObject.layout(s)
	numbers(s, &b.Unused3)
	numbers(s, &b.Min, &b.Max)
}

// BhkSimpleShapePhantom is a shape that reports what enters it.
type BhkSimpleShapePhantom struct {
	BhkWorldObject
	Unused3   [2]uint32
	Transform Mat4
}

func (b *BhkSimpleShapePhantom) layout(s *stream) {
	b.BhkWorldObject.layout(s)
	numbers(s, &b.Unused3)
	numbers(s, &b.Transform)
}

// BhkLiquidAction makes bodies cling together.
type BhkLiquidAction struct {
	Object
	Unused                             [3]uint32
	InitialStickForce, StickStrength   float32
	NeighborDistance, NeighborStrength float32
}

func (b *BhkLiquidAction) layout(s *stream) {
	numbers(s, &b.Unused)
	numbers(s, &b.InitialStickForce, &b.StickStrength, &b.NeighborDistance, &b.NeighborStrength)
}

// BhkOrientHingedBodyAction turns a hinged body to face forward.
type BhkOrientHingedBodyAction struct {
	Object
	Body               Ref[BhkRigidBody]
	Unused1            [4]uint32
	HingeAxis, Forward Vec4
	Strength, Damping  float32
	Unused2            [2]uint32
}

func (b *BhkOrientHingedBodyAction) layout(s *stream) {
	ptr(s, &b.Body)
	numbers(s, &b.Unused1)
	numbers(s, &b.HingeAxis, &b.Forward)
	numbers(s, &b.Strength, &b.Damping)
	numbers(s, &b.Unused2)
}
