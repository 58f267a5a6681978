package edit_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

// cleanMod cleans Mod.esp, and checks that cleaning the result changes nothing.
func cleanMod(t *testing.T, g game.Game, files fixture.Files) (*edit.Cleaning, *document.Document) {
	t.Helper()
	first, err := edit.Clean(t.Context(), openData(t, g, files), "Mod.esp", "Mod.esp")
	if err != nil {
		t.Fatal(err)
	}
	files = maps.Clone(files)
	maps.Copy(files, planned(first.Plan))
	wantNothingLeft(t, openData(t, g, files), "Mod.esp", files["Mod.esp"])
	return first, pluginIn(t, g, files, "Mod.esp")
}

func wantNothingLeft(t *testing.T, install *datadir.Install, name string, data []byte) {
	t.Helper()
	again := fixture.Must(edit.Clean(t.Context(), install, name, name))
	if len(again.Removed)+len(again.Undeleted) > 0 || !bytes.Equal(again.Files[0].Data, data) {
		t.Errorf("cleaning again removes %v, undeletes %v, or changes bytes", again.Removed, again.Undeleted)
	}
}

func deleted(kind string, id uint32) et.Node { return et.Record(kind, id).With(et.Deleted) }

func TestCleanRemovesOnlyWhatChangesNothing(t *testing.T) {
	pan := func(id uint32, value int) et.Node { return named("MISC", id, "Pan", et.Sub("DATA", value, 1.0)) }
	place := func(id uint32, x float32) et.Node { return et.Ref(id, 0x800, [3]float32{x}, origin) }
	report, mod := cleanMod(t, game.SkyrimSE, fixture.Files{
		"Base.esm": et.Plugin{Flags: 1}.Bytes(
			et.Top("MISC", pan(0x800, 1), pan(0x801, 1), pan(0x802, 1), pan(0x803, 1), pan(0x804, 1)),
			et.Interiors(
				et.Interior(0x810, "Hall", place(0x811, 0), place(0x812, 0)), et.Interior(0x820, "Cellar", place(0x821, 0)))),
		"Patch.esp": onBase().Bytes(et.Top("MISC", pan(0x802, 2), pan(0x803, 2))),
		"Mod.esp": onBase("Patch.esp").Bytes(
			et.Top("MISC",
				pan(0x800, 1).With(et.Compressed), // identical
				pan(0x801, 9),                     // changed
				pan(0x802, 2),                     // equals only the patch
				pan(0x803, 1),                     // undoes the patch
				pan(0x804, 1).With(0x4)),          // has another flag
			et.Interiors(
				et.Interior(0x810, "Hall", place(0x811, 0), place(0x812, 5)), et.Interior(0x820, "Cellar", place(0x821, 0)))),
	})
	wantList(t, "removed", keysOf(report.Removed),
		"000800:Base.esm", "000811:Base.esm", "000820:Base.esm", "000821:Base.esm")
	wantList(t, "parents", keysOf(report.Parents), "000810:Base.esm")
	wantList(t, "left", keysIn(mod),
		"000801:Base.esm", "000802:Base.esm", "000803:Base.esm", "000804:Base.esm", "000810:Base.esm", "000812:Base.esm")
	// Six records, two top groups, a block, a sub-block, and two groups of the hall's children.
	if count := fixture.Must(mod.Header.Get("summary.record_count")); count != "12" {
		t.Errorf("the header counts %s records and groups", count)
	}
}

