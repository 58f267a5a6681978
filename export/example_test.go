package export_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/scene"
	"github.com/byrokit/byrokit/spt"
)

func ExampleGLB() {
	const path = "../testdata/Data/meshes/demo/crate.nif"
	files, err := datadir.OpenFolder(datadir.FolderOf(path), datadir.FolderOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer files.Close()
	mesh, err := nif.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	model, err := scene.ModelFromNIF(mesh, scene.ModelOptions{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	var out bytes.Buffer
	report, err := export.GLB(context.Background(), &out, model, export.Options{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s with %d textures\n", out.Bytes()[:4], report.Textures)
	// Output: glTF with 2 textures
}

func ExampleImage() {
	tree := scene.ModelFromTree(spt.NewPlaceholder(nil, spt.Record{Icon: "oak.dds"}), scene.ModelOptions{})
	picture, report, err := export.Image(context.Background(), tree,
		export.Options{Width: 320, Height: 180, View: export.Front})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.Bounds().Size(), report.MissingTextures)
	// Output: (320,180) [oak.dds]
}
