package esm_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

func verify(tb testing.TB, data []byte, workers int) (esm.Contents, error) {
	tb.Helper()
	f, err := newFile(data)
	if err != nil {
		return esm.Contents{}, err
	}
	return f.Verify(tb.Context(), esm.VerifyOptions{Workers: workers})
}

func TestHeaderNamesItsGames(t *testing.T) {
	for _, c := range []struct {
		plugin et.Plugin
		want   string
	}{
		{et.Plugin{Game: game.Oblivion}, "[oblivion]"},
		{et.Plugin{Game: game.Fallout3}, "[fo3 fnv skyrim]"},
		{et.Plugin{Game: game.Fallout3, Masters: []string{"FALLOUT3.ESM"}}, "[fo3]"},
		{et.Plugin{Game: game.FalloutNV, Masters: []string{"FalloutNV.esm", "Fallout3.esm"}}, "[fnv]"},
		{et.Plugin{Game: game.Skyrim, Version: 0.94}, "[skyrim sse]"},
		{et.Plugin{Game: game.Skyrim, Flags: 0x200}, "[sse]"},
		{et.Plugin{Game: game.SkyrimSE, Masters: []string{"Skyrim.esm"}}, "[sse]"},
		{et.Plugin{Game: game.Fallout4}, "[fo4]"},
		{et.Plugin{Game: game.Fallout76}, "[fo76]"},
		{et.Plugin{Game: game.Starfield}, "[starfield]"},
		{et.Plugin{Game: game.Fallout3, Version: 0.1}, "[]"},
	} {
		games := source(t, "", c.plugin.Bytes()).File.Header.Games()
		equal(t, c.plugin.Game.String(), fmt.Sprintf("%v", games), c.want)
	}
}

func TestKindFollowsTheGame(t *testing.T) {
	for _, c := range []struct {
		game  game.Game
		name  string
		flags esm.Flags
		want  esm.Kind
	}{
		{game.Skyrim, "a.esm", 0x200, esm.Kind{}},
		{game.FalloutNV, "a.esp", 0x81, esm.Kind{Master: true}},
		{game.SkyrimSE, "a.esp", 0x280, esm.Kind{Scale: game.Light, Localized: true}},
		{game.Fallout4, "a.ESL.Ghost", 0, esm.Kind{Scale: game.Light, Master: true}},
		{game.Starfield, "a.esp", 0x500, esm.Kind{Scale: game.Light}},
		{game.Starfield, "a.esm", 0x600, esm.Kind{Scale: game.Medium, Master: true}},
		{game.Starfield, "a.esl", 0xA00, esm.Kind{Master: true, Update: true, Blueprint: true}},
	} {
		h := esm.Header{Flags: c.flags, Masters: []string{"b.esm"}}
		equal(t, fmt.Sprint(c.game, c.name, c.flags), h.Kind(c.game, c.name), c.want)
	}
}

func TestWalk(t *testing.T) {
	for _, g := range []game.Game{game.Oblivion, game.SkyrimSE} {
		data := et.Plugin{Game: g, Fields: []et.Field{et.Sub("ONAM", make([]byte, 70000))}}.Bytes(
			et.Top("GMST"),
			et.Top("IMAD", et.Record("IMAD", 0x800, et.Sub("\x00IAD", make([]byte, 200000)),
				et.Sub("DNAM")).With(et.Compressed)),
			et.Interiors(et.Interior(0x801, "A", et.Record("REFR", 0x802).With(et.Deleted|et.Compressed))),
		)
		var got []string
		w := source(t, "", data).File.Walk()
		for w.Next() {
			line := fmt.Sprint(len(w.Parents()), " ")
			if group, ok := w.Group(); ok {
				got = append(got, line+group.String())
				continue
			}
			record, err := w.Record()
			line += fmt.Sprint(record.Type, " ", err)
			for s := range record.Subrecords() {
				line += fmt.Sprintf(" %s:%d", s.Type, len(s.Data))
			}
			got = append(got, line)
		}
		equal(t, "error", w.Err(), nil)
		equal(t, g.String(), got, []string{
			"0 top GMST", "0 top IMAD", `1 IMAD <nil> \x00IAD:200000 DNAM:0`, "0 top CELL", "1 interior block 0",
			"2 interior sub-block 0", "3 CELL <nil> EDID:2 DATA:2", "3 cell children 00000801",
			"4 temporary children 00000801", "5 REFR <nil>",
		})
	}
}

func TestEveryCutIsCorruptOrEndsATopGroup(t *testing.T) {
	first := et.Top("STAT", static(0x800, "A").With(et.Compressed))
	data := needs("A.esm").Bytes(first, et.Interiors(et.Interior(0x801, "B")))
	whole := []int{len(needs("A.esm").Bytes()), len(needs("A.esm").Bytes(first))}
	for n := range len(data) {
		_, err := verify(t, data[:n], 1)
		_, corrupt := errors.AsType[*diag.CorruptError](err)
		cutShort := corrupt && errors.Is(err, io.ErrUnexpectedEOF)
		if slices.Contains(whole, n) != (err == nil) || err != nil && !cutShort {
			t.Errorf("cut at %d: %v", n, err)
		}
	}
}

