package block

func init() {
	register[BhkBallAndSocketConstraint]("bhkBallAndSocketConstraint")
	register[BhkStiffSpringConstraint]("bhkStiffSpringConstraint")
	register[BhkHingeConstraint]("bhkHingeConstraint")
	register[BhkLimitedHingeConstraint]("bhkLimitedHingeConstraint")
	register[BhkPrismaticConstraint]("bhkPrismaticConstraint")
	register[BhkRagdollConstraint]("bhkRagdollConstraint")
	register[BhkMalleableConstraint]("bhkMalleableConstraint")
	register[BhkBreakableConstraint]("bhkBreakableConstraint")
	register[BhkBallSocketConstraintChain]("bhkBallSocketConstraintChain")
	register[BhkPoseArray]("bhkPoseArray")
	register[BhkRagdollTemplate]("bhkRagdollTemplate")
	register[BhkRagdollTemplateData]("bhkRagdollTemplateData")
}

func (v Version) hasMotors() bool { return v.Stream > 16 }

// JointBodies are the two bodies that a constraint joins. A missing B is the world.
type JointBodies struct {
	A, B     Ref[BhkRigidBody]
	Priority uint32
}

func (j *JointBodies) layout(s *stream) {
	derived(s, &j.A, "num_bodies", 2)
	ptr(s, &j.A, &j.B)
	numbers(s, &j.Priority)
}

// BhkConstraint is the start of every block that joins two bodies.
type BhkConstraint struct {
	Object
	Bodies JointBodies
}

// BallJoint holds a point of each body together.
type BallJoint struct{ PivotA, PivotB Vec4 }

// BhkBallAndSocketConstraint is a [BallJoint].
type BhkBallAndSocketConstraint struct {
	BhkConstraint
	Joint BallJoint
}

func (b *BhkBallAndSocketConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	numbers(s, &b.Joint)
}

// SpringJoint holds a point of each body at a distance.
type SpringJoint struct {
	PivotA, PivotB Vec4
	Length         float32
}

// BhkStiffSpringConstraint is a [SpringJoint].
type BhkStiffSpringConstraint struct {
	BhkConstraint
	Joint SpringJoint
}

func (b *BhkStiffSpringConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	numbers(s, &b.Joint)
}

// JointFrame is a joint's place in the space of one body. Oblivion leaves out some of the axes.
type JointFrame struct {
	Axis   Vec4 // to turn about, to slide along, or of the twist
	Second Vec4 // perpendicular to Axis; a ragdoll's plane, or a slider's rotation axis
	Third  Vec4 // perpendicular to both; a ragdoll's motor axis, or a slider's plane
	Pivot  Vec4
}

// HingeJoint lets two bodies turn about one axis.
type HingeJoint struct{ A, B JointFrame }

func (j *HingeJoint) layout(s *stream) {
	if s.hasOblivionHavok() {
		numbers(s, &j.A.Pivot, &j.A.Second, &j.A.Third, &j.B.Pivot, &j.B.Axis)
	} else {
		numbers(s, &j.A, &j.B)
	}
}

// BhkHingeConstraint is a [HingeJoint].
type BhkHingeConstraint struct {
	BhkConstraint
	Joint HingeJoint
}

func (b *BhkHingeConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	b.Joint.layout(s)
}

// LimitedHingeJoint is a hinge with stops.
type LimitedHingeJoint struct {
	A, B                            JointFrame
	MinAngle, MaxAngle, MaxFriction float32
	Motor                           Motor
}

func (j *LimitedHingeJoint) layout(s *stream) {
	if s.hasMotors() {
		numbers(s, &j.A, &j.B)
	} else {
		numbers(s, &j.A.Pivot, &j.A.Axis, &j.A.Second, &j.A.Third, &j.B.Pivot, &j.B.Axis, &j.B.Third)
	}
	numbers(s, &j.MinAngle, &j.MaxAngle, &j.MaxFriction)
	j.Motor.layout(s)
}

// BhkLimitedHingeConstraint is a [LimitedHingeJoint].
type BhkLimitedHingeConstraint struct {
	BhkConstraint
	Joint LimitedHingeJoint
}

func (b *BhkLimitedHingeConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	b.Joint.layout(s)
}

// PrismaticJoint lets two bodies slide along one axis.
type PrismaticJoint struct {
	A, B                               JointFrame
	MinDistance, MaxDistance, Friction float32
	Motor                              Motor
}

