package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
)

// Dirt lists the records of a plugin that modders call dirty: copies that change nothing, and deletions that can
// crash the game. Each list is in file order, and no record is in two.
type Dirt struct {
	// Identical holds the overrides that can be removed. Each equals the original and the last version among the
	// plugin's masters, and its children, if it has any, are all listed here too.
	Identical []esm.Form
	// Parents holds the overrides that change nothing, but are needed for a child that stays.
	Parents []esm.Form
	// SameAsOverride holds those that equal the last version at hand, while the original is not at hand, or an
	// absent master may hold another version.
	SameAsOverride []esm.Form
	// Unjudged holds those that could not be compared: no master has the record, a string table is missing, or
	// bytes without a layout may hold FormIDs that the two plugins number differently.
	Unjudged []esm.Form

	DeletedReferences []esm.Form
	DeletedNavmeshes  []esm.Form
	// DeletedOthers holds the deleted records that are neither.
	DeletedOthers []esm.Form
}

// Dirty compares each override of a plugin with the versions in its masters and in theirs. Other plugins of the
// load order play no part. Links are compared by the records that they name. Another form version or another cell
// is a difference; compression, padding and the location that the editor adds to a reference by itself are none.
func Dirty(ctx context.Context, order *esm.LoadOrder, plugin *esm.Plugin) (*Dirt, error) {
	if plugin.StandIn() {
		return nil, fmt.Errorf("%q is absent, so its records cannot be compared", plugin.Name)
	}
	if plugin.Err() != nil {
		return nil, plugin.Err()
	}
	j := judge{order: order, plugin: plugin, masters: map[*esm.Plugin]bool{}}
	j.addMasters(plugin)
	verdicts := map[int64]verdict{} // by offset
	for form := range plugin.Forms() {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		v, err := j.verdict(form)
		if err != nil {
			return nil, err
		}
		if v != differs {
			verdicts[form.Offset] = v
		}
	}
	needed, err := neededParents(plugin, verdicts)
	if err != nil {
		return nil, err
	}
	dirt := &Dirt{}
	for form := range plugin.Forms() {
		list := dirt.listFor(form, verdicts[form.Offset], needed[form.ID])
		if list != nil {
			*list = append(*list, form)
		}
	}
	return dirt, nil
}

// verdict says how a record relates to its earlier versions.
type verdict uint8

const (
	differs verdict = iota
	identical
	resaved // it differs only in its form version
	sameAsOverride
	unjudged
)

// placedTypes are the references that [esm.Type.IsReference] leaves out: projectiles and hazards.
var placedTypes = []esm.Type{"PARW", "PBAR", "PBEA", "PCON", "PFLA", "PGRE", "PHZD", "PMIS"}

// listFor returns the list in which a record belongs, or nil.
func (d *Dirt) listFor(form esm.Form, v verdict, needed bool) *[]esm.Form {
	switch {
	case needed && (v == identical || v == sameAsOverride):
		return &d.Parents
	case v == identical:
		return &d.Identical
	case form.Deleted() && (form.Type.IsReference() || slices.Contains(placedTypes, form.Type)):
		return &d.DeletedReferences
	case form.Deleted() && form.Type == "NAVM":
		return &d.DeletedNavmeshes
	case form.Deleted():
		return &d.DeletedOthers
	case v == sameAsOverride:
		return &d.SameAsOverride
	case v == unjudged:
		return &d.Unjudged
	}
	return nil
}

// neededParents returns the runtime IDs of the records that have a child, however deep, that is not identical.
func neededParents(plugin *esm.Plugin, verdicts map[int64]verdict) (map[esm.FormID]bool, error) {
	needed := map[esm.FormID]bool{}
	walker := plugin.File.Walk()
	for walker.Next() {
		header, isRecord := walker.Header()
		if !isRecord || verdicts[header.Offset] == identical {
			continue
		}
		for _, group := range walker.Parents() {
			if group.Type.HasParent() {
				needed[plugin.Resolve(esm.FormID(group.Label))] = true
			}
		}
	}
	return needed, walker.Err()
}

