package oracle_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle"
)

// files holds contents by path.
type files map[string][]byte

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f files) folder(t *testing.T) string {
	t.Helper()
	tree, dir := fstest.MapFS{}, t.TempDir()
	for name, data := range f {
		tree[name] = &fstest.MapFile{Data: data}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (f files) archive(t *testing.T, opts bsa.PackOptions) []byte {
	t.Helper()
	name := filepath.Join(t.TempDir(), "packed")
	must(bsa.PackFolder(t.Context(), name, f.folder(t), opts))
	return must(os.ReadFile(name))
}

// meshOf returns a mesh that holds an empty block of each type.
func meshOf(v nif.Version, types ...string) []byte {
	mesh := nif.New(v)
	for _, name := range types {
		mesh.Add(block.New(name))
	}
	return must(mesh.Bytes())
}

func twoNodes() []byte { return meshOf(nif.VersionOf(game.SkyrimSE), "BSFadeNode", "NiNode") }

func reference(id uint32) esmtest.Node { return esmtest.Ref(id, 0x34, [3]float32{}, [3]float32{}) }

func factsFrom(lines ...string) []oracle.Facts {
	return must(oracle.ReadFacts(strings.NewReader(strings.Join(lines, "\n"))))
}

// summary lists each difference as its file, its field and its causes.
func summary(c *oracle.Comparison) []string {
	var lines []string
	for _, d := range c.Differences {
		lines = append(lines, fmt.Sprint(d.File, " ", d.Field, " ", d.Causes))
	}
	return lines
}

func wantDifferences(t *testing.T, c *oracle.Comparison, want ...string) {
	t.Helper()
	if got := summary(c); !slices.Equal(got, want) || c.Fields == 0 {
		t.Errorf("%d fields compared\ngot  %q\nwant %q\n%s", c.Fields, got, want, must(json.Marshal(c)))
	}
}
