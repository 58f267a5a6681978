package esm

import (
	"math"
	"slices"

	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// Package schema has no layouts for Fallout 76. This package's record types read its records by those of Fallout 4,
// and this file makes up for the two places where the values that they hold have moved.

// typedContext returns the context in which a record is read into one of this package's record types. Fallout 4's
// layouts serve for Fallout 76, and for Starfield's land and trees.
func (d *Decoder) typedContext(t Type) *schema.Context {
	if d.Game() == game.Fallout76 || d.Game() == game.Starfield && (t == "LAND" || t == "TREE") {
		return &d.asFallout4
	}
	return &d.context
}

// fallout76WeaponData returns a weapon's data without the fields that Fallout 76 put in the middle of it, each from
// some form version on.
func (x *reading) fallout76WeaponData() schema.Value {
	const reach, afterReach = 12, 16
	stored, _ := x.record.Subrecord("DNAM")
	data := slices.Clone(stored.Data[:min(len(stored.Data), math.MaxUint16)])
	for _, added := range []struct {
		since    uint16
		at, size int
	}{{177, reach, 4}, {139, afterReach, 4}, {140, afterReach, 4}, {200, afterReach, 2}} {
		if x.record.Version >= added.since {
			data = slices.Delete(data, min(added.at, len(data)), min(added.at+added.size, len(data)))
		}
	}
	framed := append(le.AppendUint16([]byte("DNAM"), uint16(len(data))), data...)
	var decoded schema.Record
	decoded.Decode(x.plugin.Decoder().typedContext("WEAP"), x.record.schemaHeader(), framed)
	return decoded.Root().Get("data")
}

// readFallout76 takes in the entries that are a link alone, followed by each of its numbers as a float in a subrecord
// of its own. It reports whether the list has such entries.
func (l *LevelledList) readFallout76(x *reading) bool {
	for s := range x.record.Subrecords() {
		if len(s.Data) != 4 {
			continue
		}
		bits := le.Uint32(s.Data)
		switch {
		case s.Type == "LVLD" || s.Type == "LVCV":
			l.ChanceNone = math.Float32frombits(bits)
		case s.Type == "LVLO":
			l.Entries = append(l.Entries, LevelledEntry{Item: x.plugin.Resolve(FormID(bits)), Count: 1})
		case len(l.Entries) > 0:
			l.Entries[len(l.Entries)-1].setFallout76(s.Type, math.Float32frombits(bits))
		}
	}
	return len(l.Entries) > 0
}

func (e *LevelledEntry) setFallout76(subrecord Type, value float32) {
	plausible := value >= 0 && value < 1<<24
	switch {
	case !plausible:
	case subrecord == "LVLV":
		e.Level = int(value)
	case subrecord == "LVIV":
		e.Count = int(value)
	case subrecord == "LVOV":
		e.ChanceNone = value
	}
}
