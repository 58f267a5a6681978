package mat_test

import (
	"fmt"
	"log"

	"github.com/byrokit/byrokit/internal/testkit/mattest"
	"github.com/byrokit/byrokit/mat"
)

func ExampleParse() {
	data := mattest.Layers([]string{`Data\Textures\crate_color.dds`, `Data\Textures\crate_normal.dds`})
	material, err := mat.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(material.Layers[0][mat.Normal])
	// Output: Data\Textures\crate_normal.dds
}
