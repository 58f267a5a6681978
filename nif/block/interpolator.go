package block

import "math"

func init() {
	register[NiFloatInterpolator]("NiFloatInterpolator")
	register[NiPoint3Interpolator]("NiPoint3Interpolator")
	register[NiColorInterpolator]("NiColorInterpolator")
	register[NiBoolInterpolator]("NiBoolInterpolator", "NiBoolTimelineInterpolator")
	register[NiTransformInterpolator]("NiTransformInterpolator", "BSRotAccumTransfInterpolator")
	register[BSTreadTransfInterpolator]("BSTreadTransfInterpolator")
	register[NiPathInterpolator]("NiPathInterpolator")
	register[NiLookAtInterpolator]("NiLookAtInterpolator")
	register[NiBlendBoolInterpolator]("NiBlendBoolInterpolator")
	register[NiBlendFloatInterpolator]("NiBlendFloatInterpolator")
	register[NiBlendPoint3Interpolator]("NiBlendPoint3Interpolator")
	register[NiBlendTransformInterpolator]("NiBlendTransformInterpolator")
	register[NiBSplineFloatInterpolator]("NiBSplineFloatInterpolator")
	register[NiBSplinePoint3Interpolator]("NiBSplinePoint3Interpolator")
	register[NiBSplineTransformInterpolator]("NiBSplineTransformInterpolator")
	register[NiBSplineCompFloatInterpolator]("NiBSplineCompFloatInterpolator")
	register[NiBSplineCompPoint3Interpolator]("NiBSplineCompPoint3Interpolator")
	register[NiBSplineCompTransformInterpolator]("NiBSplineCompTransformInterpolator")
}

func (v Version) hasPoseValidity() bool    { return v.until(10, 1, 0, 109) }
func (v Version) hasWideBlendCounts() bool { return v.until(10, 1, 0, 109) }
func (v Version) hasBlendFlags() bool      { return v.since(10, 1, 0, 112) }
func (v Version) hasSingleBlendItem() bool { return v.since(10, 1, 0, 108) }
func (v Version) hasLookAtPose() bool      { return v.until(20, 4, 0, 12) }

// NoValue fills the parts of an interpolator's value that it does not set.
const NoValue float32 = -math.MaxFloat32

// NiInterpolator is the start of every block that gives a controller its value over time.
type NiInterpolator struct{ Object }

// NiFloatInterpolator gives a number from keys or, without any, its Value.
type NiFloatInterpolator struct {
	NiInterpolator
	Value float32
	Data  Ref[NiFloatData]
}

func (b *NiFloatInterpolator) layout(s *stream) {
	numbers(s, &b.Value)
	ref(s, &b.Data)
}

// NiPoint3Interpolator gives a position or RGB colour from keys or, without any, its Value.
type NiPoint3Interpolator struct {
	NiInterpolator
	Value Vec3
	Data  Ref[NiPosData]
}

func (b *NiPoint3Interpolator) layout(s *stream) {
	numbers(s, &b.Value)
	ref(s, &b.Data)
}

// NiColorInterpolator gives an RGBA colour from keys or, without any, its Value.
type NiColorInterpolator struct {
	NiInterpolator
	Value Color4
	Data  Ref[NiColorData]
}

func (b *NiColorInterpolator) layout(s *stream) {
	numbers(s, &b.Value)
	ref(s, &b.Data)
}

// NiBoolInterpolator gives a switch from keys or, without any, its Value. It is also the struct of
// NiBoolTimelineInterpolator, which never skips a key.
type NiBoolInterpolator struct {
	NiInterpolator
	Value uint8 // 0 is off, 1 is on, and 2 is not set
	Data  Ref[NiBoolData]
}

func (b *NiBoolInterpolator) layout(s *stream) {
	numbers(s, &b.Value)
	ref(s, &b.Data)
}

// Pose is a transform whose parts may be [NoValue].
type Pose struct {
	Translation Vec3
	Rotation    Quat
	Scale       float32
	Valid       [3]uint8 // up to version 10.1.0.109, 0 for each part that is not set
}

