package document_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

var wholeCorpus = flag.Bool("whole", false, "take the large plugins of the corpus through text too")

func textOf(tb testing.TB, data []byte, options esm.DecodeOptions) string {
	tb.Helper()
	return string(must(must(document.Parse(data, options)).YAML(tb.Context())))
}

func built(tb testing.TB, text string) *document.Document {
	tb.Helper()
	plugin, err := document.ParseYAML(tb.Context(), []byte(text))
	if err != nil {
		tb.Fatalf("%v in\n%.3000s", err, text)
	}
	return plugin
}

// resaved returns a text as a tool saves it that gives its values types, sorts its names and indents it anew.
func resaved(tb testing.TB, text string, marshal func(any) ([]byte, error)) string {
	tb.Helper()
	var values map[string]any
	check(tb, yaml.Unmarshal([]byte(text), &values))
	return string(must(marshal(values)))
}

// wantTrip checks that a plugin comes back from its text, also after another tool has saved that.
func wantTrip(t *testing.T, data []byte, options esm.DecodeOptions) {
	t.Helper()
	text := textOf(t, data, options)
	wantBytes(t, built(t, text), data)
	wantBytes(t, built(t, resaved(t, text, yaml.Marshal)), data)
}

func replaced(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in\n%s", old, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func TestCorpusPluginsSurviveText(t *testing.T) {
	t.Parallel()
	const small = 24 << 10
	tried := 0
	corpusPlugins(t, func(name string, data []byte, plugin *document.Document) {
		if len(data) > small && !*wholeCorpus {
			return
		}
		tried++
		if err := plugin.Compare(built(t, string(must(plugin.YAML(t.Context()))))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	})
	if tried < 50 {
		t.Errorf("only %d plugins were tried", tried)
	}
}

// The stored pair is never made again: it shows that text which people have kept still gives the same plugin.
func TestVersion1StillOpens(t *testing.T) {
	stored := must(document.ReadFile("testdata/version1/Sample.esp", esm.DecodeOptions{Game: game.SkyrimSE}))
	check(t, stored.Compare(built(t, string(must(os.ReadFile("testdata/version1/Sample.yaml"))))))
}

// awkwardTexts would be misread if they were written without quotes, or with the wrong ones.
var awkwardTexts = []string{
	"", " ", " a", "a ", "a\r\nb\n", "\t", "a: b", "a:", "a #b", "#", "- a", "-", "? a", "[a]", "{a}", "a, b",
	"*a", "&a", "!a", "|", ">", "'", `"`, `'a\b"`, "%a", "@a", "`a", "---", "...", "<<", "=", "~",
	"null", "Null", "No", "on", "TRUE",
	"0", "-0", "007", "1.50", "1.", ".5", "+1", "1e3", "1_000", "0x1F", "0o7", "0b1", "1:30", ".inf", "-.INF", ".NaN",
	"2001-02-03", "2001-02-03 04:05:06", "12345678901234567890123", "0.00001", "auto", "none", "\x7f\x81\x85\xa0\xff",
	"\xef\xbb\xbf", "\xe2\x80\xa8", "\xf0\x9f\x8d\xb3", "\x83\x5c", "a\x00b", "records:",
}

func TestAwkwardTextsSurviveInAnyCodePage(t *testing.T) {
	var records []et.Node
	for i, text := range awkwardTexts {
		records = append(records, et.Record("MISC", 0x800+uint32(i), et.Text("EDID", text), et.Text("FULL", text)))
	}
	data := pluginOf(nil, et.Top("MISC", records...))
	for _, page := range []codepage.CodePage{0, 932, 936, 949, 950, 1250, 1251, 1253, 1256, codepage.UTF8} {
		wantTrip(t, data, esm.DecodeOptions{Name: "A #1, 'b'.esp", Game: game.SkyrimSE, CodePage: page})
	}
	wantTrip(t, data, esm.DecodeOptions{Name: "Mod.esp", Game: game.SkyrimSE, Language: "russian"})
}

func TestOddPluginsSurviveText(t *testing.T) {
	misc := func(records ...et.Node) []byte { return pluginOf([]string{"A.esm"}, et.Top("MISC", records...)) }
	ref := et.Ref(0x802, 0x800, [3]float32{math.Float32frombits(0xFFC00001)}, [3]float32{})
	for name, data := range map[string][]byte{
		"minus zero":     misc(pan(0x800, math.Float32frombits(1<<31))),
		"NaN":            misc(pan(0x800, math.Float32frombits(0x7FA00001))),
		"infinity":       misc(pan(0x800, float32(math.Inf(-1)))),
		"unknown":        misc(pan(0x800, 1, et.Sub("ZZ\x00Z", uint16(9)), et.Sub("ZZZZ"), et.Sub("ZZZZ", 1))),
		"out of order":   misc(pan(0x800, 1, keywords(0x900), et.Text("FULL", "Pan"), et.Text("EDID", "Again"))),
		"wrong count":    misc(pan(0x800, 1, et.Sub("KSIZ", 5), et.Sub("KWDA", 0x900))),
		"no count":       misc(pan(0x800, 1, et.Sub("KWDA", 0x900))),
		"oversized":      misc(pan(0x800, 1, et.Sub("ZZZZ", make([]byte, 70_000)))),
		"damaged":        misc(et.Record("MISC", 0x800, et.Field("EDID\xff"))),
		"far index":      misc(pan(0x7F000800, 1, keywords(0x7F000900))),
		"twice":          misc(pan(0x800, 1), pan(0x800, 2), pan(0, 3)),
		"all flags":      misc(pan(0x800, 1).With(^uint32(et.Compressed))),
		"compressed":     misc(pan(0x800, 1).With(et.Compressed)),
		"misplaced":      misc(ref, et.Group(6, 0x999, et.Group(77, 1)), et.Record("zz\x01z", 0x803)),
		"unknown groups": pluginOf(nil, et.Top("ZZZZ"), et.Top("MISC"), et.Top("MISC"), pan(0x800, 1)),
		"NaN in a point": pluginOf(nil, et.Interiors(et.Interior(0x801, "Hall", ref))),
		"no master size": et.Plugin{Fields: []et.Field{et.Text("MAST", "A.esm")}}.Bytes(),
		"localised":      et.Plugin{Flags: 0x80}.Bytes(et.Top("MISC", pan(0x800, 1, et.Sub("FULL", 7)))),
	} {
		t.Run(name, func(t *testing.T) { wantTrip(t, data, asMod) })
	}
}

// randomPlugin has subrecords of the usual signatures, with any length and content, in any order.
func randomPlugin(random *rand.Rand, g game.Game) []byte {
	signatures := strings.Fields("EDID FULL DATA DNAM OBND MODL KSIZ KWDA CTDA EFID EFIT VMAD NAME XCLC TIFC ZZZZ")
	id := uint32(0x01000800)
	record := func(recordType string) et.Node {
		var fields []et.Field
		for range random.IntN(6) {
			data := make([]byte, []int{0, 1, 4, 4, 8, 12, 24, 32}[random.IntN(8)])
			for i := range data {
				data[i] = byte(random.Uint32() >> random.IntN(48))
			}
			fields = append(fields, et.Sub(signatures[random.IntN(len(signatures))], data))
		}
		id++
		return et.Record(recordType, id, fields...).With(random.Uint32() & random.Uint32())
	}
	return et.Plugin{Game: g, Masters: []string{"A.esm"}, Flags: random.Uint32() & 0x781}.Bytes(
		et.Top("WEAP", record("WEAP"), record("WEAP")), et.Top("SPEL", record("SPEL")),
		et.Interiors(record("CELL"), et.Group(6, id, et.Group(9, id, record("REFR"), record("ACHR")))),
		et.Top("WRLD", et.World(0x900, nil, et.Exterior(0x901, random.IntN(99)-50, 3, record("REFR")))),
		et.Top("DIAL", record("DIAL"), et.Group(7, id, record("INFO"))))
}

func TestRandomPluginsSurviveText(t *testing.T) {
	for seed := range uint64(160) {
		g := game.All()[seed%uint64(len(game.All()))]
		data := randomPlugin(rand.New(rand.NewPCG(seed, 18)), g)
		t.Run(fmt.Sprint(seed), func(t *testing.T) { wantTrip(t, data, esm.DecodeOptions{Name: "Mod.esp", Game: g}) })
	}
}

func TestOneChangedValueIsOneChangedLine(t *testing.T) {
	lines := func(weight, x float32, name string, keyword uint32) []string {
		return strings.Split(textOf(t, pluginOf([]string{"A.esm"},
			et.Top("MISC", pan(0x800, weight, et.Text("FULL", name), keywords(0x900, keyword))),
			et.Interiors(et.Interior(0x801, "Hall", et.Ref(0x802, 0x800, [3]float32{x}, [3]float32{})))), asMod), "\n")
	}
	before := lines(1, 1, "Pan", 0x901)
	for i, after := range [][]string{
		lines(2.5, 1, "Pan", 0x901), lines(1, -7, "Pan", 0x901), lines(1, 1, "Pan", 0),
		lines(1, 1, strings.Repeat("A long\r\nname ", 50), 0x901),
	} {
		changed := 0
		for at := range min(len(before), len(after)) {
			if before[at] != after[at] {
				changed++
			}
		}
		if changed != 1 || len(after) != len(before) {
			t.Errorf("change %d alters %d lines, and %d become %d", i, changed, len(before), len(after))
		}
	}
}

// manyPans is large enough to be read in several pieces.
func manyPans() []byte {
	var records []et.Node
	for id := range uint32(300) {
		records = append(records, pan(0x800+id, 1.5, et.Text("FULL", "Po\xeale"), keywords(0x900)))
	}
	return pluginOf(nil, et.Top("MISC", records...))
}

func TestTextAsEditorsSaveItReadsTheSame(t *testing.T) {
	data := manyPans()
	text := textOf(t, data, asMod)
	utf16 := func(order unicode.Endianness) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
	}
	front, records, _ := strings.Cut(text, "records:\n")
	shared := strings.ReplaceAll(text, "    keywords:\n    - 000900:Mod.esp\n", "    keywords: *k\n")
	for name, saved := range map[string]string{
		"BOM":             "\ufeff" + text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16":          utf16(unicode.LittleEndian),
		"UTF-16 BE":       utf16(unicode.BigEndian),
		"trailing blanks": strings.ReplaceAll(text, "\n", " \t\n"),
		"blank lines":     "\n" + strings.ReplaceAll(text, "\n", "\n\n"),
		"no last end":     strings.TrimSpace(text),
		"comments":        "# A\n" + strings.ReplaceAll(text, "\n", " # b: [\n# c\n"),
		"markers":         "%YAML 1.1\n---\n" + text + "...\n",
		"empty document":  text + "---\n",
		"indented list":   front + "records:\n" + regexp.MustCompile(`(?m)^`).ReplaceAllString(records, "   "),
		"lone dashes":     strings.ReplaceAll(text, "\n- ", "\n-\n  "),
		"records first":   "records:\n" + records + front,
		"sorted":          resaved(t, text, yaml.Marshal),
		"flow":            resaved(t, text, json.Marshal),
		"aliases":         replaced(t, shared, "*k", "&k [000900:Mod.esp]"),
		"merge":           replaced(t, text, "      value: 7\n", "      <<: {value: 7, weight: 9}\n"),
	} {
		t.Run(name, func(t *testing.T) { wantBytes(t, built(t, saved), data) })
	}
}

