package anim

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Pose is the state of a model at one moment. The zero value is ready for [Stack.Sample], which reuses its slices.
type Pose struct {
	Transforms []Transform // one for each bone of the rig
	Moved      []bool      // for each bone, whether a layer drives any of its transform

	// The values that some layer drives, ordered by bone.
	Floats     []Driven[float32]
	Colors     []Driven[mgl32.Vec3]
	Visibility []Driven[bool]
}

// Driven is the value of one property of one bone.
type Driven[T Value] struct {
	Bone   int
	Target Target
	Value  T
}

// Sample blends the layers into a pose.
//
// For each value, the layers that drive it with one priority give their weighted mean; for a switch, the majority
// by weight. Each higher priority then covers what lies below by the sum of its weights, up to 1. So a value that
// only one layer drives has that layer's value at any weight above 0.
func (s *Stack) Sample(p *Pose) {
	s.prune()
	s.sample(p, len(s.layers) == 1)
}

func (s *Stack) sample(p *Pose, alone bool) {
	p.Transforms, p.Moved = p.Transforms[:0], p.Moved[:0]
	for i := range s.rig.bones {
		p.Transforms = append(p.Transforms, s.rig.bones[i].Rest)
		p.Moved = append(p.Moved, false)
	}
	s.translations.sample(alone, func(at *slot, v mgl32.Vec3) { p.moved(at).Translation = v })
	s.rotations.sample(alone, func(at *slot, v mgl32.Quat) { p.moved(at).Rotation = v })
	s.scales.sample(alone, func(at *slot, v float32) { p.moved(at).Scale = v })
	p.Floats = s.floats.collect(alone, p.Floats[:0])
	p.Colors = s.colors.collect(alone, p.Colors[:0])
	p.Visibility = s.visibility.collect(alone, p.Visibility[:0])
}

func (p *Pose) moved(at *slot) *Transform {
	p.Moved[at.bone] = true
	return &p.Transforms[at.bone]
}

// bind looks up the bones of a new layer's channels, so that sampling needs no names.
func (s *Stack) bind(l *Layer) {
	root, hasRoot := s.rig.Find(l.clip.Root)
	for _, c := range l.clip.Transforms {
		bone, ok := s.rig.Find(c.Node)
		if !ok {
			continue
		}
		if hasRoot && bone == root && c.Translation != nil {
			l.root, l.rootBone = c.Translation, bone
			c.Translation = &inPlace{c.Translation, s, c.Translation.At(l.clip.Start)}
		}
		s.translations.add(slot{bone: bone}, c.Priority, l, c.Translation)
		s.rotations.add(slot{bone: bone}, c.Priority, l, c.Rotation)
		s.scales.add(slot{bone: bone}, c.Priority, l, c.Scale)
	}
	s.floats.bind(s.rig, l, l.clip.Floats)
	s.colors.bind(s.rig, l, l.clip.Colors)
	s.visibility.bind(s.rig, l, l.clip.Visibility)
}

// slot identifies one animated value.
type slot struct {
	bone   int
	target Target
}

func (a slot) compare(b slot) int {
	return cmp.Or(cmp.Compare(a.bone, b.bone), cmp.Compare(a.target.Property, b.target.Property),
		cmp.Compare(a.target.Index, b.target.Index), cmp.Compare(a.target.Name, b.target.Name))
}

// source is one layer's curve for a slot.
type source[T Value] struct {
	slot     slot
	priority uint8
	last     bool // of its slot
	layer    *Layer
	curve    Curve[T]
}

// curveSet holds all layers' curves of one kind. When settled they are ordered by slot and priority, which makes
// blending a single pass.
type curveSet[T Value] struct {
	sources []source[T]
	settled bool
}

func (b *curveSet[T]) add(at slot, priority uint8, l *Layer, curve Curve[T]) {
	if curve != nil {
		b.sources = append(b.sources, source[T]{slot: at, priority: priority, layer: l, curve: curve})
		b.settled = false
	}
}

func (b *curveSet[T]) bind(rig *Rig, l *Layer, channels []Channel[T]) {
	for _, c := range channels {
		if bone, ok := rig.Find(c.Node); ok {
			b.add(slot{bone, c.Target}, c.Priority, l, c.Curve)
		}
	}
}

func (b *curveSet[T]) prune() {
	b.sources = slices.DeleteFunc(b.sources, func(s source[T]) bool { return s.layer.ended })
	b.settled = false
}

// settle orders the sources. Of a clip's channels for one slot, the last of the highest priority stays.
func (b *curveSet[T]) settle() {
	slices.SortStableFunc(b.sources, func(x, y source[T]) int { return x.slot.compare(y.slot) })
	kept := b.sources[:0]
	for _, s := range b.sources {
		if n := len(kept) - 1; n >= 0 && kept[n].slot == s.slot && kept[n].layer == s.layer {
			if s.priority < kept[n].priority {
				continue
			}
			kept = kept[:n]
		}
		kept = append(kept, s)
	}
	slices.SortStableFunc(kept, func(x, y source[T]) int {
		return cmp.Or(x.slot.compare(y.slot), cmp.Compare(x.priority, y.priority))
	})
	for i := range kept {
		kept[i].last = i+1 == len(kept) || kept[i+1].slot != kept[i].slot
	}
	b.sources, b.settled = kept, true
}

func (b *curveSet[T]) collect(alone bool, list []Driven[T]) []Driven[T] {
	b.sample(alone, func(at *slot, v T) { list = append(list, Driven[T]{at.bone, at.target, v}) })
	return list
}

// sample gives set the value of each slot that has any weight. A stack of one layer has nothing to blend.
func (b *curveSet[T]) sample(alone bool, set func(*slot, T)) {
	if !b.settled {
		b.settle()
	}
	if !alone {
		b.blend(set)
		return
	}
	for i := range b.sources {
		if s := &b.sources[i]; s.layer.weightOn(s.slot.bone) > 0 {
			set(&s.slot, s.curve.At(s.layer.Time()))
		}
	}
}

func (b *curveSet[T]) blend(set func(*slot, T)) {
	mix := lerp
	if is[mgl32.Quat, T]() {
		mix = shortArc
	}
	var (
		level, below mean
		value        T
		count        int
	)
	for i := range b.sources {
		s := &b.sources[i]
		if weight := s.layer.weightOn(s.slot.bone); weight > 0 {
			value = s.curve.At(s.layer.Time())
			level.add(toVector(value), weight, mix)
			count++
		}
		if s.last || b.sources[i+1].priority != s.priority {
			below.cover(level, mix)
			level = mean{}
		}
		if !s.last {
			continue
		}
		if count > 1 { // a lone value keeps its bits
			value = fromVector[T](below.value)
		}
		if count > 0 {
			set(&s.slot, value)
		}
		below, count = mean{}, 0
	}
}

func shortArc(a, b vector, u float64) vector { return arc(a, nearest(a, b), u) }

// mean is a running weighted mean.
type mean struct {
	value  vector
	weight float64
}

type mixer func(a, b vector, u float64) vector

func (m *mean) add(v vector, weight float64, mix mixer) {
	if m.weight == 0 && weight > 0 {
		m.value = v
	} else if weight > 0 {
		m.value = mix(m.value, v, weight/(m.weight+weight))
	}
	m.weight += weight
}

// cover lays a mean of higher priority over m.
func (m *mean) cover(top mean, mix mixer) {
	if m.weight == 0 || top.weight >= 1 {
		*m = top
	} else if top.weight > 0 {
		m.value = mix(m.value, top.value, top.weight)
	}
}
