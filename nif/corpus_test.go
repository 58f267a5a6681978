package nif_test

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/internal/corpus"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func corpusFiles(tb testing.TB) []string {
	extensions := []string{".nif", ".kf", ".btr", ".bto"}
	return append(corpus.Files(tb, "corpus", extensions...), corpus.Files(tb, "mods", extensions...)...)
}

// TestCorpus reads every mesh and writes it back. With -v it lists the warnings and the types that were not clean.
func TestCorpus(t *testing.T) {
	notClean := map[string]int{}
	for _, path := range corpusFiles(t) {
		name := filepath.Base(path)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f, err := nif.Parse(data)
		if errors.Is(err, errors.ErrUnsupported) {
			t.Logf("%s: %v", name, err)
			continue
		} else if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		recovered := false
		for i, span := range f.Spans {
			if span.Status != nif.Clean {
				notClean[span.Status.String()+" "+block.TypeOf(f.Blocks[i])]++
				recovered = recovered || span.Status == nif.Recovered
			}
		}
		found, err := f.Check()
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, w := range found {
			if w.Code != nif.WarnUnknownBlock {
				t.Logf("%s: %v", name, w)
			}
		}
		if out, err := f.Bytes(); err != nil || !bytes.Equal(out, data) && !recovered {
			t.Errorf("%s is not written back as it was: %v", name, err)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(notClean)) {
		t.Logf("%s: %d", key, notClean[key])
	}
}