// judge compares the records of one plugin.
type judge struct {
	order         *esm.LoadOrder
	plugin        *esm.Plugin
	masters       map[*esm.Plugin]bool // with those of its masters
	lastAbsent    *esm.Plugin          // the last of them whose records are not at hand, or nil
	before, after schema.Record
	lacksText     bool // a string table lacked a text of one of those two
}

func (j *judge) addMasters(of *esm.Plugin) {
	for _, master := range of.Masters {
		if j.masters[master] || master == j.plugin {
			continue
		}
		j.masters[master] = true
		absent := master.StandIn() || master.Err() != nil
		if absent && (j.lastAbsent == nil || master.Index > j.lastAbsent.Index) {
			j.lastAbsent = master
		}
		j.addMasters(master)
	}
}

// absentFrom reports whether a master that is not at hand loads at a plugin's place or later.
func (j *judge) absentFrom(p *esm.Plugin) bool {
	return j.lastAbsent != nil && j.lastAbsent.Index >= p.Index
}

func (j *judge) verdict(form esm.Form) (verdict, error) {
	owner := j.order.Owner(form.ID)
	if owner == j.plugin {
		return differs, nil
	}
	earlier := slices.DeleteFunc(j.order.Versions(form.ID), func(f esm.Form) bool { return !j.masters[f.Plugin] })
	if len(earlier) == 0 {
		return unjudged, nil
	}
	original, last := earlier[0], earlier[len(earlier)-1]
	v, err := j.compare(last, form)
	if (v == identical || v == resaved) && (original.Plugin != owner || j.absentFrom(owner)) {
		return sameAsOverride, nil
	}
	if v == identical && original != last {
		return j.compare(original, form)
	}
	return v, err
}

// compare says how two versions of a record relate.
func (j *judge) compare(before, after esm.Form) (verdict, error) {
	sameFlags := (before.Flags^after.Flags)&^esm.FlagCompressed == 0
	if !sameFlags || before.Type != after.Type || before.Cell() != after.Cell() || before.World() != after.World() {
		return differs, nil
	}
	old, err := before.Read()
	if err != nil {
		return differs, err
	}
	now, err := after.Read()
	if err != nil {
		return differs, err
	}
	j.lacksText = false
	j.decode(before.Plugin, old, &j.before)
	j.decode(after.Plugin, now, &j.after)
	for change, err := range Fields(j.before.Fields(0), j.after.Fields(0), Options{}) {
		if err == nil && j.lacksText {
			return unjudged, nil
		}
		if err != nil || !j.addsLocation(change) {
			return differs, err
		}
	}
	explained := j.after.HasLayout() && len(j.after.Problems()) == 0
	if !explained && !numberedAlike(before.Plugin, after.Plugin) || j.lacksText {
		return unjudged, nil
	}
	if old.Version != now.Version {
		return resaved, nil
	}
	return identical, nil
}

// decode is [esm.Decoder.Decode], except that a text which cannot be looked up later is noted.
func (j *judge) decode(plugin *esm.Plugin, record esm.Record, into *schema.Record) {
	shared := plugin.Decoder().Context()
	watched := *shared
	watched.String = func(table schema.Table, id uint32) (string, bool) {
		text, found := shared.String(table, id)
		j.lacksText = j.lacksText || !found
		return text, found
	}
	header := schema.Header{Type: string(record.Type), Version: record.Version, Flags: uint32(record.Flags)}
	into.Decode(&watched, header, record.Data)
}

// addsLocation reports whether a change adds an XLRL, as the editor does to references that nobody touched.
func (j *judge) addsLocation(change Change) bool {
	return change.Kind == Added && j.after.Root().Get(change.Path.String()).Signature() == "XLRL"
}

// numberedAlike reports whether every FormID that a master can hold means the same in a plugin.
func numberedAlike(master, plugin *esm.Plugin) bool {
	n := len(master.Masters)
	return n < len(plugin.Masters) && plugin.Masters[n] == master && slices.Equal(plugin.Masters[:n], master.Masters)
}
