package schema

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/game"
)

// packed stores values one after another. An int takes four bytes, and a string has a 16-bit length before it.
func packed(values ...any) []byte {
	var data []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			data = le.AppendUint32(data, uint32(v))
		case string:
			data = append(le.AppendUint16(data, uint16(len(v))), v...)
		default:
			data, _ = binary.Append(data, le, v)
		}
	}
	return data
}

func packedSub(signature string, values ...any) []byte {
	data := packed(values...)
	return append(subrecord.AppendFrame(nil, signature, len(data)), data...)
}

// actorCase is a record with all its links, and the spelling of some of its values.
type actorCase struct {
	name       string
	game       game.Game
	recordType string
	subrecords [][]byte
	links      []int64
	values     map[string]string
}

func (c actorCase) run(t *testing.T) {
	context := &Context{Game: c.game, Key: func(id uint32) string { return fmt.Sprintf("%06X:A.esm", id) }}
	header, data := Header{Type: c.recordType, Version: 131}, slices.Concat(c.subrecords...)
	var r Record
	r.Decode(context, header, data)
	if len(r.Problems()) > 0 {
		t.Errorf("problems: %v", r.Problems())
	}
	var links []int64
	for link := range r.Root().Links() {
		links = append(links, link.Int())
	}
	links = slices.DeleteFunc(links, func(id int64) bool { return id == 0 })
	if !slices.Equal(links, c.links) {
		t.Errorf("links are %X, want %X", links, c.links)
	}
	for path, want := range c.values {
		got := r.Root().Get(path).String()
		if got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	draft := r.Draft()
	rebuilt, err := Build(context, header, draft)
	if err != nil || draft.part(rawName) != nil || !bytes.Equal(rebuilt, data) {
		t.Errorf("the record does not come back from its fields: %v", err)
	}
}

func TestConditionsReadAsOneLine(t *testing.T) {
	const one = 0x3F800000
	for _, c := range []struct {
		game                   game.Game
		flags, value, function int
		rest                   []int // both parameters, run_on, the reference and run_on_which
		links                  []int64
		line                   string
	}{
		{game.Skyrim, 1, one, 72, []int{7, 9, 0, 9, -1}, []int64{7}, "Subject.GetIsID(000007:A.esm) == 1 OR"},
		{game.Skyrim, 0x64, 5, 14, []int{24, 0, 2, 8, -1}, []int64{5, 8},
			"(000008:A.esm).GetActorValue(health) >= 000005:A.esm"},
		{game.Fallout4, 0x80, one, 14, []int{24, 0, 1, 0, -1}, []int64{24}, "Target.GetValue(000018:A.esm) < 1"},
		{game.Skyrim, 2, 0, 1, []int{3, 0, 5, 0, 4}, nil, "Alias(4).GetDistance(alias 3) == 0"},
		{game.Skyrim, 8, 0, 1, []int{3, 0, 0, 0, -1}, nil, "Subject.GetDistance(input 3) == 0"},
		{game.Fallout4, 2, 0, 161, []int{3, 0, 0, 0, -1}, nil, "Subject.GetIsCurrentPackage(alias 3) == 0"},
		{game.Fallout4, 2, 0, 161, []int{3, 0, 5, 0, 1}, []int64{3}, "Alias(1).GetIsCurrentPackage(000003:A.esm) == 0"},
		{game.Fallout4, 0, 0, 576, []int{0x314C0003, 6, 7, 0, 0x3152}, []int64{6},
			"EventData(R1).GetEventData(HasKeyword:L1, 000006:A.esm) == 0"},
		{game.Starfield, 0x20, 0, 46, []int{0, 0, 4, 0, 6}, []int64{6}, "LinkedReference(000006:A.esm).GetDead() != 0"},
		{game.Fallout3, 0, 0, 408, []int{0, 6, 0, 0}, []int64{6}, "Subject.GetVATSValue(weapon-is, 000006:A.esm) == 0"},
		{game.Fallout3, 0, 0, 408, []int{5, 25}, nil, "Subject.GetVATSValue(target-part, 25) == 0"},
		{game.FalloutNV, 0, 0, 106, []int{0, 0, 2, 9}, nil, "Subject.IsFacingUp() == 0"},
		{game.Oblivion, 2, 0, 1, []int{3, 0, 9}, []int64{3}, "Target.GetDistance(000003:A.esm) == 0"},
		{game.Oblivion, 0, 0, 9999, []int{3, 0, 0}, nil, "Subject.Function9999(0x3, 0x0) == 0"},
	} {
		values := []any{c.flags, c.value, c.function}
		for _, value := range c.rest {
			values = append(values, value)
		}
		test := [][]byte{packedSub("CTDA", values...)}
		t.Run(c.line, actorCase{"", c.game, "INFO", test, c.links, map[string]string{"conditions[0]": c.line}}.run)
	}
}

func TestConditionFunctionsAreStatedOnce(t *testing.T) {
	kinds := parameterKinds()
	for _, g := range game.All() {
		stated := 0
		for _, run := range slices.Concat(gameFunctions, extenderFunctions) {
			if run.games.has(g) {
				stated += len(strings.Fields(run.list))
			}
		}
		table := functionTables[g]()
		if stated != len(table.parameters) {
			t.Errorf("%s: %d functions share %d numbers", g, stated, len(table.parameters))
		}
		for index, pair := range table.parameters {
			for _, kind := range pair {
				if kinds[kind] == nil && kind != "value" && kind != "vats-value" {
					t.Errorf("%s: function %d has a parameter of the unknown kind %q", g, index, kind)
				}
			}
		}
	}
}

func TestLayoutsThatDependOnContext(t *testing.T) {
	type (
		b = uint8
		w = uint16
	)
	s := packedSub
	for _, c := range []actorCase{
		{"old scripts have no status, and the form first", game.Skyrim, "MGEF", [][]byte{
			s("VMAD", w(3), w(1), w(1), "S", w(1), "P", b(1), 7, w(2), w(0)),
		}, []int64{7}, map[string]string{"papyrus.scripts[0].properties[0].value": "alias 2 of 000007:A.esm"}},
		{"structs nest", game.Fallout4, "MGEF", [][]byte{
			s("VMAD", w(6), w(2), w(1), "S", b(0), w(1), "P", b(17), b(1), 1, 1, "M", b(7), b(1), 1,
				"N", b(1), b(1), w(0), w(0xFFFF), 7),
		}, []int64{7}, map[string]string{"papyrus.scripts[0].properties[0].value[0][0].value[0].name": "N"}},
		{"an alias has its own format", game.Fallout4, "QUST", [][]byte{
			s("VMAD", w(6), w(2), w(0), b(3), w(0), "", w(1), w(0), w(4), 5,
				w(3), w(1), w(1), "S", w(1), "P", b(1), 7, w(0xFFFF), w(0)),
		}, []int64{5, 7}, map[string]string{"papyrus.aliases[0].scripts[0].name": "S"}},
		{"a text parameter", game.Skyrim, "IDLE", [][]byte{
			s("CTDA", 0, 0, 675, 99, 0, 0, 0, -1), s("CIS1", []byte("iState\x00")),
		}, nil, map[string]string{"conditions[0]": `Subject.GetGraphVariableInt("iState") == 0`}},
		{"the oldest conditions", game.Oblivion, "IDLE", [][]byte{s("CTDT", 0, 0, 72, 7, 0)}, []int64{7}, nil},
		{"an action's type decides", game.Fallout4, "SCEN", [][]byte{
			s("ANAM", w(0)), s("DATA", 1), s("HTID", 9, 9), s("PNAM", 2), s("ANAM"),
			s("ANAM", w(6)), s("DATA", 3), s("HTID", 4), s("ANAM"),
			s("ANAM", w(2)), s("SNAM", 0), s("ENAM", 0), s("SNAM", float32(1.5)), s("TNAM", float32(1)), s("ANAM"),
			s("ANAM", w(4)), s("LCEP", 5), s("CITC", 0), s("HTID"), s("ANAM"),
			s("PNAM", 6), s("TNAM", 7),
		}, []int64{1, 2, 3, 4, 5, 6, 7}, map[string]string{"actions[2].duration": "1.5", "quest": "000006:A.esm"}},
		{"rewards end with an empty count", game.Starfield, "QUST", [][]byte{
			s("INDX", 10), s("QSDT", b(0)), s("QSRD", 1), s("QRXP", 1), s("QRRD", 2, 9), s("QSRD"), s("NAM1", 3),
		}, []int64{1, 2, 3}, map[string]string{"stages[0].log[0].completions[0].affinity_event": "000003:A.esm"}},
		{"a perk's value follows its type", game.Fallout4, "PERK", [][]byte{
			s("PRKE", []byte{0, 0, 0}), s("DATA", 1, w(300)), s("PRKF"),
			s("PRKE", []byte{2, 0, 0}), s("DATA", []byte{35, 4, 3}), s("EPFT", b(2)), s("EPFD", 9, 9), s("PRKF"),
			s("PRKE", []byte{2, 0, 0}), s("DATA", []byte{35, 5, 3}), s("EPFT", b(2)), s("EPFD", 2, 9), s("PRKF"),
		}, []int64{1, 2}, map[string]string{"effects[0].quest.stage": "300"}},
		{"old packages are short", game.Oblivion, "PACK", [][]byte{
			s("PKDT", w(1), b(5), b(0)), s("PLDT", 5, 9, 0), s("PTDT", 1, 7, 0),
		}, []int64{7}, map[string]string{"old_data.type": "wander"}},
		{"flags make an effect's item a link", game.Oblivion, "MGEF", [][]byte{
			s("DATA", 1<<18, 0, 7, 1, -1, 1, 0, 0, 8), s("ESCE", []byte("DSPL")),
		}, []int64{7, 8}, map[string]string{"counter_effects[0]": "DSPL"}},
		{"a script effect has a name of its own", game.Oblivion, "SPEL", [][]byte{
			s("FULL", []byte("A\x00")), s("EFID", []byte("SEFF")), s("EFIT", []byte("SEFF"), 0, 0, 0, 0, 8),
			s("SCIT", 7), s("FULL", []byte("B\x00")),
		}, []int64{7}, map[string]string{"name": "A", "effects[0].script_effect.name": "B"}},
		{"an automatic weapon names its base", game.Fallout4, "SNDR", [][]byte{
			s("CNAM", uint32(0xED157AE3)), s("BNAM", 7),
		}, []int64{7}, nil},
		{"a voice note names a topic", game.Fallout3, "NOTE", [][]byte{
			s("DATA", b(3)), s("TNAM", 7), s("SNAM", 8),
		}, []int64{7, 8}, map[string]string{"speaker": "000008:A.esm"}},
	} {
		t.Run(c.name, c.run)
	}
}
