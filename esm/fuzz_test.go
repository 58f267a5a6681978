package esm_test

import (
	"errors"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

func wantDiagnosis(t *testing.T, err error) {
	t.Helper()
	_, corrupt := errors.AsType[*diag.CorruptError](err)
	if err != nil && !corrupt &&
		!errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("neither corrupt nor unsupported: %v", err)
	}
}

func FuzzPlugin(f *testing.F) {
	for _, cases := range recordCases {
		for _, c := range cases {
			if data := c.plugin(); len(data) < 1024 {
				f.Add(data, uint8(c.game))
			}
		}
	}
	f.Add(needs("A.esm").Bytes(et.Top("LAND", et.Record("LAND", 0x800, sub("ATXT", 0, 0), sub("VTXT", 1, 1)))),
		uint8(game.Skyrim))
	f.Add(needs("A.esm").Bytes(et.Top("WRLD", et.World(0x800, nil, et.Exterior(0x801, 1, 2,
		et.Ref(0x802, 0x803, origin, origin, sub("XESP", 0x802, 1)), static(0x803, "A").With(et.Compressed))))),
		uint8(game.SkyrimSE))
	f.Fuzz(func(t *testing.T, data []byte, g uint8) {
		file, err := newFile(data)
		wantDiagnosis(t, err)
		if err != nil {
			return
		}
		contents, fault := file.Verify(t.Context(), esm.VerifyOptions{Workers: 1})
		wantDiagnosis(t, fault)
		o, err := esm.NewLoadOrder(t.Context(), game.Game(g), []esm.Source{{Name: "Fuzz.esp", File: file}},
			esm.Options{AllowMissingMasters: true, AllowLateMasters: true, Workers: 1})
		if err != nil {
			return
		}
		records := 0
		for record, err := range o.DecodeAll(o.Plugin("Fuzz.esp").Forms()) {
			wantDiagnosis(t, err)
			explore(t, o, record)
			records++
		}
		if fault == nil && records != contents.Records {
			t.Errorf("the index has %d records, and the file %d", records, contents.Records)
		}
		_, _ = o.Find(t.Context(), "B")
		_, err = o.Plugin("Fuzz.esp").IDUse()
		wantDiagnosis(t, err)
	})
}

func explore(t *testing.T, o *esm.LoadOrder, record esm.Decoded) {
	var err error
	switch r := record.(type) {
	case *esm.Reference:
		_, err = o.StartsEnabled(r)
	case *esm.World:
		_, err = o.WorldGrid(r.ID)
	case *esm.Cell:
		for _, child := range o.References(r.ID) {
			equal(t, "a child's cell", child.Cell(), r.ID)
		}
	}
	wantDiagnosis(t, err)
}

func FuzzStringTable(f *testing.F) {
	for kind := range uint8(3) {
		f.Add(et.StringTable(kind > 0, map[uint32]string{1: "one", 2: ""}), kind)
	}
	f.Fuzz(func(t *testing.T, data []byte, kind uint8) {
		table, err := esm.ParseStringTable(data, esm.TableKind(kind%3))
		wantDiagnosis(t, err)
		if err != nil {
			return
		}
		for entry := range table.All() {
			if _, found := table.Lookup(entry.ID); !found {
				t.Errorf("string %d is listed and not found", entry.ID)
			}
		}
	})
}
