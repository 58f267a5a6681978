package nif_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func corpusFiles(tb testing.TB) []string {
	extensions := []string{".nif", ".kf", ".btr", ".bto"}
	return append(corpus.Files(tb, "corpus", extensions...), corpus.Files(tb, "mods", extensions...)...)
}

// wrongSizes lists the blocks whose size is wrong in their file's own header.
var wrongSizes = map[string][]int{"lglove.nif": {5}}

func TestCorpusIsCleanAndComesBack(t *testing.T) {
	for _, path := range corpusFiles(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f, err := nif.Parse(data)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		wrong := wrongSizes[filepath.Base(path)]
		if _, err := f.Check(); err != nil || !slices.Equal(unclean(f), wrong) {
			t.Errorf("%s: %v, blocks %v are not clean: %v", path, err, unclean(f), f.Warnings)
		}
		for _, i := range wrong {
			data = resized(t, data, int(f.Spans[i].Size)-int(f.Header.BlockSizes[i]), i)
		}
		if !bytes.Equal(encode(t, f), data) {
			t.Errorf("%s is not written back as it was", path)
		}
	}
}

func TestAnOutlineIsCheckedLikeTheWholeFile(t *testing.T) {
	var parser nif.Parser
	verdict := func(f *nif.File, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(f.Check())
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range corpusFiles(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			shared := bytes.Clone(data)
			got, want := verdict(parser.Outline(shared)), verdict(nif.Parse(data))
			if got != want || !bytes.Equal(shared, data) {
				t.Errorf("%s: the outline gives %s, the whole file %s", path, got, want)
			}
			for range 8 {
				data[random.IntN(len(data))] ^= 0x80
			}
		}
	}
}

// The stored bitangent follows dP/du in most triangles of real meshes, and the sign then gives dP/dv.
func TestCorpusTangentsFollowTheUVs(t *testing.T) {
	for _, dir := range []string{"oblivion", "fo3nv", "skyrimle", "skyrimse", "fo4"} {
		agree, all := 0, 0
		for _, path := range corpus.Files(t, "corpus/nif/"+dir, ".nif") {
			f, err := nif.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			scene, err := f.Scene()
			if err != nil {
				t.Fatal(err)
			}
			for _, shape := range scene.Shapes {
				if g := shape.Geometry(); g.Tangents != nil && g.UVs != nil && len(g.Triangles) > 0 {
					all++
					if tangentAgrees(g, g.Triangles[0]) {
						agree++
					}
				}
			}
		}
		if agree*10 <= all*8 {
			t.Errorf("%s: the tangents of only %d of %d shapes follow their UVs", dir, agree, all)
		}
	}
}

func tangentAgrees(g *nif.Geometry, t block.Triangle) bool {
	p1, p2 := g.Positions[t[1]].Sub(g.Positions[t[0]]), g.Positions[t[2]].Sub(g.Positions[t[0]])
	uv1, uv2 := g.UVs[t[1]].Sub(g.UVs[t[0]]), g.UVs[t[2]].Sub(g.UVs[t[0]])
	area := uv1[0]*uv2[1] - uv2[0]*uv1[1]
	alongU, alongV := p1.Mul(uv2[1]).Sub(p2.Mul(uv1[1])).Mul(area), p2.Mul(uv1[0]).Sub(p1.Mul(uv2[0])).Mul(area)
	tangent := g.Tangents[t[0]]
	return tangent.Vec3().Dot(alongU) >= 0 && g.Normals[t[0]].Cross(tangent.Vec3()).Dot(alongV)*tangent[3] >= 0
}

func TestListedTypesAreKnownAndThoseWithoutASampleAreDocumented(t *testing.T) {
	list, err := os.ReadFile(corpus.Path(t, "formats", "nif-block-types.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile(filepath.Join(corpus.Repository(t), "docs", "meshes.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, unsampled, _ := strings.Cut(string(manual), "## Without a real sample")
	words := strings.Fields(strings.NewReplacer(",", "", ".", "").Replace(unsampled))
	for _, line := range strings.Split(strings.TrimSpace(string(list)), "\n")[1:] {
		row := strings.Fields(line)
		if !block.Known(row[0]) || slices.Contains(words, row[0]) != (row[1] == "0") {
			t.Errorf("%s, with %s samples, is not known or is documented wrongly", row[0], row[1])
		}
	}
}
