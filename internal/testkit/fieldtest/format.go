package fieldtest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/field"
)

// Format is the two ways in which a package reads a file, which must agree.
type Format[T any] struct {
	Parse func(data []byte) (T, error)
	Tree  func(data []byte) field.Seq
}

// Check requires a tree that covers data if it parses, and that otherwise ends in the same error.
func (f Format[T]) Check(tb testing.TB, data []byte) {
	tb.Helper()
	_, want := f.Parse(data)
	got := Verify(data, f.Tree(data), Options{})
	if (got == nil) != (want == nil) || got != nil && !strings.HasSuffix(got.Error(), want.Error()) {
		tb.Errorf("%d bytes: the tree gives %v, and Parse %v", len(data), got, want)
	}
}

// CheckCuts checks each sample cut at every length, and with one byte too many.
func (f Format[T]) CheckCuts(tb testing.TB, samples [][]byte) {
	tb.Helper()
	for _, sample := range samples {
		longer := append(slices.Clip(sample), 0)
		for n := range len(longer) + 1 {
			f.Check(tb, longer[:n])
		}
	}
}

// CheckFiles checks the files with these names.
func (f Format[T]) CheckFiles(tb testing.TB, names []string) {
	tb.Helper()
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			tb.Fatal(err)
		}
		f.Check(tb, data)
	}
}
