package pex_test

import (
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
	"github.com/byrokit/byrokit/pex"
)

func find(t *testing.T, data []byte, path string) field.Field {
	t.Helper()
	f, err := field.Find(pex.Tree(data, codepage.Default), field.ParsePath(path))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTreeCoversTheFile(t *testing.T) {
	for _, g := range games {
		data := append(lever(g).Bytes(), "spare"...)
		fieldtest.Check(t, g.String(), data, pex.Tree(data, codepage.Default), fieldtest.Options{})
	}
}

func TestKeysAndMeanings(t *testing.T) {
	data := lever(game.Starfield).Bytes()
	for path, want := range map[string][2]string{
		"objects[0]":                                        {"Lever", "Lever extends ObjectReference"},
		"objects[0].structs[0].members[0]":                  {"Delay", "Float Delay = 1.5"},
		"objects[0].guards[0]":                              {"Busy", "Busy"},
		"objects[0].properties[1]":                          {"Keys", "Key[] Keys"},
		"objects[0].properties[1].flags":                    {"", "read, write, auto"},
		"objects[0].properties[2].user_flags":               {"", "hidden"},
		"objects[0].states[0]":                              {"(default)", "(default)"},
		"objects[0].states[0].functions[0]":                 {"OnActivate", "None OnActivate(ObjectReference who)"},
		"objects[0].states[0].functions[0].instructions[2]": {"", "jmpf to [4] unless ::temp0"},
	} {
		f := find(t, data, path)
		equal(t, path, [2]string{f.Key, f.Meaning}, want)
	}
	equal(t, "the parent's asset", find(t, data, "objects[0].parent").Asset, field.Script)
}

func TestTextIsDecodedByTheCodePage(t *testing.T) {
	data := withCode(game.Skyrim, op(opReturn, pextest.Text("\xC4\xE0")))
	path := field.ParsePath("objects[0].states[0].functions[0].instructions[0]")
	f, err := field.Find(pex.Tree(data, codepage.Windows1251), path)
	equal(t, "error", err, nil)
	equal(t, "meaning", f.Meaning, `return "Да"`)
}

// content returns the leaves that are not framing, up to any damage.
func content(data []byte) (leaves []string, err error) {
	err = field.Walk(pex.Tree(data, codepage.Default), func(path field.Path, f field.Field) error {
		if f.Is(field.Framing) {
			return field.SkipParts
		}
		if f.IsLeaf() {
			leaves = append(leaves, path.String()+" "+f.Value())
		}
		return nil
	})
	return leaves, err
}

func TestTheOrderOfStringsIsNotContent(t *testing.T) {
	script := lever(game.Fallout4)
	want, _ := content(script.Bytes())
	script.FirstStrings = []string{"unused", "Stuck", "who"}
	got, err := content(script.Bytes())
	equal(t, "error", err, nil)
	equal(t, "content", got, want)
	equal(t, "has a name", slices.Contains(got, "objects[0].states[1].name Stuck"), true)
}

func TestACutFileYieldsAllBeforeTheCut(t *testing.T) {
	const cutAt = "objects[0].states[0].functions[0].instructions[3].result.kind"
	data := lever(game.Skyrim).Bytes()
	whole, _ := content(data)
	got, err := content(data[:find(t, data, cutAt).Offset])
	equal(t, "unexpected end", errors.Is(err, io.ErrUnexpectedEOF), true)
	equal(t, "content", got, whole[:slices.Index(whole, cutAt+" 1")])
}

func FuzzParse(f *testing.F) {
	for _, g := range games {
		f.Add(withCode(g, op(opCallStatic, name("A"), name("B"), name("C"), num(1), pextest.Float(1))))
	}
	f.Add(lever(game.Starfield).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := pex.Parse(data)
		treeErr := fieldtest.Verify(data, pex.Tree(data, codepage.Default), fieldtest.Options{})
		if (err == nil) != (treeErr == nil) {
			t.Fatalf("Parse gives %v, and the tree gives %v", err, treeErr)
		}
	})
}
