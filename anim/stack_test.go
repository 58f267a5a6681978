package anim

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"
)

var hip, hand = Node{Name: "Hip"}, Node{Name: "Hand"}

// stackOf returns a stack on a hip and a hand, whose clips have the handles 1, 2 and so on.
func stackOf(clips ...*Clip) *Stack {
	var r Registry
	for _, c := range clips {
		r.Add("", c)
	}
	return NewStack(&r, NewRig([]Bone{{Node: hip}, {Node: hand}}))
}

// sized is a clip that gives both bones a scale.
func sized(scale float32, priority uint8) *Clip {
	return &Clip{Stop: 1, Transforms: []TransformChannel{
		{Node: hip, Priority: priority, Scale: Fixed(scale)}, {Node: hand, Priority: priority, Scale: Fixed(scale)},
	}}
}

func checkScales(t *testing.T, s *Stack, hip, hand float32) {
	t.Helper()
	var p Pose
	s.Sample(&p)
	if a, b := p.Transforms[0].Scale, p.Transforms[1].Scale; !near(a, hip) || !near(b, hand) {
		t.Errorf("scales %v and %v, want %v and %v", a, b, hip, hand)
	}
}

func TestCycles(t *testing.T) {
	steps := []float32{1, 0, nan, 3.5, 4, -1, -8, 41}
	for cycle, want := range map[Cycle][]float32{
		Clamp:   {11, 11, 11, 14, 14, 13, 10, 14},
		Loop:    {11, 11, 11, 10.5, 10.5, 13.5, 13.5, 10.5},
		Reverse: {11, 11, 11, 13.5, 10.5, 10.5, 10.5, 10.5},
	} {
		s := stackOf(&Clip{Start: 10, Stop: 14, Cycle: cycle})
		l := s.Play(1, 0)
		for i, step := range steps {
			s.Advance(step)
			if l.Time() != want[i] {
				t.Errorf("%v, step %d: time %v, want %v", cycle, i, l.Time(), want[i])
			}
		}
		if l.Finished() != (cycle == Clamp) {
			t.Errorf("%v: finished is %v", cycle, l.Finished())
		}
	}
}

func TestPhaseFrequencyAndSpeed(t *testing.T) {
	clip := &Clip{Start: 1, Stop: 9, Phase: 10, Frequency: 2}
	s := stackOf(clip)
	l := s.Play(1, 0)
	l.Speed = 3
	s.Advance(0.5)
	if l.Time() != 6 || clip.TimeAt(0) != 3 || clip.TimeAt(1.5) != 6 {
		t.Errorf("times %v, %v, %v", l.Time(), clip.TimeAt(0), clip.TimeAt(1.5))
	}
	late := &Clip{Start: 2, Stop: 5, Phase: -2, Cycle: Clamp}
	if late.TimeAt(1) != 2 || late.TimeAt(3) != 3 {
		t.Errorf("a waiting clip is at %v and %v", late.TimeAt(1), late.TimeAt(3))
	}
}

func TestAnyStepOnAnyClipStaysInRange(t *testing.T) {
	odd := []float32{0, -1, 1e-30, math.SmallestNonzeroFloat32, 0.3, 1e30, math.MaxFloat32, inf, -inf, nan}
	for cycle := range Clamp + 1 {
		for _, stop := range odd {
			for _, speed := range odd {
				clip := walk(1)
				clip.Stop, clip.Cycle, clip.Frequency, clip.Phase = stop, cycle, speed, speed
				clip.TextKeys = []TextKey{{Time: speed}}
				s := stackOf(clip)
				l := s.Play(1, speed)
				l.Speed = speed
				for _, step := range odd {
					s.Advance(step)
					if !(l.Time() >= 0 && l.Time() <= clip.Duration()) ||
						len(s.Events()) > 1 || !finiteVector(s.motion) {
						t.Fatalf("%v, stop %v, speed %v, step %v: time %v, motion %v",
							cycle, stop, speed, step, l.Time(), s.motion)
					}
				}
			}
		}
	}
}

func TestCrossFade(t *testing.T) {
	s := stackOf(sized(2, 0), sized(10, 0))
	s.Play(1, 0)
	s.Play(2, 1)
	checkScales(t, s, 2, 2)
	for _, want := range []float32{4, 6, 8} {
		s.Advance(0.25)
		s.Advance(-5)
		checkScales(t, s, want, want)
	}
	s.Advance(0.2499)
	if len(s.Layers()) != 2 {
		t.Error("a layer that still has weight was removed")
	}
	s.Advance(0.01)
	if len(s.Layers()) != 1 {
		t.Error("a layer that has blended out stays")
	}
	checkScales(t, s, 10, 10)
}

