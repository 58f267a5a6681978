package facts_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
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

func TestMeshFactsSpellBytesAndLeaveOutNaNs(t *testing.T) {
	b := niftest.Sample(nif.VersionOf(game.SkyrimSE))
	floor := b.Blocks[1].(*block.BSTriShape)
	floor.Name, floor.Transform.Translation[0] = "caf\xe9", block.Half(0x7E00).Float32()
	var line []byte
	err := facts.Gather(t.Context(), savedMesh(t, b), check.Options{}, func(f facts.Facts) (err error) {
		line, err = f.MarshalJSON()
		return err
	})
	for _, want := range []string{
		`"name":"café"`, `"world":{"rotation":`, `"bones":["Hip","Spine"]`, `"weights":[[0,1.0]]`,
		`"vertices":4,"triangles":2`,
	} {
		if err != nil || !strings.Contains(string(line), want) {
			t.Errorf("no %s in %s (%v)", want, line, err)
		}
	}
}

func TestAShapeWithoutTrianglesHasNoHashOfThem(t *testing.T) {
	b := niftest.New(game.SkyrimSE)
	b.Blocks[b.Quad(0, "Points", "")].(*block.BSTriShape).Triangles = nil
	var line string
	err := facts.Gather(t.Context(), savedMesh(t, b), check.Options{}, func(found facts.Facts) error {
		line = string(fixture.Must(found.MarshalJSON()))
		return nil
	})
	if err != nil || !strings.Contains(line, `"triangles":0`) || strings.Contains(line, "triangles_sha256") {
		t.Error(line, err)
	}
}

func ExampleGather() {
	err := facts.Gather(context.Background(), []string{"../../testdata/Data/Mod.esp"}, check.Options{},
		func(found facts.Facts) error {
			line, err := json.Marshal(found)
			if err != nil {
				return err
			}
			var plugin struct{ Masters []string }
			if err := json.Unmarshal(line, &plugin); err != nil {
				return err
			}
			fmt.Println(found.File(), "needs", plugin.Masters)
			return nil
		})
	if err != nil {
		log.Fatal(err)
	}
	// Output: Mod.esp needs [Base.esm]
}
