package nif_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func starfield(stream uint32) nif.Version {
	v := nif.VersionOf(game.Starfield)
	v.Stream = stream
	return v
}

// withBlock returns a file whose block 1 is laid out by hand. An int is a 32-bit integer, and a float64 a float32.
func withBlock(t *testing.T, v nif.Version, typeName string, values ...any) *nif.File {
	t.Helper()
	var raw []byte
	for _, value := range values {
		switch x := value.(type) {
		case int:
			value = int32(x)
		case float64:
			value = float32(x)
		}
		raw, _ = binary.Append(raw, binary.LittleEndian, value)
	}
	b := niftest.NewVersion(v)
	b.Add(&block.Unknown{Object: block.Object{TypeName: typeName}, Data: raw})
	data := b.Encode()
	f := parse(t, data)
	if len(f.Warnings) > 0 || !bytes.Equal(encode(t, f), data) {
		t.Fatalf("%s in %v is not clean, or is not written back: %v", typeName, v, f.Warnings)
	}
	fieldtest.Check(t, typeName, data, treeOf(data), fieldtest.Options{})
	return f
}

func TestWeakReferenceEntriesBeginAtStream175(t *testing.T) {
	node := []any{-1, 0, -1, 14, [13]float32{}, -1, 0}
	reference := []any{1, 0x1234, [3]uint32{}, 0, 0}
	water := []any{7, 1, [20]float32{}, 5, []byte("w.mat")}
	entries := []any{uint16(2), uint16(1), 2, 3, uint16(4), 5, 6}
	for stream, want := range map[uint32]string{173: "[]", 174: "[]", 175: "[{1 2 3} {4 5 6}]"} {
		values := slices.Concat(node, reference, water)
		if stream == 175 {
			values = slices.Concat(node, reference, entries, water)
		}
		got := withBlock(t, starfield(stream), "BSWeakReferenceNode", values...).Blocks[1].(*block.BSWeakReferenceNode)
		if fmt.Sprint(got.Entries) != want || got.References[0].FormID != 0x1234 || got.Water[0].Material != "w.mat" {
			t.Errorf("stream %d: got %+v", stream, got)
		}
	}
}

func TestStarfieldsFullLightingShader(t *testing.T) {
	tail := [7]float32{0.1, 0, 0.02, 0.0289, 0.095, 0.003, 1}
	for _, stream := range []uint32{170, 172, 175} {
		f := withBlock(t, starfield(stream), "BSLightingShaderProperty",
			-1, 0, -1, 0, 0, 0, [4]float32{0, 0, 1, 1}, -1, [4]float32{0, 0, 0, 1}, // up to the emissive multiple
			3, 0.5, 0.0, 0.25, [4]float32{1, 1, 1, 1}, 1.0, 5.0, // from the clamp mode to the fresnel power
			[4]float32{-1, -2, -3, -4}, [4]float32{100, 13.5, 2, 3}, tail, uint16(0))
		got := f.Blocks[1].(*block.BSLightingShaderProperty)
		text := fmt.Sprint(got.Clamp, got.Alpha, got.Smoothness, got.FresnelPower, got.Wetness, got.Luminance)
		if text != "3 0.5 0.25 5 {-1 -2 -3 0 -4 0 0 0} {100 13.5 2 3}" || got.UnknownTail != tail {
			t.Errorf("stream %d: got %s and %v", stream, text, got.UnknownTail)
		}
		if f.Header.Game() != game.Starfield {
			t.Errorf("stream %d is of %v", stream, f.Header.Game())
		}
	}
}

