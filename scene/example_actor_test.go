package scene_test

import (
	"context"
	"fmt"
	"log"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/scene"
)

func ExampleModelFromActor() {
	ctx := context.Background()
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data"})
	if err != nil {
		log.Panic(err)
	}
	defer install.Close()
	order, err := install.Order(ctx)
	if err != nil {
		log.Panic(err)
	}
	form, err := order.Find(ctx, "DemoGuard", "NPC_")
	if err != nil {
		log.Panic(err)
	}
	actor, err := datadir.Dress(order, form.ID, datadir.DressOptions{})
	if err != nil {
		log.Panic(err)
	}
	model, report, err := scene.ModelFromActor(ctx, order, install.FS(), actor, scene.ActorOptions{})
	if err != nil {
		log.Panic(err)
	}
	posed := model.Posed(model.Clips.Sequence(scene.IdleSequence), 1)
	for i, place := range posed.Globals() {
		if posed.Nodes[i].Name == "Head" {
			fmt.Printf("%d parts missing, head at height %.0f\n", len(report.MissingParts), place.Translation.Z())
		}
	}
	// Output: 0 parts missing, head at height 106
}
