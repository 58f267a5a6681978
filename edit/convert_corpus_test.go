package edit_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

var otherSkyrim = map[game.Game]game.Game{game.Skyrim: game.SkyrimSE, game.SkyrimSE: game.Skyrim}

func TestEverySkyrimMeshConvertsOrIsRefusedByName(t *testing.T) {
	converted, refused := 0, 0
	eachCorpusMesh(t, func(name string, data []byte) {
		header, err := nif.ParseHeader(data)
		if err != nil || otherSkyrim[header.Game()] == game.Unknown {
			return
		}
		there, err := edit.ConvertMesh(data, edit.ConvertOptions{Game: otherSkyrim[header.Game()]})
		switch {
		case errors.Is(err, errors.ErrUnsupported) && strings.Contains(err.Error(), "block "):
			t.Logf("%s: %v", name, err)
			refused++
		case err != nil:
			t.Errorf("%s: %v", name, err)
		default:
			converted++
			wantSameShapes(t, name, data, there.Files[0].Data)
			wantSameShapes(t, name+" and back", data, convertMesh(t, there.Files[0].Data, header.Game()))
		}
	})
	t.Logf("%d converted, %d refused", converted, refused)
	if converted == 0 || refused > converted/50 {
		t.Errorf("%d meshes are converted and %d refused", converted, refused)
	}
}

// eachCorpusMesh visits the real meshes, loose or inside a BSA.
func eachCorpusMesh(t *testing.T, visit func(name string, data []byte)) {
	extensions := []string{".nif", ".kf", ".btr", ".bto"}
	for _, dir := range []string{"corpus", "mods", "samples"} {
		for _, path := range corpus.Files(t, dir, extensions...) {
			visit(path, fixture.Must(os.ReadFile(path)))
		}
	}
	for _, path := range corpus.Files(t, "corpus", ".bsa") {
		file := fixture.Must(format.Open(path, format.Options{}))
		if archive, err := file.Archive(); err == nil {
			for entry := range archive.Entries() {
				if inner, err := file.Unpack(entry); err == nil && inner.Format == format.Mesh {
					visit(inner.String(), fixture.Must(inner.Bytes()))
				}
			}
		}
		fixture.Must(0, file.Close())
	}
}

// wantSameShapes compares what package nif reads from two files that should differ only by packing.
func wantSameShapes(t *testing.T, name string, before, after []byte) {
	t.Helper()
	old, converted := sceneOf(before), sceneOf(after)
	if len(old.Nodes) != len(converted.Nodes) || len(old.Shapes) != len(converted.Shapes) {
		t.Fatalf("%s: the number of objects differs", name)
	}
	for i, shape := range old.Shapes {
		other := converted.Shapes[i]
		a, b := shape.Geometry(), other.Geometry()
		moved := fmt.Sprint(shape.World) != fmt.Sprint(other.World) // a transform may hold NaN
		if shape.Name != other.Name || moved || !slices.EqualFunc(a.Positions, b.Positions, sameBits) ||
			!slices.Equal(sortedTriangles(a), sortedTriangles(b)) || len(a.Partitions) != len(b.Partitions) {
			t.Errorf("%s: %q has changed", name, shape.Name)
		}
	}
	oldWarnings, _ := fixture.Must(nif.Parse(before)).Check()
	if warnings, err := fixture.Must(nif.Parse(after)).Check(); err != nil || len(warnings) > len(oldWarnings) {
		t.Errorf("%s: the result has the warnings %v and the error %v", name, warnings, err)
	}
}

