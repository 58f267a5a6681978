package export_test

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/internal/gltf"
	"github.com/byrokit/byrokit/scene"
)

// play returns the value of a channel of the first animation at a time, as a player would work it out.
func (d *document) play(t *testing.T, path gltf.Path, seconds float32) (value []float32, length float32) {
	t.Helper()
	for _, channel := range d.Animations[0].Channels {
		if channel.Target.Path != path {
			continue
		}
		sampler := d.Animations[0].Samplers[channel.Sampler]
		times := values[float32](t, d, sampler.Input)
		all := values[float32](t, d, sampler.Output)
		if times[0] != 0 || !slices.IsSorted(times) || len(slices.Compact(slices.Clone(times))) != len(times) {
			t.Fatalf("the times do not grow from 0: %v", times)
		}
		next, _ := slices.BinarySearch(times, seconds)
		next = min(max(next, 1), len(times)-1)
		width := len(all) / len(times)
		share := (seconds - times[next-1]) / (times[next] - times[next-1])
		for k := range width {
			value = append(value, all[(next-1)*width+k]*(1-share)+all[next*width+k]*share)
		}
		return value, times[len(times)-1]
	}
	t.Fatalf("no channel drives %s", path)
	return nil, 0
}

func TestAnimationsAgreeWithTheProcessor(t *testing.T) {
	door := anim.Node{Name: "Door"}
	numbers := func(between anim.Interpolation, values ...float32) anim.Curve[float32] {
		var keys []anim.Key[float32]
		for i, v := range values {
			keys = append(keys, anim.Key[float32]{Time: float32(i), Value: v})
		}
		return anim.Keyed(between, keys)
	}
	clip := anim.Clip{
		Name: "Open", Start: 0.5, Stop: 2.5, Frequency: 2,
		Transforms: []anim.TransformChannel{{Node: door, Priority: 1, Scale: anim.Fixed[float32](9)}, {
			Node: door, Priority: 1, Scale: numbers(anim.Constant, 1, 2, 3),
			Rotation: anim.Euler(nil, nil, numbers(anim.Linear, 0, 5, 6)),
			Translation: anim.Keyed(anim.TBC, []anim.Key[mgl32.Vec3]{
				{}, {Time: 1, Value: mgl32.Vec3{1, 2, 3}}, {Time: 3},
			}),
		}, {Node: door, Scale: anim.Fixed[float32](8)}},
		Floats: []anim.Channel[float32]{
			{
				Node: door, Target: anim.Target{Property: anim.MorphWeight, Index: -1, Name: "Bulge"},
				Priority: 1, Curve: numbers(anim.Linear, 0, 1, 0),
			},
			{
				Node: door, Target: anim.Target{Property: anim.MorphWeight, Index: -1, Name: "Bulge"},
				Curve: anim.Fixed[float32](7),
			},
			{Node: door, Target: anim.Target{Property: anim.Alpha}, Curve: numbers(anim.Linear, 0, 1)},
		},
	}
	there, backwards := clip, clip
	there.Cycle, backwards.Frequency, backwards.Phase = anim.Reverse, -2, 2
	for _, want := range []struct {
		clip   *anim.Clip
		length float32
	}{{&clip, 1}, {&there, 2}, {&backwards, 1}} {
		model := modelOf(placed(wall(), painted(1, 0, 0), 1, mgl32.Vec3{}))
		model.Nodes[0].Name, model.Clips.Sequences = door.Name, []*anim.Clip{want.clip}
		model.Nodes[0].Mesh.Morphs = []scene.Morph{
			{Name: "Dent", Offsets: make([]mgl32.Vec3, 4)}, {Name: "Bulge", Offsets: make([]mgl32.Vec3, 4)},
		}
		d, report := write(t, model, export.Options{})
		if report.Animations != 1 || d.Animations[0].Name != "Open" || len(d.Animations[0].Channels) != 4 ||
			!slices.ContainsFunc(report.Warnings, func(w diag.Warning) bool {
				return w.Code == export.WarnChannelsLeftOut
			}) {
			t.Fatalf("%+v, %+v", d.Animations, report)
		}
		for seconds := float32(0.013); seconds < want.length; seconds += 0.09 {
			node := model.Posed(want.clip, seconds).Nodes[0]
			at, length := d.play(t, gltf.Translation, seconds)
			turn, _ := d.play(t, gltf.Rotation, seconds)
			scale, _ := d.play(t, gltf.Scale, seconds)
			weights, _ := d.play(t, gltf.Weights, seconds)
			p, q := node.Local.Translation, node.Local.Rotation
			near(t, "the translation", mgl32.Vec3(at), mgl32.Vec3{p[0], p[2], -p[1]}.Mul(scene.MetresPerUnit))
			near(t, "the scale and weights", mgl32.Vec3{scale[1], weights[0], weights[1]},
				mgl32.Vec3{node.Local.Scale, 0, node.MorphWeights[1]})
			dot := mgl32.Vec4(turn).Normalize().Dot(mgl32.Vec4{q.V[0], q.V[2], -q.V[1], q.W})
			if math.Abs(float64(dot)) < 0.9999 || length != want.length {
				t.Errorf("at %v of %v s the rotation is %v, want %v", seconds, length, turn, q)
			}
		}
	}
}

