package document_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var asMod = esm.DecodeOptions{Name: "Mod.esp", Game: game.SkyrimSE}

func pan(id uint32, weight float32, more ...et.Field) et.Node {
	return et.Record("MISC", id, et.Text("EDID", "Pan"), slices.Concat(more...), et.Sub("DATA", uint32(7), weight))
}

func keywords(ids ...uint32) et.Field {
	return slices.Concat(et.Sub("KSIZ", len(ids)), et.Sub("KWDA", ids))
}

func pluginOf(masters []string, groups ...et.Node) []byte {
	return et.Plugin{Masters: masters}.Bytes(groups...)
}

func wantBytes(t *testing.T, plugin *document.Document, want []byte) {
	t.Helper()
	got := must(plugin.Bytes())
	if !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAnEditChangesOnlyItsRecord(t *testing.T) {
	packed := et.Record("MISC", 0x801, et.Text("EDID", "Pot")).With(et.Compressed)
	plugin := must(document.Parse(pluginOf(nil, et.Top("MISC", pan(0x800, 1, keywords(0x900)), packed)), asMod))
	record := must(plugin.Find("pan"))
	check(t, errors.Join(record.Set("data.weight", "2.5"), record.Set("keywords[+]", "000901:Mod.esp")))
	wantBytes(t, plugin, pluginOf(nil, et.Top("MISC", pan(0x800, 2.5, keywords(0x900, 0x901)), packed)))
	check(t, record.Unset("keywords"))
	wantBytes(t, plugin, pluginOf(nil, et.Top("MISC", pan(0x800, 2.5), packed)))
}

func TestWrongEditsNameTheFieldAndChangeNothing(t *testing.T) {
	data := pluginOf(nil, et.Top("MISC", pan(0x800, 1)))
	plugin := must(document.Parse(data, asMod))
	for _, c := range [][3]string{
		{"data.wieght", "1", `did you mean "weight"?`},
		{"data.weight", "heavy", `data.weight: "heavy" is not a 32-bit number`},
		{"data", "1", "named fields"},
		{"keywords[+]", "000800:Other.esm", "nor one of its masters"},
		{"keywords[3]", "none", "no such field: keywords[3]"},
		{"name", "鍋", "windows-1252 has no"},
	} {
		err := must(plugin.Find("Pan")).Set(c[0], c[1])
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s = %s: %v", c[0], c[1], err)
		}
	}
	wantBytes(t, plugin, data)
}

func TestOddRecordsKeepEveryByteThroughAnEdit(t *testing.T) {
	for name, odd := range map[string]et.Field{
		"unknown":      et.Sub("ZZ\x00Z", uint16(9)),
		"no NUL":       et.Sub("FULL", "Pan"),
		"after a NUL":  et.Sub("FULL", "Pan\x00junk\x00"),
		"twice":        et.Text("EDID", "Again"),
		"wrong count":  slices.Concat(et.Sub("KSIZ", 5), et.Sub("KWDA", 0x900)),
		"no count":     et.Sub("KWDA", 0x900),
		"out of order": slices.Concat(keywords(0x900), et.Text("FULL", "Pan")),
		"too short":    et.Sub("OBND", uint8(1)),
		"too long":     et.Sub("OBND", 1, 2, 3, 4),
		"far index":    keywords(0x7F000900),
		"oversized":    keywords(make([]uint32, 20_000)...),
	} {
		t.Run(name, func(t *testing.T) {
			plugin := must(document.Parse(pluginOf(nil, et.Top("MISC", pan(0x800, 1, odd))), asMod))
			check(t, must(plugin.Find("Pan")).Set("data.weight", "3"))
			wantBytes(t, plugin, pluginOf(nil, et.Top("MISC", pan(0x800, 3, odd))))
		})
	}
}

func TestMastersRenumberLinksAndLabelsButNoOtherNumber(t *testing.T) {
	build := func(own uint32, masters ...string) []byte {
		lookalike := et.Sub("DATA", 0x01000800, float32(1))
		return pluginOf(masters,
			et.Top("MISC", et.Record("MISC", own|0x800, keywords(0x900, own|0x803), lookalike)),
			et.Interiors(et.Interior(own|0x801, "Hall", et.Ref(own|0x802, own|0x800, [3]float32{}, [3]float32{}))))
	}
	plugin := must(document.Parse(build(1<<24, "A.esm"), asMod))
	check(t, plugin.AddMaster("B.esm"))
	wantBytes(t, plugin, build(2<<24, "A.esm", "B.esm"))
	err := plugin.RemoveMaster("a.esm")
	if err == nil || !strings.Contains(err.Error(), "MISC 000800:Mod.esp: it uses 000900:A.esm") {
		t.Errorf("removing a master in use: %v", err)
	}
	check(t, plugin.RemoveMaster("B.esm"))
	wantBytes(t, plugin, build(1<<24, "A.esm"))
}

func TestStarfieldsMastersChangeOnlyWithKnownScales(t *testing.T) {
	build := func(id uint32, masters ...string) []byte {
		list := et.Record("FLST", id, et.Sub("LNAM", uint32(0xFE000801)))
		return et.Plugin{Game: game.Starfield, Masters: masters}.Bytes(et.Top("FLST", list))
	}
	data := build(0x01000800, "Starfield.esm", "Small.esm")
	plugin := must(document.Parse(data, esm.DecodeOptions{Name: "Mod.esm"}))
	err := plugin.AddMaster("Other.esl")
	if err == nil || !strings.Contains(err.Error(), "Small.esm is absent") {
		t.Errorf("with a master of an unknown scale: %v", err)
	}
	wantBytes(t, plugin, data)

	scales := map[string]game.Scale{"Small.esm": game.Light}
	plugin = must(document.Parse(data, esm.DecodeOptions{Name: "Mod.esm", MasterScales: scales}))
	check(t, plugin.AddMaster("Other.esm"))
	list := must(plugin.Find("000800:Mod.esm"))
	if list.FormID != 0x02000800 || must(list.Get("forms[0]")) != "000801:Small.esm" {
		t.Errorf("the list is %v and holds %s", list.FormID, must(list.Get("forms[0]")))
	}
}