func TestBlendTimersRunWhilePaused(t *testing.T) {
	s := stackOf(sized(2, 0))
	l := s.Add(1, 2)
	l.Paused, l.Weight = true, 0.5
	s.Advance(0.5)
	if l.EffectiveWeight() != 0.125 || l.Time() != 0 {
		t.Errorf("weight %v at time %v", l.EffectiveWeight(), l.Time())
	}
	s.Advance(9)
	if l.EffectiveWeight() != 0.5 {
		t.Errorf("blended in to %v", l.EffectiveWeight())
	}
	l.Stop(1)
	s.Advance(1)
	if len(s.Layers()) != 0 {
		t.Error("a paused layer never ends")
	}
	checkScales(t, s, 1, 1)
}

func TestPlayingOnEveryTick(t *testing.T) {
	for _, c := range []struct {
		clips, most int
		step        float32
	}{{1, 1, 0.125}, {2, 2, 0.125}, {500, 5, 0.125}, {500, 1, 0}} {
		s := stackOf(slices.Repeat([]*Clip{sized(2, 0)}, c.clips)...)
		for tick := range 1000 {
			s.Play(Handle(1+tick%c.clips), 0.5)
			s.Advance(c.step)
			if len(s.Layers()) > c.most {
				t.Fatalf("%+v: %d layers", c, len(s.Layers()))
			}
			if c.clips == 1 && tick >= 3 && s.Layers()[0].EffectiveWeight() != 1 {
				t.Fatal("playing again holds back the blend")
			}
		}
	}
}

func TestMasks(t *testing.T) {
	s := stackOf(sized(2, 0), sized(8, 0))
	top := s.Add(2, 0)
	top.Mask = s.rig.Mask(0, map[string]float32{"HAND": 0.5})
	checkScales(t, s, 1, 8)
	s.Add(1, 0)
	checkScales(t, s, 2, 4)
	top.Mask = Mask{0}
	checkScales(t, s, 2, 5)
}

func TestPriorities(t *testing.T) {
	light := sized(4, 20)
	light.Weight = 0.5
	s := stackOf(sized(10, 50), sized(1, 20), light)
	high := s.Add(1, 0)
	s.Add(2, 0)
	s.Add(3, 0)
	checkScales(t, s, 10, 10)
	high.Weight = 0.25
	checkScales(t, s, 4, 4)
	high.Weight = nan
	checkScales(t, s, 2, 2)
}

func TestEveryKindOfChannelBlends(t *testing.T) {
	clip := func(x, degrees float32, visible bool) *Clip {
		return &Clip{
			Transforms: []TransformChannel{{Node: hand, Rotation: Fixed(aboutZ(degrees))}, {Node: Node{Name: "Tail"}}},
			Floats:     []Channel[float32]{{Node: hand, Target: Target{Property: Alpha}, Curve: Fixed(x)}},
			Colors:     []Channel[mgl32.Vec3]{{Node: hip, Curve: Fixed(mgl32.Vec3{x})}},
			Visibility: []Channel[bool]{{Node: hip, Curve: Fixed(visible)}},
		}
	}
	first := clip(0, 10, true)
	first.Transforms[0].Translation = Fixed(mgl32.Vec3{7})
	s := stackOf(first, clip(4, 290, false))
	s.Add(1, 0)
	s.Add(2, 0).Weight = 3
	var p Pose
	s.Sample(&p)
	if got := p.Transforms[1]; !sameTurn(got.Rotation, aboutZ(-50)) || got.Translation[0] != 7 || got.Scale != 1 {
		t.Errorf("hand %v", got)
	}
	want := Pose{
		p.Transforms, []bool{false, true}, []Driven[float32]{{1, Target{Property: Alpha}, 3}},
		[]Driven[mgl32.Vec3]{{Value: mgl32.Vec3{3}}}, []Driven[bool]{{}},
	}
	if !reflect.DeepEqual(p, want) {
		t.Errorf("pose %v", p)
	}
}

func TestShortCutHasTheSameBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := crowd(1, 5)
		l := s.Layers()[0]
		l.Weight = rapid.Float32Range(0, 3).Draw(t, "weight")
		l.Mask = rapid.SliceOfN(rapid.Float32Range(0, 1), 0, 5).Draw(t, "mask")
		s.Advance(rapid.Float32Range(0, 9).Draw(t, "step"))
		var short, general Pose
		s.Sample(&short)
		s.sample(&general, false)
		if a, b := fmt.Sprint(short), fmt.Sprint(general); a != b {
			t.Fatalf("short cut\n%v\ngeneral path\n%v", short, general)
		}
	})
}

