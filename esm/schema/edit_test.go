package schema

import (
	"slices"
	"testing"

	"github.com/byrokit/byrokit/game"
)

// edited returns a record's data after a change to its draft.
func edited(t *testing.T, recordType string, data []byte, change func(*Draft) error) []byte {
	t.Helper()
	context, header := &Context{Game: game.SkyrimSE}, Header{Type: recordType, Version: 44}
	var record Record
	record.Decode(context, header, data)
	draft := record.Draft()
	err := change(draft)
	if err == nil {
		data, err = Build(context, header, draft)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFootstepCountsFollowTheirLists(t *testing.T) {
	before := slices.Concat(framedAs("XCNT", 2, 0, 0, 0, 1), framedAs("DATA", 0x801, 0x802, 0x803))
	want := slices.Concat(framedAs("XCNT", 1, 0, 0, 0, 1), framedAs("DATA", 0x801, 0x803))
	got := edited(t, "FSTS", before, func(d *Draft) error { return d.Remove("footsteps.walking[0]") })
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFragmentFlagsFollowTheFragments(t *testing.T) {
	const script, begin, end = "\x01\x00S", "\x01\x01\x00S\x01\x00B", "\x01\x01\x00S\x01\x00E"
	response := func(events uint8, fragments string) []byte {
		return framedAs("VMAD", []uint16{5, 2, 0}, uint8(2), events, script, fragments)
	}
	removeBegin := func(d *Draft) error { return d.Remove("papyrus.fragments.on_begin") }
	addEnd := func(d *Draft) error {
		fragments := d.Get("papyrus.fragments")
		added := Draft{Name: "on_end", Shape: Map, Parts: fragments.Get("on_begin").Parts}
		fragments.Parts = append(fragments.Parts, &added)
		return nil
	}
	for name, c := range map[string]struct {
		before, want []byte
		change       func(*Draft) error
	}{
		"removed":         {response(3, begin+end), response(2, end), removeBegin},
		"added":           {response(1, begin), response(3, begin+begin), addEnd},
		"an odd bit kept": {response(0x81, begin), response(0x81, begin), func(*Draft) error { return nil }},
	} {
		got := edited(t, "INFO", c.before, c.change)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFieldNamesPassThroughListsAndGames(t *testing.T) {
	for want, path := range map[string][]string{
		"keywords": nil,
		"weight":   {"data"},
		"type":     {"papyrus", "scripts", "properties", "value"}, // of a struct, which only Fallout 4 has
	} {
		got := FieldNames("MISC", path...)
		if !slices.Contains(got, want) {
			t.Errorf("%v leads to %v, without %s", path, got, want)
		}
	}
	if got := FieldNames("MISC", "data", "weight"); len(got) > 0 {
		t.Errorf("a number has the parts %v", got)
	}
}
