package compare_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

func inEachGame(t *testing.T, test func(*testing.T, game.Game)) {
	for _, g := range []game.Game{
		game.Oblivion, game.Fallout3, game.FalloutNV, game.Skyrim, game.SkyrimSE, game.Fallout4, game.Starfield,
	} {
		t.Run(g.String(), func(t *testing.T) { test(t, g) })
	}
}

func TestALostChangeIsFoundInEachGame(t *testing.T) {
	inEachGame(t, func(t *testing.T, g game.Game) {
		room := func(first, second [3]float32) et.Node {
			var unturned [3]float32
			return et.Interiors(et.Cell(0x800, nil,
				et.Ref(0x801, 0x900, first, unturned), et.Ref(0x802, 0x900, second, unturned)))
		}
		mod := et.Plugin{Game: g, Masters: []string{"Base.esm"}}
		dir := fixture.Files{
			"Data/Base.esm": et.Plugin{Game: g, Flags: 1}.Bytes(room([3]float32{1, 1}, [3]float32{1, 1})),
			"East/East.esp": mod.Bytes(room([3]float32{2, 1}, [3]float32{2, 1})),
			"Late/Late.esp": mod.Bytes(room([3]float32{1, 5}, [3]float32{2, 5})),
		}.Folder(t)
		install := fixture.OpenInstall(t, datadir.Options{
			Game: g, Data: filepath.Join(dir, "Data"),
			Mods: []string{filepath.Join(dir, "East"), filepath.Join(dir, "Late")},
		})
		found := fixture.Must(compare.FindConflicts(t.Context(), install, compare.ConflictOptions{}))
		if rowsOf(found) != "placement.position.x: 1 2! 1" || found.Records[0].Key.String() != "000801:Base.esm" {
			t.Errorf("got %+v", found)
		}
	})
}

func TestReorderedMastersChangeNoRecordInEachGame(t *testing.T) {
	inEachGame(t, func(t *testing.T, g game.Game) {
		room := func(base uint32, x float32) et.Node {
			return et.Interiors(et.Cell(0x02000800, nil, et.Ref(0x02000801, base, [3]float32{x}, [3]float32{})))
		}
		before := et.Plugin{Game: g, Masters: []string{"A.esm", "B.esm"}}
		after := et.Plugin{Game: g, Masters: []string{"B.esm", "A.esm"}}
		cup := func(id uint32) et.Node { return et.Record("STAT", id, et.Text("EDID", "Cup")) }
		packed := et.Top("STAT", cup(0x01000900).With(et.Compressed))
		dir := fixture.Files{
			"old/Mod.esp":     before.Bytes(et.Top("STAT", cup(0x900)), room(0x800, 1)),
			"saved/Mod.esp":   after.Bytes(packed, room(0x01000800, 1)),
			"changed/Mod.esp": after.Bytes(packed, room(0x800, 2)),
		}.Folder(t)
		for folder, want := range map[string][]string{
			"saved":   nil,
			"changed": {"[000801:Mod.esp].base", "[000801:Mod.esp].placement.position.x"},
		} {
			got := changedRecordFields(t, g, filepath.Join(dir, "old"), filepath.Join(dir, folder))
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", folder, got, want)
			}
		}
	})
}

// changedRecordFields returns the paths of the changes outside a plugin's header.
func changedRecordFields(t *testing.T, g game.Game, before, after string) (paths []string) {
	for c, err := range compare.Paths(t.Context(), before, after, compare.Options{Format: format.Options{Game: g}}) {
		if err != nil {
			t.Fatal(err)
		}
		if c.Path[0] != "header" {
			paths = append(paths, c.Path.String())
		}
	}
	return paths
}