func TestDamage(t *testing.T) {
	const group, record, body = 42, 66, 90
	patch := func(flags uint32, at int, values ...any) []byte {
		data := needs().Bytes(et.Top("STAT", static(0x800, "Something").With(flags)))
		copy(data[at:], et.Pack(values...))
		return data
	}
	for want, data := range map[string][]byte{
		"more than 262144 subrecords": needs().Bytes(et.Top("STAT",
			et.Record("STAT", 0x800, make([]byte, 6<<19)).With(et.Compressed))),
		"not a plugin":                           patch(0, 0, "JUNK"),
		"unsupported: a Morrowind":               patch(0, 0, "TES3"),
		"no HEDR":                                patch(0, 24, "XEDR"),
		"offset 4: its size":                     patch(0, 4, -1),
		"offset 42: its size, 0 bytes":           patch(0, group+4, 0),
		"STAT 00000800 at offset 66: unexpected": patch(0, record+4, -1),
		"offset 90: unexpected EOF: subrecord":   patch(0, body+4, uint16(11)),
		"too few for a subrecord":                patch(0, body+4, uint16(9)),
		"an XXXX must":                           patch(0, body, "XXXX"),
		"cannot inflate":                         patch(et.Compressed, body, -1),
		"cannot inflate to the stated":           patch(et.Compressed, body, 1<<20),
		"offset 66: compressed data":             patch(et.Compressed, body, 6),
	} {
		_, err := verify(t, data, 1)
		failsWith(t, err, want)
	}
}

func TestMillionDeepGroups(t *testing.T) {
	const depth = 1_000_000
	data := needs().Bytes()
	head := et.Pack("GRUP", 0, 0, 2, 0, 0)
	for i := range depth {
		binary.LittleEndian.PutUint32(head[4:], uint32(24*(depth-i)))
		data = append(data, head...)
	}
	_, err := verify(t, data, 2)
	failsWith(t, err, "offset 1578", "nested more than 64 deep")
	_, err = esm.NewLoadOrder(t.Context(), game.SkyrimSE, []esm.Source{source(t, "Deep.esp", data)}, esm.Options{})
	failsWith(t, err, "Deep.esp", "nested more than 64 deep")
}

func TestWrongChecksumIsAWarning(t *testing.T) {
	data := needs().Bytes(et.Top("STAT", static(0x800, "Sound").With(et.Compressed)))
	data[len(data)-1]++
	contents, err := verify(t, data, 1)
	if err != nil || len(contents.Warnings) != 1 || contents.Warnings[0].Code != esm.WarnChecksum {
		t.Errorf("got %v, %v", contents, err)
	}
	o := load(t, game.SkyrimSE, esm.Options{}, source(t, "A.esm", data))
	equal(t, "editor ID", get[*esm.Static](t, o, 0x800).EditorID, "Sound")
	equal(t, "warnings", len(o.Warnings()), 1)
}

func TestVerifyDoesNotDependOnWorkers(t *testing.T) {
	var records []et.Node
	for i := range uint32(3000) {
		records = append(records, et.Record("STAT", 0x05000800+i, et.Sub("GOOD", make([]byte, i%700)), et.Sub("MORE")))
	}
	records[1500] = et.Record("STAT", 0x800, et.Sub("NVMI", make([]byte, 3<<20)), et.Sub("MORE"))
	records[1501] = records[1500].With(et.Compressed)
	data := needs().Bytes(et.Top("STAT", records...))
	damaged := bytes.Clone(data)
	copy(damaged[len(data)-400000:], bytes.ReplaceAll(data[len(data)-400000:], []byte("MORE\x00"), []byte("MORE\x09")))
	_, firstFault := verify(t, damaged, 1)
	failsWith(t, firstFault, "subrecord MORE")
	alone, _ := verify(t, data, 1)
	var codes []diag.Code
	for _, warning := range alone.Warnings {
		codes = append(codes, warning.Code)
	}
	odd := esm.WarnUnexplained
	equal(t, "codes", codes, []diag.Code{esm.WarnMasterIndex, odd, odd, odd})
	for _, workers := range []int{2, 8} {
		got, err := verify(t, data, workers)
		equal(t, "error", err, nil)
		equal(t, "counts", []int{got.Groups, got.Records, got.Subrecords}, []int{1, 3000, 6000})
		equal(t, "warnings", got.Warnings, alone.Warnings)
		_, err = verify(t, damaged, workers)
		equal(t, "first fault", fmt.Sprint(err), fmt.Sprint(firstFault))
	}
}

func TestShrinkingFileIsAnError(t *testing.T) {
	data := needs().Bytes(et.Top("STAT", static(0x800, "A"), static(0x801, "B")))
	f, err := esm.NewFile(bytes.NewReader(data[:len(data)-3]), int64(len(data)))
	if err == nil {
		_, err = f.Verify(t.Context(), esm.VerifyOptions{})
	}
	failsWith(t, err, "00000801", "shrunk")
}

func TestFlagNames(t *testing.T) {
	equal(t, "STAT", esm.Flags(0x18020).Names(game.SkyrimSE, "STAT"),
		[]string{"deleted", "visible-when-distant", "random-animation-start"})
	equal(t, "REFR", esm.Flags(0x80008C00).Names(game.Oblivion, "REFR"),
		[]string{"persistent", "initially-disabled", "visible-when-distant", "0x80000000"})
	equal(t, "sse", esm.Flags(0x201).Names(game.SkyrimSE, "TES4"), []string{"master", "light"})
	equal(t, "starfield", esm.Flags(0x300).Names(game.Starfield, "TES4"), []string{"light", "update"})
}
