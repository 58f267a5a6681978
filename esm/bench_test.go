package esm_test

import (
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// benchPlugin has 10,000 statics, 100 cells of 1,000 references, and 200 compressed lands.
func benchPlugin(b *testing.B) esm.Source {
	var statics, cells, exteriors []et.Node
	id := uint32(0x800)
	next := func() uint32 { id++; return id }
	for range 10000 {
		statics = append(statics, et.Record("STAT", next(), str("EDID", fmt.Sprint("Static", id)),
			str("MODL", `set\mesh.nif`)))
	}
	for c := range 100 {
		var refs []et.Node
		for range 1000 {
			refs = append(refs, et.Ref(next(), 0x801+id*7919%10000, origin, origin))
		}
		cells = append(cells, et.Interior(next(), fmt.Sprint("Cell", c), refs...))
	}
	for c := range 200 {
		heights := et.Heights(func(x, y int) int { return (x*x + c*y) % 97 })
		land := et.Record("LAND", next(), heights).With(et.Compressed)
		exteriors = append(exteriors, et.Exterior(next(), c, 0, land))
	}
	data := needs().Bytes(et.Top("STAT", statics...), et.Interiors(cells...),
		et.Top("WRLD", et.World(next(), nil, exteriors...)))
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	return source(b, "Bench.esm", data)
}

func BenchmarkVerify(b *testing.B) {
	file := benchPlugin(b).File
	for b.Loop() {
		if _, err := file.Verify(b.Context(), esm.VerifyOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkIndexAndListCell(b *testing.B) {
	plugin := benchPlugin(b)
	for b.Loop() {
		o := load(b, game.SkyrimSE, esm.Options{}, plugin)
		cell, err := o.Find(b.Context(), "Cell40", "CELL")
		if err != nil {
			b.Fatal(err)
		}
		for _, ref := range o.References(cell.ID) {
			get[*esm.Static](b, o, get[*esm.Reference](b, o, ref.ID).Base)
		}
	}
}

func BenchmarkDecodeAll(b *testing.B) {
	o := load(b, game.SkyrimSE, esm.Options{}, benchPlugin(b))
	for b.Loop() {
		for _, err := range o.DecodeAll(o.Forms()) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkStringTable(b *testing.B) {
	texts := map[uint32]string{}
	for id := range uint32(50000) {
		texts[id] = fmt.Sprint("The name of thing ", id)
	}
	data := et.StringTable(false, texts)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := esm.ParseStringTable(data, esm.Strings); err != nil {
			b.Fatal(err)
		}
	}
}
