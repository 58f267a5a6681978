package oracle_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle"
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
	b.Add(&block.NiNode{NiAVObject: block.NiAVObject{NiObjectNET: block.NiObjectNET{Object: block.Object{Surplus: []byte{9, 9}}}}})
	b.Node(0, "Last", block.Vec3{})
	report, err := oracle.Check(t.Context(), savedMesh(t, b), oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []oracle.BlockTypeCounts{{Type: "NiNode", BlockCounts: oracle.BlockCounts{Clean: 2, Recovered: 1}}, {Type: "Novelty", BlockCounts: oracle.BlockCounts{Unknown: 1}}}
	if got := report.Blocks; !slices.Equal(got.Types, want) || got.BlockCounts != (oracle.BlockCounts{Clean: 2, Recovered: 1, Unknown: 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestMeshFactsSpellBytesAndLeaveOutNaNs(t *testing.T) {
	b := niftest.Sample(nif.VersionOf(game.SkyrimSE))
	floor := b.Blocks[1].(*block.BSTriShape)
	floor.Name, floor.Transform.Translation[0] = "caf\xe9", block.Half(0x7E00).Float32()
	var line []byte
	err := oracle.Gather(t.Context(), savedMesh(t, b), oracle.Options{}, func(f oracle.Facts) (err error) {
		line, err = f.MarshalJSON()
		return err
	})
	for _, want := range []string{`"name":"café"`, `"world":{"rotation":`, `"bones":["Hip","Spine"]`, `"weights":[[0,1.0]]`, `"vertices":4,"triangles":2`} {
		if err != nil || !strings.Contains(string(line), want) {
			t.Errorf("no %s in %s (%v)", want, line, err)
		}
	}
}

func TestMeshesInTheCorpusArchivesAreClean(t *testing.T) {
	report, err := oracle.Check(t.Context(), []string{corpus.Path(t, "corpus", "bsa"), corpus.Path(t, "mods")}, oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Blocks.BlockCounts; got.Clean == 0 || got.Recovered+got.Unknown > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestErrorsSayEachThingOnce(t *testing.T) {
	archive := files{"meshes/lost.nif": twoNodes()}.archive(t, bsa.PackOptions{Game: game.SkyrimSE})
	dir := files{"cut.bsa": archive[:len(archive)-1], "new.bsa": append([]byte("BSA\x00\x7F"), archive[5:]...)}.folder(t)
	found := must(oracle.Check(t.Context(), []string{dir}, oracle.Options{})).Findings
	if len(found) != 2 || strings.Count(found[0].String(), "lost.nif") != 1 || strings.Count(found[1].String(), "unsupported") != 1 {
		t.Error(found)
	}
	if err := oracle.Gather(t.Context(), []string{filepath.Join(dir, "cut.bsa")}, oracle.Options{}, func(facts oracle.Facts) error {
		return facts.Err()
	}); err == nil || strings.Count(err.Error(), "lost.nif") != 1 {
		t.Error(err)
	}
}

func TestAShapeWithoutTrianglesHasNoHashOfThem(t *testing.T) {
	b := niftest.New(game.SkyrimSE)
	b.Blocks[b.Quad(0, "Points", "")].(*block.BSTriShape).Triangles = nil
	var line string
	err := oracle.Gather(t.Context(), savedMesh(t, b), oracle.Options{}, func(facts oracle.Facts) error {
		line = string(must(facts.MarshalJSON()))
		return nil
	})
	if err != nil || !strings.Contains(line, `"triangles":0`) || strings.Contains(line, "triangles_sha256") {
		t.Error(line, err)
	}
}
