package scene

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/ecs"
)

// ramp goes from one value to another in a second.
func ramp[T anim.Value](from, to T) anim.Curve[T] {
	return anim.Keyed(anim.Linear, []anim.Key[T]{{Value: from}, {Time: 1, Value: to}})
}

func driving[T anim.Value](node string, property anim.Property, curve anim.Curve[T]) anim.Channel[T] {
	return anim.Channel[T]{Node: anim.Node{Name: node}, Target: anim.Target{Property: property}, Curve: curve}
}

func sliding(name, node string, to mgl32.Vec3) *anim.Clip {
	return &anim.Clip{
		Name: name, Stop: 1, Transforms: []anim.TransformChannel{
			{Node: anim.Node{Name: node}, Translation: ramp(mgl32.Vec3{}, to)},
		},
	}
}

// The nodes of lampModel.
const lampBase, lampArm, lampShade, lampBulb = 0, 1, 2, 3

// lampModel has a shade that is skinned to its arm and can open, and a bulb with a light. Both have one material.
func lampModel(clips Clips) *Model {
	material := new(DefaultMaterial())
	shade := &Mesh{
		Positions: []mgl32.Vec3{{}, {2, 0, 0}}, Joints: make([][4]uint16, 2),
		Weights: [][4]float32{{1}, {1}}, Bound: Sphere{mgl32.Vec3{1, 0, 0}, 1},
		Morphs: []Morph{
			{Name: "Shut", Offsets: make([]mgl32.Vec3, 2)}, {Name: "Open", Offsets: []mgl32.Vec3{{}, {8, 0, 0}}},
		},
	}
	return &Model{Name: "lamp", Clips: clips, Nodes: []Node{
		{Name: "Base", Parent: NoNode, Local: Identity()},
		{Name: "Arm", Parent: lampBase, Local: Identity()},
		{
			Name: "Shade", Parent: lampBase, Local: Identity(), Mesh: shade, Material: material,
			Skin: &Skin{Bones: []Bone{{Node: lampArm, InverseBind: mgl32.Ident4()}}},
		},
		{
			Name: "Bulb", Parent: lampArm, Local: Identity(), Mesh: &Mesh{},
			Material: material, Light: &Light{Intensity: 1},
		},
	}}
}

// flicker drives one value of every kind.
func flicker() *anim.Clip {
	clip := sliding("Flicker", "arm", mgl32.Vec3{0, 0, 40})
	open := driving("Shade", anim.MorphWeight, ramp[float32](0, 1))
	open.Target.Index, open.Target.Name = -1, "open"
	clip.Floats = []anim.Channel[float32]{
		open, driving("Base", anim.Alpha, ramp[float32](1, 0)), driving("Bulb", anim.Alpha, anim.Fixed[float32](0.125)),
		driving("Arm", anim.UOffset, ramp[float32](0, 2)), driving("Bulb", anim.LightDimmer, ramp[float32](0, 8)),
	}
	clip.Colors = []anim.Channel[mgl32.Vec3]{
		driving("Shade", anim.DiffuseColor, ramp(mgl32.Vec3{}, mgl32.Vec3{1, 0, 0})),
	}
	clip.Visibility = []anim.Channel[bool]{driving("Bulb", anim.Visible, anim.Fixed(false))}
	return clip
}