func TestAnimationsPastTheLimitAreLeftOut(t *testing.T) {
	curve := anim.Keyed(anim.TBC, []anim.Key[float32]{{Value: 1}, {Time: 1e6, Value: 2}})
	clip := &anim.Clip{Stop: 1e6, Transforms: []anim.TransformChannel{{Node: anim.Node{Name: "Door"}, Scale: curve}}}
	model := modelOf(placed(wall(), painted(1, 0, 0), 1, mgl32.Vec3{}))
	model.Nodes[0].Name = "Door"
	model.Clips.Sequences = slices.Repeat([]*anim.Clip{clip}, 10000)
	d, report := write(t, model, export.Options{})
	if len(d.Animations) < 100 || len(d.Animations) > 300 || report.Animations != len(d.Animations) ||
		!slices.ContainsFunc(report.Warnings, func(w diag.Warning) bool {
			return w.Code == export.WarnAnimationLimit
		}) {
		t.Errorf("%d animations: %+v", len(d.Animations), report)
	}
}

func TestGuardFromPluginToPicture(t *testing.T) {
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data"})
	if err != nil {
		t.Fatal(err)
	}
	defer install.Close()
	order, err := install.Order(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const hall, guard = 0x900, 0x830
	options := export.Options{Files: install.FS(), View: export.Front}
	world := scene.NewWorld(ecs.Options{})
	if _, err := scene.NewLoader(world, order, install.FS(), scene.LoaderOptions{}).Load(t.Context(),
		hall, scene.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	before, _ := draw(t, world.Snapshot(""), options)
	world.Step(time.Second)
	if after, _ := draw(t, world.Snapshot(""), options); bytes.Equal(before.Pix, after.Pix) {
		t.Error("the guard does not move in the hall")
	}

	actor, err := datadir.Dress(order, guard, datadir.DressOptions{})
	if err != nil {
		t.Fatal(err)
	}
	model, _, err := scene.ModelFromActor(t.Context(), order, install.FS(), actor, scene.ActorOptions{Morphs: true})
	if err != nil {
		t.Fatal(err)
	}
	picture, _ := draw(t, model, options)
	face := picture.RGBAAt(48, 21)
	chest := picture.RGBAAt(48, 35)
	skirt := picture.RGBAAt(48, 57)
	if face.R < face.B+30 || chest.R < 100 || skirt.B < skirt.R+30 {
		t.Errorf("his face is %v, his cuirass %v and his skirt %v", face, chest, skirt)
	}
	d, _ := write(t, model, options)
	if len(d.Skins) != 5 || len(d.Animations) != 1 || !slices.ContainsFunc(d.Meshes, func(m gltf.Mesh) bool {
		return slices.Contains(m.Extras.TargetNames, "Aah")
	}) {
		t.Errorf("%d skins, %d animations, meshes %+v", len(d.Skins), len(d.Animations), d.Meshes)
	}
}

func TestHiddenBonesKeepTheirAnimation(t *testing.T) {
	node := func(name string, parent int, flags scene.Flags) scene.Node {
		return scene.Node{Name: name, Parent: parent, Local: scene.Identity(), Flags: flags}
	}
	model := modelOf(
		node("Root", scene.NoNode, 0), node("Arm", 0, scene.Hidden), node("Hand", 1, 0), node("Still", 0, scene.Hidden))
	model.Nodes[2].Mesh, model.Nodes[2].Material = wall(), textured("")
	grow := anim.TransformChannel{Node: anim.Node{Name: "Hand"}, Scale: anim.Fixed[float32](2)}
	model.Clips.Sequences = []*anim.Clip{{Name: "Grow", Stop: 1, Transforms: []anim.TransformChannel{grow}}}
	d, _ := write(t, model, export.Options{})
	if len(d.Nodes) != 3 || len(d.Meshes) != 0 || len(d.Animations) != 1 {
		t.Fatalf("nodes %v, %d meshes, %d animations", d.Nodes, len(d.Meshes), len(d.Animations))
	}
	if moved := d.Nodes[d.Animations[0].Channels[0].Target.Node]; moved.Name != "Hand" {
		t.Errorf("the animation moves %q", moved.Name)
	}
}
