package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/fieldtext"
)

// This file shows a lost field in each version of its record.

const absent = "(absent)"

// addRow marks a loss of the version at a position, in the row of its field.
func (j *lossJudge) addRow(record *ConflictRecord, rows map[string]int, lost loss, loser int) {
	name := lost.path.String()
	id := name
	if lost.isItem() {
		name = lost.path[:len(lost.path)-1].String() + "[]"
		id = name + lost.item
	}
	row, known := rows[id]
	switch {
	case known:
	case len(record.Fields) == maxLostFields && !j.opts.All:
		row = -1
		record.MoreFields++
	default:
		row = len(record.Fields)
		record.Fields = append(record.Fields, LostField{Path: name, Values: j.values(lost, loser)})
	}
	rows[id] = row
	if row >= 0 {
		record.Fields[row].Values[loser].Lost = true
	}
}

// isItem reports whether the loss is that of a whole item of a list without keys.
func (l loss) isItem() bool { return l.item != "" && position(l.path[len(l.path)-1]) >= 0 }

// values shows a field in each version. Long values that begin alike are shown from where the loser's differs.
func (j *lossJudge) values(lost loss, loser int) []PluginValue {
	values, winner := make([]PluginValue, len(j.versions)), len(j.versions)-1
	for i, v := range j.versions {
		values[i] = PluginValue{Plugin: v.Plugin.Name, Value: values[0].Value}
		if i == 0 || !v.copies(j.versions[0], lost.path[0]) {
			values[i].Value = j.valueIn(v, lost)
		}
	}
	alike := values[winner].Value
	if values[loser].Value != alike {
		return values
	}
	a, _ := j.versions[loser].find(lost)
	b, _ := j.versions[winner].find(lost)
	for i, v := range j.versions {
		f, found := v.find(lost)
		switch {
		case !found || !f.IsLeaf() || f.Is(field.Indirect) || values[i].Value != alike:
		case f.Type == field.Text:
			values[i].Value = textFrom(f.Text, sharedStart([]byte(a.Text), []byte(b.Text)))
		default:
			values[i].Value = runFrom(f, sharedStart(a.Data, b.Data))
		}
	}
	return values
}

// copies reports whether the version surely has the same subrecord, or group of them, as another under a name.
func (v *version) copies(other *version, name string) bool {
	a, b := v.decoded.Root().Get(name), other.decoded.Root().Get(name)
	return a.Exists() && b.Exists() && !v.Deleted() && !other.Deleted() && surelyAlike(v.Plugin, other.Plugin, a, b)
}

// runFrom shows a run of numbers or bytes from the one that holds an offset.
func runFrom(f field.Field, offset int) string {
	width := max(f.Type.Width(), 1)
	first := min(offset, len(f.Data)) / width
	f.Data = f.Data[first*width:]
	return fmt.Sprintf("from [%d]: %s", first, fieldtext.Summary(f))
}

func (j *lossJudge) valueIn(v *version, lost loss) string {
	switch {
	case lost.path[0] == flagsPath:
		names := (v.Flags &^ esm.FlagCompressed).Names(j.order.Game(), v.Type)
		return cmp.Or(strings.Join(names, ", "), "none")
	case lost.path[0] == cellPath:
		return j.order.Key(v.Cell()).String()
	case v.Deleted():
		return "(deleted)"
	}
	f, found := v.find(lost)
	if !found {
		return absent
	}
	return show(f, lost.path[len(lost.path)-1])
}

// find returns the version's field at the path of a loss.
func (v *version) find(lost loss) (field.Field, bool) {
	// Steps that name members are taken among the values, which is cheaper than among their fields.
	value, steps := v.decoded.Root(), lost.path
	for len(steps) > 0 && steps[0][0] != '[' && value.Get(steps[0]).Exists() {
		value, steps = value.Get(steps[0]), steps[1:]
	}
	f := value.Field()
	for i, step := range steps {
		matches := func(at int, part field.Field) bool { return isStep(step, at, part) }
		if lost.isItem() && i == len(steps)-1 {
			matches = func(_ int, part field.Field) bool { return show(part, step) == lost.item }
		}
		var found bool
		f, found = firstPart(f, matches)
		if !found {
			return f, false
		}
	}
	return f, true
}

// isStep reports whether one step of a change's path names the part at a position.
func isStep(step string, at int, part field.Field) bool {
	if part.Key != "" && strings.EqualFold(step, keyStep(part)) {
		return true
	}
	return step == part.Name || at == position(step)
}

func firstPart(f field.Field, matches func(at int, part field.Field) bool) (field.Field, bool) {
	at := 0
	for part, err := range content(f) {
		if err == nil && matches(at, part) {
			return part, true
		}
		at++
	}
	return field.Field{}, false
}
