package datadir_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/byrokit/byrokit/datadir"
)

func ExampleOpen() {
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data"})
	if err != nil {
		log.Fatal(err)
	}
	defer install.Close()
	order, err := install.Order(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(install.Game().Title())
	for _, plugin := range order.Plugins() {
		fmt.Println(plugin.Slot, plugin.Name)
	}
	// Output:
	// Skyrim Special Edition
	// 00 Base.esm
	// FE000 Light.esl
	// 01 Mod.esp
}

func ExampleFS_Sources() {
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data"})
	if err != nil {
		log.Fatal(err)
	}
	defer install.Close()
	path, _ := install.FS().Texture(`Demo\Banner.dds`)
	for _, source := range install.FS().Sources(path) {
		fmt.Printf("%s: %s\n", filepath.Base(source.File), source.Reason)
	}
	// Output:
	// banner.dds: loose file; these outrank archives
	// Base.bsa: loaded by Base.esm
}

func ExampleDress() {
	ctx := context.Background()
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data"})
	if err != nil {
		log.Fatal(err)
	}
	defer install.Close()
	order, err := install.Order(ctx)
	if err != nil {
		log.Fatal(err)
	}
	guard, err := order.Find(ctx, "DemoGuard", "NPC_")
	if err != nil {
		log.Fatal(err)
	}
	actor, err := datadir.Dress(order, guard.ID, datadir.DressOptions{Level: 10})
	if err != nil {
		log.Fatal(err)
	}
	first := actor.Items[0]
	fmt.Println(first.Name, first.Slots, first.Parts[0].Model)
	// Output: Cuirass [body] demo\guard\cuirass.nif
}
