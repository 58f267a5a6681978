package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// isClipNumber is false for NaN, for infinities, and for the extremes by which files mean "not set".
func isClipNumber(x float32) bool { return math.Abs(float64(x)) < math.MaxFloat32/2 }

// clipKeyBytes is the charge for one key.
const clipKeyBytes = 64

func keyedCurve[F any, T anim.Value](b *clipBuilder, group block.KeyGroup[F], convert func(F) T) anim.Curve[T] {
	if len(group.Keys) == 0 || !b.charge(len(group.Keys)*clipKeyBytes) {
		return nil
	}
	keys := make([]anim.Key[T], len(group.Keys))
	for i, k := range group.Keys {
		keys[i] = anim.Key[T]{
			Time: k.Time, Value: convert(k.Value), In: convert(k.In), Out: convert(k.Out),
			Tension: k.Tension, Bias: k.Bias, Continuity: k.Continuity,
		}
	}
	between := anim.Linear
	switch group.Type {
	case block.KeyQuadratic:
		between = anim.Quadratic
	case block.KeyTBC:
		between = anim.TBC
	case block.KeyConstant:
		between = anim.Constant
	}
	return anim.Keyed(between, keys)
}

func plainCurve[T anim.Value](b *clipBuilder, group block.KeyGroup[T]) anim.Curve[T] {
	return keyedCurve(b, group, func(v T) T { return v })
}

// curveOr returns the curve or, if it is nil, a fixed value whose parts are all set.
func curveOr[T anim.Value](curve anim.Curve[T], value T, parts ...float32) anim.Curve[T] {
	if curve != nil || slices.ContainsFunc(parts, func(x float32) bool { return !isClipNumber(x) }) {
		return curve
	}
	return anim.Fixed(value)
}

// splineCurve returns the B-spline at a handle, whose points have some width and are compact if there is a range.
func splineCurve[T anim.Value](
	b *clipBuilder, s *block.NiBSplineInterpolator, at block.SplineHandle, width int, r *block.SplineRange,
) anim.Curve[T] {
	if at == block.NoSpline || at == math.MaxUint32 {
		return nil
	}
	if data, basis := nif.Get(b.file, s.Data), nif.Get(b.file, s.Basis); data != nil && basis != nil {
		end := uint64(at) + uint64(basis.NumControlPoints)*uint64(width)
		if r != nil && end <= uint64(len(data.Compact)) && b.charge(4*int(end-uint64(at))) {
			return anim.CompactBSpline[T](s.StartTime, s.StopTime,
				slices.Clone(data.Compact[at:end]), r.Offset, r.HalfRange)
		}
		if r == nil && end <= uint64(len(data.Floats)) && b.charge(4*int(end-uint64(at))) {
			return anim.BSpline[T](s.StartTime, s.StopTime, slices.Clone(data.Floats[at:end]))
		}
	}
	if b.budget >= 0 {
		b.warnOnce(WarnClipSpline, "the control points of a B-spline, from number %d on, are not in the file", at)
	}
	return nil
}

func (b *clipBuilder) floatCurve(source block.Block) anim.Curve[float32] {
	switch s := source.(type) {
	case *block.NiFloatData:
		return plainCurve(b, s.Data)
	case *block.NiFloatInterpolator:
		return curveOr(b.floatCurve(keysAt(b, s.Data)), s.Value, s.Value)
	case *block.NiBSplineFloatInterpolator:
		return curveOr(splineCurve[float32](b, &s.NiBSplineInterpolator, s.Handle, 1, nil), s.Value, s.Value)
	case *block.NiBSplineCompFloatInterpolator:
		return curveOr(splineCurve[float32](b, &s.NiBSplineInterpolator, s.Handle, 1, &s.Range), s.Value, s.Value)
	}
	return nil
}

// keysAt returns the linked block if it has the link's type, so that no link can lead back to an interpolator.
func keysAt[T any](b *clipBuilder, link block.Ref[T]) block.Block {
	if nif.Get(b.file, link) == nil {
		return nil
	}
	return b.file.Block(link.Index())
}

