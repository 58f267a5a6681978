package nif_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// edit changes names, texture paths and transforms at random, and adds a node.
func edit(r *rand.Rand, f *nif.File) {
	word := func() string { return strings.Repeat(string(rune('a'+r.IntN(3))), r.IntN(4)*r.IntN(30)) }
	for _, b := range f.Blocks {
		if r.IntN(3) > 0 {
			continue
		}
		if object := block.As[block.NiAVObject](b); object != nil {
			object.Name, object.Transform.Scale = word(), math.Float32frombits(r.Uint32()|0x7F800000*r.Uint32N(2))
		} else if set := block.As[block.BSShaderTextureSet](b); set != nil {
			set.Textures = append([]string{word()}, set.Textures...)
		} else if texture := block.As[block.NiSourceTexture](b); texture != nil && texture.External {
			texture.File = word()
		}
	}
	if block.As[block.NiNode](f.Block(0)) != nil {
		niftest.Builder{File: f}.Node(0, word(), block.Vec3{1, 2, 3})
	}
}

// content lists a block's fields in a form that compares NaNs by their bits. Of a long list it gives only the length.
func content(t *testing.T, b block.Block, v nif.Version) []any {
	fields, err := block.Fields(b, v)
	if err != nil {
		t.Fatal(err)
	}
	var values []any
	for len(fields) > 0 {
		f := fields[len(fields)-1]
		fields = fields[:len(fields)-1]
		if f.Len() > 64 {
			values = append(values, f.Len())
		} else if x, ok := f.Value().(float32); ok {
			values = append(values, math.Float32bits(x))
		} else if f.Kind() == block.FieldValue {
			values = append(values, fmt.Sprint(f.Name, f.Value()))
		} else {
			fields = slices.AppendSeq(fields, f.Parts())
		}
	}
	return values
}

func checkEdit(t *testing.T, r *rand.Rand, name string, data []byte) {
	f := parse(t, data)
	edit(r, f)
	out := encode(t, f)
	again := parse(t, out)
	if len(unclean(again)) > 0 || len(again.Blocks) != len(f.Blocks) || !bytes.Equal(encode(t, again), out) {
		t.Fatalf("%s: not clean or not stable after an edit: %v", name, again.Warnings)
	}
	for i, b := range f.Blocks {
		if !slices.Equal(content(t, again.Blocks[i], f.Header.Version), content(t, b, f.Header.Version)) {
			t.Fatalf("%s: block %d (%s) changed", name, i, block.TypeOf(b))
		}
	}
}

func TestEditsSurviveWriting(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, v := range niftest.Versions() {
		for range 20 {
			checkEdit(t, r, v.File.String(), niftest.Sample(v).Encode())
		}
	}
}

func TestEditsOfTheCorpusSurviveWriting(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for i, path := range corpusFiles(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if i%3 == 0 {
			checkEdit(t, r, path, data)
		}
	}
}

func TestStringTable(t *testing.T) {
	b := niftest.Sample(sse)
	b.Node(0, "Flook", block.Vec3{})
	b.Node(0, "Spare", block.Vec3{})
	// The file gets a duplicate entry that is in use, and one entry that nothing uses.
	data := bytes.Replace(b.Encode(), []byte("Flook"), []byte("Floor"), 1)
	f := parse(t, data)
	copy(data[f.Spans[len(f.Spans)-1].Offset:], "\xff\xff\xff\xff")
	f = parse(t, data)
	if !bytes.Equal(encode(t, f), data) {
		t.Error("the unchanged file is written differently")
	}
	f.Blocks[0].(*block.NiNode).Name = "A longer name"
	renamed := parse(t, encode(t, f))
	equal(t, "table", renamed.Header.Strings, append(slices.Clone(f.Header.Strings[1:]), "A longer name"))
	equal(t, "name", block.Name(renamed.Blocks[1]), "Floor")

	// Bytes that were not decoded may hold indices, so nothing can move.
	f.Add(&block.Unknown{Object: block.Object{TypeName: "Novelty"}, Data: []byte{1, 0, 0, 0}})
	equal(t, "table", parse(t, encode(t, f)).Header.Strings, append(slices.Clone(f.Header.Strings), "A longer name"))
}