const front = "byrokit_plugin: 1\ngame: sse\nname: Mod.esp\nrecords:\n"

func TestASeparateAccentJoinsItsLetter(t *testing.T) {
	const pan = front + "- {type: MISC, key: 000800:Mod.esp, fields: {name: %s}}\n"
	wantBytes(t, built(t, fmt.Sprintf(pan, "Poe\u0302le")), must(built(t, fmt.Sprintf(pan, "Po\u00eale")).Bytes()))
}

func TestTypedRecordsGetTheirGroupsAndCounts(t *testing.T) {
	plugin := built(t, front+`
- {type: MISC, key: 000800:Mod.esp, fields: {keywords: [000900:Mod.esp, 000901:Mod.esp], editor_id: Pan}}
- {type: REFR, key: 000806:Mod.esp, parent: 000802:Mod.esp, flags: [persistent]}
- {type: WRLD, key: 000801:Mod.esp}
- {type: CELL, key: 000802:Mod.esp, fields: {grid: {x: -9, y: 40}}}
- {type: REFR, key: 000803:Mod.esp}
- {type: DIAL, key: 000804:Mod.esp, fields: {response_count: auto}}
- {type: INFO, key: 000805:Mod.esp}
- {type: misc, key: 000807:mod.esp, fields: null}
`)
	want := pluginOf(nil,
		et.Top("MISC", et.Record("MISC", 0x800, et.Text("EDID", "Pan"), keywords(0x900, 0x901)),
			et.Record("MISC", 0x807)),
		et.Top("WRLD", et.World(0x801, nil, et.Group(4, 0xFFFF0001, et.Group(5, 0xFFFE0005,
			et.Cell(0x802, []et.Field{et.Sub("XCLC", -9, 40)},
				et.Record("REFR", 0x806).With(et.Persistent), et.Record("REFR", 0x803)))))),
		et.Top("DIAL", et.Record("DIAL", 0x804, et.Sub("TIFC", 1)), et.Group(7, 0x804, et.Record("INFO", 0x805))))
	if next := must(plugin.Header.Get("summary.next_object")); next != "2056" {
		t.Errorf("the next object is %s", next)
	}
	check(t, errors.Join(plugin.Header.Set("summary.next_object", "0x800"), plugin.Header.Unset("author")))
	wantBytes(t, plugin, want)
}

