package scene

import (
	"slices"
	"strings"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// The warnings of [ClipsFromNIF].
const (
	WarnClipSpline      diag.Code = "clip-spline"      // a B-spline's control points are missing, so it is left out
	WarnClipUnsupported diag.Code = "clip-unsupported" // a kind of movement is not played
	WarnClipLimit       diag.Code = "clip-limit"       // the file animates too much, and the rest is left out
)

// Clips are the animations of one file.
//
// A material's channel names each node that has the property, and holds for the shapes below that inherit it.
// A morph's channel has its name and its index among the targets after the base shape, or -1 if the file has no shapes.
type Clips struct {
	// Sequences are played when asked for by name. The last of them, named "inactive 1" and so on, hold the
	// controllers that the file has switched off.
	Sequences []*anim.Clip
	// Ambient clips always run, all together: one for each timing that the file's active controllers have.
	Ambient  []*anim.Clip
	Warnings []diag.Warning
}

// Sequence returns the first sequence with a name, in any letter case, or nil.
func (c *Clips) Sequence(name string) *anim.Clip {
	for _, clip := range c.Sequences {
		if strings.EqualFold(clip.Name, name) {
			return clip
		}
	}
	return nil
}

// ClipOptions say how clips are read. The zero value is ready.
type ClipOptions struct {
	CodePage codepage.CodePage // of names and text keys

	// The rest is for Havok's clips, which have no name and as a rule only number their bones.
	Name     string
	Skeleton *hkx.Skeleton // see HavokSkeletonBeside and ParseHavokSkeleton
}

// ParseClips reads the animations of a .kf, .nif or .hkx file.
func ParseClips(data []byte, opts ClipOptions) (Clips, error) {
	if hkx.Sniff(data) != "" {
		f, err := hkx.Parse(data)
		if err != nil {
			return Clips{}, err
		}
		return ClipsFromHavok(f, opts)
	}
	f, err := nif.Parse(data)
	if err != nil {
		return Clips{}, err
	}
	return ClipsFromNIF(f, opts), nil
}

// ClipsFromNIF returns the animations of a file. They share no memory with it.
// A node of the file itself has its block index plus 1 as its ID.
func ClipsFromNIF(f *nif.File, opts ClipOptions) Clips {
	b := &clipBuilder{
		file: f, encoding: opts.CodePage, budget: maxClipBytes,
		warned: map[diag.Code]bool{}, groups: map[controllerGroup]*anim.Clip{},
	}
	for i, item := range f.Blocks {
		switch item := item.(type) {
		case *block.NiControllerSequence:
			b.addSequence(item)
		case *block.NiSequenceStreamHelper:
			b.addTimeline(item)
		default:
			if object := block.As[block.NiAVObject](item); object != nil {
				b.addObject(i, object)
			}
		}
	}
	b.finishTimeline()
	b.Sequences = append(b.Sequences, b.inactive...)
	return b.Clips
}

// Rig returns the model's nodes as the bones of a rig, with the same numbers and at rest where the model has them.
func (m *Model) Rig() *anim.Rig {
	bones := make([]anim.Bone, len(m.Nodes))
	for i := range m.Nodes {
		n := &m.Nodes[i]
		bones[i] = anim.Bone{Node: anim.Node{Name: n.Name, ID: n.Block + 1}, Rest: anim.Transform(n.Local)}
	}
	return anim.NewRig(bones)
}

type clipBuilder struct {
	Clips
	file     *nif.File
	encoding codepage.CodePage
	budget   int
	warned   map[diag.Code]bool

	palettes map[*block.NiDefaultAVObjectPalette]map[string]int
	groups   map[controllerGroup]*anim.Clip
	inactive []*anim.Clip
	timeline []anim.TextKey // the text keys on nodes
}

// charge takes some bytes from the budget, and reports whether it had them.
func (b *clipBuilder) charge(size int) bool {
	b.budget -= size
	if b.budget < 0 {
		b.budget = -1
		b.warnOnce(WarnClipLimit, "the animations need more than %d MiB; the rest are left out", maxClipBytes>>20)
	}
	return b.budget >= 0
}

// clipItemBytes is the charge for a channel, a text key or a link followed.
const clipItemBytes = 256

func (b *clipBuilder) warnOnce(code diag.Code, format string, args ...any) {
	if !b.warned[code] {
		b.warned[code] = true
		b.Warnings = append(b.Warnings, diag.Warnf(code, diag.NoOffset, format, args...))
	}
}

func (b *clipBuilder) decode(raw string) string {
	if !b.charge(3 * len(raw)) {
		return ""
	}
	return b.encoding.Decode(raw)
}

func (b *clipBuilder) nodeAt(index int) anim.Node {
	return anim.Node{Name: b.name(block.Name(b.file.Block(index))), ID: index + 1}
}

// name returns a node's name as a [Model] has it.
func (b *clipBuilder) name(raw string) string { return b.decode(raw[:min(len(raw), maxNameBytes)]) }

// controllers returns a chain of controllers, as far as it goes before it meets itself.
func (b *clipBuilder) controllers(first block.Ref[block.NiTimeController]) []block.Block {
	return linkChain(b, first, func(c *block.NiTimeController) block.Ref[block.NiTimeController] { return c.Next })
}

func (b *clipBuilder) extraData(o *block.NiObjectNET) []block.Block {
	all := linkChain(b, o.FirstExtraData, func(e *block.NiExtraData) block.Ref[block.NiExtraData] { return e.Next })
	for _, link := range o.ExtraData {
		all = append(all, b.file.Block(link.Index()))
	}
	return all
}

// linkChain follows links from block to block. It stops at one that it has met, so a cycle does no harm.
func linkChain[T any](b *clipBuilder, link block.Ref[T], next func(*T) block.Ref[T]) []block.Block {
	var chain []block.Block
	seen := map[block.Ref[T]]bool{}
	for {
		item := nif.Get(b.file, link)
		if item == nil || seen[link] || !b.charge(clipItemBytes) {
			return chain
		}
		seen[link] = true
		chain = append(chain, b.file.Block(link.Index()))
		link = next(item)
	}
}

// textKeys returns one key for each line of the block's keys.
func (b *clipBuilder) textKeys(data *block.NiTextKeyExtraData) []anim.TextKey {
	if data == nil {
		return nil
	}
	isLineEnd := func(r rune) bool { return r == '\r' || r == '\n' }
	var keys []anim.TextKey
	for _, key := range data.Keys {
		if !b.charge(clipItemBytes) {
			break
		}
		for line := range strings.FieldsFuncSeq(b.decode(key.Text), isLineEnd) {
			line = strings.TrimSpace(line)
			if line != "" && isClipNumber(key.Time) && b.charge(clipItemBytes) {
				keys = append(keys, anim.TextKey{Time: key.Time, Text: line})
			}
		}
	}
	return keys
}

// clipTiming is how a controller or a sequence runs.
type clipTiming struct {
	start, stop, frequency, phase float32
	cycle                         block.CycleType
}

// controllerTiming gives phase from the start; a controller's own counts from time 0.
func controllerTiming(c *block.NiTimeController) clipTiming {
	return clipTiming{c.StartTime, c.StopTime, c.Frequency, c.Phase - c.StartTime, c.Cycle()}
}

// valid is false for the range that exporters give a controller without keys, which ends before it starts.
func (t clipTiming) valid() bool {
	return isClipNumber(t.start) && isClipNumber(t.stop) && t.start <= t.stop
}

// apply sets a clip's timing. If the range is not valid, that of the keys stands in.
func (t clipTiming) apply(clip *anim.Clip) {
	if !t.valid() {
		t.start, t.stop = keyRange(clip)
		t.phase = 0
	}
	clip.Start = t.start
	clip.Stop = t.stop
	clip.Cycle = anim.Cycle(min(t.cycle, block.CycleClamp))
	clip.Frequency, clip.Phase = 1, 0
	if isClipNumber(t.phase) {
		clip.Phase = t.phase
	}
	if t.frequency == 0 {
		clip.Start = clip.TimeAt(0)
		clip.Stop, clip.Phase = clip.Start, 0
	} else if isClipNumber(t.frequency) {
		clip.Frequency = t.frequency
	}
}

// keyRange returns the times of the first and the last key among the clip's curves that have several.
func keyRange(clip *anim.Clip) (start, stop float32) {
	var ends []float32
	for _, c := range clip.Transforms {
		ends = curveEnds(ends, c.Translation)
		ends = curveEnds(ends, c.Rotation)
		ends = curveEnds(ends, c.Scale)
	}
	ends = channelEnds(ends, clip.Floats)
	ends = channelEnds(ends, clip.Colors)
	ends = channelEnds(ends, clip.Visibility)
	if len(ends) == 0 {
		return 0, 0
	}
	return slices.Min(ends), slices.Max(ends)
}

func channelEnds[T anim.Value](ends []float32, channels []anim.Channel[T]) []float32 {
	for _, c := range channels {
		ends = curveEnds(ends, c.Curve)
	}
	return ends
}

func curveEnds[T anim.Value](ends []float32, curve anim.Curve[T]) []float32 {
	if curve != nil {
		if times, _ := curve.Knots(); len(times) > 1 {
			return append(ends, times[0], times[len(times)-1])
		}
	}
	return ends
}

func channelCount(clip *anim.Clip) int {
	return len(clip.Transforms) + len(clip.Floats) + len(clip.Colors) + len(clip.Visibility)
}
