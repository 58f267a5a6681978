package nif_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func treeOf(data []byte) field.Seq { return nif.Tree(data, codepage.Default) }

func TestTreeCoversEveryVersion(t *testing.T) {
	for _, v := range niftest.Versions() {
		data := niftest.Sample(v).Encode()
		fieldtest.Check(t, fmt.Sprint(v), data, treeOf(data), fieldtest.Options{})
	}
}

// show gives what a consumer of a tree sees of a leaf.
func show(f field.Field) string {
	words := []string{string(f.Type), f.Value()}
	if f.Meaning != "" && !f.Is(field.Indirect) {
		words = append(words, "("+f.Meaning+")")
	}
	for trait, name := range map[field.Traits]string{field.Framing: "framing", field.Undecoded: "undecoded"} {
		if f.Is(trait) {
			words = append(words, name)
		}
	}
	return strings.TrimSpace(strings.Join(append(words, string(f.Asset)), " "))
}

func wantLeaves(t *testing.T, tree field.Seq, want map[string]string) {
	t.Helper()
	for path, text := range want {
		f, err := field.Find(tree, field.ParsePath(path))
		if err != nil || show(f) != text {
			t.Errorf("%s is %q (%v), want %q", path, show(f), err, text)
		}
	}
}

func TestTreeNamesAndMarksFields(t *testing.T) {
	b := niftest.Sample(nif.VersionOf(game.Fallout4))
	shader := block.As[block.BSShaderProperty](b.Blocks[2])
	shader.Name, shader.Flags2 = `materials\floor.bgsm`, 1<<4
	block.As[block.NiNode](b.Blocks[4]).Name = "door.mat"
	wantLeaves(t, treeOf(b.Encode()), map[string]string{
		"header.version":                    "u32 335675399 (20.2.0.7)",
		"header.type_indices[1]":            "u16 1 (BSTriShape) framing",
		"header.strings[0].text":            "text Root framing",
		"blocks[0].name":                    "i32 Root",
		"blocks[0].num_children":            "u32 3 framing",
		"blocks[0].children[0]":             `link 1 (BSTriShape "Floor")`,
		"blocks[1].num_vertices":            "u16 4 framing",
		"blocks[1].vertices[2].position.y":  "f16 2",
		"blocks[1].vertices[2].normal.z":    "u8 255 (1.000)",
		"blocks[1].triangles[1].c":          "u16 3",
		"blocks[2].name":                    `i32 materials\floor.bgsm material`,
		"blocks[2].flags2":                  "u32 16 (double_sided)",
		"blocks[2].clamp":                   "u32 3 (wrap both)",
		"blocks[3].textures[0].text":        `text textures\floor.dds texture`,
		"blocks[3].textures[1].text":        "text",
		"blocks[4].name":                    "i32 door.mat",
		"blocks[4].transform.translation.z": "f32 10",
		"footer.roots[0]":                   `link 0 (NiNode "Root")`,
	})
}

func TestTreeKeepsACountWithoutItemsAsContent(t *testing.T) {
	b := niftest.New(game.Fallout4)
	b.Attach(0, &block.BSTriShape{NumVertices: 9})
	wantLeaves(t, treeOf(b.Encode()), map[string]string{"blocks[1].num_vertices": "u16 9"})
}

func TestKeysShowOnlyWhatTheyStore(t *testing.T) {
	for kind, want := range map[block.KeyType]string{
		block.KeyLinear:    "time value",
		block.KeyQuadratic: "time value in out",
		block.KeyTBC:       "time value tension continuity bias",
	} {
		b := niftest.New(game.Skyrim)
		data := &block.NiFloatData{Data: block.KeyGroup[float32]{Type: kind, Keys: make([]block.Key[float32], 3)}}
		b.Add(data)
		key, _ := field.Find(treeOf(b.Encode()), field.ParsePath("blocks[1].data.keys[2]"))
		var inTree, inFields []string
		parts, _ := field.Collect(key.Children())
		for _, part := range parts {
			inTree = append(inTree, part.Name)
		}
		keys, _ := block.Select(data, b.Header.Version, "data.keys.2")
		for part := range keys[0].Parts() {
			inFields = append(inFields, strings.ToLower(part.Name))
		}
		if !slices.Equal(inTree, strings.Fields(want)) || !slices.Equal(inFields, inTree) {
			t.Errorf("a %v key has %v in the tree and %v among the fields", kind, inTree, inFields)
		}
		if wantOffset := 8 + 2*4*len(inTree); keys[0].Offset != wantOffset {
			t.Errorf("the third %v key is at %d, want %d", kind, keys[0].Offset, wantOffset)
		}
	}
}

