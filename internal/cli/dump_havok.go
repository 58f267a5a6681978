package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/hkx"
)

// havokView is what dump shows of a Havok packfile.
type havokView struct {
	assetHead
	Havok       string         `json:"havok"`
	PointerSize int            `json:"pointer_size"`
	Classes     map[string]int `json:"classes"`
	Skeletons   []skeletonView `json:"skeletons"`
	Clips       []clipView     `json:"clips"`
}

type skeletonView struct {
	Name  string     `json:"name"`
	Bones []boneView `json:"bones"`
}

type boneView struct {
	Name   string `json:"name"`
	Parent int    `json:"parent"`
	placeView
}

type placeView struct {
	Translation mgl32.Vec3 `json:"translation"`
	Rotation    mgl32.Vec4 `json:"rotation"`
	Scale       mgl32.Vec3 `json:"scale"`
}

type clipView struct {
	Class       string           `json:"class"`
	Duration    float32          `json:"duration"`
	Frames      int              `json:"frames"`
	Tracks      int              `json:"tracks"`
	FloatTracks int              `json:"float_tracks"`
	Skeleton    string           `json:"skeleton_name"`
	Additive    bool             `json:"additive"`
	Annotations []annotationView `json:"annotations"`
}

type annotationView struct {
	Time float32 `json:"time"`
	Text string  `json:"text"`
}

// frameView is what dump --frame shows.
type frameView struct {
	assetHead
	Frame int         `json:"frame"`
	Time  float32     `json:"time"`
	Pose  []trackView `json:"pose"`
}

type trackView struct {
	Bone int    `json:"bone"`
	Name string `json:"name,omitempty"`
	placeView
}

func (a *app) dumpHavok(_ context.Context, in *input, flags dumpFlags) error {
	data, err := in.bytes()
	if err != nil {
		return err
	}
	file, err := hkx.Parse(data)
	if err != nil {
		return err
	}
	head := headOf(in, file.Warnings...)
	if flags.frame != nil {
		return a.dumpFrame(head, file, *flags.frame, flags.page)
	}
	view := viewHavok(head, file, flags.page)
	return a.print(view, func() { a.printHavok(view) })
}

// dumpHavokTagfile only names the kind of container, whose content is not read.
func (a *app) dumpHavokTagfile(_ context.Context, in *input, _ dumpFlags) error {
	return a.print(headOf(in), func() { a.linef("%s: %s; it is passed over", in, in.format.Title()) })
}

func viewPlace(t hkx.Transform) placeView {
	return placeView{t.Translation, t.Rotation.V.Vec4(t.Rotation.W), t.Scale}
}

func viewHavok(head assetHead, file *hkx.File, page codepage.CodePage) havokView {
	view := havokView{
		assetHead: head, Havok: page.Decode(file.Header.Havok), PointerSize: file.Header.PointerSize,
		Classes: file.Classes(), Skeletons: []skeletonView{}, Clips: []clipView{},
	}
	for _, s := range file.Skeletons {
		bones := make([]boneView, len(s.Bones))
		for i, bone := range s.Bones {
			bones[i] = boneView{page.Decode(bone.Name), bone.Parent, viewPlace(bone.Rest)}
		}
		view.Skeletons = append(view.Skeletons, skeletonView{page.Decode(s.Name), bones})
	}
	for _, c := range file.Clips {
		annotations := make([]annotationView, len(c.Annotations))
		for i, annotation := range c.Annotations {
			annotations[i] = annotationView{annotation.Time, page.Decode(annotation.Text)}
		}
		view.Clips = append(view.Clips, clipView{
			Class: c.Class, Duration: c.Duration, Frames: c.Frames, Tracks: c.Tracks, FloatTracks: c.FloatTracks,
			Skeleton: page.Decode(c.Binding.Skeleton), Additive: c.Binding.Additive, Annotations: annotations,
		})
	}
	return view
}

func (a *app) printHavok(view havokView) {
	a.linef("%s: Havok packfile, %s, %d-bit", view.title(), view.Havok, 8*view.PointerSize)
	classes := newTable("objects", "class")
	for _, class := range slices.Sorted(maps.Keys(view.Classes)) {
		classes.add(view.Classes[class], class)
	}
	a.printTable(classes)
	for _, s := range view.Skeletons {
		a.linef("")
		a.linef("skeleton %q, %d bones", s.Name, len(s.Bones))
		bones := newTable("bone", "parent", "name")
		for i, bone := range s.Bones {
			bones.add(i, bone.Parent, bone.Name)
		}
		a.printTable(bones)
	}
	for _, c := range view.Clips {
		a.linef("")
		a.linef("clip of %.4g s for the skeleton %q: %d frames, %d tracks, %d float tracks",
			c.Duration, c.Skeleton, c.Frames, c.Tracks, c.FloatTracks)
		if c.Additive {
			a.linef("it is additive: it holds differences from another pose")
		}
		for _, annotation := range c.Annotations {
			a.linef("  at %.3f s: %s", annotation.Time, annotation.Text)
		}
	}
	a.printAssetWarnings(view.Warnings)
}

func (a *app) dumpFrame(head assetHead, file *hkx.File, frame int, page codepage.CodePage) error {
	clip, err := file.FirstClip()
	if err != nil {
		return err
	}
	if frame < 0 || frame >= clip.Frames {
		return usagef("there is no frame %d: the clip has %d, counted from 0", frame, clip.Frames)
	}
	view := frameView{assetHead: head, Frame: frame, Time: clip.Time(frame), Pose: []trackView{}}
	for i, transform := range clip.Pose(frame) {
		track := trackView{Bone: clip.Binding.Bone(i), placeView: viewPlace(transform)}
		if i < len(clip.TrackNames) {
			track.Name = page.Decode(clip.TrackNames[i])
		}
		view.Pose = append(view.Pose, track)
	}
	return a.print(view, func() { a.printFrame(view) })
}

func (a *app) printFrame(view frameView) {
	a.linef("%s: frame %d, at %.4g s", view.title(), view.Frame, view.Time)
	tracks := newTable("track", "bone", "translation", "rotation (x y z w)", "scale", "name")
	for i, t := range view.Pose {
		tracks.add(i, t.Bone, fmt.Sprintf("%8.3f", t.Translation), fmt.Sprintf("%7.4f", t.Rotation),
			fmt.Sprintf("%.4g", t.Scale), t.Name)
	}
	a.printTable(tracks)
	a.printAssetWarnings(view.Warnings)
}
