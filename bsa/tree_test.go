package bsa_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

func treeOf(data []byte) field.Seq {
	return bsa.Tree(bytes.NewReader(data), int64(len(data)), bsa.Options{})
}

// checkTreeOfAnyBytes requires a tree that covers data, or that is in order up to an error of a known kind.
func checkTreeOfAnyBytes(t *testing.T, data []byte) {
	t.Helper()
	err := fieldtest.Verify(data, treeOf(data), fieldtest.Options{})
	if err != nil && !isCorrupt(err) && !errors.Is(err, errors.ErrUnsupported) {
		t.Fatalf("the tree of %d bytes: %v", len(data), err)
	}
}

func TestTreesCoverGeneratedArchives(t *testing.T) {
	a, b := rawFile{path: `a\a`, stored: content}, rawFile{path: `b\b`, stored: content}
	b.offset = uint64(open(t, rawBA2(1, a, b)).Entry(0).Offset() + 9)
	archives := append(seeds(t), rawBA2(1), rawBA2(1, a, b), rawBSA(104, named, rawFile{`a\a`, content, 0, 4}))
	for _, g := range game.All() {
		archives = append(archives, append(pack(t, sampleFiles(), bsa.PackOptions{Game: g}), "a gap"...))
	}
	for i, data := range archives {
		fieldtest.Check(t, fmt.Sprint("archive ", i), data, treeOf(data), fieldtest.Options{})
	}
}

func TestTreesCoverTheCorpus(t *testing.T) {
	for _, dir := range []string{"corpus", "cases"} {
		for _, name := range corpus.Files(t, dir, ".bsa", ".ba2") {
			data := must(os.ReadFile(name))
			fieldtest.Check(t, name, data, treeOf(data), fieldtest.Options{})
		}
	}
}

func TestTreeShowsFraming(t *testing.T) {
	stored := fields(byte(len(onePath)), onePath, uint32(len(content)), framed(content))
	data := rawBSA(105, named|bsa.FlagEmbeddedNames|0x1000, rawFile{path: onePath, stored: stored, sizeBits: 1 << 30})
	for path, want := range map[string]string{
		"header.flags":                         "4355 folder-names, file-names, embedded-names, 0x1000",
		"folder_blocks[0].name":                "misc ",
		"file_names[0]":                        "one.txt misc/one.txt",
		"data[0].name":                         onePath + " ",
		"data[0].unpacked_size":                "700 ",
		"data[0].frame.descriptor.flags":       "100 content-checksum, independent-blocks, version-1",
		"data[0].frame.descriptor.block_limit": "64 64 KiB",
		"data[0].frame.end_mark":               "0 ",
	} {
		f, err := field.Find(treeOf(data), field.ParsePath(path))
		if got := f.Value() + " " + f.Meaning; err != nil || got != want {
			t.Errorf("%s: %q, %v", path, got, err)
		}
	}
}

func TestTreeOfADamagedArchiveReachesTheDamage(t *testing.T) {
	ba2 := pack(t, sampleFiles(), bsa.PackOptions{Game: game.Fallout4})
	lz4 := rawBSA(105, named|bsa.FlagCompressed, rawFile{path: onePath, stored: fields(uint32(700), framed(content))})
	for want, data := range map[string][]byte{
		"header.version":                 ba2[:10],
		"header.padding":                 patched(lz4, 4, uint32(106)),
		"files[0].chunks[0].sentinel":    patched(ba2, 56, uint32(0)),
		"data[0]":                        ba2[:24+36*len(sampleFiles())+3],
		"file_names[5].name":             ba2[:len(ba2)-1],
		"data[0].frame.content_checksum": patched(lz4, len(lz4)-2, "xx"),
	} {
		var last string
		err := field.Walk(treeOf(data), func(path field.Path, _ field.Field) error {
			last = path.String()
			return nil
		})
		if err == nil || last != want {
			t.Errorf("the tree ends at %s, not at %s: %v", last, want, err)
		}
	}
}

func TestFindingAByteReadsNoOtherData(t *testing.T) {
	const far = 5 << 30
	near := rawFile{path: "near", stored: noise(4<<20, 1)}
	head := rawBA2(2, near, rawFile{path: onePath, stored: content, offset: far})
	source := &sparse{head: head, island: content, at: far}
	f, path, err := field.At(bsa.Tree(source, far+int64(len(content)), bsa.Options{}), far+5)
	if err != nil || f.Offset != far || path.String() != "data[2].data" || source.bytesRead > 1<<20 {
		t.Errorf("%s at %d, after reading %d bytes: %v", path, f.Offset, source.bytesRead, err)
	}
}

func ExampleTree() {
	data := must(os.ReadFile("../testdata/Data/Base.bsa"))
	tree := bsa.Tree(bytes.NewReader(data), int64(len(data)), bsa.Options{})
	leaf, path, err := field.At(tree, 4)
	fmt.Println(path, leaf.Value(), err)
	// Output: header.version 105 <nil>
}