func (j *PrismaticJoint) layout(s *stream) {
	if s.hasOblivionHavok() {
		numbers(s, &j.A.Pivot, &j.A.Second, &j.A.Third, &j.A.Axis, &j.B.Axis, &j.B.Pivot, &j.B.Second, &j.B.Third)
	} else {
		numbers(s, &j.A, &j.B)
	}
	numbers(s, &j.MinDistance, &j.MaxDistance, &j.Friction)
	j.Motor.layout(s)
}

// BhkPrismaticConstraint is a [PrismaticJoint].
type BhkPrismaticConstraint struct {
	BhkConstraint
	Joint PrismaticJoint
}

func (b *BhkPrismaticConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	b.Joint.layout(s)
}

// RagdollJoint is a ball joint with limits to its swing and twist.
type RagdollJoint struct {
	A, B                         JointFrame
	MaxConeAngle                 float32
	MinPlaneAngle, MaxPlaneAngle float32
	MinTwistAngle, MaxTwistAngle float32
	MaxFriction                  float32
	Motor                        Motor
}

func (j *RagdollJoint) layout(s *stream) {
	if s.hasMotors() {
		numbers(s, &j.A, &j.B)
	} else {
		numbers(s, &j.A.Pivot, &j.A.Second, &j.A.Axis, &j.B.Pivot, &j.B.Second, &j.B.Axis)
	}
	numbers(s, &j.MaxConeAngle, &j.MinPlaneAngle, &j.MaxPlaneAngle, &j.MinTwistAngle, &j.MaxTwistAngle, &j.MaxFriction)
	j.Motor.layout(s)
}

// BhkRagdollConstraint is a [RagdollJoint].
type BhkRagdollConstraint struct {
	BhkConstraint
	Joint RagdollJoint
}

func (b *BhkRagdollConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	b.Joint.layout(s)
}

// MotorKind says which fields of a [Motor] count.
type MotorKind uint8

// The kinds of motor.
const (
	MotorNone MotorKind = iota
	MotorPosition
	MotorVelocity
	MotorSpring
)

// String returns the kind's name.
func (k MotorKind) String() string { return nameOrNumber(k, "none", "position", "velocity", "spring") }

// Motor drives a joint, in the games after Oblivion.
type Motor struct {
	Kind                                   MotorKind
	MinForce, MaxForce                     float32
	Tau                                    float32 // position, velocity
	SpringConstant                         float32 // spring
	Damping                                float32 // position, spring
	ProportionalRecovery, ConstantRecovery float32 // position
	TargetVelocity                         float32 // velocity
	UseTargetVelocity                      bool    // velocity
	Enabled                                bool
}

func (m *Motor) layout(s *stream) {
	if !s.hasMotors() {
		return
	}
	numbers(s, &m.Kind)
	switch m.Kind {
	case MotorPosition:
		numbers(s, &m.MinForce, &m.MaxForce, &m.Tau, &m.Damping, &m.ProportionalRecovery, &m.ConstantRecovery)
		s.bool(&m.Enabled)
	case MotorVelocity:
		numbers(s, &m.MinForce, &m.MaxForce, &m.Tau, &m.TargetVelocity)
		s.bool(&m.UseTargetVelocity, &m.Enabled)
	case MotorSpring:
		numbers(s, &m.MinForce, &m.MaxForce, &m.SpringConstant, &m.Damping)
		s.bool(&m.Enabled)
	}
}

// JointKind says which pointer of an [AnyJoint] is set.
type JointKind uint32

// The kinds of joint.
const (
	JointBall         JointKind = 0
	JointHinge        JointKind = 1
	JointLimitedHinge JointKind = 2
	JointPrismatic    JointKind = 6
	JointRagdoll      JointKind = 7
	JointSpring       JointKind = 8
	JointMalleable    JointKind = 13
)

// String returns the kind's name.
func (k JointKind) String() string {
	if k == JointMalleable {
		return "malleable"
	}
	return nameOrNumber(k, "ball", "hinge", "limited hinge", "", "", "", "prismatic", "ragdoll", "spring")
}

// AnyJoint is a joint of any kind within another block.
type AnyJoint struct {
	Kind         JointKind
	Bodies       JointBodies
	Ball         *BallJoint
	Hinge        *HingeJoint
	LimitedHinge *LimitedHingeJoint
	Prismatic    *PrismaticJoint
	Ragdoll      *RagdollJoint
	Spring       *SpringJoint
	Malleable    *MalleableJoint
}

