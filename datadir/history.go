package datadir

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// Version is one plugin's version of a record.
type Version struct {
	Plugin string   `json:"plugin"`
	Offset int64    `json:"offset"` // of the record in that plugin
	Flags  []string `json:"flags"`
	Fields []Field  `json:"subrecords"`
	// Changes lists the subrecords that differ from the version before. It is empty for the first version.
	Changes []Change `json:"changes"`
}

// Field is a subrecord, with a reading of its bytes where one is plain.
type Field struct {
	Type esm.Type `json:"type"`
	Size int      `json:"size"`
	Data []byte   `json:"-"`
	Hex  string   `json:"hex"` // Data, for JSON
	// Text is set if the bytes are text, or the ID of a name, description or spoken line in a string table.
	Text string `json:"text,omitempty"`
	// Link is set if the subrecord is four bytes that, read as a FormID, lead to a record.
	Link esm.FormID `json:"link,omitempty"`

	plugin *esm.Plugin
	shown  bool // the game shows Text, so the bytes that store it do not matter
}

// Change is a subrecord that an override adds, removes or alters.
type Change struct {
	Type   esm.Type `json:"type"`
	Before *Field   `json:"before,omitempty"` // nil if added
	After  *Field   `json:"after,omitempty"`  // nil if removed
}

// History returns every version of a record, the original first and the winner last.
//
// Plugins number their masters differently, so bytes that differ but name the same record are no change, and
// neither is a name that moves out of a string table.
func History(order *esm.LoadOrder, id esm.FormID) ([]Version, error) {
	var versions []Version
	size, fields := 0, 0
	for i, form := range order.Versions(id) {
		record, err := form.Read()
		if err != nil {
			return nil, err
		}
		version := Version{
			Plugin: form.Plugin.Name, Offset: form.Offset,
			Flags:  append([]string{}, form.Flags.Names(order.Game(), form.Type)...),
			Fields: []Field{}, Changes: []Change{},
		}
		for s := range record.Subrecords() {
			size, fields = size+len(s.Data), fields+1
			if size > maxHistoryBytes || fields > maxHistoryFields {
				return nil, diag.Unsupportedf("the versions of %s have more than %d MiB or %d subrecords", id,
					maxHistoryBytes>>20, maxHistoryFields)
			}
			version.Fields = append(version.Fields, readField(order, form, s))
		}
		if i > 0 {
			version.Changes = changes(order, versions[i-1].Fields, version.Fields)
		}
		versions = append(versions, version)
	}
	return versions, nil
}

// shownText holds the string tables of the subrecords that are shown text: by their type where that holds in every
// record, and otherwise, from Skyrim on, by the record's type and their own.
var shownText = map[esm.Type]esm.TableKind{
	"FULL": esm.Strings, "SHRT": esm.Strings, "ITXT": esm.Strings, "RDMP": esm.Strings, "ATTX": esm.Strings,
	"DESC":      esm.DLStrings,
	"INFO.NAM1": esm.ILStrings, "INFO.RNAM": esm.Strings, "QUST.CNAM": esm.DLStrings, "QUST.NNAM": esm.Strings,
	"BOOK.CNAM": esm.DLStrings, "LSCR.DESC": esm.Strings, "MGEF.DNAM": esm.Strings, "WOOP.TNAM": esm.Strings,
	"FACT.MNAM": esm.Strings, "FACT.FNAM": esm.Strings,
}

func tableOf(g game.Game, record, subrecord esm.Type) (esm.TableKind, bool) {
	if table, ok := shownText[record+"."+subrecord]; ok && g >= game.Skyrim {
		return table, true
	}
	table, ok := shownText[subrecord]
	return table, ok
}