// leavesEnd returns where the leaves of a tree end, and its error. They must lie in order with no gap.
func leavesEnd(t *testing.T, tree field.Seq) (end int64, err error) {
	t.Helper()
	err = field.Walk(tree, func(path field.Path, f field.Field) error {
		if f.Offset != end {
			t.Fatalf("%v is at %d, but what comes before it ends at %d", path, f.Offset, end)
		}
		if f.IsLeaf() {
			end = f.End()
		}
		return nil
	})
	return end, err
}

func TestTreeOfACutFileReachesTheDamage(t *testing.T) {
	for _, v := range []nif.Version{{File: 0x04000002}, nif.VersionOf(game.Oblivion), nif.VersionOf(game.SkyrimSE)} {
		data := niftest.Sample(v).Encode()
		for size := 0; size < len(data); size += 7 {
			end, err := leavesEnd(t, treeOf(data[:size]))
			corrupt, ok := errors.AsType[*diag.CorruptError](err)
			if !ok || end < corrupt.Offset || end > int64(size) {
				t.Fatalf("%v cut at %d: the leaves end at %d, with the error %v", v, size, end, err)
			}
		}
	}
}

func TestTreeKeepsWhatIsNotUnderstood(t *testing.T) {
	b := niftest.New(game.Skyrim)
	b.Add(&block.Unknown{Object: block.Object{TypeName: "NiNovel"}, Data: []byte{1, 2}})
	b.Add(&block.NiFloatExtraData{NiExtraData: block.NiExtraData{Object: block.Object{Surplus: []byte{7}}}})
	b.Trailing = []byte{9}
	data := b.Encode()
	fieldtest.Check(t, "odd blocks", data, treeOf(data), fieldtest.Options{})
	wantLeaves(t, treeOf(data), map[string]string{
		"blocks[1].data": "bytes 0102 undecoded", "blocks[2].surplus": "bytes 07 undecoded",
		"trailing": "bytes 09 undecoded",
	})
}

func TestTreeGoesOnAfterADamagedBlock(t *testing.T) {
	b := niftest.New(game.Skyrim)
	b.Add(&block.Unknown{Object: block.Object{TypeName: "BSShaderTextureSet"}, Data: []byte{0, 0, 0, 9}})
	b.Node(0, "After", block.Vec3{})
	tree := treeOf(b.Encode())
	if _, err := leavesEnd(t, tree); err == nil || !strings.Contains(err.Error(), "block 1 (BSShaderTextureSet)") {
		t.Errorf("got the error %v", err)
	}
	wantLeaves(t, tree,
		map[string]string{"blocks[1].num_textures": "u32 150994944 framing", "blocks[2].name": "i32 After"})
}

func FuzzTree(f *testing.F) {
	for _, v := range []nif.Version{{File: 0x04000002}, nif.VersionOf(game.Oblivion), nif.VersionOf(game.SkyrimSE)} {
		b := niftest.NewVersion(v)
		b.Quad(0, "Quad", "a.dds")
		f.Add(b.Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := nif.Parse(data)
		if err == nil {
			err = file.Damage()
		}
		end, treeErr := leavesEnd(t, treeOf(data))
		if (err == nil) != (treeErr == nil) || err == nil && end != int64(len(data)) {
			t.Fatalf("parsing gives %v; the tree ends at %d of %d with %v", err, end, len(data), treeErr)
		}
	})
}
