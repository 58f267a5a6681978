package block_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif/block"
)

// recode decodes a block and, if that works, checks that it encodes to the bytes it came from.
func recode(t *testing.T, name string, v block.Version, data []byte) bool {
	t.Helper()
	entries := []string{"", "a", "a", "b"}
	table := block.NewStringTable(entries)
	var d block.Decoder
	d.Reset(v, data, table)
	got, err := d.Decode(name, 0)
	if err != nil {
		if _, ok := errors.AsType[*diag.CorruptError](err); !ok && !errors.Is(err, block.ErrTooLarge) {
			t.Fatalf("%s in %v: error of type %T", name, v, err)
		}
		return false
	}
	e := block.NewEncoder(v, table)
	_, err = e.Encode(got.Block)
	if out, strings := e.Finish(); err != nil || !bytes.Equal(out, data[:got.End]) || !slices.Equal(strings, entries) {
		t.Fatalf("%s in %v: %v\nread  %x\nwrote %x", name, v, err, data[:got.End], out)
	}
	return true
}

// checkFields checks the tree and the fields of a block that can be decoded.
func checkFields(t *testing.T, name string, v block.Version, data []byte) {
	t.Helper()
	source := block.Source{Version: v, Data: data}
	tree, err := field.Collect(source.Tree(name, 0))
	var d block.Decoder
	d.Reset(v, data, nil)
	got, _ := d.Decode(name, 0)
	if err := fieldtest.Verify(data[:got.End], field.Of(tree, err), fieldtest.Options{}); err != nil {
		t.Fatalf("the tree of %s in %v: %v", name, v, err)
	}
	fields, err := block.Fields(got.Block, v)
	if err != nil {
		t.Fatalf("%s in %v: %v", name, v, err)
	}
	seen := map[string]bool{}
	for _, f := range fields {
		if seen[f.Name] {
			t.Fatalf("%s has two fields called %s", name, f.Name)
		}
		seen[f.Name] = true
	}
}

// sparse returns bytes that are mostly zero, so that counts often come out small.
func sparse(r *rand.Rand, size int) []byte {
	data := make([]byte, size)
	for range r.IntN(12) {
		data[r.IntN(1+r.IntN(400))] = byte(1 + r.IntN(1+r.IntN(16)))
	}
	return data
}

func TestEveryTypeWritesWhatItRead(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range block.Types() {
		decoded := 0
		for _, v := range niftest.Versions() {
			for try := range 12 {
				data := sparse(r, 2048)
				if !recode(t, name, v, data) {
					continue
				}
				decoded++
				if try == 0 {
					checkFields(t, name, v, data)
				}
			}
		}
		if decoded < 20 {
			t.Errorf("only %d made-up %s blocks were decoded", decoded, name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	types, versions := block.Types(), niftest.Versions()
	for i, v := range versions {
		for _, b := range niftest.Sample(v).Blocks {
			e := block.NewEncoder(v, nil)
			if _, err := e.Encode(b); err != nil {
				f.Fatal(err)
			}
			data, _ := e.Finish()
			f.Add(uint16(slices.Index(types, block.TypeOf(b))), uint8(i), append(data, make([]byte, 200)...))
		}
	}
	f.Fuzz(func(t *testing.T, kind uint16, version uint8, data []byte) {
		name, v := types[int(kind)%len(types)], versions[int(version)%len(versions)]
		if recode(t, name, v, data) {
			checkFields(t, name, v, data)
		}
	})
}

func TestHalfIsExact(t *testing.T) {
	for bits := range 1 << 16 {
		h := block.Half(bits)
		exponent, fraction := bits>>10&31, float64(bits&1023)
		want := math.Ldexp(1024+fraction, exponent-25)
		switch {
		case exponent == 0:
			want = math.Ldexp(fraction, -24)
		case exponent == 31 && fraction == 0:
			want = math.Inf(1)
		case exponent == 31:
			want = math.NaN()
		}
		want = math.Copysign(want, float64(1-2*(bits>>15)))
		got := h.Float32()
		same := math.Float32bits(got) == math.Float32bits(float32(want)) || got != got && want != want
		if !same || block.ToHalf(got) != h {
			t.Fatalf("%#04x is %v, want %v, and comes back as %#04x", bits, got, want, uint16(block.ToHalf(got)))
		}
	}
}

func TestEncodeRefusesWhatCannotBeRead(t *testing.T) {
	v := niftest.Versions()[13]
	one, two := make([]block.Vec3, 1), make([]block.Vec3, 2)
	shapeData := func(d block.NiGeometryData) block.Block { return &block.NiTriShapeData{NiGeometryData: d} }
	for name, b := range map[string]block.Block{
		"nil":                  nil,
		"nil pointer":          (*block.NiNode)(nil),
		"abstract type":        &block.NiAVObject{},
		"another type's name":  &block.BSShaderTextureSet{Object: block.Object{TypeName: "NiNode"}},
		"too few normals":      shapeData(block.NiGeometryData{Vertices: two, Normals: one}),
		"too many vertices":    shapeData(block.NiGeometryData{Vertices: make([]block.Vec3, 1<<16)}),
		"two UV sets":          shapeData(block.NiGeometryData{UVSets: make([][]block.Vec2, 2)}),
		"tangents, no normals": shapeData(block.NiGeometryData{Vertices: one, Tangents: one, Bitangents: one}),
		"no vertex descriptor": &block.BSTriShape{Vertices: block.VertexData{Positions: one}},
	} {
		if _, err := block.NewEncoder(v, nil).Encode(b); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAs(t *testing.T) {
	b := block.New("BSFadeNode")
	block.As[block.NiObjectNET](b).Name = "Door"
	if block.Name(b) != "Door" || block.TypeOf(b) != "BSFadeNode" || block.TypeOf(&block.NiNode{}) != "NiNode" {
		t.Errorf("got %q of type %s", block.Name(b), block.TypeOf(b))
	}
	if block.As[block.BSTriShape](b) != nil || block.As[block.NiNode](nil) != nil || block.New("Nonesuch") != nil {
		t.Error("got a block of the wrong type")
	}
	if block.As[block.BSTriShape](block.New("BSLODTriShape")) != nil {
		t.Error("BSLODTriShape has the older body")
	}
}
