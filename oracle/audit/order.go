package audit

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/scene"
)

// The cells that the checklist names.
const (
	winkingSkeever   = "SolitudeWinkingSkeever"
	banneredMare     = "WhiterunBanneredMare"
	forebearsHoldout = "ForebearsHoldoutInt01"
)

var cellRecordTypes = []esm.Type{
	"CELL", "REFR", "ACHR", "STAT", "LIGH", "WEAP", "ARMO", "LAND", "LTEX", "TXST", "ADDN", "NAVM", "HDPT",
}

// formsThat yields the forms that keep accepts, until ctx ends.
func formsThat(ctx context.Context, forms iter.Seq[esm.Form], keep func(esm.Form) bool) iter.Seq[esm.Form] {
	return func(yield func(esm.Form) bool) {
		for form := range forms {
			if ctx.Err() != nil || keep(form) && !yield(form) {
				return
			}
		}
	}
}

// living yields the winning records that are not deleted.
func living(ctx context.Context, order *esm.LoadOrder, types ...esm.Type) iter.Seq[esm.Form] {
	return formsThat(ctx, order.Forms(types...), func(form esm.Form) bool { return !form.Deleted() })
}

func recordName(s *esm.Summary) string { return strings.TrimSpace(s.EditorID + " " + s.Key().String()) }

// namedRecord formats as recordName, when it is asked to.
type namedRecord struct{ *esm.Summary }

func (r namedRecord) String() string { return string(r.Type) + " " + recordName(r.Summary) }

// inStandIn reports whether an ID belongs to a master that is absent, so that nothing is known of it.
func inStandIn(order *esm.LoadOrder, id esm.FormID) bool {
	_, held := order.Winner(id)
	owner := order.Owner(id)
	return !held && id != 0 && owner != nil && owner.StandIn()
}

func pluginRow(p *esm.Plugin) string { return fmt.Sprintf("%d %s", p.Index, p.Name) }

func (a *auditor) seePlugins(ctx context.Context, report *datadir.OrderReport) {
	for i, plugin := range report.Order.Plugins() {
		info := report.Plugins[i]
		a.test("masters-present", !plugin.StandIn(), "%s", plugin.Name)
		a.tally("plugin-table", pluginRow(plugin), info.NewRecords, info.Overrides).
			addExample("%s", strings.Join(append([]string{"slot " + info.Slot.String()}, info.Flags...), ", "))
		if plugin.StandIn() {
			continue
		}
		if plugin.Scale == game.Light {
			a.test("light-plugins", info.OutOfRange == 0, "%s in slot %v: %d of %d out of range", plugin.Name,
				info.Slot, info.OutOfRange, info.NewRecords)
		}
		if plugin.Localized {
			a.seeStrings(ctx, report.Order, plugin)
		}
	}
}

func (a *auditor) seeStrings(ctx context.Context, order *esm.LoadOrder, plugin *esm.Plugin) {
	names, noNames := plugin.StringTable(esm.Strings)
	_, noDescriptions := plugin.StringTable(esm.DLStrings)
	_, noLines := plugin.StringTable(esm.ILStrings)
	err := cmp.Or(noNames, noDescriptions, noLines)
	a.test("string-tables", err == nil, "%s%s", plugin.Name, because(err))
	named := formsThat(ctx, plugin.Forms(), func(form esm.Form) bool {
		return form.Cell() == 0 || form.Type.IsReference()
	})
	err = order.Records(named, func(form esm.Form, record esm.Record) error {
		full, ok := record.Subrecord("FULL")
		if !ok || len(full.Data) != 4 {
			return nil
		}
		id := binary.LittleEndian.Uint32(full.Data)
		if id == 0 {
			return nil
		}
		found := false
		if noNames == nil {
			_, found = names.Lookup(id)
		}
		a.test("string-names", found, "%s %v in %s: string %08X", form.Type, form.ID, plugin.Name, id)
		return nil
	})
	if err != nil {
		a.test("string-names", false, "%v", err)
	}
}

