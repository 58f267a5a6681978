package esm_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

func resolves(t *testing.T, p *esm.Plugin, want map[esm.FormID]esm.FormID) {
	t.Helper()
	for raw, id := range want {
		equal(t, p.Name+" "+raw.String(), p.Resolve(raw), id)
	}
}

func TestResolve(t *testing.T) {
	o := load(t, game.SkyrimSE, esm.Options{},
		esm.Source{Name: "Skyrim.esm"}, esm.Source{Name: "A.esl"}, esm.Source{Name: "B.esl.ghost"},
		esm.Source{Name: "Café.esm"},
		source(t, "Old.esp", needs("CAF\xC9.ESM", "b.esl").Bytes()),
		source(t, "New.esp", et.Plugin{Version: 1.71, Flags: 0x200,
			Masters: []string{"Skyrim.esm", "Old.esp"}}.Bytes()),
		source(t, "Alone.esp", et.Plugin{Version: 1.71}.Bytes()),
		esm.Source{Name: "old.ESP"},
	)
	resolves(t, o.Plugin("Old.esp"), map[esm.FormID]esm.FormID{
		0: 0, 0x14: 0x14, 0x800: 0x01000800, 0x01000ABC: 0xFE001ABC, 0x02123456: 0x02123456,
		0x07000900: 0x02000900, 0xFE000900: 0x02000900, // past the masters
		0x02000014: 0x14, // built in, whatever the index
	})
	resolves(t, o.Plugin("New.esp"), map[esm.FormID]esm.FormID{0x14: 0x14, 0x02000014: 0xFE002014,
		0x01000014: 0x02000014})
	resolves(t, o.Plugin("Alone.esp"), map[esm.FormID]esm.FormID{0x01000014: 0x14, 0x800: 0x03000800})
	equal(t, "plugins", len(o.Plugins()), 7)
	equal(t, "key", o.Key(0xFE001ABC).String(), "000ABC:B.esl")
	equal(t, "empty slot", o.Key(0xFE009ABC), esm.FormKey{})
}

func TestStarfieldScales(t *testing.T) {
	plugin := func(name string, flags uint32, masters ...string) esm.Source {
		return source(t, name, et.Plugin{Game: game.Starfield, Flags: flags, Masters: masters}.Bytes())
	}
	o := load(t, game.Starfield, esm.Options{},
		plugin("Starfield.esm", 1), plugin("S0.esm", 0x100), plugin("M0.esm", 0x400), plugin("S1.esm", 0x100),
		plugin("M1.esm", 0x400), plugin("F.esm", 0),
		plugin("Mod.esm", 0x400, "S1.esm", "M1.esm", "F.esm", "S0.esm"), plugin("Update.esm", 0x200, "F.esm"),
	)
	resolves(t, o.Plugin("Mod.esm"), map[esm.FormID]esm.FormID{
		0x800: 0x01000800, 0xFD001234: 0xFD011234, 0xFE000001: 0xFE001001, 0xFE001002: 0xFE000002,
		0xFD011234: 0xFD021234, 0x01AB1234: 0xFD021234,
	})
	resolves(t, o.Plugin("Update.esm"), map[esm.FormID]esm.FormID{0x01000900: 0x01000900, 0x02000900: 0x01000900})
	equal(t, "slot", o.Plugin("M1.esm").Slot.String(), "FD01")
}

func TestMasterFaults(t *testing.T) {
	a, b := source(t, "A.esp", needs("B.esp").Bytes()), source(t, "B.esp", needs("A.esp").Bytes())
	for want, sources := range map[string][]esm.Source{
		"A.esp needs its master B.esp, which is missing":     {a},
		"A.esp needs its master B.esp, which loads after it": {a, b},
		"B.esp names itself":                                 {{Name: "B.esp", File: a.File}},
	} {
		_, err := esm.NewLoadOrder(t.Context(), game.SkyrimSE, sources, esm.Options{})
		failsWith(t, err, want)
		if _, ok := errors.AsType[*esm.MasterError](err); !ok {
			t.Errorf("%v is not a MasterError", err)
		}
	}
	cycle := load(t, game.SkyrimSE, esm.Options{AllowLateMasters: true}, a, b)
	resolves(t, cycle.Plugin("A.esp"), map[esm.FormID]esm.FormID{0x800: 0x01000800})

	_, err := esm.NewLoadOrder(t.Context(), game.Oblivion, []esm.Source{a}, esm.Options{})
	failsWith(t, err, "A.esp is not a plugin for Oblivion")
}

