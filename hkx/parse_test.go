package hkx_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/hkxtest"
)

var games = []game.Game{game.Skyrim, game.SkyrimSE, game.Fallout4}

// swing is a skeleton and a clip of three blocks, whose rotations have each component as their largest in turn.
func swing(g game.Game, rotationBits int) hkxtest.File {
	clip := &hkxtest.Clip{
		RotationBits: rotationBits, BlockFrames: 3, Bones: []int16{1}, TrackNames: []string{"Arm"}, Additive: true,
		Annotations: []hkxtest.Annotation{{Time: 0.1, Text: "Hit"}},
	}
	for i := range 6 {
		axis := mgl32.Vec3{0.2, -0.3, 0.1}
		axis[i%3] = float32(2*i - 5)
		turn := mgl32.QuatRotate(0.5+0.6*float32(i), axis.Normalize())
		place := mgl32.Vec3{float32(i * i), -3, float32(i)}
		clip.Frames = append(clip.Frames, []hkxtest.Key{{Translation: place, Rotation: turn, Scale: 2}})
	}
	bones := []hkxtest.Bone{{Name: "Root", Parent: -1}, {Name: "Arm", Rest: hkxtest.Key{Translation: mgl32.Vec3{1: 7}}}}
	return hkxtest.File{Game: g, Skeleton: bones, Clip: clip, Others: []string{"hkbBehaviorGraph"}}
}

func checkTree(t *testing.T, data []byte) {
	t.Helper()
	fieldtest.Check(t, "tree", data, field.Of(field.Collect(hkx.Tree(data, 0))), fieldtest.Options{})
}

func TestEveryLayoutAndPacking(t *testing.T) {
	for _, g := range games {
		for bits, turn := range map[int]float32{0: 0, 40: 6e-4, 48: 1e-4, 128: 1e-6} {
			written := swing(g, bits)
			data := written.Bytes()
			f, err := hkx.Parse(data)
			if err != nil {
				t.Fatalf("%v, %d bits: %v", g, bits, err)
			}
			checkTree(t, data)
			checkSwing(t, f)
			for frame, keys := range written.Clip.Frames {
				k := keys[0]
				want := [3]mgl32.Vec4{k.Translation.Vec4(0), k.Rotation.V.Vec4(k.Rotation.W), {2, 2, 2}}
				if got := f.Clips[0].Pose(frame)[0]; !near(got, want, 1e-3, turn) {
					t.Errorf("%v, %d bits, frame %d: got %v, want %v", g, bits, frame, got, want)
				}
			}
		}
	}
}

