package scene

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/text"
)

// The warnings of [ClipsFromHavok].
const (
	WarnClipSkeleton diag.Code = "clip-skeleton" // the clip seems to be for another Havok skeleton
	WarnClipAdditive diag.Code = "clip-additive" // the clip holds differences, which are laid over the pose at rest
)

// ErrNeedsSkeleton says that a Havok clip cannot be played without [ClipOptions.Skeleton].
var ErrNeedsSkeleton = errors.New("the clip needs the .hkx file of its skeleton")

// helperBone begins the names of the bones that only Havok's skeleton has, and that move nothing in a mesh.
const helperBone = "x_"

// ClipsFromHavok returns the clip of a Havok file as a sequence that loops, with its annotations as text keys.
//
// Most clips only number their bones, and take the names from [ClipOptions.Skeleton] or from a skeleton in the same
// file. A file without a clip gives [hkx.ErrNoClip].
func ClipsFromHavok(f *hkx.File, opts ClipOptions) (Clips, error) {
	source, err := f.FirstClip()
	if err != nil {
		return Clips{}, err
	}
	if int64(source.Frames)*int64(source.Tracks) > maxHavokKeys {
		return Clips{}, diag.Unsupportedf("a clip of %d frames of %d tracks; the limit is %d transforms in all",
			source.Frames, source.Tracks, maxHavokKeys)
	}
	h := havokClip{Clip: source, skeleton: opts.Skeleton}
	if len(f.Skeletons) > 0 {
		h.skeleton = f.Skeletons[0]
	}
	if h.skeleton == nil && (source.TrackNames == nil || source.Binding.Additive) {
		return Clips{}, ErrNeedsSkeleton
	}
	b := &clipBuilder{encoding: opts.CodePage, budget: maxClipBytes, warned: map[diag.Code]bool{}}
	name := cmp.Or(opts.Name, "Havok")
	// These warnings will stand among a mesh's, so each says which file its offset is in.
	for _, w := range f.Warnings {
		b.Warnings = append(b.Warnings, diag.Warnf(w.Code, w.Offset, "in the clip %s: %s", name, w.Message))
	}
	b.addHavok(h, name)
	return b.Clips, nil
}

// havokClip is a clip with the skeleton that it moves, which can be nil.
type havokClip struct {
	*hkx.Clip
	skeleton *hkx.Skeleton
}

func (b *clipBuilder) addHavok(h havokClip, name string) {
	clip := &anim.Clip{Name: name, Stop: h.Duration, Frequency: 1, Weight: 1}
	nameless := 0
	for track, bone := range h.bones() {
		if bone.Name == "" {
			nameless++
		} else if !strings.HasPrefix(bone.Name, helperBone) && b.charge(clipItemBytes) {
			channel := h.channel(track, bone.Rest)
			channel.Node.Name = b.name(bone.Name)
			clip.Transforms = append(clip.Transforms, channel)
		}
	}
	for _, annotation := range h.Annotations {
		if annotation.Text != "" && b.charge(clipItemBytes) {
			clip.TextKeys = append(clip.TextKeys, anim.TextKey{Time: annotation.Time, Text: b.decode(annotation.Text)})
		}
	}
	if nameless > 0 {
		b.warnOnce(WarnClipSkeleton, "the Havok skeleton has no bone for %d of the %d tracks of %s, "+
			"which may have been made for another", nameless, h.Tracks, name)
	}
	if h.TrackNames == nil && h.isForAnotherSkeleton() {
		b.warnOnce(WarnClipSkeleton, "%s was made for the skeleton %q, and may move the wrong bones of %q",
			name, b.decode(h.Binding.Skeleton), b.decode(h.skeleton.Name))
	}
	if h.Binding.Additive {
		b.warnOnce(WarnClipAdditive, "%s is meant to be added to another animation; it is added to the rest pose", name)
	}
	b.Sequences = append(b.Sequences, clip)
}

// isForAnotherSkeleton reports whether the clip names a skeleton that is neither the one at hand nor a bone of it.
// Exporters take that name from the root bone, and some add to it, as in "NPC Root [Root] Male".
func (h havokClip) isForAnotherSkeleton() bool {
	if h.skeleton == nil || h.Binding.Skeleton == "" {
		return false
	}
	wanted := text.Fold(h.Binding.Skeleton)
	fits := func(name string) bool { return name != "" && strings.HasPrefix(wanted, text.Fold(name)) }
	boneFits := func(bone hkx.Bone) bool { return fits(bone.Name) }
	return !fits(h.skeleton.Name) && !slices.ContainsFunc(h.skeleton.Bones, boneFits)
}

// bones returns the bone of each track, which has no name if there is none. The tracks' own names count before their
// numbers, which differ among the versions of a skeleton, unless the skeleton knows none of those names.
func (h havokClip) bones() []hkx.Bone {
	var numbered []hkx.Bone
	if h.skeleton != nil {
		numbered = h.skeleton.Bones
	}
	rests := map[string]hkx.Transform{}
	for _, bone := range numbered {
		rests[text.Fold(bone.Name)] = bone.Rest
	}
	names := h.TrackNames
	isBone := func(name string) bool {
		_, known := rests[text.Fold(name)]
		return known && name != ""
	}
	if h.skeleton != nil && !slices.ContainsFunc(names, isBone) {
		names = nil
	}
	bones := make([]hkx.Bone, h.Tracks)
	for track := range bones {
		number := h.Binding.Bone(track)
		switch {
		case track < len(names) && isBone(names[track]):
			bones[track] = hkx.Bone{Name: names[track], Rest: rests[text.Fold(names[track])]}
		case track < len(names) && names[track] != "" && !h.Binding.Additive:
			bones[track].Name = names[track]
		case number >= 0 && number < len(numbered):
			bones[track] = numbered[number]
		}
	}
	return bones
}

