package anim_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
)

func ExampleKeyed() {
	fade := anim.Keyed(anim.Linear, []anim.Key[float32]{{Time: 0, Value: 1}, {Time: 2, Value: 0}})
	fmt.Println(fade.At(-1), fade.At(0.5), fade.At(3))
	// Output: 1 0.75 0
}

func ExampleClip_TimeAt() {
	swing := anim.Clip{Stop: 2, Cycle: anim.Reverse}
	fmt.Println(swing.TimeAt(1), swing.TimeAt(2.5), swing.TimeAt(4))
	// Output: 1 1.5 0
}

func ExampleStack() {
	hip := anim.Node{Name: "Hip"}
	stride := anim.Keyed(anim.Linear, []anim.Key[mgl32.Vec3]{{Time: 0}, {Time: 1, Value: mgl32.Vec3{0, 100, 4}}})
	var clips anim.Registry
	walk := clips.Add(`meshes\walk.kf`, &anim.Clip{
		Stop:       1,
		Root:       hip,
		Transforms: []anim.TransformChannel{{Node: hip, Translation: stride}},
		TextKeys:   []anim.TextKey{{Time: 0.4, Text: "left foot"}, {Time: 0.9, Text: "right foot"}},
	})

	stack := anim.NewStack(&clips, anim.NewRig([]anim.Bone{{Node: hip}}))
	stack.Play(walk, 0)
	var pose anim.Pose
	for range 2 {
		stack.Advance(0.625)
		stack.Sample(&pose)
		fmt.Println(pose.Transforms[0].Translation, stack.TakeRootMotion(), stack.Events()[0].Text)
	}
	// Output:
	// [0 0 2.5] [0 62.5 0] left foot
	// [0 0 1] [0 62.5 0] right foot
}
