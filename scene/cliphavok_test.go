package scene

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/hkxtest"
)

var havokBones = []hkxtest.Bone{
	{Name: "Hip", Parent: -1}, {Name: "x_Look"},
	{Name: "Spine", Rest: hkxtest.Key{Translation: mgl32.Vec3{2: 10}, Rotation: mgl32.QuatRotate(1, mgl32.Vec3{0: 1})}},
}

func havokSkeleton() *hkx.Skeleton {
	return fixture.Must(ParseHavokSkeleton(hkxtest.File{Skeleton: havokBones}.Bytes()))
}

// havokSlide moves each of its tracks from 0 to 6 along X in two frames.
func havokSlide(tracks int, clip hkxtest.Clip) []byte {
	clip.Skeleton = cmp.Or(clip.Skeleton, havokBones[0].Name)
	for _, x := range []float32{0, 3, 6} {
		clip.Frames = append(clip.Frames, slices.Repeat([]hkxtest.Key{{Translation: mgl32.Vec3{0: x}}}, tracks))
	}
	return hkxtest.File{Clip: &clip}.Bytes()
}

func TestHavokTracksFindTheirBones(t *testing.T) {
	for name, test := range map[string]struct {
		data     []byte
		skeleton *hkx.Skeleton
		want     []string
		warning  diag.Code
	}{
		"by number":   {havokSlide(3, hkxtest.Clip{}), havokSkeleton(), []string{"Hip", "Spine"}, ""},
		"by binding":  {havokSlide(1, hkxtest.Clip{Bones: []int16{2}}), havokSkeleton(), []string{"Spine"}, ""},
		"too many":    {havokSlide(4, hkxtest.Clip{}), havokSkeleton(), []string{"Hip", "Spine"}, WarnClipSkeleton},
		"no skeleton": {havokSlide(1, hkxtest.Clip{TrackNames: []string{"Tail"}}), nil, []string{"Tail"}, ""},
		"by name": {
			havokSlide(2, hkxtest.Clip{TrackNames: []string{"SPINE", "Tail"}}), havokSkeleton(),
			[]string{"SPINE", "Tail"}, "",
		},
		"another skeleton": {
			havokSlide(1, hkxtest.Clip{Skeleton: "Root"}), havokSkeleton(), []string{"Hip"}, WarnClipSkeleton,
		},
		"a variant of the skeleton": {
			havokSlide(1, hkxtest.Clip{Skeleton: "HIP Male"}), havokSkeleton(), []string{"Hip"}, "",
		},
		"another skeleton, by name": {
			havokSlide(1, hkxtest.Clip{Skeleton: "Root", TrackNames: []string{"Spine"}}), havokSkeleton(),
			[]string{"Spine"}, "",
		},
		"foreign names": {
			havokSlide(1, hkxtest.Clip{TrackNames: []string{"Track0"}}), havokSkeleton(), []string{"Hip"}, "",
		},
	} {
		clips := fixture.Must(ParseClips(test.data, ClipOptions{Skeleton: test.skeleton}))
		var warning diag.Code
		for _, w := range clips.Warnings {
			warning += w.Code
		}
		if got := clips.movedNames(); !slices.Equal(got, test.want) || warning != test.warning {
			t.Errorf("%s: got %q and %v", name, got, clips.Warnings)
		}
	}
}

func TestAHavokClipPosesBetweenItsFrames(t *testing.T) {
	data := havokSlide(1, hkxtest.Clip{
		RotationBits: 48, Bones: []int16{2}, Annotations: []hkxtest.Annotation{{Time: 0.05, Text: "Step"}},
	})
	clips := fixture.Must(ParseClips(data, ClipOptions{Name: "Slide", Skeleton: havokSkeleton()}))
	model, clip := fixture.Must(ModelFromHavok(havokSkeleton(), ModelOptions{})), clips.Sequence("slide")
	got := model.Posed(clip, 0.05).Nodes[2].Local.Translation
	keys := []anim.TextKey{{Time: 0.05, Text: "Step"}}
	if got.Sub(mgl32.Vec3{0: 4.5}).Len() > 1e-3 || !slices.Equal(clip.TextKeys, keys) {
		t.Errorf("the spine is at %v, with the keys %v", got, clip.TextKeys)
	}
}

func TestAnAdditiveClipIsAddedToTheRestPose(t *testing.T) {
	data := havokSlide(1, hkxtest.Clip{Bones: []int16{2}, Additive: true})
	clips := fixture.Must(ParseClips(data, ClipOptions{Skeleton: havokSkeleton()}))
	spine := clips.Sequences[0].Transforms[0]
	place, turn := spine.Translation.At(1), spine.Rotation.At(1)
	if place.Sub(mgl32.Vec3{6, 0, 10}).Len() > 1e-4 || turn.Dot(havokBones[2].Rest.Rotation) < 0.9999 ||
		clips.Warnings[0].Code != WarnClipAdditive {
		t.Errorf("got %v, %v and %v", place, turn, clips.Warnings)
	}
}

func TestAHavokFilesWarningsNameTheClip(t *testing.T) {
	sound := havokSlide(1, hkxtest.Clip{})
	clips := fixture.Must(ParseClips(append(sound, 1), ClipOptions{Name: "Slide", Skeleton: havokSkeleton()}))
	if len(clips.Warnings) != 1 || !strings.HasPrefix(clips.Warnings[0].Message, "in the clip Slide: ") ||
		clips.Warnings[0].Offset != int64(len(sound)) {
		t.Errorf("got %v", clips.Warnings)
	}
}