func (a *auditor) seeRecords(ctx context.Context, order *esm.LoadOrder) {
	for _, t := range cellRecordTypes {
		a.tally("record-types", string(t))
	}
	for decoded, err := range order.DecodeAll(living(ctx, order)) {
		s := decoded.Common()
		name, fault, compressed := namedRecord{s}, because(err), s.Flags&esm.FlagCompressed != 0
		a.test("records-decode", err == nil, "%v%s", name, fault)
		if compressed {
			a.test("compressed-records", err == nil, "%v%s", name, fault)
		}
		a.test("overrides", len(order.Versions(s.ID)) > 1, "%v from %v", name, s.Plugin)
		if slices.Contains(cellRecordTypes, s.Type) {
			a.tally("record-types", string(s.Type), 1, countIf(err == nil), countIf(compressed))
		}
		if s.Type == "STAT" || s.Type == "REFR" {
			a.test("visible-when-distant", s.Flags&esm.FlagVisibleWhenDistant != 0, "%v", name)
		}
		if s.Type.IsReference() {
			a.test("deletions", false, "%v", name)
		}
		if reference, ok := decoded.(*esm.Reference); ok && err == nil {
			a.seeReference(order, reference)
		}
	}
	a.seeDeletions(ctx, order)
}

func (a *auditor) seeReference(order *esm.LoadOrder, r *esm.Reference) {
	name := namedRecord{r.Common()}
	base, held := order.Winner(r.Base)
	where := "no plugin"
	switch owner := order.Owner(r.Base); {
	case held && !base.Deleted():
		a.test("references-resolve", true, "%v", name)
		return
	case held:
		where = base.Plugin.Name + ", which deletes it"
	case r.Base != 0 && r.Base.BuiltIn():
		a.tally("unresolved-bases", "built into the game (not counted)", 1).addExample("%v places %v", name, r.Base)
		return
	case inStandIn(order, r.Base):
		a.tally("unresolved-bases", owner.Name+", which is absent (not counted)", 1).addExample("%v places %v", name,
			order.Key(r.Base))
		return
	case r.Base != 0 && owner != nil:
		where = owner.Name
	}
	a.test("references-resolve", false, "%v places %v of %s", name, r.Base, where)
	a.tally("unresolved-bases", where, 1).addExample("%v places %v", name, r.Base)
}

func (a *auditor) seeDeletions(ctx context.Context, order *esm.LoadOrder) {
	for form := range formsThat(ctx, order.Forms(), esm.Form.Deleted) {
		a.tally("plugin-table", pluginRow(form.Plugin), 0, 0, 1)
		if form.Type.IsReference() {
			a.test("deletions", true, "%s %v, deleted by %v", form.Type, form.Key(), form.Plugin)
		}
	}
}

// seeCells loads the cells that the checklist names, and the interiors with the most references.
func (a *auditor) seeCells(ctx context.Context, order *esm.LoadOrder) {
	const busiest = 3
	references := map[esm.FormID]int{}
	for form := range living(ctx, order, "CELL") {
		if form.World() == 0 {
			references[form.ID] = len(order.References(form.ID))
		}
	}
	cells := slices.SortedFunc(maps.Keys(references), func(x, y esm.FormID) int {
		return cmp.Or(references[y]-references[x], cmp.Compare(x, y))
	})
	cells = cells[:min(len(cells), busiest)]
	for _, name := range []string{winkingSkeever, banneredMare, forebearsHoldout} {
		// A cell that cannot be read has failed the row on decoding.
		form, found, _ := order.ByEditorID(ctx, name, "CELL")
		if found && name == winkingSkeever {
			a.test("winking-skeever", references[form.ID] > 0, "%s: %d references", name, references[form.ID])
		}
		if found && !slices.Contains(cells, form.ID) {
			cells = append(cells, form.ID)
		}
	}
	for _, id := range cells {
		a.loadCell(ctx, order, id)
	}
}

func (a *auditor) loadCell(ctx context.Context, order *esm.LoadOrder, id esm.FormID) {
	label, _ := datadir.LabelOf(order, id) // loading fails for the same reason
	loader := scene.NewLoader(scene.NewWorld(ecs.Options{}), order, a.files,
		scene.LoaderOptions{CodePage: a.opts.CodePage, Workers: a.opts.Workers})
	loaded, err := loader.Load(ctx, id, scene.LoadOptions{})
	switch {
	case err != nil:
		a.test("cells-load", false, "%v: %v", label, err)
		return
	case len(loaded.Broken) > 0:
		a.test("cells-load", false, "%v: %s: %s", label, loaded.Broken[0].Name, loaded.Broken[0].Reason)
	default:
		a.test("cells-load", true, "%v", label)
	}
	row := a.tally("cell-loads", label.String(), loaded.References, loaded.Placed, loaded.MissingBase,
		loaded.MissingModel, loaded.Entities)
	for _, missing := range loaded.MissingModels {
		row.addExample("lacks %s", missing.Name)
	}
}