// Parts reports which parts of a pose from a file of some version are set.
func (p Pose) Parts(v Version) (translation, rotation, scale bool) {
	set := func(part int, value float32) bool {
		return value != NoValue && (p.Valid[part] != 0 || !v.hasPoseValidity())
	}
	return set(0, p.Translation[0]), set(1, p.Rotation.V[0]), set(2, p.Scale)
}

func (p *Pose) layout(s *stream) {
	numbers(s, &p.Translation)
	numbers(s, &p.Rotation)
	numbers(s, &p.Scale)
	if s.hasPoseValidity() {
		numbers(s, &p.Valid)
	}
}

// NiTransformInterpolator gives each part of a transform from keys or, without any, from its Value.
// It is also the struct of BSRotAccumTransfInterpolator.
type NiTransformInterpolator struct {
	NiInterpolator
	Value Pose
	Data  Ref[NiTransformData]
}

func (b *NiTransformInterpolator) layout(s *stream) {
	b.Value.layout(s)
	ref(s, &b.Data)
}

// BSTreadTransfInterpolator moves the links of a caterpillar track.
type BSTreadTransfInterpolator struct {
	NiInterpolator
	Treads []Tread
	Data   Ref[NiFloatData]
}

// Tread is the way of one link of a track.
type Tread struct {
	Name     string
	From, To Pose
}

func (b *BSTreadTransfInterpolator) layout(s *stream) {
	countedItems[uint32](s, &b.Treads, 68, func(t *Tread, s *stream) {
		s.sharedString(&t.Name)
		t.From.layout(s)
		t.To.layout(s)
	})
	ref(s, &b.Data)
}

// PathFlags say how an object follows a [Path].
type PathFlags uint16

// The flags of a path.
const (
	PathOpen             PathFlags = 1 << 1
	PathAllowFlip        PathFlags = 1 << 2
	PathBank             PathFlags = 1 << 3
	PathConstantVelocity PathFlags = 1 << 4
	PathFollow           PathFlags = 1 << 5
	PathFlip             PathFlags = 1 << 6
)

// Path is a curve and the progress along it.
type Path struct {
	Flags         PathFlags // from version 10.1.0.0
	BankDirection int32
	MaxBankAngle  float32
	Smoothing     float32
	FollowAxis    int16
	Points        Ref[NiPosData] // with times from 0 to 1
	Progress      Ref[NiFloatData]
}

func (p *Path) layout(s *stream) {
	if s.hasControllerOptions() {
		numbers(s, &p.Flags)
	}
	numbers(s, &p.BankDirection)
	numbers(s, &p.MaxBankAngle, &p.Smoothing)
	numbers(s, &p.FollowAxis)
	ref(s, &p.Points)
	ref(s, &p.Progress)
}

// NiPathInterpolator moves an object along a curve.
type NiPathInterpolator struct {
	NiInterpolator
	Path Path
}

func (b *NiPathInterpolator) layout(s *stream) { b.Path.layout(s) }

// NiLookAtInterpolator turns an object towards another.
type NiLookAtInterpolator struct {
	NiInterpolator
	Flags       uint16 // 1 flips the axis, which is X, or Y with 2, or Z with 4
	LookAt      Ref[NiAVObject]
	LookAtName  string
	Value       Pose
	Translation Ref[NiInterpolator]
	Roll        Ref[NiInterpolator]
	Scale       Ref[NiInterpolator]
}

func (b *NiLookAtInterpolator) layout(s *stream) {
	numbers(s, &b.Flags)
	ptr(s, &b.LookAt)
	s.sharedString(&b.LookAtName)
	if s.hasLookAtPose() {
		b.Value.layout(s)
	}
	ref(s, &b.Translation, &b.Roll, &b.Scale)
}

