package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/internal/gltf"
)

// clipWriter writes one clip as an animation: one pass from its start or, if it reverses, there and back.
type clipWriter struct {
	*builder
	clip    *anim.Clip
	out     gltf.Animation
	written map[nodePath]bool
	lists   []timeList
}

type nodePath struct {
	node int
	path gltf.Path
}

// timeList is an accessor of key times, which channels can share.
type timeList struct {
	seconds  []float32
	accessor int
}

// moment is a key: when it comes in the animation, and the time at which the curves give its value.
type moment struct{ seconds, at float32 }

func (b *builder) addAnimations() {
	clips := slices.Concat(b.Clips.Sequences, b.Clips.Ambient)
	others := 0
	for i, clip := range clips {
		t := clipWriter{builder: b, clip: clip, written: map[nodePath]bool{}}
		t.out.Name = cmp.Or(clip.Name, fmt.Sprintf("sequence %d", i+1))
		if b.afford(8 * (len(clip.Transforms) + len(clip.Floats))) {
			t.addTransforms()
			others += t.addMorphs() + len(clip.Colors) + len(clip.Visibility)
		}
		if len(t.out.Channels) > 0 {
			b.doc.Animations = append(b.doc.Animations, t.out)
		}
	}
	b.report.Animations = len(b.doc.Animations)
	if b.animationValues > maxAnimationValues {
		b.warnf(WarnAnimationLimit, "the animations need more than %d MiB; the rest are left out",
			maxAnimationValues*4>>20)
	}
	if others > 0 {
		b.warnf(WarnChannelsLeftOut, "glTF animates only transforms and morphs, so %d of the channels are left out",
			others)
	}
}

// afford counts some values against the limit, and reports whether they fit.
func (b *builder) afford(values int) bool {
	b.animationValues += values
	return b.animationValues <= maxAnimationValues
}

func (t *clipWriter) addTransforms() {
	// glTF allows one channel for each value, so the last of the highest priority has it.
	channels := slices.Clone(t.clip.Transforms)
	slices.Reverse(channels)
	slices.SortStableFunc(channels, func(a, b anim.TransformChannel) int { return cmp.Compare(b.Priority, a.Priority) })
	for _, c := range channels {
		i, ok := t.rig.Find(c.Node)
		if !ok || t.nodes[i] < 0 {
			continue
		}
		addCurve(t, nodePath{t.nodes[i], gltf.Translation}, c.Translation, func(to []float32, v mgl32.Vec3) []float32 {
			v = pointToYUp(v)
			return append(to, v[:]...)
		})
		var last mgl32.Vec4
		addCurve(t, nodePath{t.nodes[i], gltf.Rotation}, c.Rotation, func(to []float32, q mgl32.Quat) []float32 {
			v := rotationToYUp(q)
			if v.Dot(last) < 0 { // some players take the long way round
				v = v.Mul(-1)
			}
			last = v
			return append(to, v[:]...)
		})
		addCurve(t, nodePath{t.nodes[i], gltf.Scale}, c.Scale,
			func(to []float32, s float32) []float32 { return append(to, s, s, s) })
	}
}

func addCurve[T anim.Value](t *clipWriter, target nodePath, curve anim.Curve[T], put func([]float32, T) []float32) {
	if curve == nil || t.written[target] || !t.afford(channelValues) {
		return
	}
	t.addChannel(target, t.keyTimes(curve.Knots()), 4,
		func(to []float32, at float32) []float32 { return put(to, curve.At(at)) })
}

// addMorphs adds a channel for each shape whose morphs the clip drives. It returns the number of other float channels.
func (t *clipWriter) addMorphs() (others int) {
	curves := map[int][]anim.Curve[float32]{}
	var shapes []int
	channels := slices.Clone(t.clip.Floats)
	slices.SortStableFunc(channels, func(a, b anim.Channel[float32]) int { return cmp.Compare(a.Priority, b.Priority) })
	for _, c := range channels {
		if c.Target.Property != anim.MorphWeight {
			others++
			continue
		}
		i, ok := t.rig.Find(c.Node)
		if !ok || c.Curve == nil || t.nodes[i] < 0 || t.doc.Nodes[t.nodes[i]].Mesh == nil ||
			!t.afford(len(t.Nodes[i].Mesh.Morphs)) {
			continue
		}
		if k := t.Nodes[i].Mesh.MorphIndex(c.Target); k >= 0 {
			if curves[i] == nil {
				curves[i] = make([]anim.Curve[float32], len(t.Nodes[i].Mesh.Morphs))
				shapes = append(shapes, i)
			}
			curves[i][k] = c.Curve
		}
	}
	for _, i := range shapes {
		t.addWeights(i, curves[i])
	}
	return others
}

