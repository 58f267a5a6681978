package scene_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/scene"
)

// clipNodes returns a bone for each node that a clip drives.
func clipNodes(clip *anim.Clip) []anim.Bone {
	var bones []anim.Bone
	for _, c := range clip.Transforms {
		bones = append(bones, anim.Bone{Node: c.Node})
	}
	for _, c := range clip.Floats {
		bones = append(bones, anim.Bone{Node: c.Node})
	}
	for _, c := range clip.Colors {
		bones = append(bones, anim.Bone{Node: c.Node})
	}
	for _, c := range clip.Visibility {
		bones = append(bones, anim.Bone{Node: c.Node})
	}
	return bones
}

// playThrough returns the largest magnitude among a clip's values over one pass, which is NaN if any value is.
func playThrough(tb testing.TB, clip *anim.Clip, steps int) (largest float64) {
	tb.Helper()
	var clips anim.Registry
	stack := anim.NewStack(&clips, anim.NewRig(clipNodes(clip)))
	layer := stack.Play(clips.Add("", clip), 0)
	see := func(values ...float32) {
		for _, v := range values {
			largest = max(largest, math.Abs(float64(v)))
		}
	}
	var pose anim.Pose
	stack.KeepRootMotion = true
	for i := range steps + 1 {
		layer.Seek(clip.Start + clip.Duration()*(float32(i)/float32(steps)))
		stack.Sample(&pose)
		for _, bone := range pose.Transforms {
			see(bone.Translation[0], bone.Translation[1], bone.Translation[2], bone.Scale)
			if !mgl32.FloatEqualThreshold(bone.Rotation.Len(), 1, 1e-5) {
				tb.Fatalf("%s at %v: rotation %v", clip.Name, layer.Time(), bone.Rotation)
			}
		}
		for _, f := range pose.Floats {
			see(f.Value)
		}
		for _, c := range pose.Colors {
			see(c.Value[:]...)
		}
	}
	return largest
}

func TestCorpusClipsAreFinite(t *testing.T) {
	animated := 0
	for _, path := range append(corpus.Files(t, "corpus", ".nif", ".kf"), corpus.Files(t, "mods", ".nif", ".kf")...) {
		name := filepath.Base(path)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		clips, err := scene.ParseClips(data, scene.ClipOptions{})
		if err != nil || len(clips.Warnings) > 0 {
			t.Errorf("%s: %v %v", name, err, clips.Warnings)
		}
		if filepath.Ext(name) == ".kf" && (len(clips.Sequences) == 0 || len(clipNodes(clips.Sequences[0])) == 0) {
			t.Errorf("%s animates nothing", name)
		}
		all := slices.Concat(clips.Sequences, clips.Ambient)
		for _, clip := range all {
			// A bound far below the largest float also catches the value that means "not set".
			if largest := playThrough(t, clip, 200); !(largest < 1e6) || clip.Duration() > 1e4 {
				t.Errorf("%s, %s: a value of %v within %v s", name, clip.Name, largest, clip.Duration())
			}
		}
		animated += min(len(all), 1)
	}
	t.Logf("%d animated files", animated)
	if animated < 100 {
		t.Error("too few files have clips")
	}
}
