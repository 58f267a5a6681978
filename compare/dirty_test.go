package compare_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

func wantForms(t *testing.T, what string, forms []esm.Form, want ...string) {
	t.Helper()
	var got []string
	for _, form := range forms {
		got = append(got, form.Key().String())
	}
	for _, key := range got {
		if !slices.Contains(want, key) {
			t.Errorf("%s is listed as %s", key, what)
		}
	}
	for _, key := range want {
		if !slices.Contains(got, key) {
			t.Errorf("%s is not listed as %s", key, what)
		}
	}
}

// dirtyCase is the answer for one load order of the corpus.
type dirtyCase struct {
	Folder, Game, Plugin string
	Identical, Unjudged  []string
	SameAsOverride       []string `json:"identical_to_previous_override"`
	Parents              []string `json:"identical_with_children"`
	References           []string `json:"deleted_references"`
	Navmeshes            []string `json:"deleted_navmeshes"`
	Others               []string `json:"deleted_other"`
}

func TestDirtyOrders(t *testing.T) {
	root := corpus.Path(t, "records", "dirty")
	data, err := os.ReadFile(filepath.Join(root, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var answers struct{ Cases []dirtyCase }
	err = json.Unmarshal(data, &answers)
	if err != nil || len(answers.Cases) < 9 {
		t.Fatalf("%d cases, %v", len(answers.Cases), err)
	}
	for _, c := range answers.Cases {
		t.Run(c.Folder, func(t *testing.T) {
			dirt := dirtOfFolder(t, filepath.Join(root, c.Folder), c)
			wantForms(t, "identical", dirt.Identical, c.Identical...)
			settled := func(forms []esm.Form) []esm.Form {
				open := func(form esm.Form) bool { return slices.Contains(c.Unjudged, form.Key().String()) }
				return slices.DeleteFunc(forms, open)
			}
			// The answers count a cell as a parent even if all its children go.
			kept := settled(slices.Concat(dirt.Parents, dirt.SameAsOverride))
			wantForms(t, "unchanged but kept", kept, slices.Concat(c.Parents, c.SameAsOverride)...)
			for _, form := range settled(dirt.Parents) {
				if !slices.Contains(c.Parents, form.Key().String()) {
					t.Errorf("%s is listed as a parent", form.Key())
				}
			}
			wantForms(t, "a deleted reference", dirt.DeletedReferences, c.References...)
			wantForms(t, "a deleted navmesh", dirt.DeletedNavmeshes, c.Navmeshes...)
			wantForms(t, "deleted", dirt.DeletedOthers, c.Others...)
		})
	}
}

func dirtOfFolder(t *testing.T, dir string, c dirtyCase) *compare.Dirt {
	t.Helper()
	g, err := game.Parse(c.Game)
	if err != nil {
		t.Fatal(err)
	}
	install := fixture.OpenInstall(t, datadir.Options{Data: dir, Game: g, PluginList: filepath.Join(dir, "plugins.txt")})
	order, err := install.Order(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	dirt, err := compare.Dirty(t.Context(), order, order.Plugin(c.Plugin))
	if err != nil {
		t.Fatal(err)
	}
	return dirt
}

// dirtOfLast judges Mod.esp, which follows Base.esm and Patch.esm.
func dirtOfLast(t *testing.T, base, patch, mod []byte) *compare.Dirt {
	t.Helper()
	var sources []esm.Source
	for i, data := range [][]byte{base, patch, mod} {
		file, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, esm.Source{Name: []string{"Base.esm", "Patch.esm", "Mod.esp"}[i], File: file})
	}
	order, err := esm.NewLoadOrder(t.Context(), game.SkyrimSE, sources, esm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	dirt, err := compare.Dirty(t.Context(), order, order.Plugin("Mod.esp"))
	if err != nil {
		t.Fatal(err)
	}
	return dirt
}

func TestDirtyGoesByEveryMaster(t *testing.T) {
	named := func(id uint32, name string) esmtest.Node {
		return esmtest.Record("STAT", id, esmtest.Text("EDID", name))
	}
	dirt := dirtOfLast(t,
		esmtest.Plugin{}.Bytes(esmtest.Top("STAT", named(0x800, "a"), named(0x801, "a"), named(0x802, "a"))),
		esmtest.Plugin{Masters: []string{"Base.esm"}}.Bytes(esmtest.Top("STAT", named(0x800, "b"), named(0x801, "b"))),
		esmtest.Plugin{Masters: []string{"Base.esm", "Patch.esm"}}.Bytes(
			esmtest.Top("STAT", named(0x800, "a"), named(0x801, "b"), named(0x802, "a").With(esmtest.Compressed))))
	wantForms(t, "identical", dirt.Identical, "000802:Base.esm")
	wantForms(t, "the same as an override", dirt.SameAsOverride)
}

func TestDirtyReferences(t *testing.T) {
	ref := func(id uint32, more ...esmtest.Field) esmtest.Node {
		return esmtest.Ref(id, 0x900, [3]float32{}, [3]float32{}, more...)
	}
	dirt := dirtOfLast(t,
		esmtest.Plugin{}.Bytes(esmtest.Interiors(
			esmtest.Interior(0x800, "A", ref(0x810)),
			esmtest.Interior(0x801, "B", ref(0x811), ref(0x812)))),
		esmtest.Plugin{}.Bytes(),
		esmtest.Plugin{Masters: []string{"Base.esm"}}.Bytes(esmtest.Interiors(
			esmtest.Interior(0x800, "A", ref(0x810), ref(0x812)),
			esmtest.Interior(0x801, "B", ref(0x811, esmtest.Sub("XLRL", 0x901))))))
	wantForms(t, "identical", dirt.Identical, "000810:Base.esm", "000801:Base.esm", "000811:Base.esm")
	wantForms(t, "a parent", dirt.Parents, "000800:Base.esm")
}

func TestDirtyDoesNotGuessAtMissingText(t *testing.T) {
	const localized = 0x80
	weapon := esmtest.Top("WEAP", esmtest.Record("WEAP", 0x800, esmtest.Sub("FULL", 7)))
	dirt := dirtOfLast(t,
		esmtest.Plugin{Flags: localized}.Bytes(weapon),
		esmtest.Plugin{}.Bytes(),
		esmtest.Plugin{Flags: localized, Masters: []string{"Base.esm"}}.Bytes(weapon))
	wantForms(t, "identical", dirt.Identical)
	wantForms(t, "unjudged", dirt.Unjudged, "000800:Base.esm")
}

func TestDirtyMindsOrderAndFormVersion(t *testing.T) {
	list := func(id uint32, first, second int) esmtest.Node {
		return esmtest.Record("FLST", id, esmtest.Sub("LNAM", first), esmtest.Sub("LNAM", second))
	}
	base := esmtest.Plugin{}.Bytes(esmtest.Top("FLST", list(0x800, 0x900, 0x901), list(0x801, 0x900, 0x901)))
	lists := esmtest.Top("FLST", list(0x800, 0x901, 0x900), list(0x801, 0x900, 0x901))
	mod := esmtest.Plugin{Masters: []string{"Base.esm"}}
	wantForms(t, "identical", dirtOfLast(t, base, base, mod.Bytes(lists)).Identical, "000801:Base.esm")
	mod.Game = game.Skyrim
	wantForms(t, "identical", dirtOfLast(t, base, base, mod.Bytes(lists)).Identical)
}
