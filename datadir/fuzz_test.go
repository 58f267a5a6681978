package datadir

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

// FuzzText gives the same bytes to the readers of plugin lists, ini files and Steam's files.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"# list\r\n*A.esp\r\n\"B.esm.ghost\" # why\r\n", "\xff\xfe*\x00A\x00.\x00e\x00s\x00l\x00",
		"[Archive]\nsArchiveList = A.bsa, \"B.bsa\" ; why\n", `"libraryfolders" { "0" { "path" "C:\\Steam" } }`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		content, err := decodeText(bytes.NewReader(data))
		if err != nil {
			return
		}
		plugins, _ := parseList(content)
		again, _ := parseList("\n " + strings.NewReplacer("\r\n", " \n", "\r", " \n", "\n", " \r\n").Replace(content))
		if !slices.EqualFunc(plugins, again,
			func(a, b listed) bool { return a.name == b.name && a.starred == b.starred }) {
			t.Errorf("other line ends and spaces turn %v into %v", plugins, again)
		}
		ini := settings{}
		ini.merge("a.ini", content)
		for _, v := range ini {
			if slices.Contains(v.names(), "") {
				t.Errorf("%q lists an empty name", v.value)
			}
		}
		parsePairs(content)
	})
}

// FuzzQuestions asks every question of a sample plugin after a few edits, each an offset of two bytes and a new value.
// The input is the edits and not the plugin, because the fuzzer shrinks every input that reaches new code, at a cost
// that grows with the square of its size: for a whole plugin that stalls the run until its time is up.
func FuzzQuestions(f *testing.F) {
	const editSize, mostEdits = 3, 8
	town := installtest.Town()["Skyrim.esm"]
	f.Add([]byte{}, uint8(game.SkyrimSE))
	f.Add([]byte{0, 2, 8}, uint8(game.FalloutNV))
	f.Fuzz(func(t *testing.T, edits []byte, g uint8) {
		if len(edits)%editSize != 0 || len(edits) > editSize*mostEdits {
			return
		}
		data := bytes.Clone(town)
		for edit := range slices.Chunk(edits, editSize) {
			data[int(binary.LittleEndian.Uint16(edit))%len(data)] = edit[2]
		}
		askEverything(t, data, g)
	})
}

func askEverything(t *testing.T, data []byte, g uint8) {
	file, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return
	}
	ctx := context.Background()
	order, err := esm.NewLoadOrder(ctx, game.Game(g), []esm.Source{{Name: "A.esm", File: file}},
		esm.Options{AllowMissingMasters: true, Workers: 1})
	if err != nil {
		return
	}
	for label, err := range Search(ctx, order, Query{Pattern: "*"}) {
		if _, ok := order.Winner(label.ID); !ok && err == nil {
			t.Errorf("%s is found and has no version", label)
		}
	}
	_, _ = Cells(ctx, order, 0)
	for form := range order.Forms() {
		_, _ = History(order, form.ID)
		if cell, err := esm.Get[*esm.Cell](order, form.ID); err == nil {
			_, _ = ListCell(t.Context(), order, cell)
		}
		actor, err := Dress(order, form.ID, DressOptions{})
		if err == nil &&
			slices.ContainsFunc(actor.Items, func(item Item) bool { return item.Worn && item.DisplacedBy != "" }) {
			t.Errorf("%s wears a displaced item", actor.Label)
		}
	}
}
