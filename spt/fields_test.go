package spt_test

import (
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

var readers = fieldtest.Format[*spt.Tree]{
	Parse: spt.Parse,
	Tree:  func(data []byte) field.Seq { return spt.FieldTree(data, codepage.Default) },
}

func TestTreesOfEveryCut(t *testing.T) { readers.CheckCuts(t, samples()) }

func TestTreesCoverTheCorpus(t *testing.T) {
	readers.CheckFiles(t, corpus.Files(t, "corpus", ".spt"))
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
