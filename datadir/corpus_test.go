package datadir_test

import (
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

func openMod(t *testing.T, language esm.Language, path string) (*datadir.Install, *esm.LoadOrder) {
	t.Helper()
	install := open(t, datadir.Options{Plugins: []string{path}, AllowMissingMasters: true, Language: language})
	return install, must(install.Order(t.Context()))(t)
}

func TestCorpusTent(t *testing.T) {
	_, order := openMod(t, "", corpus.Path(t, "mods/travelers-tent/lTraveler's Tent.esp"))
	tent := must(datadir.ListCell(t.Context(), order,
		must(datadir.FindCell(t.Context(), order, datadir.CellChoice{ID: "LaulaTravelersTent"}))(t)))(t)
	equal(t, "references and missing bases", []int{len(tent.Items), tent.MissingBase}, "[227 60]")
}

func TestCorpusLocalisedNames(t *testing.T) {
	path := corpus.Path(t, "corpus/esm/starfield/rux616+starfield-ship-builder-categories/ShipBuilderCategories.esm")
	for language, want := range map[esm.Language]string{"ja": "装飾貨物", "polish": "Ładunek Dekoracyjny"} {
		_, order := openMod(t, language, path)
		equal(t, string(language), search(t, order, datadir.Query{Pattern: "*_Decorative_Cargo"})[0].Name, want)
	}
}

func TestCorpusMeshesInTheModsOwnArchive(t *testing.T) {
	install, order := openMod(t, "", corpus.Path(t, "mods/gems/lGems.esp"))
	found := 0
	for s, err := range order.Summaries(order.Forms()) {
		if path, ok := install.FS().Mesh(must(s, err)(t).Model); ok && install.FS().Sources(path)[0].Archive {
			found++
		} else if strings.Contains(strings.ToLower(s.Model), "laula") {
			t.Errorf("%s is not found", path)
		}
	}
	if found == 0 {
		t.Error("no mesh comes from the archive")
	}
}

func TestCorpusOutfits(t *testing.T) {
	_, order := openMod(t, "", corpus.Path(t, "mods/sea-of-ghosts/SeaofGhosts.esp"))
	dressed := 0
	for form := range order.Forms("NPC_") {
		actor := must(datadir.Dress(order, form.ID, datadir.DressOptions{}))(t)
		if actor.Outfit != nil && actor.Items[0].Worn && len(actor.Items[0].Parts) > 0 {
			dressed++
		}
	}
	equal(t, "actors in outfits", dressed, "7")
}

func TestCorpusEveryActorDresses(t *testing.T) {
	actors := 0
	for _, path := range corpus.Files(t, "corpus/esm", ".esm", ".esp", ".esl") {
		install, order := openMod(t, "", path)
		if install.Game() == game.Unknown {
			t.Errorf("%s: no game", path)
		}
		for form := range order.Forms("NPC_", "CREA") {
			if _, err := datadir.Dress(order, form.ID, datadir.DressOptions{Level: 20}); err != nil && !form.Deleted() {
				t.Errorf("%s: %v", path, err)
			}
			actors++
		}
	}
	t.Logf("%d actors", actors)
	if actors == 0 {
		t.Error("no actor")
	}
}
