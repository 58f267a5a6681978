package scene

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// addSequence adds a sequence as one clip. Its entries name their nodes, and the palette of its manager, if it has
// one, says which block each name means.
func (b *clipBuilder) addSequence(s *block.NiControllerSequence) {
	if !b.charge(clipItemBytes) {
		return
	}
	objects := b.paletteOf(nif.Get(b.file, s.Manager))
	node := func(name string) anim.Node {
		if index, ok := objects[name]; ok {
			return b.nodeAt(index)
		}
		return anim.Node{Name: b.name(name)}
	}
	clip := &anim.Clip{
		Name: b.decode(s.Name), Root: node(s.AccumRoot), TextKeys: b.textKeys(nif.Get(b.file, s.TextKeys)),
	}
	if isClipNumber(s.Weight) && s.Weight > 0 {
		clip.Weight = s.Weight
	}
	timing := clipTiming{s.StartTime, s.StopTime, s.Frequency, s.Phase, s.Cycle}
	var old []block.Block // sequences before interpolators are nothing but their controllers
	for _, c := range s.Controlled {
		if !b.charge(clipItemBytes) {
			break
		}
		names := c.Names
		palette := cmp.Or(nif.Get(b.file, c.Palette), nif.Get(b.file, s.Palette))
		if palette != nil && names.Node == "" {
			names = palette.Names(c.Offsets)
		}
		b.charge(len(names.Node) + len(names.PropertyType) + len(names.ControllerType))
		b.charge(len(names.ControllerID) + len(names.InterpolatorID))
		to := channelSink{b, clip, node(names.Node), c.Priority}
		controller := b.file.Block(c.Controller.Index())
		if interpolator := b.file.Block(c.Interpolator.Index()); interpolator != nil {
			to.add(b.sequenceTarget(names, controller), interpolator)
		} else if names.ControllerType == "" && block.As[block.NiTimeController](controller) != nil {
			to.addController(controller)
			old = append(old, controller)
		}
	}
	if timing == (clipTiming{}) && len(old) > 0 {
		timing = sharedTiming(old)
	}
	if nif.Get(b.file, s.Manager) == nil {
		groundRoot(clip)
	}
	timing.apply(clip)
	if s.PlayBackwards {
		clip.Frequency, clip.Phase = -clip.Frequency, clip.Duration()-clip.Phase
	}
	b.Sequences = append(b.Sequences, clip)
}

// nonAccum ends the name of an accumulation root's child, which has the rest of the body's movement.
const nonAccum = " NonAccum"

// groundRoot holds an actor's accumulation root at the origin where a clip leaves it alone and moves its NonAccum
// child. A skeleton has the body's height and facing on the root and a clip has them on the child, so they would count
// twice.
func groundRoot(clip *anim.Clip) {
	find := func(name string) int {
		return slices.IndexFunc(clip.Transforms, func(c anim.TransformChannel) bool { return c.Node.Name == name })
	}
	child, i := find(clip.Root.Name+nonAccum), find(clip.Root.Name)
	if child < 0 {
		return
	}
	body := clip.Transforms[child]
	if i < 0 {
		i = len(clip.Transforms)
		clip.Transforms = append(clip.Transforms, anim.TransformChannel{Node: clip.Root, Priority: body.Priority})
	}
	root := &clip.Transforms[i]
	if root.Translation == nil && body.Translation != nil {
		root.Translation = anim.Fixed(mgl32.Vec3{})
	}
	if root.Rotation == nil && body.Rotation != nil {
		root.Rotation = anim.Fixed(mgl32.QuatIdent())
	}
}

// paletteOf returns the blocks that a manager's sequences mean by each name.
func (b *clipBuilder) paletteOf(manager *block.NiControllerManager) map[string]int {
	if manager == nil {
		return nil
	}
	palette := nif.Get(b.file, manager.Objects)
	if known, ok := b.palettes[palette]; ok || palette == nil {
		return known
	}
	objects := map[string]int{}
	for _, entry := range slices.Backward(palette.Entries) {
		if nif.Get(b.file, entry.Target) != nil {
			objects[entry.Name] = entry.Target.Index()
		}
	}
	if b.palettes == nil {
		b.palettes = map[*block.NiDefaultAVObjectPalette]map[string]int{}
	}
	b.palettes[palette] = objects
	return objects
}

// sharedTiming returns the timing of the first controller with keys, over the range of them all.
func sharedTiming(controllers []block.Block) clipTiming {
	shared := clipTiming{start: 1, frequency: 1}
	for _, c := range controllers {
		t := controllerTiming(block.As[block.NiTimeController](c))
		if !t.valid() {
			continue
		}
		if !shared.valid() {
			shared = t
		}
		shared.start = min(shared.start, t.start)
		shared.stop = max(shared.stop, t.stop)
		shared.phase = 0
	}
	return shared
}

// addTimeline adds a Morrowind .kf file: the whole of it, and then its groups.
func (b *clipBuilder) addTimeline(helper *block.NiSequenceStreamHelper) {
	clip := &anim.Clip{Name: b.decode(helper.Name)}
	controllers := b.controllers(helper.Controller)
	waiting := controllers
	for _, extra := range b.extraData(&helper.NiObjectNET) {
		clip.TextKeys = append(clip.TextKeys, b.textKeys(block.As[block.NiTextKeyExtraData](extra))...)
		if name := block.As[block.NiStringExtraData](extra); name != nil && len(waiting) > 0 {
			channelSink{b, clip, anim.Node{Name: b.name(name.Value)}, 0}.addController(waiting[0])
			waiting = waiting[1:]
		}
	}
	sharedTiming(controllers).apply(clip)
	clip.Root = bipedRoot(clip)
	b.Sequences = append(b.Sequences, clip)
	b.addGroups(clip)
}