func readFile(t *testing.T, elem ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parseGeometry(t *testing.T, data []byte) *nif.GeometryFile {
	t.Helper()
	f, err := nif.ParseGeometryFile(data)
	if err != nil {
		t.Fatal(err)
	}
	fieldtest.Check(t, "geometry", data, nif.GeometryFileTree(data), fieldtest.Options{})
	return f
}

func firstShape(t *testing.T, data []byte) nif.Shape {
	t.Helper()
	scene, err := parse(t, data).Scene()
	if err != nil {
		t.Fatal(err)
	}
	return scene.Shapes[0]
}

// geometryAnswer is what nifly reads from a sample.
type geometryAnswer struct {
	File, NIF     string
	Twin          string `json:"internal_twin"`
	Scale         float32
	Min, Max      block.Vec3
	FirstTriangle block.Triangle `json:"first_triangle"`
	LastTriangle  block.Triangle `json:"last_triangle"`
	FirstPosition block.Vec3     `json:"first_position"`
	FirstUV       block.Vec2     `json:"first_uv"`
	FirstNormal   block.Vec3     `json:"first_normal"`
}

func TestGeometrySamples(t *testing.T) {
	dir, tried := corpus.Path(t, "samples", "mesh"), 0
	for line := range bytes.Lines(readFile(t, dir, "expected.jsonl")) {
		var want geometryAnswer
		var counts map[string]any
		if err := errors.Join(json.Unmarshal(line, &want), json.Unmarshal(line, &counts)); err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(want.File, ".mesh") {
			continue
		}
		tried++
		f := parseGeometry(t, readFile(t, dir, want.File))
		for key, got := range map[string]int{
			"version": int(f.Version), "vertices": len(f.Positions), "triangles": len(f.Triangles),
			"weights_per_vertex": int(f.WeightsPerVertex), "uv1": len(f.UVs), "uv2": len(f.UVs2),
			"colors":  len(f.Colors),
			"normals": len(f.Normals), "tangents": len(f.Tangents), "weights": len(f.Weights), "lods": len(f.LODs),
			"meshlets": len(f.Meshlets), "cull_data": len(f.CullBoxes),
		} {
			if counts[key] != float64(got) {
				t.Errorf("%s: %s is %d, want %v", want.File, key, got, counts[key])
			}
		}
		checkGeometryValues(t, f, want)
		if want.NIF != "" {
			checkTwins(t, dir, f, want)
		}
	}
	if tried == 0 {
		t.Error("the samples have no geometry")
	}
}

func checkGeometryValues(t *testing.T, f *nif.GeometryFile, want geometryAnswer) {
	t.Helper()
	g := f.Geometry()
	low, high := g.Positions[0], g.Positions[0]
	for _, p := range g.Positions {
		for k := range p {
			low[k], high[k] = min(low[k], p[k]), max(high[k], p[k])
		}
	}
	got := slices.Concat(low[:], high[:], g.Positions[0][:], g.UVs[0][:], g.Normals[0][:], []float32{f.Scale})
	wanted := slices.Concat(want.Min[:], want.Max[:], want.FirstPosition[:], want.FirstUV[:], want.FirstNormal[:],
		[]float32{want.Scale})
	// nifly divides a negative coordinate by 32768, where we divide every one by 32767.
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 4e-5*math.Abs(float64(b))+1e-6 }
	if !slices.EqualFunc(got, wanted, near) || len(f.Warnings) > 0 {
		t.Errorf("%s: got %v and %v, want %v", want.File, got, f.Warnings, wanted)
	}
	if f.Triangles[0] != want.FirstTriangle || f.Triangles[len(f.Triangles)-1] != want.LastTriangle {
		t.Errorf("%s has the wrong triangles", want.File)
	}
	agree := 0
	for _, triangle := range g.Triangles {
		if tangentAgrees(g, triangle) {
			agree++
		}
	}
	if agree*10 < len(g.Triangles)*8 {
		t.Errorf("%s: the tangents of only %d of %d triangles follow their UVs", want.File, agree, len(g.Triangles))
	}
}

