package hkx_test

import (
	"fmt"
	"log"

	"github.com/byrokit/byrokit/hkx"
)

func Example() {
	const folder = "../testdata/Samples/Havok/meshes/demo/guard/"
	bones, err := hkx.ReadFile(folder + "skeleton.hkx")
	if err != nil {
		log.Fatal(err)
	}
	file, err := hkx.ReadFile(folder + "cheer.hkx")
	if err != nil {
		log.Fatal(err)
	}
	clip := file.Clips[0]
	for track, transform := range clip.Pose(15) {
		bone := bones.Skeletons[0].Bones[clip.Binding.Bone(track)]
		fmt.Printf("%s %v %.2f\n", bone.Name, transform.Translation, transform.Rotation.V)
	}
	// Output:
	// L Arm [-18 0 24] [0.00 0.97 0.00]
	// R Arm [18 0 24] [0.00 -0.97 0.00]
}