func TestEditsOfAnExportedText(t *testing.T) {
	ref := func(id uint32) et.Node { return et.Record("REFR", id, et.Sub("NAME", 0x800)) }
	plugin := func(own uint32, masters []string, odd et.Field, refs ...et.Node) []byte {
		return pluginOf(masters,
			et.Top("MISC", et.Record("MISC", own|0x800, et.Sub("DATA", 7, 1.0), odd)),
			et.Interiors(et.Interior(0x834, "Hall", refs...)))
	}
	a, name := []string{"A.esm"}, et.Text("EDID", "Pan")
	text := textOf(t, plugin(1<<24, a, name, ref(0x901)), asMod)
	wantBytes(t, built(t, text+"- {type: REFR, key: 000902:A.esm, fields: {base: 000800:A.esm}}"),
		plugin(1<<24, a, name, ref(0x901), ref(0x902)))
	wantBytes(t, built(t, replaced(t, text, "records:", "    - file: B.esm\nrecords:")),
		plugin(2<<24, []string{"A.esm", "B.esm"}, name, ref(0x901)))

	// The record's subrecords are out of order. Those that it had stay so, and new ones get their count.
	edited := built(t, replaced(t, text, "    editor_id: Pan\n", "    editor_id: Pan\n    keywords: [000900:A.esm]\n"))
	want := slices.Concat(keywords(0x900), et.Sub("DATA", 7, 1.0), name)
	if got := must(must(edited.Find("Pan")).Data()); !bytes.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMastersCannotChangeUnderRawFormIDs(t *testing.T) {
	for _, c := range []struct {
		raw      uint32
		old, new string
		refused  bool
	}{
		{0x01000800, "records:", "    - file: B.esm\nrecords:", true},
		{0x01000999, "records:", "    - file: B.esm\nrecords:", false}, // no record has it
		{0x00000900, "records:", "    - file: B.esm\nrecords:", false}, // A.esm stays first
		{0x00000900, "masters:\n", "masters:\n    - file: B.esm\n", true},
	} {
		data := pluginOf([]string{"A.esm"}, et.Top("MISC", pan(0x01000800, 1, et.Sub("ZZZZ", c.raw))))
		_, err := document.ParseYAML(t.Context(), []byte(replaced(t, textOf(t, data, asMod), c.old, c.new)))
		named := errors.Is(err, document.ErrUndecoded) && strings.Contains(err.Error(), "MISC 000800:Mod.esp")
		if c.refused && !named || !c.refused && err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestMistakesGetTheLineTheFieldAndWhatIsAllowed(t *testing.T) {
	const misc = front + "- type: MISC\n  key: 000800:Mod.esp\n"
	const fields = misc + "  fields:\n"
	for _, c := range [][2]string{
		{"", "not the text of a plugin"},
		{"- a\n", "not the text of a plugin"},
		{"byrokit_plugin: 2\n", `line 1: version "2"`},
		{"byrokit_plugin: 1\nname: A.esp\n", "game: it is missing"},
		{"byrokit_plugin: 1\ngame: doom\nname: A.esp\n", "line 2: game: .*oblivion"},
		{fields + "    label: Pan\n", `line 8: .*no field "label" \(allowed: editor_id.*in record MISC 000800`},
		{fields + "    data:\n      weight: 2,5\n", `line 9: data.weight: "2,5" is not a 32-bit number`},
		{fields + "    data: {value: 99999999999}\n", `line 8: data.value: .* from -?\d+ to \d+`},
		{fields + "    name: a\n    name: b\n", `line 9: .*"name" is given twice`},
		{fields + "    keywords:\n    - 000800:B.esm\n", `line 9: keywords\[0\]: "B.esm" is neither`},
		{fields + "    name: 鍋\n", "line 8: name: .*windows-1252 has no"},
		{fields + "    name: Po\xeale\n", "line 8 is not UTF-8"},
		{fields + "    name: \x1b\n", "line 8 has a control character"},
		{fields + "    name: !Pan a\n", "line 8: .*tag"},
		{fields + "    name: a: b\n", "line 8: it is not valid YAML"},
		{fields + "\tname: a\n", "line 8: .*indent with spaces"},
		{fields + "    name:\u00a0a\n    model: {}\n", "line 8: .*no-break space"},
		{fields + `    model: {path: "armor\new.nif"}`, "line 8: model.path: .*control character.*backslash twice"},
		{fields + `    model: {path: "armor\Iron.nif"}`, "line 8: .*backslash twice"},
		{fields + `    model: {path: "armor\unique.nif"}`, "line 8: .*backslash twice"},
		{strings.Replace(fields, "records:", "header: {flags: localized}\nrecords:", 1) + "    name: Pan\n",
			"line 9: name: .*localised.*string tables"},
		{misc + "  flags: deletd\n", `line 7: flags: .*allowed: .*did you mean "deleted"`},
		{misc + "  name: Pan\n", `line 7: "name" is not a part of a record \(allowed: type, key`},
		{misc + misc[len(front):], "line 8: key: the record in line 5 .* 000801:Mod.esp"},
		{misc + "- type: MISC\n", "line 7: key: it is missing.* 000801:Mod.esp"},
		{misc + "---\na: b\n", "line 8: a second YAML document"},
		{front + "- type: WEPN\n", `line 5: type: "WEPN" is not .*WEAP`},
		{front + "- group: WEPN\n", `line 5: group: "WEPN" is not .*WEAP`},
		{front + "- group: cell-children 000800:Mod.esp\n", "line 5: group: .*must follow that record"},
		{front + "- {type: REFR, key: 000800:Mod.esp}\n", "line 5: parent: a REFR needs the key of its CELL"},
		{front + "- {type: REFR, key: 000800:Mod.esp, parent: 000801:Mod.esp}\n", "line 5: parent: .*no record"},
		{front + "- type: SPEL\n  key: 000800:Mod.esp\n  fields:\n    effects: [{base: none}, {}]\n",
			"line 8: effects: its 2 items would be read back as 1"},
	} {
		_, err := document.ParseYAML(t.Context(), []byte(c[0]))
		if err == nil || !regexp.MustCompile(c[1]).MatchString(err.Error()) {
			t.Errorf("%q gives %v, not %s", c[0], err, c[1])
		}
	}
}

func TestYAMLsOwnWordsForFloatsAreRead(t *testing.T) {
	for word, want := range map[string]string{".inf": "+Inf", "-.Inf": "-Inf", ".NaN": "NaN"} {
		plugin := built(t, front+"- {type: MISC, key: 000800:Mod.esp, fields: {data: {weight: "+word+"}}}\n")
		got, _ := must(plugin.Find("000800:Mod.esp")).Get("data.weight")
		if got != want {
			t.Errorf("%s is read as %s", word, got)
		}
	}
}

func TestAPathWithALineEndSurvivesText(t *testing.T) {
	wantTrip(t, et.Plugin{}.Bytes(et.Top("STAT", et.Record("STAT", 0x800, et.Text("MODL", "a.nif\r\n")))), asMod)
}

func TestLinesAreRightInEveryPiece(t *testing.T) {
	lines := strings.Split(textOf(t, manyPans(), asMod), "\n")
	for at, line := range lines {
		if !strings.Contains(line, "weight") || at%29 != 0 {
			continue
		}
		for _, wrong := range []string{"      weight: heavy", "      weight: a: b"} {
			text := strings.Join(slices.Replace(slices.Clone(lines), at, at+1, wrong), "\n")
			_, err := document.ParseYAML(t.Context(), []byte(text))
			if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("line %d: ", at+1)) {
				t.Errorf("%q in line %d: %v", wrong, at+1, err)
			}
		}
	}
}

func TestCostlyTextsAreRefused(t *testing.T) {
	doubling := "a0: &a0 [x, x]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for want, text := range map[string]string{
		"aliases that stand for": doubling,
		"line 1: values nested":  "a: &a [*a]\n",
		"nested more than":       strings.Repeat("[", 5000) + strings.Repeat("]", 5000),
		"a million values":       "[" + strings.Repeat("a,", 3<<20) + "]",
	} {
		_, err := document.ParseYAML(t.Context(), []byte(text))
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTextStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, writeErr := must(document.Parse(manyPans(), asMod)).YAML(ctx)
	_, readErr := document.ParseYAML(ctx, []byte(front))
	if !errors.Is(writeErr, context.Canceled) || !errors.Is(readErr, context.Canceled) {
		t.Errorf("got %v and %v", writeErr, readErr)
	}
}

func TestCompareNoticesEachKindOfDifference(t *testing.T) {
	data := pluginOf(nil, et.Top("MISC", pan(0x800, 1)))
	for i, change := range []func(*document.Group, *document.Record){
		func(g *document.Group, _ *document.Record) { g.Stamp++ },
		func(g *document.Group, _ *document.Record) { g.Items[0] = document.Item{Group: new(document.Group)} },
		func(_ *document.Group, r *document.Record) { r.Extra++ },
		func(_ *document.Group, r *document.Record) { r.Flags++ },
		func(_ *document.Group, r *document.Record) { check(t, r.Set("data.value", "8")) },
	} {
		changed := must(document.Parse(data, asMod))
		change(changed.Items[0].Group, must(changed.Find("Pan")))
		if must(document.Parse(data, asMod)).Compare(changed) == nil {
			t.Errorf("change %d is not noticed", i)
		}
	}
}

// FuzzText builds a plugin from any text. What it builds must survive the trip through text in turn.
func FuzzText(f *testing.F) {
	f.Add(front + "- {type: MISC, key: 000800:Mod.esp, flags: deleted, fields: {keywords: [none], _ZZZZ: 00}}\n")
	f.Add(front + "- type: WRLD\n  key: 00000900\n- {type: CELL, key: 00000901, fields: {grid: {x: 1}}}\n" +
		"- group: cell-children\n- group: temporary\n  depth: 1\n- {type: REFR, key: 00000902, parent: 00000901}\n")
	f.Add("byrokit_plugin: 1\ngame: starfield\nname: M.esm\nencoding: utf-8\nmaster_scales: {A.esm: light}\n" +
		"raw_ids: itself\nheader: {fields: {masters: [{file: A.esm}]}}\nrecords:\n" +
		"- {type: QUST, key: 800:A.esm, fields: &a {_raw: 0008000001}}\n- {type: DIAL, key: 801:M.esm, fields: *a}\n")
	f.Fuzz(func(t *testing.T, text string) {
		plugin, err := document.ParseYAML(t.Context(), []byte(text))
		if err != nil {
			return
		}
		check(t, plugin.Compare(built(t, string(must(plugin.YAML(t.Context()))))))
	})
}

// FuzzPluginAsText takes any plugin that parses through text.
func FuzzPluginAsText(f *testing.F) {
	for g := range uint8(len(game.All())) {
		f.Add(g, et.Plugin{Game: game.All()[g], Masters: []string{"A.esm"}}.Bytes(
			et.Top("MISC", pan(0x800, 1, keywords(0x900))),
			et.Interiors(et.Interior(0x801, "A", et.Record("REFR", 0x802)))))
	}
	f.Fuzz(func(t *testing.T, g uint8, data []byte) {
		options := esm.DecodeOptions{Name: "Mod.esp", Game: game.All()[int(g)%len(game.All())]}
		plugin, err := document.Parse(data, options)
		if err != nil {
			return
		}
		text, err := plugin.YAML(t.Context())
		if err == nil { // a record may not inflate
			check(t, plugin.Compare(built(t, string(text))))
		}
	})
}

func BenchmarkText(b *testing.B) {
	plugin := must(document.ReadFile("../../testdata/Data/Base.esm", esm.DecodeOptions{}))
	text := must(plugin.YAML(b.Context()))
	b.Run("write", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			must(plugin.YAML(b.Context()))
		}
	})
	b.Run("read", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			must(document.ParseYAML(b.Context(), text))
		}
	})
}
