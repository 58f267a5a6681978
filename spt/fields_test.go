package spt_test

import (
	"os"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/spt"
)

func samples() [][]byte {
	return [][]byte{spttest.New().Words(1002).Text(2000, "a").Quads(10002, 1).Curve(6000, 0, 1).Words(1003, 777, 1)}
}

// checkTree requires a tree that covers data if it parses, and that otherwise ends in the same error.
func checkTree(t *testing.T, data []byte) {
	t.Helper()
	_, want := spt.Parse(data)
	got := fieldtest.Verify(data, spt.FieldTree(data, codepage.Default), fieldtest.Options{})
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
	for _, name := range corpus.Files(t, "corpus", ".spt") {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		checkTree(t, data)
	}
}

func TestTreeNamesValues(t *testing.T) {
	for path, want := range map[string]string{
		"entries[0].value":                       "__IdvSpt_02_",
		"entries[0].entries[0].entries[0].value": "OakBark.dds",
		"entries[0].entries[0].entries[4].value": "1729",
		"entries[1].tag":                         "1001",
	} {
		f, err := field.Find(spt.FieldTree(spttest.Oak("leaf.dds"), codepage.Default), field.ParsePath(path))
		if err != nil || f.Value() != want {
			t.Errorf("%s: %q, %v", path, f.Value(), err)
		}
	}
}