func (j *AnyJoint) layout(s *stream) {
	numbers(s, &j.Kind)
	j.Bodies.layout(s)
	optionalStruct(s, &j.Ball, j.Kind == JointBall, wholeStruct[BallJoint])
	optionalStruct(s, &j.Hinge, j.Kind == JointHinge, (*HingeJoint).layout)
	optionalStruct(s, &j.LimitedHinge, j.Kind == JointLimitedHinge, (*LimitedHingeJoint).layout)
	optionalStruct(s, &j.Prismatic, j.Kind == JointPrismatic, (*PrismaticJoint).layout)
	optionalStruct(s, &j.Ragdoll, j.Kind == JointRagdoll, (*RagdollJoint).layout)
	optionalStruct(s, &j.Spring, j.Kind == JointSpring, wholeStruct[SpringJoint])
	optionalStruct(s, &j.Malleable, j.Kind == JointMalleable, (*MalleableJoint).layout)
}

// MalleableJoint softens another joint.
type MalleableJoint struct {
	Inner        AnyJoint
	Tau, Damping float32 // Oblivion
	Strength     float32 // later
}

func (j *MalleableJoint) layout(s *stream) {
	s.nested(func() { j.Inner.layout(s) })
	if s.hasOblivionHavok() {
		numbers(s, &j.Tau, &j.Damping)
	} else {
		numbers(s, &j.Strength)
	}
}

// BhkMalleableConstraint is a [MalleableJoint].
type BhkMalleableConstraint struct {
	BhkConstraint
	Joint MalleableJoint
}

func (b *BhkMalleableConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	b.Joint.layout(s)
}

// BhkBreakableConstraint is a joint that gives way under too much force.
type BhkBreakableConstraint struct {
	BhkConstraint
	Joint            AnyJoint
	Threshold        float32
	RemoveWhenBroken bool
}

func (b *BhkBreakableConstraint) layout(s *stream) {
	b.Bodies.layout(s)
	b.Joint.layout(s)
	numbers(s, &b.Threshold)
	s.bool(&b.RemoveWhenBroken)
}

// BhkBallSocketConstraintChain joins a row of bodies, as in a rope.
type BhkBallSocketConstraintChain struct {
	BhkConstraint
	Pivots                                      []Vec4 // two for each joint
	Tau, Damping, ForceMixing, MaxErrorDistance float32
	Chain                                       []Ref[BhkRigidBody]
}

func (b *BhkBallSocketConstraintChain) layout(s *stream) {
	countedArray[uint32](s, &b.Pivots)
	numbers(s, &b.Tau, &b.Damping, &b.ForceMixing, &b.MaxErrorDistance)
	ptrs(s, &b.Chain)
	b.Bodies.layout(s)
}

// BhkPoseArray holds poses for a dying actor to fall into.
type BhkPoseArray struct {
	Object
	Bones []string
	Poses [][]BonePose
}

// BonePose is one bone's part of a pose.
type BonePose struct {
	Translation Vec3
	Rotation    HavokQuat
	Scale       Vec3
}

func (b *BhkPoseArray) layout(s *stream) {
	countedItems[uint32](s, &b.Bones, 4, sharedStringItem)
	countedItems[uint32](s, &b.Poses, 4, func(p *[]BonePose, s *stream) { countedArray[uint32](s, p) })
}

// BhkRagdollTemplate lists the bones of a ragdoll.
type BhkRagdollTemplate struct {
	NiExtraData
	Bones []Ref[Object]
}

func (b *BhkRagdollTemplate) layout(s *stream) {
	b.NiExtraData.layout(s)
	refs(s, &b.Bones)
}

// BhkRagdollTemplateData describes one bone of a ragdoll.
type BhkRagdollTemplateData struct {
	Object
	Name                                string
	Mass, Restitution, Friction, Radius float32
	Material                            HavokMaterial
	Joints                              []AnyJoint
}

func (b *BhkRagdollTemplateData) layout(s *stream) {
	s.sharedString(&b.Name)
	numbers(s, &b.Mass, &b.Restitution, &b.Friction, &b.Radius)
	b.Material.layout(s)
	countedItems[uint32](s, &b.Joints, 20, (*AnyJoint).layout)
}