func TestStandIns(t *testing.T) {
	o := load(t, game.SkyrimSE, esm.Options{AllowMissingMasters: true},
		source(t, "A.esm", needs().Bytes()), source(t, "B.esp", needs("Update.esm", "Skyrim.esm", "A.esm").Bytes()))
	equal(t, "order", fmt.Sprint(o.Plugins()), "[Skyrim.esm A.esm Update.esm B.esp]")
	_, err := esm.Get[esm.Decoded](o, 0x02000800)
	failsWith(t, err, "should be in Update.esm, which is absent")
}

func TestSlotLimits(t *testing.T) {
	medium := source(t, "", et.Plugin{Game: game.Starfield, Flags: 0x400}.Bytes()).File
	for _, c := range []struct {
		full, medium, light int
		fits                bool
	}{
		{255, 0, 0, true}, {256, 0, 0, false}, {254, 0, 4096, true}, {255, 0, 1, false}, {1, 0, 4097, false},
		{254, 1, 0, true}, {253, 256, 1, true}, {254, 1, 1, false}, {1, 257, 0, false},
	} {
		var sources []esm.Source
		add := func(n int, pattern string, f *esm.File) {
			for i := range n {
				sources = append(sources, esm.Source{Name: fmt.Sprintf(pattern, i), File: f})
			}
		}
		add(c.full, "%d.esm", nil)
		add(c.medium, "m%d.esm", medium)
		add(c.light, "%d.esl", nil)
		o, err := esm.NewLoadOrder(t.Context(), game.Starfield, sources, esm.Options{})
		equal(t, fmt.Sprint(c, err), err == nil, c.fits)
		if err != nil {
			continue
		}
		for _, p := range o.Plugins() {
			if o.Owner(p.Slot.FormID(0x900)) != p {
				t.Errorf("%v: %s does not own its slot %s", c, p, p.Slot)
			}
		}
	}
}

func TestInjectedRecordIsOneRecord(t *testing.T) {
	o := load(t, game.SkyrimSE, esm.Options{}, source(t, "Base.esm", needs().Bytes()),
		source(t, "A.esp", needs("Base.esm").Bytes(et.Top("STAT", static(0x900, "First")))),
		source(t, "B.esp", needs("Base.esm").Bytes(et.Top("STAT", static(0x900, "Second")))))
	winner := get[*esm.Static](t, o, 0x900)
	equal(t, "winner", []string{winner.EditorID, winner.Plugin.Name, winner.Key().String()},
		[]string{"Second", "B.esp", "000900:Base.esm"})
	equal(t, "records and versions", []int{o.Len(), len(o.Versions(0x900))}, []int{1, 2})
}

// The index is held against a map, at a size that takes several chunks, sections and buckets.
func TestLastVersionWins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	want := map[esm.FormID]string{}
	sources := []esm.Source{{Name: "Base.esm"}}
	for p := range 2 {
		var groups []et.Node
		for g := range 3 {
			var records []et.Node
			for i := range 9000 {
				id, name := 0x800+random.Uint32N(100000), fmt.Sprintf("R%d-%d-%060d", p, g, i)
				records, want[esm.FormID(id)] = append(records, static(id, name)), name
			}
			groups = append(groups, et.Top("STAT", records...))
		}
		sources = append(sources, source(t, fmt.Sprint(p, ".esp"), needs("Base.esm").Bytes(groups...)))
	}
	o := load(t, game.SkyrimSE, esm.Options{Workers: 3}, sources...)
	seen := 0
	for s, err := range o.Summaries(o.Forms("STAT")) {
		if winner, _ := o.Winner(s.ID); err != nil || s.EditorID != want[s.ID] || winner != s.Form {
			t.Fatalf("%s is %q, want %q: %v", s.ID, s.EditorID, want[s.ID], err)
		}
		seen++
	}
	equal(t, "counts", []int{seen, o.Len()}, []int{len(want), len(want)})
}