func (b *clipBuilder) vectorCurve(source block.Block) anim.Curve[mgl32.Vec3] {
	switch s := source.(type) {
	case *block.NiPosData:
		return plainCurve(b, s.Data)
	case *block.NiColorData:
		return keyedCurve(b, s.Data, func(c block.Color4) mgl32.Vec3 { return mgl32.Vec4(c).Vec3() })
	case *block.NiPoint3Interpolator:
		return curveOr(b.vectorCurve(keysAt(b, s.Data)), s.Value, s.Value[:]...)
	case *block.NiColorInterpolator:
		return curveOr(b.vectorCurve(keysAt(b, s.Data)), mgl32.Vec4(s.Value).Vec3(), s.Value[:]...)
	case *block.NiBSplinePoint3Interpolator:
		return curveOr(splineCurve[mgl32.Vec3](b, &s.NiBSplineInterpolator, s.Handle, 3, nil), s.Value, s.Value[:]...)
	case *block.NiBSplineCompPoint3Interpolator:
		return curveOr(splineCurve[mgl32.Vec3](b, &s.NiBSplineInterpolator, s.Handle, 3, &s.Range),
			s.Value, s.Value[:]...)
	}
	return nil
}

func (b *clipBuilder) boolCurve(source block.Block) anim.Curve[bool] {
	isOn := func(v uint8) bool { return v != 0 }
	switch s := source.(type) {
	case *block.NiVisData:
		return keyedCurve(b, block.KeyGroup[uint8]{Keys: s.Keys}, isOn)
	case *block.NiBoolData:
		return keyedCurve(b, s.Data, isOn)
	case *block.NiBoolInterpolator:
		if curve := b.boolCurve(keysAt(b, s.Data)); curve != nil || s.Value > 1 {
			return curve
		}
		return anim.Fixed(isOn(s.Value))
	}
	return nil
}

func (b *clipBuilder) transformCurves(source block.Block) anim.TransformChannel {
	switch s := source.(type) {
	case *block.NiTransformData:
		return anim.TransformChannel{
			Translation: plainCurve(b, s.Translations), Rotation: b.rotationCurve(s), Scale: plainCurve(b, s.Scales),
		}
	case *block.NiTransformInterpolator:
		return b.withPose(b.transformCurves(keysAt(b, s.Data)), s.Value)
	case *block.NiBSplineTransformInterpolator:
		return b.splineTransform(s, nil, nil, nil)
	case *block.NiBSplineCompTransformInterpolator:
		return b.splineTransform(&s.NiBSplineTransformInterpolator,
			&s.TranslationRange, &s.RotationRange, &s.ScaleRange)
	case *block.NiPathInterpolator:
		return b.pathCurves(s.Path)
	case *block.NiLookAtInterpolator, *block.BSTreadTransfInterpolator:
		b.warnOnce(WarnClipUnsupported, "%s is not played", block.TypeOf(source))
	}
	return anim.TransformChannel{}
}

func (b *clipBuilder) splineTransform(
	s *block.NiBSplineTransformInterpolator, translation, rotation, scale *block.SplineRange,
) anim.TransformChannel {
	return b.withPose(anim.TransformChannel{
		Translation: splineCurve[mgl32.Vec3](b, &s.NiBSplineInterpolator, s.Translation, 3, translation),
		Rotation:    splineCurve[mgl32.Quat](b, &s.NiBSplineInterpolator, s.Rotation, 4, rotation),
		Scale:       splineCurve[float32](b, &s.NiBSplineInterpolator, s.Scale, 1, scale),
	}, s.Value)
}

