package check_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle/facts"
)

func savedMesh(t *testing.T, b niftest.Builder) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mesh.nif")
	if err := os.WriteFile(path, b.Encode(), 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestBlocksAreCountedByHowTheyWereRead(t *testing.T) {
	b := niftest.New(game.SkyrimSE)
	b.Add(&block.Unknown{Object: block.Object{TypeName: "Novelty"}, Data: []byte{1}})
	b.Add(&block.NiNode{
		NiAVObject: block.NiAVObject{NiObjectNET: block.NiObjectNET{Object: block.Object{Surplus: []byte{9, 9}}}},
	})
	b.Node(0, "Last", block.Vec3{})
	report, err := check.Files(t.Context(), savedMesh(t, b), check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []check.BlockTypeCounts{
		{Type: "NiNode", BlockCounts: check.BlockCounts{Clean: 2, Recovered: 1}},
		{Type: "Novelty", BlockCounts: check.BlockCounts{Unknown: 1}},
	}
	got := report.Blocks
	if !slices.Equal(got.Types, want) || got.BlockCounts != (check.BlockCounts{Clean: 2, Recovered: 1, Unknown: 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestMeshesInTheCorpusArchivesAreClean(t *testing.T) {
	report, err := check.Files(t.Context(), []string{corpus.Path(t, "corpus", "bsa"), corpus.Path(t, "mods")},
		check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Blocks.BlockCounts; got.Clean == 0 || got.Recovered+got.Unknown > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestErrorsSayEachThingOnce(t *testing.T) {
	archive := fixture.Files{"meshes/lost.nif": fixture.TwoNodes()}.Archive(t, bsa.PackOptions{Game: game.SkyrimSE})
	dir := fixture.Files{
		"cut.bsa": archive[:len(archive)-1], "new.bsa": append([]byte("BSA\x00\x7F"), archive[5:]...),
	}.Folder(t)
	found := fixture.Must(check.Files(t.Context(), []string{dir}, check.Options{})).Findings
	if len(found) != 2 || strings.Count(found[0].String(), "lost.nif") != 1 ||
		strings.Count(found[1].String(), "unsupported") != 1 {
		t.Error(found)
	}
	if err := facts.Gather(t.Context(), []string{filepath.Join(dir, "cut.bsa")}, check.Options{},
		func(facts facts.Facts) error {
			return facts.Err()
		}); err == nil || strings.Count(err.Error(), "lost.nif") != 1 {
		t.Error(err)
	}
}
