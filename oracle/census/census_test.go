package census_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle/census"
)

func addBSX(b niftest.Builder, value uint32) {
	flags := block.New("BSXFlags").(*block.NiIntegerExtraData)
	flags.Value = value
	b.Add(flags)
}

func censusFolder(t *testing.T) string {
	glowing := func(kind block.ShaderType, flagged bool, bsx uint32) []byte {
		return fixture.Shaded(func(b niftest.Builder, p *block.BSLightingShaderProperty,
			set *block.BSShaderTextureSet) {
			p.Type, set.Textures = kind, []string{"a.dds", "", "a_g.dds"}
			fixture.Must(0, p.Set(b.Header.Version, block.FlagGlowMap, flagged))
			addBSX(b, bsx)
		})
	}
	marker := niftest.New(game.SkyrimSE)
	addBSX(marker, 0x20)
	water := func(id uint32, fields ...esmtest.Field) esmtest.Node {
		return installtest.Named("WATR", id, fmt.Sprintf("Water%X", id), fields...)
	}
	oak := spttest.Oak("leaf.dds")
	return fixture.Files{
		"A.esm": esmtest.Plugin{}.Bytes(esmtest.Top("WATR",
			water(0x800, esmtest.Sub("DNAM", -1, 0.1)).With(esmtest.Compressed),
			water(0x801, esmtest.Sub("DNAM", 0x800)), water(0x802))),
		"B.esp": esmtest.Plugin{Masters: []string{"A.esm"}}.Bytes(esmtest.Top("WATR",
			water(0x01000800, esmtest.Sub("DNAM", 0x800, math.NaN())))),
		"a.bsa": fixture.Files{
			"meshes/glow.nif": glowing(block.ShaderGlow, true, 0x22), "meshes/marker.nif": marker.Encode(),
			"trees/oak.spt": oak,
		}.Archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
		"unflagged.nif": glowing(block.ShaderDefault, false, 2),
		"plain.nif": fixture.Shaded(func(niftest.Builder, *block.BSLightingShaderProperty,
			*block.BSShaderTextureSet) {
		}),
		"cut.nif":     fixture.TwoNodes()[:60],
		"small.spt":   spttest.New().Text(4003, "a.dds").Text(4003, "leaf.dds"),
		"unknown.spt": oak.Words(22999),
	}.Folder(t)
}

// figures gives a census as matched/total, absent, read, skipped and the rows.
func figures(c *census.Census) string {
	line := fmt.Sprintf("%d/%d -%d files %d+%d", c.Matched, c.Total, c.Absent, c.Files, c.SkippedFiles)
	for _, row := range c.Values {
		line += fmt.Sprintf("; %s x%d", strings.Join(append([]string{row.Value}, row.By...), ","), row.Count)
	}
	return line
}

func TestCensus(t *testing.T) {
	type query = census.Query
	dir, list := censusFolder(t), func(words ...string) []string { return words }
	for want, q := range map[string]query{
		"4/4 -1 files 2+0; 8 x2; 4 x1":                         {Subject: "WATR.DNAM", Lengths: true},
		"4/4 -1 files 2+0; 4,A.esm x1; 8,A.esm x1; 8,B.esp x1": {Subject: "watr.dnam", By: list("plugin")},
		"4/4 -1 files 2+0; (too short) x1; 0.1 x1; NaN x1":     {Subject: "WATR.DNAM", As: "f32@4"},
		"4/4 -1 files 2+0; 0 x2; -1 x1":                        {Subject: "*.DNAM", As: "i8@0x2"},
		"2/4 -0 files 2+0; 000800:A.esm x2": {
			Subject: "WATR.DNAM", As: "formid", Where: list("DNAM:i32>0"),
		},
		"1/4 -0 files 2+0; Water800 x1": {
			Subject: "WATR.EDID", As: "text", Where: list("DNAM:f32@4=0.1", "record.flags&0x40000"),
		},
		"1/4 -0 files 2+0; WATR x1":  {Subject: "WATR", Where: list("!DNAM")},
		"2/2 -1 files 2+0; A.esm x1": {Subject: "TES4.MAST", As: "text"},
		"2/3 -0 files 4+1; default,false x1; glow,true x1": {
			Subject: "BSLightingShaderProperty.type", Where: list("texture_set.textures.2"),
			By: list("flag_names=glow_map"),
		},
		"2/3 -0 files 4+1; BSXFlags,false x1; BSXFlags,true x1": {
			Subject: "bsxflags", Where: list("value&0x20"), By: list("file.shapes|file.collisions"),
		},
		"1/3 -0 files 4+1; a_g.dds,a.bsa x1": {
			Subject: "*TriShape.shader.texture_set.textures.2", Where: list("BSXFlags.value&32", "shader.type=2"),
			By: list("file.archive"),
		},
		"2/3 -0 files 4+1; BSShaderTextureSet x2": {
			Subject: "BSLightingShaderProperty.TextureSet", Where: list("type != glow"),
		},
		"2/2 -0 files 2+1; leaf.dds x2; a.dds x1": {Subject: "4003"},
		"1/2 -0 files 2+1; 9,small.spt x1; 12,small.spt x1": {
			Subject: "4003", Lengths: true, Where: list("4003~A.DDS"), By: list("file.path"),
		},
		"1/2 -0 files 2+1; 4003 x2": {Subject: "tags", Where: list("!2000")},
	} {
		counts := fixture.Must(census.Take(t.Context(), []string{dir}, q, check.Options{Workers: 1}))
		if got := figures(counts); got != want {
			t.Errorf("%+v\ngot  %s\nwant %s", q, got, want)
		}
		again := fixture.Must(census.Take(t.Context(), []string{dir}, q, check.Options{Workers: 5}))
		if !reflect.DeepEqual(again, counts) {
			t.Errorf("%+v depends on the workers", q)
		}
	}
}