// NiBlendInterpolator is the start of the interpolators in which a [NiControllerManager] mixes its sequences.
// Its fields are the state of that mixing when the file was saved.
type NiBlendInterpolator struct {
	NiInterpolator
	Flags             uint8  // from version 10.1.0.112; with bit 0 the manager is in control and no state is stored
	Capacity          uint16 // written only if Items is empty
	GrowBy            uint16
	WeightThreshold   float32
	ManagerControlled bool // before version 10.1.0.112
	OnlyHighestWeight bool // before version 10.1.0.112
	Count             uint16
	SingleIndex       uint16
	Single            Ref[NiInterpolator]
	SingleTime        float32
	HighPriority      int32
	NextHighPriority  int32
	HighWeightSum     float32
	NextHighWeightSum float32
	HighEaseSpinner   float32
	Items             []BlendItem
}

// BlendItem is one sequence's share in a [NiBlendInterpolator].
type BlendItem struct {
	Interpolator     Ref[NiInterpolator]
	Weight           float32
	NormalizedWeight float32
	Priority         int32
	EaseSpinner      float32
}

func (b *NiBlendInterpolator) layout(s *stream) {
	if !s.hasBlendFlags() {
		b.earlyLayout(s)
		return
	}
	numbers(s, &b.Flags)
	n := declaredCount[uint8](s, &b.Capacity, len(b.Items))
	numbers(s, &b.WeightThreshold)
	if b.Flags&1 != 0 {
		s.itemsLeftOut()
		return
	}
	b.countsLayout(s)
	priorityLayout(s, &b.HighPriority, &b.NextHighPriority)
	numbers(s, &b.SingleTime, &b.HighWeightSum, &b.NextHighWeightSum, &b.HighEaseSpinner)
	eachItem(s, &b.Items, n, 17, (*BlendItem).layout)
}

func (b *NiBlendInterpolator) earlyLayout(s *stream) {
	var n int
	if s.hasWideBlendCounts() {
		n = declaredCount[uint16](s, &b.Capacity, len(b.Items))
		numbers(s, &b.GrowBy)
	} else {
		n = declaredCount[uint8](s, &b.Capacity, len(b.Items))
	}
	eachItem(s, &b.Items, n, 17, (*BlendItem).layout)
	s.bool(&b.ManagerControlled)
	numbers(s, &b.WeightThreshold)
	s.bool(&b.OnlyHighestWeight)
	b.countsLayout(s)
	if s.hasSingleBlendItem() {
		ref(s, &b.Single)
		numbers(s, &b.SingleTime)
	}
	priorityLayout(s, &b.HighPriority, &b.NextHighPriority)
}

func (b *NiBlendInterpolator) countsLayout(s *stream) {
	if s.hasWideBlendCounts() {
		numbers(s, &b.Count, &b.SingleIndex)
	} else {
		narrow[uint8](s, &b.Count)
		narrow[uint8](s, &b.SingleIndex)
	}
}

func (b *BlendItem) layout(s *stream) {
	ref(s, &b.Interpolator)
	numbers(s, &b.Weight, &b.NormalizedWeight)
	priorityLayout(s, &b.Priority)
	numbers(s, &b.EaseSpinner)
}

// priorityLayout reads or writes priorities, which later versions keep in a signed byte.
func priorityLayout(s *stream, fields ...*int32) {
	if s.hasWideBlendCounts() {
		numbers(s, fields...)
		return
	}
	for _, p := range fields {
		small := int8(*p)
		if int32(small) != *p {
			s.failf("priority %d does not fit in 8 bits", *p)
		}
		transfer(s, &small)
		if !s.writing {
			*p = int32(small)
		}
		recordValue(s, p, 1)
	}
}

// NiBlendBoolInterpolator mixes switches.
type NiBlendBoolInterpolator struct {
	NiBlendInterpolator
	Value uint8
}

func (b *NiBlendBoolInterpolator) layout(s *stream) {
	b.NiBlendInterpolator.layout(s)
	numbers(s, &b.Value)
}

// NiBlendFloatInterpolator mixes numbers.
type NiBlendFloatInterpolator struct {
	NiBlendInterpolator
	Value float32
}

func (b *NiBlendFloatInterpolator) layout(s *stream) {
	b.NiBlendInterpolator.layout(s)
	numbers(s, &b.Value)
}