func TestChannelsReachTheEntitiesAndLetGo(t *testing.T) {
	w := NewWorld(ecs.Options{CheckLockOrder: true})
	model := lampModel(Clips{Sequences: []*anim.Clip{flicker()}})
	root := spawned(w, model, SpawnOptions{At: movedBy(100, 0, 0), Flags: Disabled})
	other := spawned(w, model, SpawnOptions{})
	in := component(w, w.Instances, root)
	shade, bulb := in.Node(lampShade), in.Node(lampBulb)
	layer := component(w, w.Animators, root).Play("FLICKER", 0)
	w.Step(time.Second / 4)

	wantPoint(t, "the bulb, in the same frame", component(w, w.Globals, bulb).Translation, mgl32.Vec3{100, 0, 10})
	if m := component(w, w.Materials, shade); m.Alpha != 0.75 ||
		m.UVOffset[0] != 0 || m.Color != (mgl32.Vec3{0.25, 0, 0}) {
		t.Errorf("the shade's material: %+v", m)
	}
	if m := component(w, w.Materials, bulb); m.Alpha != 0.125 || m.UVOffset[0] != 0.5 {
		t.Errorf("the bulb's material: %+v", m)
	}
	if weights := component(w, w.MorphWeights, shade); !slices.Equal(weights, MorphWeights{0, 0.25}) ||
		component(w, w.Lights, bulb).Intensity != 2 || component(w, w.Flags, bulb) != Hidden {
		t.Errorf("weights %v, light %+v, flags %v", weights, component(w, w.Lights, bulb), component(w, w.Flags, bulb))
	}
	if bound := component(w, w.WorldBounds, shade); bound.Sphere != (Sphere{mgl32.Vec3{102, 0, 10}, 2}) {
		t.Errorf("the bound of the skinned and morphed shade is %v", bound)
	}
	if m := component(w, w.Materials, component(w, w.Instances, other).Node(lampShade)); *m != DefaultMaterial() ||
		model.Nodes[lampBulb].Light.Intensity != 1 {
		t.Errorf("another placement has changed: %+v", m)
	}

	snapshot := w.Snapshot("")
	layer.Stop(0)
	w.Step(0)
	if m := nodeCalled(snapshot, "Shade").Material; m.Alpha != 0.75 ||
		nodeCalled(snapshot, "Bulb").Light.Intensity != 2 {
		t.Errorf("the snapshot has changed: %+v", m)
	}
	if *component(w, w.Materials, shade) != DefaultMaterial() || component(w, w.Flags, bulb) != 0 ||
		component(w, w.Lights, bulb).Intensity != 1 ||
		component(w, w.MorphWeights, shade)[1] != 0 || component(w, w.Transforms, in.Node(lampArm)) != Identity() {
		t.Error("a value that nothing drives is not at rest")
	}
}

func TestPlacedModelsStartAtTheirPhaseAndKeepTheirAmbientClips(t *testing.T) {
	ambient := sliding("", "Arm", mgl32.Vec3{8, 0, 0})
	ambient.Phase, ambient.Root = 0.5, anim.Node{Name: "Arm"}
	model := lampModel(Clips{Ambient: []*anim.Clip{ambient}, Sequences: []*anim.Clip{
		sliding("Open", "Bulb", mgl32.Vec3{0, 8, 0}), sliding("idle", "Bulb", mgl32.Vec3{0, 0, 8}),
	}})
	w := NewWorld(ecs.Options{})
	root := spawned(w, model, SpawnOptions{})
	a := component(w, w.Animators, root)
	bulb := component(w, w.Instances, root).Node(lampBulb)
	w.Step(time.Second / 8)
	wantPoint(t, "idling", component(w, w.Globals, bulb).Translation, mgl32.Vec3{5, 0, 1})
	if a.Play("Close", 0) != nil || a.Play("Open", 0) == nil {
		t.Fatal("sequences are not found by name")
	}
	w.Step(time.Second / 8)
	wantPoint(t, "opening", component(w, w.Globals, bulb).Translation, mgl32.Vec3{6, 1, 0})
	wantPoint(t, "the placement", component(w, w.Transforms, root).Translation, mgl32.Vec3{})
	wantPoint(t, "Posed", model.Posed(model.Clips.Sequences[0], 0.25).Globals()[lampBulb].Translation,
		mgl32.Vec3{6, 2, 0})
}