// bipedRoot returns the node that carries a Morrowind actor, which files do not mark.
func bipedRoot(clip *anim.Clip) anim.Node {
	for _, name := range []string{"Bip01", "Root Bone"} {
		for _, c := range clip.Transforms {
			if strings.EqualFold(c.Node.Name, name) {
				return c.Node
			}
		}
	}
	return anim.Node{}
}

// addGroups adds the stretches of a Morrowind timeline that lie between text keys "Name: Start" and "Name: Stop".
func (b *clipBuilder) addGroups(timeline *anim.Clip) {
	keys := slices.Clone(timeline.TextKeys)
	slices.SortStableFunc(keys, func(x, y anim.TextKey) int { return cmp.Compare(x.Time, y.Time) })
	open := map[string]*anim.Clip{}
	for _, key := range keys {
		name, event, _ := strings.Cut(key.Text, ":")
		name, event = strings.TrimSpace(name), text.Fold(strings.TrimSpace(event))
		switch group := open[text.Fold(name)]; {
		case event == "start":
			part := *timeline
			part.Name, part.Start, part.Phase, part.Cycle = name, key.Time, 0, anim.Clamp
			open[text.Fold(name)] = &part
		case group != nil && event == "loop start":
			group.Cycle = anim.Loop
		case group != nil && event == "stop":
			first := sort.Search(len(keys), func(i int) bool { return keys[i].Time >= group.Start })
			end := sort.Search(len(keys), func(i int) bool { return keys[i].Time > key.Time })
			group.Stop, group.TextKeys = key.Time, keys[first:end:end]
			b.Sequences = append(b.Sequences, group)
			delete(open, text.Fold(name))
		}
	}
}

// addObject adds the controllers on an object and on its properties.
func (b *clipBuilder) addObject(index int, object *block.NiAVObject) {
	for _, extra := range b.extraData(&object.NiObjectNET) {
		b.timeline = append(b.timeline, b.textKeys(block.As[block.NiTextKeyExtraData](extra))...)
	}
	owners := []int{index}
	for _, property := range object.Properties {
		owners = append(owners, property.Index())
	}
	if shape := block.As[block.NiGeometry](b.file.Blocks[index]); shape != nil {
		owners = append(owners, shape.Shader.Index(), shape.Alpha.Index())
	} else if shape := block.As[block.BSShape](b.file.Blocks[index]); shape != nil {
		owners = append(owners, shape.Shader.Index(), shape.Alpha.Index())
	}
	for _, i := range owners {
		if owner := block.As[block.NiObjectNET](b.file.Block(i)); owner != nil {
			for _, controller := range b.controllers(owner.Controller) {
				b.addOwnController(index, controller)
			}
		}
	}
}

// controllerGroup names the controllers that make one clip.
type controllerGroup struct {
	timing clipTiming
	active bool
}

// addOwnController adds a controller of the object at a block index to the clip of all that run like it.
// An inactive controller waits for the game to start it, so its clip is not ambient but played by name.
func (b *clipBuilder) addOwnController(index int, controller block.Block) {
	base := block.As[block.NiTimeController](controller)
	group := controllerGroup{controllerTiming(base), base.Active()}
	if b.awaitsSequence(controller, group.timing) {
		return
	}
	if !group.timing.valid() {
		group.timing = clipTiming{start: 1, frequency: 1}
	}
	clip, known := b.groups[group]
	if !known {
		clip = new(anim.Clip)
	}
	channelSink{b, clip, b.nodeAt(index), 0}.addController(controller)
	if known || channelCount(clip) == 0 {
		return
	}
	group.timing.apply(clip)
	b.groups[group] = clip
	if group.active {
		b.Ambient = append(b.Ambient, clip)
		clip.Name = fmt.Sprintf("ambient %d", len(b.Ambient))
	} else {
		b.inactive = append(b.inactive, clip)
		clip.Name = fmt.Sprintf("inactive %d", len(b.inactive))
	}
}

// awaitsSequence recognises the controller without keys that each bone of a skeleton has for sequences to take over.
// Its fixed pose can be stale: in Fallout 3's human skeleton, the spine's is relative to another parent.
func (b *clipBuilder) awaitsSequence(controller block.Block, timing clipTiming) bool {
	c := block.As[block.NiTransformController](controller)
	if c == nil {
		return false
	}
	fixed, ok := b.file.Block(c.Interpolator.Index()).(*block.NiTransformInterpolator)
	return !timing.valid() || ok && nif.Get(b.file, fixed.Data) == nil
}

// finishTimeline gives the text keys on the nodes to the fullest clip of the file's own controllers, which is the
// timeline that they describe, and adds the sequences that they mark.
func (b *clipBuilder) finishTimeline() {
	own := slices.Concat(b.Ambient, b.inactive)
	if len(own) == 0 || len(b.timeline) == 0 {
		return
	}
	fullest := slices.MaxFunc(own, func(x, y *anim.Clip) int { return cmp.Compare(channelCount(x), channelCount(y)) })
	fullest.TextKeys = b.timeline

	// Groups cut across all the controllers, whose ranges differ but whose times are on one axis.
	whole := &anim.Clip{Frequency: fullest.Frequency, TextKeys: b.timeline}
	for _, clip := range own {
		whole.Transforms = append(whole.Transforms, clip.Transforms...)
		whole.Floats = append(whole.Floats, clip.Floats...)
		whole.Colors = append(whole.Colors, clip.Colors...)
		whole.Visibility = append(whole.Visibility, clip.Visibility...)
	}
	whole.Root = bipedRoot(whole)
	b.addGroups(whole)
}
