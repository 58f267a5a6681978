package esm_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

// openAlone loads one plugin from disk, with stand-ins for its masters and the string tables beside it.
func openAlone(tb testing.TB, g game.Game, path string, language esm.Language) *esm.LoadOrder {
	tb.Helper()
	f, err := esm.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = f.Close() })
	o, err := esm.NewLoadOrder(tb.Context(), g, []esm.Source{{Name: filepath.Base(path), File: f}},
		esm.Options{AllowMissingMasters: true, Strings: os.DirFS(filepath.Dir(path)), Language: language})
	if err != nil {
		tb.Fatal(err)
	}
	return o
}

func TestEveryCorpusRecordDecodes(t *testing.T) {
	root := corpus.Path(t, "corpus", "esm")
	decoded := map[esm.Type]int{}
	for _, path := range corpus.Files(t, "corpus/esm", ".esm", ".esp", ".esl") {
		folder, _, _ := strings.Cut(filepath.ToSlash(path[len(root)+1:]), "/")
		g, err := game.Parse(folder)
		if err != nil {
			t.Fatal(err)
		}
		o := openAlone(t, g, path, "")
		for record, err := range o.DecodeAll(o.Forms()) {
			s := record.Common()
			if err != nil {
				t.Error(err)
			}
			// A model that is not a path shows that some other subrecord was taken for one.
			if s.Model != "" && !strings.Contains(s.Model, ".") {
				t.Errorf("%s: %s %s has the model %q", path, s.Type, s.ID, s.Model)
			}
			decoded[s.Type]++
		}
	}
	const typed = "CELL WRLD REFR ACHR ACRE LAND LTEX TXST STAT LIGH WEAP ARMO ARMA ADDN TREE NPC_ RACE OTFT LVLI HDPT"
	for kind := range strings.FieldsSeq(typed) {
		if decoded[esm.Type(kind)] == 0 {
			t.Errorf("no %s was decoded", kind)
		}
	}
}

// Neighbouring cells share an edge, so a wrong sum or scale of the steps shows as a crack.
// The editor rounds by a step, and the mod has a few real cracks.
func TestCorpusLandMeetsItsNeighbours(t *testing.T) {
	o := openAlone(t, game.SkyrimSE, corpus.Path(t, "mods", "sea-of-ghosts", "SeaofGhosts.esp"), "")
	apart := func(a, b float32) bool { return a-b > 8 || b-a > 8 }
	edges, cracks := 0, 0
	for world := range o.Forms("WRLD") {
		grid, err := o.WorldGrid(world.ID)
		if err != nil {
			t.Fatal(err)
		}
		lands := map[esm.Grid]*esm.Land{}
		for at, cell := range grid {
			form, _ := o.Land(cell)
			if land, err := esm.Get[*esm.Land](o, form.ID); err == nil && land.Heights != nil {
				lands[at] = land
			}
		}
		for at, land := range lands {
			if east := lands[esm.Grid{X: at.X + 1, Y: at.Y}]; east != nil {
				edges++
				if apart(land.Heights[20][32], east.Heights[20][0]) {
					cracks++
				}
			}
			if north := lands[esm.Grid{X: at.X, Y: at.Y + 1}]; north != nil {
				edges++
				if apart(land.Heights[32][7], north.Heights[0][7]) {
					cracks++
				}
			}
		}
	}
	if edges < 50 || cracks > edges/50 {
		t.Errorf("%d of %d edges are cracked", cracks, edges)
	}
}
