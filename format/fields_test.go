package format_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

func TestFieldsOfOurOwnFiles(t *testing.T) {
	root := corpus.Repository(t)
	checkFolder(t, filepath.Join(root, "testdata"), 6)
}

func TestFieldsOfTheCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads every field of the corpus, which takes many minutes under the race detector")
	}
	for _, dir := range []string{"corpus", "mods", "samples", "cases", "orders", "reports", "rejects"} {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			checkFolder(t, corpus.Path(t, dir), 2)
		})
	}
}

// checkFolder checks the tree of each file and archive's entry, and of some damaged copies of the small ones.
func checkFolder(t *testing.T, dir string, copies int) {
	checked := 0
	for _, found := range format.Walk(dir) {
		f, err := format.Open(found.Path, format.Options{})
		if err != nil {
			continue // it has no format to have the fields of
		}
		checked += checkFile(t, f, copies)
		if archive, err := f.Archive(); err == nil && archive.CheckExpansion() == nil {
			for entry := range archive.Entries() {
				if inner, err := f.Unpack(entry); err == nil {
					checked += checkFile(t, inner, copies/2)
				}
			}
		}
		fixture.Must(0, f.Close())
	}
	if checked == 0 {
		t.Errorf("no file was checked in %s", dir)
	}
}

func checkFile(t *testing.T, f *format.File, copies int) (checked int) {
	const largestDamaged = 32 << 10
	if !f.Format.Readable() {
		return 0
	}
	data := fixture.Must(f.Bytes())
	err := checkTree(t, f, data)
	if err != nil {
		t.Errorf("%s: %v", f, err)
	}
	for i := 0; i < copies && len(data) > 0 && len(data) <= largestDamaged; i++ {
		at, damaged := (2*i+1)*len(data)/(2*copies+1), slices.Clone(data)
		if i%2 == 0 {
			damaged = damaged[:at]
		} else {
			at = at * at / len(data) // most counts and sizes lie near the start
			damaged[at] ^= 0xA5
		}
		copied, err := format.NewFile(f.Name(), bytes.NewReader(damaged), int64(len(damaged)), format.Options{})
		if err == nil && copied.Format.Readable() {
			err = checkTree(t, copied, damaged)
			if err != nil {
				t.Errorf("%s, %d bytes of it, damaged at %d: %v", f, len(damaged), at, err)
			}
		}
	}
	return 1
}

// checkTree wants a sound file to have a tree that covers it, and a damaged one to have a place for its error.
func checkTree(t *testing.T, f *format.File, data []byte) error {
	tree := f.Fields()
	fault := fieldtest.Verify(data, tree, fieldtest.Options{SharedPayloads: f.Format == format.Archive})
	if fault == nil {
		return nil
	}
	corrupt, isCorrupt := errors.AsType[*diag.CorruptError](fault)
	if !isCorrupt && !errors.Is(fault, errors.ErrUnsupported) {
		return fault
	}
	// An archive's tree goes on into the data, which Verify leaves to the entries.
	if _, err := f.Verify(t.Context()); err == nil && f.Format != format.Archive {
		return fmt.Errorf("it is verified, but its tree ends: %w", fault)
	}
	if !isCorrupt {
		return nil
	}
	way, path, err := format.Locate(field.Field{Size: f.Size(), Parts: tree}, corrupt.Offset)
	if errors.Is(err, field.ErrNotFound) || len(way) != len(path) || !way[len(way)-1].IsLeaf() {
		return fmt.Errorf("the offset of \"%w\" leads to %s: %w", fault, path, err)
	}
	return nil
}

func TestLocateNamesWhatDamageFollows(t *testing.T) {
	cut := fixture.Must(os.ReadFile("../testdata/Data/textures/demo/crate.dds"))[:14]
	f := fixture.Must(format.NewFile("cut.dds", bytes.NewReader(cut), 14, format.Options{}))
	for _, offset := range []int64{13, 14, 500} {
		way, _, err := format.Locate(field.Field{Size: f.Size(), Parts: f.Fields()}, offset)
		if leaf := way[len(way)-1]; leaf.Name != "damage" || leaf.Offset > 12 || err == nil {
			t.Errorf("offset %d is in %+v: %v", offset, leaf, err)
		}
	}
}

func ExampleOpen() {
	archive, err := format.Open("../testdata/Data/Base.bsa", format.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	leaf, path, err := field.At(archive.Fields(), 4)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(archive.Format.Title(), "with", path, leaf.Value())
	// Output: an archive with header.version 105
}