// walk is a loop of two seconds that rises as it goes along Y.
func walk(speed float32) *Clip {
	path := []Key[mgl32.Vec3]{{Value: mgl32.Vec3{5, 0, 0}}, {Time: 2, Value: mgl32.Vec3{5, 2 * speed, 8}}}
	return &Clip{Stop: 2, Root: hip, Transforms: []TransformChannel{{Node: hip, Translation: Keyed(Linear, path)}}}
}

func TestRootMotion(t *testing.T) {
	s := stackOf(walk(10))
	l := s.Play(1, 0)
	var p Pose
	for _, step := range []float32{0.5, 1.75, 7, -3, 0} {
		s.Advance(step)
		s.Sample(&p)
		s.Sample(&p)
		if got, pose := s.TakeRootMotion(), p.Transforms[0].Translation; got != (mgl32.Vec3{0, 10 * step, 0}) ||
			pose != (mgl32.Vec3{5, 0, 4 * l.Time()}) {
			t.Errorf("step %v: motion %v, pose %v", step, got, pose)
		}
		if again := s.TakeRootMotion(); again != (mgl32.Vec3{}) {
			t.Errorf("taken twice: %v", again)
		}
	}
	s.KeepRootMotion = true
	l.Seek(0)
	s.Advance(1)
	s.Sample(&p)
	if p.Transforms[0].Translation != (mgl32.Vec3{5, 10, 4}) || s.TakeRootMotion() != (mgl32.Vec3{}) {
		t.Errorf("kept in the pose: %v", p.Transforms[0].Translation)
	}
}

func TestRootMotionIsMixedByWeight(t *testing.T) {
	s := stackOf(walk(10), walk(30), sized(1, 0))
	s.Add(1, 0).Weight = 0.75
	s.Add(2, 0).Weight = 0.25
	s.Add(3, 0)
	s.Advance(1)
	if s.TakeRootMotion() != (mgl32.Vec3{0, 15, 0}) {
		t.Error("not the weighted mean of the layers that carry the root")
	}
}

func fired(s *Stack, steps ...float32) string {
	var ticks []string
	for _, step := range steps {
		s.Advance(step)
		texts := ""
		for _, e := range s.Events() {
			texts += e.Text
		}
		ticks = append(ticks, texts)
	}
	return strings.Join(ticks, "|")
}

func TestTextKeys(t *testing.T) {
	keys := []TextKey{{3, "c"}, {0, "S"}, {1, "a"}, {2, "b"}, {4.001, "E"}}
	for _, c := range []struct {
		cycle Cycle
		stop  float32
		steps []float32
		want  string
	}{
		{Loop, 4, []float32{0, 1, 0, 1, 0.5, 2, 0.5}, "|Sa||b||cES|a"},
		{Loop, 4, []float32{4, 4, 1}, "SabcE|abcES|a"},
		{Loop, 4, []float32{1.5, 1e9, 0.75}, "Sa|bcESa|b"},
		{Loop, 4, []float32{1.5, -2, -0.5, -0.5}, "Sa|aSE|c|"},
		{Reverse, 4, []float32{2.5, 2, 1, 1, 1.5, 1}, "Sab|cE|c|b|aS|a"},
		{Reverse, 4, []float32{4, 1e-30, 1, 800}, "SabcE||c|baScE"},
		{Clamp, 4, []float32{99, 1, 1}, "SabcE||"},
		{Loop, 0, []float32{1, 1}, "cSabE|"},
	} {
		s := stackOf(&Clip{Stop: c.stop, Cycle: c.cycle, TextKeys: keys})
		s.Play(1, 0)
		if got := fired(s, c.steps...); got != c.want {
			t.Errorf("%v %v: %q, want %q", c.cycle, c.steps, got, c.want)
		}
	}
}

func TestTextKeysOfSeveralLayers(t *testing.T) {
	clip := func(own string) *Clip { return &Clip{Stop: 9, TextKeys: []TextKey{{1, "x"}, {1.5, "x"}, {2, own}}} }
	s := stackOf(clip("a"), clip("b"), clip("c"), clip("d"))
	s.Add(1, 0)
	s.Add(2, 0)
	s.Add(3, 0).Weight = 0
	s.Add(4, 0).Paused = true
	if got := fired(s, 3); got != "xxab" {
		t.Errorf("fired %q", got)
	}
}

