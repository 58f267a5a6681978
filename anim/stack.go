package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Stack plays and blends layers of clips on one model. Once its buffers have grown, a tick allocates nothing.
type Stack struct {
	// KeepRootMotion leaves the accumulation root's movement in the pose, so that there is none to take.
	KeepRootMotion bool

	clips  *Registry
	rig    *Rig
	layers []*Layer

	translations curveSet[mgl32.Vec3]
	rotations    curveSet[mgl32.Quat]
	scales       curveSet[float32]
	floats       curveSet[float32]
	colors       curveSet[mgl32.Vec3]
	visibility   curveSet[bool]

	tick   uint64
	events []Event
	heard  map[string]*Layer // who fired each text in this tick
	motion vector
}

// NewStack returns an empty stack that plays a registry's clips on a rig.
func NewStack(clips *Registry, rig *Rig) *Stack { return &Stack{clips: clips, rig: rig} }

// Layers returns the layers, oldest first. The slice is the stack's own, and is valid until its next call.
func (s *Stack) Layers() []*Layer { return s.layers }

// Play makes a clip the only one, blending it in and all others out over some seconds. If the clip is on the stack
// already its layer carries on, so Play can be called on every tick; [Layer.Seek] starts it again.
// A handle that has no clip changes nothing, and gives nil.
func (s *Stack) Play(h Handle, blend float32) *Layer {
	layer := s.Add(h, blend)
	if layer == nil {
		return nil
	}
	for _, other := range s.layers {
		if other != layer {
			other.Stop(blend)
		}
	}
	s.prune()
	return layer
}

// Add is [Stack.Play], except that it leaves the other layers as they are.
func (s *Stack) Add(h Handle, blend float32) *Layer {
	clip := s.clips.Clip(h)
	if clip == nil {
		return nil
	}
	i := slices.IndexFunc(s.layers, func(l *Layer) bool { return l.handle == h })
	if i < 0 {
		i = len(s.layers)
		s.layers = append(s.layers, newLayer(h, clip))
		s.bind(s.layers[i])
	}
	s.layers[i].enter(blend)
	return s.layers[i]
}

// Advance moves every layer on by some seconds, and removes those that have blended out or lost their clip.
// A negative step rewinds the clips and leaves the blends alone. NaN is no step. The cost does not depend on the step.
func (s *Stack) Advance(seconds float32) {
	step := tame(seconds)
	s.prune()
	s.tick++
	s.events = s.events[:0]
	clear(s.heard)
	var motion mean
	for _, l := range s.layers {
		audible := l.weight > 0
		l.fade(max(step, 0))
		l.weight = float64(l.EffectiveWeight())
		var r route
		from := l.Time()
		if !l.Paused {
			l.head.move(step*tame(l.Speed)*l.clip.rate(), &r)
		}
		if audible || l.weight > 0 {
			s.fire(l, &r)
		}
		l.placed = l.placed && r.count == 0
		if l.root != nil && !s.KeepRootMotion {
			motion.add(l.travel(from, r.wraps), l.weightOn(l.rootBone), lerp)
		}
	}
	s.motion = s.motion.Add(motion.value)
	s.prune()
}

// prune removes the layers that can no longer contribute, and notes the weights of the others.
func (s *Stack) prune() {
	before := len(s.layers)
	s.layers = slices.DeleteFunc(s.layers, func(l *Layer) bool {
		l.weight = float64(l.EffectiveWeight())
		l.ended = l.leaving && l.level == 0 || s.clips.Clip(l.handle) == nil
		return l.ended
	})
	if len(s.layers) < before {
		s.translations.prune()
		s.rotations.prune()
		s.scales.prune()
		s.floats.prune()
		s.colors.prune()
		s.visibility.prune()
	}
}

// TakeRootMotion returns how far the accumulation root has moved over the ground since the last call, in the space
// of its parent. Z is 0: rising and falling stay in the pose. Each tick's share is the weighted mean over the layers
// whose clips move the root.
func (s *Stack) TakeRootMotion() mgl32.Vec3 {
	motion := fromVector[mgl32.Vec3](s.motion)
	s.motion = vector{}
	return motion
}

// travel returns the root's movement over the ground from an earlier time to now.
func (l *Layer) travel(from float32, wraps float64) vector {
	moved := toVector(l.root.At(l.Time())).Sub(toVector(l.root.At(from)))
	if wraps != 0 {
		pass := toVector(l.root.At(l.clip.Stop)).Sub(toVector(l.root.At(l.clip.Start)))
		moved = moved.Add(pass.Mul(wraps))
	}
	return vector{moved[0], moved[1]}
}

// inPlace is the translation of an accumulation root, which stays over the spot where its clip begins.
type inPlace struct {
	Curve[mgl32.Vec3]
	stack *Stack
	spot  mgl32.Vec3
}

func (c *inPlace) At(t float32) mgl32.Vec3 {
	v := c.Curve.At(t)
	if c.stack.KeepRootMotion {
		return v
	}
	return mgl32.Vec3{c.spot[0], c.spot[1], v[2]}
}