func readField(order *esm.LoadOrder, form esm.Form, s esm.Subrecord) Field {
	plugin := form.Plugin
	field := Field{Type: s.Type, Size: len(s.Data), Hex: hex.EncodeToString(s.Data), Data: s.Data, plugin: plugin}
	if table, ok := tableOf(order.Game(), form.Type, s.Type); ok {
		field.Text = plugin.Text(s, table)
		field.shown = field.Text != "" || !plugin.Localized
		return field
	}
	if len(s.Data) == 4 && s.Type != "EDID" {
		if form, ok := order.Winner(field.idAt(0)); ok && !form.ID.BuiltIn() {
			field.Link = form.ID
		}
	} else if raw := s.Text(); len(raw) == len(s.Data)-1 && len(raw) > 1 {
		text := plugin.CodePage().Decode(raw)
		if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.IsSpace(r) }) {
			field.Text = text
		}
	}
	return field
}

func (f *Field) idAt(offset int) esm.FormID {
	return f.plugin.Resolve(esm.FormID(binary.LittleEndian.Uint32(f.Data[offset:])))
}

// changes compares the subrecords of each type in turn, leaving out those that are alike at either end.
func changes(order *esm.LoadOrder, before, after []Field) []Change {
	var types []esm.Type
	byType := map[esm.Type][2][]*Field{}
	for side, fields := range [2][]Field{after, before} {
		for i := range fields {
			lists, seen := byType[fields[i].Type]
			if !seen {
				types = append(types, fields[i].Type)
			}
			lists[side] = append(lists[side], &fields[i])
			byType[fields[i].Type] = lists
		}
	}
	found := []Change{}
	for _, t := range types {
		now, old := byType[t][0], byType[t][1]
		for len(now) > 0 && len(old) > 0 && alike(order, old[0], now[0]) {
			now, old = now[1:], old[1:]
		}
		for len(now) > 0 && len(old) > 0 && alike(order, old[len(old)-1], now[len(now)-1]) {
			now, old = now[:len(now)-1], old[:len(old)-1]
		}
		n := max(len(now), len(old))
		now, old = slices.Concat(now, make([]*Field, n-len(now))), slices.Concat(old, make([]*Field, n-len(old)))
		for i := range n {
			if old[i] == nil || now[i] == nil || !alike(order, old[i], now[i]) {
				found = append(found, Change{Type: t, Before: old[i], After: now[i]})
			}
		}
	}
	return found
}

func alike(order *esm.LoadOrder, a, b *Field) bool {
	switch {
	case a.shown && b.shown:
		return a.Text == b.Text
	case len(a.Data) != len(b.Data):
		return false
	case a.Link != 0 && b.Link != 0:
		return a.Link == b.Link
	case !sameKnownIDs(a, b):
		return false
	case bytes.Equal(a.Data, b.Data):
		return true
	}
	for at := range a.Data {
		if a.Data[at] != b.Data[at] && !sameIDAround(order, a, b, at) {
			return false
		}
	}
	return true
}

// knownIDs says where some longer subrecords hold FormIDs in every game: at an offset, and again after each step.
var knownIDs = map[esm.Type]struct{ at, step int }{
	"CNTO": {0, 8}, "LVLO": {4, 12}, "XESP": {0, 8}, "XTEL": {0, 36}, "KWDA": {0, 4}, "XCLR": {0, 4},
}

// sameKnownIDs reports whether two fields of one size agree in those. Equal bytes can name different records.
func sameKnownIDs(a, b *Field) bool {
	layout, known := knownIDs[a.Type]
	for at := layout.at; known && at+4 <= len(a.Data); at += layout.step {
		if a.idAt(at) != b.idAt(at) {
			return false
		}
	}
	return true
}

// sameIDAround reports whether the byte at an offset can be the master's index in one FormID that both fields hold.
func sameIDAround(order *esm.LoadOrder, a, b *Field, at int) bool {
	last := at - 3
	if order.Game() == game.Starfield {
		last = at - 1 // a small master's index takes part of three bytes
	}
	for start := max(at-3, 0); start <= min(last, len(a.Data)-4); start++ {
		if id := a.idAt(start); id == b.idAt(start) && !id.BuiltIn() {
			if _, ok := order.Winner(id); ok || order.Owner(id) != nil && order.Owner(id).StandIn() {
				return true
			}
		}
	}
	return false
}