// withPose fills the parts without a curve from an interpolator's fixed pose.
func (b *clipBuilder) withPose(c anim.TransformChannel, pose block.Pose) anim.TransformChannel {
	translation, rotation, scale := pose.Parts(b.file.Header.Version)
	if translation {
		c.Translation = curveOr(c.Translation, pose.Translation, pose.Translation[:]...)
	}
	if rotation {
		c.Rotation = curveOr(c.Rotation, pose.Rotation, pose.Rotation.W, pose.Rotation.X())
	}
	if scale {
		c.Scale = curveOr(c.Scale, pose.Scale, pose.Scale)
	}
	return c
}

// eulerOrders lists the axes in the order in which each of Morrowind's orders turns about them.
var eulerOrders = [][3]int{
	{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}, {0, 1, 0}, {1, 2, 1}, {2, 0, 2},
}

func (b *clipBuilder) rotationCurve(data *block.NiTransformData) anim.Curve[mgl32.Quat] {
	if data.Rotations.Type != block.KeyEuler {
		return plainCurve(b, data.Rotations)
	}
	angles := [3]anim.Curve[float32]{
		plainCurve(b, data.Euler[0]), plainCurve(b, data.Euler[1]), plainCurve(b, data.Euler[2]),
	}
	usual := anim.Euler(angles[0], angles[1], angles[2])
	if usual == nil || data.EulerOrder == 0 || data.EulerOrder >= uint32(len(eulerOrders)) {
		return usual
	}
	return &orderedEuler{usual, angles, eulerOrders[data.EulerOrder]}
}

// orderedEuler turns about the axes in another order than its Curve, whose knots it has.
type orderedEuler struct {
	anim.Curve[mgl32.Quat]
	angles [3]anim.Curve[float32]
	order  [3]int
}

func (e *orderedEuler) At(t float32) mgl32.Quat {
	q := mgl32.QuatIdent()
	for _, i := range e.order {
		if angle := e.angles[i]; angle != nil {
			q = mgl32.QuatRotate(angle.At(t), mgl32.Ident3().Col(i)).Mul(q)
		}
	}
	return q
}

func (b *clipBuilder) pathCurves(path block.Path) anim.TransformChannel {
	points := b.vectorCurve(keysAt(b, path.Points))
	progress := b.floatCurve(keysAt(b, path.Progress))
	if points == nil || progress == nil || !b.charge(64*pathSteps) {
		return anim.TransformChannel{}
	}
	if path.Flags&block.PathFollow != 0 {
		b.warnOnce(WarnClipUnsupported, "turning to follow a path is not played")
	}
	c := &pathCurve{points: points, progress: progress}
	if path.Flags&block.PathConstantVelocity != 0 {
		c.pace = evenPace(points)
	}
	return anim.TransformChannel{Translation: c}
}

// pathSteps is the number of straight pieces by which a path is measured.
const pathSteps = 512

// evenPace returns the curve from a share of a path's length to its parameter, or nil if it has no length.
func evenPace(points anim.Curve[mgl32.Vec3]) anim.Curve[float32] {
	keys := make([]anim.Key[float32], pathSteps+1)
	for i := 1; i <= pathSteps; i++ {
		keys[i].Value = float32(i) / pathSteps
		keys[i].Time = keys[i-1].Time + points.At(keys[i].Value).Sub(points.At(keys[i-1].Value)).Len()
	}
	for i := range keys {
		keys[i].Time /= keys[pathSteps].Time
	}
	return anim.Keyed(anim.Linear, keys)
}

// pathCurve is a position along a path whose parameter runs from 0 to 1.
type pathCurve struct {
	points         anim.Curve[mgl32.Vec3]
	progress, pace anim.Curve[float32]
}

func (c *pathCurve) At(t float32) mgl32.Vec3 {
	share := c.progress.At(t)
	if share < 0 || share > 1 {
		share -= float32(math.Floor(float64(share)))
	}
	if c.pace != nil {
		share = c.pace.At(share)
	}
	return c.points.At(share)
}

func (c *pathCurve) Knots() ([]float32, anim.Interpolation) {
	times, _ := c.progress.Knots()
	return times, anim.Quadratic
}