func TestDeletionsAndMoves(t *testing.T) {
	ref := func(id uint32) et.Node { return et.Ref(id, 0x800, origin, origin) }
	o := load(t, game.SkyrimSE, esm.Options{},
		source(t, "Base.esm", needs().Bytes(et.Interiors(
			et.Interior(0x801, "Hall", ref(0x810), ref(0x811), ref(0x812).With(et.Persistent),
				et.Record("NAVM", 0x813)),
			et.Interior(0x802, "Cellar")))),
		source(t, "Edit.esp", needs("Base.esm").Bytes(et.Interiors(
			et.Cell(0x801, nil, et.Record("REFR", 0x810).With(et.Deleted)).With(uint32(esm.FlagPartial)),
			et.Interior(0x802, "Cellar", ref(0x811), et.Actor(0x01000800, 0x7, origin, origin))))))
	equal(t, "hall", ids(o.References(0x801)), []esm.FormID{0x812})
	equal(t, "hall's children", ids(slices.Collect(o.Children(0x801))), []esm.FormID{0x812, 0x813})
	equal(t, "cellar", ids(o.References(0x802)), []esm.FormID{0x811, 0x01000800})
	equal(t, "moved", get[*esm.Reference](t, o, 0x811).Cell(), 0x802)
	equal(t, "partial cell", get[*esm.Cell](t, o, 0x801).EditorID, "Hall")
	_, err := esm.Get[*esm.Reference](o, 0x810)
	failsWith(t, err, "deleted by Edit.esp")
	_, err = esm.Get[*esm.Reference](o, 0x801)
	equal(t, "wrong type", errors.Is(err, esm.ErrNotFound), true)
}

func TestWorldspace(t *testing.T) {
	persistent := et.Cell(0x801, []et.Field{et.Sub("XCLC", 0, 0, 0)},
		et.Ref(0x802, 0x900, origin, origin).With(et.Persistent))
	o := load(t, game.Fallout4, esm.Options{}, esm.Source{Name: "Fallout4.esm"},
		source(t, "A.esm", et.Plugin{Game: game.Fallout4}.Bytes(
			et.Top("WRLD", et.World(0x800, nil, et.Exterior(0x803, 0, 0),
				et.Exterior(0x804, -1, 40, et.Record("LAND", 0x805)), persistent)),
			et.Top("QUST", et.Record("QUST", 0x806), et.Group(10, 0x806, et.Record("SCEN", 0x807))))))
	grid, err := o.WorldGrid(0x01000800)
	equal(t, "error", err, nil)
	equal(t, "grid", grid, map[esm.Grid]esm.FormID{{}: 0x01000803, {X: -1, Y: 40}: 0x01000804})
	cell, _, _ := o.CellAt(0x01000800, o.GridAt(-0.5, 40*4096))
	land, _ := o.Land(cell.ID)
	equal(t, "land", []esm.FormID{land.ID, land.Cell(), land.World()}, []esm.FormID{0x01000805, 0x01000804, 0x01000800})
	equal(t, "persistent", ids(o.PersistentReferences(0x01000800)), []esm.FormID{0x01000802})
	equal(t, "a quest is no cell", ids(slices.Collect(o.Children(0x01000806))), nil)
}

func TestFind(t *testing.T) {
	o := load(t, game.SkyrimSE, esm.Options{},
		source(t, "Base.esm", needs().Bytes(
			et.Top("STAT", static(0x800, "Crate"), static(0x801, "Face"), static(0xFACE, "Hex"), static(0x802, "Gone"),
				et.Record("STAT", 0x804, et.Text("EDID", "Huge"), et.Sub("NVNM", make([]byte, 3<<20)))),
			et.Interiors(et.Interior(0x803, "Hall")))),
		source(t, "My Mod.esl", needs("Base.esm").Bytes(et.Top("STAT", static(0x01000900, "Caf\xE9"),
			et.Record("STAT", 0x802).With(et.Deleted)))))
	for name, want := range map[string]esm.FormID{
		"cRATE": 0x800, "face": 0x801, "0000FACE": 0xFACE, "0xface": 0xFACE, "803": 0x803, " FE000900 ": 0xFE000900,
		"000900:my mod.ESL": 0xFE000900, "CAFÉ": 0xFE000900, "Gone": 0x802, "Huge": 0x804,
	} {
		f, err := o.Find(t.Context(), name)
		equal(t, fmt.Sprint(name, err), f.ID, want)
	}
	for name, want := range map[string]string{
		"Hal": `did you mean "Hall"`, "Crate": "no CELL has", "00000800": "type STAT, not CELL", "": "no CELL has",
		"00000999": "should be in Base.esm", "800:X.esp": "not in the load order",
		"1800:My Mod.esl": "out of the range", "14": "built into",
	} {
		_, err := o.Find(t.Context(), name, "CELL")
		failsWith(t, err, want)
		equal(t, name, errors.Is(err, esm.ErrNotFound), true)
	}
}