func TestCleanRestoresAReferenceWithThePluginsOwnNumbers(t *testing.T) {
	hall := func(id uint32, child et.Node) et.Node { return et.Interiors(et.Interior(id, "Hall", child)) }
	door := et.Ref(0x01000811, 0x01000800, [3]float32{1, 2, 3}, [3]float32{0, 0, 1},
		et.Sub("XTEL", 0x01000812, make([]byte, 28)), et.Sub("XOWN", 0x800), et.Sub("XESP", 0x01000812, 0))
	files := fixture.Files{
		"Base.esm":  et.Plugin{Flags: 1}.Bytes(et.Top("FACT", named("FACT", 0x800, "Cooks"))),
		"Other.esm": et.Plugin{Flags: 1}.Bytes(),
		"Town.esp":  onBase().Bytes(et.Top("DOOR", named("DOOR", 0x01000800, "Door")), hall(0x01000810, door)),
		"Mod.esp":   onBase("Other.esm", "Town.esp").Bytes(hall(0x02000810, deleted("REFR", 0x02000811))),
	}
	report, mod := cleanMod(t, game.SkyrimSE, files)
	wantList(t, "undeleted", keysOf(report.Undeleted), "000811:Town.esp")
	record := wantValues(t, mod, "000811:Town.esp", "base", "000800:Town.esp",
		"placement.position.x", "1", "placement.position.z", "-30000", "placement.rotation.z", "1",
		"enable_parent.reference", "000014:Skyrim.esm", "enable_parent.flags", "opposite")
	data := fixture.Must(record.Data())
	if record.Flags != esm.FlagInitiallyDisabled || bytes.Contains(data, []byte("XTEL")) ||
		!bytes.Contains(data, et.Sub("XOWN", 0x800)) {
		t.Errorf("the reference has the flags %v and the data %q", record.Flags, data)
	}

	files["Town.esp"] = onBase().Bytes(et.Top("DOOR", named("DOOR", 0x01000800, "Door")),
		hall(0x01000810, et.Ref(0x01000811, 0x01000800, origin, origin, et.Sub("ZZZZ", 0x01000800))))
	report, _ = cleanMod(t, game.SkyrimSE, files)
	if left := report.StillDeleted; len(left) != 1 || !strings.Contains(left[0].Reason, document.ErrUndecoded.Error()) {
		t.Errorf("with a FormID in undecoded bytes, these stay deleted: %v", left)
	}
}

func TestCleanMakesAnUndeletedActorPersistent(t *testing.T) {
	world := func(cells ...et.Node) et.Node {
		return et.Top("WRLD", et.World(0x810, []et.Field{et.Text("EDID", "Vale")}, cells...))
	}
	report, mod := cleanMod(t, game.SkyrimSE, fixture.Files{
		"Base.esm": et.Plugin{Flags: 1}.Bytes(et.Top("NPC_", named("NPC_", 0x800, "Guard")), world(
			et.Cell(0x811, []et.Field{et.Sub("DATA", uint16(2))}).With(et.Persistent),
			et.Exterior(0x812, 0, 0, et.Actor(0x813, 0x800, [3]float32{1, 2, 3}, origin)))),
		"Mod.esp": onBase().Bytes(world(et.Exterior(0x812, 0, 0, deleted("ACHR", 0x813)))),
	})
	wantList(t, "added", keysOf(report.Added), "000811:Base.esm")
	wantList(t, "left", keysIn(mod), "000810:Base.esm", "000811:Base.esm", "000813:Base.esm")
	actor := wantValues(t, mod, "000813:Base.esm", "base", "000800:Base.esm", "placement.position.z", "3")
	if actor.Flags != esm.FlagInitiallyDisabled|esm.FlagPersistent {
		t.Errorf("the actor has the flags %v", actor.Flags)
	}
	wantGroup(t, mod, "000813:Base.esm", esm.GroupCellPersistent, 0x811)
}

func TestCleanLeavesOtherDeletionsAsTheyAre(t *testing.T) {
	files := fixture.Files{
		"Base.esm": et.Plugin{Flags: 1}.Bytes(et.Top("MISC", named("MISC", 0x800, "Pan")),
			et.Interiors(et.Interior(0x810, "Hall", named("NAVM", 0x811, "Floor")))),
		"Mod.esp": onBase().Bytes(et.Top("MISC", deleted("MISC", 0x800)),
			et.Interiors(et.Interior(0x810, "Hall", deleted("NAVM", 0x811), deleted("REFR", 0x812)))),
	}
	report, _ := cleanMod(t, game.SkyrimSE, files)
	wantList(t, "navmeshes", keysOf(report.DeletedNavmeshes), "000811:Base.esm")
	if left := report.StillDeleted; len(left) != 1 || left[0].Reason != "Base.esm has no such record to restore" {
		t.Errorf("these stay deleted: %v", left)
	}
	if !bytes.Equal(report.Files[0].Data, files["Mod.esp"]) {
		t.Error("the plugin has changed")
	}
}