// NiBlendPoint3Interpolator mixes positions or colours.
type NiBlendPoint3Interpolator struct {
	NiBlendInterpolator
	Value Vec3
}

func (b *NiBlendPoint3Interpolator) layout(s *stream) {
	b.NiBlendInterpolator.layout(s)
	numbers(s, &b.Value)
}

// NiBlendTransformInterpolator mixes transforms.
type NiBlendTransformInterpolator struct {
	NiBlendInterpolator
	Value Pose // up to version 10.1.0.109
}

func (b *NiBlendTransformInterpolator) layout(s *stream) {
	b.NiBlendInterpolator.layout(s)
	if s.hasPoseValidity() {
		b.Value.layout(s)
	}
}

// NiBSplineInterpolator is the start of the interpolators that follow an open uniform cubic B-spline.
type NiBSplineInterpolator struct {
	NiInterpolator
	StartTime, StopTime float32
	Data                Ref[NiBSplineData]
	Basis               Ref[NiBSplineBasisData]
}

func (b *NiBSplineInterpolator) layout(s *stream) {
	numbers(s, &b.StartTime, &b.StopTime)
	ref(s, &b.Data)
	ref(s, &b.Basis)
}

// SplineHandle is the index of a spline's first number in a [NiBSplineData].
type SplineHandle uint32

// NoSpline is the handle of a part that has a fixed value instead.
const NoSpline SplineHandle = 0xFFFF

// SplineRange turns a compact control point c into Offset + HalfRange × c / 32767.
type SplineRange struct{ Offset, HalfRange float32 }

// NiBSplineFloatInterpolator gives a number from a spline.
type NiBSplineFloatInterpolator struct {
	NiBSplineInterpolator
	Value  float32
	Handle SplineHandle
}

func (b *NiBSplineFloatInterpolator) layout(s *stream) {
	b.NiBSplineInterpolator.layout(s)
	numbers(s, &b.Value)
	numbers(s, &b.Handle)
}

// NiBSplineCompFloatInterpolator gives a number from a spline of compact points.
type NiBSplineCompFloatInterpolator struct {
	NiBSplineFloatInterpolator
	Range SplineRange
}

func (b *NiBSplineCompFloatInterpolator) layout(s *stream) {
	b.NiBSplineFloatInterpolator.layout(s)
	numbers(s, &b.Range)
}

// NiBSplinePoint3Interpolator gives a position or colour from a spline.
type NiBSplinePoint3Interpolator struct {
	NiBSplineInterpolator
	Value  Vec3
	Handle SplineHandle
}

func (b *NiBSplinePoint3Interpolator) layout(s *stream) {
	b.NiBSplineInterpolator.layout(s)
	numbers(s, &b.Value)
	numbers(s, &b.Handle)
}

// NiBSplineCompPoint3Interpolator gives a position or colour from a spline of compact points.
type NiBSplineCompPoint3Interpolator struct {
	NiBSplinePoint3Interpolator
	Range SplineRange
}

func (b *NiBSplineCompPoint3Interpolator) layout(s *stream) {
	b.NiBSplinePoint3Interpolator.layout(s)
	numbers(s, &b.Range)
}

// NiBSplineTransformInterpolator gives a transform from up to three splines.
type NiBSplineTransformInterpolator struct {
	NiBSplineInterpolator
	Value                        Pose
	Translation, Rotation, Scale SplineHandle
}

func (b *NiBSplineTransformInterpolator) layout(s *stream) {
	b.NiBSplineInterpolator.layout(s)
	b.Value.layout(s)
	numbers(s, &b.Translation, &b.Rotation, &b.Scale)
}

// NiBSplineCompTransformInterpolator gives a transform from up to three splines of compact points.
type NiBSplineCompTransformInterpolator struct {
	NiBSplineTransformInterpolator
	TranslationRange, RotationRange, ScaleRange SplineRange
}

func (b *NiBSplineCompTransformInterpolator) layout(s *stream) {
	b.NiBSplineTransformInterpolator.layout(s)
	numbers(s, &b.TranslationRange, &b.RotationRange, &b.ScaleRange)
}
