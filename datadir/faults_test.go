package datadir_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

func TestInspectGoesPastTheSlotLimit(t *testing.T) {
	content := files{"Z.esp": esmtest.Plugin{Flags: 0x200, Masters: []string{"P254.esp"}}.Bytes(
		esmtest.Top("STAT", named("STAT", 0x800, "Override"), named("STAT", 0x01000800, "Own")))}
	for i := range 255 {
		content[fmt.Sprintf("P%03d.esp", i)] = esmtest.Plugin{}.Bytes(esmtest.Top("STAT", named("STAT", 0x800, "Rock")))
	}
	install := open(t, datadir.Options{Data: home(t, content)})
	if _, err := install.Order(t.Context()); err == nil {
		t.Error("the order was accepted")
	}
	report := must(install.Inspect(t.Context()))(t)
	equal(t, "slots", []esm.Slot{report.Plugins[253].Slot, report.Plugins[254].Slot, report.Plugins[255].Slot},
		"[FD none FE000]")
	equal(t, "records", report.Order.Len(), "255")
	equal(t, "errors", report.Errors,
		"[255 full plugins are active and Skyrim Special Edition has slots for 254: P254.esp is the first without one]")
}

func TestDamagedRecordsArePassedOver(t *testing.T) {
	cut, origin := esmtest.Field("DATA\x40\x00x"), [3]float32{}
	install := open(t, datadir.Options{Data: home(t, files{"A.esp": esmtest.Plugin{}.Bytes(
		esmtest.Top("STAT", esmtest.Record("STAT", 0x900, cut), named("STAT", 0x901, "Half", cut),
			named("STAT", 0x902, "Good")),
		esmtest.Interiors(esmtest.Record("CELL", 0x810, cut),
			esmtest.Interior(0x800, "Hall", esmtest.Record("REFR", 0x801, cut),
				esmtest.Ref(0x802, 0x902, origin, origin))),
	)})})
	order := must(install.Order(t.Context()))(t)
	equal(t, "found", must(order.Find(t.Context(), "good", "STAT"))(t).ID, "00000902")
	equal(t, "noted", len(install.Errors()), "1")
	if _, err := order.Find(t.Context(), "Half", "STAT"); !errors.As(err, new(*diag.CorruptError)) {
		t.Errorf("got %v for the damaged record itself", err)
	}

	cell := must(datadir.FindCell(t.Context(), order, datadir.CellChoice{ID: "Hall"}))(t)
	contents, cells := must(datadir.ListCell(t.Context(), order, cell))(t),
		must(datadir.Cells(t.Context(), order, 0))(t)
	equal(t, "listed and damaged",
		[]int{len(contents.Items), len(contents.Errors), len(cells.Cells), len(cells.Errors)}, "[1 1 1 1]")

	var results []string
	for label, err := range datadir.Search(t.Context(), order, datadir.Query{Pattern: "*", Types: []esm.Type{"STAT"}}) {
		results = append(results, fmt.Sprint(label.EditorID, err != nil))
	}
	equal(t, "search", results, "[true true Goodfalse]")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := datadir.ListCell(ctx, order, cell); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestStrayFilesDropOut(t *testing.T) {
	install := openData(t, files{
		"Data/Skyrim.esm": plugin(game.SkyrimSE, master), "Data/Old.esp": plugin(game.Oblivion, 0),
		"Data/._Skyrim.esm": []byte("\x00\x05\x16\x07"),
	})
	wantOrder(t, install, "Skyrim.esm")
	if faults := install.Errors(); len(faults) != 1 || !errors.Is(faults[0], datadir.ErrOtherGame) {
		t.Errorf("got %v", faults)
	}
}

func TestMasterFaultsAreExplainedOnOneLine(t *testing.T) {
	g := game.SkyrimSE
	install := openData(t, files{"Data/A.esp": plugin(g, 0, "B.esp", "Gone.esm"), "Data/B.esp": plugin(g, 0, "A.esp")})
	_, err := install.Order(t.Context())
	if got := fmt.Sprint(err); !strings.Contains(got, "Gone.esm") || !strings.Contains(got, "no order works") ||
		strings.Contains(got, "\n") {
		t.Errorf("got %q", got)
	}
}

func TestLanguageInTheIni(t *testing.T) {
	with := func(value string) *datadir.Install {
		return openData(t, files{"Data/Skyrim.esm": plugin(game.SkyrimSE, master),
			"Skyrim.ini": []byte("[General]\nsLanguage=" + value)})
	}
	wantAssumed(t, with("POLISH # mine"), "the language is polish")
	wantCodes(t, with("POLSKI").Warnings(), datadir.WarnSettingsUnread)
}

func TestEncodingOfTextLeavesMastersFound(t *testing.T) {
	g := game.SkyrimSE
	dir := home(t, files{"A.esp": plugin(g, 0, "\xc9p\xe9e.esp"), "Épée.esp": plugin(g, 0),
		"list.txt": []byte("*\xc9p\xe9e.esp\n*A.esp")})
	wantOrder(t, open(t, datadir.Options{Data: dir, CodePage: codepage.Windows1251}), "Épée.esp A.esp")
	wantOrder(t, open(t, datadir.Options{PluginList: filepath.Join(dir, "list.txt"), CodePage: codepage.UTF8}),
		"Épée.esp A.esp")
}

func TestShortcutToTheDataFolder(t *testing.T) {
	const g, root = game.SkyrimSE, "steamapps/common/Skyrim Special Edition/"
	dir := home(t, files{
		root + "Data/Skyrim.esm": plugin(g, master), root + "Data/cc.esl": plugin(g, 0),
		root + "Skyrim.ccc":  []byte("cc.esl"),
		root + "Data/On.esp": plugin(g, 0), root + "Data/Off.esp": plugin(g, 0),
		"steamapps/compatdata/489830/pfx/drive_c/users/steamuser/" +
			"AppData/Local/Skyrim Special Edition/Plugins.txt": []byte("*On.esp"),
	})
	for _, name := range []string{"skyrim", "Data"} {
		link := filepath.Join(dir, name)
		if err := os.Symlink(filepath.Join(dir, root, "Data"), link); err != nil {
			t.Skip(err)
		}
		wantOrder(t, open(t, datadir.Options{Data: link}), "Skyrim.esm cc.esl On.esp")
	}
}