// addWeights writes all the morphs of a shape as one channel, as glTF demands, with a key wherever any of them has one.
func (t *clipWriter) addWeights(shape int, curves []anim.Curve[float32]) {
	var times []float32
	for _, curve := range curves {
		if curve != nil && t.afford(channelValues) {
			times = append(times, t.keyTimes(curve.Knots())...)
		}
	}
	slices.Sort(times)
	weights := make([]float32, len(curves))
	copy(weights, t.Nodes[shape].MorphWeights)
	target := nodePath{t.nodes[shape], gltf.Weights}
	t.addChannel(target, slices.Compact(times), len(curves), func(to []float32, at float32) []float32 {
		for k, curve := range curves {
			if curve != nil {
				weights[k] = curve.At(at)
			}
		}
		return append(to, weights...)
	})
}

// rate returns the seconds of the curves that pass in one second.
func (t *clipWriter) rate() float64 {
	if rate := math.Abs(float64(t.clip.Frequency)); rate > 1e-6 && rate < 1e6 {
		return rate
	}
	return 1
}

// keyTimes returns the ascending times, within the clip, between which straight lines follow a curve closely.
// They are the knots, even samples between the knots of a bent curve, and a time just before each jump.
func (t *clipWriter) keyTimes(knots []float32, between anim.Interpolation) []float32 {
	start, stop := t.clip.Start, t.clip.Start+t.clip.Duration()
	first, _ := slices.BinarySearch(knots, start)
	end, _ := slices.BinarySearch(knots, stop)
	if !(start < stop) {
		return []float32{start}
	}
	spacing := max(t.rate()/samplesPerSecond, float64(t.clip.Duration())/maxSamples)
	times := []float32{start}
	for i := first; i <= end; i++ {
		from, to := times[len(times)-1], stop
		if i < end {
			to = knots[i]
		}
		jumps := i < len(knots) && knots[i] == to && (between == anim.Constant || i+1 < len(knots) && knots[i+1] == to)
		if between != anim.Linear && between != anim.Constant && i > 0 && i < len(knots) {
			span := float64(to) - float64(from)
			for k, n := 1.0, math.Round(span/spacing); k < n; k++ {
				times = append(times, from+float32(span*k/n))
			}
		}
		if before := min(to-jumpSeconds, math.Nextafter32(to, start)); jumps && before > times[len(times)-1] {
			times = append(times, before)
		}
		times = append(times, to)
	}
	t.afford(len(times))
	return slices.Compact(times)
}

// moments lays times of the curves out as the clip plays them. Their seconds grow strictly.
func (t *clipWriter) moments(times []float32) []moment {
	if t.clip.Frequency < 0 {
		slices.Reverse(times)
	}
	moments := make([]moment, 0, len(times))
	add := func(played float64, at float32) {
		seconds := float32(played / t.rate())
		if len(moments) == 0 {
			moments = append(moments, moment{0, at})
		} else if seconds > moments[len(moments)-1].seconds && seconds < math.MaxFloat32 {
			moments = append(moments, moment{seconds, at})
		}
	}
	for _, at := range times {
		add(math.Abs(float64(at)-float64(times[0])), at)
	}
	if t.clip.Cycle == anim.Reverse {
		for _, at := range slices.Backward(times) {
			add(2*float64(t.clip.Duration())-math.Abs(float64(at)-float64(times[0])), at)
		}
	}
	return moments
}

// addChannel writes one channel, unless it is past the limit. put appends the at most width numbers of one key.
func (t *clipWriter) addChannel(
	target nodePath, times []float32, width int, put func(to []float32, at float32) []float32,
) {
	moments := t.moments(times)
	if len(moments) == 0 || !t.afford(len(moments)*width) {
		return
	}
	seconds := make([]float32, len(moments))
	values := make([]float32, 0, len(moments)*width)
	for i, m := range moments {
		seconds[i], values = m.seconds, put(values, m.at)
	}
	t.written[target] = true
	t.doc.AddChannel(&t.out, target.node, target.path, t.timeAccessor(seconds), values)
}

// timeAccessor returns an accessor of key times, which is one of the last few if that has the same times.
func (t *clipWriter) timeAccessor(seconds []float32) int {
	const remembered = 8
	for _, list := range t.lists[max(len(t.lists)-remembered, 0):] {
		if slices.Equal(list.seconds, seconds) {
			return list.accessor
		}
	}
	t.lists = append(t.lists, timeList{seconds, t.doc.Bounded(seconds, 1, gltf.Other)})
	return t.lists[len(t.lists)-1].accessor
}
