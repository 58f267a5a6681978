package bgsm_test

import (
	"bytes"
	"encoding/binary"
	"testing"
	"unicode/utf16"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

// jsonWith returns a material in each way that an editor can save it.
func jsonWith(path string) [][]byte {
	saved := "{ \"sOther\": \"é😀\",\r\n\"sDiffuseTexture\" : \"" + path + `", "fAlpha": 1, "fAlpha": 0.50 }` + "\n"
	forms := [][]byte{[]byte(saved), []byte("\uFEFF" + saved)}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		wide, _ := binary.Append(nil, order, utf16.Encode([]rune("\uFEFF"+saved)))
		forms = append(forms, wide)
	}
	return forms
}

func materialsWith(path string) [][]byte {
	return append(jsonWith(path), bgsmtest.Lighting(3, path), bgsmtest.Lighting(22, path), bgsmtest.Effect(22, path))
}

func samples() [][]byte { return materialsWith("a.dds") }

func TestTreesOfEveryVersion(t *testing.T) {
	for v := range uint32(23) {
		readers.Check(t, bgsmtest.Lighting(v, "a.dds"))
		readers.Check(t, bgsmtest.Effect(v, "a.dds"))
	}
}

func TestReplacingChangesOnlyThePath(t *testing.T) {
	for _, path := range []string{"a.dds", "", "a longer & better/name.dds"} {
		for i, want := range materialsWith(path) {
			got, err := bgsm.ReplacePaths(samples()[i], codepage.Default, func(leaf field.Field) string {
				if leaf.Text == "a.dds" && leaf.Asset == field.Texture {
					return path
				}
				return leaf.Text
			})
			if err != nil || !bytes.Equal(got, want) {
				t.Errorf("form %d with %q: %q, %v", i, path, got, err)
			}
		}
	}
}

func TestReplacedPathsAreEncoded(t *testing.T) {
	replace := func(data []byte, path string) ([]byte, error) {
		return bgsm.ReplacePaths(data, codepage.Default, func(field.Field) string { return path })
	}
	for i, data := range samples() {
		changed, _ := replace(data, `a\é".dds`)
		f, err := field.Find(bgsm.Tree(changed, codepage.Default), field.Path{"diffuse_texture"})
		if parse(t, changed).Effect == nil && f.Text != `a\é".dds` {
			t.Errorf("form %d: %q, %v", i, f.Text, err)
		}
	}
	for _, path := range []string{"меч.dds", "a\x00b"} {
		if _, err := replace(bgsmtest.Lighting(2, "a.dds"), path); err == nil {
			t.Errorf("%q was stored", path)
		}
	}
}

var readers = fieldtest.Format[*bgsm.Material]{
	Parse: bgsm.Parse,
	Tree:  func(data []byte) field.Seq { return bgsm.Tree(data, codepage.Default) },
}

func TestTreesOfEveryCut(t *testing.T) { readers.CheckCuts(t, samples()) }

func TestTreesCoverTheCorpus(t *testing.T) {
	readers.CheckFiles(t, corpus.Files(t, "corpus/materials", ".bgsm", ".bgem"))
}

func TestTreeNamesValues(t *testing.T) {
	for path, want := range map[string]string{
		"diffuse_texture":            "a.dds",
		"alpha_blend_mode.source":    "6",
		"u_scale":                    "1",
		"pbr":                        "1",
		"wetness_control_spec_scale": "-1",
	} {
		f, err := field.Find(bgsm.Tree(bgsmtest.Lighting(22, "a.dds"), codepage.Default), field.ParsePath(path))
		if err != nil || f.Value() != want {
			t.Errorf("%s: %q, %v", path, f.Value(), err)
		}
	}
}
