package scene

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/ecs"
)

// Animator plays clips on an [Instance]. Every actor has one, and so has every placed model with clips.
// Use it while holding its store for writing, or between frames.
type Animator struct {
	// Stack plays sequences, and any other clip of [World.Clips].
	// It keeps root motion in the pose, except for an actor.
	Stack *anim.Stack
	// Ambient plays the model's ambient clips. Where both drive a value, Stack wins; a node's transform is one value.
	Ambient *anim.Stack

	poser
	sharedClips *sharedClips
	playing     bool // whether the last pose had a layer
	events      []anim.Event
}

// TextKeys marks an [Instance] for the rest of the frame in which its clips passed them. The slice is then reused.
type TextKeys []anim.Event

// RootMotion marks an [Instance] for the rest of the frame in which root motion moved it.
// Its Transform already has the step.
type RootMotion struct {
	Step mgl32.Vec3 // in the space of the entity's parent
}

// Sequence returns the handle of the model's first sequence with a name, in any letter case, or 0.
func (a *Animator) Sequence(name string) anim.Handle {
	for i, clip := range a.model.Clips.Sequences {
		if strings.EqualFold(clip.Name, name) {
			return a.sharedClips.sequences[i]
		}
	}
	return 0
}

// Play blends a sequence in, and the others out, over some seconds. It returns nil if the model has none of that name.
func (a *Animator) Play(name string, blend float32) *anim.Layer {
	return a.Stack.Play(a.Sequence(name), blend)
}

// advance moves the clips on and poses the nodes. It reports false if nothing plays and all is at rest.
func (a *Animator) advance(seconds float32) bool {
	playing := len(a.Ambient.Layers())+len(a.Stack.Layers()) > 0
	if !playing && !a.playing {
		return false
	}
	a.playing = playing
	a.Ambient.Advance(seconds)
	a.Stack.Advance(seconds)
	a.applyStacks(a.Ambient, a.Stack)
	a.events = append(a.events[:0], a.Ambient.Events()...)
	a.events = append(a.events, a.Stack.Events()...)
	return true
}

// takeStep returns the root motion so far, in the model's space.
func (a *Animator) takeStep() mgl32.Vec3 {
	step := a.Stack.TakeRootMotion()
	if step == (mgl32.Vec3{}) {
		return step
	}
	for _, layer := range a.Stack.Layers() {
		clip := a.sharedClips.clips.Clip(layer.Handle())
		if clip == nil {
			continue
		}
		if i, ok := a.sharedClips.rig.Find(clip.Root); ok {
			for ; a.nodes[i].Parent >= 0 && a.nodes[i].Parent < i; i = a.nodes[i].Parent {
				step = a.nodes[a.nodes[i].Parent].Local.vector(step)
			}
			break
		}
	}
	return step
}

// vector returns v scaled and turned, but not moved.
func (t Transform) vector(v mgl32.Vec3) mgl32.Vec3 { return t.Rotation.Rotate(v.Mul(t.Scale)) }

// sharedClips is what all the placements of a model share.
type sharedClips struct {
	model              *Model
	clips              *anim.Registry
	rig                *anim.Rig
	sequences, ambient []anim.Handle
	used               bool
}

func newSharedClips(clips *anim.Registry, model *Model) *sharedClips {
	r := &sharedClips{model: model, clips: clips, rig: model.Rig()}
	for _, clip := range model.Clips.Sequences {
		r.sequences = append(r.sequences, clips.Add("", clip))
	}
	for _, clip := range model.Clips.Ambient[:min(len(model.Clips.Ambient), maxAmbientClips)] {
		r.ambient = append(r.ambient, clips.Add("", clip))
	}
	return r
}

// animator returns one that plays the ambient clips.
func (r *sharedClips) animator() *Animator {
	a := &Animator{
		Stack: anim.NewStack(r.clips, r.rig), Ambient: anim.NewStack(r.clips, r.rig),
		poser: poser{model: r.model}, sharedClips: r,
	}
	a.Stack.KeepRootMotion, a.Ambient.KeepRootMotion = true, true
	for _, h := range r.ambient {
		a.Ambient.Add(h, 0)
	}
	return a
}

func (m *Model) animated() bool { return len(m.Clips.Sequences)+len(m.Clips.Ambient) > 0 }

// animatorBytes estimates what each placement of a model keeps for its clips.
func (m *Model) animatorBytes() int {
	if !m.animated() {
		return 0
	}
	const animator, node, sequence, channel = 1024, 256, 16, 256
	bytes := animator + node*len(m.Nodes) + sequence*len(m.Clips.Sequences)
	for _, clip := range append(slices.Clip(m.Clips.Ambient), m.Clips.Sequence(IdleSequence)) {
		if clip != nil {
			bytes += channel * (1 + channelCount(clip))
		}
	}
	return bytes
}