func TestCleanNeedsItsOwnMastersOnly(t *testing.T) {
	base := et.Plugin{Flags: 1}.Bytes(et.Top("MISC", named("MISC", 0x800, "Pan")))
	files := fixture.Files{"Base.esm": base, "Mod.esp": onBase().Bytes(), "Orphan.esp": onBase("Gone.esm").Bytes()}
	cleanMod(t, game.SkyrimSE, files)

	files["Mod.esp"] = onBase("Orphan.esp").Bytes()
	_, err := edit.Clean(t.Context(), openData(t, game.SkyrimSE, files), "Mod.esp", "Mod.esp")
	if _, ok := errors.AsType[*esm.MasterError](err); !ok || !strings.Contains(err.Error(), "Gone.esm") {
		t.Errorf("without a master's master: %v", err)
	}
	files["Mod.esp"], files["Base.esm"] = onBase().Bytes(), base[:len(base)-3]
	_, err = edit.Clean(t.Context(), openData(t, game.SkyrimSE, files), "Mod.esp", "Mod.esp")
	wantError(t, err, nil, "Base.esm")
}

// dirtyOrder is the answer for one load order of the corpus.
type dirtyOrder struct {
	Folder, Game, Plugin string
	Identical            []string
	StandIns             []string `json:"stand_ins"`
	References           []string `json:"deleted_references"`
}

func TestTheDirtyOrdersCleanRightly(t *testing.T) {
	t.Parallel()
	var answers struct{ Cases []dirtyOrder }
	err := json.Unmarshal(fixture.Must(os.ReadFile(corpus.Path(t, "records/dirty/expected.json"))), &answers)
	if err != nil || len(answers.Cases) < 9 {
		t.Fatalf("%d cases, %v", len(answers.Cases), err)
	}
	for _, c := range answers.Cases {
		t.Run(c.Folder, func(t *testing.T) {
			g, files := fixture.Must(game.Parse(c.Game)), filesBelow(corpus.Path(t, "records/dirty", c.Folder))
			before := pluginIn(t, g, files, c.Plugin)
			report := fixture.Must(edit.Clean(t.Context(), openData(t, g, files), c.Plugin, filepath.Base(c.Plugin)))
			wantList(t, "removed", keysOf(report.Removed), c.Identical...)
			seen := keysOf(report.Undeleted)
			for _, left := range report.StillDeleted {
				seen = append(seen, left.Key.String())
				if !slices.Contains(c.StandIns, left.Key.Plugin) {
					t.Errorf("%s stays deleted although its master is there: %s", left.Record, left.Reason)
				}
			}
			wantList(t, "deleted references", seen, c.References...)
			maps.Copy(files, planned(report.Plan))
			wantOnlyReportedChanges(t, before, pluginIn(t, g, files, c.Plugin), report)
			wantNothingLeft(t, openData(t, g, files), c.Plugin, files[c.Plugin])
		})
	}
}

func wantOnlyReportedChanges(t *testing.T, before, after *document.Document, report *edit.Cleaning) {
	t.Helper()
	now := map[string]*document.Record{}
	for record := range after.Records() {
		now[record.Key().String()] = record
	}
	removed, undeleted := keysOf(report.Removed), keysOf(report.Undeleted)
	for old := range before.Records() {
		key := old.Key().String()
		var right bool
		switch record := now[key]; {
		case record == nil || slices.Contains(removed, key):
			right = record == nil && slices.Contains(removed, key)
		case slices.Contains(undeleted, key):
			base, _ := record.Get("base")
			right = record.Flags&(esm.FlagDeleted|esm.FlagInitiallyDisabled) == esm.FlagInitiallyDisabled &&
				strings.Contains(base, ":")
		default:
			right = record.Flags == old.Flags && bytes.Equal(fixture.Must(record.Data()), fixture.Must(old.Data()))
		}
		if !right {
			t.Errorf("%s is not as the report says", old)
		}
	}
}