func TestHavokFilesThatCannotBePlayed(t *testing.T) {
	for data, want := range map[string]error{
		string(havokSlide(1, hkxtest.Clip{})):              ErrNeedsSkeleton,
		string(hkxtest.File{Skeleton: havokBones}.Bytes()): hkx.ErrNoClip,
		"\x00\x00\x10\x00TAG0":                             errors.ErrUnsupported,
		"<?xml version=\"1.0\"?>\n<hkpackfile ":            errors.ErrUnsupported,
	} {
		_, err := ParseClips([]byte(data), ClipOptions{})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	long := &hkx.File{Clips: []*hkx.Clip{{Frames: maxHavokKeys, Tracks: 2}}}
	if _, err := ClipsFromHavok(long, ClipOptions{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a clip past the limit gives %v", err)
	}
}

func TestWhereAHavokSkeletonIsFound(t *testing.T) {
	const assets, first = "meshes/cat/Character Assets/", "meshes/cat/_1stperson/characterassets/SkeletonFirst.hkx"
	files := folderWith(t, map[string][]byte{
		assets + "Skeleton.HKX": nil, assets + "skeleton_big.hkx": nil, assets + "a.hkx": nil, first: nil,
	})
	for _, test := range [][2]string{
		{HavokSkeletonBeside(files, assets+"Skeleton_Big.nif"), assets + "skeleton_big.hkx"},
		{HavokSkeletonBeside(files, assets+"skeletonbeast.nif"), assets + "Skeleton.HKX"},
		{HavokSkeletonBeside(files, "meshes/dog/skeleton.nif"), ""},
		{HavokSkeletonFor(files, "meshes/cat/animations/mod/run.hkx"), "meshes/cat/character assets/Skeleton.HKX"},
		{HavokSkeletonFor(files, "meshes/cat/_1stperson/run.hkx"), first},
		{HavokSkeletonFor(files, "meshes/dog/animations/run.hkx"), ""},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestAnActorPlaysItsHavokIdle(t *testing.T) {
	const assets = "meshes/cat/character assets/"
	files := folderWith(t, map[string][]byte{
		assets + "skeleton.nif":                    actorFiles()["meshes/skeleton.nif"],
		assets + "skeleton.hkx":                    hkxtest.File{Skeleton: havokBones}.Bytes(),
		"meshes/cat/animations/male/mt_idle.hkx":   havokSlide(1, hkxtest.Clip{}),
		"meshes/cat/animations/female/mt_idle.hkx": havokSlide(1, hkxtest.Clip{Bones: []int16{2}}),
	})
	order := loaderOf(t, map[string][]byte{}).order
	for female, want := range map[bool]string{false: "Hip", true: "Spine"} {
		actor := &datadir.Actor{Skeleton: assets + "skeleton.nif", Female: female, Traits: new(esm.NPC)}
		model, _, err := ModelFromActor(t.Context(), order, files, actor, ActorOptions{})
		if err != nil || model.Clips.Sequence(IdleSequence) == nil {
			t.Fatalf("got %+v and %v", model, err)
		}
		if got := model.Clips.movedNames(); !slices.Equal(got, []string{want}) {
			t.Errorf("the idle moves %q, want %q", got, want)
		}
	}
}

// The two files of a skeleton come from different exporters, so their agreement checks how rotations are read. Places
// do not compare: the meshes scale some bones, such as the atronach's root by 1.3, and the Havok files scale none.
func TestHavokSkeletonsStandLikeTheirMeshes(t *testing.T) {
	const folder = "acepleiades+XP32-Maximum-Skeleton-Special-Extended"
	for _, name := range []string{"human", "troll", "atronachfrost"} {
		data := fixture.Must(os.ReadFile(corpus.Path(t, "samples", "hkx", folder, name+"_skeleton.hkx")))
		havok := fixture.Must(ModelFromHavok(fixture.Must(ParseHavokSkeleton(data)), ModelOptions{}))
		mesh := modelAt(t, corpus.Path(t, "samples", "hkx", folder, name+"_skeleton.nif"))
		rig, places, alike := mesh.Rig(), mesh.Globals(), 0
		for i, place := range havok.Globals() {
			k, ok := rig.Find(anim.Node{Name: havok.Nodes[i].Name})
			if ok && mgl32.Abs(places[k].Rotation.Dot(place.Rotation)) > 0.99 {
				alike++
			}
		}
		if alike < len(havok.Nodes)*95/100 {
			t.Errorf("%s: %d of %d bones are turned alike", name, alike, len(havok.Nodes))
		}
	}
}

func TestAHavokClipThatScalesNothingLeavesTheMeshsScales(t *testing.T) {
	data := havokSlide(1, hkxtest.Clip{Bones: []int16{2}})
	clips := fixture.Must(ParseClips(data, ClipOptions{Skeleton: havokSkeleton()}))
	model := fixture.Must(ModelFromHavok(havokSkeleton(), ModelOptions{}))
	model.Nodes[2].Local.Scale = 1.3
	if got := model.Posed(clips.Sequences[0], 0.05).Nodes[2].Local.Scale; got != 1.3 {
		t.Errorf("the scale is %v", got)
	}
}