// Animate returns the Animator of an [Instance], giving it one if it has none. For any other entity it returns nil.
func (w *World) Animate(tx *ecs.Tx, root ecs.Entity) (a *Animator) {
	if in, ok := w.Instances.Get(tx, root); ok {
		tx.Scope(func() { a = w.animate(w.Animators.Write(tx), root, in.Model) })
	}
	return a
}

func (w *World) animate(animators ecs.Writer[*Animator], root ecs.Entity, model *Model) *Animator {
	a, _ := animators.Get(root)
	if a != nil {
		return a
	}
	if w.clipsByModel[model] == nil {
		w.clipsByModel[model] = newSharedClips(w.Clips, model)
	}
	a = w.clipsByModel[model].animator()
	a.Play(IdleSequence, 0)
	animators.Insert(root, a)
	return a
}

// releaseClips takes out of the registry the clips of the models whose last Animator has gone.
func (w *World) releaseClips(animators ecs.Writer[*Animator]) {
	if !w.animatorRemovals.moved(animators.Removals()) {
		return
	}
	for _, a := range animators.Reader.All() {
		a.sharedClips.used = true
	}
	for model, r := range w.clipsByModel {
		if !r.used {
			for _, h := range slices.Concat(r.sequences, r.ambient) {
				w.Clips.Release(h)
			}
			delete(w.clipsByModel, model)
		}
		r.used = false
	}
}

// animation copies what the animators drive to the entities.
// It writes only what differs, so that a still model is not dirty.
type animation struct {
	transforms ecs.Writer[Transform]
	flags      ecs.Writer[Flags]
	materials  ecs.Writer[*Material]
	lights     ecs.Writer[*Light]
	weights    ecs.Writer[MorphWeights]
}

func animationSystem(w *World) ecs.System {
	access := ecs.Reads(w.Clock, w.Instances).Writes(w.Animators, w.Transforms,
		w.Flags, w.Materials, w.Lights, w.MorphWeights, w.TextKeys, w.RootMotions)
	return lockingSystem("animation", ecs.Update, access, func(tx *ecs.Tx) {
		s := animation{
			w.Transforms.Write(tx), w.Flags.Write(tx), w.Materials.Write(tx),
			w.Lights.Write(tx), w.MorphWeights.Write(tx),
		}
		animators := w.Animators.Write(tx)
		instances := w.Instances.Read(tx)
		keys := w.TextKeys.Write(tx)
		motions := w.RootMotions.Write(tx)
		w.releaseClips(animators)
		seconds := float32(w.Time(tx).Delta.Seconds())
		for root, a := range animators.Reader.All() {
			in, ok := instances.Get(root)
			if !ok || !a.advance(seconds) {
				continue
			}
			for i := range a.nodes {
				if changed := a.driven[i] | a.before[i]; changed != 0 && s.transforms.Has(in.Node(i)) {
					s.show(in.Node(i), &a.nodes[i], changed)
				}
			}
			if len(a.events) > 0 {
				keys.Insert(root, a.events)
			}
			place, _ := s.transforms.Get(root)
			if step := place.vector(a.takeStep()); step != (mgl32.Vec3{}) && isSane(step[:]...) {
				s.transforms.Edit(root).Translation = place.Translation.Add(step)
				motions.Insert(root, RootMotion{step})
			}
		}
	})
}

func (s *animation) show(e ecs.Entity, node *Node, changed aspects) {
	if changed&drivesTransform != 0 {
		update(s.transforms, e, node.Local)
	}
	if changed&drivesVisibility != 0 {
		flags, _ := s.flags.Get(e)
		update(s.flags, e, flags&^Hidden|node.Flags&Hidden)
	}
	if changed&drivesMaterial != 0 {
		update(s.materials, e, node.Material)
	}
	if changed&drivesLight != 0 {
		update(s.lights, e, node.Light)
	}
	if weights, _ := s.weights.Get(e); changed&drivesMorphs != 0 && !slices.Equal(weights, node.MorphWeights) {
		s.weights.Insert(e, append(weights[:0], node.MorphWeights...))
	}
}

// update gives an entity a value, unless it has it.
func update[T comparable](store ecs.Writer[T], e ecs.Entity, value T) {
	if old, ok := store.Get(e); !ok {
		store.Insert(e, value)
	} else if old != value {
		*store.Edit(e) = value
	}
}

// copyAnimated gives a snapshot its own copies of the materials and lights that animators go on changing.
func (w *World) copyAnimated(tx *ecs.Tx, nodes []Node, places map[ecs.Entity]int) {
	animators, instances := ecs.ReadBoth(tx, w.Animators, w.Instances)
	for root, a := range animators.All() {
		in, _ := instances.Get(root)
		for i := range a.nodes {
			place, ok := places[in.Node(i)]
			if !ok {
				continue
			}
			node, original := &nodes[place], &a.model.Nodes[i]
			if node.Material != nil && node.Material != original.Material {
				node.Material = new(*node.Material)
			}
			if node.Light != nil && node.Light != original.Light {
				node.Light = new(*node.Light)
			}
		}
	}
}
