package dds_test

import (
	"fmt"
	"log"
	"os"

	"github.com/byrokit/byrokit/dds"
)

func ExampleTexture_Image() {
	data, err := os.ReadFile("../testdata/Data/textures/demo/crate.dds")
	if err != nil {
		log.Fatal(err)
	}
	texture, err := dds.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	thumbnail, err := texture.Image(dds.ImageOptions{Mip: texture.MipWithin(32)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(texture.Format, texture.Width, texture.Mips, thumbnail.Bounds())
	// Output: BC1_UNORM 128 8 (0,0)-(32,32)
}
