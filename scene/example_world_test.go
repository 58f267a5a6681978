package scene_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/scene"
)

func ExampleLoader() {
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
	cell, err := datadir.FindCell(ctx, order, datadir.CellChoice{World: "DemoWorld"})
	if err != nil {
		log.Fatal(err)
	}

	world := scene.NewWorld(ecs.Options{})
	loader := scene.NewLoader(world, order, install.FS(), scene.LoaderOptions{})
	report, err := loader.Load(ctx, cell.ID, scene.LoadOptions{Radius: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Cells, "cells,", report.MissingModel, "missing models")

	loader.Unload(loader.Cells()...)
	fmt.Println(world.ECS.Len(), "entities left")
	// Output:
	// 9 cells, 0 missing models
	// 0 entities left
}

func ExampleWorld_AddSystems() {
	world := scene.NewWorld(ecs.Options{})
	cart := &scene.Model{
		Name: "Cart", Nodes: []scene.Node{{Name: "Wheel", Parent: scene.NoNode, Local: scene.Identity()}},
	}
	var root ecs.Entity
	world.ECS.Do(func(tx *ecs.Tx) { root = world.Spawn(tx, cart, scene.SpawnOptions{}) })

	err := world.AddSystems(ecs.System{
		Name: "roll", Stage: ecs.Update, Access: ecs.Reads(world.Clock).Writes(world.Transforms),
		Run: func(tx *ecs.Tx) {
			seconds := float32(world.Time(tx).Total.Seconds())
			world.Transforms.Write(tx).Edit(root).Translation = mgl32.Vec3{10 * seconds, 0, 0}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	world.Step(2 * time.Second)

	world.ECS.Do(func(tx *ecs.Tx) {
		for wheel := range world.NameIndex.Read(tx).Find("wheel") {
			global, _ := world.Globals.Get(tx, wheel)
			fmt.Println(global.Translation)
		}
	})
	// Output: [20 0 0]
}
