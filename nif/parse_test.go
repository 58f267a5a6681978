package nif_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

var sse = nif.VersionOf(game.SkyrimSE)

func parse(tb testing.TB, data []byte) *nif.File {
	tb.Helper()
	f, err := nif.Parse(data)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func encode(tb testing.TB, f *nif.File) []byte {
	tb.Helper()
	data, err := f.Bytes()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func codes(warnings []diag.Warning) (list []diag.Code) {
	for _, w := range warnings {
		list = append(list, w.Code)
	}
	return list
}

func unclean(f *nif.File) (indices []int) {
	for i, span := range f.Spans {
		if span.Status != nif.Clean {
			indices = append(indices, i)
		}
	}
	return indices
}

// resized returns a copy of a file whose header gives some blocks more or fewer bytes.
func resized(tb testing.TB, data []byte, by int, blocks ...int) []byte {
	tb.Helper()
	sizes, _ := binary.Append(nil, binary.LittleEndian, parse(tb, data).Header.BlockSizes)
	out, at := bytes.Clone(data), bytes.Index(data, sizes)
	for _, i := range blocks {
		binary.LittleEndian.PutUint32(out[at+4*i:], binary.LittleEndian.Uint32(sizes[4*i:])+uint32(by))
	}
	return out
}

func TestEveryVersionComesBack(t *testing.T) {
	for _, v := range niftest.Versions() {
		data := niftest.Sample(v).Encode()
		f := parse(t, data)
		warnings, err := f.Check()
		if f.Header.Version != v || len(warnings) > 0 || err != nil || !bytes.Equal(encode(t, f), data) {
			t.Errorf("%v: read as %v with %v and %v, or written differently", v, f.Header.Version, warnings, err)
		}
		if h, err := nif.ParseHeader(data[:f.Header.Size+2*len(f.Blocks)]); err != nil || h.NumBlocks != len(f.Blocks) {
			t.Errorf("%v: header alone: %v", v, err)
		}
	}
}

func TestEveryCutIsCorrupt(t *testing.T) {
	for _, v := range niftest.Versions() {
		data := niftest.Sample(v).Encode()
		for size := range len(data) {
			_, err := nif.Parse(data[:size])
			if corrupt, ok := errors.AsType[*diag.CorruptError](err); !ok || corrupt.Offset > int64(size) {
				t.Fatalf("%v cut to %d of %d bytes: %v", v, size, len(data), err)
			}
		}
	}
}

func TestWrongSizesInTheHeader(t *testing.T) {
	sound := niftest.Sample(sse).Encode()
	last := len(parse(t, sound).Blocks) - 1
	for _, blocks := range [][]int{{0}, {3}, {last}, {3, last}, {1, 2, 3}} {
		for _, by := range []int{-12, -4, -1, 1, 4, 12, 1 << 30} {
			for _, trailing := range []string{"", "junk after the footer"} {
				f, err := nif.Parse(append(resized(t, sound, by, blocks...), trailing...))
				if err != nil {
					t.Errorf("%v by %d, %q: %v", blocks, by, trailing, err)
				} else if !slices.Equal(unclean(f), blocks) || f.Warnings[0].Code != nif.WarnBlockSize ||
					string(encode(t, f)) != string(sound)+trailing {
					t.Errorf("%v by %d, %q: recovered %v with %v, or written differently",
						blocks, by, trailing, unclean(f), f.Warnings)
				}
			}
		}
	}
}

func TestBlockLongerThanItsFields(t *testing.T) {
	for i := range niftest.Sample(sse).Blocks {
		b := niftest.Sample(sse)
		block.As[block.Object](b.Blocks[i]).Surplus = []byte{1, 0, 0, 0, 0, 0, 0, 0}
		data := b.Encode()
		if f := parse(t, data); !slices.Equal(unclean(f), []int{i}) || len(f.Trailing) > 0 && i < len(b.Blocks)-1 {
			t.Errorf("block %d: recovered %v", i, unclean(f))
		} else if !bytes.Equal(encode(t, f), data) {
			t.Errorf("block %d is written differently", i)
		}
	}
}

func TestRecoveryKeepsUnusedStrings(t *testing.T) {
	sound := niftest.Sample(sse).Encode()
	copy(sound[parse(t, sound).Spans[0].Offset:], "\xff\xff\xff\xff") // nothing uses string 0 now, but any zeros would
	for by := -40; by < 40; by++ {
		if !bytes.Equal(encode(t, parse(t, resized(t, sound, by, 0))), sound) {
			t.Errorf("with a size wrong by %d the file is written differently", by)
		}
	}
}

func TestRawBlocks(t *testing.T) {
	for _, test := range []struct {
		typeName string
		data     []byte
		status   nif.Status
		code     diag.Code
	}{
		{"Novelty", []byte{1, 2, 3}, nif.Unknown, nif.WarnUnknownBlock},
		{"NiIntegerExtraData", []byte{255, 255, 255, 255, 7}, nif.Recovered, nif.WarnBlockSize},
		{"BSShaderTextureSet", []byte{255, 255, 255, 255}, nif.Recovered, nif.WarnDamagedBlock},
	} {
		b := niftest.New(game.SkyrimSE)
		b.Add(&block.Unknown{Object: block.Object{TypeName: test.typeName}, Data: test.data})
		b.Quad(0, "After", "a.dds")
		data := b.Encode()
		f := parse(t, data)
		warnings, err := f.Check()
		if f.Spans[1].Status != test.status || len(unclean(f)) != 1 ||
			!slices.Equal(codes(warnings), []diag.Code{test.code}) {
			t.Errorf("%s: %v with %v", test.typeName, f.Spans, warnings)
		}
		if (err != nil) != (test.code == nif.WarnDamagedBlock) || !bytes.Equal(encode(t, f), data) {
			t.Errorf("%s: %v, or written differently", test.typeName, err)
		}
		b.Header.Version = nif.VersionOf(game.Oblivion)
		if test.status == nif.Unknown {
			b.Blocks = b.Blocks[:2]
			if _, err := nif.Parse(b.Encode()); !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("an unknown block without a size: %v", err)
			}
		}
	}
}

func TestFindings(t *testing.T) {
	root := func(b niftest.Builder) *block.NiNode { return b.Blocks[0].(*block.NiNode) }
	floor := func(b niftest.Builder) *block.BSTriShape { return b.Blocks[1].(*block.BSTriShape) }
	for _, test := range []struct {
		code diag.Code
		edit func(niftest.Builder)
	}{
		{nif.WarnLinkRange, func(b niftest.Builder) { root(b).Controller.Set(99) }},
		{nif.WarnLinkRange, func(b niftest.Builder) { root(b).Controller.Set(-2) }},
		{nif.WarnLinkRange, func(b niftest.Builder) { b.Roots = []int{99} }},
		{nif.WarnLinkType, func(b niftest.Builder) { floor(b).Alpha.Set(0) }},
		{nif.WarnTrailing, func(b niftest.Builder) { b.Trailing = []byte{0} }},
		{nif.WarnSharedNode, func(b niftest.Builder) {
			root(b).Children = append(root(b).Children, root(b).Children[0])
		}},
		{nif.WarnVertexIndex, func(b niftest.Builder) { floor(b).Triangles[0][1] = 4 }},
		{nif.WarnCount, func(b niftest.Builder) { first[block.BSDismemberSkinInstance](b.File).Parts = nil }},
		{nif.WarnBoneIndex, func(b niftest.Builder) {
			first[block.NiSkinPartition](b.File).Vertices.BoneIndices[0][0] = 2
		}},
	} {
		b := niftest.Sample(sse)
		test.edit(b)
		data := b.Encode()
		f := parse(t, data)
		warnings, err := f.Check()
		if err != nil || !slices.Equal(codes(warnings), []diag.Code{test.code}) || !bytes.Equal(encode(t, f), data) {
			t.Errorf("want %s and the same bytes, got %v and %v", test.code, warnings, err)
		}
	}
}

func first[T any](f *nif.File) *T {
	return block.As[T](f.Blocks[slices.IndexFunc(f.Blocks, func(b block.Block) bool { return block.As[T](b) != nil })])
}

func TestHostileGraphs(t *testing.T) {
	for cause, build := range map[string]func(niftest.Builder){
		"cycle in the node tree": func(b niftest.Builder) {
			inner := b.Blocks[b.Node(b.Node(0, "a", block.Vec3{}), "b", block.Vec3{})].(*block.NiNode)
			inner.Children = append(inner.Children, block.To[block.NiAVObject](1))
		},
		"cycle of links": func(b niftest.Builder) {
			controller := block.New("NiVisController")
			block.As[block.NiTimeController](controller).Next.Set(b.Add(controller))
		},
		"nested more than": func(b niftest.Builder) {
			for parent := range 5000 {
				b.Node(parent, "", block.Vec3{})
			}
		},
		"shapes share": func(b niftest.Builder) {
			data := b.Add(&block.NiTriShapeData{NiGeometryData: block.NiGeometryData{Vertices: make([]block.Vec3,
				60000)}})
			for range 100 {
				shape := new(block.NiTriShape)
				shape.Data.Set(data)
				b.Attach(0, shape)
			}
		},
	} {
		b := niftest.New(game.Skyrim)
		build(b)
		_, err := parse(t, b.Encode()).Check()
		corrupt, isCorrupt := errors.AsType[*diag.CorruptError](err)
		isRightKind := errors.Is(err, errors.ErrUnsupported)
		if strings.HasPrefix(cause, "cycle") {
			isRightKind = isCorrupt && corrupt.Offset > 0
		}
		if !isRightKind || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestDiamondsDoNotMultiply(t *testing.T) {
	b := niftest.New(game.Skyrim)
	for parent := range 1000 {
		b.Node(parent, "", block.Vec3{})
		node := b.Blocks[parent].(*block.NiNode)
		node.Children = append(node.Children, node.Children[0])
	}
	scene, err := parse(t, b.Encode()).Scene()
	if err != nil || len(scene.Nodes) != 1001 || scene.Warnings[len(scene.Warnings)-1].Code != nif.WarnMore {
		t.Fatalf("%v", err)
	}
}

func TestOneLongStringUsedOftenIsRefused(t *testing.T) {
	b := niftest.New(game.Skyrim)
	b.Add(&block.NiTextKeyExtraData{Keys: slices.Repeat([]block.TextKey{{Text: strings.Repeat("x", 1<<16)}}, 1000)})
	if _, err := nif.Parse(b.Encode()); !errors.Is(err, block.ErrTooLarge) {
		t.Error(err)
	}
}

func TestUnsupportedHeaders(t *testing.T) {
	for name, data := range map[string]string{
		"newer":      "Gamebryo File Format, Version 20.6.0.0\n\x00\x00\x06\x14\x01",
		"older":      "NetImmerse File Format, Version 3.1\nNumerical Design Limited\n",
		"big-endian": "Gamebryo File Format, Version 20.2.0.7\n\x07\x00\x02\x14\x00",
	} {
		if _, err := nif.Parse([]byte(data)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestParserGivesWhatParseDoes(t *testing.T) {
	var p nif.Parser
	for _, v := range niftest.Versions() {
		data := niftest.Sample(v).Encode()
		if f, err := p.Parse(data); err != nil || !bytes.Equal(encode(t, f), data) {
			t.Errorf("%v: %v", v, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, v := range niftest.Versions() {
		f.Add(niftest.Sample(v).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := nif.Parse(data)
		if err != nil {
			return
		}
		warnings, _ := file.Check()
		out := encode(t, file)
		if !bytes.Equal(out, data) && (len(out) != len(data) || !slices.Contains(codes(warnings), nif.WarnBlockSize)) &&
			!slices.Contains(codes(warnings), nif.WarnMore) {
			t.Fatalf("written differently:\n%x\n%x", data, out)
		}
		scene, err := file.Scene()
		if err != nil {
			return
		}
		for _, shape := range scene.Shapes {
			g := shape.Geometry()
			g.StoredTangents()
			g.Influences(0)
			shape.Textures()
			for _, triangle := range g.Triangles {
				if int(slices.Max(triangle[:])) >= len(g.Positions) {
					t.Fatalf("triangle %v of %d vertices", triangle, len(g.Positions))
				}
			}
		}
	})
}

func TestTextIsBoundedWhateverTheSizeOfTheFile(t *testing.T) {
	b := niftest.New(game.Skyrim)
	b.Node(0, strings.Repeat("x", 9<<20), block.Vec3{})
	if _, err := nif.Parse(b.Encode()); !errors.Is(err, block.ErrTooLarge) ||
		!strings.Contains(err.Error(), "strings") {
		t.Error(err)
	}
}

func TestAnIdleParserDoesNotHoldItsLastFile(t *testing.T) {
	var p nif.Parser
	f, err := p.Parse(niftest.Sample(sse).Encode())
	if err != nil {
		t.Fatal(err)
	}
	last := weak.Make(f)
	runtime.GC()
	if last.Value() != nil {
		t.Error("the file is still held")
	}
	runtime.KeepAlive(&p)
}

func TestAFloodOfLinksIsRefused(t *testing.T) {
	b := niftest.New(game.Skyrim)
	b.Add(&block.NiNode{Children: slices.Repeat([]block.Ref[block.NiAVObject]{block.To[block.NiAVObject](0)}, 300_000)})
	b.Add(&block.NiBinaryExtraData{Data: make([]byte, 2<<20)})
	if _, err := nif.Parse(b.Encode()); !errors.Is(err, block.ErrTooLarge) || !strings.Contains(err.Error(), "links") {
		t.Error(err)
	}
}