func TestCensusRefusesWrongQueries(t *testing.T) {
	for want, q := range map[string]census.Query{
		`did you mean "BSXFlags"`:  {Subject: "BSXFlag.value"},
		`did you mean "Value"`:     {Subject: "BSXFlags.valu"},
		"leads to no block":        {Subject: "BSTriShape.shader.nothing"},
		"four characters":          {Subject: "WATR.DNA"},
		`no type "f33"`:            {Subject: "WATR.DNAM", As: "f33"},
		"number of bytes":          {Subject: "WATR.DNAM", As: "f32@-1"},
		"either lengths or values": {Subject: "WATR.DNAM", As: "f32", Lengths: true},
		"needs a number":           {Subject: "WATR", Where: []string{"DNAM>x"}},
		"neither a tag":            {Subject: "4003", By: []string{"plugin"}},
		"only an install":          {Subject: "WATR", Winners: true},
	} {
		_, err := census.Take(t.Context(), nil, q, check.Options{})
		if !errors.Is(err, census.ErrQuery) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", q, err, want)
		}
	}
}

func TestCensusOfAnInstall(t *testing.T) {
	town := fixture.Files(installtest.Town())
	town["Unloaded.bsa"] = town["Patch.bsa"]
	install := fixture.Must(datadir.Open(datadir.Options{Data: town.Folder(t)}))
	defer install.Close()
	for subject, want := range map[string][2]int{"REFR": {8, 6}, "BSLightingShaderProperty": {11, 10}} {
		for i, winners := range []bool{false, true} {
			counts := fixture.Must(census.Take(t.Context(), nil, census.Query{Subject: subject, Winners: winners},
				check.Options{Install: install}))
			if counts.Total != want[i] {
				t.Errorf("%s, winners %v: %d, want %d", subject, winners, counts.Total, want[i])
			}
		}
	}
}

func TestCensusTableIsBounded(t *testing.T) {
	var records []esmtest.Node
	for i := range 40_000 {
		records = append(records, esmtest.Record("GLOB", uint32(0x800+i), esmtest.Sub("FLTV", i)))
	}
	dir := fixture.Files{"a.esp": esmtest.Plugin{}.Bytes(esmtest.Top("GLOB", records...))}.Folder(t)
	counts := fixture.Must(census.Take(t.Context(), []string{dir}, census.Query{Subject: "GLOB.FLTV", As: "u32"},
		check.Options{}))
	if counts.Unlisted == 0 || counts.Count != len(records) || len(counts.Values)+counts.Unlisted != counts.Count {
		t.Errorf("%d values, %d rows, %d unlisted", counts.Count, len(counts.Values), counts.Unlisted)
	}
}

func ExampleTake() {
	query := census.Query{Subject: "TREE.EDID", As: "text"}
	counts, err := census.Take(context.Background(), []string{"../../testdata/Data"}, query, check.Options{})
	if err != nil {
		panic(err)
	}
	for _, row := range counts.Values {
		fmt.Println(row.Value, row.Count, "of", counts.Total)
	}
	// Output:
	// DemoMaple 1 of 2
	// DemoOak 1 of 2
}

func TestCensusCountsWhatAnInstallCannotRead(t *testing.T) {
	town := fixture.Files(installtest.Town())
	town["Junk.esp"], town["Patch.bsa"] = []byte("not a plugin at all, but long enough"), []byte("BSA\x00")
	install := fixture.Must(datadir.Open(datadir.Options{Data: town.Folder(t), Game: game.SkyrimSE}))
	defer install.Close()
	for subject, want := range map[string]string{"CELL.EDID": "Junk.esp", "NiNode": "Patch.bsa"} {
		counts := fixture.Must(census.Take(t.Context(), nil, census.Query{Subject: subject},
			check.Options{Install: install}))
		if counts.SkippedFiles != 1 || !strings.HasSuffix(counts.Skipped[0].File, want) {
			t.Errorf("%s: skipped %v, want %s", subject, counts.Skipped, want)
		}
	}
}