func TestRootMotionAndTextKeysLastOneFrame(t *testing.T) {
	walk := sliding("Walk", "Arm", mgl32.Vec3{0, 4, 0})
	walk.Root = anim.Node{Name: "Arm"}
	walk.TextKeys = []anim.TextKey{{Time: 0.6, Text: "Step"}}
	w, model, at := NewWorld(ecs.Options{}), lampModel(Clips{}), Identity()
	model.Nodes[lampBase].Local.Scale = 2
	at.Rotation = mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1})
	root := spawned(w, model, SpawnOptions{At: at})
	var a *Animator
	w.ECS.Do(func(tx *ecs.Tx) { a = w.Animate(tx, root) })
	a.Stack.KeepRootMotion = false
	layer := a.Stack.Play(w.Clips.Add("meshes/walk.kf", walk), 0)

	var keys, steps []int
	var sum mgl32.Vec3
	err := w.AddSystems(lockingSystem("listen", ecs.Late, ecs.Reads(w.TextKeys, w.RootMotions), func(tx *ecs.Tx) {
		passed, _ := w.TextKeys.Get(tx, root)
		motions := w.RootMotions.Read(tx)
		motion, _ := motions.Get(root)
		keys = append(keys, len(passed))
		steps = append(steps, motions.Len())
		sum = sum.Add(motion.Step)
	}))
	if err != nil {
		t.Fatal(err)
	}
	for frame := range 6 {
		layer.Paused = frame == 5
		w.Step(time.Second / 2)
	}
	if !slices.Equal(keys, []int{0, 1, 0, 1, 0, 0}) || !slices.Equal(steps, []int{1, 1, 1, 1, 1, 0}) {
		t.Errorf("text keys %v, steps %v", keys, steps)
	}
	wantPoint(t, "the steps", sum, mgl32.Vec3{-20, 0, 0})
	wantPoint(t, "the arm", component(w, w.Globals, component(w, w.Instances, root).Node(lampArm)).Translation, sum)
}

func TestClipsLeaveTheRegistryWithTheirLastPlacement(t *testing.T) {
	w := NewWorld(ecs.Options{})
	model := lampModel(Clips{Sequences: []*anim.Clip{flicker()}, Ambient: []*anim.Clip{flicker()}})
	first := spawned(w, model, SpawnOptions{})
	second := spawned(w, model, SpawnOptions{})
	handle := component(w, w.Animators, first).Sequence("Flicker")
	w.ECS.Do(func(tx *ecs.Tx) { w.Despawn(tx, w.Subtree(tx, first)) })
	if w.Clips.Len() != 2 || w.Clips.Clip(handle) == nil {
		t.Fatalf("%d clips with one placement left", w.Clips.Len())
	}
	w.ECS.Despawn(component(w, w.Instances, second).Node(lampArm)) // which is driven, and a bone
	w.Step(time.Second / 4)
	w.ECS.Despawn(second)
	w.Step(time.Second / 4)
	if w.Clips.Len() != 0 || component(w, w.Animators, spawned(w, model, SpawnOptions{})).Stack.Play(handle, 0) != nil {
		t.Errorf("%d clips are left, or a stale handle plays", w.Clips.Len())
	}
}

func TestAnimatedFramesAllocateNothingAndHeldOnesWriteNothing(t *testing.T) {
	clip := flicker()
	clip.TextKeys = []anim.TextKey{{Time: 0.1, Text: "Tick"}}
	w := NewWorld(ecs.Options{})
	root := spawned(w, lampModel(Clips{Ambient: []*anim.Clip{clip}}), SpawnOptions{})
	frame := func() { w.Step(time.Second / 3) }
	for range 4 {
		frame()
	}
	if n := testing.AllocsPerRun(20, frame); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
	written := watchWrites(t, w)
	if len(written()) == 0 {
		t.Error("a playing clip moves nothing")
	}
	component(w, w.Animators, root).Ambient.Layers()[0].Paused = true
	if moved := written(); len(moved) > 0 {
		t.Errorf("a paused clip moves %v", moved)
	}
}

func TestEmissionColoursAnEffect(t *testing.T) {
	model := lampModel(Clips{Ambient: []*anim.Clip{{
		Stop:   1,
		Floats: []anim.Channel[float32]{driving("Bulb", anim.EmissiveMultiple, ramp[float32](0, 1))},
		Colors: []anim.Channel[mgl32.Vec3]{driving("Bulb", anim.EmissiveColor, anim.Fixed(mgl32.Vec3{0, 1, 0}))},
	}}})
	model.Nodes[lampBulb].Material.Unlit = true
	m := model.Posed(nil, 0.5).Nodes[lampBulb].Material
	if m.Color != (mgl32.Vec3{0, 0.5, 0}) || m.EmissiveStrength != 0.5 {
		t.Errorf("%+v", m)
	}
}