func sameBits(a, b block.Vec3) bool {
	return slices.EqualFunc(a[:], b[:], func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

// sortedTriangles returns the triangles in an order that depends neither on the list's nor on each one's first vertex.
func sortedTriangles(g *nif.Geometry) []uint64 {
	var keys []uint64
	key := func(a, b, c uint16) uint64 { return uint64(a)<<32 | uint64(b)<<16 | uint64(c) }
	for _, t := range g.Triangles {
		keys = append(keys, min(key(t[0], t[1], t[2]), key(t[1], t[2], t[0]), key(t[2], t[0], t[1])))
	}
	slices.Sort(keys)
	return keys
}

func TestConversionsAgreeWithThoseOfOtherTools(t *testing.T) {
	pairs := 0
	for _, path := range corpus.Files(t, "samples/le-se", ".nif") {
		dir, name := filepath.Split(path)
		twin := strings.NewReplacer(".le.", ".se.", ".input.", ".expected.").Replace(name)
		if twin == name {
			continue
		}
		pairs++
		t.Run(name, func(t *testing.T) { comparePair(t, path, dir+twin) })
	}
	if pairs == 0 {
		t.Error("no pair was found")
	}
}

// The corpus has this head for both games.
func TestAFaceGenHeadGetsTheLayoutOfItsTwin(t *testing.T) {
	read := func(folder string) []byte {
		return fixture.Must(os.ReadFile(corpus.Path(t, "corpus/nif", folder, "ProbablyManuel+requiem/00AD36E3.nif")))
	}
	le, se := read("skyrimle"), read("skyrimse")
	got, want := sceneOf(convertMesh(t, le, game.SkyrimSE)), sceneOf(se)
	for i, shape := range want.Shapes {
		wantSameLayout(t, got.Shapes[i], shape)
	}
	if got := eyeBlocks(convertMesh(t, se, game.Skyrim)); len(got) == 0 || !bytes.Equal(got, eyeBlocks(le)) {
		t.Errorf("the eyes' data is %x", got)
	}
}

func eyeBlocks(data []byte) (found []byte) {
	file := fixture.Must(nif.Parse(data))
	for i, span := range file.Spans {
		if _, ok := file.Blocks[i].(*block.NiAdditionalGeometryData); ok {
			found = append(found, data[span.Offset:][:span.Size]...)
		}
	}
	return found
}

// comparePair converts the first file and compares the result with the second, and then the reverse.
func comparePair(t *testing.T, first, second string) {
	files := [][]byte{fixture.Must(os.ReadFile(first)), fixture.Must(os.ReadFile(second))}
	for i, data := range files {
		theirs := files[1-i]
		want := sceneOf(theirs)
		_, dynamic := want.Shapes[0].Object.(*block.BSDynamicTriShape)
		options := edit.ConvertOptions{Game: fixture.Must(nif.ParseHeader(theirs)).Game(), HeadParts: dynamic}
		ours := fixture.Must(edit.ConvertMesh(data, options)).Files[0].Data
		got := sceneOf(ours)
		if len(got.Shapes) != len(want.Shapes) {
			t.Fatalf("%v: got %d shapes, want %d", options.Game, len(got.Shapes), len(want.Shapes))
		}
		for k, shape := range want.Shapes {
			wantSameLayout(t, got.Shapes[k], shape)
			wantSameVertices(t, got.Shapes[k], shape)
			if options.Game == game.SkyrimSE && sceneOf(data).Shapes[k].Geometry().Tangents == nil {
				wantSimilarTangents(t, got.Shapes[k], shape)
			}
		}
		if a, b := particleSystems(got), particleSystems(want); !slices.Equal(a, b) {
			t.Errorf("%v: the particle systems are %v, want %v", options.Game, a, b)
		}
	}
}

func particleSystems(scene *nif.Scene) (found []string) {
	for _, node := range scene.Nodes {
		if p, ok := node.Object.(*block.NiParticleSystem); ok {
			found = append(found, fmt.Sprint(p.Name, uint64(p.VertexDesc), p.Bound, p.FarEnd, len(p.Modifiers)))
		}
	}
	return found
}

// wantSameLayout compares types and descriptors, unless the other tool has dropped white vertex colours or the skin's
// flag.
func wantSameLayout(t *testing.T, got, want nif.Shape) {
	t.Helper()
	if a, b := block.TypeOf(got.Object), block.TypeOf(want.Object); a != b {
		t.Fatalf("%q is a %s, want a %s", got.Name, a, b)
	}
	a, b := block.As[block.BSTriShape](got.Object), block.As[block.BSTriShape](want.Object)
	if a == nil || b.Desc.Flags()|block.VertexColor == a.Desc.Flags() && a.Desc.Flags() != b.Desc.Flags() ||
		b.Skin.Index() >= 0 && b.Desc.Flags()&block.VertexSkinned == 0 {
		return
	}
	if a.Desc != b.Desc || a.NumTriangles != b.NumTriangles {
		t.Errorf("%q has the descriptor %#x and %d triangles, want %#x and %d",
			got.Name, uint64(a.Desc), a.NumTriangles, uint64(b.Desc), b.NumTriangles)
	}
}

func wantSameVertices(t *testing.T, got, want nif.Shape) {
	t.Helper()
	a, b := got.Geometry(), want.Geometry()
	if !slices.Equal(a.Positions, b.Positions) || !slices.Equal(sortedTriangles(a), sortedTriangles(b)) {
		t.Fatalf("%q has other positions or triangles", got.Name)
	}
	for name, gap := range map[string]float64{
		"normals": widestGap(a.Normals, b.Normals) / (2.01 / 255),
		"UVs":     widestGap(a.UVs, b.UVs) / (1.0 / 256),
		"weights": widestGap(weightsByBone(a), weightsByBone(b)) / (1.0 / 1024),
	} {
		if gap > 1 {
			t.Errorf("the %s of %q differ by %.1f times what rounding explains", name, got.Name, gap)
		}
	}
	if a.Colors != nil && b.Colors != nil && widestGap(a.Colors, b.Colors) > 1.01/255 {
		t.Errorf("the colours of %q differ", got.Name)
	}
}

// wantSimilarTangents compares computed tangents. Each tool weighs a vertex's triangles in its own way.
func wantSimilarTangents(t *testing.T, got, want nif.Shape) {
	t.Helper()
	a, b, agree := got.Geometry().Tangents, want.Geometry().Tangents, 0
	for i := range min(len(a), len(b)) {
		if a[i].Vec3().Dot(b[i].Vec3()) > 0.9 && a[i].W() == b[i].W() {
			agree++
		}
	}
	t.Logf("%d of the %d computed tangents of %q agree", agree, len(b), got.Name)
	if agree < len(b)*9/10 {
		t.Fail()
	}
}
