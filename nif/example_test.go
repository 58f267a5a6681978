package nif_test

import (
	"fmt"
	"log"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func Example() {
	f, err := nif.Open("../testdata/Data/meshes/demo/crate.nif")
	if err != nil {
		log.Fatal(err)
	}
	scene, err := f.Scene()
	if err != nil {
		log.Fatal(err)
	}
	shape := scene.Shapes[0]
	fmt.Println(f.Header.Game().Title(), len(shape.Geometry().Triangles) > 0, shape.Textures().Diffuse)
	// Output: Skyrim Special Edition true textures\demo\crate.dds
}

func ExampleNew() {
	f := nif.New(nif.VersionOf(game.SkyrimSE))
	root := &block.NiNode{}
	root.TypeName, root.Name, root.Transform = "BSFadeNode", "Root", block.Identity()
	f.Add(root)

	shape := &block.BSTriShape{Triangles: []block.Triangle{{0, 1, 2}}}
	shape.Name, shape.Transform = "Triangle", block.Identity()
	shape.Vertices.Positions = []block.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}
	shape.Desc = shape.Vertices.Describe(f.Header.Version, 0)
	root.Children = append(root.Children, block.To[block.NiAVObject](f.Add(shape)))

	data, err := f.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	h, err := nif.ParseHeader(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.TypeNames, h.BlockSizes, h.Strings)
	// Output: [BSFadeNode BSTriShape] [84 174] [Root Triangle]
}

func ExampleFile_Bytes() {
	f, err := nif.Open("../testdata/Data/meshes/demo/crate.nif")
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range f.Blocks {
		if set, ok := b.(*block.BSShaderTextureSet); ok {
			set.Textures[0] = `textures\mine\crate.dds`
		}
	}
	data, err := f.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(nif.HasMagic(data))
	// Output: true
}

func ExampleTree() {
	file := nif.New(nif.VersionOf(game.Skyrim))
	file.Add(&block.BSShaderTextureSet{Textures: []string{`textures\crate.dds`}})
	data, err := file.Bytes()
	if err != nil {
		log.Fatal(err)
	}
	leaf, path, err := field.At(nif.Tree(data, codepage.Default), int64(len(data)-10))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path, leaf.Value(), leaf.Asset)
	// Output: blocks[0].textures[0].text textures\crate.dds texture
}
