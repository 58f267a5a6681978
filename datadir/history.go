package datadir

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
)

// Version is one plugin's version of a record.
type Version struct {
	Plugin string   `json:"plugin"`
	Offset int64    `json:"offset"` // of the record in that plugin
	Flags  []string `json:"flags"`
	Fields []Field  `json:"subrecords"`
	// Changes lists the subrecords that differ from the version before. It is empty for the first version.
	Changes []Change `json:"changes"`
	// Tree holds the named fields, whose links read as a key and the target's editor ID. Package compare says how the
	// trees of two versions differ.
	Tree field.Seq `json:"-"`
}

// Field is a subrecord, with a reading of its bytes where one is plain.
type Field struct {
	Type esm.Type `json:"type"`
	Size int      `json:"size"`
	Data []byte   `json:"-"`
	Hex  string   `json:"hex"` // Data, for JSON
	// Text is set if the subrecord is a text, or the ID of one in a string table.
	Text string `json:"text,omitempty"`
	// Link is set if the subrecord is one link, and that leads to a record.
	Link esm.FormID `json:"link,omitempty"`

	resolved []byte // Data with runtime IDs for its links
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
	editorIDs := EditorIDs(order)
	size, count := 0, 0
	for i, form := range order.Versions(id) {
		record, err := form.Read()
		if err != nil {
			return nil, err
		}
		for s := range record.Subrecords() {
			size, count = size+len(s.Data), count+1
		}
		if size > maxHistoryBytes || count > maxHistoryFields {
			return nil, diag.Unsupportedf("the versions of %s have more than %d MiB or %d subrecords",
				id, maxHistoryBytes>>20, maxHistoryFields)
		}
		decoded := new(schema.Record)
		form.Plugin.Decoder().Labelled(editorIDs).Decode(record, decoded)
		version := Version{
			Plugin: form.Plugin.Name, Offset: form.Offset, Flags: form.Flags.Names(order.Game(), form.Type),
			Fields: readFields(order, form.Plugin, record, decoded), Changes: []Change{}, Tree: decoded.Fields(0),
		}
		if i > 0 {
			version.Changes = changes(versions[i-1].Fields, version.Fields)
		}
		versions = append(versions, version)
	}
	return versions, nil
}

func readFields(order *esm.LoadOrder, plugin *esm.Plugin, record esm.Record, decoded *schema.Record) []Field {
	const frameSize = 6
	resolved := bytes.Clone(record.Data)
	for link := range decoded.Root().Links() {
		binary.LittleEndian.PutUint32(resolved[link.Offset():], uint32(plugin.Resolve(esm.FormID(link.Int()))))
	}
	values := map[int]schema.Value{}
	indexSubrecords(decoded.Root(), values)
	fields := []Field{}
	for s := range record.Subrecords() {
		start := s.Offset + frameSize
		f := Field{
			Type: s.Type, Size: len(s.Data), Data: s.Data, Hex: hex.EncodeToString(s.Data),
			Text: values[start].Text(), resolved: resolved[start:][:len(s.Data)],
		}
		if id := soleLink(values[start], plugin); !id.BuiltIn() {
			target, _ := order.Winner(id) // an absent record has the ID 0
			f.Link = target.ID
		}
		fields = append(fields, f)
	}
	return fields
}

// indexSubrecords files each value that fills a subrecord under its offset.
func indexSubrecords(group schema.Value, values map[int]schema.Value) {
	for part := range group.Parts() {
		if part.Signature() == "" {
			indexSubrecords(part, values)
		} else {
			values[part.Offset()] = part
		}
	}
}

// soleLink returns the runtime ID in a value that is a link and nothing else, or 0.
func soleLink(v schema.Value, plugin *esm.Plugin) esm.FormID {
	for link := range v.Links() {
		if len(v.Bytes()) == len(link.Bytes()) {
			return plugin.Resolve(esm.FormID(link.Int()))
		}
	}
	return 0
}

// changes compares the subrecords of each type in turn, leaving out those that are alike at either end.
func changes(before, after []Field) []Change {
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
		for len(now) > 0 && len(old) > 0 && alike(old[0], now[0]) {
			now, old = now[1:], old[1:]
		}
		for len(now) > 0 && len(old) > 0 && alike(old[len(old)-1], now[len(now)-1]) {
			now, old = now[:len(now)-1], old[:len(old)-1]
		}
		n := max(len(now), len(old))
		now, old = slices.Concat(now, make([]*Field, n-len(now))), slices.Concat(old, make([]*Field, n-len(old)))
		for i := range n {
			if old[i] == nil || now[i] == nil || !alike(old[i], now[i]) {
				found = append(found, Change{Type: t, Before: old[i], After: now[i]})
			}
		}
	}
	return found
}

func alike(a, b *Field) bool {
	if a.Text != "" || b.Text != "" {
		return a.Text == b.Text
	}
	return bytes.Equal(a.resolved, b.resolved) || noText(a, b) || noText(b, a)
}

// noText reports whether two subrecords are an empty text and the string ID that stands for one.
func noText(plain, localized *Field) bool {
	return string(plain.Data) == "\x00" && string(localized.Data) == "\x00\x00\x00\x00"
}
