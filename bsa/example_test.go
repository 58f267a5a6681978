package bsa_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
)

func Example() {
	archive, err := bsa.Open("../testdata/Data/Base.bsa", bsa.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	fmt.Println(archive.Header())

	// An archive is a file system.
	trees, _ := fs.Glob(archive, "trees/m*.spt")
	fmt.Println(trees)

	// Paths from plugins and meshes have backslashes, and any letter case.
	if entry, ok := archive.Lookup(`Meshes\Demo\Table.NIF`); ok {
		data, err := entry.ReadAll(nil)
		fmt.Printf("%s %.20s %v\n", entry.Path(), data, err)
	}
	// Output:
	// BSA v105
	// [trees/maple.spt]
	// meshes/demo/table.nif Gamebryo File Format <nil>
}

func ExampleArchive_Verify() {
	archive, err := bsa.Open("../testdata/Data/Base.bsa", bsa.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	for _, warning := range archive.Verify(bsa.VerifyOptions{Game: game.Skyrim}) {
		fmt.Println(warning)
	}
	for entry := range archive.Entries() {
		if err := entry.Verify(); err != nil {
			fmt.Println(err)
		}
	}
	// Output: offset 4: Skyrim does not load a BSA v105 [bsa-wrong-game]
}

func ExampleArchive_Extract() {
	archive, err := bsa.Open("../testdata/Data/Base.bsa", bsa.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()

	filter, _ := bsa.NewFilter([]string{"maple.*"}, []string{"textures"})
	result, err := archive.Extract(context.Background(), dir, bsa.ExtractOptions{Filter: filter})
	fmt.Println(result.Files, err)
	// Output: 1 <nil>
}

func ExamplePackFolder() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()

	filter, _ := bsa.NewFilter([]string{"*.dds"}, nil)
	result, err := bsa.PackFolder(context.Background(), filepath.Join(dir, "Mod - Textures.ba2"), "../testdata/Data",
		bsa.PackOptions{Game: game.Starfield, Filter: filter})
	fmt.Println(result.Header, result.Header.Codec, err)
	// Output: texture BA2 v3 lz4-block <nil>
}
