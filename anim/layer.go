package anim

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Layer is a clip being played on a [Stack]. Its fields may be changed between calls on the stack.
type Layer struct {
	Speed  float32 // 1 at first; a negative one plays backwards
	Weight float32 // 1 at first
	Paused bool    // stops the clip, but not its blending in or out
	Mask   Mask    // nil counts every bone in full

	handle Handle
	clip   *Clip
	head   playhead
	placed bool // the playhead has not moved since it was put where it is
	marks  []mark

	level   float64 // of blending, from 0 to 1
	ramp    float64 // seconds until level is 1 or, if leaving, 0
	leaving bool
	ended   bool
	weight  float64 // EffectiveWeight, as of the current call on the stack

	root     Curve[mgl32.Vec3] // the accumulation root's translation, or nil
	rootBone int
}

// mark is a text key at its distance from the start of the clip.
type mark struct {
	at   float64
	key  TextKey
	tick uint64 // when it last fired
}

func newLayer(h Handle, clip *Clip) *Layer {
	l := &Layer{Speed: 1, Weight: 1, handle: h, clip: clip, head: newPlayhead(clip), placed: true}
	for _, key := range clip.TextKeys {
		l.marks = append(l.marks, mark{at: min(max(tame(key.Time)-l.head.start, 0), l.head.length), key: key})
	}
	slices.SortStableFunc(l.marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	return l
}

// Handle returns the handle of the layer's clip.
func (l *Layer) Handle() Handle { return l.handle }

// Time returns the time at which the clip's curves are sampled.
func (l *Layer) Time() float32 { return l.head.time() }

// Seek goes to a time of the clip's curves, which is wrapped or clamped by its cycle. No text key on the way fires
// and no root motion results.
func (l *Layer) Seek(t float32) {
	offset := tame(t) - l.head.start
	if l.head.cycle == Clamp {
		offset = max(offset, 0) // only a clip's phase makes it wait
	}
	l.head.seek(offset)
	l.placed = true
}

// Finished reports whether a [Clamp] clip has reached the end towards which it is playing.
func (l *Layer) Finished() bool {
	if tame(l.Speed)*l.clip.rate() < 0 {
		return l.head.cycle == Clamp && l.head.at <= 0
	}
	return l.head.cycle == Clamp && l.head.at == l.head.length
}

// EffectiveWeight returns the product of the layer's weight, its clip's, and how far it has blended in.
func (l *Layer) EffectiveWeight() float32 {
	return narrow(max(tame(l.Weight), 0) * max(orOne(l.clip.Weight), 0) * l.level)
}

// Stop blends the layer out over some seconds, after which it leaves the stack. It never prolongs a blend out.
func (l *Layer) Stop(blend float32) {
	seconds := max(tame(blend), 0)
	if l.leaving {
		seconds = min(seconds, l.ramp)
	}
	l.leaving, l.ramp = true, seconds
	l.fade(0)
}

// enter blends the layer in. It never prolongs a blend in.
func (l *Layer) enter(blend float32) {
	seconds := max(tame(blend), 0)
	if !l.leaving && (l.ramp > 0 || l.level == 1) {
		seconds = min(seconds, l.ramp)
	}
	l.leaving, l.ramp = false, seconds
	l.fade(0)
}

func (l *Layer) fade(seconds float64) {
	goal := 1.0
	if l.leaving {
		goal = 0
	}
	if seconds >= l.ramp {
		l.level, l.ramp = goal, 0
		return
	}
	l.level += (goal - l.level) * seconds / l.ramp
	l.ramp -= seconds
}

func (l *Layer) weightOn(bone int) float64 {
	if bone < len(l.Mask) {
		return l.weight * max(tame(l.Mask[bone]), 0)
	}
	return l.weight
}