// channel returns a track with a key at each frame.
func (h havokClip) channel(track int, rest hkx.Transform) anim.TransformChannel {
	translations := make([]anim.Key[mgl32.Vec3], h.Frames)
	rotations := make([]anim.Key[mgl32.Quat], h.Frames)
	scales := make([]anim.Key[float32], h.Frames)
	for frame := range h.Frames {
		t, time := fromHavok(h.At(track, frame)), h.Time(frame)
		if h.Binding.Additive {
			t = fromHavok(rest).Mul(t)
		}
		translations[frame] = anim.Key[mgl32.Vec3]{Time: time, Value: t.Translation}
		rotations[frame] = anim.Key[mgl32.Quat]{Time: time, Value: t.Rotation}
		scales[frame] = anim.Key[float32]{Time: time, Value: t.Scale}
	}
	channel := anim.TransformChannel{Translation: through(translations), Rotation: through(rotations)}
	if slices.ContainsFunc(scales, isScaling) {
		channel.Scale = through(scales)
	}
	return channel
}

// isScaling is false for a scale of 1, which a track has if it says nothing. That must not undo the scale that a
// skeleton's mesh gives to a bone.
func isScaling(key anim.Key[float32]) bool {
	const exportersNoise = 1e-3
	return mgl32.Abs(key.Value-1) > exportersNoise
}

// through returns straight lines through some keys, or just their value if they all have the same.
func through[T anim.Value](keys []anim.Key[T]) anim.Curve[T] {
	if len(keys) > 0 && !slices.ContainsFunc(keys, func(k anim.Key[T]) bool { return k.Value != keys[0].Value }) {
		return anim.Fixed(keys[0].Value)
	}
	return anim.Keyed(anim.Linear, keys)
}

// fromHavok gives a transform the middle one of its three scales. A mesh's node has only one, and some exporters
// leave nonsense in a single axis.
func fromHavok(t hkx.Transform) Transform {
	slices.Sort(t.Scale[:])
	if !isSane(t.Translation[0], t.Translation[1], t.Translation[2], t.Scale[1], t.Rotation.Len()) {
		return Identity()
	}
	return Transform{Translation: t.Translation, Rotation: t.Rotation.Normalize(), Scale: t.Scale[1]}
}

// ModelFromHavok returns a Havok skeleton as a model without shapes, which can stand in for the skeleton's mesh.
// A bone that comes before its parent, as none does in the games' files, is unsupported.
func ModelFromHavok(skeleton *hkx.Skeleton, options ModelOptions) (*Model, error) {
	if len(skeleton.Bones) > maxNodes {
		return nil, diag.Unsupportedf("a skeleton of %d bones; the limit is %d", len(skeleton.Bones), maxNodes)
	}
	c := newConverter(nil, options)
	for i, bone := range skeleton.Bones {
		if bone.Parent >= i {
			return nil, diag.Unsupportedf("a skeleton whose bone %d comes before its parent", i)
		}
		c.model.Nodes = append(c.model.Nodes, Node{
			Name: c.text(bone.Name), Parent: max(bone.Parent, NoNode), Block: i, Local: fromHavok(bone.Rest),
		})
	}
	return c.model, nil
}

// HavokSkeletonBeside returns the path of the .hkx file that belongs to a skeleton's mesh, or "". It is the one with
// the mesh's name or, since the races of one body share it, the first in that folder whose name begins "skeleton".
func HavokSkeletonBeside(files fs.FS, mesh string) string {
	folder, own, found := path.Dir(mesh), text.Fold(withExtension(path.Base(mesh), ".hkx")), ""
	entries, _ := fs.ReadDir(files, folder) // a folder that cannot be read has no skeleton
	for _, entry := range entries {
		name := text.Fold(entry.Name())
		if name == own {
			return path.Join(folder, entry.Name())
		}
		if strings.HasPrefix(name, "skeleton") && path.Ext(name) == ".hkx" && (found == "" || name < text.Fold(found)) {
			found = entry.Name()
		}
	}
	if found == "" {
		return ""
	}
	return path.Join(folder, found)
}

// HavokSkeletonFor returns the path of the skeleton's .hkx file for the clip at a path, or "". The games keep it in
// "character assets" or "characterassets", beside a folder above the clip.
func HavokSkeletonFor(files fs.FS, clip string) string {
	for folder := path.Dir(clip); folder != path.Dir(folder); folder = path.Dir(folder) {
		for _, assets := range []string{"character assets", "characterassets"} {
			found := HavokSkeletonBeside(files, path.Join(folder, assets, "skeleton.nif"))
			if found != "" {
				return found
			}
		}
	}
	return ""
}

// ParseHavokSkeleton returns the first skeleton of a Havok file, which is the one that clips move.
func ParseHavokSkeleton(data []byte) (*hkx.Skeleton, error) {
	f, err := hkx.Parse(data)
	if err != nil {
		return nil, err
	}
	if len(f.Skeletons) == 0 {
		return nil, errors.New("it holds no skeleton")
	}
	return f.Skeletons[0], nil
}
