package facegen_test

import (
	"os"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

func samples() [][]byte { return [][]byte{facegentest.TRI(), facegentest.EGM(), facegentest.EGT()} }

// checkTree requires a tree that covers data if it parses, and that otherwise ends in the same error.
func checkTree(t *testing.T, data []byte) {
	t.Helper()
	_, want := facegen.Parse(data)
	got := fieldtest.Verify(data, facegen.Tree(data, codepage.Default), fieldtest.Options{})
	if (got == nil) != (want == nil) || got != nil && !strings.HasSuffix(got.Error(), want.Error()) {
		t.Errorf("%d bytes: the tree gives %v, and Parse %v", len(data), got, want)
	}
}

func TestTreesOfEveryCut(t *testing.T) {
	for _, whole := range samples() {
		whole = append(whole, 0)
		for n := range len(whole) + 1 {
			checkTree(t, whole[:n])
		}
	}
}

func TestTreesCoverTheCorpus(t *testing.T) {
	for _, name := range corpus.Files(t, "corpus/facegen", ".tri", ".egm", ".egt") {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		checkTree(t, data)
	}
}

func TestTreeNamesValues(t *testing.T) {
	for path, want := range map[string]string{
		"vertices[2].y":             "1",
		"uv_triangles[0].v3":        "2",
		"morphs[0].name":            "Smile",
		"sparse_morphs[0].vertices": "2",
	} {
		f, err := field.Find(facegen.Tree(facegentest.TRI(), codepage.Default), field.ParsePath(path))
		if err != nil || f.Value() != want {
			t.Errorf("%s: %q, %v", path, f.Value(), err)
		}
	}
}
