package scene_test

import (
	"fmt"
	"log"
	"os"

	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/scene"
)

func ExampleModelFromNIF() {
	data, err := os.ReadFile("../testdata/Data/meshes/demo/crate.nif")
	if err != nil {
		log.Fatal(err)
	}
	file, err := nif.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	model, err := scene.ModelFromNIF(file, scene.ModelOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range model.Nodes {
		if node.Mesh != nil {
			fmt.Println(len(node.Mesh.Triangles), "triangles of", node.Material.Textures.BaseColor,
				"with roughness", node.Material.Roughness)
		}
	}
	// Output: 12 triangles of textures\demo\crate.dds with roughness 0.7
}