func TestIDUse(t *testing.T) {
	for _, c := range []struct {
		name    string
		version float32
		id      uint32
		want    esm.IDUse
	}{
		{"a.esp", 1.7, 0x01000FFF, esm.IDUse{FitsLight: true}},
		{"a.esp", 1.7, 0x02001000, esm.IDUse{PastMasters: 1}},
		{"a.esl", 1.7, 0x010007FF, esm.IDUse{OutOfRange: 1, Examples: []esm.FormID{0x010007FF}}},
		{"a.esl", 1.71, 0x01000000, esm.IDUse{FitsLight: true}},
		{"a.esl", 1.71, 0x01001000, esm.IDUse{OutOfRange: 1, Examples: []esm.FormID{0x01001000}}},
	} {
		data := et.Plugin{Version: c.version, Masters: []string{"Base.esm"}}.Bytes(
			et.Top("STAT", static(0x123456, "A"), static(c.id, "B")))
		got, err := load(t, game.SkyrimSE, esm.Options{AllowMissingMasters: true},
			source(t, c.name, data)).Plugin(c.name).IDUse()
		c.want.New, c.want.Overrides = 1, 1
		equal(t, fmt.Sprint(c, err), got, c.want)
	}
}

func TestStartsEnabled(t *testing.T) {
	child := func(id, parent uint32, opposite int) et.Node {
		return et.Ref(id, 0x800, origin, origin, et.Sub("XESP", parent, opposite))
	}
	data := needs().Bytes(et.Interiors(et.Interior(0x800, "A",
		et.Ref(0x801, 0x800, origin, origin).With(et.Disabled), child(0x802, 0x801, 0),
		child(0x803, 0x802, 1).With(et.Disabled),
		child(0x804, 0x14, 1), child(0x805, 0x806, 1), child(0x806, 0x805, 0).With(et.Disabled),
		child(0x807, 0x806, 1))))
	want := map[esm.FormID]bool{0x803: true, 0x805: true, 0x807: true}
	for _, list := range [][]esm.FormID{{0x801, 0x802, 0x803, 0x804, 0x805, 0x806, 0x807},
		{0x807, 0x806, 0x805, 0x803, 0x802}} {
		o := load(t, game.SkyrimSE, esm.Options{}, source(t, "A.esm", data))
		for _, id := range list {
			got, err := o.StartsEnabled(get[*esm.Reference](t, o, id))
			equal(t, fmt.Sprint(id, err), got, want[id])
		}
	}
}

func TestKeysAsModsSpellThem(t *testing.T) {
	o := load(t, game.SkyrimSE, esm.Options{},
		source(t, "A~1.esp", needs().Bytes(et.Top("STAT", static(0x8AB, "Rock")))))
	for _, name := range []string{"0008AB:A~1.esp", "a~1.esp:8ab", "A~1.esp|0x8AB", "0x8AB~A~1.esp"} {
		if f, err := o.Find(t.Context(), name); err != nil || f.ID != 0x8AB {
			t.Errorf("%s: got %v, %v", name, f.ID, err)
		}
	}
	_, err := o.Find(t.Context(), "8AB:A~1")
	failsWith(t, err, `did you mean "A~1.esp"`)
	_, err = esm.ParseFormKey(`C:\mesh.nif`)
	failsWith(t, err, "not a form key")
}