func TestUndecodedBytesThatMightBeALinkStopARenumbering(t *testing.T) {
	data := pluginOf(nil, et.Top("MISC", pan(0x800, 1, et.Sub("ZZZZ", uint8(1), 0x800))))
	plugin := must(document.Parse(data, asMod))
	if err := plugin.AddMaster("A.esm"); !errors.Is(err, document.ErrUndecoded) {
		t.Errorf("got %v", err)
	}
	wantBytes(t, plugin, data)
}

func TestAddedRecordsLieWhereTheGameLooks(t *testing.T) {
	for _, g := range game.All()[:game.Fallout4] {
		options := esm.DecodeOptions{Name: "New.esp", Game: g}
		plugin := must(document.New(options))
		empty := must(plugin.Bytes())
		world := must(plugin.Add("WRLD", document.AddOptions{}))
		field := must(plugin.Add("CELL", document.AddOptions{Parent: world, Grid: esm.Grid{X: -9, Y: 40}}))
		hall := must(plugin.Add("CELL", document.AddOptions{}))
		outside := must(plugin.Add("REFR", document.AddOptions{Parent: field}))
		must(plugin.Add("REFR", document.AddOptions{Parent: hall, Persistent: true}))
		rock := must(plugin.Add("STAT", document.AddOptions{}))
		check(t, outside.Set("base", rock.Key().String()))

		data := must(plugin.Bytes())
		file := must(esm.NewFile(bytes.NewReader(data), int64(len(data))))
		contents := must(file.Verify(t.Context(), esm.VerifyOptions{Game: g}))
		if contents.Records != 6 || int(file.Header.Count) != 6+contents.Groups || len(contents.Warnings) > 0 {
			t.Errorf("%s: the header counts %d, and the file has %+v", g, file.Header.Count, contents)
		}
		order := must(esm.NewLoadOrder(t.Context(), g, []esm.Source{{Name: "New.esp", File: file}}, esm.Options{}))
		if must(order.WorldGrid(world.FormID))[esm.Grid{X: -9, Y: 40}] != field.FormID {
			t.Errorf("%s: the exterior cell is not at its place", g)
		}

		check(t, errors.Join(plugin.Remove(world, hall, rock), plugin.Header.Set("summary.next_object", "0x800")))
		wantBytes(t, plugin, empty)
	}
}

func TestLyingCountsAndDeepNestingAreErrors(t *testing.T) {
	script := et.Pack(uint16(6), uint16(2), uint16(1), uint16(1), "S", uint8(0), uint16(1), uint16(1), "P")
	nested := bytes.Repeat(et.Pack(uint8(7), uint8(1), 1, uint16(1), "M"), 1000)
	for want, vmad := range map[string][]byte{
		"claims a length of 2147483647": slices.Concat(script, et.Pack(uint8(13), uint8(1), 0x7FFFFFFF)),
		"nested more than":              slices.Concat(script, nested),
	} {
		data := et.Plugin{Game: game.Fallout4}.Bytes(et.Top("MISC", pan(0x800, 1, et.Sub("VMAD", vmad))))
		file := must(esm.NewFile(bytes.NewReader(data), int64(len(data))))
		_, err := file.Verify(t.Context(), esm.VerifyOptions{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "MISC 00000800") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzRecord decodes any subrecords as any type of any game, and writes them back.
func FuzzRecord(f *testing.F) {
	script := et.Sub("VMAD", uint16(6), uint16(2), uint16(1), uint16(1), "S", uint8(0), uint16(1), uint16(1), "P",
		uint8(17), uint8(1), 1, 1, uint16(1), "M", uint8(1), uint8(1), 0, 0x800)
	condition := et.Sub("CTDA", 4, 0x801, 72, 0x802, 0, 2, 0x14, -1)
	for g := range uint8(game.Starfield) {
		f.Add(g, "MISC", []byte(slices.Concat(et.Text("EDID", "Pan"), script, keywords(1, 2), et.Sub("DATA", 1, 2))))
		f.Add(g, "QUST", []byte(slices.Concat(condition, et.Sub("INDX", 10), et.Sub("ALST", 0), et.Sub("ALED"))))
		f.Add(g, "PERK", []byte(slices.Concat(et.Sub("PRKE", "\x02\x00\x00"), et.Sub("EPFT", uint8(1)), et.Sub("EPFD", 1))))
		f.Add(g, "NAVM", []byte(et.Sub("NVNM", 12, 0, 0, 0x800, 0, 0, 0, 0, 0, 1, [8]float32{}, 0)))
	}
	f.Fuzz(func(t *testing.T, g uint8, recordType string, data []byte) {
		context := &schema.Context{Game: game.All()[int(g)%len(game.All())], Localized: g >= 128}
		header := schema.Header{Type: recordType, Version: uint16(g) + 40}
		var record schema.Record
		record.Decode(context, header, data)
		fieldtest.Check(t, "the record", data, record.Fields(0), fieldtest.Options{})
		built, err := schema.Build(context, header, record.Draft())
		if err != nil || !bytes.Equal(built, data) {
			t.Errorf("written back as %q, %v", built, err)
		}
	})
}