// checkTwins requires that a shape has the same geometry from its own file as from a NIF that embeds it.
func checkTwins(t *testing.T, dir string, f *nif.GeometryFile, want geometryAnswer) {
	t.Helper()
	shape, twin := firstShape(t, readFile(t, dir, want.NIF)), firstShape(t, readFile(t, dir, want.Twin))
	path := strings.ReplaceAll(shape.GeometryPath(), `\`, "/")
	if !strings.HasSuffix(want.File, "/"+path) || twin.GeometryPath() != "" || shape.CheckGeometry(f) != nil {
		t.Errorf("%s names %q, with %v", want.NIF, path, shape.CheckGeometry(f))
	}
	got, embedded := shape.GeometryFrom(f), twin.Geometry()
	if !slices.Equal(got.Positions, embedded.Positions) || !slices.Equal(got.Triangles, embedded.Triangles) ||
		!reflect.DeepEqual(got.Skin, embedded.Skin) || (got.Skin != nil) != (f.WeightsPerVertex > 0) {
		t.Errorf("%s differs from its twin", want.NIF)
	}
}

func TestShapeTakesItsSkinFromBothFiles(t *testing.T) {
	mesh := niftest.QuadMesh(true)
	file := parseGeometry(t, niftest.MeshFile(mesh))
	for _, path := range []string{`ab\cd`, "ab/cd", `Geometries\ab\cd.MESH`} {
		b := niftest.New(game.Starfield)
		b.Geometry(0, niftest.StarfieldShape{Mesh: mesh, Path: path, Bones: []string{"Hip", "Spine"}})
		shape := firstShape(t, b.Encode())
		g := shape.GeometryFrom(file)
		if !strings.EqualFold(shape.GeometryPath(), `geometries\ab\cd.mesh`) || shape.CheckGeometry(file) != nil {
			t.Errorf("%s gives %s and %v", path, shape.GeometryPath(), shape.CheckGeometry(file))
		}
		got := fmt.Sprintf("%v %v %v %s %.2f",
			g.Positions[2], g.UVs2[2], g.Colors[0], g.Skin.Bones[1].Name, g.Skin.Weights[2])
		if got != "[2 2 0] [0.5 0] [1 0 0 1] Spine [0.25 0.75 0.00 0.00]" || !tangentAgrees(g, g.Triangles[0]) {
			t.Errorf("got %s, with the tangent %v", got, g.Tangents[0])
		}
	}
}

func TestShapeAndGeometryThatDisagree(t *testing.T) {
	mesh := niftest.QuadMesh(true)
	b := niftest.New(game.Starfield)
	b.Geometry(0, niftest.StarfieldShape{Mesh: mesh, Path: "a", Bones: []string{"Hip"}})
	mesh.Triangles, mesh.Normals = []block.Triangle{{0, 1, 9}}, mesh.Normals[:3]
	file := parseGeometry(t, append(niftest.MeshFile(mesh), 0))
	got := codes(slices.Concat(file.Warnings, firstShape(t, b.Encode()).CheckGeometry(file)))
	want := []diag.Code{nif.WarnVertexIndex, nif.WarnCount, nif.WarnTrailing, nif.WarnCount, nif.WarnBoneIndex}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGeometryFileMayEndOnlyBeforeItsMeshlets(t *testing.T) {
	mesh := niftest.QuadMesh(true)
	data := niftest.MeshFile(mesh)
	mesh.Meshlets = nil
	face := len(niftest.MeshFile(mesh))
	for size := range data {
		_, err := nif.ParseGeometryFile(data[:size])
		end, treeErr := leavesEnd(t, nif.GeometryFileTree(data[:size]))
		corrupt, isCorrupt := errors.AsType[*diag.CorruptError](err)
		if isCorrupt == (size == face) || isCorrupt && (end != corrupt.Offset || treeErr == nil) {
			t.Fatalf("cut at %d: %v; the tree ends at %d with %v", size, err, end, treeErr)
		}
	}
	data[0] = 3
	if _, err := nif.ParseGeometryFile(data); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a later version gives %v", err)
	}
}

func TestTreeMarksAShapesGeometryFile(t *testing.T) {
	b := niftest.New(game.Starfield)
	b.Geometry(0, niftest.StarfieldShape{Mesh: niftest.QuadMesh(false), Path: `ab\cd`, Material: `materials\a.mat`})
	wantLeaves(t, treeOf(b.Encode()), map[string]string{
		"blocks[1].lods[0].path": `text ab\cd geometry`, "blocks[1].lods[1].present": "u8 0 framing",
		"blocks[2].name": `i32 materials\a.mat material`,
	})
}

func FuzzGeometryFile(f *testing.F) {
	f.Add(niftest.MeshFile(niftest.QuadMesh(true)))
	f.Add(niftest.MeshFile(&block.MeshData{Scale: 1}))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := nif.ParseGeometryFile(data)
		_, treeErr := field.Collect(nif.GeometryFileTree(data))
		if (err == nil) != (treeErr == nil) {
			t.Fatalf("parsing gives %v, and the tree %v", err, treeErr)
		}
		if err == nil {
			g := file.Geometry()
			g.StoredTangents()
			g.Influences(0)
		}
	})
}
