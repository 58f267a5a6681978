package datadir_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

func TestListCell(t *testing.T) {
	order := orderOf(t, game.SkyrimSE, installtest.Town())
	list := func(choice datadir.CellChoice) *datadir.CellContents {
		return must(datadir.ListCell(t.Context(), order, must(datadir.FindCell(t.Context(), order, choice))(t)))(t)
	}
	inn := list(datadir.CellChoice{ID: "INN"})
	var got []string
	for _, item := range inn.Items {
		got = append(got, fmt.Sprint(item.ID, " ", item.BaseLabel, " ", item.BaseModel, item.Unresolved()))
	}
	equal(t, "items", got,
		`[00000901 Barrel Clutter\Barrel.niffalse 00000903 00003B:Skyrim.esm true `+
			`00000904 000ABC:Skyrim.esm true 01000800 Lamp lamp.niffalse]`)
	equal(t, "cell", []any{inn.Cell.Name, inn.Cell.References, inn.MissingBase}, "[The New Inn 4 2]")

	field := list(datadir.CellChoice{World: "Vale", Grid: esm.Grid{X: 1, Y: -1}})
	equal(t, "exterior", []any{len(field.Items), len(field.FromWorld), field.FromWorld[0].ID, field.Cell.World},
		"[1 1 00000A10 Vale]")
	if _, err := datadir.FindCell(t.Context(), order, datadir.CellChoice{World: "Vale"}); !errors.Is(err,
		esm.ErrNotFound) {
		t.Errorf("got %v for an empty place", err)
	}
	equal(t, "cells", []int{len(must(datadir.Cells(t.Context(), order, 0))(t).Cells),
		len(must(datadir.Cells(t.Context(), order, 0xA00))(t).Cells)}, "[3 2]")
}

func TestHugeRecordIsRefusedByHistory(t *testing.T) {
	huge := esmtest.Record("MISC", 0x800, sub("DATA", make([]byte, 33<<20))).With(esmtest.Compressed)
	order := orderOf(t, game.SkyrimSE, files{"A.esp": esmtest.Plugin{}.Bytes(esmtest.Top("MISC", huge))})
	if _, err := datadir.History(order, 0x800); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestSearch(t *testing.T) {
	order := orderOf(t, game.SkyrimSE, files{"A.esp": esmtest.Plugin{}.Bytes(
		esmtest.Top("WEAP", named("WEAP", 0x800, "IronSword", str("FULL", "[Old] \xc9p\xe9e 1/2"))),
		esmtest.Top("MISC", named("MISC", 0x801, "IronOre")))})
	for pattern, want := range map[string]string{
		"iron*": "[IronSword IronOre]", "iron": "[]", "weap": "[IronSword]", "*épée*": "[IronSword]",
		"[old] épée 1/2": "[IronSword]", "Iron[m-p]r?": "[IronOre]",
		"iron[!o]*": "[IronSword]", "*{ore,axe}": "[IronOre]", "00000801": "[IronOre]", "800:a.esp": "[IronSword]",
		"801": "[]",
	} {
		equal(t, pattern, search(t, order, datadir.Query{Pattern: pattern}), want)
	}
	equal(t, "by type", search(t, order, datadir.Query{Pattern: "*", Types: []esm.Type{"MISC"}}), "[IronOre]")
}

func TestHistoryComparesMeanings(t *testing.T) {
	chest := func(id uint32, fields ...esmtest.Field) esmtest.Node { return named("CONT", id, "Chest", fields...) }
	install := open(t, datadir.Options{Data: home(t, files{
		"A.esm": esmtest.Plugin{}.Bytes(esmtest.Top("MISC", named("MISC", 0x900, "OfA"))),
		"B.esm": esmtest.Plugin{Flags: 0x80}.Bytes(esmtest.Top("MISC", named("MISC", 0x900, "OfB"),
			named("MISC", 0x901, "Gem"),
			chest(0x800, sub("FULL", 7), sub("CNTO", 0x900, 1), sub("CNTO", 0x901, 1), sub("SNAM", 0x900),
				sub("DATA", 1.0), sub("QNAM", 0x901)))),
		"B.bsa": files{"strings/b_english.strings": esmtest.StringTable(false,
			map[uint32]string{7: "Box"})}.Archive(game.SkyrimSE),
		"C.esp": esmtest.Plugin{Masters: []string{"A.esm", "B.esm"}}.Bytes(esmtest.Top("CONT",
			chest(0x01000800, str("FULL", "Box"), sub("CNTO", 0x01000900, 1), sub("CNTO", 0x900, 5),
				sub("CNTO", 0x01000901, 1), sub("SNAM", 0x900), sub("DATA", 2.0)))),
	})})
	versions := must(datadir.History(must(install.Order(t.Context()))(t), 0x01000800))(t)
	var got []string
	for _, change := range versions[1].Changes {
		got = append(got, fmt.Sprint(change.Type, change.Before != nil, change.After != nil))
	}
	equal(t, "changes", got, "[CNTOfalse true SNAMtrue true DATAtrue true QNAMtrue false]")
}

func TestHistorySeesEqualBytesThatNameAnotherRecord(t *testing.T) {
	chest := func(id uint32) esmtest.Node {
		return esmtest.Top("CONT", named("CONT", id, "Chest", sub("CNTO", 0x900, 1)))
	}
	order := orderOf(t, game.SkyrimSE, files{
		"A.esm": esmtest.Plugin{}.Bytes(), "B.esm": esmtest.Plugin{}.Bytes(chest(0x800)),
		"C.esp": esmtest.Plugin{Masters: []string{"A.esm", "B.esm"}}.Bytes(chest(0x01000800)),
	})
	equal(t, "changes", len(must(datadir.History(order, 0x01000800))(t)[1].Changes), "1")
}

func TestHistoryReadsEachStringTable(t *testing.T) {
	order := orderOf(t, game.SkyrimSE, files{
		"A.esm": esmtest.Plugin{Flags: 0x80}.Bytes(esmtest.Top("BOOK", esmtest.Record("BOOK", 0x800, sub("DESC", 1)),
			esmtest.Record("LSCR", 0x801, sub("DESC", 1)), esmtest.Record("INFO", 0x802, sub("NAM1", 1)))),
		"Strings/A_English.STRINGS":   esmtest.StringTable(false, map[uint32]string{1: "tip"}),
		"Strings/A_English.DLSTRINGS": esmtest.StringTable(true, map[uint32]string{1: "page"}),
		"Strings/A_English.ILSTRINGS": esmtest.StringTable(true, map[uint32]string{1: "line"}),
	})
	for id, want := range map[esm.FormID]string{0x800: "page", 0x801: "tip", 0x802: "line"} {
		equal(t, id.String(), must(datadir.History(order, id))(t)[0].Fields[0].Text, want)
	}
}
