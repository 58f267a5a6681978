package facegen_test

import (
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

func samples() [][]byte { return [][]byte{facegentest.TRI(), facegentest.EGM(), facegentest.EGT()} }

var readers = fieldtest.Format[*facegen.File]{
	Parse: facegen.Parse,
	Tree:  func(data []byte) field.Seq { return facegen.Tree(data, codepage.Default) },
}

func TestTreesOfEveryCut(t *testing.T) { readers.CheckCuts(t, samples()) }

func TestTreesCoverTheCorpus(t *testing.T) {
	readers.CheckFiles(t, corpus.Files(t, "corpus/facegen", ".tri", ".egm", ".egt"))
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
