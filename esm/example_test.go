package esm_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// open stands for esm.Open, with two small plugins that are built in memory.
func open(name string) *esm.File {
	data := map[string][]byte{
		"Base.esm": et.Plugin{Flags: 1}.Bytes(
			et.Top("STAT", et.Record("STAT", 0x800, et.Text("EDID", "Crate"), et.Text("MODL", `demo\crate.nif`))),
			et.Interiors(et.Interior(0x801, "Hall", et.Ref(0x802, 0x800, origin, origin),
				et.Ref(0x803, 0x800, origin, origin)))),
		"Tidy.esl": needs("Base.esm").Bytes(et.Interiors(et.Interior(0x801, "Hall",
			et.Record("REFR", 0x802).With(et.Deleted), et.Ref(0x01000800, 0x800, [3]float32{64, 0, 0}, origin)))),
	}[name]
	f, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		log.Fatal(err)
	}
	return f
}

// List what stands in a cell once a second plugin has deleted one crate and added another.
func Example() {
	ctx := context.Background()
	order, err := esm.NewLoadOrder(ctx, game.SkyrimSE, []esm.Source{
		{Name: "Base.esm", File: open("Base.esm")},
		{Name: "Tidy.esl", File: open("Tidy.esl")},
	}, esm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cell, err := order.Find(ctx, "hall", "CELL")
	if err != nil {
		log.Fatal(err)
	}
	for _, form := range order.References(cell.ID) {
		ref, err := esm.Get[*esm.Reference](order, form.ID)
		if err != nil {
			log.Fatal(err)
		}
		base, err := esm.Get[esm.Decoded](order, ref.Base)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(ref.ID, ref.Key(), base.Common().Model, ref.Position)
	}
	// Output:
	// 00000803 000803:Base.esm demo\crate.nif [0 0 0]
	// FE000800 000800:Tidy.esl demo\crate.nif [64 0 0]
}

func ExampleHeader_Kind() {
	header := open("Tidy.esl").Header
	games := header.Games()
	fmt.Println(games[0], len(games), header.Masters, header.Kind(games[0], "Tidy.esl").Scale)
	// Output: sse 1 [Base.esm] light
}

func ExampleFile_Walk() {
	w := open("Base.esm").Walk()
	for w.Next() {
		if _, isGroup := w.Group(); isGroup {
			continue
		}
		record, err := w.Record()
		if err != nil {
			log.Fatal(err)
		}
		if id, ok := record.Subrecord("EDID"); ok {
			fmt.Println(record.Type, record.FormID, id.Text())
		}
	}
	if err := w.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// STAT 00000800 Crate
	// CELL 00000801 Hall
}

func ExampleNewLoadOrder_missingMaster() {
	sources := []esm.Source{{Name: "Tidy.esl", File: open("Tidy.esl")}}
	_, err := esm.NewLoadOrder(context.Background(), game.SkyrimSE, sources, esm.Options{})
	fmt.Println(err)

	order, err := esm.NewLoadOrder(context.Background(), game.SkyrimSE, sources, esm.Options{AllowMissingMasters: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, plugin := range order.Plugins() {
		fmt.Println(plugin.Slot, plugin.Name, plugin.StandIn())
	}
	// Output:
	// Tidy.esl needs its master Base.esm, which is missing
	// 00 Base.esm true
	// FE000 Tidy.esl false
}
