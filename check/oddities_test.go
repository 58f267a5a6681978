package check_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

func TestInstallOddities(t *testing.T) {
	type files = installtest.Files
	named := func(name string) files {
		return files{"A.esp": et.Plugin{}.Bytes(et.Top("MISC", et.Record("MISC", 0x800, et.Text("FULL", name))))}
	}
	overLow := func(version float32, record et.Node) files {
		low := et.Plugin{Version: 1.71, Masters: []string{"M.esm"}}.Bytes(et.Top("MISC", et.Record("MISC", 0x01000047)))
		user := et.Plugin{Version: version, Masters: []string{"M.esm", "L.esl"}}.Bytes(et.Top("FLST", record))
		return files{"M.esm": et.Plugin{}.Bytes(), "L.esl": low, "A.esp": user}
	}
	link := et.Record("FLST", 0x02000800, et.Sub("LNAM", 0x01000047))
	starfield := func(plugin string) files {
		static := et.Top("STAT", et.Record("STAT", 0x800, et.Text("MODL", "a.nif")))
		return files{
			plugin:         et.Plugin{Game: game.Starfield}.Bytes(static),
			"meshes/a.nif": installtest.Mesh(game.Fallout4, "old.bgsm"),
		}
	}
	for name, c := range map[string]struct {
		content files
		want    string
	}{
		"western text":    {named("Th\xe9i\xe8re \x97\x97\x97\x97"), "[]"},
		"UTF-8 text":      {named("Théière"), "[esm-encoding]"},
		"Cyrillic text":   {named("\xeb\xee\xe6\xea\xe0"), "[esm-encoding]"},
		"undefined bytes": {named("a\x81b"), "[esm-encoding]"},
		"no tables":       {files{"A.esp": et.Plugin{Flags: 0x80}.Bytes()}, "[esm-strings-missing]"},
		"stray reference": {files{"A.esp": et.Plugin{}.Bytes(et.Top("REFR", et.Record("REFR", 0x800)))},
			"[esm-misplaced-record]"},
		"low override":     {overLow(1.7, et.Record("FLST", 0x01000047)), "[esm-low-id]"},
		"low link":         {overLow(1.7, link), "[esm-low-id]"},
		"low link, new":    {overLow(1.71, link), "[]"},
		"Starfield's mesh": {starfield("Starfield.esm"), "[old-materials]"},
		"a mod's mesh":     {starfield("Mod.esm"), "[missing-file]"},
	} {
		dir := t.TempDir()
		if err := c.content.Write(dir); err != nil {
			t.Fatal(err)
		}
		report, err := check.Install(t.Context(), fixture.OpenInstall(t, datadir.Options{Data: dir}), nil,
			check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var codes []string
		for _, finding := range report.Findings {
			if finding.Code != "esm-not-decoded" { // which says how much of Starfield is known
				codes = append(codes, string(finding.Code))
			}
		}
		if fmt.Sprint(slices.Compact(codes)) != c.want {
			t.Errorf("%s: got %v, want %s", name, report.Findings, c.want)
		}
	}
}
