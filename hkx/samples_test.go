package hkx_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

type answer struct {
	File, Havok string
	PointerSize int `json:"pointer_size"`
	Skeleton    *skeletonAnswer
	Animation   *clipAnswer
}

type skeletonAnswer struct {
	Name    string
	Bones   []string
	Parents []int
	Pose    [][3]mgl32.Vec4
}

type clipAnswer struct {
	Duration               float32
	Frames, Tracks, Blocks int
	TrackNames             []string `json:"track_names"`
	TrackToBone            []int    `json:"track_to_bone"`
	SkeletonName           string   `json:"skeleton_name"`
	Annotations            [][2]any
	Samples                []struct {
		Track, Frame                 int
		Translation, Rotation, Scale mgl32.Vec4
	}
}

func TestSamples(t *testing.T) {
	lines := fixture.Must(os.ReadFile(corpus.Path(t, "samples", "hkx", "expected.jsonl")))
	for line := range bytes.Lines(lines) {
		var want answer
		fixture.Must(0, json.Unmarshal(line, &want))
		t.Run(want.File, func(t *testing.T) {
			checkSample(t, fixture.Must(os.ReadFile(corpus.Path(t, "samples", "hkx", want.File))), want)
		})
	}
}

func checkSample(t *testing.T, data []byte, want answer) {
	f, err := hkx.Parse(data)
	if want.Havok == "" {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("got %v, want it unsupported", err)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if f.Header.Havok != want.Havok || f.Header.PointerSize != want.PointerSize || f.Warnings != nil {
		t.Errorf("got %+v and %v", f.Header, f.Warnings)
	}
	checkTree(t, data)
	switch {
	case (want.Skeleton != nil) != (f.Skeletons != nil), (want.Animation != nil) != (f.Clips != nil):
		t.Errorf("got %d skeletons and %d clips", len(f.Skeletons), len(f.Clips))
	case want.Skeleton != nil:
		checkSkeleton(t, f.Skeletons[0], want.Skeleton)
	case want.Animation != nil:
		checkClip(t, f.Clips[0], want.Animation)
	}
}

func checkSkeleton(t *testing.T, got *hkx.Skeleton, want *skeletonAnswer) {
	if got.Name != want.Name || len(got.Bones) != len(want.Bones) {
		t.Fatalf("got %q with %d bones", got.Name, len(got.Bones))
	}
	for i, bone := range got.Bones {
		if bone.Name != want.Bones[i] || bone.Parent != want.Parents[i] {
			t.Errorf("bone %d is %+v", i, bone)
		}
		if i < len(want.Pose) && !near(bone.Rest, want.Pose[i], 1e-4, 1e-5) {
			t.Errorf("bone %d rests at %v, want %v", i, bone.Rest, want.Pose[i])
		}
	}
}

func checkClip(t *testing.T, got *hkx.Clip, want *clipAnswer) {
	same := mgl32.Abs(got.Duration-want.Duration) < 1e-5 && got.Frames == want.Frames && got.Tracks == want.Tracks &&
		got.Blocks == want.Blocks && got.Binding.Skeleton == want.SkeletonName &&
		slices.Equal(got.TrackNames, want.TrackNames) && slices.Equal(got.Binding.Bones, want.TrackToBone)
	if !same || len(got.Annotations) != len(want.Annotations) {
		t.Fatalf("got %v s, %d frames, %v, %v", got.Duration, got.Frames, got.Binding, got.Annotations)
	}
	for i, a := range got.Annotations {
		if a.Text != want.Annotations[i][1] || mgl32.Abs(a.Time-float32(want.Annotations[i][0].(float64))) > 1e-5 {
			t.Errorf("got %v, want %v", a, want.Annotations[i])
		}
	}
	for _, s := range want.Samples {
		// The answers' reader begins a block every 256 frames, though a block's last frame is the next one's first.
		// It also takes 2049 for zero in a rotation of 40 bits, where the files have 2047: 0.0007 in each component.
		pose := got.Pose(s.Frame - s.Frame/256)[s.Track]
		if !near(pose, [3]mgl32.Vec4{s.Translation, s.Rotation, s.Scale}, 1e-4, 2e-3) {
			t.Errorf("got %v, want %+v", pose, s)
		}
	}
}

// near compares a transform with a translation, a rotation and a scale.
func near(got hkx.Transform, want [3]mgl32.Vec4, distance, turn float32) bool {
	rotation := got.Rotation.V.Vec4(got.Rotation.W)
	return got.Translation.Sub(want[0].Vec3()).Len() <= distance && got.Scale.Sub(want[2].Vec3()).Len() <= distance &&
		min(rotation.Sub(want[1]).Len(), rotation.Add(want[1]).Len()) <= turn
}
