package esm_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// largeWorld returns a plugin with a worldspace of 10 MB, half of it in one cell, and the cell of each reference.
func largeWorld() (data []byte, cellOf map[esm.FormID]esm.FormID) {
	cellOf = map[esm.FormID]esm.FormID{}
	references := func(cell uint32, n int) []et.Node {
		var list []et.Node
		for range n {
			id := 0x1000 + uint32(len(cellOf))
			cellOf[esm.FormID(id)] = esm.FormID(cell)
			list = append(list, et.Record("REFR", id, et.Sub("ZZZZ", make([]byte, 50_000))))
		}
		return list
	}
	cells := []et.Node{et.Exterior(0x801, 0, 0, references(0x801, 100)...)}
	for x := 1; x <= 50; x++ {
		id := 0x801 + uint32(x)
		cells = append(cells, et.Exterior(id, x, 0, references(id, 2)...))
	}
	world := et.Top("WRLD", et.World(0x800, nil, cells...))
	return et.Plugin{}.Bytes(world, et.Top("STAT", static(0x900, "Last"))), cellOf
}

func TestLargeGroupsAreIndexedInPartsWithoutLoss(t *testing.T) {
	data, cellOf := largeWorld()
	o := load(t, game.SkyrimSE, esm.Options{}, source(t, "A.esm", data))
	forms := slices.Collect(o.Forms())
	equal(t, "records", len(forms), 1+51+len(cellOf)+1)
	equal(t, "in the file's order", slices.IsSortedFunc(forms, func(a, b esm.Form) int {
		return int(a.Offset - b.Offset)
	}), true)
	for id, cell := range cellOf {
		form, _ := o.Winner(id)
		equal(t, "versions", len(o.Versions(id)), 1)
		equal(t, "place", []esm.FormID{form.Cell(), form.World()}, []esm.FormID{cell, 0x800})
	}
	last, _ := o.Winner(0x900)
	equal(t, "the world of a later record", last.World(), 0)
}

func TestDamageInALargeGroupIsThatWhichAWalkMeets(t *testing.T) {
	data, _ := largeWorld()
	for _, from := range []int{0, len(data) / 4, len(data) * 3 / 4} {
		damaged := bytes.Clone(data)
		at := from + bytes.Index(damaged[from:], []byte("REFR"))
		damaged[at+7] = 0x7F // the top byte of its size
		plugin := source(t, "A.esm", damaged)
		_, err := esm.NewLoadOrder(t.Context(), game.SkyrimSE, []esm.Source{plugin}, esm.Options{})
		corrupt, ok := errors.AsType[*diag.CorruptError](err)
		if !ok || corrupt.Offset != int64(at) {
			t.Errorf("damage at offset %d gives %v", at, err)
		}
	}
}
