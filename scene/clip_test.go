package scene_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/hkxtest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/scene"
)

var clipMorrowind = nif.Version{File: 0x04000002}

// clipFile builds a file block by block.
type clipFile struct{ *nif.File }

func put[T any](f clipFile, b block.Block) block.Ref[T] { return block.To[T](f.Add(b)) }

func (f clipFile) bytes(tb testing.TB) []byte {
	tb.Helper()
	data, err := f.Bytes()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func (f clipFile) clips(tb testing.TB) scene.Clips {
	tb.Helper()
	clips, err := scene.ParseClips(f.bytes(tb), scene.ClipOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return clips
}

// rising returns keys from zero at time 0 to a value at time 2.
func rising[T any](to T) block.KeyGroup[T] {
	return block.KeyGroup[T]{Type: block.KeyLinear, Keys: []block.Key[T]{{}, {Time: 2, Value: to}}}
}

func (f clipFile) number(to float32) block.Ref[block.NiInterpolator] {
	return put[block.NiInterpolator](f, &block.NiFloatInterpolator{
		Data: put[block.NiFloatData](f, &block.NiFloatData{Data: rising(to)}),
	})
}

func (f clipFile) node(name string) *block.NiNode {
	n := &block.NiNode{}
	n.Name = name
	f.Add(n)
	return n
}

// attach adds a running controller of two seconds to the front of an object's chain.
func (f clipFile) attach(to *block.NiObjectNET, controller block.Block) *block.NiTimeController {
	c := block.As[block.NiTimeController](controller)
	c.Next, c.Flags, c.Frequency, c.StopTime = to.Controller, 8, 1, 2
	to.Controller = put[block.NiTimeController](f, controller)
	return c
}

// clipText lists a clip's channels with their values at a time.
func clipText(clip *anim.Clip, t float32) string {
	var lines []string
	for _, c := range clip.Transforms {
		lines = append(lines,
			fmt.Sprint(c.Node, " ", valueAt(c.Translation, t), " ", valueAt(c.Rotation, t), " ", valueAt(c.Scale, t)))
	}
	return strings.Join(slices.Concat(lines, channelText(clip.Floats, t),
		channelText(clip.Colors, t), channelText(clip.Visibility, t)), "\n")
}

func valueAt[T anim.Value](curve anim.Curve[T], t float32) string {
	if curve == nil {
		return "-"
	}
	return fmt.Sprintf("%.3v", curve.At(t))
}

func channelText[T anim.Value](channels []anim.Channel[T], t float32) (lines []string) {
	for _, c := range channels {
		lines = append(lines, fmt.Sprint(c.Node, " ", c.Target, " ", valueAt(c.Curve, t)))
	}
	return lines
}

func checkClip(t *testing.T, clip *anim.Clip, at float32, want ...string) {
	t.Helper()
	if got := clipText(clip, at); got != strings.Join(want, "\n") {
		t.Errorf("%q at %v:\n%s\nwant\n%s", clip.Name, at, got, strings.Join(want, "\n"))
	}
}

// kfFile returns a sequence that names its controllers, in a palette or as strings.
func kfFile(v nif.Version) clipFile {
	f := clipFile{nif.New(v)}
	s := &block.NiControllerSequence{
		Name: "Wave", Weight: 0.5, Frequency: 2, StopTime: 2, Cycle: block.CycleClamp, AccumRoot: "Hip",
	}
	f.Add(s)
	palette := &block.NiStringPalette{}
	s.Palette = put[block.NiStringPalette](f, palette)
	s.TextKeys = put[block.NiTextKeyExtraData](f, &block.NiTextKeyExtraData{
		Keys: []block.TextKey{{Time: 1, Text: "hit\r\nSound: \xe9p\xe9e \r\n"}},
	})
	add := func(source block.Ref[block.NiInterpolator], kind, id, interpolator string) {
		offset := func(name string) int32 {
			palette.Text += name + "\x00"
			return int32(len(palette.Text) - len(name) - 1)
		}
		s.Controlled = append(s.Controlled, block.ControlledBlock{
			Interpolator: source, Priority: 30, Palette: s.Palette,
			Names: block.ControlledNames[string]{
				Node: "Hip", ControllerType: kind, ControllerID: id, InterpolatorID: interpolator,
			},
			Offsets: block.ControlledNames[int32]{
				Node: offset("Hip"), PropertyType: -1, ControllerType: offset(kind),
				ControllerID: offset(id), InterpolatorID: offset(interpolator),
			},
		})
	}
	unset := block.NoValue
	add(put[block.NiInterpolator](f, &block.NiBSplineCompTransformInterpolator{
		NiBSplineTransformInterpolator: block.NiBSplineTransformInterpolator{
			NiBSplineInterpolator: block.NiBSplineInterpolator{
				StopTime: 2,
				Data: put[block.NiBSplineData](f, &block.NiBSplineData{
					Compact: []int16{9, 0, 0, 0, 32767, 0, 0, 32767, 0, 0, 0, 0, -32767},
				}),
				Basis: put[block.NiBSplineBasisData](f, &block.NiBSplineBasisData{NumControlPoints: 4}),
			},
			Value: block.Pose{
				Rotation: block.Quat{W: unset, V: block.Vec3{unset, unset, unset}}, Scale: 3, Valid: [3]uint8{0, 0, 1},
			},
			Translation: 1, Rotation: block.NoSpline, Scale: block.NoSpline,
		},
		TranslationRange: block.SplineRange{Offset: 10, HalfRange: 8},
	}), "NiTransformController", "", "")
	add(f.number(4), "NiTextureTransformController", "0-4-TT_SCALE_V", "")
	add(f.number(6), "BSLightingShaderPropertyFloatController", "11", "")
	add(f.number(1), "NiGeomMorpherController", "", "Smile")
	add(f.number(9), "NiPSysEmitterCtlr", "Emitter:0", "BirthRate")
	add(put[block.NiInterpolator](f, &block.NiFloatInterpolator{Value: unset}), "NiAlphaController", "", "")
	add(put[block.NiInterpolator](f, &block.NiPoint3Interpolator{Value: block.Vec3{1, 0, 1}}),
		"NiMaterialColorController", "SELF_ILLUM", "")
	add(put[block.NiInterpolator](f, &block.NiBoolInterpolator{}), "NiVisController", "", "")
	return f
}

func TestSequencesOfEveryVersion(t *testing.T) {
	for _, v := range []nif.Version{
		{File: 0x0A01006A, User: 10, Stream: 5}, nif.VersionOf(game.Oblivion),
		nif.VersionOf(game.FalloutNV), nif.VersionOf(game.Fallout4),
	} {
		clips := kfFile(v).clips(t)
		clip := clips.Sequence("WAVE")
		// Halfway along, four control points weigh 1/8, 3/8, 3/8 and 1/8.
		checkClip(t, clip, 1, "{Hip 0} [16 10 9] - 3", "{Hip 0} {v_scale 4 } 2", "{Hip 0} {emissive_multiple 0 } 3",
			"{Hip 0} {morph_weight -1 Smile} 0.5", "{Hip 0} {emissive_color 0 } [1 0 1]", "{Hip 0} {visible 0 } false")
		got := fmt.Sprint(clip.TimeAt(0.25), clip.Cycle, clip.Weight,
			clip.Root, clip.Transforms[0].Priority, clip.TextKeys)
		if got != "0.5 clamp 0.5 {Hip 0} 30 [{1 hit} {1 Sound: épée}]" {
			t.Errorf("%v: %s", v, got)
		}
	}
}

func TestSequenceBeforeInterpolators(t *testing.T) {
	f := clipFile{nif.New(nif.Version{File: 0x0A000100})}
	var holder block.NiObjectNET
	f.attach(&holder, &block.NiTransformController{Data: block.To[block.NiTransformData](1)})
	f.Add(&block.NiTransformData{Scales: rising[float32](4)})
	f.Add(&block.NiControllerSequence{
		Controlled: []block.ControlledBlock{
			{Controller: holder.Controller, Names: block.ControlledNames[string]{Node: "Arm"}},
		},
	})
	clip := f.clips(t).Sequences[0]
	checkClip(t, clip, clip.TimeAt(3), "{Arm 0} - - 2")
}

func timelineFile() clipFile {
	f := clipFile{nif.New(clipMorrowind)}
	helper := &block.NiSequenceStreamHelper{}
	keys := &block.NiTextKeyExtraData{}
	name := &block.NiStringExtraData{Value: "Bip01"}
	f.Add(helper)
	keys.Keys = []block.TextKey{
		{Text: "Idle: Start"}, {Time: 0.5, Text: "idle: Stop\r\nWalk: Start\r\nWalk: Loop Start"},
		{Time: 2, Text: "Walk: Stop"},
	}
	helper.FirstExtraData = put[block.NiExtraData](f, keys)
	keys.Next = put[block.NiExtraData](f, name)
	data := &block.NiTransformData{Translations: rising(block.Vec3{0, 8, 0}), EulerOrder: 5}
	data.Rotations.Type, data.Euler[0], data.Euler[2] = block.KeyEuler, rising[float32](
		math.Pi), rising[float32](math.Pi)
	f.attach(&helper.NiObjectNET, &block.NiTransformController{Data: put[block.NiTransformData](f, data)})
	return f
}

func TestMorrowindTimeline(t *testing.T) {
	clips := timelineFile().clips(t)
	var got []string
	for _, c := range clips.Sequences {
		got = append(got, fmt.Sprintf("%s %v-%v %v %d %s",
			c.Name, c.Start, c.Stop, c.Cycle, len(c.TextKeys), c.Root.Name))
	}
	want := []string{" 0-2 loop 5 Bip01", "Idle 0-0.5 clamp 4 Bip01", "Walk 0.5-2 loop 4 Bip01"}
	if !slices.Equal(got, want) {
		t.Errorf("sequences %q", got)
	}
	// A quarter turn about Z and then one about X; the usual order would give a positive Y.
	checkClip(t, clips.Sequence("walk"), 1, "{Bip01 0} [0 4 0] {0.5 [0.5 -0.5 0.5]} -")
}

// ambientFile has two nameless shapes that share a shader, of which the second also morphs and blinks.
func ambientFile() clipFile {
	f := clipFile{nif.New(nif.VersionOf(game.Skyrim))}
	f.node("Root")
	first := &block.NiTriShape{}
	second := &block.NiTriShape{}
	shader := &block.BSEffectShaderProperty{}
	f.Add(first)
	f.Add(second)
	first.Shader = put[block.BSShaderProperty](f, shader)
	second.Shader = first.Shader
	scroll, off := &block.BSShaderController{Variable: 8}, &block.NiAlphaController{}
	scroll.TypeName = "BSEffectShaderPropertyFloatController"
	scroll.Interpolator = f.number(1)
	off.Interpolator = f.number(1)
	f.attach(&shader.NiObjectNET, scroll)
	f.attach(&shader.NiObjectNET, off).Flags = 0

	morpher := &block.NiGeomMorpherController{
		Targets: []block.MorphWeight{{Interpolator: f.number(9)}, {Interpolator: f.number(2)}},
	}
	morpher.Data = put[block.NiMorphData](f, &block.NiMorphData{Morphs: []block.Morph{{Name: "Base"}, {Name: "Open"}}})
	c := f.attach(&second.NiObjectNET, morpher)
	c.Flags, c.Frequency, c.Phase, c.StartTime = 8|2, 0.5, 1.25, 1
	c.Next = second.Controller // a chain that never ends
	return f
}

func TestFreeStandingControllers(t *testing.T) {
	clips := ambientFile().clips(t)
	if len(clips.Ambient) != 2 {
		t.Fatalf("%d ambient clips", len(clips.Ambient))
	}
	checkClip(t, clips.Ambient[0], clips.Ambient[0].TimeAt(3), "{ 2} {v_offset 0 } 0.5", "{ 3} {v_offset 0 } 0.5")
	// 0.5 × 2 + 1.25 is a quarter past the stop, from which the controller runs back.
	checkClip(t, clips.Ambient[1], clips.Ambient[1].TimeAt(2), "{ 3} {morph_weight 0 Open} 1.75")

	model := scene.Model{Nodes: []scene.Node{{Block: 2}, {Block: 1}}}
	if bone, ok := model.Rig().Find(clips.Ambient[0].Floats[0].Node); !ok || bone != 1 {
		t.Errorf("the first shape is bone %d", bone)
	}
}

func TestInactiveControllersArePlayedByName(t *testing.T) {
	clips := ambientFile().clips(t)
	off := clips.Sequence("inactive 1")
	if off == nil || len(clips.Sequences) != 1 {
		t.Fatalf("the sequences are %v", clips.Sequences)
	}
	checkClip(t, off, off.TimeAt(3), "{ 2} {alpha 0 } 0.5", "{ 3} {alpha 0 } 0.5")
}

func TestABonesControllerWithoutKeysDoesNotPoseIt(t *testing.T) {
	f := ambientFile()
	before := len(f.clips(t).Ambient)
	controller := &block.NiTransformController{}
	controller.Interpolator = put[block.NiInterpolator](f, &block.NiTransformInterpolator{
		Value: block.Pose{Translation: block.Vec3{6, 0, 0}, Scale: 1},
	})
	f.attach(&f.node("Spine").NiObjectNET, controller).StopTime = 37
	if after := len(f.clips(t).Ambient); after != before {
		t.Errorf("%d ambient clips, want %d", after, before)
	}
}

func TestMorrowindControllers(t *testing.T) {
	f := clipFile{nif.New(clipMorrowind)}
	n := &f.node("N").NiObjectNET
	eased := block.KeyGroup[float32]{
		Type: block.KeyQuadratic, Keys: []block.Key[float32]{{In: 99, Out: 8}, {Time: 2, Out: 99}},
	}
	f.attach(n, &block.NiUVController{Data: put[block.NiUVData](f, &block.NiUVData{UScale: eased})})
	f.attach(n, &block.NiFlipController{FrameTime: 0.5, Textures: make([]block.Ref[block.NiSourceTexture], 4)})
	f.attach(n, &block.NiVisController{Data: put[block.NiVisData](f, &block.NiVisData{Keys: rising[uint8](1).Keys})})
	f.attach(n, &block.NiMaterialColorController{
		Data: put[block.NiPosData](f, &block.NiPosData{Data: rising(block.Vec3{2})}),
	}).Flags |= 2 << 4
	f.attach(n, &block.NiLookAtController{})
	clips := f.clips(t)
	checkClip(t, clips.Ambient[0], 1, "{N 1} {texture_frame 0 } 2", "{N 1} {u_scale 0 } 1",
		"{N 1} {specular_color 0 } [1 0 0]", "{N 1} {visible 0 } false")
	if len(clips.Warnings) != 1 || clips.Warnings[0].Code != scene.WarnClipUnsupported {
		t.Errorf("warnings %v", clips.Warnings)
	}
}

func TestPathAtConstantVelocity(t *testing.T) {
	for flags, want := range map[block.PathFlags]string{
		0: "{N 1} [1 0 0] - -", block.PathConstantVelocity: "{N 1} [5 0 0] - -",
	} {
		f := clipFile{nif.New(nif.VersionOf(game.Skyrim))}
		n, path := f.node("N"), &block.NiPathController{}
		keys := []block.Key[block.Vec3]{{}, {Time: 0.5, Value: mgl32.Vec3{1}}, {Time: 1, Value: mgl32.Vec3{10}}}
		path.Path = block.Path{
			Flags: flags,
			Points: put[block.NiPosData](f, &block.NiPosData{
				Data: block.KeyGroup[block.Vec3]{Type: block.KeyLinear, Keys: keys},
			}),
			Progress: put[block.NiFloatData](f, &block.NiFloatData{Data: rising[float32](1)}),
		}
		f.attach(&n.NiObjectNET, path)
		checkClip(t, f.clips(t).Ambient[0], 1, want)
	}
}

func TestSplineBeyondItsData(t *testing.T) {
	f := kfFile(nif.VersionOf(game.FalloutNV))
	for _, b := range f.Blocks {
		if basis := block.As[block.NiBSplineBasisData](b); basis != nil {
			basis.NumControlPoints = math.MaxUint32
		}
	}
	if w := f.clips(t).Warnings; len(w) != 1 || w[0].Code != scene.WarnClipSpline {
		t.Errorf("warnings %v", w)
	}
}

func TestSharedKeysCannotMultiplyWithoutBound(t *testing.T) {
	f := clipFile{nif.New(nif.VersionOf(game.Skyrim))}
	keys := block.KeyGroup[float32]{Type: block.KeyLinear, Keys: make([]block.Key[float32], 20_000)}
	source := put[block.NiInterpolator](f, &block.NiFloatInterpolator{
		Data: put[block.NiFloatData](f, &block.NiFloatData{Data: keys}),
	})
	entry := block.ControlledBlock{
		Interpolator: source, Names: block.ControlledNames[string]{ControllerType: "NiAlphaController"},
	}
	f.Add(&block.NiControllerSequence{Controlled: slices.Repeat([]block.ControlledBlock{entry}, 20_000)})
	if w := f.clips(t).Warnings; len(w) != 1 || w[0].Code != scene.WarnClipLimit {
		t.Errorf("warnings %v", w)
	}
}

func FuzzParseClips(f *testing.F) {
	for _, file := range []clipFile{
		kfFile(nif.VersionOf(game.Oblivion)), kfFile(nif.VersionOf(game.Skyrim)), timelineFile(), ambientFile(),
	} {
		f.Add(file.bytes(f))
	}
	scaling := &hkxtest.Clip{Frames: [][]hkxtest.Key{{{}}, {{Scale: 2}}}}
	f.Add(hkxtest.File{Skeleton: []hkxtest.Bone{{Name: "Hip", Parent: -1}}, Clip: scaling}.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		clips, _ := scene.ParseClips(data, scene.ClipOptions{})
		for _, clip := range slices.Concat(clips.Sequences, clips.Ambient) {
			if largest := playThrough(t, clip, 4); !(largest <= math.MaxFloat32) {
				t.Errorf("%q has the value %v", clip.Name, largest)
			}
		}
	})
}

func BenchmarkParseClips(b *testing.B) {
	data := kfFile(nif.VersionOf(game.FalloutNV)).bytes(b)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := scene.ParseClips(data, scene.ClipOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleParseClips() {
	data, _ := kfFile(nif.VersionOf(game.FalloutNV)).Bytes() // or os.ReadFile("wave.kf")
	clips, err := scene.ParseClips(data, scene.ClipOptions{})
	if err != nil {
		panic(err)
	}
	wave := clips.Sequence("wave")
	for _, c := range wave.Transforms {
		fmt.Println(c.Node.Name, c.Translation.At(wave.TimeAt(0.5)))
	}
	// Output: Hip [16 10 9]
}