func checkSwing(t *testing.T, f *hkx.File) {
	t.Helper()
	arm, clip := f.Skeletons[0].Bones[1], f.Clips[0]
	if arm.Name != "Arm" || arm.Parent != 0 || arm.Rest.Translation[1] != 7 || f.Classes()["hkbBehaviorGraph"] != 1 {
		t.Errorf("got %+v among %v", arm, f.Classes())
	}
	got := []any{clip.Frames, clip.TrackNames, clip.Annotations, clip.Binding, len(clip.Pose(6)), len(f.Warnings)}
	want := []any{
		6, []string{"Arm"}, []hkx.Annotation{{Time: 0.1, Text: "Hit"}},
		hkx.Binding{Skeleton: "Root", Bones: []int{1}, Additive: true}, 0, 0,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryCutIsCorrupt(t *testing.T) {
	data := swing(game.Fallout4, 40).Bytes()
	for size := range len(data) {
		_, err := hkx.Parse(data[:size])
		corrupt, ok := errors.AsType[*diag.CorruptError](err)
		if !ok || corrupt.Offset > int64(size) || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

// changed returns a file in which the leaf with a name has other bytes, and the leaf's offset.
func changed(data []byte, name string, value ...byte) ([]byte, int64) {
	fields := field.Of(field.Collect(hkx.Tree(data, 0)))
	for offset := int64(0); ; {
		leaf, _, err := field.At(fields, offset)
		fixture.Must(0, err)
		if leaf.Name == name {
			data = bytes.Clone(data)
			copy(data[leaf.Offset:], value)
			return data, leaf.Offset
		}
		offset = leaf.End()
	}
}

func TestDamageIsNamedAfterTheFieldsBeforeIt(t *testing.T) {
	for name, value := range map[string][]byte{
		"pointer_size": {5}, "frame_count": {0, 1}, "block_count": {9}, "degree": {3}, "knots": {200},
		"transform_track_count": {0xFF, 0xFF, 0xFF, 0x7F}, "count": {1}, "quantization": {3}, "target": {0, 0, 1},
	} {
		data, _ := changed(swing(game.SkyrimSE, 40).Bytes(), name, value...)
		_, err := hkx.Parse(data)
		corrupt, ok := errors.AsType[*diag.CorruptError](err)
		if !ok {
			t.Errorf("%s: got %v", name, err)
			continue
		}
		before, treeErr := field.Collect(hkx.Tree(data, 0))
		if treeErr == nil || treeErr.Error() != err.Error() {
			t.Errorf("%s: the tree ends with %v, want %v", name, treeErr, err)
		}
		fieldtest.Check(t, name, data[:corrupt.Offset], field.Of(before, nil), fieldtest.Options{})
	}
}

func TestWarnings(t *testing.T) {
	sound := swing(game.Skyrim, 0)
	otherRelease, _ := changed(sound.Bytes(), "havok", []byte("hk_2012")...)
	nan, _ := changed(sound.Bytes(), "x", 0, 0, 0xC0, 0x7F)
	trailing := append(sound.Bytes(), 1)
	sound.Clip.Bones = []int16{0, 1}
	for code, data := range map[diag.Code][]byte{
		hkx.WarnUnknownLayout: otherRelease, hkx.WarnNotFinite: nan, hkx.WarnTrailingBytes: trailing,
		hkx.WarnBinding: sound.Bytes(),
	} {
		f := fixture.Must(hkx.Parse(data))
		if len(f.Warnings) != 1 || f.Warnings[0].Code != code || len(f.Objects) != 5 {
			t.Errorf("got %v and %v, want %s", f.Warnings, f.Objects, code)
		}
		checkTree(t, data)
	}
}

func TestWhatIsNotReadIsUnsupported(t *testing.T) {
	threeBytes, _ := changed(swing(game.Skyrim, 40).Bytes(), "quantization", 1|3<<2)
	for _, data := range []string{
		"\xef\xbb\xbf<?xml", "\x1e\x0d\xb0\xca\xce\xfa\x11\xd0", "\x00\x00\x01\x00TAG0", string(threeBytes),
	} {
		_, err := hkx.Parse([]byte(data))
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%.8q: got %v", data, err)
		}
	}
	for class, want := range map[string]error{
		"hkaLosslessCompressedAnimation": errors.ErrUnsupported, "hkbBehaviorGraph": hkx.ErrNoClip,
	} {
		_, err := fixture.Must(hkx.Parse(hkxtest.File{Others: []string{class}}.Bytes())).FirstClip()
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", class, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, bits := range []int{40, 0, 48} {
		f.Add(swing(games[i], bits).Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := hkx.Parse(data)
		fields, treeErr := field.Collect(hkx.Tree(data, 0))
		_, corrupt := errors.AsType[*diag.CorruptError](err)
		if (err == nil) != (treeErr == nil) || err != nil && corrupt == errors.Is(err, errors.ErrUnsupported) {
			t.Fatalf("got %v, and %v from the tree", err, treeErr)
		}
		if err != nil {
			return
		}
		fieldtest.Check(t, "tree", data, field.Of(fields, nil), fieldtest.Options{})
		for _, clip := range file.Clips {
			if clip.Frames > 0 && len(clip.Pose(0))+len(clip.Pose(clip.Frames-1)) != 2*clip.Tracks {
				t.Error("a pose lacks tracks")
			}
		}
	})
}