func TestRegistry(t *testing.T) {
	s := stackOf()
	r, clip := s.clips, sized(2, 0)
	h := r.Add(`Meshes\Idle.KF`, clip)
	found, _ := r.Find("MESHES/idle.kf")
	if found != h || r.Add("meshes/idle.kf", sized(3, 0)) != h || r.Len() != 1 || r.Clip(h) != clip {
		t.Fatal("one path gave two clips")
	}
	s.Play(h, 0)
	r.Release(h)
	next := r.Add("meshes/idle.kf", sized(3, 0))
	r.Release(h)
	if next == h || r.Clip(h) != nil || r.Clip(next) == nil {
		t.Error("a released handle still means something")
	}
	checkScales(t, s, 1, 1)
	s.Play(next, 0)
	if s.Play(h, 0) != nil || s.Play(0, 0) != nil || s.Play(99, 0) != nil {
		t.Error("a handle without a clip plays")
	}
	checkScales(t, s, 3, 3)
}

func TestRigFind(t *testing.T) {
	rig := NewRig([]Bone{{Node: Node{"arm", 1}}, {Node: Node{"Arm", 2}}, {Node: Node{"Arm", 3}}, {Node: Node{"", 4}}})
	for node, want := range map[Node]int{
		{"Arm", 0}: 1, {"ARM", 0}: 0, {"Arm", 3}: 2, {"Arm", 4}: 1, {"", 4}: 3, {}: -1, {"Leg", 1}: -1,
	} {
		if got, ok := rig.Find(node); ok != (want >= 0) || ok && got != want {
			t.Errorf("%v is bone %d, %v", node, got, ok)
		}
	}
}

// crowd returns a stack with some layers, each of which drives every bone with another kind of key.
func crowd(layers, bones int) *Stack {
	var r Registry
	rig := make([]Bone, bones)
	for layer := range layers {
		clip := &Clip{Stop: 3, Root: Node{Name: "0"}, TextKeys: []TextKey{{1, "step"}}}
		for bone := range rig {
			rig[bone].Node.Name = fmt.Sprint(bone)
			var moves []Key[mgl32.Vec3]
			var turns []Key[mgl32.Quat]
			for k := range 30 {
				x := float32(k*k + 7*bone + 31*layer)
				moves = append(moves, Key[mgl32.Vec3]{Time: float32(k) / 10, Value: mgl32.Vec3{x, -x, 1}})
				turns = append(turns, Key[mgl32.Quat]{Time: float32(k) / 10, Value: aboutZ(x)})
			}
			kind := Interpolation((layer + bone) % 4)
			node := rig[bone].Node
			scale := BSpline[float32](0, 3, []float32{1, 2, 1, 3, 1})
			clip.Transforms = append(clip.Transforms, TransformChannel{
				node, uint8(layer / 2), Keyed(kind, moves), Keyed(kind, turns), scale,
			})
			if bone < 2 {
				clip.Floats = append(clip.Floats, Channel[float32]{Node: node, Curve: scale},
					Channel[float32]{Node: node, Curve: Fixed[float32](2)})
			}
		}
		r.Add("", clip)
	}
	s := NewStack(&r, NewRig(rig))
	for layer := range layers {
		s.Add(Handle(layer+1), 0).Weight = 0.3
	}
	return s
}

func TestATickAllocatesNothing(t *testing.T) {
	s := crowd(4, 100)
	var p Pose
	if n := testing.AllocsPerRun(20, func() { s.Add(1, 0.1); s.Advance(1.7); s.Sample(&p) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkBlend(b *testing.B) {
	for _, layers := range []int{1, 4} {
		b.Run(fmt.Sprintf("layers=%d/bones=100", layers), func(b *testing.B) {
			s := crowd(layers, 100)
			var p Pose
			s.Advance(2)
			s.Sample(&p)
			b.ReportAllocs()
			for b.Loop() {
				s.Advance(1.0 / 60)
				s.Sample(&p)
			}
		})
	}
}

func TestSeekingBeforeAClampedClipStartsItAtOnce(t *testing.T) {
	s := stackOf(&Clip{Start: 10, Stop: 14, Cycle: Clamp, TextKeys: []TextKey{{10, "S"}}})
	l := s.Play(1, 0)
	s.Advance(9)
	l.Seek(0)
	if got := fired(s, 1); got != "S" || l.Time() != 11 {
		t.Errorf("fired %q, and is at %v", got, l.Time())
	}
}

func TestRivalChannelsOfOneClip(t *testing.T) {
	s := stackOf(&Clip{
		Transforms: slices.Concat(sized(2, 5).Transforms, sized(3, 5).Transforms, sized(4, 1).Transforms),
	})
	s.Play(1, 0)
	checkScales(t, s, 3, 3)
}
